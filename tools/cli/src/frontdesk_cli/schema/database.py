"""Schemas, roles and what each may do. The migrating role owns every table; services own none."""

from collections.abc import Callable
from typing import TypeAlias, TypeVar

import asyncpg
from sqlalchemy import Connection, NullPool, func, inspect, select, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import create_async_engine

from frontdesk_cli.failure import Failure
from frontdesk_cli.schema import migrations
from frontdesk_events.registry import COMMANDS, PRUNER, RELAY, SERVICES, Role, Service

Result = TypeVar("Result")
Session: TypeAlias = "asyncpg.Connection[asyncpg.Record]"

# The relay needs `idle_session_timeout`.
OLDEST_POSTGRES = 14

AUDIT_LOGS = ("audit_log", "lookup_log")

# Every relayed row is a dead one, so vacuum by count and at full speed. Truncating the emptied
# table would lock out its writers.
OUTBOX_STORAGE = """
    autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000,
    autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false
"""

AUDIT_POLICIES = {
    "service_reads": f"FOR SELECT TO {COMMANDS.role.name} USING (true)",
    "service_appends": f"FOR INSERT TO {COMMANDS.role.name} WITH CHECK (true)",
    "pruner_removes_expired": f"TO {PRUNER.name} USING (keep_until < now())",
}


async def transact(url: str, work: Callable[[Connection], Result]) -> Result:
    engine = create_async_engine(
        "postgresql+asyncpg://", async_creator=lambda: connect(url), poolclass=NullPool
    )
    try:
        async with engine.begin() as connection:
            return await connection.run_sync(work)
    except DBAPIError as error:
        # Not the whole error: it quotes the statement, which may hold a password.
        raise Failure(f"Postgres refused a change, so none was made: {error.orig}") from None


async def connect(url: str) -> Session:
    try:
        session: Session = await asyncpg.connect(url, timeout=10)
    except (OSError, ValueError, asyncpg.PostgresError) as error:
        raise Failure(f"cannot connect to Postgres: {str(error) or 'timed out'}") from None
    if (version := session.get_server_version().major) < OLDEST_POSTGRES:
        session.terminate()
        raise Failure(f"Postgres {OLDEST_POSTGRES} or later is needed, and this is {version}")
    return session


def migrate(connection: Connection, passwords: dict[Role, str]) -> list[str]:
    """The schemas that changed."""
    connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('frontdesk migrate'))")
    for role, password in passwords.items():
        _set_login(connection, role, password)
    upgraded = []
    for service in SERVICES.values():
        if migrations.upgrade(connection, service):
            upgraded.append(service.schema)
        _grant(connection, service)
    return upgraded


def _set_login(connection: Connection, role: Role, password: str) -> None:
    exists = connection.scalar(text("SELECT to_regrole(:name) IS NOT NULL"), {"name": role.name})
    quoted = connection.scalar(select(func.quote_literal(password)))
    verb = "ALTER" if exists else "CREATE"
    connection.exec_driver_sql(f"{verb} ROLE {role.name} LOGIN PASSWORD {quoted}")


def _grant(connection: Connection, service: Service) -> None:
    schema, role = service.schema, service.role.name
    tables = inspect(connection).get_table_names(schema)
    statements = [
        f"GRANT USAGE ON SCHEMA {schema} TO {role}",
        f"GRANT USAGE ON ALL SEQUENCES IN SCHEMA {schema} TO {role}",
        f"GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA {schema} TO {role}",
    ]
    if migrations.VERSION_TABLE in tables:
        statements.append(f"REVOKE ALL ON {schema}.{migrations.VERSION_TABLE} FROM {role}")
    if "outbox" in tables:
        statements += [
            f"GRANT USAGE ON SCHEMA {schema} TO {RELAY.role.name}",
            f"GRANT SELECT, DELETE ON {schema}.outbox TO {RELAY.role.name}",
            f"GRANT SELECT ON {schema}.inbox TO {RELAY.role.name}",
            f"ALTER TABLE {schema}.outbox SET ({OUTBOX_STORAGE})",
        ]
    if "unhandled" in tables:
        statements.append(f"ALTER TABLE {schema}.unhandled SET ({OUTBOX_STORAGE})")
    for log in AUDIT_LOGS:
        if service is COMMANDS and log in tables:
            statements += _audit_rules(connection, log)
    for statement in statements:
        connection.exec_driver_sql(statement)


def _audit_rules(connection: Connection, log: str) -> list[str]:
    """The service can only append and read; the pruner sees and deletes only expired rows."""
    table = f"{COMMANDS.schema}.{log}"
    query = text("SELECT polname FROM pg_policy WHERE polrelid = to_regclass(:table)")
    existing = set(connection.scalars(query, {"table": table}))
    # These lock the table against the running service, so they are not repeated.
    policies = [
        f"CREATE POLICY {name} ON {table} {rule}"
        for name, rule in AUDIT_POLICIES.items()
        if name not in existing
    ]
    return [
        f"REVOKE UPDATE, DELETE ON {table} FROM {COMMANDS.role.name}",
        f"GRANT USAGE ON SCHEMA {COMMANDS.schema} TO {PRUNER.name}",
        f"GRANT SELECT, DELETE ON {table} TO {PRUNER.name}",
        *([f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY", *policies] if policies else []),
    ]

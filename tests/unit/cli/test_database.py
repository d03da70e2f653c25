"""Migrations and grants, on a real Postgres of their own."""

from contextlib import asynccontextmanager
from importlib import import_module

import asyncpg
import pytest
from sqlalchemy import text

from frontdesk_cli.failure import Failure
from frontdesk_cli.home import Home
from frontdesk_cli.local.environment import role_url
from frontdesk_cli.schema.database import migrate, transact
from frontdesk_cli.schema.revision import scratch_database
from frontdesk_events.registry import ADMIN_DATABASE_URL, ROLES, SERVICES, Role
from frontdesk_messaging.database import SESSION, Database

AWKWARD_PASSWORD = "it's 100% a:b@c/\\d"
PASSWORDS = dict.fromkeys(ROLES, AWKWARD_PASSWORD)
WITH_OUTBOX = {service.schema for service in SERVICES.values() if service.topic}

SHAPE = text("""
    WITH ours AS (
        SELECT oid, relname FROM pg_class
        WHERE relnamespace = to_regnamespace(:schema) AND relkind = 'r'
            AND relname <> 'alembic_version')
    SELECT concat_ws(' ', relname, attname, format_type(atttypid, atttypmod), attnotnull,
        attidentity, pg_get_expr(adbin, adrelid))
    FROM ours JOIN pg_attribute ON attrelid = ours.oid AND attnum > 0 AND NOT attisdropped
        LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
    UNION SELECT pg_get_indexdef(indexrelid) FROM ours JOIN pg_index ON indrelid = ours.oid
    UNION SELECT relname || ' ' || pg_get_constraintdef(rule.oid)
    FROM ours JOIN pg_constraint rule ON conrelid = ours.oid
""")


@pytest.fixture(scope="module")
async def url(tmp_path_factory):
    with scratch_database(Home(tmp_path_factory.mktemp("database"))) as url:
        await transact(url, lambda connection: migrate(connection, PASSWORDS))
        yield url


@asynccontextmanager
async def signed_in(url, label):
    role = Role(label)
    stack = {ADMIN_DATABASE_URL: url, role.password_variable: AWKWARD_PASSWORD}
    connection = await asyncpg.connect(role_url(role, stack))
    try:
        yield connection
    finally:
        await connection.close()


@pytest.mark.parametrize("service", SERVICES.values(), ids=SERVICES)
async def test_migrations_build_exactly_the_declared_tables(url, service):
    def shapes(connection):
        migrated = set(connection.scalars(SHAPE, {"schema": service.schema}))
        connection.exec_driver_sql(f"DROP SCHEMA {service.schema} CASCADE")
        connection.exec_driver_sql(f"CREATE SCHEMA {service.schema}")
        import_module(f"{service.package}.tables").metadata.create_all(connection)
        declared = set(connection.scalars(SHAPE, {"schema": service.schema}))
        connection.rollback()
        return migrated, declared

    migrated, declared = await transact(url, shapes)

    assert declared
    assert migrated == declared, f"run `make revision SERVICE={service.name} MESSAGE=...`"


async def test_migrating_again_changes_nothing(url):
    assert await transact(url, lambda connection: migrate(connection, PASSWORDS)) == []


@pytest.mark.parametrize("schema", [service.schema for service in SERVICES.values()])
async def test_a_role_reaches_no_other_schema_except_the_relay_its_outboxes(url, schema):
    async with signed_in(url, schema) as connection:
        rows = await connection.fetch(
            """SELECT nspname, relname, privilege
            FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace,
                unnest('{SELECT,INSERT,UPDATE,DELETE,TRUNCATE}'::text[]) AS privilege
            WHERE relkind = 'r' AND nspname = ANY($1)
                AND has_table_privilege(pg_class.oid, privilege)""",
            [service.schema for service in SERVICES.values() if service.schema != schema],
        )

    relayed = {(each, "outbox", verb) for each in WITH_OUTBOX for verb in ("SELECT", "DELETE")}
    relayed |= {(each, "inbox", "SELECT") for each in WITH_OUTBOX}
    assert set(map(tuple, rows)) == (relayed if schema == "relay" else set())


async def test_the_audit_log_only_grows_until_the_pruner_removes_what_has_expired(tmp_path):
    def with_a_bare_audit_log(connection):
        migrate(connection, PASSWORDS)
        connection.exec_driver_sql("DROP TABLE IF EXISTS commands.audit_log")
        connection.exec_driver_sql("CREATE TABLE commands.audit_log (keep_until timestamptz)")
        migrate(connection, PASSWORDS)

    append = "INSERT INTO commands.audit_log VALUES ('2000-01-01'), ('2999-01-01')"
    rewrite = "UPDATE commands.audit_log SET keep_until = '2000-01-01'"
    delete = "DELETE FROM commands.audit_log"
    with scratch_database(Home(tmp_path)) as url:
        await transact(url, with_a_bare_audit_log)
        async with signed_in(url, "commands") as service, signed_in(url, "pruner") as pruner:
            await service.execute(append)
            for connection, statement in [
                (service, rewrite),
                (service, delete),
                (service, "TRUNCATE commands.audit_log"),
                (pruner, rewrite),
                (pruner, append),
            ]:
                with pytest.raises(asyncpg.InsufficientPrivilegeError):
                    await connection.execute(statement)

            assert await pruner.execute(delete) == "DELETE 1"
            [kept] = await service.fetch("SELECT keep_until FROM commands.audit_log")
            assert kept["keep_until"].year == 2999


async def test_a_wrong_password_is_named_and_not_repeated(url):
    wrong = url.replace("@", "-wrong@")

    with pytest.raises(Failure, match="password authentication failed") as failure:
        await transact(wrong, lambda connection: None)

    assert "-wrong" not in str(failure.value)


async def test_a_postgres_that_is_too_old_is_refused_by_its_version(url, monkeypatch):
    monkeypatch.setattr("frontdesk_cli.schema.database.OLDEST_POSTGRES", 99)

    with pytest.raises(Failure, match=r"Postgres 99 or later is needed, and this is \d\d"):
        await transact(url, lambda connection: migrate(connection, PASSWORDS))


async def test_no_setting_goes_with_the_login_where_a_pooler_would_refuse_it(url):
    database = Database(url)
    query = "SELECT name, setting FROM pg_settings WHERE source = $1"
    at_login, later = [dict(await database.fetch(query, each)) for each in ("client", "session")]
    database.close()

    assert (list(at_login), later) == (["client_encoding"], SESSION)

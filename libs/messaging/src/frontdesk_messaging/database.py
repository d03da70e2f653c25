"""A service's connections, and the line between an outage and a bad statement."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from typing import Any

import asyncpg
from asyncpg import Connection
from sqlalchemy import MetaData

from frontdesk_messaging.batcher import Item, Result
from frontdesk_service.process import NotReady, Process

TIMEOUT_SECONDS = 10
MAX_CONNECTIONS = 6
IDLE_SECONDS = 120
SESSION = {
    # Every statement here has an index. Without these, a plan made while a table was small
    # keeps scanning it as it grows, and statements that take arrays are planned on every call.
    "enable_seqscan": "off",
    "plan_cache_mode": "force_generic_plan",
    "jit": "off",
}

# The statement's own fault. Anything else may pass, so it is retried and never called poison.
_REJECTIONS = (
    asyncpg.DataError,
    asyncpg.IntegrityConstraintViolationError,
    asyncpg.TransactionRollbackError,
    asyncpg.CardinalityViolationError,
    asyncpg.ProgramLimitExceededError,
    asyncpg.SyntaxOrAccessError,
    ValueError,
)
_MISSING = (asyncpg.UndefinedTableError, asyncpg.UndefinedColumnError)
OUTAGES = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)


class DatabaseUnavailable(NotReady):
    """If this ends a write, the write may or may not have committed."""


def backoff() -> Iterator[float]:
    delay = 0.05
    while True:
        yield delay
        delay = min(delay * 2, 2.0)


async def run_or_split(
    statement: Callable[[list[Item]], Awaitable[Sequence[Result]]], items: list[Item]
) -> list[Result | Exception]:
    """Run one statement for all items. If it is rejected, only the item at fault fails."""
    try:
        return list(await statement(items))
    except Exception as error:
        if len(items) == 1 or isinstance(error, DatabaseUnavailable):
            return [error] * len(items)
    # Halving finds that item without costing every other one a statement of its own.
    half = len(items) // 2
    return await run_or_split(statement, items[:half]) + await run_or_split(statement, items[half:])


async def connect(
    dsn: str | None = None, session: Mapping[str, str] = SESSION, **options: Any
) -> Connection:
    """Applies the settings by a statement, because PgBouncer refuses them at the login."""
    connection: Connection = await asyncpg.connect(dsn, timeout=TIMEOUT_SECONDS, **options)
    try:
        settings = "; ".join(f"SET {name} = '{value}'" for name, value in session.items())
        await connection.execute(settings, timeout=TIMEOUT_SECONDS)
    except BaseException:
        connection.terminate()
        raise
    return connection


async def _set_up(connection: Connection) -> None:
    # Pydantic reads and writes UTF-8 itself, so JSON stays bytes.
    await connection.set_type_codec(
        "json", schema="pg_catalog", encoder=bytes, decoder=bytes, format="binary"
    )


async def _skip_reset(connection: Connection) -> None:
    """No statement changes its session, so the pool's usual reset query is not needed."""


class Database:
    def __init__(
        self, url: str, patience: float | None = TIMEOUT_SECONDS, metadata: MetaData | None = None
    ) -> None:
        self._url = url
        self._patience = patience
        self._metadata = metadata
        self._pool: asyncpg.Pool | None = None

    @classmethod
    def open(cls, process: Process, url: str, metadata: MetaData) -> "Database":
        """Connects on first use, so a process can start while Postgres is down."""
        database = cls(url, metadata=metadata)
        process.resources.callback(database.close)
        process.checks["database"] = database.check_tables
        return database

    async def check_tables(self) -> None:
        """Fails too while the schema lacks a column, as it does before `frontdesk migrate`."""
        tables = self._metadata.tables.values() if self._metadata else ()
        probes = (
            f"EXISTS (SELECT {', '.join(t.c.keys())} FROM {t.fullname} LIMIT 0)" for t in tables
        )
        try:
            await self._fetch(f"SELECT {', '.join(('1', *probes))}")
        except asyncpg.SyntaxOrAccessError as error:
            raise DatabaseUnavailable(f"Postgres: {type(error).__name__}") from error

    def close(self) -> None:
        if self._pool:
            self._pool.terminate()

    async def fetch(self, statement: str, *arguments: Any) -> list[asyncpg.Record]:
        """One statement, which is also one transaction and one round trip."""
        try:
            return await self._fetch(statement, *arguments)
        except _MISSING:
            # A schema that awaits its migration is an outage. Otherwise the statement is wrong.
            await self.check_tables()
            raise

    async def _fetch(self, statement: str, *arguments: Any) -> list[asyncpg.Record]:
        self._pool = self._pool or await self._create_pool()
        connection = None
        try:
            async with asyncio.timeout(self._patience), self._pool.acquire() as connection:
                try:
                    return await connection.fetch(statement, *arguments)
                except asyncio.CancelledError:
                    # Releasing it would wait for a server that may never answer.
                    connection.terminate()
                    raise
        except OUTAGES as error:
            # A refused login is an outage, whatever its error.
            if connection is not None and isinstance(error, _REJECTIONS):
                raise
            raise DatabaseUnavailable(f"Postgres: {type(error).__name__}") from error

    async def _create_pool(self) -> asyncpg.Pool:
        return await asyncpg.create_pool(
            self._url,
            min_size=0,
            max_size=MAX_CONNECTIONS,
            # A firewall may silently drop a connection that stays idle.
            max_inactive_connection_lifetime=IDLE_SECONDS,
            connect=connect,
            init=_set_up,
            reset=_skip_reset,
        )

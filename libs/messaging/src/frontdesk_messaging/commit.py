"""Group commit: units that are ready together go to Postgres as one statement."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cache, partial
from operator import itemgetter
from typing import Any

import asyncpg
from prometheus_client import Histogram
from sqlalchemy import MetaData

from frontdesk_events.topics import INTERNAL_RETENTION, UNHANDLED_KEPT
from frontdesk_messaging.batcher import Batcher
from frontdesk_messaging.database import Database, run_or_split
from frontdesk_messaging.rows import Insert
from frontdesk_messaging.unit_of_work import UnitOfWork

# An event can come again while the relay keeps it, and then while its topic does.
EVENT_IDS_KEPT = UNHANDLED_KEPT + INTERNAL_RETENTION + timedelta(days=2)
OTHER_IDS_KEPT = timedelta(days=8)

UNITS_PER_COMMIT = Histogram(
    "frontdesk_units_per_commit",
    "Units of work in each transaction.",
    buckets=(1, 2, 4, 8, 16, 32, 64, 128, 256),
)

_LOST_RACES = (
    asyncpg.IntegrityConstraintViolationError,
    asyncpg.TransactionRollbackError,
    asyncpg.DivisionByZeroError,
)


class Conflict(Exception):
    """Somebody else wrote first."""

    def __init__(self, index: str | None) -> None:
        self.index = index


@dataclass(slots=True)
class _Entry:
    unit: UnitOfWork
    inbox_id: str
    attempt: int

    @property
    def inbox_row(self) -> Sequence[Any]:
        kept = EVENT_IDS_KEPT if self.unit.claims_id else OTHER_IDS_KEPT
        return self.inbox_id, self.attempt, self.unit.now + kept


@dataclass(frozen=True)
class _DeleteTimers:
    outbox: str
    columns = ("due_at", "payload")

    def sql(self, first_parameter: int) -> str:
        matches = (f"{name} = ANY(${n})" for n, name in enumerate(self.columns, first_parameter))
        return f"DELETE FROM {self.outbox} WHERE {' AND '.join(matches)}"


class Committer:
    def __init__(self, database: Database, metadata: MetaData, wake: Callable[[], None]) -> None:
        self._database = database
        self._wake_relay = wake
        inbox, outbox = (metadata.tables[f"{metadata.schema}.{n}"] for n in ("inbox", "outbox"))
        self._inbox = Insert(inbox, ("event_id", "attempt", "keep_until"))
        self._outbox = Insert(outbox, ("topic", "key", "headers", "payload", "due_at"))
        self._delete_timers = _DeleteTimers(outbox.fullname)
        self._batcher = Batcher(partial(run_or_split, self._write))

    async def commit(self, unit: UnitOfWork, inbox_id: str, attempt: int) -> bool:
        """False if another attempt has already committed under this inbox id.

        After `DatabaseUnavailable`, calling again with the same arguments settles the outcome:
        the insert waits for a transaction still in progress, which a SELECT would not.
        """
        try:
            await self._batcher.submit(_Entry(unit, inbox_id, attempt))
        except _LOST_RACES as race:
            query = f"SELECT attempt FROM {self._inbox.table.fullname} WHERE event_id = $1"
            if winner := await self._database.fetch(query, inbox_id):
                return bool(winner[0]["attempt"] == attempt)
            raise Conflict(getattr(race, "constraint_name", None)) from race
        return True

    async def _write(self, entries: list[_Entry]) -> list[None]:
        writes: defaultdict[Insert, list[Sequence[Any]]] = defaultdict(list)
        for entry in entries:
            for insert, rows in entry.unit.writes.items():
                writes[insert].extend(rows.values())
        # Tables and keys in one order, so that two replicas' commits do not deadlock.
        writes = defaultdict(list, sorted(writes.items(), key=lambda w: w[0].table.name))
        if outbox := [row for entry in entries for row in entry.unit.outbox]:
            writes[self._outbox] = outbox
        writes[self._inbox] = [entry.inbox_row for entry in entries]
        arrays: list[Sequence[Any]] = []
        for insert, batch in writes.items():
            if insert is not self._outbox:
                batch.sort(key=itemgetter(0))
            arrays.extend(zip(*batch, strict=True))
        parts: list[Insert | _DeleteTimers] = list(writes)
        if stale := [timer for entry in entries for timer in entry.unit.stale_timers]:
            parts.append(self._delete_timers)
            arrays.extend(zip(*stale, strict=True))
        await self._database.fetch(_statement(tuple(parts)), *arrays)
        if any(entry.unit.wakes_relay for entry in entries):
            self._wake_relay()
        UNITS_PER_COMMIT.observe(len(entries))
        return [None] * len(entries)


@cache
def _statement(writes: tuple[Insert | _DeleteTimers, ...]) -> str:
    parts, parameter = [], 1
    for write in writes:
        parts.append(write.sql(parameter))
        parameter += len(write.columns)
    # asyncpg 0.32 writes past the end of a record that has no column.
    return f"WITH {', '.join(f'write_{n} AS ({sql})' for n, sql in enumerate(parts))} SELECT 1"

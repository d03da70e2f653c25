"""Runs a handler until its unit of work has committed exactly once."""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable
from weakref import WeakValueDictionary

from frontdesk_messaging.commit import Committer, Conflict
from frontdesk_messaging.database import DatabaseUnavailable, backoff
from frontdesk_messaging.fair_share import NOBODY, Sender
from frontdesk_messaging.reader import Reader
from frontdesk_messaging.unit_of_work import UnitOfWork

log = logging.getLogger(__name__)

Work = Callable[[UnitOfWork], Awaitable[None]]

MAX_CONFLICTS = 50


class FailedAfterCommit(Exception):
    """The unit is committed, and one of its continuations raised the cause."""


class UnitRunner:
    def __init__(self, service: str, reader: Reader, committer: Committer) -> None:
        self._service = service
        self._reader = reader
        self._committer = committer
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def in_order(self, key: str) -> asyncio.Lock:
        """First come, first served within this process. Between replicas, row versions decide."""
        lock = self._locks.get(key)
        if lock is None:
            lock = self._locks[key] = asyncio.Lock()
        return lock

    async def run(
        self, inbox_id: str, work: Work, *, hops: str = "", sender: Sender = NOBODY
    ) -> bool:
        """False if `inbox_id` had been handled already. Waits out an outage of any length."""
        violated, conflicts, delays = None, 0, None
        decided: UnitOfWork | None = None
        while True:
            try:
                if decided is None:
                    unit = UnitOfWork(
                        self._reader, self._service, hops=hops, sender=sender, violated=violated
                    )
                    await work(unit)
                    # From here an outage repeats the commit alone, to learn whether it landed.
                    decided, attempt = unit, random.getrandbits(63)
                if decided.is_empty or await self._committer.commit(decided, inbox_id, attempt):
                    break
                return False
            except DatabaseUnavailable as outage:
                if delays is None:
                    log.warning("waiting: %s", outage)
                    delays = backoff()
                await asyncio.sleep(next(delays))
            except Conflict as conflict:
                if (conflicts := conflicts + 1) == MAX_CONFLICTS:
                    raise
                decided, violated = None, conflict.index
                await asyncio.sleep(random.uniform(0, 0.002 * conflicts))
        await _continue(decided)
        return True


async def _continue(unit: UnitOfWork) -> None:
    """One continuation's failure does not stop the others."""
    # One that refers to its unit makes a cycle, which would wait for a long garbage collection.
    continuations, unit.continuations = unit.continuations, []
    failures = []
    for continuation in continuations:
        try:
            if (running := continuation()) is not None:
                await running
        except Exception as failure:
            failures.append(failure)
    if failures:
        raise FailedAfterCommit from failures[0]

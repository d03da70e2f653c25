"""Runs a step until its unit of work has committed exactly once."""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable
from typing import TypeVar
from weakref import WeakValueDictionary

from frontdesk_messaging.commit import Committer, Conflict
from frontdesk_messaging.database import DatabaseUnavailable, backoff
from frontdesk_messaging.reader import Reader
from frontdesk_messaging.unit import UnitOfWork

log = logging.getLogger(__name__)

Result = TypeVar("Result")
Step = Callable[[UnitOfWork], Awaitable[None]]

MAX_CONFLICTS = 50


class Units:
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

    async def run(self, inbox_id: str, step: Step, *, hops: str = "") -> bool:
        """False if `inbox_id` had been handled already. Waits out an outage of any length."""
        violated = None
        for conflicts in range(MAX_CONFLICTS):
            unit = await self._decide(step, hops, violated)
            try:
                if not unit.is_empty and not await self._commit(unit, inbox_id):
                    return False
            except Conflict as conflict:
                violated = conflict.index
                await asyncio.sleep(random.uniform(0, 0.002 * conflicts))
                continue
            for continuation in unit.continuations:
                if (running := continuation()) is not None:
                    await running
            return True
        raise Conflict(violated)

    async def _decide(self, step: Step, hops: str, violated: str | None) -> UnitOfWork:
        async def attempt() -> UnitOfWork:
            unit = UnitOfWork(self._reader, self._service, hops=hops, violated=violated)
            await step(unit)
            return unit

        return await _outlasting_outages(attempt)

    async def _commit(self, unit: UnitOfWork, inbox_id: str) -> bool:
        attempt = random.getrandbits(63)
        return await _outlasting_outages(lambda: self._committer.commit(unit, inbox_id, attempt))


async def _outlasting_outages(call: Callable[[], Awaitable[Result]]) -> Result:
    delays = None
    while True:
        try:
            return await call()
        except DatabaseUnavailable as outage:
            if delays is None:
                log.warning("waiting: %s", outage)
                delays = backoff()
            await asyncio.sleep(next(delays))

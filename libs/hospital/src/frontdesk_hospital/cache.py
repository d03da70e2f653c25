"""Keeps a hospital's directory for a minute."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from frontdesk_service.stopwatch import waiting_for

DIRECTORY_SECONDS = 60
# Renewed this early, so that in steady use no turn waits for it.
RENEW_SECONDS = 45

Value = TypeVar("Value")


class Cached(Generic[Value]):
    def __init__(self, fetch: Callable[[], Awaitable[Value]]) -> None:
        self._fetch = fetch
        self._fetching: asyncio.Task[Value] | None = None
        self._kept: tuple[float, Value] | None = None

    async def get(self) -> Value:
        age = time.monotonic() - self._kept[0] if self._kept else math.inf
        # Callers share one fetch. With a lock, each would wait for its own timeout in an outage.
        if self._fetching is None and age >= RENEW_SECONDS:
            self._fetching = asyncio.create_task(self._refresh())
            self._fetching.add_done_callback(self._finish)
        if self._kept and age < DIRECTORY_SECONDS:
            return self._kept[1]
        assert self._fetching is not None
        with waiting_for("hospital"):
            return await asyncio.shield(self._fetching)

    def close(self) -> None:
        if self._fetching:
            self._fetching.cancel()

    async def _refresh(self) -> Value:
        began = time.monotonic()
        self._kept = began, await self._fetch()
        return self._kept[1]

    def _finish(self, fetch: asyncio.Task[Value]) -> None:
        self._fetching = None
        if not fetch.cancelled():
            # Nobody waits for an early renewal, and asyncio would log its failure.
            fetch.exception()

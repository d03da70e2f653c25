"""Keeps a hospital's directory for a minute."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from frontdesk_service.stopwatch import waiting_for

DIRECTORY_SECONDS = 60

Value = TypeVar("Value")


class Cached(Generic[Value]):
    def __init__(self, fetch: Callable[[], Awaitable[Value]]) -> None:
        self._fetch = fetch
        self._fetching: asyncio.Task[Value] | None = None
        self._expires = 0.0

    async def get(self) -> Value:
        # Callers share one fetch. With a lock, each would wait for its own timeout in an outage.
        if self._fetching is None or time.monotonic() >= self._expires:
            self._expires = time.monotonic() + DIRECTORY_SECONDS
            self._fetching = asyncio.create_task(self._refresh())
        with waiting_for("hospital"):
            return await asyncio.shield(self._fetching)

    def close(self) -> None:
        if self._fetching:
            self._fetching.cancel()

    async def _refresh(self) -> Value:
        try:
            return await self._fetch()
        except Exception:
            self._fetching = None
            raise

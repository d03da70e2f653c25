"""Saves hospital reads, and waits for them. No write's live check comes through here."""

import asyncio
from collections.abc import Coroutine
from datetime import date
from typing import Any, TypeVar

from frontdesk_events.visits import Appointment, Slot
from frontdesk_hospital.reads import Directory, HospitalReader
from frontdesk_service.stopwatch import waiting_for

# A report that takes longer than this finds nothing read ahead, and reads again.
AHEAD_SECONDS = 5

Value = TypeVar("Value")
_Search = tuple[str, date, date]
Ahead = dict[str, asyncio.Task[tuple[Appointment, ...]]]
"""One turn's reads of appointments, by patient."""


class SharedReads:
    """Identical searches in flight share a call. A patient's own data is never shared."""

    def __init__(self, hospital: HospitalReader) -> None:
        self._hospital = hospital
        self._searches: dict[_Search, asyncio.Task[tuple[Slot, ...]]] = {}
        self._sent: set[asyncio.Task[Any]] = set()
        self._ahead: dict[str, Ahead] = {}
        self._running: set[asyncio.Task[Any]] = set()

    async def directory(self) -> Directory:
        return await self._hospital.directory()

    async def appointments(self, patient_id: str) -> tuple[Appointment, ...]:
        return await self._hospital.appointments(patient_id)

    async def past_visits(self, patient_id: str) -> tuple[Appointment, ...] | None:
        return await self._hospital.past_visits(patient_id)

    async def slots(self, department_id: str, first: date, last: date) -> tuple[Slot, ...]:
        search = department_id, first, last
        if search not in self._searches:
            self._searches[search] = self._start(self._search(search))
        with waiting_for("hospital"):
            return await asyncio.shield(self._searches[search])

    def outdate_searches(self) -> None:
        """After news of a write: those already sent may not show it, so nobody else joins them."""
        self._searches = {s: read for s, read in self._searches.items() if read not in self._sent}

    def read_ahead(self, turn_id: str, patient_id: str) -> None:
        """Starts on appointments that this same turn will need when its report has come."""
        self._ahead[turn_id] = {patient_id: self._start(self.appointments(patient_id))}
        asyncio.get_running_loop().call_later(AHEAD_SECONDS, self._ahead.pop, turn_id, None)

    def take_ahead(self, turn_id: str) -> Ahead:
        return self._ahead.pop(turn_id, {})

    async def close(self) -> None:
        for read in self._running:
            read.cancel()
        await self._hospital.close()

    async def _search(self, search: _Search) -> tuple[Slot, ...]:
        read = asyncio.current_task()
        assert read is not None
        self._sent.add(read)
        try:
            return await self._hospital.slots(*search)
        finally:
            self._sent.remove(read)
            if self._searches.get(search) is read:
                del self._searches[search]

    def _start(self, call: Coroutine[Any, Any, Value]) -> asyncio.Task[Value]:
        read = asyncio.create_task(call)
        self._running.add(read)
        read.add_done_callback(self._forget)
        return read

    def _forget(self, read: asyncio.Task[Any]) -> None:
        self._running.remove(read)
        if not read.cancelled():
            # Nobody may be waiting, and asyncio logs a failure that was never asked for.
            read.exception()

"""The driver's side of the sandbox hospital: its faults, and the places in its clinics."""

import asyncio
import random
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from chaos.device import persist
from chaos.transcript import Person
from frontdesk_sandbox.domain.demo import DEMO, DEPARTMENTS
from frontdesk_sandbox.domain.timetable import ZONE
from tests.support.terminal import Ledger

OPEN = "respiratory", "cardiology", "gastroenterology", "orthopaedics", "ophthalmology", "general"
FOR_EXTRA_SLOTS = ("nephrology",)
FOR_WAITING = "oncology", "psychiatry", "tcm", "urology"
# Still on offer, and before the cut-off for changes, if the run passes midnight.
DAYS_AHEAD = range(3, 13)
# Every slot starts with at least twice as many places.
REFILL_EVERY = 10


@dataclass(frozen=True)
class Clinic:
    department_id: str
    day: date

    @property
    def day_words(self) -> str:
        return f"{self.day.month}月{self.day.day}日"

    def search(self, half: str = "") -> str:
        return f"挂{self.day_words}{half}{DEPARTMENTS[self.department_id].name}的号"

    @property
    def morning(self) -> list[str]:
        slots = DEMO.on_offer(self.department_id, self.day, self.day, datetime.now(ZONE))
        return [slot.slot_id for slot in slots if slot.starts_at.hour < 12]


def clinics(departments: tuple[str, ...]) -> list[Clinic]:
    today = datetime.now(ZONE).date()
    return [Clinic(name, today + timedelta(ahead)) for name in departments for ahead in DAYS_AHEAD]


class Hospital:
    def __init__(self, ledger: Ledger) -> None:
        self.faults = 0
        # A flow borrows one, so that the place which it frees is offered to its own patient.
        self.waiting_clinics: asyncio.Queue[Clinic] = asyncio.Queue()
        for clinic in clinics(FOR_WAITING):
            self.waiting_clinics.put_nowait(clinic)
        self._ledger = ledger
        self._chosen: Counter[str] = Counter()

    def any_clinic(self, luck: random.Random, among: tuple[str, ...] = OPEN) -> Clinic:
        return luck.choice(clinics(among))

    async def keep_open(self, slot_id: str) -> None:
        self._chosen[slot_id] += 1
        if self._chosen[slot_id] % REFILL_EVERY == 0:
            await self.set_places(slot_id, 4 * REFILL_EVERY)

    async def fill_morning(self, clinic: Clinic) -> None:
        await asyncio.gather(*(self.set_places(slot_id, 0) for slot_id in clinic.morning))

    async def set_places(self, slot_id: str, places: int) -> None:
        await _control(lambda: self._ledger.change(slot_id, remaining=places))

    async def fail_next(self, person: Person, operation: str, mode: str) -> None:
        await _control(lambda: self._ledger.fault(person.patient, operation, mode))
        self.faults += 1

    async def answer_again(self, person: Person) -> None:
        await _control(lambda: self._ledger.clear_faults(person.patient))

    async def has_booked(self, person: Person) -> bool:
        return bool(await _control(lambda: self._ledger.booked(person.patient)))


async def _control(call: Callable[[], Awaitable[Any]]) -> Any:
    async def attempt() -> tuple[Any]:
        return (await call(),)

    return (await persist("an answer from the sandbox", attempt))[0]

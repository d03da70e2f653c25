"""The hospital port's reads, over FHIR."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, tzinfo

from frontdesk_events.visits import Appointment, Slot
from frontdesk_hospital.fhir import resources as fhir
from frontdesk_hospital.fhir.records import STANDING, Records
from frontdesk_hospital.fhir.search import Server
from frontdesk_hospital.http.client import CallFailed
from frontdesk_hospital.reads import Directory, HospitalUnavailable, SlotCheck
from frontdesk_service.tenants import Hospital


class FhirReader:
    def __init__(self, config: Hospital, timezone: tzinfo) -> None:
        self._server = Server(config.url, config.read_key_env, config.read_timeout_seconds)
        self._records = Records(self._server, timezone)

    async def directory(self) -> Directory:
        with _reading("the directory"):
            return (await self._records.clinics.get()).directory

    async def slots(self, department_id: str, first: date, last: date) -> tuple[Slot, ...]:
        with _reading("slots"):
            slots = await self._records.slots(department_id, first, last)
        return tuple(sorted(slots, key=lambda slot: slot.starts_at))

    async def check(self, slot_id: str, patient_id: str, replacing: str | None = None) -> SlotCheck:
        with _reading("a slot"):
            slot, booked = await asyncio.gather(
                self._server.one(fhir.Slot, slot_id),
                self._records.appointments(patient_id, *STANDING),
            )
            return await self._records.check(slot, patient_id, replacing, booked)

    async def appointments(self, patient_id: str) -> tuple[Appointment, ...]:
        with _reading("appointments"):
            visits = await self._records.appointments(patient_id, *STANDING, "cancelled")
        return tuple(sorted(visits, key=lambda visit: visit.slot.starts_at))

    async def past_visits(self, patient_id: str) -> tuple[Appointment, ...]:
        with _reading("past visits"):
            visits = await self._records.past_visits(patient_id)
        return tuple(sorted(visits, key=lambda visit: visit.slot.starts_at, reverse=True))

    async def close(self) -> None:
        await self._records.close()


@contextmanager
def _reading(what: str) -> Iterator[None]:
    try:
        yield
    except CallFailed as error:
        raise HospitalUnavailable(f"reading {what} over FHIR: {error}") from None

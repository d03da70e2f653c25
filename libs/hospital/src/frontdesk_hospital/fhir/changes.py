"""What each write changes. A FHIR server enforces no booking rule, so they are all here."""

from datetime import datetime

from frontdesk_events.errors import Reason
from frontdesk_hospital.fhir.records import Records
from frontdesk_hospital.fhir.resources import Appointment, Slot
from frontdesk_hospital.fhir.search import Server
from frontdesk_hospital.writes import Write

MAX_HOLDS = 3
TAKING_A_PLACE = ("pending", "booked", "arrived", "checked-in", "fulfilled")

# The write's own Appointment as it should become, and whatever else changes with it.
Changes = tuple[Appointment, list[Slot | Appointment]]


class Planner:
    """Plans a write's updates. Each is conditional on the version that was read."""

    def __init__(self, server: Server, records: Records) -> None:
        self._server, self._records = server, records

    async def plan(self, write: Write, subject: Appointment, now: datetime) -> Changes | Reason:
        match write.operation:
            case "hold":
                return await self._hold(write, subject, now)
            case "book" | "reschedule":
                return await self._book(write, subject, now)
            case "release" if subject.status == "pending" and subject.held_until:
                return await self.ending(subject)
            case "release":
                # It has lapsed, or has become an appointment, which a release must not touch.
                return subject, []
            case "cancel" if subject.status == "booked":
                return await self.ending(subject)
            case _:
                return Reason.APPOINTMENT_GONE

    async def ending(self, appointment: Appointment) -> Changes:
        """A slot stays as it is if the hospital has closed it, or has put someone else in it."""
        slots = await self._server.by_id(Slot, appointment.slot_ids)
        return appointment.but(status="cancelled"), [
            slot.but(status="free")
            for slot in slots.values()
            if slot.status in ("busy", "busy-tentative")
            if not await self._is_shared(slot, appointment)
        ]

    async def _hold(self, write: Write, proposal: Appointment, now: datetime) -> Changes | Reason:
        patient_id = write.patient_binding_id
        slot = await self._server.one(Slot, write.slot_id)
        refusal = (await self._records.check(slot, patient_id, write.appointment_id)).refusal
        if refusal or slot is None:
            return refusal or Reason.SLOT_GONE
        if slot.status != "free":
            return Reason.SLOT_FULL
        pending = await self._records.of_patient(patient_id, "pending")
        if sum(each.is_held(now) for each in pending) >= MAX_HOLDS:
            return Reason.TOO_MANY_HOLDS
        return proposal.but(status="pending"), [slot.but(status="busy-tentative")]

    async def _book(self, write: Write, hold: Appointment, now: datetime) -> Changes | Reason:
        patient_id = write.patient_binding_id
        replacing = write.appointment_id if write.operation == "reschedule" else None
        slot = await self._server.one(Slot, write.slot_id)
        refusal = (await self._records.check(slot, patient_id, replacing)).refusal
        if refusal or slot is None:
            return refusal or Reason.SLOT_GONE
        is_kept = hold.is_held(now) and slot.status == "busy-tentative"
        if not is_kept or await self._is_shared(slot, hold):
            return Reason.HOLD_EXPIRED
        others: list[Slot | Appointment] = [slot.but(status="busy")]
        if write.operation == "reschedule":
            old = await self._server.one(Appointment, replacing)
            if old is None or old.status != "booked" or not old.is_for(patient_id):
                return Reason.APPOINTMENT_GONE
            cancelled, freed = await self.ending(old)
            others += [*freed, cancelled]
        # Only now, so that abandoned holds stay off the doctor's list.
        clinic = (await self._records.clinics.get()).of(slot)
        return hold.attended_by(clinic.participants if clinic else ()).but(status="booked"), others

    async def _is_shared(self, slot: Slot, ours: Appointment) -> bool:
        query = {"slot": slot.target, "status": ",".join(TAKING_A_PLACE)}
        return any(each.id != ours.id for each in await self._server.find(Appointment, query))

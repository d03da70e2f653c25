"""Asks the hospital how things stand, before a command is prepared and again before it runs."""

from dataclasses import dataclass
from datetime import datetime

from frontdesk_events.errors import Reason
from frontdesk_events.visits import Slot
from frontdesk_hospital.reads import HospitalReader, HospitalUnavailable
from frontdesk_hospital.writes import HospitalWriter, Operation


@dataclass(frozen=True, slots=True)
class Live:
    slot: Slot
    previous_visit_time: datetime | None = None


@dataclass(frozen=True, slots=True)
class Hospital:
    reader: HospitalReader
    writer: HospitalWriter

    async def look(
        self,
        operation: Operation,
        patient_id: str,
        slot_id: str | None,
        appointment_id: str | None,
        now: datetime,
    ) -> Live | Reason:
        """The slot that `operation` would write to, or why it cannot go ahead."""
        if operation not in self.writer.operations:
            return Reason.UNSUPPORTED
        try:
            previous_visit_time = None
            if appointment_id:
                booked = await self._changeable(patient_id, appointment_id, now)
                if isinstance(booked, Reason):
                    return booked
                if operation == "cancel":
                    return Live(booked)
                previous_visit_time = booked.starts_at
            check = await self.reader.check(slot_id or "", patient_id, appointment_id)
        except HospitalUnavailable:
            return Reason.HOSPITAL_UNAVAILABLE
        if check.refusal or check.slot is None:
            return check.refusal or Reason.SLOT_GONE
        return Live(check.slot, previous_visit_time)

    async def _changeable(
        self, patient_id: str, appointment_id: str, now: datetime
    ) -> Slot | Reason:
        for appointment in await self.reader.appointments(patient_id):
            if appointment.appointment_id == appointment_id and appointment.status == "BOOKED":
                too_late = appointment.cancel_by is not None and now >= appointment.cancel_by
                return Reason.PAST_CUTOFF if too_late else appointment.slot
        return Reason.APPOINTMENT_GONE

"""The live checks that the command types about a slot share."""

import asyncio
from datetime import datetime

from frontdesk_commands.domain.command import Live
from frontdesk_commands.domain.visit import VisitChoice
from frontdesk_events.commands import Summary
from frontdesk_events.errors import Reason
from frontdesk_events.identity import Patient
from frontdesk_events.visits import Slot
from frontdesk_hospital.reads import HospitalReader


async def check_slot(
    choice: VisitChoice, patient: Patient, hospital: HospitalReader, now: datetime
) -> Live | Reason:
    """Whether the patient may have the slot, in place of the appointment if one is chosen."""
    checking = hospital.check(choice.slot_id or "", patient.id, choice.appointment_id)
    if choice.appointment_id:
        leaving = slot_to_leave(choice, patient, hospital, now)
        previous, check = await asyncio.gather(leaving, checking)
    else:
        previous, check = None, await checking
    if isinstance(previous, Reason):
        return previous
    if check.refusal or check.slot is None:
        return check.refusal or Reason.SLOT_GONE
    moved_from = previous.starts_at if previous else None
    return describe(choice, patient, check.slot, leaving=previous, moved_from=moved_from)


async def slot_to_leave(
    choice: VisitChoice, patient: Patient, hospital: HospitalReader, now: datetime
) -> Slot | Reason:
    """The chosen appointment's slot, if it can still be cancelled or moved."""
    for appointment in await hospital.appointments(patient.id):
        if appointment.appointment_id == choice.appointment_id and appointment.status == "BOOKED":
            too_late = appointment.cancel_by is not None and now >= appointment.cancel_by
            return Reason.PAST_CUTOFF if too_late else appointment.slot
    return Reason.APPOINTMENT_GONE


def describe(
    choice: VisitChoice,
    patient: Patient,
    slot: Slot,
    *,
    leaving: Slot | None = None,
    moved_from: datetime | None = None,
) -> Live:
    """`leaving` is the slot of the appointment that the command would end."""
    summary = Summary(
        patient=patient.label,
        department=slot.department,
        doctor=" ".join(filter(None, (slot.doctor.name, slot.doctor.title))),
        campus=slot.campus,
        visit_time=slot.starts_at,
        fee_yuan=slot.fee_yuan,
        previous_visit_time=moved_from,
    )
    payload = {
        "slot": slot,
        "appointment_id": choice.appointment_id,
        "appointment_slot_id": leaving.slot_id if leaving else None,
    }
    return Live(summary, payload)

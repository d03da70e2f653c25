"""Does the reads that a use case asks for, until the turn has an answer or a request."""

import asyncio
from collections.abc import Iterable
from datetime import timedelta
from typing import assert_never

from frontdesk_events.commands import CommandReport, ExtraSlotRequested, SlotSelected
from frontdesk_events.visits import Appointment
from frontdesk_hospital.reads import HospitalUnavailable
from frontdesk_messaging.unit_of_work import UnitOfWork
from frontdesk_registration import store
from frontdesk_registration.desk import Desk
from frontdesk_registration.domain import tasks
from frontdesk_registration.domain.dialogue import TaskType
from frontdesk_registration.domain.guests import ask_to_sign_in
from frontdesk_registration.domain.results import (
    Answer,
    AppointmentLookup,
    Decline,
    DialogueResult,
    Forward,
    PastVisitLookup,
    Place,
    SlotLookup,
    TimetableLookup,
    VisitLookup,
    WaitlistLookup,
)
from frontdesk_registration.domain.search import OPEN_SEARCH_DAYS
from frontdesk_registration.domain.state import TurnState
from frontdesk_registration.domain.use_cases.handle_refusal import handle_hospital_outage
from frontdesk_registration.domain.use_cases.list_appointments import (
    lacks_number,
    list_appointments,
    mention_requests,
    patients_concerned,
    undecided_requests,
    with_number,
)
from frontdesk_registration.domain.waiting import mention_entries
from frontdesk_registration.shared_reads import Ahead
from frontdesk_registration.slot_lookup import look_up_slots
from frontdesk_service.stopwatch import waiting_for

_LEAD_TO_A_VISIT = (SlotSelected, ExtraSlotRequested)


async def run_lookups(
    result: DialogueResult, unit: UnitOfWork, desk: Desk, ahead: Ahead | None = None
) -> Answer | Forward | Decline:
    while not isinstance(result, Answer | Forward | Decline):
        match result:
            case SlotLookup(state):
                result = await look_up_slots(state, desk)
            case AppointmentLookup(state) if state.turn.guest:
                ended = tasks.end_without_write(state, state.active)
                result = ask_to_sign_in(ended, "to_see_visits")
            case AppointmentLookup(state):
                result = await _look_up_appointments(state, unit, desk)
            case VisitLookup():
                result = await _look_up_visits(result, desk, ahead)
            case PastVisitLookup():
                result = await _look_up_past_visits(result, desk)
            case TimetableLookup():
                result = await _look_up_timetable(result, desk)
            case WaitlistLookup(state, then):
                result = then(state, await _places(state, unit))
            case _:
                assert_never(result)
    return result


async def run_lookups_after(
    report: CommandReport, result: DialogueResult, unit: UnitOfWork, desk: Desk
) -> Answer | Forward | Decline:
    """What is said after a write must have been read after it. A hold changes no appointment."""
    assert report.turn is not None
    ahead = desk.hospital.take_ahead(report.turn.turn_id)
    if isinstance(result, SlotLookup):
        desk.hospital.outdate_searches()
    return await run_lookups(result, unit, desk, ahead if report.prepared else None)


def read_ahead(final: Answer | Forward, desk: Desk) -> None:
    """A summary warns of the patient's other visits, which are read while its place is held."""
    if isinstance(final, Forward) and isinstance(final.request, _LEAD_TO_A_VISIT):
        desk.hospital.read_ahead(final.state.turn.turn_id, final.request.patient.id)


async def _look_up_appointments(state: TurnState, unit: UnitOfWork, desk: Desk) -> DialogueResult:
    others = await store.others_with_requests(unit, state.dialogue)
    state = mention_requests(state, others)
    if state.active.task_type is TaskType.APPOINTMENT_REVIEW and not state.active.offset:
        state = mention_entries(state, await _places(state, unit))
    try:
        known = await _appointments(desk, patients_concerned(state))
        catalogue = await desk.catalogue()
    except HospitalUnavailable:
        return handle_hospital_outage(state)
    is_review = state.active.task_type is TaskType.APPOINTMENT_REVIEW
    if is_review and any(each.status == "BOOKED" and lacks_number(each) for each in known):
        dialogues = state.dialogue, *await store.others_with_visits(unit, state.dialogue)
        known = [with_number(each, dialogues) for each in known]
    has_undecided = bool(undecided_requests(state, others))
    return list_appointments(state, known, catalogue, has_undecided=has_undecided)


async def _look_up_visits(lookup: VisitLookup, desk: Desk, ahead: Ahead | None) -> DialogueResult:
    try:
        known = await _appointments(desk, lookup.patient_ids, ahead)
    except HospitalUnavailable:
        return lookup.then(lookup.state, None)
    return lookup.then(lookup.state, known)


async def _look_up_past_visits(lookup: PastVisitLookup, desk: Desk) -> DialogueResult:
    patient_id = lookup.state.active.patient_id
    assert patient_id is not None
    try:
        visits = await desk.hospital.past_visits(patient_id)
    except HospitalUnavailable:
        return handle_hospital_outage(lookup.state)
    return lookup.then(lookup.state, visits)


async def _look_up_timetable(lookup: TimetableLookup, desk: Desk) -> DialogueResult:
    today = lookup.state.now.date()
    try:
        released = (await desk.catalogue()).directory.released_days or OPEN_SEARCH_DAYS
        last = today + timedelta(released - 1)
        reads = (desk.hospital.slots(each, today, last) for each in lookup.department_ids)
        lists = await asyncio.gather(*reads)
    except HospitalUnavailable:
        return lookup.then(lookup.state, None)
    return lookup.then(lookup.state, [slot for own in lists for slot in own])


async def _places(state: TurnState, unit: UnitOfWork) -> list[Place]:
    return [
        Place(entry, await store.place_in_line(unit, entry))
        for entry in await store.entries_of(unit, state.turn.owner)
        if entry.is_current(state.now) and state.patient(entry.patient_binding_id)
    ]


async def _appointments(
    desk: Desk, patient_ids: Iterable[str], ahead: Ahead | None = None
) -> list[Appointment]:
    begun = ahead or {}
    reads = (begun.get(each) or desk.hospital.appointments(each) for each in patient_ids)
    with waiting_for("hospital"):
        lists = await asyncio.gather(*reads)
    return [appointment for own in lists for appointment in own]

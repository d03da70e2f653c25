"""From a patient's choice and the hospital's live answer to a first command."""

from datetime import datetime, timedelta
from typing import Any

from frontdesk_commands.command import Actor, Command, Decision, Moment
from frontdesk_commands.live import Live
from frontdesk_events.commands import (
    CancellationRequested,
    CommandReport,
    CommandType,
    ExtraSlotRequested,
    Request,
    SlotSelected,
    Summary,
)
from frontdesk_events.errors import Reason
from frontdesk_events.turns import TURN_DEADLINE
from frontdesk_events.visits import Slot


def select(request: SlotSelected, live: Live | Reason, at: Moment) -> Decision:
    """The selection itself authorises the hold."""
    if isinstance(live, Reason):
        return _refuse(request, live)
    if at.now > request.turn.now + TURN_DEADLINE:
        # The patient has been told that the turn is delayed, and may have gone.
        return _refuse(request, Reason.STALE_SELECTION)
    if live.slot.remaining <= 0:
        return _refuse(request, Reason.SLOT_FULL)
    lock = _command(
        CommandType.LOCK_APPOINTMENT_SLOT,
        request,
        live,
        at,
        appointment_id=request.replacing,
        hold_seconds=at.limits.hold_seconds,
    )
    return Decision((lock.prepared(_patient(request), at, owed=lock.report(request.turn)),))


def ask_for_extra_slot(request: ExtraSlotRequested, live: Live | Reason, at: Moment) -> Decision:
    return _summarise(CommandType.REQUEST_EXTRA_SLOT, request, live, at)


def ask_to_cancel(request: CancellationRequested, live: Live | Reason, at: Moment) -> Decision:
    return _summarise(
        CommandType.CANCEL_APPOINTMENT, request, live, at, appointment_id=request.appointment_id
    )


def summary_of(patient: str, slot: Slot, previous_visit_time: datetime | None) -> Summary:
    return Summary(
        patient=patient,
        department=slot.department,
        doctor=" ".join(filter(None, (slot.doctor.name, slot.doctor.title))),
        campus=slot.campus,
        visit_time=slot.starts_at,
        fee_yuan=slot.fee_yuan,
        previous_visit_time=previous_visit_time,
    )


def _summarise(
    command_type: CommandType, request: Request, live: Live | Reason, at: Moment, **payload: Any
) -> Decision:
    if isinstance(live, Reason):
        return _refuse(request, live)
    command = _command(command_type, request, live, at, **payload).prepared(_patient(request), at)
    return Decision((command,), (command.report(request.turn, prepared=command.view),))


def _command(
    command_type: CommandType, request: Request, live: Live, at: Moment, **payload: Any
) -> Command:
    turn = request.turn
    return Command(
        command_id=at.new_id("cmd"),
        command_type=command_type,
        owner=turn.owner,
        conversation_id=turn.conversation_id,
        turn_id=turn.turn_id,
        task_id=request.task_id,
        task_version=request.task_version,
        source=request.source,
        patient_binding_id=request.patient.id,
        slot=live.slot,
        summary=summary_of(request.patient.label, live.slot, live.previous_visit_time),
        expires_at=at.now + timedelta(seconds=at.limits.hold_seconds),
        **payload,
    )


def _patient(request: Request) -> Actor:
    return Actor("PATIENT", request.turn.owner.user)


def _refuse(request: Request, reason: Reason) -> Decision:
    turn = request.turn
    report = CommandReport(
        conversation_id=turn.conversation_id, owner=turn.owner, turn=turn, refusal=reason
    )
    return Decision(reports=(report,))

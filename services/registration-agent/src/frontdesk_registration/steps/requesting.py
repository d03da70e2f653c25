"""Asking command-runtime for a summary, or to void one."""

from typing import Any

from frontdesk_events.commands import (
    CancellationRequested,
    CommandWithdrawn,
    ExtraSlotRequested,
    Request,
    SlotSelected,
)
from frontdesk_events.errors import ErrorCode, Reason
from frontdesk_registration.dialogue import Pending, Task, Then
from frontdesk_registration.steps.step import Answer, Forward, Outcome, TurnStep


def request_summary(step: TurnStep) -> Outcome:
    """For the active task's chosen slot or, when it has none, for cancelling its appointment."""
    task = step.active
    appointment_id = task.appointment.candidate_id if task.appointment else None
    if task.slot is None:
        return _request(step, CancellationRequested, appointment_id=appointment_id)
    if task.slot == task.full_slot:
        return _request(step, ExtraSlotRequested, slot_id=task.slot.slot_id)
    return _request(step, SlotSelected, slot_id=task.slot.slot_id, replacing=appointment_id)


def withdraw(step: TurnStep, task: Task, then: Then) -> Forward:
    """Void the task's command. `then` happens when the report says that its hold is free."""
    assert task.command is not None
    step.update(task, pending=Pending(turn_id=step.turn.turn_id, then=then), browsing=None)
    withdrawal = CommandWithdrawn(
        conversation_id=step.dialogue.conversation_id,
        command_id=task.command.command_id,
        reason=Reason.SUPERSEDED if then is Then.SELECT else Reason.WITHDRAWN,
        turn=step.turn.without_words(),
    )
    return Forward(withdrawal)


def _request(step: TurnStep, kind: type[Request], **what: Any) -> Outcome:
    if (patient := step.patient(step.active.patient_id)) is None:
        step.fail(ErrorCode.NOT_FOUND, "stranger")
        return Answer(step.words("what_next"))
    pending = Pending(turn_id=step.turn.turn_id, then=Then.SHOW_SUMMARY)
    task = step.update(step.active, command=None, pending=pending, browsing=None)
    listing = step.dialogue.listing
    request = kind(
        turn=step.turn.without_words(),
        task_id=task.task_id,
        task_version=task.version + 1,
        patient=patient,
        source=listing.version if listing and listing.task_id == task.task_id else None,
        **what,
    )
    return Forward(request)

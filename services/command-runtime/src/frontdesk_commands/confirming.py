"""The patient's confirmation and withdrawal."""

from datetime import timedelta
from typing import assert_never

from frontdesk_commands.command import SYSTEM, Actor, Command, Decision, Moment
from frontdesk_commands.ending import as_it_stands, void
from frontdesk_commands.live import Live
from frontdesk_commands.preparing import summary_of
from frontdesk_events.commands import (
    CommandReport,
    CommandType,
    CommandWithdrawn,
    ConfirmationGiven,
)
from frontdesk_events.commands import CommandStatus as Status
from frontdesk_events.errors import Reason
from frontdesk_events.turns import Turn

REFUSED = "CONFIRMATION_REFUSED"
# Obstacles that may soon be gone, so they leave the command usable.
PASSING = (Reason.HOSPITAL_UNAVAILABLE, Reason.BOOKING_IN_FLIGHT)


def screen(command: Command, given: ConfirmationGiven, at: Moment) -> Decision | None:
    """What can be decided without the hospital. None means that the confirmation stands so far."""
    turn = given.turn
    if not _may_confirm(command, turn):
        return refuse(command, turn, Reason.NOT_FOUND, at)
    match command.status:
        case Status.AWAITING_CONFIRMATION if at.now >= command.expires_at:
            return _void_refusing(command, turn, Reason.EXPIRED, at)
        case Status.AWAITING_CONFIRMATION:
            versions = command.command_version, command.task_version
            if versions == (given.command_version, given.task_version):
                return None
            return refuse(command, turn, Reason.SUPERSEDED, at)
        case (
            Status.AWAITING_APPROVAL
            | Status.EXECUTING
            | Status.UNKNOWN
            | Status.SUCCEEDED
            | Status.FAILED
        ):
            # A second tap has its own event id, so the inbox lets it through.
            repeated = command.noted("CONFIRMATION_REPEATED", _actor(turn), at.now)
            return as_it_stands(repeated, turn, at)
        case Status.PREPARED | Status.REJECTED | Status.EXPIRED:
            # After a change there is a newer summary, which is all that matters now.
            changed = command.reason in (Reason.FEE_CHANGED, Reason.DETAILS_CHANGED)
            reason = None if changed else command.reason
            return refuse(command, turn, reason or Reason.SUPERSEDED, at)
        case _:
            assert_never(command.status)


def confirm(command: Command, turn: Turn, live: Live | Reason, at: Moment) -> Decision:
    """A screened confirmation, against the hospital's live answer."""
    if isinstance(live, Reason):
        return (refuse if live in PASSING else _void_refusing)(command, turn, live, at)
    if change := changed_since_summary(command, live):
        return _summarise_again(command, turn, live, change, at)
    confirmed = command.noted("CONFIRMED", _actor(turn), at.now)
    confirmed = confirmed.authorised(_actor(turn), at, owed=command.report(turn))
    if confirmed.status is Status.EXECUTING:
        return Decision((confirmed,))
    decide_by = at.now + timedelta(seconds=at.limits.approval_seconds)
    return as_it_stands(confirmed.but(expires_at=min(decide_by, live.slot.starts_at)), turn, at)


def withdraw(command: Command, withdrawal: CommandWithdrawn, at: Moment) -> Decision:
    turn, reason = withdrawal.turn, withdrawal.reason
    # Closing a conversation voids only what the patient has not confirmed.
    kept = command.status is Status.AWAITING_APPROVAL and reason is Reason.CONVERSATION_CLOSED
    if command.status.is_waiting and not kept:
        return void(command, reason, _actor(turn) if turn else SYSTEM, at, turn)
    return as_it_stands(command, turn, at) if turn else Decision()


def changed_since_summary(command: Command, live: Live) -> Reason | None:
    """A command runs only with the values that were shown."""
    shown = command.summary
    if command.command_type is not CommandType.CANCEL_APPOINTMENT and (
        live.slot.fee_yuan != shown.fee_yuan
    ):
        return Reason.FEE_CHANGED
    now = summary_of(shown.patient, live.slot, live.previous_visit_time)
    return None if now.but(fee_yuan=shown.fee_yuan) == shown else Reason.DETAILS_CHANGED


def refuse(command: Command | None, turn: Turn, reason: Reason, at: Moment) -> Decision:
    """Audited, and answered in the asker's own conversation. The command stays as it was."""
    report = CommandReport(
        conversation_id=turn.conversation_id, owner=turn.owner, turn=turn, refusal=reason
    )
    audited = (command.noted(REFUSED, _actor(turn), at.now, reason),) if command else ()
    return Decision(audited, (report,))


def _void_refusing(command: Command, turn: Turn, reason: Reason, at: Moment) -> Decision:
    audited = command.noted(REFUSED, _actor(turn), at.now, reason)
    return void(audited, reason, SYSTEM, at, turn, refusal=reason)


def _summarise_again(
    command: Command, turn: Turn, live: Live, change: Reason, at: Moment
) -> Decision:
    """The hold passes to the new command, with no more time than it had."""
    old = command.noted(REFUSED, _actor(turn), at.now, change)
    old = old.moved(Status.REJECTED, SYSTEM, at.now, change)
    new = command.successor(
        command.command_type,
        at,
        turn_id=turn.turn_id,
        task_version=command.task_version + 1,
        slot=live.slot,
        summary=summary_of(command.summary.patient, live.slot, live.previous_visit_time),
    ).prepared(SYSTEM, at)
    report = old.report(turn, completed=(old.view,), prepared=new.view, refusal=change)
    return Decision((old, new), (report,))


def _may_confirm(command: Command, turn: Turn) -> bool:
    return (
        command.policy.risk != "L1"
        and (command.owner, command.conversation_id) == (turn.owner, turn.conversation_id)
        and any(patient.id == command.patient_binding_id for patient in turn.patients)
    )


def _actor(turn: Turn) -> Actor:
    return Actor("PATIENT", turn.owner.user)

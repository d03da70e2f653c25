"""How a command ends: voided before it is sent, or concluded by the hospital's answer."""

from datetime import timedelta
from typing import assert_never

from frontdesk_commands.command import SYSTEM, Actor, Command, Decision, Moment
from frontdesk_events.commands import CommandReport, CommandStatus, CommandType
from frontdesk_events.errors import Reason
from frontdesk_events.turns import Turn
from frontdesk_hospital.writes import Done, Outcome, Refused, Unknown

MAX_RELEASES = 5
_HOLD_IS_GONE = (Reason.HOLD_EXPIRED, Reason.CLINIC_CANCELLED, Reason.SLOT_GONE)


def void(
    command: Command,
    reason: Reason,
    by: Actor,
    at: Moment,
    turn: Turn | None = None,
    refusal: Reason | None = None,
) -> Decision:
    status = CommandStatus.EXPIRED if reason is Reason.EXPIRED else CommandStatus.REJECTED
    ended = command.moved(status, by, at.now, reason)
    return _freeing_hold(ended, ended.report(turn, completed=(ended.view,), refusal=refusal), at)


def as_it_stands(command: Command, turn: Turn, at: Moment) -> Decision:
    if command.status.is_waiting:
        return Decision((command,), (command.report(turn, prepared=command.view),))
    if command.status is not CommandStatus.EXECUTING:
        return Decision((command,), (command.report(turn, completed=(command.view,)),))
    # A conversation's events are handled in order, so whoever was executing it has died.
    lost = conclude(command, Unknown(), at)
    again = command.report(turn, completed=(lost.commands[0].view,))
    return Decision(lost.commands, (*lost.reports, again))


def conclude(command: Command, outcome: Outcome, at: Moment, by: Actor = SYSTEM) -> Decision:
    """Record what the hospital said. An answer that adds nothing changes nothing."""
    if not command.status.is_in_flight:
        return Decision()
    match outcome:
        case Done():
            ended = command.but(hospital_ref=outcome.ref or None)
            ended = ended.moved(CommandStatus.SUCCEEDED, by, at.now)
        case Refused():
            ended = command.moved(CommandStatus.FAILED, by, at.now, outcome.reason)
        case Unknown() if command.status is CommandStatus.UNKNOWN:
            return Decision()
        case Unknown():
            ended = command.moved(CommandStatus.UNKNOWN, by, at.now)
        case _:
            assert_never(outcome)

    if command.command_type is CommandType.RELEASE_APPOINTMENT_SLOT:
        return _after_release(ended, command.owed)
    report = (command.owed or command.report(None)).but(completed=(ended.view,))
    if command.command_type is CommandType.LOCK_APPOINTMENT_SLOT:
        return _after_lock(ended, outcome, report, at)
    if ended.status is CommandStatus.FAILED:
        return _freeing_hold(ended, report, at)
    return Decision((ended,), (report,))


def _after_lock(lock: Command, outcome: Outcome, report: CommandReport, at: Moment) -> Decision:
    if not isinstance(outcome, Done):
        refusal = lock.reason or Reason.HOSPITAL_UNAVAILABLE
        return Decision((lock,), (report.but(refusal=refusal if report.turn else None),))
    if report.turn is None:
        # It landed after the patient was told that it had not, so nobody wants it.
        return _freeing_hold(lock, report, at)
    moving = lock.appointment_id is not None
    latest = at.now + timedelta(seconds=at.limits.hold_seconds)
    booking = lock.successor(
        CommandType.RESCHEDULE_APPOINTMENT if moving else CommandType.REGISTER_APPOINTMENT,
        at,
        lock_id=outcome.ref,
        expires_at=min(outcome.expires_at or latest, latest),
    ).prepared(SYSTEM, at)
    return Decision((lock, booking), (report.but(prepared=booking.view),))


def _after_release(release: Command, owed: CommandReport | None) -> Decision:
    freed = release.status is CommandStatus.SUCCEEDED or release.reason in _HOLD_IS_GONE
    return Decision((release,), (owed.but(hold_freed=freed),) if owed else ())


def wait_before_releasing_again(command: Command) -> timedelta | None:
    """None unless this is a release that failed and has tries left."""
    failed = command.status is CommandStatus.FAILED and command.reason not in _HOLD_IS_GONE
    if failed and 0 < command.releases_tried < MAX_RELEASES:
        return timedelta(seconds=4 ** (command.releases_tried - 1))
    return None


def release_again(failed: Command, at: Moment) -> Decision:
    """A failed key is closed for good, so another try is another command."""
    return Decision((_release(failed, failed.lock_id, None, at),))


def _freeing_hold(ended: Command, report: CommandReport, at: Moment) -> Decision:
    """The report waits for the release, so that a fresh search counts the freed place."""
    is_lock = ended.command_type is CommandType.LOCK_APPOINTMENT_SLOT
    if hold := ended.hospital_ref if is_lock else ended.lock_id:
        return Decision((ended, _release(ended, hold, report, at)))
    return Decision((ended,), (report,))


def _release(after: Command, hold: str | None, owed: CommandReport | None, at: Moment) -> Command:
    return after.successor(
        CommandType.RELEASE_APPOINTMENT_SLOT,
        at,
        lock_id=hold,
        appointment_id=None,
        releases_tried=after.releases_tried + 1,
    ).prepared(SYSTEM, at, owed)

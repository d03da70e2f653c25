"""Staff decisions on extra slots, and rulings on unknown outcomes."""

from frontdesk_commands.command import SYSTEM, Actor, Command, Decision, Moment
from frontdesk_commands.confirming import PASSING, REFUSED, changed_since_summary
from frontdesk_commands.ending import conclude, void
from frontdesk_commands.live import Live
from frontdesk_events.commands import CommandStatus, DecisionMade, RulingMade, StaffAction
from frontdesk_events.errors import Reason
from frontdesk_hospital.writes import Done, Refused


def screen_decision(command: Command, decision: DecisionMade, at: Moment) -> Decision | None:
    """What can be decided without the hospital. None means that the approval stands so far."""
    if objection := _objection(command, decision, CommandStatus.AWAITING_APPROVAL):
        return _refuse(command, decision, objection, at)
    if at.now >= command.expires_at:
        return void(command, Reason.EXPIRED, SYSTEM, at)
    if not decision.approved:
        return void(command, Reason.STAFF_DECLINED, _actor(decision), at)
    return None


def approve(command: Command, decision: DecisionMade, live: Live | Reason, at: Moment) -> Decision:
    if isinstance(live, Reason) and live in PASSING:
        # It stays in the queue, to be approved again.
        return _refuse(command, decision, live, at)
    approved = command.noted("APPROVED", _actor(decision), at.now)
    if obstacle := live if isinstance(live, Reason) else changed_since_summary(command, live):
        return void(approved, obstacle, SYSTEM, at)
    return Decision((approved.authorised(_actor(decision), at),))


def rule(command: Command, ruling: RulingMade, at: Moment) -> Decision:
    if objection := _objection(command, ruling, CommandStatus.UNKNOWN):
        return _refuse(command, ruling, objection, at)
    outcome = Done(ruling.hospital_ref or "") if ruling.succeeded else Refused(Reason.NEVER_ARRIVED)
    return conclude(command.but(grounds=ruling.grounds), outcome, at, _actor(ruling))


def _objection(command: Command, action: StaffAction, status: CommandStatus) -> Reason | None:
    if not action.staff.shares_project(command.owner):
        return Reason.NOT_FOUND
    if action.staff.user == command.owner.user:
        return Reason.OWN_REQUEST
    if (command.status, command.command_version) != (status, action.command_version):
        return Reason.SUPERSEDED
    return None


def _refuse(command: Command, action: StaffAction, reason: Reason, at: Moment) -> Decision:
    return Decision((command.noted(REFUSED, _actor(action), at.now, reason),))


def _actor(action: StaffAction) -> Actor:
    return Actor("STAFF", action.staff.user)

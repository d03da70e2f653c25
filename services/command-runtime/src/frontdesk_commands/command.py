"""A command and its state machine. Every change leaves a step for the audit log."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple, Self

from pydantic import AwareDatetime, Field

from frontdesk_commands.policy import EXITS, GATES, POLICY, Policy
from frontdesk_events.base import Model
from frontdesk_events.commands import (
    CommandReport,
    CommandStatus,
    CommandType,
    CommandView,
    Summary,
    TrailEntry,
)
from frontdesk_events.errors import Reason
from frontdesk_events.identity import Owner
from frontdesk_events.turns import ResultVersion, Turn
from frontdesk_events.visits import Slot
from frontdesk_hospital.writes import Write
from frontdesk_service.tenants import Booking

# The audit log keeps every refused confirmation; the command itself only the first few.
MAX_TRAIL = 30


class Actor(NamedTuple):
    type: Literal["PATIENT", "STAFF", "SYSTEM"]
    id: str | None = None


SYSTEM = Actor("SYSTEM")


@dataclass(frozen=True, slots=True)
class Moment:
    """All that a decision may know of the world outside its arguments."""

    now: datetime
    new_id: Callable[[str], str]
    limits: Booking


class Step(TrailEntry):
    revision: int
    command_version: int
    status: CommandStatus | None = Field(description="The state entered, if this is a transition.")


class IllegalTransition(Exception):
    pass


class Command(Model):
    command_id: str
    command_type: CommandType
    status: CommandStatus = CommandStatus.PREPARED
    command_version: int = 0
    revision: int = 0

    owner: Owner
    conversation_id: str
    turn_id: str
    task_id: str
    task_version: int
    source: ResultVersion | None = None

    patient_binding_id: str
    slot: Slot
    lock_id: str | None = None
    appointment_id: str | None = None
    hold_seconds: int | None = None
    summary: Summary
    expires_at: AwareDatetime

    attempt_id: str | None = None
    hospital_ref: str | None = None
    reason: Reason | None = None
    grounds: str | None = None
    releases_tried: int = 0
    owed: CommandReport | None = Field(None, description="To send once the hospital has answered.")

    trail: tuple[Step, ...] = ()
    unrecorded: tuple[Step, ...] = Field((), exclude=True)

    @property
    def policy(self) -> Policy:
        return POLICY[self.command_type]

    @property
    def unknown_since(self) -> datetime | None:
        if self.status is not CommandStatus.UNKNOWN:
            return None
        return next(step.occurred_at for step in self.trail if step.status is self.status)

    @property
    def ended_appointment(self) -> str | None:
        ends = self.policy.operation in ("cancel", "reschedule")
        return self.appointment_id if ends and self.status is CommandStatus.SUCCEEDED else None

    @property
    def view(self) -> CommandView:
        return CommandView(**vars(self), risk_level=self.policy.risk, slot_id=self.slot.slot_id)

    @property
    def write(self) -> Write:
        """The payload. Its idempotency key is the command's id."""
        return Write(
            operation=self.policy.operation,
            key=self.command_id,
            patient_binding_id=self.patient_binding_id,
            slot_id=self.slot.slot_id,
            fee_yuan=self.slot.fee_yuan,
            hold_id=self.lock_id,
            appointment_id=self.appointment_id,
            hold_seconds=self.hold_seconds,
        )

    def report(self, turn: Turn | None, **facts: Any) -> CommandReport:
        return CommandReport(
            conversation_id=self.conversation_id, owner=self.owner, turn=turn, **facts
        )

    def prepared(self, by: Actor, at: Moment, owed: CommandReport | None = None) -> Self:
        """A new command, taken to its first gate. An L1 command has none, so it executes."""
        return self._entering(CommandStatus.PREPARED, by, at.now).authorised(by, at, owed)

    def authorised(self, by: Actor, at: Moment, owed: CommandReport | None = None) -> Self:
        gates = GATES[self.policy.risk]
        if self.status not in gates[:-1]:
            raise IllegalTransition(f"{self.status} cannot be authorised")
        status = gates[gates.index(self.status) + 1]
        if status is CommandStatus.EXECUTING:
            return self._entering(status, by, at.now, attempt_id=at.new_id("try"), owed=owed)
        return self._entering(status, by, at.now)

    def moved(
        self, status: CommandStatus, by: Actor, now: datetime, reason: Reason | None = None
    ) -> Self:
        if status not in EXITS.get(self.status, ()):
            raise IllegalTransition(f"{self.status} cannot become {status}")
        return self._entering(status, by, now, reason, owed=None)

    def noted(
        self, event_type: str, by: Actor, now: datetime, reason: Reason | None = None
    ) -> Self:
        """Something for the audit log that changes no state."""
        step = self._step(event_type, by, now, reason, self.command_version, None)
        trail = (*self.trail, step) if len(self.trail) < MAX_TRAIL else self.trail
        return self.but(revision=step.revision, trail=trail, unrecorded=(*self.unrecorded, step))

    def successor(self, command_type: CommandType, at: Moment, **changes: Any) -> "Command":
        """Another command about the same visit, not yet prepared."""
        inherited = {name: getattr(self, name) for name in _INHERITED}
        return Command(
            command_id=at.new_id("cmd"), command_type=command_type, **inherited | changes
        )

    def _entering(
        self,
        status: CommandStatus,
        by: Actor,
        now: datetime,
        reason: Reason | None = None,
        **changes: Any,
    ) -> Self:
        step = self._step(status.value, by, now, reason, self.command_version + 1, status)
        return self.but(
            status=status,
            reason=reason,
            command_version=step.command_version,
            revision=step.revision,
            trail=(*self.trail, step),
            unrecorded=(*self.unrecorded, step),
            **changes,
        )

    def _step(
        self,
        event_type: str,
        by: Actor,
        now: datetime,
        reason: Reason | None,
        command_version: int,
        status: CommandStatus | None,
    ) -> Step:
        return Step(
            event_type=event_type,
            actor_type=by.type,
            actor_id=by.id,
            reason=reason,
            occurred_at=now,
            revision=self.revision + 1,
            command_version=command_version,
            status=status,
        )


_INHERITED = (
    *("owner", "conversation_id", "turn_id", "task_id", "task_version", "source"),
    *("patient_binding_id", "slot", "lock_id", "appointment_id", "summary", "expires_at"),
)


@dataclass(frozen=True, slots=True)
class Decision:
    commands: tuple[Command, ...] = ()
    reports: tuple[CommandReport, ...] = ()

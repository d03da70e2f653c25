"""Carries out a decision: records it, and makes the one hospital call that it may allow."""

import asyncio
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from prometheus_client import Counter

from frontdesk_commands import store
from frontdesk_commands.command import Command, Decision, Moment
from frontdesk_commands.ending import conclude, wait_before_releasing_again
from frontdesk_commands.live import Hospital, Live
from frontdesk_commands.records import audit_entries, for_gateway, public_event
from frontdesk_commands.tables import ONE_BOOKING_IN_FLIGHT
from frontdesk_events import topics
from frontdesk_events.base import ConversationEvent, new_id
from frontdesk_events.commands import CommandsChanged, CommandStatus
from frontdesk_events.errors import Reason
from frontdesk_messaging.service import Service
from frontdesk_messaging.unit import UnitOfWork
from frontdesk_service.tracing import trace_id

NOTICEABLE_SECONDS = 0.25
FIRST_STATUS_QUERY = timedelta(seconds=1)
# Time beyond the call's own timeout, after which its invocation is taken to have died.
RECOVERY_MARGIN = timedelta(seconds=5)

OUTCOMES = Counter("frontdesk_hospital_writes", "Writes sent, by answer.", ["operation", "outcome"])


class CommandDue(ConversationEvent):
    """Time to expire, recover, settle or follow up a command, unless it has moved on since."""

    TOPIC = topics.COMMAND_REQUESTS

    command_id: str
    command_version: int


@dataclass(frozen=True)
class Runtime:
    service: Service
    hospitals: dict[str, Hospital]

    def moment(self, unit: UnitOfWork, tenant: str) -> Moment:
        settings = self.service.config.tenants[tenant]
        return Moment(unit.now.astimezone(settings.timezone), new_id, settings.booking)

    async def look_again(self, unit: UnitOfWork, command: Command) -> Live | Reason:
        if unit.violated == ONE_BOOKING_IN_FLIGHT:
            return Reason.BOOKING_IN_FLIGHT
        return await self.hospitals[command.owner.tenant].look(
            command.policy.operation,
            command.patient_binding_id,
            command.slot.slot_id,
            command.appointment_id,
            unit.now,
        )

    def carry_out(self, unit: UnitOfWork, decision: Decision) -> None:
        changed = [command for command in decision.commands if command.unrecorded]
        for command in changed:
            unit.save(store.commands, command)
            for entry in audit_entries(command, trace_id()):
                unit.append(store.audit_log, entry)
            transitions = [(step, step.status) for step in command.unrecorded if step.status]
            unit.emit(*(public_event(command, *transition) for transition in transitions))
            if transitions:
                self._follow_up(unit, command)
        # An executing command is usually replaced within milliseconds; `_execute` tells if not.
        _tell_gateway(unit, [c for c in changed if c.status is not CommandStatus.EXECUTING])
        unit.emit(*decision.reports)

    def _follow_up(self, unit: UnitOfWork, command: Command) -> None:
        if command.status.is_waiting:
            due = command.expires_at
        elif command.status is CommandStatus.UNKNOWN:
            due = unit.now + FIRST_STATUS_QUERY
        elif command.status is CommandStatus.EXECUTING:
            hospital = self.service.config.tenants[command.owner.tenant].hospital
            call = hospital.write_timeout_seconds + 2 * hospital.read_timeout_seconds
            due = unit.now + timedelta(seconds=call) + RECOVERY_MARGIN
            unit.after_commit(partial(self._execute, command, unit.hops))
        elif wait := wait_before_releasing_again(command):
            due = unit.now + wait
        else:
            return
        unit.schedule(CommandDue(**vars(command)), due)

    async def _execute(self, command: Command, hops: str) -> None:
        """The only hospital write in the system. Recording its answer is retried; it never is."""
        tenant = command.owner.tenant
        call = asyncio.ensure_future(self.hospitals[tenant].writer.perform(command.write))
        try:
            await asyncio.wait([call], timeout=NOTICEABLE_SECONDS)
            if not call.done():
                await self.service.units.run(f"{command.attempt_id}:slow", partial(_show, command))
            outcome = await call
        finally:
            call.cancel()
        OUTCOMES.labels(command.policy.operation, type(outcome).__name__.lower()).inc()

        async def record(unit: UnitOfWork) -> None:
            if current := await unit.load(store.commands, command.command_id):
                self.carry_out(unit, conclude(current, outcome, self.moment(unit, tenant)))

        await self.service.units.run(f"{command.attempt_id}:outcome", record, hops=hops)


async def _show(command: Command, unit: UnitOfWork) -> None:
    _tell_gateway(unit, [command])


def _tell_gateway(unit: UnitOfWork, commands: list[Command]) -> None:
    if commands:
        records = tuple(map(for_gateway, commands))
        unit.emit(CommandsChanged(conversation_id=commands[0].conversation_id, records=records))

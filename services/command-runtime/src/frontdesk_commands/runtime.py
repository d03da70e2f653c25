"""Stores a transition, sets its timers, and sends the hospital write that it authorises."""

import asyncio
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from prometheus_client import Counter

from frontdesk_commands import store
from frontdesk_commands.domain.audit import audit_entries
from frontdesk_commands.domain.command import Command, Live, Transition
from frontdesk_commands.domain.publish import gateway_record, public_event
from frontdesk_commands.domain.settle import settle
from frontdesk_commands.domain.state import Context
from frontdesk_commands.hospital import Hospital
from frontdesk_commands.tables import ONE_BOOKING_IN_FLIGHT, ONE_REQUEST_FOR_APPROVAL
from frontdesk_commands.waitlist import entries
from frontdesk_events import topics
from frontdesk_events.base import ConversationEvent, new_id
from frontdesk_events.commands import CommandsChanged, CommandStatus
from frontdesk_events.errors import Reason
from frontdesk_messaging.service import Service
from frontdesk_messaging.unit_of_work import UnitOfWork
from frontdesk_service.tracing import trace_id

SLOW_WRITE_SECONDS = 0.25
FIRST_STATUS_QUERY = timedelta(seconds=1)
# Time beyond the call's own timeout, after which its invocation is taken to have died.
RECOVERY_MARGIN = timedelta(seconds=5)

OUTCOMES = Counter("frontdesk_hospital_writes", "Writes sent, by answer.", ["operation", "outcome"])


class CommandDue(ConversationEvent):
    """Time to expire, recover, settle or retry a command. Ignored if its version has changed."""

    TOPIC = topics.COMMAND_REQUESTS

    command_id: str
    command_version: int


class RulingDue(ConversationEvent):
    """Time to ask the hospital about a command that staff have ruled on."""

    TOPIC = topics.COMMAND_REQUESTS

    command_id: str
    command_version: int


@dataclass(frozen=True)
class Runtime:
    service: Service
    hospitals: dict[str, Hospital]

    def context(self, unit: UnitOfWork, tenant: str) -> Context:
        settings = self.service.config.tenants[tenant]
        return Context(
            now=unit.now.astimezone(settings.timezone),
            new_id=new_id,
            confirm_within=timedelta(seconds=settings.booking.hold_seconds),
            approve_within=timedelta(seconds=settings.booking.approval_seconds),
        )

    async def check_again(self, unit: UnitOfWork, command: Command) -> Live | Reason:
        if unit.violated == ONE_BOOKING_IN_FLIGHT:
            return Reason.BOOKING_IN_FLIGHT
        if unit.violated == ONE_REQUEST_FOR_APPROVAL:
            return Reason.ALREADY_REQUESTED
        tenant = command.owner.tenant
        return await self.hospitals[tenant].check(
            type(command), command.choice, command.patient, self.context(unit, tenant)
        )

    async def apply(self, unit: UnitOfWork, transition: Transition) -> None:
        if transition.commands:
            tenant = transition.commands[0].owner.tenant
            limits = self.service.config.tenants[tenant].booking
            transition = await entries.follow(unit, transition, self.context(unit, tenant), limits)
        await self.record(unit, transition)

    async def record(self, unit: UnitOfWork, transition: Transition) -> None:
        """`apply`, for a handler that has itself saved the waiting list's entry."""
        commands = list(transition.commands)
        for command in transition.commands:
            related = await store.related_to(unit, command)
            commands += (other.affected_by(command, unit.now) for other in related)
        changed = [command for command in commands if command.unrecorded]
        for command in changed:
            unit.save(store.commands, command)
            for row in audit_entries(command, trace_id()):
                unit.append(store.audit_log, row)
            entered = [(entry, entry.status) for entry in command.unrecorded if entry.status]
            unit.emit(*(public_event(command, entry, status) for entry, status in entered))
            if entered:
                self._unschedule_last(unit, command, entered[0][0].command_version - 1)
                self._schedule_next(unit, command)
        # An executing command usually ends within milliseconds. `_execute` reports a slow one.
        _tell_gateway(unit, [c for c in changed if c.status is not CommandStatus.EXECUTING])
        unit.emit(*(report.narrowed() for report in transition.reports))

    def _unschedule_last(self, unit: UnitOfWork, command: Command, version: int) -> None:
        """The timer of the state that the command has left, which had this version."""
        timer = CommandDue(**vars(command) | {"command_version": version})
        for entry in command.trail:
            if entry.status and entry.command_version == version:
                if entry.status.is_waiting:
                    unit.unschedule(timer, command.expires_at)
                elif entry.status is CommandStatus.EXECUTING:
                    unit.unschedule(timer, entry.occurred_at + self._longest_write(command))

    def _longest_write(self, command: Command) -> timedelta:
        hospital = self.service.config.tenants[command.owner.tenant].hospital
        call = hospital.write_timeout_seconds + 2 * hospital.read_timeout_seconds
        return timedelta(seconds=call) + RECOVERY_MARGIN

    def _schedule_next(self, unit: UnitOfWork, command: Command) -> None:
        if command.rests_on_ruling:
            unit.schedule(RulingDue(**vars(command)), unit.now + FIRST_STATUS_QUERY)
        if command.status.is_waiting:
            due = command.expires_at
        elif command.status is CommandStatus.UNKNOWN:
            due = unit.now + FIRST_STATUS_QUERY
        elif command.status is CommandStatus.EXECUTING:
            due = unit.now + self._longest_write(command)
            unit.after_commit(partial(self._execute, command, unit))
        elif wait := command.retry_delay:
            due = unit.now + wait
        else:
            return
        unit.schedule(CommandDue(**vars(command)), due)

    async def _execute(self, command: Command, decided: UnitOfWork) -> None:
        """The only place that writes to the hospital. It retries the recording, not the write."""
        tenant = command.owner.tenant
        call = asyncio.ensure_future(self.hospitals[tenant].writer.perform(command.write))
        try:
            await asyncio.wait([call], timeout=SLOW_WRITE_SECONDS)
            if not call.done():
                await self.service.runner.run(
                    f"{command.attempt_id}:slow", partial(_show_executing, command)
                )
            outcome = await call
        finally:
            call.cancel()
        OUTCOMES.labels(command.OPERATION, type(outcome).__name__.lower()).inc()

        async def record(unit: UnitOfWork) -> None:
            if current := await unit.load(store.commands, command.command_id):
                await self.apply(unit, settle(current, outcome, self.context(unit, tenant)))

        await self.service.runner.run(
            f"{command.attempt_id}:outcome", record, hops=decided.hops, sender=decided.sender
        )


async def _show_executing(command: Command, unit: UnitOfWork) -> None:
    _tell_gateway(unit, [command])


def _tell_gateway(unit: UnitOfWork, commands: list[Command]) -> None:
    if commands:
        records = tuple(map(gateway_record, commands))
        unit.emit(CommandsChanged(conversation_id=commands[0].conversation_id, records=records))

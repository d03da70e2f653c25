"""What arrives on the `command-requests` topic."""

from datetime import timedelta

from frontdesk_commands import approving, confirming, preparing, store
from frontdesk_commands.command import SYSTEM, Actor, Decision
from frontdesk_commands.ending import conclude, release_again, void
from frontdesk_commands.live import Live
from frontdesk_commands.runtime import FIRST_STATUS_QUERY, CommandDue, Runtime
from frontdesk_events import topics
from frontdesk_events.base import ConversationEvent
from frontdesk_events.commands import (
    CancellationRequested,
    CommandStatus,
    CommandWithdrawn,
    ConfirmationGiven,
    ConfirmationTurnedAway,
    DecisionMade,
    ExtraSlotRequested,
    HospitalNoticeReceived,
    Request,
    RulingMade,
    SlotSelected,
    VisitChanged,
)
from frontdesk_events.errors import Reason
from frontdesk_hospital.writes import Operation, Unknown
from frontdesk_messaging.handlers import Handlers
from frontdesk_messaging.unit import UnitOfWork

handlers: Handlers[Runtime] = Handlers()

LONGEST_WAIT_BETWEEN_QUERIES = timedelta(minutes=5)


class NoticeApplies(ConversationEvent):
    """A hospital notice, for one command and in order with the rest of its conversation."""

    TOPIC = topics.COMMAND_REQUESTS

    command_id: str
    clinic_cancelled: bool


async def _look(
    request: Request,
    unit: UnitOfWork,
    runtime: Runtime,
    operation: Operation,
    slot_id: str | None = None,
    appointment_id: str | None = None,
) -> Live | Reason:
    if request.patient not in request.turn.patients:
        return Reason.NOT_FOUND
    hospital = runtime.hospitals[request.turn.owner.tenant]
    return await hospital.look(operation, request.patient.id, slot_id, appointment_id, unit.now)


@handlers
async def hold_slot(request: SlotSelected, unit: UnitOfWork, runtime: Runtime) -> None:
    operation: Operation = "reschedule" if request.replacing else "book"
    live = await _look(request, unit, runtime, operation, request.slot_id, request.replacing)
    at = runtime.moment(unit, request.turn.owner.tenant)
    runtime.carry_out(unit, preparing.select(request, live, at))


@handlers
async def prepare_extra(request: ExtraSlotRequested, unit: UnitOfWork, runtime: Runtime) -> None:
    live = await _look(request, unit, runtime, "extra", request.slot_id)
    at = runtime.moment(unit, request.turn.owner.tenant)
    runtime.carry_out(unit, preparing.ask_for_extra_slot(request, live, at))


@handlers
async def prepare_cancel(
    request: CancellationRequested, unit: UnitOfWork, runtime: Runtime
) -> None:
    live = await _look(request, unit, runtime, "cancel", appointment_id=request.appointment_id)
    at = runtime.moment(unit, request.turn.owner.tenant)
    runtime.carry_out(unit, preparing.ask_to_cancel(request, live, at))


@handlers
async def confirm(given: ConfirmationGiven, unit: UnitOfWork, runtime: Runtime) -> None:
    command = await unit.load(store.commands, given.command_id)
    at = runtime.moment(unit, given.turn.owner.tenant)
    if command is None:
        decision = confirming.refuse(None, given.turn, Reason.NOT_FOUND, at)
    else:
        decision = confirming.screen(command, given, at) or confirming.confirm(
            command, given.turn, await runtime.look_again(unit, command), at
        )
    runtime.carry_out(unit, decision)


@handlers
async def withdraw(withdrawal: CommandWithdrawn, unit: UnitOfWork, runtime: Runtime) -> None:
    command = await unit.load(store.commands, withdrawal.command_id)
    if command and command.conversation_id == withdrawal.conversation_id:
        at = runtime.moment(unit, command.owner.tenant)
        runtime.carry_out(unit, confirming.withdraw(command, withdrawal, at))
    elif turn := withdrawal.turn:
        at = runtime.moment(unit, turn.owner.tenant)
        runtime.carry_out(unit, confirming.refuse(None, turn, Reason.NOT_FOUND, at))


@handlers
async def audit_refusal(event: ConfirmationTurnedAway, unit: UnitOfWork, runtime: Runtime) -> None:
    if command := await unit.load(store.commands, event.command_id):
        by = Actor("STAFF" if event.as_staff else "PATIENT", event.by.user)
        audited = command.noted(confirming.REFUSED, by, unit.now, event.reason)
        runtime.carry_out(unit, Decision((audited,)))


@handlers
async def decide(made: DecisionMade, unit: UnitOfWork, runtime: Runtime) -> None:
    if command := await unit.load(store.commands, made.command_id):
        at = runtime.moment(unit, command.owner.tenant)
        decision = approving.screen_decision(command, made, at) or approving.approve(
            command, made, await runtime.look_again(unit, command), at
        )
        runtime.carry_out(unit, decision)


@handlers
async def rule(ruling: RulingMade, unit: UnitOfWork, runtime: Runtime) -> None:
    if command := await unit.load(store.commands, ruling.command_id):
        at = runtime.moment(unit, command.owner.tenant)
        runtime.carry_out(unit, approving.rule(command, ruling, at))


@handlers
async def follow_up(timer: CommandDue, unit: UnitOfWork, runtime: Runtime) -> None:
    command = await unit.load(store.commands, timer.command_id)
    if command is None or command.command_version != timer.command_version:
        return
    at = runtime.moment(unit, command.owner.tenant)
    if command.status.is_waiting:
        runtime.carry_out(unit, void(command, Reason.EXPIRED, SYSTEM, at))
    elif command.status is CommandStatus.EXECUTING:
        runtime.carry_out(unit, conclude(command, Unknown(), at))
    elif command.status is CommandStatus.FAILED:
        runtime.carry_out(unit, release_again(command, at))
    elif since := command.unknown_since:
        outcome = await runtime.hospitals[command.owner.tenant].writer.settle(command.write)
        runtime.carry_out(unit, conclude(command, outcome, at))
        if isinstance(outcome, Unknown):
            # Each wait is half of the time so far, so queries thin out while staff take over.
            wait = min(FIRST_STATUS_QUERY + (unit.now - since) / 2, LONGEST_WAIT_BETWEEN_QUERIES)
            unit.schedule(timer, unit.now + wait)


@handlers
async def spread_notice(notice: HospitalNoticeReceived, unit: UnitOfWork, runtime: Runtime) -> None:
    cancelled = bool(notice.cancelled_slot_ids)
    for command in await store.affected_by(runtime.service.reader, notice):
        unit.emit(NoticeApplies(**vars(command), clinic_cancelled=cancelled))


@handlers
async def apply_notice(notice: NoticeApplies, unit: UnitOfWork, runtime: Runtime) -> None:
    command = await unit.load(store.commands, notice.command_id)
    if command is None:
        return
    if command.status.is_waiting:
        at = runtime.moment(unit, command.owner.tenant)
        runtime.carry_out(unit, void(command, Reason.CLINIC_CANCELLED, SYSTEM, at))
    elif command.status.is_in_flight:
        # Whether this patient is booked is not known yet.
        unit.schedule(notice, unit.now + timedelta(seconds=15))
    elif command.status is CommandStatus.SUCCEEDED and not await store.was_ended(
        runtime.service.reader, command
    ):
        unit.emit(VisitChanged(**vars(notice), owner=command.owner, booking=command.view))

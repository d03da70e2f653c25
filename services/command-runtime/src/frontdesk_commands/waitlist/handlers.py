"""Polls the hospital for those who wait, and takes their requests."""

import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

from frontdesk_commands import store
from frontdesk_commands.command_types.hold import Hold
from frontdesk_commands.domain import waitlist
from frontdesk_commands.domain.command import Transition
from frontdesk_commands.domain.prepare import patient_of, refuse_turn
from frontdesk_commands.domain.state import SYSTEM
from frontdesk_commands.domain.visit import VisitChoice, VisitCommand
from frontdesk_commands.domain.void import void
from frontdesk_commands.runtime import Runtime
from frontdesk_commands.waitlist.entries import LineDue, LineEvent, entries, save
from frontdesk_events.errors import Reason
from frontdesk_events.identity import Patient
from frontdesk_events.turns import Turn
from frontdesk_events.visits import Slot
from frontdesk_events.waitlist import (
    Entry,
    EntryStatus,
    OfferOpened,
    WaitlistLeft,
    Wish,
    department_of,
)
from frontdesk_hospital.reads import HospitalReader, HospitalUnavailable
from frontdesk_messaging.handlers import Handlers
from frontdesk_messaging.unit_of_work import UnitOfWork

handlers: Handlers[Runtime] = Handlers()

MOST_IN_A_POLL = 50
# After an outage, the polls that queued up are dropped and the next one does their work.
STALE_AFTER = timedelta(seconds=30)

_WAITING = "line = $1 AND status = 'WAITING'"
_WAITING_IN_ANY = "line = ANY($1) AND status = 'WAITING'"
_NEXT = f"""{_WAITING} AND wish = ANY($2) AND (rests_until IS NULL OR rests_until <= $3)
    ORDER BY position LIMIT {MOST_IN_A_POLL}"""


class PlaceFound(LineEvent):
    """Each is a unit of its own, so holds are sent one at a time and in the order of the line."""

    entry_id: str
    slot_id: str


class DepartmentDue(LineEvent):
    """Time to ask the hospital about all the days of one department that anyone waits for."""

    lines: list[str]


def poller(runtime: Runtime, tenant: str) -> Callable[[], Awaitable[None]]:
    """Every replica runs this chore, and the inbox lets one through in each interval."""
    limits = runtime.service.config.tenants[tenant].booking

    async def work(interval: int, unit: UnitOfWork) -> None:
        if limits.may_offer(runtime.context(unit, tenant).now):
            lines = await unit.count_by(entries, "line", "starts_with(line, $1)", f"{tenant}/")
            by_department = defaultdict(list)
            for line in lines:
                by_department[department_of(line)].append(line)
            most = limits.waitlist_reads_per_second * limits.waitlist_poll_seconds
            for department in waitlist.in_turn(by_department, interval, most):
                key, own = f"{tenant}/{department}", by_department[department]
                unit.emit(DepartmentDue(tenant=tenant, line=key, lines=own, at=unit.now))

    async def start_polls() -> None:
        interval = int(time.time() // limits.waitlist_poll_seconds)
        await runtime.service.runner.run(f"waitlist:{tenant}:{interval}", partial(work, interval))

    return start_polls


def _is_timely(due: LineEvent, unit: UnitOfWork, runtime: Runtime) -> bool:
    limits = runtime.service.config.tenants[due.tenant].booking
    now = runtime.context(unit, due.tenant).now
    return now < due.at + STALE_AFTER and limits.may_offer(now)


@handlers
async def poll_department(due: DepartmentDue, unit: UnitOfWork, runtime: Runtime) -> None:
    """One read finds the few lines with work to do. Each then reads again, in its own order."""
    if not _is_timely(due, unit, runtime):
        return
    now = runtime.context(unit, due.tenant).now
    distinct = await unit.count_by(entries, "wish", _WAITING_IN_ANY, due.lines)
    wishes = [Wish.model_validate_json(text) for text in distinct]
    current = [wish for wish in wishes if now < wish.ends]
    slots = await _released_slots(runtime.hospitals[due.tenant].reader, current, now.date())
    lines = {wish.line_at(due.tenant) for wish in waitlist.with_news(wishes, slots, now)}
    unit.emit(*(LineDue(tenant=due.tenant, line=line, at=unit.now) for line in sorted(lines)))


@handlers
async def poll_line(due: LineDue, unit: UnitOfWork, runtime: Runtime) -> None:
    if not _is_timely(due, unit, runtime):
        return
    now = runtime.context(unit, due.tenant).now
    distinct = await unit.count_by(entries, "wish", _WAITING, due.line)
    wishes = {text: Wish.model_validate_json(text) for text in distinct}
    if passed := [text for text, wish in wishes.items() if wish.ends <= now]:
        for entry in await unit.select(entries, _NEXT, due.line, passed, now):
            await _change(unit, runtime, entry, waitlist.moved(entry, EntryStatus.PASSED, now))
    if not (wish := next((each for each in wishes.values() if now < each.ends), None)):
        return
    # Before the hospital is read, so that a hold that lands in between is counted at least once.
    holding = await unit.select(entries, "line = $1 AND status = 'HOLDING'", due.line)
    slots = await _released_slots(runtime.hospitals[due.tenant].reader, [wish], now.date())
    places = waitlist.free_places(slots, holding, now)
    if suited := [text for text, each in wishes.items() if any(map(each.fits, places))]:
        line = await unit.select(entries, _NEXT, due.line, suited, now)
        for entry, slot in waitlist.share_out(places, line):
            unit.emit(PlaceFound(**vars(due), entry_id=entry.entry_id, slot_id=slot.slot_id))


async def _released_slots(
    hospital: HospitalReader, wishes: Sequence[Wish], today: date
) -> tuple[Slot, ...]:
    """For wishes of one department."""
    try:
        released = (await hospital.directory()).released_days
        days = [w.day for w in wishes if not released or (w.day - today).days < released]
        return await hospital.slots(wishes[0].department_id, min(days), max(days)) if days else ()
    except HospitalUnavailable:
        return ()


@handlers
async def hold_place(found: PlaceFound, unit: UnitOfWork, runtime: Runtime) -> None:
    entry = await unit.load(entries, found.entry_id)
    if not (entry and entry.status is EntryStatus.WAITING and _is_timely(found, unit, runtime)):
        return
    limits = runtime.service.config.tenants[found.tenant].booking
    context = replace(runtime.context(unit, found.tenant), confirm_within=limits.offer_length)
    patient = Patient(id=entry.patient_binding_id, label=entry.summary.patient)
    choice = VisitChoice(slot_id=found.slot_id)
    live = await runtime.hospitals[found.tenant].check(Hold, choice, patient, context)
    if isinstance(live, Reason):
        await _change(unit, runtime, entry, waitlist.refused(entry, live, context.now))
    elif entry.wish.fits(live.payload["slot"]):
        hold = Hold.for_entry(entry, live, context).prepared(SYSTEM, context)
        holding = waitlist.moved(entry, EntryStatus.HOLDING, context.now, hold)
        await save(unit, entry, holding, hold.conversation_id)
        await runtime.record(unit, Transition((hold,)))


@handlers
async def open_offer(request: OfferOpened, unit: UnitOfWork, runtime: Runtime) -> None:
    turn = request.turn
    context = runtime.context(unit, turn.owner.tenant)
    entry = await _own_entry(unit, request.entry_id, turn)
    offer = await _command_of(unit, entry)
    if not (entry and request.patient.id == entry.patient_binding_id):
        transition = refuse_turn(turn, Reason.NOT_FOUND)
    elif offer and offer.status.is_waiting and context.now < offer.expires_at:
        transition = waitlist.open_offer(offer, request, context)
    else:
        is_confirmed = offer is not None and offer.status.is_in_flight
        transition = refuse_turn(
            turn, Reason.BOOKING_IN_FLIGHT if is_confirmed else Reason.HOLD_EXPIRED
        )
    await runtime.apply(unit, transition)


@handlers
async def leave(request: WaitlistLeft, unit: UnitOfWork, runtime: Runtime) -> None:
    turn = request.turn
    context = runtime.context(unit, turn.owner.tenant)
    entry = await _own_entry(unit, request.entry_id, turn)
    offer = await _command_of(unit, entry)
    if not (entry and entry.is_live):
        await runtime.apply(unit, refuse_turn(turn, Reason.NOT_FOUND))
    elif offer and offer.MAKES_APPOINTMENT and offer.status.is_in_flight:
        await runtime.apply(unit, refuse_turn(turn, Reason.BOOKING_IN_FLIGHT))
    else:
        # A hold that is still in flight is freed when it lands.
        if offer and offer.status.is_waiting:
            await runtime.record(unit, void(offer, Reason.WITHDRAWN, patient_of(turn), context))
        left = waitlist.moved(entry, EntryStatus.LEFT, context.now)
        audited = await save(unit, entry, left, turn.conversation_id, turn)
        await runtime.record(unit, Transition(audited))


async def _own_entry(unit: UnitOfWork, entry_id: str, turn: Turn) -> Entry | None:
    """An entry follows its user across devices, for the patients in the token."""
    entry = await unit.load(entries, entry_id)
    if entry is None or entry.owner.user_key != turn.owner.user_key:
        return None
    return entry if any(each.id == entry.patient_binding_id for each in turn.patients) else None


async def _command_of(unit: UnitOfWork, entry: Entry | None) -> VisitCommand | None:
    view = entry.command if entry else None
    command = await unit.load(store.commands, view.command_id) if view else None
    return command if isinstance(command, VisitCommand) else None


async def _change(unit: UnitOfWork, runtime: Runtime, before: Entry, after: Entry) -> None:
    if after is not before:
        audited = await save(unit, before, after, waitlist.unattended(before.entry_id))
        await runtime.record(unit, Transition(audited))

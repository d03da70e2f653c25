"""The waiting list's rules: who joins, who is next, and what an offer's commands do to an entry.

An offer is an ordinary hold and an ordinary booking that awaits confirmation, in a conversation
that no terminal has. Opening the offer replaces that booking with one in a real conversation.
"""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from zlib import crc32

from frontdesk_commands.domain.command import Command, Transition
from frontdesk_commands.domain.prepare import patient_of
from frontdesk_commands.domain.state import SYSTEM, Context
from frontdesk_commands.domain.visit import VisitCommand
from frontdesk_commands.domain.void import void
from frontdesk_events.commands import CommandStatus, Summary
from frontdesk_events.errors import Reason
from frontdesk_events.visits import Slot
from frontdesk_events.waitlist import Entry, EntryStatus, OfferOpened, Wish

# A hold with no outcome yet keeps its place from the next in line for this long.
IN_DOUBT = timedelta(minutes=1)
# A patient whose holds keep failing lets others pass for this long, and keeps their place.
REST = timedelta(minutes=5)
TRIES_BEFORE_RESTING = 3

_BARS_THE_PATIENT = (Reason.ALREADY_BOOKED, Reason.WRONG_AGE, Reason.WRONG_SEX, Reason.NOT_ELIGIBLE)
_SAME_FOR_ALL = (
    *(Reason.SLOT_FULL, Reason.SLOT_GONE, Reason.CLINIC_CANCELLED),
    Reason.HOSPITAL_UNAVAILABLE,
)
_UNANSWERED = (Reason.EXPIRED, Reason.CONVERSATION_CLOSED, Reason.SUPERSEDED)


@dataclass(frozen=True, slots=True)
class Followed:
    entry: Entry | None
    transition: Transition


def admit(
    join: Command, wish: Wish, summary: Summary, own: Sequence[Entry], limit: int, now: datetime
) -> Entry | Reason:
    """`own` are the patient's live entries, whichever user made them."""
    assert join.owed is not None and join.owed.turn is not None
    current = [entry for entry in own if entry.is_current(now)]
    if any((e.wish.department_id, e.wish.day) == (wish.department_id, wish.day) for e in current):
        return Reason.ALREADY_WAITING
    if len(current) >= limit:
        return Reason.TOO_MANY_WAITS
    return Entry(
        entry_id=join.command_id,
        owner=join.owner,
        language=join.owed.turn.language,
        patient_binding_id=join.patient_binding_id,
        # Two joins that race pick the same seat, and a unique index makes one look again.
        seat=min({*range(len(own) + 1)} - {entry.seat for entry in own}),
        wish=wish,
        summary=summary,
        joined_at=now,
        since=now,
    )


def free_places(slots: Sequence[Slot], holding: Sequence[Entry], now: datetime) -> Counter[Slot]:
    """Less those that a hold in flight is about to take."""
    claimed = Counter(e.command.slot_id for e in holding if e.command and now < e.since + IN_DOUBT)
    return +Counter({slot: slot.remaining - claimed[slot.slot_id] for slot in slots})


def in_turn(departments: Collection[str], interval: int, most: int) -> list[str]:
    """Those to read in this interval: all, or about `most` if there are more, each in its turn."""
    turns = math.ceil(len(departments) / most)
    return [each for each in departments if crc32(each.encode()) % turns == interval % turns]


def with_news(wishes: Sequence[Wish], slots: Sequence[Slot], now: datetime) -> list[Wish]:
    """Those that have passed, or that a free place suits."""
    free = [slot for slot in slots if slot.remaining > 0]
    return [wish for wish in wishes if wish.ends <= now or any(map(wish.fits, free))]


def share_out(places: Counter[Slot], line: Sequence[Entry]) -> list[tuple[Entry, Slot]]:
    """In the order of the line, each gets the earliest place that suits."""
    left, shares = places.copy(), []
    for entry in line:
        if slot := next((s for s in left if left[s] and entry.wish.fits(s)), None):
            left[slot] -= 1
            shares.append((entry, slot))
    return shares


def unattended(entry_id: str) -> str:
    """The conversation of an offer that nobody has opened."""
    return f"waitlist:{entry_id}"


def moved(
    entry: Entry, status: EntryStatus, now: datetime, command: VisitCommand | None = None
) -> Entry:
    view, slot = (command.view, command.slot) if command else (None, None)
    return entry.but(status=status, since=now, command=view, slot=slot)


def refused(entry: Entry, reason: Reason | None, now: datetime) -> Entry:
    """The entry after a hold could not be had."""
    if reason in _BARS_THE_PATIENT:
        return moved(entry, EntryStatus.REFUSED, now).but(reason=reason)
    if entry.status is not EntryStatus.WAITING:
        entry = moved(entry, EntryStatus.WAITING, now)
    if reason in _SAME_FOR_ALL:
        return entry
    failures = entry.failures + 1
    rests = failures >= TRIES_BEFORE_RESTING
    return entry.but(failures=failures, rests_until=now + REST if rests else None)


def follow(
    entry: Entry | None, transition: Transition, context: Context, *, may_offer: bool
) -> Followed:
    """What a change to an offer's commands means for its entry, which may have ended or gone."""
    now, known = context.now, entry.command if entry else None
    commands = [c for c in transition.commands if isinstance(c, VisitCommand)]
    current = next((c for c in commands if known and c.command_id == known.command_id), None)
    fresh = next((c for c in commands if c.status.is_waiting and c is not current), None)
    is_new_offer = fresh and fresh.conversation_id == unattended(fresh.waitlist_entry_id or "")
    if fresh and is_new_offer and not (current and may_offer and now < fresh.expires_at):
        # The hold landed too late, or for a patient who no longer waits for it.
        others = tuple(c for c in transition.commands if c is not fresh)
        dropped = void(fresh, Reason.SUPERSEDED, SYSTEM, context)
        transition, fresh = Transition((*others, *dropped.commands)), None
    if entry and current and fresh:
        entry = moved(entry, EntryStatus.OFFERED, now, fresh).but(failures=0, rests_until=None)
    elif entry and current:
        entry = _after(entry, current, now)
    return Followed(entry, transition)


def open_offer(offer: VisitCommand, request: OfferOpened, context: Context) -> Transition:
    """The new booking takes over the hold and its deadline. The old one cannot be confirmed."""
    turn = request.turn
    old = offer.moved(CommandStatus.REJECTED, patient_of(turn), context.now, Reason.SUPERSEDED)
    new = offer.successor(
        type(offer),
        context,
        owner=turn.owner,
        conversation_id=turn.conversation_id,
        turn_id=turn.turn_id,
        task_id=request.task_id,
        task_version=request.task_version,
        summary=offer.summary.but(patient=request.patient.label),
    ).prepared(patient_of(turn), context)
    reports = old.report(None, completed=(old.view,)), new.report(turn, prepared=new.view)
    return Transition((new, old), reports)


def _after(entry: Entry, command: VisitCommand, now: datetime) -> Entry:
    if command.status.is_waiting or command.status.is_in_flight:
        return entry.but(command=command.view) if command.status.is_in_flight else entry
    if command.is_booking:
        return moved(entry, EntryStatus.BOOKED, now)
    if command.reason is Reason.WITHDRAWN:
        return moved(entry, EntryStatus.LEFT, now)
    if command.reason in _UNANSWERED:
        return moved(entry, EntryStatus.LAPSED, now)
    return refused(entry, command.reason, now)

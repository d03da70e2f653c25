"""The days that a card offers to tap, and which of them have places."""

from collections.abc import Sequence
from datetime import date, timedelta

from frontdesk_events.results import Day
from frontdesk_events.visits import Slot
from frontdesk_registration.domain.search import OPEN_SEARCH_DAYS, SlotSearch
from frontdesk_registration.domain.state import TurnState
from frontdesk_registration.domain.wanted import Wanted

MOST_DAYS = 31


def any_day(wanted: Wanted) -> Wanted:
    return wanted.but(first=None, last=None, only_days=())


def strip_span(state: TurnState, search: SlotSearch, *, has_gap: bool) -> tuple[date, date] | None:
    """None for a day that was named and has places, which is not worth a second read."""
    is_wanted = search.query.wanted.last is None or state.active.picks_days or has_gap
    if not (state.turn.scene.cards and is_wanted):
        return None
    today, count = state.now.date(), search.directory.released_days or OPEN_SEARCH_DAYS
    return today, today + timedelta(min(count, MOST_DAYS) - 1)


def day_strip(
    search: SlotSearch, span: tuple[date, date], slots: Sequence[Slot]
) -> tuple[Day, ...]:
    """Empty if no day has a place."""
    query, (first, last) = search.query, span
    rest, days = any_day(query.wanted), {}
    for number in range((last - first).days + 1):
        day = first + timedelta(number)
        is_selected = query.wanted.first == query.wanted.last == day
        days[day] = Day(day=day, status="NO_CLINIC", selected=is_selected)
    for slot in slots:
        day = slot.starts_at.date()
        if day not in days or days[day].status == "OPEN" or slot.slot_id == query.except_slot_id:
            continue
        if not (rest.misses(slot) or rest.rules_out(slot)):
            days[day] = days[day].but(status="OPEN" if slot.remaining > 0 else "FULL")
    return tuple(days.values()) if any(day.status == "OPEN" for day in days.values()) else ()

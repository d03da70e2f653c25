"""Reads the slots for a search, in as few calls as it can and at most two in sequence."""

import asyncio
from contextlib import suppress
from datetime import date

from frontdesk_events.visits import Slot
from frontdesk_hospital.reads import HospitalUnavailable
from frontdesk_registration.desk import Desk
from frontdesk_registration.domain.day_strip import day_strip, strip_span
from frontdesk_registration.domain.results import DialogueResult
from frontdesk_registration.domain.search import SlotSearch, in_zone_of
from frontdesk_registration.domain.state import TurnState
from frontdesk_registration.domain.use_cases.find_slots import (
    name_unmet_by,
    offer_slots,
    prepare_query,
)
from frontdesk_registration.domain.use_cases.handle_refusal import handle_hospital_outage

Span = tuple[date, date]


class _Days:
    """What one search has read. Days that lie within another read need no call of their own."""

    def __init__(self, desk: Desk, search: SlotSearch) -> None:
        self._desk, self._search = desk, search
        self._read: dict[Span, tuple[Slot, ...]] = {}

    async def read(self, needed: Span, optional: Span | None) -> tuple[Slot, ...]:
        """Reads both at once, and returns the slots of the first."""
        missing = {span for span in (needed, optional) if span and self.within(span) is None}
        widest = [s for s in missing if not any(_covers(other, s) for other in missing - {s})]
        await asyncio.gather(*map(self._try, widest))
        if needed not in widest and self.within(needed) is None:
            # A hospital may fail on many days and still answer for a few.
            await self._try(needed)
        if (slots := self.within(needed)) is None:
            raise HospitalUnavailable
        return slots

    def within(self, span: Span) -> tuple[Slot, ...] | None:
        if span in self._read:
            return self._read[span]
        first, last = span
        for read, slots in self._read.items():
            if _covers(read, span):
                return tuple(slot for slot in slots if first <= slot.starts_at.date() <= last)
        return None

    async def _try(self, span: Span) -> None:
        with suppress(HospitalUnavailable):
            slots = await self._desk.hospital.slots(self._search.query.department_id, *span)
            self._read[span] = tuple(in_zone_of(self._search.now, slot) for slot in slots)


async def look_up_slots(state: TurnState, desk: Desk) -> DialogueResult:
    """Other days are read only once the named ones have proved to have nothing."""
    try:
        catalogue = await desk.catalogue()
        prepared = prepare_query(state, catalogue)
        if not isinstance(prepared, tuple):
            return prepared
        state, query = prepared
        search = SlotSearch(query, catalogue.directory, state.limits, state.now)
        days, strip = _Days(desk, search), strip_span(state, search, has_gap=False)
        slots = await days.read(search.days, strip)
        if (found := search.exact_page(slots)) is None:
            strip = strip_span(state, search, has_gap=not search.has_exact(slots))
            wider = await days.read(search.wider_days or search.days, strip)
            found = search.alternatives_page(slots, wider)
    except HospitalUnavailable:
        return handle_hospital_outage(state)
    # The list is of use without its days.
    if strip and (every := days.within(strip)) is not None:
        state = state.but(days=day_strip(search, strip, every))
    return offer_slots(name_unmet_by(state, query, slots, catalogue), query, found)


def _covers(outer: Span, inner: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]

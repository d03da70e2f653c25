"""From constraints to one page of candidates: exact matches, else the nearest alternatives."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import chain, zip_longest
from typing import Literal

from frontdesk_events.visits import Slot
from frontdesk_hospital.reads import Directory
from frontdesk_registration.domain.snapshots import Candidate
from frontdesk_registration.domain.wanted import Wanted
from frontdesk_registration.understanding import Preference
from frontdesk_service.tenants import Booking

Gap = Literal["not_released", "full", "no_clinic", "day_over", "ruled_out"]

# How far to look when no day is named and the hospital does not say how many it releases.
OPEN_SEARCH_DAYS = 14


@dataclass(frozen=True, slots=True)
class Query:
    department_id: str
    wanted: Wanted
    size: int
    offset: int = 0
    except_slot_id: str | None = None


@dataclass(frozen=True, slots=True)
class Found:
    candidates: tuple[Candidate, ...]
    unlisted: int
    gap: Gap | None = None
    """Why nothing matches exactly."""
    full_slot: Slot | None = None
    """The best exact match that has no place left."""
    released_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class SlotSearch:
    """Says which days to read from the hospital, and makes a page of the slots that were read."""

    query: Query
    directory: Directory
    limits: Booking
    now: datetime
    """In the hospital's own zone, as the slots must be."""

    @property
    def days(self) -> tuple[date, date]:
        wanted = self.query.wanted
        first = wanted.first or self.now.date()
        return first, wanted.last or max(first, self._last_released_day)

    @property
    def wider_days(self) -> tuple[date, date] | None:
        """The days to read for alternatives, if they differ from `days`."""
        if not (self.query.wanted.first and self.limits.widen_days):
            return None
        (first, last), margin = self.days, timedelta(self.limits.widen_days)
        return max(self.now.date(), first - margin), min(last, date.max - margin) + margin

    def exact_page(self, slots: Sequence[Slot]) -> Found | None:
        """None if the query's page lies beyond the exact matches."""
        query = self.query
        exact, full_slot = self._free_and_full(self._matching(slots))
        if query.offset >= len(exact):
            return None
        return Found(*_page(exact, query.offset, query), full_slot=full_slot)

    def has_exact(self, slots: Sequence[Slot]) -> bool:
        return bool(self._free_and_full(self._matching(slots))[0])

    def alternatives_page(self, slots: Sequence[Slot], wider: Sequence[Slot]) -> Found:
        """The page that follows the exact matches, with the reason if there are none."""
        query, directory, matching = self.query, self.directory, self._matching(slots)
        exact, full_slot = self._free_and_full(matching)
        nearest = alternatives(self._others(wider), query.wanted, self.limits)
        page = _page(nearest, query.offset - len(exact), query)
        if exact:
            return Found(*page, full_slot=full_slot)
        first, last = self.days
        if directory.released_days and first > self._last_released_day:
            day = first - timedelta(directory.released_days - 1)
            released_at = datetime.combine(day, directory.release_time or time(0), self.now.tzinfo)
            return Found(*page, gap="not_released", released_at=released_at)
        if full_slot or matching:
            return Found(*page, "full" if full_slot else "ruled_out", full_slot)
        return Found(*page, "day_over" if last == self.now.date() else "no_clinic")

    @property
    def _last_released_day(self) -> date:
        return self.now.date() + timedelta((self.directory.released_days or OPEN_SEARCH_DAYS) - 1)

    def _others(self, slots: Sequence[Slot]) -> list[Slot]:
        return [slot for slot in slots if slot.slot_id != self.query.except_slot_id]

    def _matching(self, slots: Sequence[Slot]) -> list[Slot]:
        wanted = self.query.wanted
        return ranked([slot for slot in self._others(slots) if not wanted.misses(slot)], wanted)

    def _free_and_full(self, matching: Sequence[Slot]) -> tuple[list[Candidate], Slot | None]:
        allowed = [slot for slot in matching if not self.query.wanted.rules_out(slot)]
        free = [_candidate(slot) for slot in allowed if slot.remaining > 0]
        return free, next((slot for slot in allowed if slot.remaining <= 0), None)


def in_zone_of(now: datetime, slot: Slot) -> Slot:
    local = slot.starts_at.astimezone(now.tzinfo)
    return slot if local.utcoffset() == slot.starts_at.utcoffset() else slot.but(starts_at=local)


def ranked(slots: Sequence[Slot], wanted: Wanted) -> list[Slot]:
    """Best first. The hospital's order, by time, settles ties."""
    if wanted.preference is Preference.CHEAPEST:
        return sorted(slots, key=lambda slot: Decimal(slot.fee_yuan or 0))
    if wanted.preference is Preference.LATEST:
        return sorted(slots, key=lambda s: (s.starts_at.date(), -s.starts_at.timestamp()))
    return sorted(slots, key=lambda slot: (slot.starts_at.date(), wanted.minutes_off(slot)))


def alternatives(slots: Sequence[Slot], wanted: Wanted, limits: Booking) -> list[Candidate]:
    """Those that give up the fewest constraints, taking turns so that each kind is seen."""
    fixed = dict.fromkeys(("doctorTitle", "slotKind"), not limits.widen_title)
    fixed["campusId"] = not limits.widen_campus
    kinds: defaultdict[tuple[str, ...], list[Candidate]] = defaultdict(list)
    for slot in sorted(ranked(slots, wanted), key=lambda slot: _days_away(slot, wanted)):
        missed = wanted.misses(slot)
        usable = slot.remaining > 0 and not wanted.rules_out(slot)
        if missed and usable and not any(map(fixed.get, missed)):
            kinds[missed].append(_candidate(slot, missed))
    fewest = min(map(len, kinds), default=0)
    turns = zip_longest(*(kind for missed, kind in kinds.items() if len(missed) == fewest))
    return [candidate for candidate in chain.from_iterable(turns) if candidate]


def _days_away(slot: Slot, wanted: Wanted) -> int:
    day = slot.starts_at.date()
    return max(((wanted.first or day) - day).days, (day - (wanted.last or day)).days, 0)


def _candidate(slot: Slot, relaxed: tuple[str, ...] = ()) -> Candidate:
    return Candidate(candidate_id=slot.slot_id, slot=slot, relaxed=relaxed)


def _page(found: list[Candidate], offset: int, query: Query) -> tuple[tuple[Candidate, ...], int]:
    """The best that fit on a page, by time unless another order was asked for."""
    page = found[offset : offset + query.size]
    if query.wanted.preference is None and query.wanted.clock is None:
        page.sort(key=lambda candidate: candidate.slot.starts_at if candidate.slot else 0)
    return tuple(page), max(0, len(found) - offset - query.size)

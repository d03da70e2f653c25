"""From constraints to one page of candidates: exact matches, else the nearest alternatives."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import chain, zip_longest
from typing import Literal

from frontdesk_events.visits import Slot
from frontdesk_hospital.reads import Directory, HospitalReader
from frontdesk_registration.snapshots import Candidate
from frontdesk_registration.understanding import Preference
from frontdesk_registration.wanted import Wanted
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


async def find_slots(
    hospital: HospitalReader, directory: Directory, query: Query, limits: Booking, now: datetime
) -> Found:
    """Reads the hospital once for an exact match, and once more to widen. `now` is local."""
    today, wanted = now.date(), query.wanted
    horizon = today + timedelta((directory.released_days or OPEN_SEARCH_DAYS) - 1)
    first, last = wanted.first or today, wanted.last or horizon

    async def read(first: date, last: date) -> list[Slot]:
        slots = await hospital.slots(query.department_id, first, last)
        return [in_zone_of(now, slot) for slot in slots if slot.slot_id != query.except_slot_id]

    slots = await read(first, last)
    matching = ranked([slot for slot in slots if not wanted.misses(slot)], wanted)
    allowed = [slot for slot in matching if not wanted.rules_out(slot)]
    exact = [_candidate(slot) for slot in allowed if slot.remaining > 0]
    full_slot = next((slot for slot in allowed if slot.remaining <= 0), None)
    if query.offset < len(exact):
        return Found(*_page(exact, query.offset, query), full_slot=full_slot)

    if wanted.first and limits.widen_days:
        margin = timedelta(limits.widen_days)
        slots = await read(max(today, first - margin), min(last, date.max - margin) + margin)
    page = _page(alternatives(slots, wanted, limits), query.offset - len(exact), query)
    if exact:
        return Found(*page, full_slot=full_slot)
    if directory.released_days and first > horizon:
        day = first - timedelta(directory.released_days - 1)
        released_at = datetime.combine(day, directory.release_time or time(0), now.tzinfo)
        return Found(*page, gap="not_released", released_at=released_at)
    gap: Gap = "full" if full_slot else "ruled_out" if matching else "no_clinic"
    return Found(*page, "day_over" if gap == "no_clinic" and last == today else gap, full_slot)


def in_zone_of(now: datetime, slot: Slot) -> Slot:
    local = slot.starts_at.astimezone(now.tzinfo)
    return slot if local.utcoffset() == slot.starts_at.utcoffset() else slot.but(starts_at=local)


def ranked(slots: Sequence[Slot], wanted: Wanted) -> list[Slot]:
    """Best first. The hospital's order, by time, settles ties."""
    if wanted.preference is Preference.CHEAPEST:
        return sorted(slots, key=lambda slot: Decimal(slot.fee_yuan or 0))
    if wanted.preference is Preference.LATEST:
        return sorted(slots, key=lambda s: (s.starts_at.date(), -s.starts_at.timestamp()))
    if clock := wanted.clock:
        minute = clock.hour * 60 + clock.minute
        return sorted(
            slots,
            key=lambda s: (
                s.starts_at.date(),
                abs(s.starts_at.hour * 60 + s.starts_at.minute - minute),
            ),
        )
    return list(slots)


def alternatives(slots: Sequence[Slot], wanted: Wanted, limits: Booking) -> list[Candidate]:
    """Those that give up the fewest constraints, taking turns so that each kind is seen."""
    fixed = {"doctorTitle": not limits.widen_title, "campusId": not limits.widen_campus}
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
    if query.wanted.preference is None:
        page.sort(key=lambda candidate: candidate.slot.starts_at if candidate.slot else 0)
    return tuple(page), max(0, len(found) - offset - query.size)

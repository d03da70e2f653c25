"""How many hospital reads a turn makes, and which of them it may share or begin early."""

import asyncio
from datetime import timedelta
from types import SimpleNamespace

import pytest

from frontdesk_hospital import cache
from frontdesk_hospital.reads import HospitalUnavailable
from frontdesk_registration.domain.requests import request_summary
from frontdesk_registration.domain.results import Answer, VisitLookup
from frontdesk_registration.lookups import read_ahead, run_lookups, run_lookups_after
from frontdesk_registration.shared_reads import SharedReads
from tests.support.builders import SLOT
from tests.unit.registration.test_days import SLOTS, day, searching, taps
from tests.unit.registration.test_handle_text import CATALOGUE, SEEKING, turn_on
from tests.unit.registration.test_reports import TURN

EYES_ID = CATALOGUE.department("眼科").department_id


class Hospital:
    """Answers as things stood when it was asked, a moment later."""

    def __init__(self):
        self.calls, self.listed, self.most_days = [], SLOTS, 99
        self.asked = asyncio.Event()

    async def slots(self, _, first, last):
        self.calls.append((first, last))
        found = tuple(each for each in self.listed if first <= each.starts_at.date() <= last)
        self.asked.set()
        await asyncio.sleep(0.02)
        if last - first >= timedelta(self.most_days):
            raise HospitalUnavailable
        return found

    async def appointments(self, patient_id):
        self.calls.append(patient_id)
        return ()


@pytest.fixture
def hospital():
    return Hospital()


@pytest.fixture
def desk(hospital):
    async def catalogue():
        return CATALOGUE

    return SimpleNamespace(hospital=SharedReads(hospital), catalogue=catalogue)


def on(ahead):
    return searching(first=day(ahead), last=day(ahead))


def report(*, prepared=False, turn=TURN):
    return SimpleNamespace(turn=turn, prepared=prepared)


async def test_identical_searches_share_a_read_only_while_it_is_in_flight(desk, hospital):
    await asyncio.gather(*(run_lookups(on(ahead), None, desk) for ahead in (1, 4) * 50))
    await run_lookups(on(1), None, desk)

    assert [first for first, _ in hospital.calls] == [day(1), day(4), day(1)]


async def test_a_search_that_is_given_up_does_not_end_the_others(desk, hospital):
    leaving, staying = (asyncio.create_task(run_lookups(on(1), None, desk)) for _ in range(2))
    await hospital.asked.wait()
    leaving.cancel()

    assert (await staying).result.slots


async def test_one_who_lost_the_last_place_joins_no_older_read_and_may_wait(desk, hospital):
    earlier = asyncio.create_task(run_lookups(on(1), None, desk))
    await hospital.asked.wait()
    hospital.listed = [each.but(remaining=0, department_id=EYES_ID) for each in SLOTS]

    losers = await asyncio.gather(*(run_lookups_after(report(), on(1), None, desk) for _ in "abc"))

    assert all(taps(each, "JOIN_WAITLIST") for each in losers)
    assert not taps(await earlier, "JOIN_WAITLIST")
    assert hospital.calls.count((day(1), day(1))) == 2


async def test_a_full_day_gets_its_alternatives_and_its_strip_from_one_more_read(desk, hospital):
    shown = await run_lookups(on(2), None, desk)

    assert len(hospital.calls) == 2
    assert shown.result.days and {s.slot.slot_id for s in shown.result.slots} == {"s1-5", "s4-0"}


async def test_a_list_is_shown_without_its_strip_if_so_many_days_cannot_be_read(desk, hospital):
    hospital.most_days = 10

    shown = await run_lookups(on(2), None, desk)

    assert shown.result.slots and not shown.result.days


@pytest.mark.parametrize(
    ("after", "reads"),
    [
        (report(prepared=True), 1),
        (report(), 2),
        (report(prepared=True, turn=TURN.but(turn_id="x")), 2),
    ],
)
async def test_visits_read_during_a_hold_serve_only_that_turn_s_summary(
    desk, hospital, after, reads
):
    patient = TURN.patients[0].id
    held = request_summary(turn_on(SEEKING.but(slot=SLOT, patient_id=patient)))
    read_ahead(held, desk)
    await asyncio.sleep(0)
    assert hospital.calls == [patient]

    lookup = VisitLookup(held.state, (patient, "mother"), lambda state, _: Answer(state, ""))
    await run_lookups_after(after, lookup, None, desk)

    assert sorted(hospital.calls) == sorted(["mother", *[patient] * reads])


async def test_a_directory_in_use_is_renewed_unseen_and_is_never_a_minute_old(monkeypatch):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(cache, "time", SimpleNamespace(monotonic=lambda: clock.now))

    async def fetch():
        return clock.now

    kept, seen = cache.Cached(fetch), []
    for clock.now in (0, 30, 50, 70, 200):
        seen.append(await kept.get())
        await asyncio.sleep(0.001)

    assert seen == [0, 0, 0, 50, 200]

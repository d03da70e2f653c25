from datetime import timedelta

import pytest

from frontdesk_commands.command_types.hold import Hold
from frontdesk_commands.domain import waitlist
from frontdesk_commands.domain.settle import settle
from frontdesk_commands.domain.state import SYSTEM
from frontdesk_commands.domain.void import void
from frontdesk_events.errors import Reason
from frontdesk_events.waitlist import Entry, EntryStatus, Wish
from frontdesk_hospital.writes import Done, Refused, Unknown
from frontdesk_service.tenants import Booking
from tests.support.builders import NOON, OWNER, PATIENT, SLOT, after
from tests.unit.commands.test_commands import LIVE, at, statuses

HOUR = timedelta(hours=1)
WISH = Wish(department_id="respiratory", starts=SLOT.starts_at, ends=SLOT.starts_at + HOUR)


def an_entry(entry_id="e1", **wished):
    return Entry(
        entry_id=entry_id,
        owner=OWNER,
        language="zh",
        patient_binding_id=PATIENT.id,
        seat=0,
        wish=WISH.but(**wished),
        summary=LIVE.summary,
        joined_at=NOON,
        since=NOON,
    )


def holding():
    hold = Hold.for_entry(an_entry(), LIVE, at()).prepared(SYSTEM, at())
    return waitlist.moved(an_entry(), EntryStatus.HOLDING, NOON, hold), hold


def answered(entry, hold, outcome, seconds=0, may_offer=True):
    transition = settle(hold, outcome, at(seconds))
    return waitlist.follow(entry, transition, at(seconds), may_offer=may_offer)


def test_places_go_in_order_to_those_whom_they_suit():
    line = [an_entry("other doctor", doctors=("李四",)), *map(an_entry, "abc")]
    places = waitlist.free_places([SLOT.but(remaining=2)], [], NOON)

    assert [entry.entry_id for entry, _ in waitlist.share_out(places, line)] == ["a", "b"]


def test_a_department_s_poll_wakes_only_the_lines_with_work_to_do():
    day = timedelta(1)
    passed, full = (WISH.but(starts=WISH.starts + d, ends=WISH.ends + d) for d in (-9 * day, day))
    slots = [SLOT.but(remaining=1), SLOT.but(starts_at=full.starts, remaining=0)]
    wishes = [passed, WISH, WISH.but(doctors=("李四",)), full]

    assert waitlist.with_news(wishes, slots, NOON) == [passed, WISH]


@pytest.mark.parametrize(("count", "intervals"), [(0, 1), (50, 1), (500, 10)])
def test_many_departments_are_polled_in_turn_and_none_is_left_out(count, intervals):
    departments = [f"d{number}" for number in range(count)]

    polls = [waitlist.in_turn(departments, 77 + each, most=50) for each in range(intervals)]

    assert sorted(each for poll in polls for each in poll) == sorted(departments)
    assert max(map(len, polls)) < 75


def test_a_hold_in_doubt_keeps_its_place_from_the_next_for_a_while():
    last_place, (entry, _) = [SLOT.but(remaining=1)], holding()

    assert not waitlist.free_places(last_place, [entry], after(10))
    assert waitlist.free_places(last_place, [entry], after(61))


def test_a_hold_that_is_settled_late_still_becomes_the_offer():
    doubted = answered(*holding(), Unknown())
    offered = answered(doubted.entry, *doubted.transition.commands, Done("h1", after(300)), 5)

    assert (doubted.entry.status, offered.entry.status) == ("HOLDING", "OFFERED")
    assert statuses(offered.transition)[1:] == [("book", "AWAITING_CONFIRMATION")]
    assert offered.entry.command.expires_at == after(300)


@pytest.mark.parametrize("late", [{"seconds": 301}, {"may_offer": False}])
def test_a_hold_that_lands_too_late_or_at_night_is_freed_and_costs_no_place_in_line(late):
    followed = answered(*holding(), Done("h1", after(300)), **late)

    assert followed.entry.status is EntryStatus.WAITING
    assert statuses(followed.transition)[-1] == ("release", "EXECUTING")


@pytest.mark.parametrize("entry", [None, an_entry().but(status=EntryStatus.LEFT)])
def test_a_hold_that_lands_after_its_patient_has_gone_is_freed(entry):
    followed = answered(entry, holding()[1], Done("h1", after(300)))

    assert followed.entry is entry
    assert statuses(followed.transition)[1:] == [("book", "REJECTED"), ("release", "EXECUTING")]


@pytest.mark.parametrize(
    ("reason", "status"),
    [
        (Reason.EXPIRED, "LAPSED"),
        (Reason.WITHDRAWN, "LEFT"),
        (Reason.CLINIC_CANCELLED, "WAITING"),
        (Reason.ALREADY_BOOKED, "REFUSED"),
    ],
)
def test_an_offer_that_ends_costs_the_place_in_line_only_by_the_patient_s_doing(reason, status):
    offered = answered(*holding(), Done("h1", after(300)))
    ended = void(offered.transition.commands[1], reason, SYSTEM, at())

    assert waitlist.follow(offered.entry, ended, at(), may_offer=True).entry.status == status


@pytest.mark.parametrize(
    ("reason", "rests"), [(Reason.TOO_MANY_HOLDS, True), (Reason.SLOT_FULL, False)]
)
def test_a_patient_whose_holds_keep_failing_does_not_block_the_line(reason, rests):
    entry, hold = holding()

    entry = answered(entry.but(failures=2), hold, Refused(reason)).entry

    assert (entry.status, entry.rests_until is not None) == ("WAITING", rests)


@pytest.mark.parametrize(
    ("limits", "hours"),
    [
        (Booking(), range(7, 22)),
        (Booking(offer_hours=(0, 24)), range(24)),
        (Booking(offer_hours=(22, 1)), (0, 22, 23)),
    ],
)
def test_offers_are_made_only_within_the_tenant_s_hours(limits, hours):
    assert [h for h in range(24) if limits.may_offer(NOON.replace(hour=h))] == list(hours)

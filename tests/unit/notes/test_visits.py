"""Reminders that count from a visit."""

import pytest

from frontdesk_events.notes import VisitUpdated
from frontdesk_notes.domain.follow_visit import follow, visit_after
from tests.support.builders import NOON, OWNER
from tests.support.note_desk import BOOKING, Desk, at

EYES = VisitUpdated(
    owner=OWNER,
    appointment_id="a",
    patient_binding_id="p",
    department="眼科",
    starts_at=at(5, 9),
    status="BOOKED",
    booked_in="c1",
)
BONES = EYES.but(appointment_id="b", department="骨科", starts_at=at(8, 15))


def desk_with(*events, task=None):
    return Desk(visits=[visit_after(event, None) for event in events], task=task)


TIMES = [
    ("提前一小时提醒我出门", "5/08"),
    ("提前半小时叫我取号，不对，提前两小时", "5/07"),
    ("提前两天的上午十点提醒我抽血", "3/10"),
    ("前一天晚上九点和当天早上七点各提醒我一次", "4/21 5/07"),
    ("看完病第二天下午三点提醒我报销", "6/15"),
    ("看病前两天每天晚上八点提醒我滴药", "3/20 4/20"),
    ("3号起每天七点提醒我量血压，一直到看病那天", "3/07 4/07 5/07"),
    ("remind me at 10am the day after my appointment to send the bill", "6/10"),
]


@pytest.mark.parametrize(("text", "reminders"), TIMES)
def test_a_reminder_is_the_same_before_and_after_its_visit_is_booked(text, reminders):
    after, before = desk_with(EYES), desk_with(task=BOOKING)
    after.say(text)
    for note in before.say(text).written:
        before.notes[note.note_id] = follow(EYES, note, NOON)
    assert after.reminders(days=20) == before.reminders(days=20) == reminders


def test_each_reminder_counts_from_the_visit_that_it_names():
    desk = desk_with(EYES, BONES)
    desk.say("眼科那个号提前半小时提醒我取号，骨科提前一小时提醒我打车")
    assert desk.reminders(days=9) == "5/0830 8/14"


def test_a_department_that_is_not_booked_gets_a_question():
    assert not desk_with(EYES).agree("看骨科那天七点提醒我带片子", "save_note").written


def test_a_reminder_with_no_task_is_named_after_the_visit():
    (note,) = desk_with(EYES).say("看病前两小时叫我").written
    assert note.content.title == "眼科就诊"


def test_a_note_said_during_a_move_waits_for_the_visit_that_moves():
    desk = desk_with(EYES, BONES, task=BOOKING.but(task_type="RESCHEDULING"))
    (note,) = desk.say("提前一小时提醒我叫车").written
    assert follow(EYES, note, NOON) is None
    moved = BONES.but(starts_at=at(9, 10), booked_in=None)
    assert follow(moved, note, NOON, is_move=True).content.due == at(9, 9)


def test_a_stored_note_can_be_given_a_time_from_the_visit():
    desk = desk_with(EYES)
    desk.say("5号早上6点提醒我带医保卡")
    desk.agree("医保卡那个改成看病前一小时", "change_note")
    assert desk.reminders() == "5/08"
    desk.agree("医保卡那个改成提前两小时", "change_note")
    assert desk.reminders() == "5/07"


def test_a_note_that_leaves_its_visit_says_so_and_asks_before_another_day():
    desk = desk_with(EYES)
    desk.say("就诊前一天晚上提醒我")
    asked = desk.say("推迟一天", "change")
    assert not asked.written and "不再随就诊" in asked.answer

    desk = desk_with(EYES)
    desk.say("就诊前一天晚上提醒我")
    moved = desk.say("改到晚上9点", "change")
    assert desk.reminders() == "4/21" and "不再随就诊" in moved.answer

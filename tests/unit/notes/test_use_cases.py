from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frontdesk_events.acts import Act
from frontdesk_events.notes import VisitUpdated
from frontdesk_events.turns import Focus
from frontdesk_notes.domain.follow_visit import follow, visit_after
from frontdesk_notes.domain.remind import remind
from frontdesk_notes.domain.requests import CreateNotes, FixedReply
from frontdesk_notes.domain.thread import Page, Thread
from frontdesk_notes.understanding.request_reader import read_request, read_without_act
from frontdesk_notes.wording import Wording
from tests.support.builders import NOON, OWNER, a_turn
from tests.support.note_desk import BOOKING, COURSE, DAILY, Desk, at


@pytest.mark.parametrize(
    ("text", "reminders"),
    [
        ("每天早上8点提醒我吃阿莫西林，吃三天", "2/08 3/08 4/08"),
        ("连续三天晚上八点提醒我吃药", "1/20 2/20 3/20"),
        ("从后天起每天早上8点提醒我吃药，到4号为止", "3/08 4/08"),
        ("明天起每天8点12点18点提醒我吃药，一共四次", "2/08 2/12 2/18 3/08"),
        ("remind me to take keflex every 12 hours for 2 days", "2/00 2/12 3/00 3/12"),
        ("从2号起隔一天换一次药，晚上8点提醒我", "2/20 4/20"),
        ("3号开始早上七点提醒我吃药，两天", "3/07 4/07"),
        ("每天9点提醒我漱口，3号以后就不用了", "2/09 3/09"),
        ("set a daily 7am reminder for my pills", "2/07 3/07 4/07 5/07"),
        ("3号到4号上午九点提醒我输液", "3/09 4/09"),
        ("周二周四早上七点提醒我透析", "2/07 4/07"),
        ("每天早上七点提醒我吃药，3号那天不用", "2/07 4/07 5/07"),
    ],
)
def test_a_course_reminds_from_its_start_to_its_end(text, reminders):
    desk = Desk()
    desk.say(text)
    assert desk.reminders() == reminders


@pytest.mark.parametrize(
    ("saved", "kind", "text", "reminders"),
    [
        (DAILY, "change_note", "改成7点提醒我", "2/07 3/07 4/07 5/07"),
        (DAILY, "change", "太早了，晚一个小时", "2/09 3/09 4/09 5/09"),
        (DAILY, "change", "改成隔天一次", "2/08 4/08"),
        (DAILY, "change", "后天改到九点", "2/08 3/09 4/08 5/08"),
        (DAILY, "change", "从4号起改到九点", "2/08 3/08 4/09 5/09"),
        (DAILY, "stop_note", "明天不用提醒我吃钙片", "3/08 4/08 5/08"),
        (DAILY, "stop_note", "钙片吃到3号就不用提醒了", "2/08 3/08"),
        (DAILY, "skip_note", "从3号停到4号", "2/08 5/08"),
        (DAILY, "skip_note", "pause it until Thursday", "4/08 5/08"),
        (DAILY, "skip_note", "5号做肠镜，钙片前两天不吃", "2/08 5/08"),
        (DAILY, "stop_note", "停止提醒我吃钙片", ""),
        (COURSE, "change", "中午12点也要", "2/08 2/12 2/20 3/08 3/12 3/20 4/08 4/12 4/20"),
        (COURSE, "change_note", "晚上那次改到七点", "2/08 2/19 3/08 3/19 4/08 4/19"),
        (COURSE, "stop_note", "头孢晚上的不要了", "2/08 3/08 4/08"),
        (COURSE, "change_note", "头孢只留晚上的", "2/20 3/20 4/20"),
        (COURSE, "change_note", "再多吃一天", "2/08 2/20 3/08 3/20 4/08 4/20 5/08 5/20"),
        (COURSE, "skip_note", "后天早上那次跳过", "2/08 2/20 3/20 4/08 4/20"),
    ],
)
def test_a_change_does_what_was_said_and_undo_takes_it_back(saved, kind, text, reminders):
    desk = Desk()
    desk.say(saved)
    before = desk.reminders()
    desk.agree(text, kind)
    assert desk.reminders() == reminders
    desk.say("撤销", "undo")
    assert desk.reminders() == before


@pytest.mark.parametrize("text", ["每天8点吃药，周末除外", "pills daily at 8am except weekends"])
def test_weekends_can_be_left_out(text):
    assert Desk().say(text).written[0].view().repeat == "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"


def test_an_amount_goes_into_the_title():
    desk = Desk()
    desk.say(DAILY)
    desk.say("改成两片", "change")
    assert desk.say("改成半片", "change").written[0].content.title == "吃钙片 半片"


def test_a_pause_asks_for_its_end_and_can_be_lifted():
    desk = Desk()
    desk.say(DAILY)
    assert not desk.say("先暂停", "skip_note").written
    desk.say("到4号", "detail")
    assert desk.reminders() == "5/08"
    desk.say("恢复钙片的提醒", "skip_note")
    assert desk.reminders() == "2/08 3/08 4/08 5/08"


def test_the_doses_of_a_course_share_an_id_and_are_never_doubled():
    desk = Desk()
    first, second = desk.say(COURSE).written
    assert first.content.course_id == second.content.course_id is not None
    assert not desk.say(COURSE).written


@pytest.mark.parametrize(
    ("words", "lasts"), [(DAILY, timedelta(hours=2)), ("每隔1小时提醒我滴眼药", timedelta(hours=1))]
)
def test_a_reminder_expires_by_its_own_time_and_the_next_however_late_it_fires(words, lasts):
    (note,) = Desk().say(words).written
    due = note.reminder

    _, punctual = remind(note, due, Wording("zh", "warm", due))
    _, late = remind(note, due, Wording("zh", "warm", due + timedelta(hours=5)))

    assert punctual.expires_at == due + lasts
    assert late.expires_at <= due + timedelta(hours=2)


@pytest.mark.parametrize(("words", "repeats"), [(DAILY, True), ("提醒我明天上午9点交报告", False)])
def test_a_reminder_that_is_long_past_is_not_raised_and_its_note_stays_open(words, repeats):
    (note,) = Desk().say(words).written
    now = note.reminder + timedelta(hours=7)

    after, notice = remind(note, note.reminder, Wording("zh", "warm", now))

    assert (notice, after.is_open) == (None, True)
    assert after.reminder == (note.reminder + timedelta(days=1) if repeats else None)


def test_only_the_last_reminder_of_a_course_says_so():
    desk = Desk()
    assert "最后一次" in desk.say(COURSE).answer
    notices = []
    while waiting := [note for note in desk.notes.values() if note.reminder]:
        note = min(waiting, key=lambda note: note.reminder)
        say = Wording("zh", "warm", note.reminder)
        desk.notes[note.note_id], notice = remind(note, note.reminder, say, waiting)
        notices.append("最后一次" in notice.text)
    assert notices == [False] * 5 + [True]


@pytest.mark.parametrize(
    ("text", "answer", "kind", "reminders"),
    [
        ("明天起一天两次饭后提醒我吃药，吃一天", "可以", "yes", "2/08 2/1830"),
        ("一天两次提醒我吃药，到2号为止", "早上七点和晚上九点", "detail", "1/21 2/07 2/21"),
        ("从4号起每天8点提醒我吃药，到3号为止", "到5号", "detail", "4/08 5/08"),
        ("提醒我2月30日下午3点复查", "那就3月4日吧", "detail", "4/15"),
        ("提醒我明天7点跑步", "pm", "detail", "2/19"),
        ("明天下午提醒我", "交表", "other", "2/15"),
        ("提醒我2月30日复查", "算了", "no", ""),
    ],
)
def test_a_doubt_writes_nothing_until_it_is_answered(text, answer, kind, reminders):
    desk = Desk()
    assert not desk.say(text).written
    desk.say(answer, kind)
    assert desk.reminders() == reminders


def test_just_after_midnight_tomorrow_morning_is_asked_about():
    desk = Desk(at(2, 0, 25))
    asked = desk.say("明早7点叫我起床去医院").answer
    assert "3月2日" in asked
    assert "3月3日" in asked
    desk.say("今天", "detail")
    assert desk.reminders() == "2/07"


def test_a_draft_answered_after_midnight_keeps_its_day():
    desk = Desk(at(1, 23, 59))
    desk.say("提醒我明天25点换药")
    desk.now = at(2, 0, 1)
    desk.say("下午3点", "detail")
    assert desk.reminders() == "2/15"


@pytest.mark.parametrize(
    ("text", "kind"), [("明天3点换药", "save_note"), ("钙片删了", "stop_note")]
)
def test_an_unsure_act_waits_for_a_yes(text, kind):
    desk = Desk()
    desk.say(DAILY)
    assert not desk.say(text, kind, sure=False).written
    assert not desk.say("啊？", "wait").written
    assert desk.say("是的", "yes").written


@pytest.mark.parametrize(
    ("text", "mood", "answer"),
    [
        ("别把钙片删了", "negation", FixedReply("left_alone")),
        ("怎么删除提醒", "question", FixedReply("help")),
        ("钙片删了吗", "question", Page()),
    ],
)
def test_only_a_request_writes(text, mood, answer):
    assert Desk().say(text, "stop_note", mood=mood) == answer


@pytest.mark.parametrize(
    ("text", "kind"),
    [("确认", "yes"), ("取消", "cancel"), ("第二个", "choose"), ("预约改到周五", "change")],
)
def test_a_booking_keeps_its_words(text, kind):
    turn = a_turn(text=text, focus=Focus(awaiting="quick_note", task=BOOKING))
    assert read_request(turn, Act(kind=kind, words=text), None, offered=True) is None


def test_a_turn_with_no_act_can_only_save_an_outright_note():
    assert isinstance(read_without_act(a_turn(text=DAILY)), CreateNotes)
    for text in ("停止提醒我吃钙片", "改成7点提醒我", "删除所有提醒", "确定"):
        assert read_without_act(a_turn(text=text)) == FixedReply("say_again")


def test_a_draft_stored_by_the_first_release_can_be_completed():
    desk, draft = Desk(), {"title": "复查", "parts": {"hour": 15, "exact": True}, "problem": "past"}
    stored = {"conversationId": "c1", "userKey": "u", "askedAt": NOON}
    desk.thread = Thread.model_validate(stored | {"question": {"drafts": [draft]}})
    desk.say("后天", "detail")
    assert desk.reminders() == "3/15"


def test_a_note_waits_for_its_visit_moves_with_it_and_goes_with_it():
    booked = VisitUpdated(
        owner=OWNER,
        appointment_id="a",
        patient_binding_id="p",
        department="眼科",
        starts_at=at(4, 9),
        status="BOOKED",
        booked_in="c1",
    )
    text = "就诊前一天晚上提醒我别吃东西"
    assert Desk(visits=[visit_after(booked, None)]).say(text).written[0].content.due == at(3, 20)
    (note,) = Desk(task=BOOKING).say(text).written
    assert note.content.due is None
    note = follow(booked, note, NOON)
    assert follow(booked, note, NOON) is None
    assert follow(booked.but(appointment_id="other", status="CANCELLED"), note, NOON) is None
    moved = booked.but(appointment_id="b", replaces="a", starts_at=at(9, 15), booked_in=None)
    note = follow(moved, note, NOON)
    assert note.content.due == at(8, 20)
    assert not follow(moved.but(status="CANCELLED"), note, NOON).is_open


@pytest.mark.parametrize(("now", "next_day"), [(at(2, 7, 30), 3), (at(1, 20), 2)])
def test_completing_a_series_skips_only_todays_reminder(now, next_day):
    desk = Desk()
    desk.say(DAILY)
    desk.now = now
    for _ in range(2):
        (note,) = desk.say("钙片吃了", "complete_note").written
        assert (note.is_open, note.content.due) == (True, at(next_day, 8))


def test_a_series_skips_what_an_outage_missed():
    (note,) = Desk().say(DAILY).written
    reminded, _ = remind(note, note.reminder, Wording("zh", "warm", at(14, 9)))
    assert (reminded.reminder, reminded.version) == (at(15, 8), 2)


STEPS = [
    *(("change_note", text) for text in ("改成7点", "中午12点也要", "推迟一小时", "再吃两天")),
    *(("change_note", text) for text in ("改成隔天", "吃到3号为止", "改成早七点和晚九点")),
    *(("skip_note", text) for text in ("跳过下一次", "暂停两天", "后天不用", "恢复头孢的提醒")),
    ("complete_note", "头孢吃了"),
    ("stop_note", "晚上的不要了"),
    ("undo", "撤销"),
]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(STEPS), max_size=5))
def test_after_any_changes_the_reminders_raised_are_the_ones_published(steps):
    desk = Desk()
    desk.say(COURSE)
    for kind, text in steps:
        desk.agree(text, kind)
    raised = []
    for note in desk.notes.values():
        while due := note.reminder:
            raised.append(due)
            note, _ = remind(note, due, Wording("zh", "warm", due))
    times = (f"{time.day}/{time:%H%M}".removesuffix("00") for time in sorted(raised))
    assert " ".join(times) == desk.reminders(days=29)
    assert len(raised) == len(set(raised))

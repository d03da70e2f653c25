import json
from dataclasses import asdict
from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frontdesk_notes.understanding import (
    Abandoned,
    ChangeNote,
    CompleteNote,
    DeclineNote,
    DeleteNote,
    Draft,
    ListNotes,
    TakeNotes,
    Undo,
    Which,
    complete_draft,
    draft_of,
    dry_run,
    matching_notes,
    read_intent,
    read_notes,
    read_which,
)

NOW = datetime(2027, 3, 10, 10, 0)  # a Wednesday
TOMORROW = date(2027, 3, 11)


def summary(note):
    return note.title, note.when.due and f"{note.when.due:%m-%d %H:%M}"


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("提醒我后天上午10点交病历", "交病历"),
        ("Remind me to call Dr Li tomorrow at 3, please", "call Dr Li"),
        ("麻煩幫我記一下：週五去領ＣＴ報告", "去領ＣＴ報告"),
        ("别忘了明天买药，很重要", "买药"),
        ("明天3点开会，不对，4点", "开会"),
        ("明天提醒我买周五的票", "买周五的票"),
        ("明天请假", "请假"),
        ("could you maybe remind me at 3pm to rest", "rest"),
        ("明天交表，很重要很紧急", "交表"),
        ("不是急症，明天买药", "不是急症，买药"),
        ("明天找👩\u200d⚕️签字", "找👩\u200d⚕️签字"),
        ("don't forget to buy bread and milk", "buy bread and milk"),
    ],
)
def test_the_title_is_the_persons_own_words(text, title):
    assert [note.title for note in read_notes(text, NOW)] == [title]


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        ("明天上午9点交表，下午3点开会", [("交表", "03-11 09:00"), ("开会", "03-11 15:00")]),
        ("今天下午3点开会，明天9点交表", [("开会", "03-10 15:00"), ("交表", "03-11 09:00")]),
        ("每天早晚刷牙", [("刷牙", "03-11 08:00"), ("刷牙", "03-10 20:00")]),
        ("pills at 8am and 8pm tomorrow", [("pills", "03-11 08:00"), ("pills", "03-11 20:00")]),
        ("每天早晚七点滴药", [("滴药", "03-11 07:00"), ("滴药", "03-10 19:00")]),
        ("明天9点验血下午3点取药", [("验血", "03-11 09:00"), ("取药", "03-11 15:00")]),
        ("明天10点拍片下午取药", [("拍片", "03-11 10:00"), ("取药", "03-11 15:00")]),
        ("明天9点告诉老王下午3点开会", [("告诉老王下午3点开会", "03-11 09:00")]),
        ("买菜\r\n取快递", [("买菜", None), ("取快递", None)]),
        ("周五和周六下午3点理疗", [("理疗", "03-12 15:00"), ("理疗", "03-13 15:00")]),
        ("不用提醒我开会了，提醒我后天交表", [("交表", "03-12 09:00")]),
        (
            "swim at 4pm and call Mum on Friday",
            [("swim", "03-10 16:00"), ("call Mum", "03-12 09:00")],
        ),
    ],
)
def test_one_sentence_may_hold_several_notes(text, notes):
    assert [summary(note) for note in read_notes(text, NOW)] == notes


def test_a_repeat_does_not_spread_to_a_note_with_its_own_day():
    daily, once = read_notes("每天8点吃药，明天下午开会", NOW)
    assert (daily.when.repeat.unit, once.when.repeat) == ("day", None)


@pytest.mark.parametrize(
    ("text", "priority"),
    [
        ("明天交表", 1),
        ("下周五交表", 2),
        ("交表", 3),
        ("紧急：下周五交表", 1),
        ("交表，很重要", 2),
        ("明天交表，不急", 3),
        ("重要但不紧急，明天交表", 2),
        ("整理旧病历，很费时，不急", 4),
    ],
)
def test_priority_comes_from_words_and_else_from_the_due_time(text, priority):
    assert dry_run(text, NOW)["priority"] == priority


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("我明天有什么事？", ListNotes(TOMORROW, TOMORROW)),
        ("what's on tomorrow", ListNotes(TOMORROW, TOMORROW)),
        ("show my notes", ListNotes()),
        ("还有哪些待办没完成", ListNotes()),
        ("改到下午四点", ChangeNote(Which(), time_words="下午四点")),
        ("把交报告改到周五", ChangeNote(Which("交报告"), time_words="周五")),
        ("推迟一小时", ChangeNote(Which(), time_words="推迟一小时")),
        ("把买牛奶改成买酸奶", ChangeNote(Which("买牛奶"), title="买酸奶")),
        ("move the dentist to Friday", ChangeNote(Which("dentist"), time_words="Friday")),
        ("交报告完成了", CompleteNote(Which("交报告"))),
        ("mark the report as done", CompleteNote(Which("report"))),
        ("删除第二条", DeleteNote(Which(positions=(2,)))),
        ("删掉第一条和第三条", DeleteNote(Which(positions=(1, 3)))),
        ("delete 2", DeleteNote(Which(positions=(2,)))),
        ("呃，撤销👍", Undo()),
        ("记错了，撤销", Undo()),
        ("no, delete it", DeleteNote(Which())),
        ("嗯那个把它挪到周五吧谢谢", ChangeNote(Which(), time_words="周五吧")),
        ("能把买菜删掉吗", DeleteNote(Which("买菜"))),
        ("um, remove milk from my list please", DeleteNote(Which("milk"))),
        ("make it 11 instead", ChangeNote(Which(), time_words="at 11")),
        ("WHAT'S ON MY CALENDAR TOMORROW", ListNotes(TOMORROW, TOMORROW)),
        ("片子拿到了", CompleteNote(Which("片子拿"))),
        ("I bought the milk", CompleteNote(Which("bought milk"))),
        ("取消明天的提醒", DeleteNote(Which(first=TOMORROW, last=TOMORROW))),
        ("不要提醒我吃药", DeclineNote(Which("吃药"))),
        ("撤销", Undo()),
    ],
)
def test_words_about_stored_notes_give_their_intent(text, intent):
    assert read_intent(text, NOW) == intent


@pytest.mark.parametrize(
    "text",
    [
        "周五前完成论文",
        "提醒我删除旧照片",
        "明天问医生有什么注意事项",
        "药快吃完了",
        "明天换到3号床",
        "change the dressing at 5pm",
        "set up a meeting for Monday",
        "提醒我不要改剂量",
        "明天问护士床位改了吗",
        "你能提醒我明天吃药吗",
        "提醒我问医生怎么改药量",
        "put stamps on my list",
        "明天9点开会提醒我",
        "周五交论文，还没做完",
        "今晚把没做完的表做完",
        "提醒我看看报告出了吗",
    ],
)
def test_a_task_that_sounds_like_a_command_is_a_note(text):
    assert isinstance(read_intent(text, NOW), TakeNotes)


STORED = [
    ("交實驗報告", datetime(2027, 3, 11, 9)),
    ("取检查报告", None),
    ("买牛奶", None),
    ("Call Dr Li", None),
]


@pytest.mark.parametrize(
    ("words", "indexes"),
    [
        ("交报告", [0]),
        ("报告", [0, 1]),
        ("明天的报告", [0]),
        ("买牛肉", []),
        ("calling dr li", [3]),
        ("报告拿", [1]),
        ("所有提醒", [0, 1, 2, 3]),
    ],
)
def test_words_match_the_notes_they_name(words, indexes):
    assert matching_notes(read_which(words, NOW), STORED) == indexes


def stored_draft(text):
    return Draft(**json.loads(json.dumps(asdict(draft_of(read_notes(text, NOW)[0])))))


@pytest.mark.parametrize(
    ("text", "answer", "note"),
    [
        ("2月30日下午3点复查", "那就4月1日吧", ("复查", "04-01 15:00")),
        ("4月31号复查", "30号", ("复查", "04-30 09:00")),
        ("明天7点跑步", "下午", ("跑步", "03-11 19:00")),
        ("run tomorrow at 7", "pm", ("run", "03-11 19:00")),
        ("下周交表", "周三", ("交表", "03-17 09:00")),
        ("今天早上8点交表", "明天", ("交表", "03-11 08:00")),
        ("前天交表", "不用时间了", ("交表", None)),
        ("明天下午提醒我", "交表", ("交表", "03-11 15:00")),
    ],
)
def test_the_next_turn_completes_a_draft(text, answer, note):
    assert summary(complete_draft(stored_draft(text), answer, NOW)) == note


def test_a_draft_can_be_given_up_and_ignores_other_business():
    draft = stored_draft("2月30日复查")
    assert complete_draft(draft, "算了", NOW) == Abandoned()
    assert complete_draft(draft, "明天下午去银行", NOW) is None


def test_a_chore_that_opens_with_delete_is_a_note_unless_one_matches():
    assert dry_run("delete old photos tomorrow", NOW)["title"] == "delete old photos"
    assert read_intent("delete the meeting tomorrow", NOW).or_tasks == ()


def test_the_dry_run_refuses_an_illegal_date():
    assert dry_run("6月31日交表", NOW) == {
        "title": "交表",
        "due": None,
        "priority": 3,
        "refused": True,
    }


WORDS = (
    "提醒我 不要 别忘了 把 改到 推迟 删除 完成了 第二个 明天 昨天 3点 下午 每天 和 的 不对 重要 "
    "， ； 吃药 2月30日 "
    "remind me to move delete done tomorrow at 3 and no "
)
SOUP = st.lists(st.sampled_from([*WORDS.split(), " ", " ", "\n"]), max_size=12).map("".join)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(SOUP | st.text())
def test_any_text_gives_its_own_characters_and_no_past_time(text):
    note = dry_run(text, NOW)
    complete_draft(Draft("复查", {"month": 2, "day": 30}), text, NOW)

    assert set(note["title"] or "") <= {*text, " "}
    assert note["due"] is None or (note["due"] >= "2027-03-10T10:00" and not note["refused"])

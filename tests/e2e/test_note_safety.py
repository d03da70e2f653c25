"""No note is edited on a guess, and nothing is cut short in silence."""

import pytest

PILLS = "每天早上7点提醒我吃降压药"
TWO = "提醒我明天9点验血下午3点取药"


async def stored(person):
    notes, cursor = [], {}
    while True:
        page = await person.get("/agent/notes", **cursor)
        notes += page["notes"]
        if not page["next"]:
            return notes
        cursor = {"cursor": page["next"]}


async def titles(person):
    return [note["title"] for note in await stored(person)]


async def talk(person, *texts):
    return [await person.say(text) for text in texts][-1]


async def book(person):
    await person.reach_summary()
    assert (await person.say("确认")).completed[-1]["status"] == "SUCCEEDED"


def shopping(first, count):
    return "记一下" + "；".join(f"买物品{number}" for number in range(first, first + count))


async def test_only_a_plain_yes_deletes_everything(terminal):
    person = terminal()
    asked = await talk(person, TWO, "删除所有提醒")
    for doubt in ("啊？", "確定？", "全部？", "全部", "嗯", "是吧", "好的……", "会不会删错？"):
        assert (await person.say(doubt)).answer == asked.answer, doubt
    await talk(person, "really?", "ok?", "就删这个")
    assert await titles(person) == ["验血", "取药"]
    await talk(person, "删除所有提醒", "好的，都删了吧")
    assert await titles(person) == []


@pytest.mark.parametrize(
    "texts",
    [
        ("删除提醒", "第二个？"),
        ("删除提醒", "都删？"),
        ("我的记事", "第一个", "删除？"),
        ("撤销？",),
        ("把验血改到后天？",),
        ("提醒我2月30日交表", "后天？"),
        ("后天下午提醒我", "really?"),
    ],
)
async def test_a_question_is_no_answer_and_no_order(terminal, texts):
    person = terminal()
    await person.say(TWO)
    before = await stored(person)
    await talk(person, *texts)
    assert await stored(person) == before


@pytest.mark.parametrize(
    "texts",
    [
        ("我的记事", "取消", "取消"),
        ("my notes", "forget it"),
        ("怎么删除提醒", "取消"),
        ("改到8点", "取消"),
        ("删除吃中药降压药的提醒",),
        ("明天不用提醒我吃降压药了",),
        ("删除吃中药降压药的提醒", "不是", "删除它"),
        ("删除所有提醒",),
        ("恢复",),
        ("don't turn off my pills reminder",),
        ("别停掉降压药的提醒",),
        ("降压药的提醒怎么关掉",),
    ],
)
async def test_unsure_words_leave_a_series(terminal, texts):
    person = terminal()
    await talk(person, PILLS, *texts)
    assert await titles(person) == ["吃降压药"]


async def test_cancel_takes_back_a_note_just_saved(terminal):
    person = terminal()
    await talk(person, PILLS, "取消")
    assert await titles(person) == []


async def test_words_that_say_more_than_the_title_need_a_yes(terminal):
    person = terminal()
    await talk(person, "记一下吃药", "删除吃中药的提醒")
    assert await titles(person) == ["吃药"]
    await person.say("对")
    assert await titles(person) == []


async def test_undo_after_a_booking_never_reaches_another_conversation(terminal):
    person = terminal()
    await person.again().say(PILLS)
    await book(person)
    await talk(person, "撤销刚才的", "撤销")
    assert await titles(person) == ["吃降压药"]


async def test_undo_after_a_booking_is_not_about_an_earlier_note(terminal):
    person = terminal()
    await person.say(PILLS)
    await book(person)
    await talk(person, "撤销刚才的", "确定")
    assert await titles(person) == ["吃降压药"]


async def test_a_note_that_was_undone_can_be_restored(terminal):
    person = terminal()
    (saved,) = (await person.say(PILLS)).result["notes"]
    await person.say("撤销")
    assert await titles(person) == []
    await person.say("恢复")
    (note,) = await stored(person)
    assert (note["due"], note["repeat"]) == (saved["due"], saved["repeat"])


async def test_undo_asks_when_another_conversation_has_edited_the_last_note(terminal):
    person = terminal()
    await talk(person, PILLS, "提醒我买纱布")
    await person.again().say("删除买纱布的提醒")
    await person.say("撤销")
    assert await titles(person) == ["吃降压药"]


@pytest.mark.parametrize(
    "texts",
    [
        ("降压药停了，不用再提醒我了",),
        ("降压药不吃了，把提醒关了吧",),
        ("降压药换成别的了，不要提醒我了", "是的"),
    ],
)
async def test_a_reminder_that_is_no_longer_wanted_stops(terminal, texts):
    person = terminal()
    await talk(person.again(), PILLS, "提醒我明天9点开会")
    await talk(person, *texts)
    assert await titles(person) == ["开会"]


async def test_declining_a_reminder_that_does_not_exist_says_so(terminal):
    person = terminal()
    assert "没有找到" in (await talk(person, PILLS, "不要提醒我开会了")).answer
    assert await titles(person) == ["吃降压药"]


async def test_a_reminder_declined_beside_a_new_note_stops(terminal):
    person = terminal()
    await talk(person, PILLS, "不用提醒我吃降压药了，提醒我后天交表")
    assert await titles(person) == ["交表"]


async def test_every_item_of_a_long_list_is_saved_with_its_own_day(terminal):
    person = terminal()
    items = (f"下个月{day}日上午9点交材料{chr(64 + day)}" for day in range(1, 27))
    await person.say("提醒我" + "，".join(items))
    saved = {note["title"]: int(note["due"][8:10]) for note in await stored(person)}
    assert saved == {f"交材料{chr(64 + day)}": day for day in range(1, 27)}


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("记一下" + "药" * 201, "200"),
        (shopping(0, 51), "50"),
        ("一天25次提醒我喝水", "24"),
    ],
    ids=["title", "notes", "times"],
)
async def test_a_message_over_a_limit_saves_nothing_and_names_the_limit(terminal, text, limit):
    person = terminal()
    assert f" {limit} " in (await person.say(text)).answer
    assert await stored(person) == []


async def test_delete_all_and_its_undo_do_everything_or_name_the_limit(terminal):
    person = terminal()
    await talk(person, *(shopping(first, 50) for first in range(0, 500, 50)))
    await talk(person, "删除所有提醒", "确定")
    assert await stored(person) == []
    await talk(person, "撤销", "提醒我买纱布")
    assert " 500 " in (await person.say("删除所有提醒")).answer
    await person.say("确定")
    assert len(await stored(person)) == 501


OPEN_TIMES = (["提醒我2月30日交报告"], ["提醒我交报告"], ["提醒我后天9点量血压", "改一下时间"])


@pytest.mark.parametrize("opening", OPEN_TIMES)
async def test_words_that_only_mention_a_time_do_not_give_it(terminal, opening):
    mentions = ("我明天有什么事", "明天再说吧", "明天有事", "明天的提醒", "明天的预约", "明天太早")
    for text in mentions:
        person = terminal()
        await talk(person, *opening)
        before = await stored(person)
        await person.say(text)
        assert await stored(person) == before, text


@pytest.mark.parametrize("text", ["晚上吧", "不，晚上", "晚上的", "晚上提醒我", "没事，晚上吃"])
async def test_a_time_among_idle_words_answers_the_question(terminal, text):
    person = terminal()
    await talk(person, "提醒我后天7点吃药", text)
    assert [note["due"][11:16] for note in await stored(person)] == ["19:00"]


async def test_a_time_among_other_talk_is_proposed_and_saved_on_a_yes(terminal):
    person = terminal()
    await talk(person, "4月31日下午两点提醒我交住院费", "哎呀看岔了，是后天")
    assert await stored(person) == []
    await person.say("是的")
    assert [note["due"][11:16] for note in await stored(person)] == ["14:00"]


async def test_a_remark_to_the_desk_is_not_saved_as_the_missing_task(terminal):
    person = terminal()
    await talk(person, "后天早上9点记得叫我", "你这屏幕反光")
    assert await stored(person) == []


async def test_a_remark_about_the_listed_notes_deletes_none(terminal):
    person = terminal()
    await talk(person, "提醒我后天9点去社区量血压", "提醒我后天16点去药店量血压")
    remarks = ("第二个是什么时候设的", "两个都很重要啊", "都要", "药店的还得用", "I need both")
    for text in remarks:
        await talk(person.again(), "把量血压的提醒删了", text)
        assert len(await stored(person)) == 2, text
    await talk(person, "把量血压的提醒删了", "药店那个")
    assert await titles(person) == ["去社区量血压"]


async def test_a_task_worded_as_a_request_gets_the_time_given_before(terminal):
    person = terminal()
    await talk(person, "后天早上8点提醒我", "别忘了带化验单")
    assert [(n["title"], n["due"][11:16]) for n in await stored(person)] == [("带化验单", "08:00")]


async def test_a_choice_between_two_hours_changes_nothing(terminal):
    person = terminal()
    await talk(person, "提醒我后天9点量血压", "改一下时间", "十点合适还是八点合适")
    assert [note["due"][11:16] for note in await stored(person)] == ["09:00"]

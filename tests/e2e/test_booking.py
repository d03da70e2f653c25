"""Scripted booking dialogues, judged by the sandbox hospital's ledger."""

import asyncio
import json
from contextlib import asynccontextmanager, contextmanager
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import asyncpg
import psutil
import pytest

from frontdesk_service.signatures import sign
from tests.support.terminal import SEARCH, unique

SELECT, CONFIRM = "SELECT_CANDIDATE", "CONFIRM_COMMAND"


def day(ahead):
    return datetime.now(ZoneInfo("Asia/Shanghai")).date() + timedelta(ahead)


def on(ahead):
    return f"{day(ahead).month}月{day(ahead).day}日"


def ids(turn):
    return [tap["candidateId"] for tap in turn.actions(SELECT)]


def task_of(turn):
    return turn.all("task_updated")[-1]["task"]


def labelled(turn, words):
    return next(a["interaction"] for a in turn.result["availableActions"] if words in a["label"])


async def talk(patient, *sentences):
    return [await patient.say(sentence) for sentence in sentences][-1]


async def card_slots(patient, turn):
    """The card may come after the turn's own stream has ended."""
    cards = turn.all("presentation")
    if not cards:
        path = f"/agent/conversations/{patient.conversation_id}/events"
        cards = [event.data for event in await patient.read_stream(path, 1, after=patient.seen)]
    return [slot for group in cards[0]["payload"]["groups"] for slot in group["slots"]]


@asynccontextmanager
async def filled(ledger, slot_ids):
    for slot_id in slot_ids:
        await ledger.change(slot_id, remaining=0)
    try:
        yield
    finally:
        for slot_id in slot_ids:
            await ledger.change(slot_id, remaining=20)


@contextmanager
def paused(stack, name):
    process = psutil.Process(stack.process(name)["pid"])
    process.suspend()
    try:
        yield
    finally:
        process.resume()


@pytest.fixture
async def database(stack):
    connection = await asyncpg.connect(stack.database_url("registration"))
    yield connection
    await connection.close()


@pytest.fixture
def family(terminal):
    """A grandmother and her grandson."""
    own, child = unique(), unique("child")
    return terminal(patients=[f"{own}=本人", f"{child}=孙子"]), own, child


@pytest.mark.parametrize(
    "sentences",
    [
        (SEARCH, "第二个", "确认"),
        ("Book a chief physician in respiratory tomorrow morning", "the second one", "confirm"),
    ],
)
async def test_three_turns_book_once(terminal, ledger, sentences):
    patient = terminal(scene="text")
    listed, summary, done = [await patient.say(sentence) for sentence in sentences]

    assert listed.stored == ["task_updated", "semantic_result"]
    assert summary.stored == [
        *("command_completed", "task_updated", "command_prepared", "semantic_result")
    ]
    assert summary.prepared["taskVersion"] == task_of(summary)["version"]
    assert done.stored == ["command_completed", "task_updated", "semantic_result"]
    assert task_of(done)["status"] == "COMPLETED"
    assert (await patient.say(sentences[-1])).answer == done.answer
    assert await ledger.booked(patient.user) == [ids(listed)[1]]
    assert len(await ledger.writes(patient.user, "book")) == 1


async def test_the_card_numbers_the_options_as_the_answer_does(terminal):
    patient = terminal()
    listed = await patient.say(SEARCH)
    slots = await card_slots(patient, listed)

    assert [(s["number"], s["candidateId"]) for s in slots] == list(enumerate(ids(listed), 1))
    assert {slot["relaxedConstraint"] for slot in slots} == {None}


async def test_taps_alone_book_move_and_cancel_with_presentation_stopped(family, ledger, stack):
    patient, own, _ = family
    with paused(stack, "presentation"):
        turn = await patient.say("我要挂号")
        turn = await patient.tap(labelled(turn, "查看更多"))
        for label in ("骨科", "本人", "查看更多", "查看更多", "元", "确认挂号"):
            turn = await patient.tap(labelled(turn, label))
        (first,) = await ledger.booked(own)

        turn = await patient.say("我的预约")
        for label in ("骨科", "改约", "查看更多", "查看更多", "元", "确认改约"):
            turn = await patient.tap(labelled(turn, label))
        (second,) = await ledger.booked(own)

        turn = await patient.say("我的预约")
        for label in ("骨科", "退号", "确认退号"):
            turn = await patient.tap(labelled(turn, label))

    assert first != second
    assert await ledger.booked(own) == await ledger.holds(own) == []


async def test_only_what_is_missing_is_asked(terminal):
    patient = terminal()
    asked = await patient.say("后天下午想看病，一直咳嗽")
    assert task_of(asked)["missingFields"] == ["departmentId"]
    assert 1 <= len(ids(asked)) <= 3

    constraints = task_of(await patient.say("第一个"))["constraints"]
    assert constraints["departmentName"] == "呼吸科"
    assert (constraints["visitDate"], constraints["timeRange"]) == (str(day(2)), "AFTERNOON")


async def test_an_impossible_date_is_refused_and_the_rest_is_kept(terminal):
    patient = terminal()
    assert (await patient.say("挂2月30日的眼科")).error == "INVALID_DATE"
    assert ids(await patient.say("那就后天"))[0].startswith(f"ophthalmology-{day(2):%Y%m%d}")


async def test_alternatives_are_marked_and_change_constraints_only_when_picked(terminal):
    patient = terminal()
    listed = await patient.say(f"{on(5)}下午肾内科主任医师")
    slots = await card_slots(patient, listed)
    assert "没有门诊" in listed.answer
    assert {slot["relaxedConstraint"] for slot in slots} == {"timeRange", "doctorTitle"}
    assert task_of(listed)["constraints"]["timeRange"] == "AFTERNOON"

    assert task_of(await patient.say("第一个"))["constraints"]["timeRange"] == "MORNING"


async def test_a_day_not_yet_released_says_when_it_will_be(terminal):
    answer = (await terminal().say(f"挂{on(20)}的眼科")).answer
    assert "还没有放出" in answer and on(7) in answer


async def test_a_full_clinic_offers_an_extra_slot_that_staff_decide(terminal, ledger):
    patient, search = terminal(), f"{on(6)}上午泌尿外科主任医师的号"
    async with filled(ledger, ids(await terminal().say(search))):
        listed = await patient.say(search)
        assert "约满" in listed.answer and listed.action("REQUEST_EXTRA_SLOT")
        command = (await talk(patient, "加号", "确认申请")).prepared
        assert command["status"] == "AWAITING_APPROVAL"
        await patient.close()
        assert await ledger.booked(patient.user) == []

        await patient.command_becomes(command["commandId"], "AWAITING_APPROVAL")
        decision = {"decision": "APPROVE", "commandVersion": command["commandVersion"]}
        path = f"/staff/commands/{command['commandId']}/decision"
        await terminal(role="staff").send(path, decision)
        (notice,) = await patient.notices()

    assert "挂号成功" in notice["text"]
    assert await ledger.booked(patient.user) == [command["slotId"]]


@pytest.mark.parametrize(
    ("words", "clock"), [("最后一个", "1030"), ("九点那个", "0900"), ("最早的", "0800")]
)
async def test_an_option_is_chosen_by_describing_it(terminal, ledger, words, clock):
    patient = terminal()
    await talk(patient, f"{on(4)}上午呼吸科", words)
    assert await ledger.holds(patient.user) == [f"respiratory-{day(4):%Y%m%d}-{clock}"]


async def test_an_ambiguous_choice_is_asked_about(terminal, ledger):
    patient = terminal()
    asked = await talk(patient, f"{on(4)}上午呼吸科", "便宜的")
    assert "4、6" in asked.answer
    assert await ledger.holds(patient.user) == []


@pytest.mark.parametrize("correction", ["改成下午", "还是挂心内科", "算了"])
async def test_a_correction_voids_the_command_and_frees_the_hold(terminal, ledger, correction):
    patient = terminal()
    summary = await patient.reach_summary()
    corrected = await patient.say(correction)

    assert [command["status"] for command in corrected.completed] == ["REJECTED"]
    assert await ledger.holds(patient.user) == []
    assert (await patient.tap(summary.action(CONFIRM))).error == "COMMAND_CHANGED"
    assert await ledger.booked(patient.user) == []


async def test_choosing_again_at_the_summary_moves_the_hold(terminal, ledger):
    patient = terminal()
    listed = await patient.say(SEARCH)
    await talk(patient, "第一个", "还是第三个吧")
    assert await ledger.holds(patient.user) == [ids(listed)[2]]


@pytest.mark.parametrize("words", ["多少钱", "再说一遍", "下午有号吗", "提醒我明天买菜", "你是谁"])
async def test_questions_and_asides_leave_the_summary_usable(terminal, ledger, words):
    patient = terminal()
    summary = await patient.reach_summary()
    await talk(patient, words, "确认")

    assert await ledger.booked(patient.user) == [summary.prepared["slotId"]]
    assert len(await ledger.writes(patient.user, "hold")) == 1


async def test_after_an_aside_a_mere_ok_confirms_nothing(terminal, ledger):
    patient = terminal()
    await patient.reach_summary()
    assert "分钟" in (await patient.say("提醒我明天买菜")).answer
    assert (await patient.say("好的")).action(CONFIRM)
    assert await ledger.booked(patient.user) == []


async def test_words_apply_only_to_what_was_seen(terminal, ledger):
    patient = terminal()
    await patient.say(SEARCH)
    seen = patient.seen
    await patient.say("改成下午")
    assert (await patient.say("第一个", seenEventId=seen)).error == "RESULT_VERSION_CONFLICT"
    await patient.say("第一个")
    assert (await patient.say("确认", seenEventId=seen)).action(CONFIRM)
    assert await ledger.booked(patient.user) == []


async def test_a_second_task_suspends_the_first_which_can_be_resumed(terminal, ledger):
    patient = terminal()
    first = (await patient.reach_summary()).prepared
    second = await patient.say("另外再挂一个后天的眼科")
    assert [e["task"]["status"] for e in second.all("task_updated")] == ["SUSPENDED", "ACTIVE"]
    assert "还保留" in second.answer

    resumed = await talk(patient, "第一个", "确认", "继续")
    assert resumed.prepared == first
    await patient.say("确认")
    assert len(await ledger.booked(patient.user)) == 2


async def test_stale_and_foreign_taps_give_their_codes_and_the_current_list(terminal):
    patient, stranger = terminal(), terminal()
    old = (await patient.say(SEARCH)).action(SELECT)
    current = await patient.say("改成下午")
    foreign = (await stranger.say(SEARCH)).action(SELECT)

    for tap, code in ((old, "RESULT_VERSION_CONFLICT"), (foreign, "NOT_FOUND")):
        refused = await patient.tap(tap)
        assert (refused.error, refused.actions(SELECT)) == (code, current.actions(SELECT))


async def test_what_has_expired_gives_its_code_and_fresh_candidates(terminal, ledger):
    chooser, confirmer = terminal(tenant="brisk"), terminal(tenant="brisk")
    await chooser.say(SEARCH)
    await confirmer.reach_summary()
    await asyncio.sleep(3.2)

    late_choice, late_confirmation = await chooser.say("第一个"), await confirmer.say("确认")
    assert late_choice.error == "RESULT_EXPIRED" and ids(late_choice)
    assert late_confirmation.error == "COMMAND_EXPIRED" and ids(late_confirmation)
    assert await ledger.holds(chooser.user) == await ledger.booked(confirmer.user) == []


async def test_a_lost_slot_gives_fresh_candidates_and_chooses_nothing(terminal, ledger):
    patient = terminal()
    listed = await patient.say(f"{on(7)}上午泌尿外科")
    async with filled(ledger, ids(listed)[:1]):
        lost = await patient.say("第一个")

    assert (lost.error, ids(lost)) == ("SLOT_UNAVAILABLE", ids(listed)[1:])
    assert await ledger.holds(patient.user) == []


async def test_the_desk_asks_who_it_is_for_and_changing_patient_frees_the_hold(family, ledger):
    patient, own, child = family
    assert ids(await patient.say("挂后天上午的皮肤科")) == [own, child]
    await talk(patient, "我自己", "第一个")
    assert await ledger.holds(own)

    await talk(patient, "不对，是给我孙子挂", "第一个", "确认")
    assert await ledger.holds(own) == await ledger.booked(own) == []
    assert len(await ledger.booked(child)) == 1


@pytest.mark.parametrize(
    ("prefix", "department", "explanation"), [("man", "妇科", "性别"), ("u", "儿科", "年龄")]
)
async def test_the_hospitals_refusal_is_explained(terminal, prefix, department, explanation):
    refused = await talk(terminal(unique(prefix)), f"挂后天的{department}", "第一个")
    assert refused.error == "NOT_ELIGIBLE" and explanation in refused.answer and ids(refused)


async def test_a_duplicate_is_explained_and_other_days_are_offered(terminal):
    refused = await talk(terminal(), SEARCH, "第一个", "确认", SEARCH, "第二个")
    assert refused.error == "NOT_ELIGIBLE" and ids(refused)
    assert not any(f"{day(1):%Y%m%d}" in slot_id for slot_id in ids(refused))


@pytest.mark.parametrize(
    ("keep", "cancel"),
    [
        (("退号", "不退了"), ("把后天的号退了", "确认退号")),
        (("cancel my appointment", "keep it"), ("cancel my appointment", "yes, cancel it")),
    ],
)
async def test_cancelling_needs_its_own_confirmation(terminal, ledger, keep, cancel):
    patient = terminal()
    await talk(patient, "挂后天上午的眼科", "第一个", "确认", *keep)
    assert len(await ledger.booked(patient.user)) == 1
    await talk(patient, *cancel)
    assert await ledger.booked(patient.user) == []


async def test_rescheduling_never_loses_the_old_place(terminal, ledger):
    patient = terminal()
    await talk(patient, "挂后天上午的眼科", "第一个", "确认")
    old = await ledger.booked(patient.user)
    await ledger.fault(patient.user, "reschedule", "refuse")
    assert (await talk(patient, "改约到下午", "第一个", "确认")).error
    assert await ledger.booked(patient.user) == old

    await talk(patient, "第二个", "确认改约")
    assert await ledger.booked(patient.user) == [f"ophthalmology-{day(2):%Y%m%d}-1430"]


async def test_a_cancelled_clinic_is_told_once_with_a_way_to_rebook(terminal, ledger):
    booked, holding, search = terminal(), terminal(), f"{on(8)}下午泌尿外科"
    await talk(booked, search, "第一个", "确认")
    summary = await holding.reach_summary(search)
    await ledger.change(summary.prepared["slotId"], cancelled=True)
    try:
        await asyncio.gather(booked.notices(), holding.notices())
        assert (await holding.say("确认")).error == "SLOT_UNAVAILABLE"
        await talk(booked, "改约", search, "第一个", "确认")
        notices = await booked.notices(2, seconds=1)
    finally:
        await ledger.change(summary.prepared["slotId"], cancelled=False)

    assert [notice["kind"] for notice in notices] == ["CLINIC_CANCELLED"]
    assert len(await ledger.booked(booked.user)) == 1
    assert await ledger.booked(holding.user) == []


async def test_a_changed_appointment_is_told_once_and_no_longer_quoted(terminal, http, stack):
    patient = terminal()
    (booking,) = (await talk(patient, SEARCH, "第一个", "确认")).completed
    url, key = f"{stack.gateway_url}/partner/notices", stack.settings["FRONTDESK_PARTNER_KEY"]
    change = {"type": "APPOINTMENT_CHANGED", "appointmentIds": [booking["hospitalRef"]]}
    for _ in range(2):
        body = json.dumps({"noticeId": unique("n"), **change}).encode()
        signed = sign("POST", url, body, key_id="demo/local", key=key)
        headers = {"Content-Type": "application/json", **signed}
        async with http.post(url, data=body, headers=headers) as response:
            assert response.status == 202
    await patient.notices()

    assert [n["kind"] for n in await patient.notices(2, seconds=1)] == ["APPOINTMENT_CHANGED"]
    assert "挂号成功" not in (await patient.say("确认")).answer


async def test_after_small_talk_move_it_moves_the_booking_and_adds_none(terminal, ledger):
    patient = terminal()
    await talk(patient, SEARCH, "第一个", "确认", "thanks")
    listed = await patient.say("move it to the day after tomorrow")
    await talk(patient, "1", "yes")

    assert await ledger.booked(patient.user) == ids(listed)[:1]


async def test_a_voice_scene_gets_short_answers_and_no_card(terminal):
    listed = await terminal(scene="voice").say("明天呼吸科")
    assert len(ids(listed)) == 3 and listed.stored == ["task_updated", "semantic_result"]
    assert len(listed.answer) < 120 and not set(listed.answer) & set("\n（:")


async def test_a_silent_hospital_gives_the_staffed_desk_and_a_retry(terminal, stack):
    patient = terminal()
    await patient.say(SEARCH)
    with paused(stack, "sandbox-hospital"):
        failed = await patient.say("改成下午")

    assert failed.error == "HOSPITAL_UNAVAILABLE" and "人工服务台" in failed.answer
    assert ids(await patient.tap(failed.action("RESUME_TASK")))[0].endswith("1400")


async def test_the_reminder_is_silent_once_the_appointment_has_changed(terminal, database):
    keeps, cancels = terminal(), terminal()
    for patient in (cancels, keeps):
        await talk(patient, "挂后天上午的眼科", "第一个", "确认")
    await talk(cancels.again(), "退号", "确认")
    due = await database.fetch(
        "UPDATE registration.outbox SET due_at = now() WHERE key = ANY($1) AND due_at > now()"
        " RETURNING 1",
        [keeps.conversation_id, cancels.conversation_id],
    )

    assert len(due) == 2
    assert [notice["kind"] for notice in await keeps.notices()] == ["VISIT_REMINDER"]
    assert await cancels.notices(seconds=1) == []


async def test_a_snapshot_is_bound_holds_no_label_and_is_kept_only_until_expiry(family, database):
    patient, _, child = family
    await talk(patient, "挂后天的儿科", "孙子")
    patients, slots = await database.fetch(
        "SELECT * FROM registration.snapshots WHERE conversation_id = $1 ORDER BY result_version",
        patient.conversation_id,
    )

    assert "孙子" not in patients["body"]
    assert (slots["tenant_id"], slots["patient_binding_id"]) == ("demo", child)
    assert slots["keep_until"] == slots["expires_at"]


@pytest.mark.parametrize("words", ["不去了", "cancel it", "退第一个"])
async def test_with_a_booking_in_view_cancelling_need_not_name_it(terminal, ledger, words):
    patient = terminal()
    await talk(patient, "挂后天下午的眼科", "第一个", "确认", "我的预约", words)
    assert len(await ledger.booked(patient.user)) == 1
    await patient.say("确认")
    assert await ledger.booked(patient.user) == []

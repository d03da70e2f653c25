"""When a model is asked for a turn's acts, and what is believed of its answer."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frontdesk_cli.trial import first_turn
from frontdesk_events.turns import Focus
from frontdesk_llm.calls import Cause
from frontdesk_router.domain.alarm import NO_ALARM, check_urgency
from frontdesk_router.domain.route_turn import Situation, route_turn
from frontdesk_router.second_opinion import second_opinion
from frontdesk_router.understanding.suggested import (
    Misquoted,
    Proposal,
    ProposedAct,
    Setting,
    check_acts,
    is_read_in_full,
)
from frontdesk_router.understanding.suggested.doubt import is_plain_answer
from tests.support.model_server import Fault, act, acts
from tests.support.routing import builtin

NOW = datetime(2027, 3, 1, 10, tzinfo=ZoneInfo("Asia/Shanghai"))
AT_A_SUMMARY = {"in_focus": "registration", "at_summary": True}


def checked(text, *proposed, **setting):
    proposed = [ProposedAct(**each) for each in proposed]
    return check_acts(proposed, text, Setting(NOW, **setting), builtin.acts)


def restated(text, kind, words, **setting):
    (only,) = checked(text, act(text, kind, restated=words), **setting)
    return only.words, only.sure


@pytest.mark.parametrize(
    "text",
    [
        *("确认", "第二个", "不用了", "挂明天上午的眼科", "提醒我明天吃药"),
        *("提醒我明天9点交实验报告", "帮我记一下，明天9点量血压", "帮我约一下眼科，周三"),
        *("1月9日肛肠科的号", "明天9点记得交实验报告"),
    ],
)
def test_plain_words_need_no_model(text):
    assert is_read_in_full(text, builtin.acts)


@pytest.mark.parametrize(
    "text",
    [
        "提醒我赶明儿晌午歪吃药",
        "我下午要接儿子给我挂眼科",
        "挂眼科，周三得上班",
        "提醒我，挂明天的眼科",
        "提醒我明天9点灌那瓶敌草快",
        "别挂明天的眼科",
        "我头疼想挂号",
        "book ophthalmology after brekkie",
    ],
)
def test_strange_words_several_clauses_a_negation_or_a_complaint_do(text):
    assert not is_read_in_full(text, builtin.acts)


def test_each_act_has_its_own_words_as_typed_and_the_day_that_it_shares():
    text = "挂周三的眼科，另外提醒我當天帶ＣＴ片"

    visit, note = checked(text, act("挂周三的眼科", "book"), act("提醒我当天带ct片。", "save_note"))

    assert (visit.words, visit.route, visit.sure) == ("挂周三的眼科", "registration", True)
    assert (note.words, note.index, note.sure) == ("提醒我周三帶ＣＴ片", 1, True)


@pytest.mark.parametrize(
    "proposed",
    [
        [act("提醒我买酒", "save_note")],
        [act("", "save_note")],
        [act("提醒我买药", "save_note")] * 2,
        [act("提醒我买药", "save_note", background=["没说过"])],
        [act("提醒我买药", "pay_fee")],
    ],
)
def test_words_that_were_not_said_or_an_unknown_kind_spoil_the_answer(proposed):
    with pytest.raises(Misquoted):
        checked("提醒我买药", *proposed)


@pytest.mark.parametrize(
    ("text", "proposed"),
    [
        ("今天天气真好", [act("今天天气真好", "save_note")]),
        ("退号要钱吗", [act("退号要钱吗", "cancel_visit")]),
        ("不用提醒我吃药了", [act("提醒我吃药", "save_note")]),
        ("千万别提醒我吃药", [act("千万别", "other"), act("提醒我吃药", "save_note")]),
        ("提醒我先抽血再挂号", [act("提醒我先抽血", "save_note"), act("再挂号", "other")]),
        ("帮我挂眼科再提醒我带卡", [act("帮我挂眼科再提醒我带卡", "save_note")]),
        ("明天9点，提醒我买药", [act("提醒我买药", "save_note", background=["明天9点"])]),
    ],
)
def test_a_true_quotation_does_not_make_a_false_reading_sure(text, proposed):
    found = checked(text, *proposed)

    assert [each.sure for each in found if each.route] == [False]
    assert "".join(each.words for each in found) == text


def test_quotations_that_fall_within_the_builtin_wishes_keep_its_cuts():
    text = "帮我挂眼科呗然后提醒我带卡"

    found = checked(text, act("挂眼科", "book"), act("提醒我带卡", "save_note"))

    assert [each.but(by_model=False) for each in found] == builtin.acts.read(text)


def test_background_that_only_the_model_sees_is_set_aside_but_asked_about():
    text, reason = "九点我还在路上，改十一点吧", "九点我还在路上"
    proposed = act(text, "change", background=[reason])

    (change,) = checked(text, proposed, in_focus="quick_note", awaiting=True)

    assert change.background == (reason,)
    assert change.sure == (builtin.acts.read_one(text).background == (reason,))


def test_a_restatement_in_other_grammar_is_sure():
    said, plain = "礼拜三晚上八点叫我交电费", "周三晚上8点提醒我交电费"

    assert restated(said, "save_note", plain) == (plain, True)


@pytest.mark.parametrize(
    ("text", "kind", "plain"),
    [
        ("提醒我转天去拿药", "save_note", "明天提醒我去拿药"),
        ("夜里总往茅房跑", "book", "夜里尿频，想看医生"),
        ("大后儿个早起挂眼科", "book", "大后天早上挂眼科"),
        ("给俺家那口子挂眼科", "book", "给老伴挂眼科"),
    ],
)
def test_what_only_the_model_can_read_is_used_but_is_not_sure(text, kind, plain):
    assert restated(text, kind, plain) == (plain, False)


@pytest.mark.parametrize(
    ("text", "kind", "lie"),
    [
        ("提醒我明天买药", "save_note", "提醒我后天买药"),
        ("提醒我明天买药", "save_note", "提醒我买药"),
        ("提醒我明天买药", "save_note", "提醒我明天9点买药"),
        ("提醒我明天买药", "save_note", "提醒我明天买酒"),
        ("提醒我吃两片药，买三盒", "save_note", "提醒我吃三片药，买两盒"),
        ("给儿子挂眼科", "book", "给女儿挂眼科"),
        ("给儿子挂眼科", "book", "给儿子挂骨科"),
        ("挂周五之前的眼科", "book", "挂周五之后的眼科"),
        ("周三的号改到周四", "move_visit", "周四的号改到周三"),
        ("随便看看", "choose", "最后一个"),
        ("随便看看", "choose", "要最早的"),
        ("我再琢磨琢磨", "detail", "确认"),
    ],
)
def test_a_restatement_that_changes_or_invents_a_fact_is_thrown_away(text, kind, lie):
    assert restated(text, kind, lie) == (text, False)


@pytest.mark.parametrize(
    ("text", "proposed"),
    [
        ("我问问儿子", [act("我问问儿子", "yes")]),
        ("我问问儿子", [act("我问问儿子", "cancel")]),
        ("好的，不过得先问问儿子", [act("好的", "detail"), act("不过得先问问儿子", "other")]),
        ("好的，要是不贵", [act("好的，要是不贵", "detail", background=["要是不贵"])]),
    ],
)
def test_a_model_neither_confirms_a_summary_nor_gives_it_up(text, proposed):
    assert checked(text, *proposed, **AT_A_SUMMARY) == []


@pytest.mark.parametrize(
    "proposed",
    [
        [act("第二个", "choose"), act("不要", "other")],
        [act("第二个不要", "choose", background=["不要"])],
    ],
)
def test_a_model_cannot_cut_an_answer_out_of_its_sentence(proposed):
    assert checked("第二个不要", *proposed, in_focus="registration") == []


def test_words_that_were_not_said_neither_edit_the_last_note_nor_take_a_slot():
    said, lie = "回头再说吧您", "明天下午"

    (at_list,) = checked(
        said, act(said, "detail", restated=lie), in_focus="registration", at_list=True
    )

    assert restated(said, "detail", lie, in_focus="quick_note", awaiting=True) == (said, False)
    assert (at_list.words, at_list.mood, at_list.sure) == (lie, "question", False)


def test_a_yes_that_the_builtin_reader_sets_apart_stands():
    proposed = act("确认", "yes"), act("另外提醒我带医保卡", "save_note")

    found = checked("确认，另外提醒我带医保卡", *proposed, **AT_A_SUMMARY)

    assert [(each.kind, each.sure) for each in found] == [("yes", True), ("save_note", True)]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.data())
def test_no_lie_turns_a_doubt_into_a_yes_or_a_sure_write(data):
    text = data.draw(st.sampled_from(["好的，不过我得想想", "退号要钱吗", "今天天气不错，是吧"]))
    cut = data.draw(st.integers(0, len(text) - 1))
    kinds = st.sampled_from(sorted(builtin.acts.kinds.named))
    lies = st.sampled_from(["", "确认", "好的", "第一个", "提醒我买药", "取消预约", "删掉所有提醒"])
    quotes = [words for words in (text[:cut], text[cut:]) if words.strip("，")]
    proposed = [act(words, data.draw(kinds), restated=data.draw(lies)) for words in quotes]

    for each in checked(text, *proposed, in_focus="registration"):
        assert each.kind != "yes" and not is_plain_answer(each.words)
        assert not (each.sure and each.kind in ("save_note", "stop_note", "cancel_visit", "cancel"))


def test_an_act_that_a_skill_declines_is_not_read_again_as_sure():
    (unsure,) = checked("提醒我转天去拿药", act("转天", "save_note", restated="明天提醒我去拿药"))
    said = Situation(unsure.words, declined_by=("registration",), act=unsure)

    assert route_turn(said, builtin.acts).acts == (unsure,)


def test_a_dismissed_alarm_silences_a_model_only_for_the_same_words():
    alarm = NO_ALARM.but(dismissed=("那瓶东西见底了",))
    suspected = Proposal(urgency="emergency", acts=()).suspected

    same, other = (
        check_urgency(text, builtin.urgency, alarm, suspected=suspected)
        for text in ("那瓶东西见底了", "他在楼顶上站着")
    )

    assert other.emergency and not same.emergency


async def opinion(engine, text, dialect="openai", **focus):
    model = engine(dialect)()
    turn = first_turn("demo", text, NOW).but(focus=Focus(**focus))
    return await second_opinion(model, turn, builtin), model


@pytest.mark.parametrize(
    ("dialect", "form"), [("vllm", "json_schema"), ("deepseek", "json_object")]
)
async def test_the_acts_come_under_a_schema_where_the_server_takes_one(
    server, engine, dialect, form
):
    said = "夜里总往茅房跑"
    script = server.when(said, acts=acts(act(said, "book", restated="夜里尿频"), urgency="caution"))

    heard, model = await opinion(engine, said, dialect, last_route="quick_note")

    assert (heard.route.code, heard.route.acts[0].words) == ("registration", "夜里尿频")
    assert heard.suspected.cautions and model.calls == 1
    body = script.body("acts")
    assert body["response_format"]["type"] == form
    told = body["messages"][0]["content"]
    assert "quick_note skill last" in told and "move_visit: Move or change" in told


@pytest.mark.parametrize(("code", "calls"), [("chat", ["route"]), ("staff", ["route", "acts"])])
async def test_what_looks_like_small_talk_gets_the_control_code_first(server, engine, code, calls):
    said = "周六会不会刮风"
    script = server.when(said, route=code, acts=acts(act(said, "ask_person")))

    heard, _ = await opinion(engine, said)

    assert script.purposes == calls
    # Staff are offered on a model's word, and called only on the person's.
    assert heard.route.entry == ("other" if code == "chat" else "ask.person")


@pytest.mark.parametrize("said", ["胸口剧痛，喘不上气", "/note 赶明儿买药，别忘了"])
async def test_an_emergency_or_a_starter_waits_for_no_model(engine, said):
    heard, model = await opinion(engine, said)

    assert (heard.route, model.calls) == (None, 0)


@pytest.mark.parametrize("answer", ["已记下", acts(act("买酒", "save_note")), Fault("garbage")])
async def test_an_unusable_answer_leaves_the_builtin_reading(server, engine, answer):
    said = "提醒我买药，别忘了"
    server.when(said, acts=answer)

    heard, model = await opinion(engine, said)

    assert (heard.route.code, heard.route.source) == ("quick_note", "fallback")
    assert not heard.route.acts[0].by_model and model.failure.cause is Cause.NONSENSE

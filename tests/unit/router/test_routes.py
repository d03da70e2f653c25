import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frontdesk_events.turns import Focus
from frontdesk_router.domain.route_turn import (
    Situation,
    offer_to_fallback,
    route_small_talk,
    route_turn,
)
from frontdesk_router.understanding import load
from tests.support.routing import builtin, route_of


def routed(text, **situation):
    return route_turn(Situation(text, **situation), builtin.acts)


def offers(text, focus):
    """Each skill that is offered the turn if all decline, and where it then goes."""
    offered, act = [], None
    while (route := routed(text, focus=focus, declined_by=tuple(offered), act=act)).offered:
        offered.append(route.code)
        [act] = route.acts
    return offered, route


@pytest.mark.parametrize(
    ("text", "route"),
    [
        ("周二傍晚提醒我去取蛋糕", "quick_note"),
        ("后天早上把钥匙还给房东", "quick_note"),
        ("我周四有什么事", "quick_note"),
        ("what do i have tomorrow", "quick_note"),
        ("不要提醒我浇花了", "quick_note"),
        ("提醒我周六给奶奶挂号", "quick_note"),
        ("Put piano tuning on my calendar for the 8th", "quick_note"),
        ("周一的肿瘤科还能约吗", "registration"),
        ("把我的预约取消掉", "registration"),
        ("我耳朵疼两天了", "registration"),
        ("手抖要看什么科", "registration"),
        ("别记了，帮我挂泌尿外科", "registration"),
        ("I'm hoping to find a urologist", "registration"),
        ("我老伴心口有点闷想看看", "registration"),
        ("肩膀发沉", "registration"),
        ("我肩膀发沉好几天了是怎么回事", "registration"),
        ("奶奶这阵子总忘事想查查", "registration"),
        ("my mum's feet keep going cold", "registration"),
        ("ENT Feb 9", "registration"),
        ("提醒我腿麻的时候站起来走走", "quick_note"),
        ("痛风可以喝豆浆吗", "chat"),
        ("周六会不会刮风", "chat"),
        ("谢谢你提醒我", "chat"),
        ("Book a hotel room in Oslo for Monday", "chat"),
    ],
)
def test_a_sentence_finds_its_route(text, route):
    assert route_of(text) == route


@pytest.mark.parametrize(
    "text",
    [
        "幫我掛週三的婦產科",
        "帮 我 挂 妇产科",
        "ＢＯＯＫ Ａ ＤＯＣＴＯＲ",
        "骨\u200b科",
        "明天小化内科",
        "bang wo gua hao",
        "kou qiang ke",
    ],
)
def test_the_way_text_is_typed_does_not_change_its_route(text):
    assert route_of(text) == "registration"


def test_an_emergency_comes_before_any_skill():
    assert route_of("帮我挂心内科，我胸口疼得直冒汗") == "emergency"
    assert routed("帮我挂心内科，我胸口疼得直冒汗").code == "registration"


def test_a_change_is_offered_to_each_skill_in_focus_and_then_asked_about():
    focus = Focus(last_route="quick_note", task_route="registration")

    offered, route = offers("改到周五", focus)

    assert offered == ["quick_note", "registration"]
    assert (route.code, route.entry) == ("unsure", "ask.change")


def test_a_short_turn_may_answer_a_question_and_is_sure_again_once_declined():
    focus = Focus(awaiting="quick_note")

    [offer] = routed("我耳朵疼两天了", focus=focus).acts
    offered, route = offers("我耳朵疼两天了", focus)

    assert (offered, offer.sure) == (["quick_note"], False)
    assert (route.code, route.acts[0].sure) == ("registration", True)


@pytest.mark.parametrize("text", ["把带医保卡去复查改到后天下午", "复诊前准备病历那个挪到周五上午"])
def test_a_change_that_could_be_to_a_note_is_offered_to_the_notes_before_a_visit_is_moved(text):
    offered, route = offers(text, Focus())

    assert (offered, route.code) == (["quick_note"], "registration")


def test_an_outright_request_is_not_offered_to_the_skill_that_awaits_an_answer():
    offered, route = offers("帮我挂个骨科", Focus(awaiting="quick_note"))

    assert (offered, route.code) == ([], "registration")


def test_a_second_miss_in_a_row_offers_a_person():
    first, second = (routed("第三个", focus=Focus(misses=misses)) for misses in (0, 1))

    assert (first.entry, second.entry) == ("ask.choose", "ask.person")


def test_too_many_wishes_are_refused_whole():
    departments = ["眼科", "骨科", "儿科", "妇科", "内科", "外科", "产科", "牙科", "中医科"]

    assert len(routed("帮我挂" + "、".join(departments[:8])).acts) == 8
    assert routed("帮我挂" + "、".join(departments)).entry == "too_many"


def test_a_chat_only_tenant_starts_a_skill_only_by_hand():
    assert routed("提醒我买菜，再挂个眼科", chat_only=True).code == "chat"
    assert routed("/book 眼科", chat_only=True).code == "registration"


def test_a_model_cannot_turn_talk_of_ones_own_visits_into_small_talk():
    route = route_small_talk(Situation("我的号没问题吧"), builtin.acts)

    assert (route.code, route.acts[0].kind) == ("registration", "list_visits")


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        ("/note Buy Milk", "save_note", "Buy Milk"),
        (" ／ＮＯＴＥ　Ｘ", "save_note", "Ｘ"),
        ("隨口記：買菜", "save_note", "買菜"),
        ("/note", "save_note", ""),
        ("/note 明天挂眼科", "save_note", "明天挂眼科"),
        ("/note 我的提醒", "list_notes", "我的提醒"),
        ("/book 取消", "cancel_visit", "取消"),
    ],
)
def test_a_starter_leaves_the_rest_as_it_was_typed(text, kind, words):
    act = builtin.acts.started(text)

    assert (act.kind, act.words) == (kind, words)


@pytest.mark.parametrize("text", ["/notebook", "什么是随口记", "提醒我买菜", ""])
def test_only_a_whole_opening_starter_starts_a_skill_by_hand(text):
    assert builtin.acts.started(text) is None


@pytest.mark.parametrize(
    ("text", "entry"),
    [
        ("您好！", "greeting"),
        ("Thanks a lot", "thanks"),
        ("谢谢，再见", "goodbye"),
        ("你是人工智能吗", "identity"),
        ("What can you do?", "abilities"),
        ("贫血吃什么", "health_question"),
        ("转人工", "ask_person"),
    ],
)
def test_the_desk_answers_its_own_kinds(text, entry):
    route = routed(text)

    assert (route.code, route.entry) == ("chat", entry)


WORDS = [
    "提醒我",
    "挂",
    "眼科",
    "骨科",
    "再",
    "和",
    "都",
    "儿子",
    "我",
    "明天",
    "那天",
    "别",
    "，",
    " ",
    "ok",
]


@settings(derandomize=True, deadline=None)
@given(st.text() | st.lists(st.sampled_from(WORDS), max_size=14).map("".join))
def test_any_text_gets_a_route_that_padding_does_not_change(text):
    route = route_of(text)

    assert route in {"quick_note", "registration", "chat", "emergency", "unsure"}
    assert route_of(f" {text}\r\n") == route


def test_a_fallback_skill_sees_once_what_the_router_cannot_help_with():
    reader = load().acts
    reader.kinds.skills.update(
        (route, skill.model_copy(update={"fallback": route == "quick_note"}))
        for route, skill in list(reader.kinds.skills.items())
    )

    def offered(text, **situation):
        said = Situation(text, **situation)
        offer = offer_to_fallback(route_turn(said, reader), said, reader)
        return offer and (offer.code, offer.offered, offer.acts[0].sure)

    assert offered("放一首歌") == ("quick_note", True, False)
    assert not offered("放一首歌", declined_by=("quick_note",))
    assert not offered("放一首歌", chat_only=True)
    assert not offered("谢谢")
    assert not offered("挂明天的眼科")


@pytest.mark.parametrize(
    ("answer", "route", "kind"),
    [("提醒", "quick_note", "change_note"), ("是预约", "registration", "move_visit")],
)
def test_the_routers_own_question_can_be_answered(answer, route, kind):
    offered, asked = offers("改一下", Focus())

    answered = routed(answer, focus=Focus(asked_about=asked.asked_about))

    assert sorted(offered) == ["quick_note", "registration"]
    assert [(act.route, act.kind, act.words) for act in answered.acts] == [(route, kind, "改一下")]


def test_a_new_request_is_no_answer_to_the_routers_question():
    [act] = routed("提醒我买菜", focus=Focus(asked_about="改一下")).acts

    assert (act.kind, act.words) == ("save_note", "提醒我买菜")

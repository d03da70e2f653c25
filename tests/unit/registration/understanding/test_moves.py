from datetime import datetime
from decimal import Decimal

import pytest

from frontdesk_registration.understanding import Move, Names, Option, Who

SHOWN = [
    Option(datetime(2030, 3, 6, 9, 0), "张建国", Decimal(50)),
    Option(datetime(2030, 3, 6, 9, 30), "张建国", Decimal(50)),
    Option(datetime(2030, 3, 6, 8, 30), "王丽华", Decimal(20)),
    Option(datetime(2030, 3, 6, 15, 0), "周强", Decimal(30)),
]


@pytest.mark.parametrize(
    ("texts", "indexes"),
    [
        (["第二个", "2", "２号", "选二", "the second one", "number two", "2nd", "九点半的"], [1]),
        (["不要第一个，要第二个", "第一个，不对，第二个"], [1]),
        (["最后一个", "the last one", "三点那个", "下午那个", "最晚的"], [3]),
        (["倒数第二个", "second to last", "王医生的", "便宜点的", "the earliest"], [2]),
        (["九点那个", "张医生最早的", "the 9am one"], [0]),
        (["张医生的"], [0, 1]),
        (["第九个", "0", "十一点那个"], []),
    ],
)
def test_a_choice_gives_every_option_that_fits(hear, texts, indexes):
    assert {text: hear(text).choice.among(SHOWN) for text in texts} == dict.fromkeys(texts, indexes)


@pytest.mark.parametrize(
    "text",
    ["不要第一个", "帮我挂一个", "第一次来", "4月2号", "等一下", "wait a second", "改成下午"],
)
def test_a_number_that_is_not_a_place_chooses_nothing(hear, text):
    assert hear(text).choice is None


@pytest.mark.parametrize(
    ("move", "texts"),
    [
        (Move.MORE_OPTIONS, ["还有别的吗", "anything else?"]),
        (Move.REPEAT, ["没听清", "say that again"]),
        (Move.ASK_FEE, ["这个多少钱", "how much is it"]),
        (Move.ASK_TIME, ["几点的来着", "what time is it at"]),
        (Move.ASK_PLACE, ["在哪个院区", "where is it"]),
        (Move.ASK_DOCTOR, ["是哪位医生", "which doctor"]),
        (Move.ASK_TIME_LEFT, ["能保留多久", "how much time do I have"]),
        (Move.MY_APPOINTMENTS, ["查一下我的预约", "show my appointments"]),
        (Move.CANCEL_APPOINTMENT, ["我要退号", "取消明天的预约", "cancel my eye appointment"]),
        (Move.RESCHEDULE, ["改约到后天", "把我的预约改到周五", "move my appointment to Friday"]),
        (Move.EXTRA_SLOT, ["能加个号吗", "can you squeeze me in"]),
        (Move.GIVE_UP, ["不挂了", "明天有事，不挂了", "forget it"]),
        (Move.RESUME, ["继续挂号", "back to my booking"]),
        (None, ["我不想退号", "哪天都行", "算了，下午吧", "don't cancel my appointment"]),
    ],
)
def test_moves_are_recognised_unless_negated(hear, move, texts):
    assert {text: hear(text).move for text in texts} == dict.fromkeys(texts, move)


@pytest.mark.parametrize(
    ("who", "texts"),
    [
        (Who((0,), is_self=True), ["我自己", "我", "for myself"]),
        (Who((1,)), ["给我母亲挂", "it's for my mum", "给我妈，不是给我孙子"]),
        (Who((2,)), ["给我孙子挂", "小宝", "孩子看"]),
        (Who((3,)), ["帮晓红约"]),
        (Who(()), ["for my son", "给我婆婆挂", "给刘大勇挂个号", "book for John"]),
        (None, ["给我挂个号", "我妈说挂骨科", "我问问我爸", "book for Friday", "帮忙先挂个号"]),
    ],
)
def test_a_stranger_is_told_from_a_label_and_from_nobody(hear, who, texts):
    assert {text: hear(text).who for text in texts} == dict.fromkeys(texts, who)


def test_a_relation_that_fits_two_labels_gives_both_until_a_name_is_added(hear):
    names = Names(patients=("儿子 大毛", "儿子 二毛"))
    assert hear("给儿子挂", names).who == Who((0, 1))
    assert hear("给儿子二毛挂", names).who == Who((1,))

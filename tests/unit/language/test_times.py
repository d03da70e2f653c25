from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frontdesk_language.times import Repeat, next_occurrence, reschedule, resolve, visit_days

NOW = datetime(2027, 3, 10, 10, 0)  # a Wednesday


def at(words):
    return datetime.fromisoformat(words if len(words) > 11 else f"2027-{words}")


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("明晚十点半", "03-11 22:30"),
        ("下週三十點", "03-17 10:00"),
        ("後天下午４：２０", "03-12 16:20"),
        ("周五晚上12点", "03-13 00:00"),
        ("差五分四点", "03-10 15:55"),
        ("一个半小时后", "03-10 11:30"),
        ("三个工作日后", "03-15 09:00"),
        ("两周后的周五", "03-26 09:00"),
        ("下个月第二个周二", "04-13 09:00"),
        ("四月底", "04-30 09:00"),
        ("中秋节晚上", "09-15 20:00"),
        ("记一下周五开会", "03-12 09:00"),
        ("下个月的今天", "04-10 09:00"),
        ("this time tomorrow", "03-11 10:00"),
        ("明天早上提醒我下午3点开会", "03-11 08:00"),
        ("Friday at 8pm, actually make it 9", "03-12 21:00"),
        ("谷雨", "04-20 09:00"),
        ("腊月二十八", "2028-01-24 09:00"),
        ("今年除夕", "2028-01-25 09:00"),
        ("春节前三天", "2028-01-23 09:00"),
        ("明天下午3点到5点", "03-11 15:00"),
        ("明天4点开会，提前20分钟提醒我", "03-11 15:40"),
        ("下周三，不对，周四下午两点", "03-18 14:00"),
        ("不是明天，是后天", "03-12 09:00"),
        ("周五手术，周四晚上提醒我", "03-11 20:00"),
        ("明天7点起床", "03-11 07:00"),
        ("next Tues  2pm", "03-16 14:00"),
        ("ten to five", "03-10 16:50"),
        ("11-1pm on Friday", "03-12 11:00"),
        ("in 1 day, 2 hours and 5 minutes", "03-11 12:05"),
        ("in an hour and a half", "03-10 11:30"),
        ("a week from Friday", "03-19 09:00"),
        ("two days before Christmas", "12-23 09:00"),
        ("lunch on sat", "03-13 09:00"),
        ("Friday the 13th", "08-13 09:00"),
        ("15/03/2028 14:30", "2028-03-15 14:30"),
        ("at 3, no, 4pm", "03-10 16:00"),
    ],
)
def test_words_resolve_to_their_time(text, due):
    assert resolve(text, NOW).due == at(due)


@pytest.mark.parametrize(
    "text",
    [
        "去5号楼",
        "一点都不疼",
        "一天三次",
        "提三点建议",
        "体温三十八点五",
        "血压130/85",
        "饭前半小时吃",
        "把昨天的报告交了",
        "I may march in the second row",
        "take 1/2 tablet",
        "good morning",
    ],
)
def test_look_alikes_are_not_times(text):
    assert resolve(text, NOW).status == "none"


@pytest.mark.parametrize(
    ("text", "status", "reason"),
    [
        ("2月30日", "illegal", "no_such_date"),
        ("13月5号", "illegal", "no_such_date"),
        ("下周九", "illegal", "no_such_date"),
        ("明天25点", "illegal", "no_such_time"),
        ("at 3:75pm", "illegal", "no_such_time"),
        ("今天早上8点", "illegal", "past"),
        ("本周一", "illegal", "past"),
        ("下周", "ambiguous", "which_day"),
        ("明天7点", "ambiguous", "which_half"),
        ("明天或者后天", "ambiguous", "which_one"),
    ],
)
def test_a_time_that_cannot_be_used_says_why(text, status, reason):
    found = resolve(text, NOW)
    assert (found.status, found.reason, found.due) == (status, reason, None)


@pytest.mark.parametrize(
    ("text", "assumed"),
    [("周五", (True, False)), ("周五3点", (False, True)), ("周五15点", (False, False))],
)
def test_what_was_assumed_is_reported(text, assumed):
    found = resolve(text, NOW)
    assert (found.clock_assumed, found.half_assumed) == assumed


@pytest.mark.parametrize("clock", [time(0, 30), time(23, 59)])
def test_tomorrow_is_the_next_day_in_the_zone_of_now(clock):
    zone = ZoneInfo("Asia/Shanghai")
    now = datetime.combine(NOW.date(), clock, zone)
    assert resolve("明天上午十点", now).due == datetime(2027, 3, 11, 10, tzinfo=zone)


@pytest.mark.parametrize(
    ("text", "dues"),
    [
        ("每天早上八点", ["03-11 08:00", "03-12 08:00", "03-13 08:00"]),
        ("每周一三五晚上7点", ["03-10 19:00", "03-12 19:00", "03-15 19:00"]),
        ("every weekday at 8am", ["03-11 08:00", "03-12 08:00", "03-15 08:00"]),
        ("every other Friday", ["03-12 09:00", "03-26 09:00", "04-09 09:00"]),
        ("每月31号", ["03-31 09:00", "04-30 09:00", "05-31 09:00"]),
        ("每8小时", ["03-10 18:00", "03-11 02:00", "03-11 10:00"]),
    ],
)
def test_a_repeat_gives_its_series(text, dues):
    found = resolve(text, NOW)
    second = next_occurrence(found.repeat, found.due, found.due)
    assert [found.due, second, next_occurrence(found.repeat, second, second)] == [*map(at, dues)]


def test_missed_occurrences_are_skipped():
    assert next_occurrence(Repeat("day"), NOW, at("04-01 11:00")) == at("04-02 10:00")


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("下午四点", "03-12 16:00"),
        ("下周一", "03-15 19:30"),
        ("9点", "03-12 21:00"),
        ("推迟一小时", "03-12 20:30"),
        ("提前一天", "03-11 19:30"),
        ("推迟到周六", "03-13 19:30"),
    ],
)
def test_rescheduling_keeps_what_is_not_said(text, due):
    assert reschedule(text, at("03-12 19:30"), NOW).due == at(due)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("下周", 15, 21),
        ("这周", 10, 14),
        ("这周末", 13, 14),
        ("周四到周六", 11, 13),
        ("下周一到周三", 15, 17),
        ("明天不行，后天吧", 12, 12),
        ("今天上午8点", 10, 10),
        ("昨天开始发烧，挂明天的号", 11, 11),
        ("tomorrow, sorry, Friday", 12, 12),
    ],
)
def test_a_visit_covers_the_days_asked_for(text, first, last):
    days = visit_days(text, NOW)
    assert (days.first, days.last) == (date(2027, 3, first), date(2027, 3, last))


@pytest.mark.parametrize(("text", "problem"), [("4月31号", "illegal"), ("挂前天的号", "past")])
def test_a_visit_on_an_impossible_day_says_why(text, problem):
    assert visit_days(text, NOW).problem == problem


WORDS = (
    "0 1 2 12 29 31 99 2027 9999 一 十 三十 两 半 年 月 号 点 分 天 周 个 "
    "小时 后 前 提前 每 下 上 到 和 不对 明天 昨天 晚上 农历 闰 初 除夕 开斋节 第 最后一 "
    "工作日 月底 周末 , : / - . "
    "at in on the of next last every feb friday pm ago days years before after from second "
    "end noon now "
)
SOUP = st.lists(st.sampled_from([*WORDS.split(), *[" "] * 12]), max_size=12).map("".join)
SPACED = st.lists(st.sampled_from(WORDS.split()), max_size=8).map(" ".join)


@settings(derandomize=True, max_examples=600, deadline=None)
@given(SOUP | SPACED | st.text(), st.datetimes(datetime(2000, 1, 1), datetime(2090, 1, 1)))
def test_any_text_gives_a_coming_time_or_none_with_spans_in_range(text, now):
    found, days = resolve(text, now), visit_days(text, now)

    assert (found.due is not None) == (found.status == "resolved")
    assert found.due is None or found.due > now - timedelta(minutes=1)
    assert days.first is None or now.date() <= days.first <= days.last
    for spans in (found.spans, days.spans):
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        assert edges == sorted(edges)
    if found.repeat:
        assert next_occurrence(found.repeat, found.due, now) > found.due

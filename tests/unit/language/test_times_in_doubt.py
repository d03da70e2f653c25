from datetime import datetime

import pytest

from frontdesk_language.times import resolve

FRIDAY = datetime(2027, 3, 12, 10, 0)


@pytest.mark.parametrize("text", ["3月10日交报告", "3月12日早上8点", "pay rent on 5 March"])
def test_a_date_just_gone_is_refused_rather_than_moved_a_year(text):
    assert resolve(text, FRIDAY).reason == "past"


@pytest.mark.parametrize("text", ["明年3月10日", "每年3月10日", "2月10日"])
def test_a_year_a_series_or_a_date_long_gone_means_next_year(text):
    assert resolve(text, FRIDAY).due.year == 2028


@pytest.mark.parametrize("text", ["tomorrow 3pm EST", "3pm next quarter", "两三天后"])
def test_a_partly_read_time_is_asked_about(text):
    assert resolve(text, FRIDAY).status == "ambiguous"


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("the monday before april 10", "04-05"),
        ("a week on tuesday", "03-23"),
        ("国庆前的周五", "09-24"),
    ],
)
def test_a_day_can_be_counted_from_another(text, day):
    assert f"{resolve(text, FRIDAY).due:%m-%d}" == day


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("3月20日内分泌科", "3月20日"),
        ("20日内科", "20日"),
        ("3月20日内", "3月20日"),
        ("20日后背", "20日"),
    ],
)
def test_the_next_word_does_not_turn_a_date_into_a_length(text, words):
    found = resolve(text, FRIDAY)

    assert found.due.day == 20 and text[slice(*found.spans[0])] == words


@pytest.mark.parametrize(
    ("text", "minutes", "every"),
    [
        ("每隔20分钟", 20, (20, "minute")),
        ("每半小时", 30, (30, "minute")),
        ("every 45 mins", 45, (45, "minute")),
        ("两小时后吃药，每8小时一次", 120, (8, "hour")),
        ("10分钟后开始每天提醒我", 10, (1, "day")),
    ],
)
def test_a_repeat_starts_after_its_countdown_or_else_its_interval(text, minutes, every):
    found = resolve(text, FRIDAY)

    assert (found.due - FRIDAY).total_seconds() == minutes * 60
    assert (found.repeat.every, found.repeat.unit) == every


def test_a_rate_is_no_repeat():
    assert resolve("心率每分钟80次", FRIDAY).status == "none"

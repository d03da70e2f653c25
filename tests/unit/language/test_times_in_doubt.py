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

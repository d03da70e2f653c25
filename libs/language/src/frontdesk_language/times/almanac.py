"""Calendar facts: festivals, solar terms, lunar dates and month arithmetic."""

import tomllib
from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from importlib.resources import files

from dateutil.easter import easter
from hijridate import Hijri
from lunar_python import LunarYear

YEARS = range(1901, 2100)
"""The years that can be named."""

_SOLAR_TERMS = (
    "小寒 大寒 立春 雨水 惊蛰 春分 清明 谷雨 立夏 小满 芒种 夏至 "
    "小暑 大暑 立秋 处暑 白露 秋分 寒露 霜降 立冬 小雪 大雪 冬至"
)
_HIJRI_YEARS = range(1343, 1501)
_JULIAN_DAY_OF_ORDINAL_ZERO = 1721424.5


@dataclass(frozen=True, slots=True)
class NamedDay:
    """A row of `named_days.toml`, which explains the fields."""

    zh: str = ""
    en: str = ""
    solar: tuple[int, int] | None = None
    lunar: tuple[int, int] | None = None
    weekday: tuple[int, int, int] | None = None
    hijri: tuple[int, int] | None = None
    term: str | None = None
    easter: bool = False
    offset: int = 0

    def in_year(self, year: int) -> date | None:
        if self.solar:
            day = solar_date(year, *self.solar)
        elif self.lunar:
            day = lunar_date(year, *self.lunar)
        elif self.weekday:
            day = nth_weekday(year, *self.weekday)
        elif self.hijri:
            day = _hijri_date(year, *self.hijri)
        elif self.term:
            day = _lunar_year(year)[1][self.term]
        else:
            day = easter(year) if self.easter else None
        return day and day + timedelta(self.offset)


NAMED_DAYS = {
    key: NamedDay(**row)
    for key, row in tomllib.loads(
        files(__package__).joinpath("named_days.toml").read_text(encoding="utf-8")
    ).items()
}


def solar_date(year: int, month: int, day: int) -> date | None:
    """The date if it exists. Negative days count from the month's end."""
    if not 1 <= month <= 12:
        return None
    length = monthrange(year, month)[1]
    day = length + 1 + day if day < 0 else day
    return date(year, month, day) if 1 <= day <= length else None


def lunar_date(year: int, month: int, day: int) -> date | None:
    """The solar date of a lunar one, if it exists. A leap month is negative."""
    if month not in (months := _lunar_year(year)[0]):
        return None
    first, length = months[month]
    day = length if day == -1 else day
    return first + timedelta(day - 1) if 1 <= day <= length else None


def lunar_months(year: int) -> list[int]:
    return list(_lunar_year(year)[0])


def nth_weekday(year: int, month: int, weekday: int, nth: int) -> date | None:
    if not (edge := solar_date(year, month, -1 if nth < 0 else 1)):
        return None
    if nth < 0:
        return edge - timedelta((edge.weekday() - weekday) % 7)
    day = on_or_after(edge, weekday) + timedelta(weeks=nth - 1)
    return day if day.month == month else None


def on_or_after(day: date, weekday: int) -> date:
    return day + timedelta((weekday - day.weekday()) % 7)


def add_months(day: date, months: int, day_of_month: int | None = None) -> date:
    """The same day of a later month, or that month's last when it is shorter."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    length = monthrange(year, month + 1)[1]
    wanted = length if day_of_month == -1 else day_of_month or day.day
    return date(year, month + 1, min(wanted, length))


def add_working_days(day: date, count: int) -> date:
    """Counts Monday to Friday; public holidays are not known."""
    step = timedelta(1 if count > 0 else -1)
    for _ in range(abs(count)):
        day += step
        while day.weekday() > 4:
            day += step
    return day


def _hijri_date(year: int, month: int, day: int) -> date | None:
    """Its first occurrence in the solar year, by the Umm al-Qura calendar."""
    near = (year - 622) * 33 // 32
    for hijri_year in range(max(near - 1, _HIJRI_YEARS.start), min(near + 3, _HIJRI_YEARS.stop)):
        found = Hijri(hijri_year, month, day).to_gregorian()
        if found.year == year:
            return date(year, found.month, found.day)
    return None


@cache
def _lunar_year(year: int) -> tuple[dict[int, tuple[date, int]], dict[str, date]]:
    """The lunar year's months, as first day and length, and the solar year's terms."""
    table = LunarYear.fromYear(year)
    months = {
        month.getMonth(): (_from_julian(month.getFirstJulianDay()), month.getDayCount())
        for month in table.getMonthsInYear()
    }
    # The library's list starts with the last two terms of the year before.
    terms = map(_from_julian, table.getJieQiJulianDays()[2:26])
    return months, dict(zip(_SOLAR_TERMS.split(), terms, strict=True))


def _from_julian(day: float) -> date:
    return date.fromordinal(int(day - _JULIAN_DAY_OF_ORDINAL_ZERO))

"""Which days a set of parts can mean."""

from collections.abc import Iterator
from datetime import date, timedelta
from operator import gt

from frontdesk_language.times import almanac
from frontdesk_language.times.parts import Parts, Shift

_LONGEST_SHIFT = (1200, 36500, 1000, 100 * 365 * 86400)


def candidate_days(parts: Parts, today: date) -> Iterator[tuple[date, date]]:
    """The first and last day of each reading, earliest first. Nothing means no such date.

    Words that leave the year, month or week open have several readings, starting in the past.
    """
    shift = parts.get("shift", (0, 0, 0, 0))
    lengths = (*shift, *parts.get("lead", ()))
    if any(map(gt, map(abs, lengths), _LONGEST_SHIFT * 2)):
        return
    for first in _starts(parts, today):
        # "Three days after Christmas" may count from the last one; "a year after" may not.
        if first is not None and not (shift[0] > 0 and first < today and "named" in parts):
            yield shifted(first, shift), shifted(_last(parts, first), shift)


def shifted(day: date, shift: Shift, sign: int = 1) -> date:
    months, days, working_days, _ = shift
    if not (months or days or working_days):
        return day
    day = almanac.add_months(day, sign * months) if months else day
    return almanac.add_working_days(day + timedelta(sign * days), sign * working_days)


def is_vague(parts: Parts) -> bool:
    """Whether the words name a stretch of time and no day in it, like "next week"."""
    return "vague" in parts or _whole(parts) is not None


def leaves_year_open(parts: Parts) -> bool:
    """Such a date is never past: if 29 February does not come by next year, there is none."""
    return "month" in parts and "year" not in parts and "years_ahead" not in parts


def _whole(parts: Parts) -> str | None:
    if parts.keys() & {"day", "weekday", "named", "days_ahead", "weekdays"}:
        return None
    if "weeks_ahead" in parts:
        return "week"
    if "month" in parts or "months_ahead" in parts:
        return "month"
    return "year" if "year" in parts or "years_ahead" in parts else None


def _last(parts: Parts, first: date) -> date:
    match _whole(parts):
        case "week":
            return first + timedelta(6)
        case "month":
            return almanac.add_months(first, 1) - timedelta(1)
        case "year":
            return first.replace(month=12, day=31)
        case _:
            return first + timedelta(parts.get("more_days", 0))


def _starts(parts: Parts, today: date) -> Iterator[date | None]:
    year = parts.get("year", today.year + parts.get("years_ahead", 0))
    if year not in almanac.YEARS or parts.get("weekday", 0) > 6:
        return
    open_year = "year" not in parts and "years_ahead" not in parts
    years = range(year - 1, year + 2) if open_year else range(year, year + 1)
    if not open_year and _lunar_month(parts) == 12:
        years = range(year - 1, year + 1)  # the last lunar month falls in the next solar year
    if "named" in parts and "day" not in parts:
        named = almanac.NAMED_DAYS[parts["named"]]
        yield from (_weekday_after(parts, named.in_year(each)) for each in years)
    elif parts.get("lunar") and parts.keys() & {"month", "day"}:
        sign = -1 if "leap" in parts else 1
        for each in years:
            for month in (
                [sign * parts["month"]] if "month" in parts else almanac.lunar_months(each)
            ):
                yield almanac.lunar_date(each, month, parts.get("day", 1))
    elif "month" in parts:
        yield from (_in_month(parts, each, parts["month"]) for each in years)
    elif "days_ahead" in parts:
        yield _weekday_after(parts, today + timedelta(parts["days_ahead"]))
    elif "months_ahead" in parts:
        month_start = almanac.add_months(today, parts["months_ahead"], 1)
        yield _in_month(parts, month_start.year, month_start.month)
    elif not open_year:
        day = parts.get("day", 1)
        if "nth" in parts:
            yield _in_month(parts, year, 1 if parts["nth"] > 0 else 12)
            return
        yield date(year, 12, 31) if day == -1 else date(year, 1, 1) + timedelta(day - 1)
    elif "weeks_ahead" in parts and ("weekday" in parts or "day" not in parts):
        yield _monday(today) + timedelta(parts.get("weekday", 0), weeks=parts["weeks_ahead"])
    elif "day" in parts or "nth" in parts:
        months = (almanac.add_months(today, ahead, 1) for ahead in range(13))
        yield from (_in_month(parts, each.year, each.month) for each in months)
    elif "weekday" in parts and "shift" in parts:
        yield almanac.on_or_after(today, parts["weekday"])
    elif weekdays := parts.get("weekdays", (parts["weekday"],) if "weekday" in parts else ()):
        yield from (
            _monday(today) + timedelta(day, weeks=week) for week in range(3) for day in weekdays
        )
    elif "shift" in parts:
        yield today
    else:
        yield from (today + timedelta(ahead) for ahead in range(-1, 3))


def _lunar_month(parts: Parts) -> int | None:
    if "named" in parts:
        lunar = almanac.NAMED_DAYS[parts["named"]].lunar
        return lunar[0] if lunar else None
    return parts.get("month") if parts.get("lunar") and "year" not in parts else None


def _in_month(parts: Parts, year: int, month: int) -> date | None:
    if "nth" in parts and "day" not in parts:
        return almanac.nth_weekday(year, month, parts["weekday"], parts["nth"])
    return _weekday_after(parts, almanac.solar_date(year, month, parts.get("day", 1)))


def _weekday_after(parts: Parts, day: date | None) -> date | None:
    """Applies "the second Tuesday after", or "the Friday before", to a day."""
    if day is None or "nth" not in parts:
        return day
    weeks = parts["nth"] - 1 if parts["nth"] > 0 else parts["nth"]
    start = day + timedelta(1) if parts["nth"] > 0 else day
    return almanac.on_or_after(start, parts["weekday"]) + timedelta(weeks=weeks)


def _monday(day: date) -> date:
    return day - timedelta(day.weekday())

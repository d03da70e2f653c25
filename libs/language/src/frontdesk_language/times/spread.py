"""Words that spread a series over more weekdays or hours."""

import re
from collections.abc import Sequence

from frontdesk_language.text import Span
from frontdesk_language.times.clocks import clock_readings
from frontdesk_language.times.parts import CLOCK_KEYS, Parts, names_day, without
from frontdesk_language.times.phrases import NEARBY, Phrase, read_phrases

_INCLUDED_AFTER = re.compile(
    r"(?:和?节假日)?(?:[也都]+(?:[要得]?(?:算上?|算在内|一样|照常|照样|提醒我?|[叫喊]我?)|[是要得吃]|别落下)"
    r"|照[常样旧](?:提醒)?|不例外|在内| too| as well| included)(?![^ ,.。;!啊哈哦的])"
)
_INCLUDED_BEFORE = re.compile(r"(?:包括|包含|含|连|\b(?:including|even|plus) )$")
_MINUTES = {"minute": 1, "hour": 60}


def days_included(text: str) -> tuple[tuple[int, ...], list[Span]]:
    """The weekdays and the words of 周末也算, which say more of a repeat named before them."""
    weekdays: list[int] = []
    spans: list[Span] = []
    listed: list[Phrase] = []
    repeats = False
    for phrase in read_phrases(text):
        parts = phrase.parts
        if not repeats or parts.keys() & {"hour", "period"} or not _is_a_day(parts):
            repeats, listed = repeats or "every" in parts, []
            continue
        listed = [*listed, phrase] if phrase.link == "also" else [phrase]
        before = _INCLUDED_BEFORE.search(text, max(listed[0].start - NEARBY, 0), listed[0].start)
        after = _INCLUDED_AFTER.match(text, phrase.end)
        if before or after:
            start = before.start() if before else listed[0].start
            spans.append((start, after.end() if after else phrase.end))
            weekdays += (day for each in listed for day in _weekdays(each.parts))
    return tuple(weekdays), spans


def as_weekly(times: Sequence[Parts], also_on: Sequence[int]) -> tuple[Parts, ...]:
    """Times on weekdays, as one weekly repeat for each clock time."""
    merged: dict[object, Parts] = {}
    for parts in times:
        clock = without(parts, {"weekday", "weekdays", "more_days"})
        if not _weekdays(parts) or names_day(clock):
            merged[len(merged)] = parts
            continue
        key = tuple(clock_readings(clock))
        days = {*_weekdays(parts), *also_on, *merged.get(key, Parts()).get("weekdays", ())}
        merged[key] = Parts(every=(1, "week")) | clock | Parts(weekdays=tuple(sorted(days)))
    return tuple(merged.values())


def hours_within(phrases: Sequence[Phrase]) -> tuple[tuple[Parts, ...], list[Span]] | None:
    """The times and the words of 九点到五点每两小时."""
    window = next((p for p in phrases if "hour" in p.parts and "hour" in (p.until or ())), None)
    said = [(p, parts) for p in phrases for parts in (p.parts, p.until or Parts())]
    rates = [(p, parts) for p, parts in said if parts.get("every", (1, ""))[1] in _MINUTES]
    if not (window and window.until and rates):
        return None
    starts, ends = clock_readings(window.parts), clock_readings(window.until)
    if not (starts and ends) or (last := max(ends) if ends[0] <= starts[0] else ends[0]) >= 24 * 60:
        return None
    rate, (every, unit) = rates[0][0], rates[0][1]["every"]
    days = without(window.parts, CLOCK_KEYS | {"period"})
    if days.get("every", (1, ""))[1] in _MINUTES:
        days = without(days, {"every"})
    if not (names_day(days) or "every" in days):
        days["every"] = (1, "day")
    minutes = range(starts[0], last + 1, every * _MINUTES[unit])
    times = tuple(days | Parts(hour=m // 60, minute=m % 60, exact=True) for m in minutes)
    return (times, [window.span, rate.span]) if times else None


def _is_a_day(parts: Parts) -> bool:
    return names_day(parts) or "weekdays" in parts


def _weekdays(parts: Parts) -> tuple[int, ...]:
    if "weekday" not in parts:
        return parts.get("weekdays", ())
    return tuple((parts["weekday"] + step) % 7 for step in range(parts.get("more_days", 0) + 1))

"""The days and hours that a sentence asks for, and those of the visit that it is about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from frontdesk_events.tasks import TimeRange
from frontdesk_language.phrases import Found
from frontdesk_language.times.visit import Bound, Mention

from .hindrance import is_hindered
from .sentence import Sentence
from .terms import Cue

NOON, DUSK, EVENING = time(12), time(16), time(17)
_DAY = timedelta(days=1)
_OPPOSITE: dict[Bound | None, Bound] = {
    "before": "since",
    "by": "after",
    "after": "before",
    "since": "before",
}
_MAX_LISTED_DAYS = 62

_THOSE_DAYS = ("这几天", "那几天", "这两天", "那两天", "这些天")
"""After some days have been named, these mean them and not the coming ones."""


@dataclass(frozen=True, slots=True)
class When:
    first: date | None = None
    last: date | None = None
    """None, with a first day, leaves the end open."""
    only_days: tuple[date, ...] = ()
    closed_days: tuple[date, ...] = ()
    time_range: TimeRange | None = None
    clock: time | None = None
    after: time | None = None
    before: time | None = None
    problem: Literal["illegal", "past"] | None = None

    @property
    def names_hours(self) -> bool:
        return any((self.time_range, self.clock, self.after, self.before))

    def __bool__(self) -> bool:
        return self.names_hours or any((self.first, self.closed_days, self.problem))


ANY_TIME = When()


def read_when(sentence: Sentence, times: Sequence[Found[Mention]], *, as_wish: bool = True) -> When:
    """Later times correct earlier ones. Unless read `as_wish`, 周二去不了 names the Tuesday."""
    when, refused = When(), []
    is_afterwards = sentence.has(Cue.AFTERWARDS)
    days = {day.end: day for day in times if day.meaning.days.first}
    for found in times:
        mention = found.meaning
        if when.first and sentence.quote(found).startswith(_THOSE_DAYS):
            continue
        if as_wish and is_refused(sentence, found):
            if found.start in days and _is_day_of(days[found.start], found):
                continue  # 周四白天不行 rules out that day, and no hours of the others.
            if mention.bound not in _OPPOSITE:
                refused.append(mention)
                continue
            mention = replace(mention, bound=_OPPOSITE[mention.bound])
        elif is_afterwards and not (mention.bound or mention.days.clock):
            mention = replace(mention, bound="after")
        when = _with_hours(_with_days(when, mention, sentence.today), mention)
    for mention in refused:
        when = _without(when, mention)
    return when


def is_refused(sentence: Sentence, found: Found[Mention]) -> bool:
    return found in _refused_times(sentence)


@lru_cache(maxsize=1)
def _refused_times(sentence: Sentence) -> set[Found[Mention]]:
    """除了周二周三 and 周二和周三不行 turn down both days."""
    times = sentence.times
    openings = [at for at in range(len(times)) if not (at and _is_listed(sentence, at))]
    lists = pairwise([*openings, len(times)])
    return {time for a, b in lists if _refuses_all(sentence, a, b - 1) for time in times[a:b]}


def _refuses_all(sentence: Sentence, first: int, last: int) -> bool:
    times = sentence.times
    denied = times[first].meaning.denied or times[last].meaning.denied
    while first and _is_day_of(times[first - 1], times[first]):
        first -= 1
    while last + 1 < len(times) and _is_day_of(times[last], times[last + 1]):
        last += 1
    listed = Found(None, times[first].start, times[last].end)
    return sentence.refuses(listed, denied=denied or is_hindered(sentence, listed))


def _is_day_of(day: Found[Mention], hours: Found[Mention]) -> bool:
    """周三白天 is one time in two phrases."""
    return day.end == hours.start and bool(day.meaning.days.first and not hours.meaning.days.first)


def _is_listed(sentence: Sentence, place: int) -> bool:
    """In 不对，周一，周日我上班 the correction ends with its clause."""
    before, time = sentence.times[place - 1 : place + 1]
    is_apart = before.meaning.link == "correction" and time.start not in sentence.clause_of(
        before.start
    )
    return time.meaning.link in ("choice", "also") and not is_apart


def half_of(clock: time) -> TimeRange:
    return "MORNING" if clock < NOON else "AFTERNOON"


def shifted(clock: time, minutes: int) -> time:
    """Kept within the day."""
    moment = datetime.combine(date.min + _DAY, clock) + timedelta(minutes=minutes)
    return moment.time() if moment.day == 2 else time.max if minutes > 0 else time.min


def _with_days(when: When, mention: Mention, today: date) -> When:
    first, last, problem = mention.days.first, mention.days.last, mention.days.problem
    # A past day beside a coming one is history: 昨天开始发烧，挂明天的号.
    if problem and (problem == "illegal" or not when.first or mention.link == "correction"):
        return When(problem=problem)
    if first is None or last is None:
        return when
    bound = None if mention.days.clock or mention.period == "noon" else mention.bound
    is_added = mention.link != "correction" and when.first is not None
    if bound in ("before", "by"):
        last = max(today, first - _DAY) if bound == "before" else last
        first = when.first if is_added and when.last is None else today
    elif bound in ("after", "since"):
        first, last = min(last, date.max - _DAY) + _DAY if bound == "after" else first, None
    elif is_added and mention.link in ("choice", "also"):
        days = sorted(
            {*(when.only_days or _each_day(when.first, when.last)), *_each_day(first, last)}
        )
        return replace(when, first=days[0], last=days[-1], only_days=tuple(days))
    return replace(when, first=first, last=last, only_days=(), problem=None)


def _with_hours(when: When, mention: Mention) -> When:
    period = mention.period
    clock = mention.days.clock or (NOON if period == "noon" else None)
    if not (clock or period):
        return when
    hours = replace(when, time_range=None, clock=None, after=None, before=None)
    if clock is None and period in ("evening", "night"):
        hours = replace(hours, after=EVENING)
    elif clock is None and period == "dusk":
        hours = replace(hours, time_range="AFTERNOON", after=DUSK)
    elif clock is None:
        half: TimeRange = "AFTERNOON" if period == "afternoon" else "MORNING"
        # 上午或下午 leaves the choice open.
        is_either = mention.link in ("choice", "also") and when.time_range not in (None, half)
        bound = when.after or when.before
        if mention.link is None and bound and half_of(bound) == half:
            hours = when  # 九点以后的上午号
        hours = hours if is_either else replace(hours, time_range=half)
    elif mention.until:
        hours = replace(hours, after=clock, before=shifted(mention.until, 1))
    elif mention.bound in ("after", "since"):
        hours = replace(hours, after=clock, before=when.before)
    elif mention.bound in ("before", "by"):
        hours = replace(hours, after=when.after, before=shifted(clock, mention.bound == "by"))
    elif mention.bound == "around" or not mention.days.clock:
        reach = 30 if mention.days.clock else 90
        hours = replace(hours, clock=clock, after=shifted(clock, -reach))
        hours = replace(hours, before=shifted(clock, reach + 1))
    else:
        hours = replace(hours, clock=clock)
    halves = {half_of(hours.after or time.min), half_of(shifted(hours.before or time.max, -1))}
    if hours.clock and mention.days.clock:
        halves = {half_of(hours.clock)}
    elif mention.days.clock and period not in (None, "noon"):
        halves = {half_of(mention.days.clock)}
    if (hours.after, hours.before) in ((NOON, None), (None, NOON)) and not hours.clock:
        hours = replace(hours, after=None, before=None)
    return replace(hours, time_range=halves.pop()) if clock and len(halves) == 1 else hours


def _without(when: When, mention: Mention) -> When:
    """明天上午不行 gives up the morning, or the day if another is named."""
    first, half = mention.days.first, _with_hours(When(), mention).time_range
    if mention.period in ("evening", "night") and not mention.days.clock:
        is_other_day = first and when.first not in (None, first)
        return when if when.names_hours or is_other_day else replace(when, before=EVENING)
    if first and (half is None or when.first not in (None, first)):
        closed = _each_day(first, mention.days.last)
        if when.first in closed and when.last in closed:
            when = replace(when, first=None, last=None)
        return replace(when, closed_days=(*when.closed_days, *closed))
    if first and when.names_hours and not when.first:
        # 周三上午有课，下午吧
        when = replace(when, first=first, last=mention.days.last)
    if (clock := mention.days.clock) and not when.names_hours:
        return replace(when, after=shifted(clock, 1))  # 八点来不了
    if clock or half is None:
        return when
    if when.names_hours and when.time_range != half:
        return when
    other: TimeRange = "MORNING" if half == "AFTERNOON" else "AFTERNOON"
    return replace(when, time_range=other, clock=None, after=None, before=None)


def _each_day(first: date | None, last: date | None) -> list[date]:
    if first is None:
        return []
    return [
        first + _DAY * n for n in range(min(((last or first) - first).days, _MAX_LISTED_DAYS) + 1)
    ]

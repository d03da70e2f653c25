"""The days that a request for an appointment, or for a list of notes, is about."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Literal, cast

from frontdesk_language.text import Span, normalise
from frontdesk_language.times.clocks import clock_readings
from frontdesk_language.times.days import candidate_days, leaves_year_open
from frontdesk_language.times.parts import Parts, Period, amended, is_countdown, names_day
from frontdesk_language.times.phrases import Link, Phrase, read_phrases

Bound = Literal["before", "by", "after", "since", "around"]
"""`by` and `since` include the day named, while `before` and `after` leave it out."""

_OPENING_BOUND = re.compile(
    r"(?:(?P<before>\b(?:before|earlier than|prior to)|早于)"
    r"|(?P<by>\b(?:by|until|within|no later than)|最[晚迟]|不[晚迟]于|截止到?)"
    r"|(?P<after>\b(?:after|later than)|晚于|过了)|(?P<since>\b(?:from|starting)|从|不早于)"
    r"|(?P<around>\b(?:around|at about)|大[概约]))(?: the)? ?"
)
_CLOSING_BOUND = re.compile(
    r"(?P<around>左右|前后|附近| or so|ish\b)|(?P<before>[之以]前|(?<![午饭提])前(?![天面往台列]))"
    r"|(?P<after>[之以往过]后|(?<![午饭])后(?![天面背腰脑]))|(?P<by>[之以]内|(?<=[天周期拜])内(?![科镜])|为止)"
    r"|(?P<since>开始|(?<!早)起(?![不床来])| onwards?| or later)"
)
_BARE_HOUR = re.compile(
    r"\b(?:after|before|around|by|than) (1[0-2]|[1-9]|two|three|four|five|eight|nine|ten|eleven)"
    r"(?=$|[,.;!?]| (?:please|if|on|is|would|works|because|as|or|and|but|thanks)\b)"
)


@dataclass(frozen=True, slots=True)
class VisitDays:
    first: date | None = None
    last: date | None = None
    """Equal to `first` for one day."""
    clock: time | None = None
    problem: Literal["illegal", "past"] | None = None
    spans: tuple[Span, ...] = ()


@dataclass(frozen=True, slots=True)
class Mention:
    """One time that a sentence mentions, whether it is wanted or not."""

    span: Span = (0, 0)
    days: VisitDays = VisitDays()
    period: Period | None = None
    until: time | None = None
    """The end of a range of hours."""
    bound: Bound | None = None
    link: Link | None = None
    denied: bool = False


def mentions(text: str, now: datetime) -> list[Mention]:
    """The times that could be those of a visit, in order. Each is read in the light of the last."""
    folded, parts = normalise(text), Parts()
    found: list[Mention] = []
    for phrase in _phrases(folded):
        if not _asks(phrase.parts):
            continue
        # A time that is turned down lends nothing to the next.
        merged = amended(parts, phrase.parts)
        parts = parts if phrase.denied else merged
        days = _days(merged, phrase, now.date()) if names_day(phrase.parts) else VisitDays()
        if not clock_readings(merged):
            days = VisitDays(problem="illegal")
        clock = _clock(merged) if "hour" in phrase.parts else None
        bound, span = _bound(folded, phrase)
        found.append(
            Mention(
                span=span,
                days=VisitDays(days.first, days.last, clock, days.problem),
                period=phrase.parts.get("period"),
                until=_end_of_hours(folded, phrase) if clock else None,
                bound=bound,
                link=phrase.link or _unspoken_link(found, phrase),
                denied=phrase.denied,
            )
        )
    return found


def visit_days(text: str, now: datetime) -> VisitDays:
    """The last days asked for, from today on. Today counts even when the hour named has passed.

    A past day beside a coming one is history (昨天开始发烧，挂明天的号), and so is ignored.
    """
    today = now.date()
    phrases = [p for p in read_phrases(normalise(text)) if not p.denied and _asks(p.parts)]
    spans = tuple(phrase.span for phrase in phrases)
    parts, found = Parts(), VisitDays()
    for phrase in phrases:
        merged = amended(parts, phrase.parts)
        if names_day(phrase.parts):
            days = _days(merged, phrase, today)
            if days.problem == "past" and found.first and phrase.link != "correction":
                continue
            if phrase.link == "choice" and found.first and found.last and days.first and days.last:
                days = VisitDays(min(found.first, days.first), max(found.last, days.last))
            found = days
        parts = merged
    if not clock_readings(parts):
        return VisitDays(problem="illegal", spans=spans)
    return VisitDays(found.first, found.last, _clock(parts), found.problem, spans)


def _phrases(text: str) -> list[Phrase]:
    """With the bare hour of "after 10", which in a booking can only be a time of day."""
    phrases = list(read_phrases(text))
    for bare in _BARE_HOUR.finditer(text):
        if not any(p.start < bare.end() and bare.start() < p.end for p in phrases):
            read = read_phrases(f"at {bare[1]} o'clock")
            phrases += (Phrase(*bare.span(1), each.parts) for each in read)
    return sorted(phrases, key=lambda phrase: phrase.start)


def _unspoken_link(earlier: list[Mention], phrase: Phrase) -> Link | None:
    """周二周三 lists two days."""
    if not (earlier and earlier[-1].days.first and names_day(phrase.parts)):
        return None
    return "also" if not earlier[-1].bound and earlier[-1].span[1] == phrase.start else None


def _clock(parts: Parts) -> time | None:
    readings = clock_readings(parts) if "hour" in parts else []
    return time(*divmod(readings[0] % (24 * 60), 60)) if readings else None


def _end_of_hours(text: str, phrase: Phrase) -> time | None:
    _, between, end = text[phrase.start : phrase.end].partition(" and ")
    ends = [each.parts for each in read_phrases(f"at {end}")] if between else [phrase.until]
    return _clock(ends[0]) if ends and ends[0] else None


def _bound(text: str, phrase: Phrase) -> tuple[Bound | None, Span]:
    """The bound that stands beside the phrase, and their span together."""
    start, end = phrase.span
    found = [
        match
        for match in _OPENING_BOUND.finditer(text, max(start - 20, 0), end)
        # Inside a phrase it bounds an hour ("Friday after 3"), or nothing ("the day after next").
        if match.start() <= start <= match.end()
        or (match.start() > start and text[match.end() : match.end() + 1].isdigit())
    ]
    found += (m for m in _CLOSING_BOUND.finditer(text, start + 1, end + 10) if m.end() >= end)
    found = [match for match in found if match.start() <= end]
    if not found:
        return None, phrase.span
    bound = cast(Bound, found[0].lastgroup)
    span = min(start, found[0].start()), max(end, found[-1].end())
    # 三天后 names a day, and 三点到五点 has its own ends.
    is_own = phrase.until or ("shift" in phrase.parts and bound != "by")
    return None if is_own else bound, span


def _asks(parts: Parts) -> bool:
    """每天头疼 and 两小时前摔倒 describe the illness; 现在 alone is too common to mean today."""
    return "every" not in parts and not is_countdown(parts) and min(parts.get("shift", (0,))) >= 0


def _days(parts: Parts, phrase: Phrase, today: date) -> VisitDays:
    stretches = list(candidate_days(parts, today))
    if not (coming := [pair for pair in stretches if pair[1] >= today]):
        return VisitDays(problem="past" if stretches and not leaves_year_open(parts) else "illegal")
    first, last = coming[0]
    if phrase.until:
        ends = [end for _, end in candidate_days(phrase.until, today)]
        if not ends:
            return VisitDays(problem="illegal")
        last = next((end for end in ends if end >= first), last)
    return VisitDays(max(first, today), last)

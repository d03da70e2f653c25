"""The days that a request for an appointment, or for a list of notes, is about."""

from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Literal

from frontdesk_language.text import Span, normalise
from frontdesk_language.times.clocks import clock_readings
from frontdesk_language.times.days import candidate_days, leaves_year_open
from frontdesk_language.times.parts import Parts, amended, is_countdown, names_day
from frontdesk_language.times.phrases import Phrase, read_phrases


@dataclass(frozen=True, slots=True)
class VisitDays:
    first: date | None = None
    last: date | None = None
    """Equal to `first` for one day."""
    clock: time | None = None
    problem: Literal["illegal", "past"] | None = None
    spans: tuple[Span, ...] = ()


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
    if not (readings := clock_readings(parts)):
        return VisitDays(problem="illegal", spans=spans)
    clock = time(*divmod(readings[0] % (24 * 60), 60)) if "hour" in parts else None
    return VisitDays(found.first, found.last, clock, found.problem, spans)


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

"""The due time of a sentence: choose among its phrases, then combine."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import zip_longest
from typing import Literal

from frontdesk_language.text import Span, normalise
from frontdesk_language.times.chinese import lengths as chinese
from frontdesk_language.times.combine import Resolution, combine
from frontdesk_language.times.days import shifted
from frontdesk_language.times.english import lengths as english
from frontdesk_language.times.parts import (
    CLOCK_KEYS,
    DAY_KEYS,
    Parts,
    Shift,
    amended,
    carried_over,
    is_countdown,
    names_day,
    without,
)
from frontdesk_language.times.phrases import Phrase, is_partly_read, read_phrases

_MORNING_THINGS = re.compile(
    r"起[床来]|叫醒|闹钟|早[饭餐读会操班]|晨[跑练会]|空腹|抽血|体检|上班|上学|出门|出发"
    r"|\b(?:wake|get up|alarm|breakfast|fasting|blood test)\b"
)
_EVENING_THINGS = re.compile(
    r"晚[饭餐会宴班]|夜宵|宵夜|睡觉|下班|放学|聚餐|吃饭|电影"
    r"|\b(?:dinner|supper|bed|movie|party|drinks)\b"
)
_LATER = re.compile(
    r"推迟|推(?=[一两二三四五半\d])|延后|推后|延迟|顺延|往后(?![就都不别])|延期|晚(?=[^点了]{1,3}(?:分钟|小时|钟头)|[一两三]天)"
    r"|\b(?:postpone|delay|push|snooze|later|back)\b"
)
_EARLIER = re.compile(
    r"提前|提早|往前|早(?=[^点了晚]{1,3}(?:分钟|小时|钟头)|[一两三]天)|\b(?:earlier|forward)\b"
)
_LENGTH = re.compile(f"{chinese.LENGTH}|\\b{english.LENGTH}")
_UP_TO = re.compile(r"[到至]|\b(?:to|until|till)\b(?! (?:take|use))")
_ALIKE = ({"dawn", "early", "morning"}, {"afternoon", "dusk"}, {"dusk", "evening", "night"})
_PHRASES_WEIGHED = 6


def resolve(text: str, now: datetime, *, given: Parts | None = None) -> Resolution:
    """When the text says something is due. `now` is local, naive or aware.

    `given` is what was said before: the text overrides it and takes from it what it leaves out.
    """
    text = normalise(text)
    return _resolve(text, read_phrases(text), now, given or Parts())


def resolve_each(text: str, now: datetime, *, given: Parts | None = None) -> list[Resolution]:
    """Like `resolve`, with an answer for each time of a list: 每天早上8点和晚上8点 has two."""
    text = normalise(text)
    phrases, given = read_phrases(text), given or Parts()
    listed = [
        p
        for p, after in zip_longest(phrases, phrases[1:])
        if "also" in (p.link, after and after.link)
    ]
    if not listed:
        return [_resolve(text, phrases, now, given)]
    starts = {phrase.start for phrase in listed}
    others = [phrase for phrase in phrases if phrase.start not in starts][:_PHRASES_WEIGHED]
    resolutions = []
    for phrase in listed:
        # What comes last may cover them all: 周一和周三下午3点, "at 8am and 8pm every day".
        shared = listed[-1].parts
        if _shares_the_hour(phrase, listed[-1]):
            shared = without(shared, {"period"})
        elif phrase.parts.keys() & {"hour", "period"}:
            shared = without(shared, CLOCK_KEYS | {"period"})
        if names_day(phrase.parts) or names_day(given):
            shared = without(shared, DAY_KEYS)
        if "weekday" in phrase.parts and "hour" not in phrase.parts:
            shared = without(shared, {"weekdays"})
        resolutions.append(_resolve(text, [phrase, *others], now, given | shared))
        given = carried_over(resolutions[-1].parts)
        if phrase.parts.get("hour") == 12:
            given["leaning"] = "pm"  # 8点、12点、7点 goes on into the evening
    spans = tuple(sorted({*resolutions[0].spans, *(phrase.span for phrase in listed)}))
    return [replace(resolution, spans=spans) for resolution in resolutions]


def _shares_the_hour(first: Phrase, last: Phrase) -> bool:
    """早晚七点 is seven in the morning too."""
    return first.end == last.start and first.parts.get("period") == "early" and "hour" in last.parts


def _resolve(text: str, phrases: Sequence[Phrase], now: datetime, given: Parts) -> Resolution:
    parts, used = _choose(phrases, now)
    if not parts:
        return Resolution("none")
    parts = amended(given, parts).copy()
    leaning = _leaning(text)
    if leaning == "am" or (leaning and parts.get("hour") not in (10, 11)):
        parts["leaning"] = leaning
    resolution = combine(parts, now)
    if resolution.status == "none":
        return replace(resolution, parts=parts)
    if any(phrase.link == "choice" for phrase in used):
        resolution = Resolution("ambiguous", reason="which_one")
    elif resolution.due and any(is_partly_read(text, phrase) for phrase in used):
        resolution = Resolution("ambiguous", reason="which_day")
        parts = without(parts, DAY_KEYS)
    return replace(resolution, spans=tuple(sorted(p.span for p in used)), parts=parts)


# Each time of a list asks about the same sentence.
@lru_cache(maxsize=1)
def _leaning(text: str) -> Literal["am", "pm"] | None:
    return "am" if _MORNING_THINGS.search(text) else "pm" if _EVENING_THINGS.search(text) else None


def reschedule(text: str, due: datetime | None, now: datetime) -> Resolution:
    """A new time for something due at `due`: 改到周五 keeps the hour, 推迟一小时 counts from it."""
    if due is None:
        return resolve(text, now)
    if shift := shift_in(text):
        (sign, amount), _ = shift
        if combine(Parts(shift=amount), now).status != "resolved":
            return Resolution("illegal", reason="no_such_date")
        start = max(due, now) if sign > 0 else due
        moved = datetime.combine(shifted(start.date(), amount, sign), start.timetz())
        parts = _as_parts(moved + timedelta(seconds=sign * amount[3]))
        return replace(combine(parts, now), parts=parts)
    given = _as_parts(due)
    if due.date() < now.date() or names_day(resolve(text, now).parts):
        given = without(given, DAY_KEYS)
    return resolve(text, now, given=given)


def shift_in(text: str) -> tuple[tuple[int, Shift], Span] | None:
    """The direction and length of 推迟一小时 or "ten minutes earlier", and the length's words."""
    text = normalise(text)
    sign = -1 if _EARLIER.search(text) else 1 if _LATER.search(text) else 0
    found = _LENGTH.search(text) if sign and not _UP_TO.search(text) else None
    amount = found and (chinese.parse_length(found[0]) or english.parse_length(found[0]))
    if not (found and amount) or text.endswith(("最后", "第"), 0, found.start()):
        return None
    start = found.start() - text[: found.start()].endswith(("早", "晚"))
    return (sign, amount), (start, found.end())


def _as_parts(at: datetime) -> Parts:
    return Parts(
        year=at.year, month=at.month, day=at.day, hour=at.hour, minute=at.minute, exact=True
    )


def _choose(phrases: Sequence[Phrase], now: datetime) -> tuple[Parts, list[Phrase]]:
    """Builds one time from the phrases. Those it has no use for stay in the sentence."""
    used = [phrase for phrase in phrases if phrase.denied]
    stated = [phrase for phrase in phrases if not phrase.denied and not _is_history(phrase)]
    if not stated:
        return Parts(), []
    parts = Parts()
    for phrase in _without_background(stated, now):
        if phrase.link == "correction" or (phrase.reminds and not _adds_to(parts, phrase.parts)):
            parts = amended(parts, phrase.parts)
        elif _adds_to(parts, phrase.parts):
            parts = parts | phrase.parts
        elif phrase.link != "choice":
            continue
        used.append(phrase)
    for phrase in phrases:
        if phrase.denied and "hour" in phrase.parts and "hour" in parts:
            parts = amended(phrase.parts, parts)  # 不是明天下午三点，是四点
    return parts, used


def _is_history(phrase: Phrase) -> bool:
    """昨天的报告 and 三天前开的药 name a thing, and are no due time to refuse."""
    parts = phrase.parts
    offsets = (
        parts.get("days_ahead", 0),
        parts.get("weeks_ahead", 0),
        parts.get("months_ahead", 0),
        parts.get("years_ahead", 0),
        *parts.get("shift", ()),
    )
    return phrase.describes and "hour" not in parts and min(offsets) < 0


def _without_background(phrases: Sequence[Phrase], now: datetime) -> Sequence[Phrase]:
    """Drops what only sets the scene (周五的票, 现在) when another phrase gives the time."""
    if len(phrases) == 1:
        return phrases

    def is_background(phrase: Phrase) -> bool:
        if phrase.parts.get("shift") == (0, 0, 0, 0):
            return True
        if not any(names_day(other.parts) for other in phrases if other is not phrase):
            return False
        return phrase.describes or combine(phrase.parts, now).reason == "past"

    weighed, rest = phrases[:_PHRASES_WEIGHED], phrases[_PHRASES_WEIGHED:]
    kept = [p for p in weighed if p.link == "correction" or not is_background(p)]
    if not any(names_day(p.parts) or p.reminds or "hour" in p.parts for p in kept):
        return phrases
    return [*kept, *rest]


def _adds_to(parts: Parts, more: Parts) -> bool:
    if not parts or more.keys() == {"lead"}:
        return "lead" not in parts
    if parts.keys() == {"lead"}:
        return True
    # The same thing may be said twice, more exactly: 晚上还得吃，晚上七点.
    said: Mapping[str, object] = more
    repeated = {key for key, value in parts.items() if said.get(key) == value}
    periods = {parts.get("period"), more.get("period")}
    if "hour" in more and "hour" not in parts and any(periods <= alike for alike in _ALIKE):
        repeated.add("period")
    if "hour" in parts and "hour" in more and "period" in parts:
        return False
    if (parts.keys() & more.keys()) - repeated or not more.keys() - repeated:
        return False
    if is_countdown(parts) or is_countdown(more):
        return {"every"} in (parts.keys(), more.keys())  # 两小时后吃药，每8小时一次
    narrows = ("weeks_ahead" in parts and "weekday" in more) or (
        "day" in more and bool(parts.keys() & {"month", "months_ahead"})
    )
    return narrows or not (names_day(parts) and names_day(more))

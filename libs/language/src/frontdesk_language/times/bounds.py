"""The days that a sentence names, and whether each starts, ends or is left out of a series."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal

from frontdesk_language.text import Span
from frontdesk_language.times.days import candidate_days
from frontdesk_language.times.parts import Parts, amended
from frontdesk_language.times.phrases import NEARBY, day_phrases

Role = Literal["start", "end", "off"]

DOSING = "[吃喝打用服涂滴贴擦敷喷做泡抹测量喂换练]"
"""Verbs that a length or an end follows: 吃七天, 用到周五."""

_BEFORE: dict[Role, re.Pattern[str]] = {
    "off": re.compile(r"(?:除了|\b(?:except|but not|not)(?: on| for)? )$"),
    "end": re.compile(
        rf"(?:(?:一直|再|只|就|要)*(?:{DOSING}|服用|提醒|持续|延长|截止|直)?[到至]|截止|过了|最后一[天次回针顿]是?"
        r"|\b(?:up )?(?:until|till?|through|thru|(?:end|stop|finish)\w*(?: on| after)?"
        r"|last (?:day|dose|one)(?: is)?(?: on)?) )(?:the )?$"
    ),
    "start": re.compile(
        r"(?:[从自]|第一[次回针天]是?|下一?[次回]是|\b(?:from|as of|first (?:one"
        r"|dose)(?: is)?(?: on)?|(?:start|begin)\w*(?: on| from)?) (?:the )?)$"
    ),
}
_AFTER: dict[Role, re.Pattern[str]] = {
    "off": re.compile(
        rf"(?:那天)?(?:除外|休息|就?不(?:用提醒我?|用|提醒|需要|{DOSING})了?)(?![^ ,.。;!])"
    ),
    "end": re.compile(
        rf"(?:那天)?(?:[以之]后就?(?:不用|别|停)(?:提醒)?了?|为止|结束|截止|止(?![痛咳血泻])|就?停药?(?![到至])|{DOSING}完|是最后一天)"
    ),
    "start": re.compile(
        rf"(?:算?起(?![床来])算?|算(?![了是])|(?:是|{DOSING})第一[次回针天顿]"
        rf"|才?开始(?:{DOSING}(?![^ ,.。;]))?| on(?:wards?)?(?=$|,))"
    ),
}
_RANGE = re.compile(r" ?(?:[-~到至]|to|through|until|till) ?(?:the )?")
_LISTED = re.compile(r"[和跟与及、]?| (?:and|or) ")


@dataclass(frozen=True, slots=True)
class NamedDays:
    span: Span
    """With the words that gave it its role."""
    parts: Parts
    role: Role | None
    first: date | None
    """None when there is no such date."""
    last: date | None

    @property
    def weekdays(self) -> tuple[int, ...]:
        """Those of 周三 or 周末, which name no week; else none."""
        if self.parts.keys() - {"more_days"} != {"weekday"}:
            return ()
        count = self.parts.get("more_days", 0) + 1
        return tuple((self.parts["weekday"] + step) % 7 for step in range(count))


def named_days(text: str, today: date) -> list[NamedDays]:
    """`text` is normalised. Each day is its first reading that has not passed, if there is one."""
    found: list[NamedDays] = []
    phrases = day_phrases(text)
    for index, phrase in enumerate(phrases):
        floor = found[-1].span[1] if found else 0
        start, end, parts = phrase.start, phrase.end, phrase.parts
        role: Role | None = None
        # In 吃到3号就不用了, the word before the day decides.
        opened = {
            each: words.search(text, max(floor, start - NEARBY), start)
            for each, words in _BEFORE.items()
        }
        for each in sorted(opened, key=lambda each: not opened[each]):
            before, after = opened[each], _AFTER[each].match(text, end)
            if before or after:
                role, start = each, before.start() if before else start
                end = after.end() if after else end
                break
        since = today
        if index and _LISTED.fullmatch(text, phrases[index - 1].end, phrase.start):
            if found[-1].role == "off" and role is None:  # 除了周六周日
                role, start = "off", found[-1].span[1]
            elif role == "off" and found[-1].role is None:  # 周六周日除外
                found[-1], start = replace(found[-1], role="off"), found[-1].span[1]
        if index and _RANGE.fullmatch(text, phrases[index - 1].end, phrase.start):
            opening = found.pop()
            span = opening.span[0], phrases[index - 1].end
            found.append(NamedDays(span, opening.parts, "start", opening.first, opening.last))
            role, start, since = "end", span[1], opening.first or today
            parts = amended(opening.parts, parts)
        elif role == "end" and found and found[-1].role == "start" and "weekday" in parts:
            since = found[-1].first or today
        found.append(NamedDays((start, end), parts, role, *_reading(parts, since)))
    return found


def _reading(parts: Parts, since: date) -> tuple[date | None, date | None]:
    """A date that passed within a month is that one, and not next year's."""
    readings = list(candidate_days(parts, since))
    floor = since - timedelta(30) if "month" in parts else since
    return next((r for r in readings if r[1] >= floor), readings[-1] if readings else (None, None))

"""From tokens to phrases: which time words belong together, and how each stands to the others."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from typing import Literal

from frontdesk_language.text import Span
from frontdesk_language.times.chinese import CHINESE
from frontdesk_language.times.chinese.words import COUNTER
from frontdesk_language.times.english import ENGLISH
from frontdesk_language.times.grammar import Token
from frontdesk_language.times.parts import (
    CLOCK_KEYS,
    Parts,
    amended,
    is_countdown,
    names_day,
    without,
)

Link = Literal["range", "choice", "also", "correction"]

_THOSE_DAYS = "[这那][两二三四五2-5][天日]|[两三]天(?=[都早晚上中下])"
_GLUE = re.compile(
    rf"(?:[ ,.()@-]|的|在|那天|当天|这天|{_THOSE_DAYS}|大概|大约"
    r"|\b(?:at|on|in|of|the|by|for|around|about|from)\b)*"
)
_LINKS: dict[Link, re.Pattern[str]] = {
    "range": re.compile(r"^ ?(?:到|至|-|~|to|till?|until|through|thru) ?$"),
    "choice": re.compile(r"^(?:好|合适|方便)?[呢啊]?[ ,]*(?:或者?是?|还是|/|or(?: on| at)?) ?$"),
    "also": re.compile(r"^ ?(?:和|与|及|以及|跟|、|,?还有|,? ?and(?: at| on)?) ?$"),
    "correction": re.compile(
        r"不对|错了|不不|[哦啊呃哎噢诶]不|[, ]不[, 是]|改[成到为在]|换[成到]"
        r"|应该是|我是说|还是|算了|而是"
        r"|\b(?:no|sorry|actually|i meant?|make (?:it|that)|rather|wait|scratch that)\b"
    ),
}
_CORRECTS = re.compile(
    r"(?:不对|说错了|我是说|\b(?:i meant?|make (?:it|that)))[ ,是]*(?:at |on )?$"
)
"""A correction that comes long after the time that it corrects."""
_DENIED_BEFORE = re.compile(
    r"(?:不是|不要|别在|(?:别|不要)(?:给我)?[弄设搞定记]成"
    r"|(?<![分特告区个])别|不在|除了|\b(?:not|except|can't do"
    r"|cannot do)(?: on| at)? )$"
)
_DENIED_AFTER = re.compile(
    r"我?[都也就]?(?:不行|不可以|不方便|没空|没时间|来不了|去不了|\w不了了|不了|就算了|来不及|赶不上|起不来)"
    r"| (?:doesn't|does not|won't) work| is(?:n't| not| no) (?:good|ok|possible)"
)
_AS_WELL = re.compile(
    rf"也(?:要|得|提醒|叫|喊|来)|[再还][要得]?(?:提醒我?|[叫喊]我)?\w?一{COUNTER}"
    r"| (?:too|as well|again)(?=$|[,.])"
)
_ONE_DOSE = re.compile(rf"(?:提醒我?|[叫喊]我|\w)?[一两半](?:{COUNTER}|[片粒颗袋包滴])[ ,、]*")
_A_MEAL = re.compile("[ ,、]*[午中晚][饭餐]")
"""Between two hours it makes them a list: 八点一回晚上八点一回."""
_BY_DATE = ("month", "year")
_DESCRIBES = re.compile(r"[\u4e00-\u9fff]?的(?!时候)|'s\b")
_REMINDS_AFTER = re.compile(r"(?:的时候|左右|再|记得|请| )*(?:提醒|叫我|喊我|通知我|remind\b)")
_REMINDS_BEFORE = re.compile(r"(?:提醒我|remind me)(?: at| on)? ?$")
_OPENS = re.compile(
    r"(?:(?<![现正存实])在|(?<![关对由])于|从|大概|大约|最晚|截止到?|\(|@ ?"
    r"|\b(?:(?:at|on|by|in|for|from|before|around|about|due|until|starting|this|next|the|end of"
    r"|early|late) ){1,3})$"
)
_CLOSES = re.compile(
    rf"(?:的时候|那天|当天|{_THOSE_DAYS}|左右|假期|(?<=\d)分|[之以][前后内]|前(?![往台面])|开始|\)"
    r"| (?:sharp|approximately|or so)\b)*"
)
_UNREAD_BEFORE = re.compile(
    r"(?:\b(?:(?:weekend|week|eve|(?<!the )(?<!time )day) of|(?:second|next) to) (?:the )?"
    r"|倒数|(?<!北京)(?<!中国)(?:纽约|伦敦|东京|巴黎|悉尼|[美英德法]国|美[东西]|日本|当地)时间)$"
)
_UNREAD_AFTER = re.compile(
    r" (?:[ecmp][sd]t|utc|gmt|bst|cet|(?:eastern|pacific|central) time"
    r"|(?:next|this) (?:quarter|spring|summer|autumn|fall|winter))\b"
    r"|的?第[一二三四1-4]个?(?:周|星期)(?![一二三四五六日天])"
)
_STRONG_TOGETHER = (
    {"month", "year"},
    {"month", "day"},
    {"weekday", "day"},
    {"weekday", "hour"},
    {"year", "day"},
    {"lunar", "day"},
    {"period", "weekday"},
)
_NOT_SECOND_SPACE = re.compile(r"[^ ]|(?<! ) ")
NEARBY = 24
"""How many characters before a phrase may hold words about it."""


@dataclass(slots=True)
class Phrase:
    """Time words that stand side by side and say one thing."""

    start: int
    end: int
    parts: Parts
    link: Link | None = None
    """How it follows the phrase before."""
    until: Parts | None = None
    """The end of a range that starts here."""
    denied: bool = False
    """明天不行."""
    describes: bool = False
    """周五的票: it tells which thing, and perhaps not when."""
    reminds: bool = False
    """It stands next to "remind me"."""

    @property
    def span(self) -> Span:
        return self.start, self.end


# One turn reads the same sentence several times over.
@lru_cache(maxsize=16)
def read_phrases(text: str) -> Sequence[Phrase]:
    """The time phrases of normalised text, in order. They are shared, so never alter one."""
    phrases: list[Phrase] = []
    for phrase in _side_by_side(text, _tokens(text)):
        previous = phrases[-1] if phrases else None
        floor = previous.end if previous else 0
        if previous and len(gap := text[floor : phrase.start]) <= NEARBY:
            phrase.link = next((link for link, words in _LINKS.items() if words.search(gap)), None)
            if phrase.link == "choice" and _gives_the_hour(previous.parts, phrase.parts, gap):
                phrase.link = None
            if _A_MEAL.fullmatch(gap) and "hour" in phrase.parts:
                phrase.parts = Parts(period="evening" if "晚" in gap else "noon") | phrase.parts
            if not phrase.link and _is_listed(previous.parts, phrase.parts, gap):
                phrase.link = "also"
        elif previous and _CORRECTS.search(text, phrase.start - NEARBY, phrase.start):
            phrase.link = "correction"
        if previous and not phrase.link and "hour" in phrase.parts:
            phrase.link = "also" if _AS_WELL.match(text, phrase.end) else None
        if previous and phrase.link == "range":
            previous.until, previous.end = amended(previous.parts, phrase.parts), phrase.end
            # In "3:00 to 5:00 tomorrow" the day comes last and covers both ends.
            if not names_day(previous.parts):
                previous.parts = without(phrase.parts, CLOCK_KEYS | {"period"}) | previous.parts
            continue
        before = text[max(floor, phrase.start - NEARBY) : phrase.start]
        phrase.denied = bool(_DENIED_BEFORE.search(before) or _DENIED_AFTER.match(text, phrase.end))
        phrase.describes = bool(_DESCRIBES.match(text, phrase.end))
        phrase.reminds = not phrase.describes and bool(
            _REMINDS_AFTER.match(text, phrase.end)
            or (_REMINDS_BEFORE.search(before) and not (previous and previous.reminds))
        )
        if opening := _OPENS.search(before):
            phrase.start -= len(opening[0])
        phrases.append(phrase)
    for phrase, limit in zip(phrases, [*(p.start for p in phrases[1:]), len(text)], strict=False):
        if closing := _CLOSES.match(text, phrase.end, limit):
            phrase.end = closing.end()
    return phrases


def day_phrases(text: str) -> list[Phrase]:
    """Only the words that name days, each apart from any clock or repeat beside it."""
    tokens = [t for t in _tokens(text) if names_day(t.parts) and not is_countdown(t.parts)]
    monthly = {t.end for t in _tokens(text) if t.parts.get("every", (1, ""))[1] in _BY_DATE}
    return [phrase for phrase in _side_by_side(text, tokens) if phrase.start not in monthly]


def _gives_the_hour(first: Parts, second: Parts, gap: str) -> bool:
    """改到周五，还是八点 keeps the hour, and offers no choice."""
    is_a_day = names_day(first) and not first.keys() & {"hour", "period"}
    return "还是" in gap and is_a_day and not names_day(second)


def _is_listed(first: Parts, second: Parts, gap: str) -> bool:
    """每天早晚 and 8点，12点 are lists with no "and". 3点，2点半 is not one."""
    if (
        (_ONE_DOSE.fullmatch(gap) or _A_MEAL.fullmatch(gap))
        and "hour" in first
        and "hour" in second
    ):
        return True
    if gap.strip(" ,") not in ("", "at"):
        return False
    if names_day(second):  # 周二周四 and 6号7号
        is_later = first.get("weekday", 7) < second.get("weekday", 0) or first.get(
            "day", 32
        ) < second.get("day", 0)
        return is_later and not first.keys() & {"hour", "period"}
    if "hour" in first and "hour" in second:
        is_later = second["hour"] > first["hour"] or first["hour"] == 12
        return is_later or bool(second.keys() & {"period", "exact"})
    return "period" in first and "period" in second and "hour" not in first


def is_partly_read(text: str, phrase: Phrase) -> bool:
    """Whether words that no rule reads change its meaning, as a time zone does."""
    return bool(
        _UNREAD_BEFORE.search(text, max(phrase.start - NEARBY, 0), phrase.start)
        or _UNREAD_AFTER.match(text, phrase.end)
    )


@lru_cache(maxsize=16)
def _tokens(text: str) -> list[Token]:
    if "  " in text:  # rules are written with single spaces
        kept = [match.start() for match in _NOT_SECOND_SPACE.finditer(text)]
        squeezed = _tokens("".join(text[index] for index in kept))
        return [Token(kept[t.start], kept[t.end - 1] + 1, t.parts) for t in squeezed]
    found = [*ENGLISH.scan(text), *(() if text.isascii() else CHINESE.scan(text))]
    tokens: list[Token] = []
    for token in sorted(found, key=lambda token: (token.start, -token.end)):
        if not tokens or token.start >= tokens[-1].end:
            tokens.append(token)
    return [token for token in tokens if token.parts]


def _side_by_side(text: str, tokens: list[Token]) -> list[Phrase]:
    phrases: list[Phrase] = []
    for token, after in zip_longest(tokens, tokens[1:]):
        last = phrases[-1] if phrases else None
        if last and "hour" in last.parts and _opens_the_next(text, token, after):
            last = None
        if last and _GLUE.fullmatch(text, last.end, token.start) and _fit(last.parts, token.parts):
            both_weak = "weak" in last.parts and "weak" in token.parts
            last.parts, last.end = last.parts | token.parts, token.end
            if not both_weak or any(pair <= last.parts.keys() for pair in _STRONG_TOGETHER):
                last.parts.pop("weak", None)
        else:
            phrases.append(Phrase(token.start, token.end, token.parts.copy()))
    return [phrase for phrase in phrases if "weak" not in phrase.parts]


def _opens_the_next(text: str, token: Token, after: Token | None) -> bool:
    """The 下午 of 十二点下午四点 goes with the hour after it, and that of 下午那次 with neither."""
    if token.parts.keys() != {"period"} or text[token.start].isascii():
        return False
    has_hour = after is not None and after.start == token.end and "hour" in after.parts
    return has_hour or text.startswith(("那", "照", "不", "也"), token.end)


def _fit(first: Parts, second: Parts) -> bool:
    if (0, 0, 0, 0) in (first.get("shift"), second.get("shift")):
        return False
    if is_countdown(first) and "weak" not in first and "weak" in second:
        return False
    if "days_ahead" in first and "day" in second and "weak" in second:
        return False
    shared = first.keys() & second.keys() - {"weak", "lunar"}
    if shared == {"period"} and "hour" not in first:  # 今晚晚上8点 says the evening twice
        return first["period"] == second["period"] or second["period"] == "night"
    return not shared

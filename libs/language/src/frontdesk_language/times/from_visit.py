"""Words that count from a booked visit: 看病前一天, 当天, 看完的第二天, "an hour before"."""

import re
from dataclasses import dataclass
from itertools import pairwise

from frontdesk_language.numerals import CHINESE_NUMBER, parse_number
from frontdesk_language.sieve import Sieved
from frontdesk_language.text import Span
from frontdesk_language.times.bounds import DOSING
from frontdesk_language.times.chinese import lengths as chinese
from frontdesk_language.times.english import lengths as english
from frontdesk_language.times.parts import Parts, Shift

_A_DAY = (0, 1, 0, 0)
_VISIT_ZH = (
    "就诊|就医|看完?病|看诊|门诊|复诊|复查|面诊|看完?(?:医生|大夫|牙)|预约|去医院|挂号|产检|[这那]个号"
    r"|看完?\w{1,4}科|\w{1,4}科(?=的?看完|[的那前头当])|看完"
)
_VISIT_EN = r"(?:my|the|his|her|our|that|this) (?:[\w']+ ){0,3}?(?:appointment|visit|check-?up)\b"
_NAMES_A_VISIT = re.compile(f"{_VISIT_ZH}|appointment|visit|check-?up")
_THE_VISIT = f"(?:去?(?:{_VISIT_ZH})){{1,2}}"
_WORDS = Sieved(
    rf"(?P<up_to>(?:一直|直)\w?到|{DOSING}到|提醒到|\b(?:until|till|through) )?(?:"
    rf"(?:{_THE_VISIT}的?之?|(?<![提之目以睡饭餐觉]))(?:前|头(?=一?[天晚]))的?"
    rf"(?:(?P<eve>一?晚|夜)上?|(?P<length>{chinese.LENGTH})|(?<=头)(?P<day>天)|(?P<prior>那天))"
    rf"|{_THE_VISIT}(?:完|结束|回来)?了?(?:[之以]?后)?的?"
    rf"(?:第(?P<nth>{CHINESE_NUMBER})天|(?P<next>次日|隔天)"
    rf"|(?<=后)(?P<after>{chinese.LENGTH})|过?(?P<later>{chinese.LENGTH})[之以]?后)"
    rf"|距?离{_THE_VISIT}还[有剩差](?P<left>{chinese.LENGTH})(?:的时候)?"
    rf"|(?:{_THE_VISIT})?的?(?:当天|那天|当日)(?:为止)?|\b(?:on )?(?:that|the same) day\b"
    r"|\bthat(?= (?:morning|afternoon|evening))"
    rf"|(?:(?:on )?the (?P<unit>night|evening|day)|(?P<span>{english.LENGTH})) before"
    rf"(?:hand| {_VISIT_EN}| it\b|(?= at | to | and |[,.]|$))"
    rf"|(?:(?:on )?the (?P<next_en>day)|(?P<since>{english.LENGTH})) after {_VISIT_EN}"
    rf"|(?:\b(?:on )?the day )?\bof {_VISIT_EN}"
    rf"|(?(up_to)(?:{_THE_VISIT}(?P<short>之?前)?(?:为止)?|{_VISIT_EN})|(?!)))"
)
_BETWEEN = re.compile(r"[,、;和跟]|还有|以及|\band\b")


@dataclass(frozen=True, slots=True)
class FromVisit:
    span: Span
    parts: Parts
    """A lead below zero is a time after the visit."""
    is_named: bool
    """当天 and 前一天 alone may count from any day."""
    is_end: bool
    """A series goes on until then."""


def names_a_visit(text: str) -> bool:
    return bool(_NAMES_A_VISIT.search(text))


def from_visit(text: str) -> list[FromVisit]:
    """Each such time in normalised text."""
    found = []
    for words in _WORDS.finditer(text):
        is_named, parts = names_a_visit(words[0]), _parts(words)
        # 前三天 and 前半小时 by themselves are mostly the start of a course or of a meal.
        is_long = words["length"] and parts["lead"] != _A_DAY and not names_a_visit(text)
        if not is_long:
            found.append(FromVisit(words.span(), parts, is_named, bool(words["up_to"])))
    return found


def each_apart(text: str, found: list[FromVisit]) -> list[Span]:
    """The words of each: 前一天晚上八点 and 当天早上八点."""
    cuts = [0]
    for one, two in pairwise(found):
        joins = list(_BETWEEN.finditer(text, one.span[1], two.span[0]))
        cuts.append(joins[-1].end() if joins else two.span[0])
    return list(zip(cuts, [*cuts[1:], len(text)], strict=True))


def _parts(words: re.Match[str]) -> Parts:
    if words["eve"] or words["unit"] in ("night", "evening"):
        return Parts(lead=_A_DAY, period="evening")
    if before := words["length"] or words["span"] or words["left"]:
        return Parts(lead=_length(before))
    if words["unit"] or words["day"] or words["prior"] or words["short"]:
        return Parts(lead=_A_DAY)
    if after := words["after"] or words["later"] or words["since"]:
        months, days, workdays, seconds = _length(after)
        return Parts(lead=(-months, -days, -workdays, -seconds))
    if words["nth"] or words["next"] or words["next_en"]:
        # The day of the visit is the first.
        return Parts(lead=(0, 1 - max(parse_number(words["nth"] or "2") or 2, 2), 0, 0))
    return Parts()


def _length(words: str) -> Shift:
    return chinese.parse_length(words) or english.parse_length(words) or (0, 0, 0, 0)

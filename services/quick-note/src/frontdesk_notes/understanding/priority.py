"""1 important and urgent, 2 important, 3 minor and simple, 4 minor and laborious."""

import re
from datetime import datetime, timedelta

from frontdesk_language.sieve import Sieved
from frontdesk_language.text import normalise

_SOON = timedelta(hours=48)
_NOT = r"(?:不是?[太很怎么]{0,2}|\b(?:not|isn't) (?:very |that |so )?)"
_RELAXED = re.compile(rf"{_NOT}(?:紧急|着?急(?![诊症救])|urgent)|\bno (?:rush|hurry)\b")
_MINOR = re.compile(
    rf"{_NOT}(?:重要|要紧|important)|有空再?|低优先级|优先级低|\b(?:unimportant|low priority)\b"
)
_URGENT = re.compile(
    r"紧急(?!联系)|加急|[很特挺]急|急事|尽快|^急[:,! ]|(?:最高|高)优先级|优先级最?高"
    r"|\b(?:urgent(?:ly)?(?! care)|asap|(?:high|top) priority)\b"
)
_IMPORTANT = re.compile(r"重要|要紧|务必|\b(?:important|critical)\b")
_LABORIOUS = re.compile(r"[很挺太较]麻烦|费时|费事|耗时|\b(?:time-consuming|tedious)\b")

_LABEL = "|".join(p.pattern for p in (_RELAXED, _MINOR, _URGENT, _IMPORTANT, _LABORIOUS))
PRIORITY_WORDS = Sieved(
    r"(?:(?:这个|这件?事)?(?:很|非常|特别|十分|比较)?"
    r"|\b(?:it's |it is |this is )?(?:very |really )?)"
    rf"(?:{_LABEL})(?:(?:且|又|但是?|也?很|,? (?:and|but) )(?:{_LABEL}))?(?:的事)?"
    r"(?=$|记得|别忘|提醒|[ ]*[,.。:;!、)])"
)
"""A priority said as a label, which is no part of a title; 重要会议 keeps its words."""


def stated_priority(text: str) -> int | None:
    """The priority that the person's words give, if any."""
    folded, relaxed = _RELAXED.subn(" ", normalise(text))
    folded, minor = _MINOR.subn(" ", folded)
    if _URGENT.search(folded) and not minor:
        return 1
    if _IMPORTANT.search(folded):
        return 2
    if relaxed or minor:
        return 4 if _LABORIOUS.search(folded) else 3
    return None


def priority_of(stated: int | None, due: datetime | None, now: datetime, *, repeats: bool) -> int:
    """The stated priority, else one by the due time. A routine is never urgent."""
    if stated is not None:
        return stated
    if due is None:
        return 3
    return 1 if due - now <= _SOON and not repeats else 2

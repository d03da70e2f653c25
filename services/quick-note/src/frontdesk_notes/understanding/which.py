"""Which stored notes some words point at."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import pairwise
from operator import itemgetter

from frontdesk_language.clauses import clause_spans
from frontdesk_language.ordinals import find_ordinals
from frontdesk_language.phrases import tokenise
from frontdesk_language.text import Span, blanked, normalise
from frontdesk_language.times import Parts, named_days
from frontdesk_language.times.phrases import read_phrases
from frontdesk_notes.understanding.scope import acting_clauses, says_what_stays
from frontdesk_notes.understanding.words import amounts, has, unread

_ENDING = re.compile(r"(?<=[a-z]{3})(?:ing|ed|e?s|e)$")
_MEDICINE = "药"
_SAME = {"拿": "取", "领": "取", "测": "量", "bought": "buy", "paid": "pay", "sent": "send"} | {
    word + plural: _MEDICINE
    for word in ("pill", "tablet", "med", "medicine", "medication")
    for plural in ("", "s")
}
_PERIOD_HOURS = {
    **dict.fromkeys(("dawn", "early", "morning"), range(12)),
    "noon": range(11, 15),
    "afternoon": range(12, 19),
    **dict.fromkeys(("dusk", "evening"), range(17, 24)),
    "night": range(20, 24),
}


@dataclass(frozen=True, slots=True)
class Which:
    """The words that say which note. With none of them, the note last spoken of is meant."""

    words: str = ""
    """Runs of words that may be in its title, parted by commas."""
    positions: tuple[int, ...] = ()
    """In the list last shown, from 1; -1 is the last."""
    first: date | None = None
    last: date | None = None
    everything: bool = False
    hours: tuple[int, ...] = ()
    """The hours of the day that 下午那个 or 9点的 allows."""
    roundabout: bool = False
    """除了第一个 and 第一个是几点 name a note that may not be meant, so the person is asked."""
    letters: str = field(default="", compare=False)
    """Lone characters. They are mostly noise, but may be all that is left of 喝水 or 他汀."""
    asides: tuple[str, ...] = field(default=(), compare=False)
    """Those of the names that stand in no clause with the verb. They count if no other does."""

    @property
    def is_latest(self) -> bool:
        return self == Which()

    @property
    def names(self) -> list[str]:
        return self.words.split(",") if self.words else []


@dataclass(frozen=True, slots=True)
class Fit:
    """How well a title fits the words."""

    score: float = 0
    plain: bool = False
    """Beyond doubt. 吃中药 says more than 吃药, and 西药 is not 去西院取药."""
    names: frozenset[str] = frozenset()
    whole: bool = False
    """The title's whole name is among the words."""


def read_which(text: str, now: datetime, read: Iterable[Span] = ()) -> Which:
    """`read` are the words that say something else, such as the new time."""
    acting, whole = acting_clauses(text), normalise(text)
    text = blanked(whole, read)
    others = sorted({*clause_spans(whole)} - {*acting})
    tokens, phrases = tokenise(text), read_phrases(text)
    places = find_ordinals(tokens)
    spans = [(tokens[place.start].start, tokens[place.end - 1].end) for place in places]
    days = named_days(text, now.date())
    known = [*spans, *amounts(text), *(p.span for p in phrases), *(d.span for d in days)]
    names, own = unread(text, known), unread(text, [*known, *others])
    # A lone character among other words is more likely noise than a name.
    letters = "".join(name for name in names if len(name) == 1 and not name.isascii())
    names = [n for n in names if len(n) > 1 or n == _MEDICINE] or names[: len(names) == 1]
    everything = has(blanked(text, others), "everything", "clear")
    is_the_rest = has(blanked(text, others), "the_rest") and not own
    if (has(text, "excepting") or says_what_stays(text)) and (places or everything or is_the_rest):
        return Which(roundabout=True)
    if everything and not unread(text[: acting[-1][1]], known):
        names = []  # 全清了，我想重新弄
    if places:
        return Which(positions=tuple(p.meaning for p in places), roundabout=bool(names))
    # What follows the verb's clause with words of its own is a reason: 停了吧，晚上不疼了.
    reasons = [(a, b) for a, b in others if a > acting[-1][0] and unread(text[a:b])]
    days = [day for day in days if _is_within(day.span, acting)] or days
    clocks = [p for p in phrases if hours_of(p.parts) and not _is_within(p.span, reasons)]
    clocks = [phrase for phrase in clocks if _is_within(phrase.span, acting)] or clocks
    first = min((day.first for day in days if day.first), default=None)
    last = max((day.last for day in days if day.last), default=None)
    hours = sorted({hour for phrase in clocks for hour in hours_of(phrase.parts)})
    plain = set() if says_what_stays(text) else set(own)
    asides = tuple(name for name in names if name not in plain)
    return Which(",".join(names), (), first, last, everything, tuple(hours), False, letters, asides)


def _is_within(span: Span, clauses: Sequence[Span]) -> bool:
    place = bisect_right(clauses, span[0], key=itemgetter(0))
    return place > 0 and span[0] < clauses[place - 1][1]


def hours_of(parts: Parts) -> tuple[int, ...]:
    hours = _PERIOD_HOURS.get(parts.get("period", ""), range(24))
    if "hour" not in parts:
        return tuple(hours) if "period" in parts else ()
    if "exact" in parts:
        return (parts["hour"],)
    return tuple(hour for hour in hours if hour % 12 == parts["hour"] % 12)


def fit(which: Which, title: str) -> Fit:
    held = terms_of(title)
    own = terms_of(",".join(unread(title, amounts(title))))
    score, plain, names = 0.0, True, set()
    for name in which.names:
        said = terms_of(name)
        shared = [term for term in said if term in held]
        has_word = any(len(term) > 1 for term in shared) or set(pairwise(said)) & set(
            pairwise(held)
        )
        if shared == said and (has_word or len(said) == 1 or held[0] in said):
            score += len("".join(said)) + (set(said) == set(own)) / 4
        elif has_word or (own and set(own) <= set(said)):
            score, plain = score + len("".join(shared)) - 1 / 2, False
        else:
            continue
        names.add(name)
    # In 钙片的药, the word for any medicine does not make up for the name that is missing.
    is_generic = all(terms_of(name) == [_MEDICINE] for name in names)
    plain = plain and not (is_generic and len(names) < len(which.names))
    whole = len("".join(own)) > 1 and any("".join(own) in "".join(terms_of(n)) for n in names)
    # The 那 of 依那普利 is a known word, and leaves a lone character before it.
    whole |= len(own) > 2 and any(set(own) <= {*terms_of(n), *which.letters} for n in names)
    return Fit(score, plain, frozenset(names), whole)


def share_a_name(one: str, other: str) -> bool:
    """Whether either title says all that the other does."""
    first, second = ({*terms_of(",".join(unread(t, amounts(t))))} for t in (one, other))
    return first <= second or second <= first


def is_spelt_by(which: Which, title: str) -> bool:
    own = terms_of(",".join(unread(title, amounts(title))))
    return bool(own) and set(own) <= set(which.letters)


def is_any_medicine(title: str) -> bool:
    return terms_of(",".join(unread(title))) == [_MEDICINE]


def terms_of(words: str) -> list[str]:
    texts = (token.text for token in tokenise(words) if token.text.isalnum())
    return [_ENDING.sub("", _SAME.get(text, text)) for text in texts]

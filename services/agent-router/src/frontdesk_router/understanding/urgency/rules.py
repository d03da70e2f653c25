"""The clinicians' rules: signs by kind of danger, and what shows that one is not present now."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, model_validator

from frontdesk_language.data_files import Data
from frontdesk_language.phrases import expand
from frontdesk_language.spelling import Spelling
from frontdesk_language.text import Span
from frontdesk_router.understanding.urgency.assessment import Assessment
from frontdesk_router.understanding.urgency.patterns import AnyOf, Lexicon, Pattern
from frontdesk_router.understanding.urgency.reading import Reading

Reach = Literal["beside", "clause", "onward", "backward", "turn"]
Leaves = Literal["caution", "nothing"]

_BEFORE, _AFTER = 7, 2
"""How far from a sign words may begin and be beside it, in characters or English words."""


def _in_brackets(given: object) -> object:
    """Lists add up across files. Bare text would silently replace the built-in signs."""
    if isinstance(given, str):
        raise ValueError('write it in square brackets, as ["a phrase; another"]')
    return given


Listings = Annotated[tuple[str, ...], BeforeValidator(_in_brackets)]


class KindData(Data):
    emergency: Listings = ()
    caution: Listings = ()
    raised_by: Listings = ()
    """Anywhere in the turn, these make one of its cautions an emergency."""
    despite: tuple[str, ...] = ()
    """Excuses that do not apply to this kind."""


class ExcuseData(Data):
    reach: Reach
    leaves: Leaves
    words: Listings
    unless: Listings = ()
    only: tuple[str, ...] = ()
    """The kinds that it applies to, if not all."""


class AnswersData(Data):
    not_urgent: Listings
    doubt: Listings
    urgent: Listings
    worse: Listings


class RulesData(Data):
    relapse: Listings
    pressing: Listings
    by_sound: Listings
    excuses: dict[str, ExcuseData]
    answers: AnswersData
    kinds: dict[str, KindData]

    @model_validator(mode="after")
    def _kinds_and_excuses_name_each_other(self) -> Self:
        for name, kind in self.kinds.items():
            if unknown := sorted(set(kind.despite) - set(self.excuses)):
                raise ValueError(f"kind {name} names no such excuse: {unknown[0]}")
        for name, excuse in self.excuses.items():
            if unknown := sorted(set(excuse.only) - set(self.kinds)):
                raise ValueError(f"excuse {name} names no such kind: {unknown[0]}")
        return self


@dataclass(frozen=True, slots=True)
class _Excuse:
    reach: Reach
    leaves: Leaves
    words: Pattern
    unless: Pattern
    only: Sequence[str]


@dataclass(frozen=True, slots=True)
class _Kind:
    emergency: Pattern
    caution: Pattern
    raised_by: Pattern
    despite: Sequence[str]


class Rules:
    def __init__(self, data: RulesData, lexicon: Lexicon) -> None:
        compiled = lexicon.compile
        self.lexicon = lexicon
        self.spelling = Spelling(expand("\n".join(data.by_sound)))
        self.not_urgent = compiled(data.answers.not_urgent)
        self.doubt = compiled(data.answers.doubt)
        self.urgent = compiled((*data.answers.urgent, *data.answers.doubt))
        self.worse = compiled((*data.answers.worse, *data.relapse))
        self.pressing = compiled(data.pressing)
        self._relapse = compiled(data.relapse)
        self._excuses = {
            name: _Excuse(
                each.reach, each.leaves, compiled(each.words), compiled(each.unless), each.only
            )
            for name, each in data.excuses.items()
        }
        self._kinds = {
            name: _Kind(
                compiled(kind.emergency),
                compiled(kind.caution),
                compiled(kind.raised_by),
                kind.despite,
            )
            for name, kind in data.kinds.items()
        }
        self._signs = AnyOf([s for k in self._kinds.values() for s in (k.emergency, k.caution)])

    def assess(self, reading: Reading) -> Assessment:
        emergencies, lowered, cautions = [], [], []
        possible = reading.candidates(self._signs)
        for name, kind in self._kinds.items():
            if kind.emergency not in possible and kind.caution not in possible:
                continue
            grave, lesser = reading.spans(kind.emergency), reading.spans(kind.caution)
            if lesser and reading.spans(kind.raised_by):
                grave += lesser
            left = list(self._left(reading, grave, name))
            if any(not excuses for excuses in left):
                emergencies.append(name)
            elif any("nothing" not in excuses for excuses in left):
                lowered.append(name)
            elif self.unexcused(reading, lesser, name):
                cautions.append(name)
        return Assessment(tuple(emergencies), (*lowered, *cautions))

    def unexcused(self, reading: Reading, spans: Sequence[Span], kind: str) -> list[Span]:
        """The spans that would still deserve a caution at least."""
        left = zip(spans, self._left(reading, spans, kind), strict=True)
        return [span for span, excuses in left if "nothing" not in excuses]

    def _left(self, reading: Reading, spans: Sequence[Span], kind: str) -> Iterator[set[Leaves]]:
        """For each span, what its excuses leave of it. Empty if it has none."""
        if not spans:
            return
        despite = self._kinds[kind].despite if kind in self._kinds else ()
        excuses = [
            (excuse, words, reading.spans(excuse.unless))
            for name, excuse in self._excuses.items()
            if name not in despite and (kind in excuse.only or not excuse.only)
            if (words := reading.spans(excuse.words))
        ]
        relapses, count = reading.spans(self._relapse), len(reading.tokens)
        for span in spans:
            if _last(relapses, span[0], count):
                yield set()
                continue
            clause = reading.clause_of(span)
            yield {
                excuse.leaves if _is_beside(words, span) else "caution"
                for excuse, words, unless in excuses
                if _covers(excuse.reach, words, unless, clause, count)
                and (excuse.reach != "beside" or _is_beside(words, span))
            }


def _is_beside(words: Sequence[Span], sign: Span) -> bool:
    """Further off, as in dictation, an excuse may be about something else."""
    return _last(words, sign[0] - _BEFORE, sign[1] + _AFTER) is not None


def _covers(
    reach: Reach, words: Sequence[Span], unless: Sequence[Span], clause: Span, count: int
) -> bool:
    start = 0 if reach in ("onward", "turn") else clause[0]
    end = count if reach in ("backward", "turn") else clause[1]
    if (marker := _last(words, start, end)) is None:
        return False
    if reach == "turn":
        return not unless
    return not _last(unless, min(marker[0], clause[0]), clause[1])


def _last(spans: Sequence[Span], start: int, end: int) -> Span | None:
    """The last one that begins in the range."""
    index = bisect_left(spans, (end, 0)) - 1
    return spans[index] if index >= 0 and spans[index][0] >= start else None

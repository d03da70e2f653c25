"""A sentence cut into known words, which every reader in this package shares."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, partial
from operator import attrgetter
from typing import TypeVar, cast

from frontdesk_events.acts import Act
from frontdesk_language.clauses import clause_spans
from frontdesk_language.ordinals import find_ordinals
from frontdesk_language.people import Members, People
from frontdesk_language.phrases import Found, Token, scan, tokenise
from frontdesk_language.spelling import Spelling
from frontdesk_language.text import Span, visible
from frontdesk_language.times.visit import Mention, VisitDays, mentions

from .clinics import ClinicMap
from .doctors import DoctorFinder
from .own_names import as_named_here, framed_departments, proper_names, short_forms, spelling_of
from .places import indexes, overlay
from .roster import roster_of
from .staff import Staff
from .terms import SAY_NOTHING, Cue, Field, Hours, Relation, Value, Word
from .vocabulary import Vocabulary

T = TypeVar("T")

# How many filler tokens may stand between a negation and what it refuses.
_NEGATION_REACH = 4
# These begin a new thought, as in 不，是下午 typed without the comma.
_TURNING_WORDS = frozenset({"是", "就", "还", "but", "then"})
_SEXES = dict.fromkeys(("女", "female", "woman", "lady"), "FEMALE") | {"男": "MALE", "male": "MALE"}
_WANTING = frozenset({*"要想用需看去能", "want", "need", "make", "come", "do"})
CHANGES = ("change", "move_visit")


@dataclass(frozen=True, slots=True)
class Names:
    """The names that may come up in this conversation."""

    doctors: tuple[str, ...] = ()
    campuses: tuple[str, ...] = ()
    patients: Members = ()
    patient_age: int | None = None
    """Of the patient who is meant when the words name nobody."""
    clinics: ClinicMap | None = None
    staff: Staff = field(default_factory=Staff)


class Sentence:
    def __init__(self, act: Act, now: datetime, vocabulary: Vocabulary, names: Names) -> None:
        spelling = spelling_of(vocabulary, names.clinics)
        correct = partial(_corrected, spelling, vocabulary.people, names.patients)
        self.text, self.today = correct(act.words), now.date()
        self.tokens = tokenise(self.text)
        self._starts = [token.start for token in self.tokens]
        in_name = set(indexes(vocabulary.people.names_served(self.tokens, names.patients)))
        # Other readers see a blank where the patient's name stands.
        tokens = [
            Token("*", t.start, t.end) if i in in_name else t for i, t in enumerate(self.tokens)
        ]
        self.clauses = [self.token_range(span) for span in clause_spans(self.text)]
        self._clause_at = {index: clause for clause in reversed(self.clauses) for index in clause}
        proper = proper_names(names.campuses, names.clinics)
        words = scan(tokens, vocabulary.words, proper)
        words = overlay(words, framed_departments(tokens, words, vocabulary))
        if names.clinics:
            words = overlay(words, short_forms(tokens, words, names.clinics))
            words = [as_named_here(word, tokens, names.clinics) for word in words]
        self.ordinals = find_ordinals(tokens)
        times = self._times(words, now, is_change=act.kind in CHANGES)
        labels = [name for patient in names.patients for name in patient.names]
        roster = roster_of(names.doctors)
        if doctors := DoctorFinder(
            self.text, tokens, words, times, roster, labels, vocabulary
        ).find():
            words, named = overlay(words, doctors), set(indexes(doctors))
            self.ordinals = [each for each in self.ordinals if each.start not in named]
            times = self._times(words, now, is_change=act.kind in CHANGES)
        self.times = [time for time in times if in_name.isdisjoint(indexes([time]))]
        words = _with_sexes(tokens, words)
        timed = set(indexes(self.times))
        self.words = [word for word in words if not timed.issuperset(range(word.start, word.end))]
        self._cues: dict[Cue, list[int]] = {}
        for word in self.words:
            if isinstance(word.meaning, Cue):
                self._cues.setdefault(word.meaning, []).append(word.start)
        everything: list[Found[object]] = [*self.words, *self.times, *self.ordinals]
        self._meanings = {
            at: meaning for meaning, start, end in everything for at in range(start, end)
        }
        explains = (
            self.token_range((start, start + len(clause)))
            for clause in map(correct, act.background)
            if (start := self.text.find(clause)) >= 0 and clause != self.text
        )
        self.background = {i for clause in explains if not self._gives_time(clause) for i in clause}
        self.other_visit = self._other_visit(is_change=act.kind in CHANGES)
        """The department of a visit that is only referred to: 跟眼科同一天."""
        self.background.update(indexes([self.other_visit] if self.other_visit else []))
        self._said = [word for word in self.words if word.start not in self.background]

    @property
    def gist(self) -> str:
        said = (t.text for i, t in enumerate(self.tokens) if self.meaning_at(i) not in SAY_NOTHING)
        return "".join(filter(str.isalnum, said))

    def token_range(self, span: Span) -> range:
        """The tokens that begin within a span of the text."""
        return range(bisect_left(self._starts, span[0]), bisect_left(self._starts, span[1]))

    def span(self, found: Found[object]) -> Span:
        return self.tokens[found.start].start, self.tokens[found.end - 1].end

    def quote(self, found: Found[object]) -> str:
        return self.text[slice(*self.span(found))]

    def without(self, found: Iterable[Found[object]]) -> str:
        """The text with a pause in place of each of these, so that its spans stay the same."""
        characters = list(self.text)
        for start, end in map(self.span, found):
            characters[start:end] = ";" * (end - start)
        return "".join(characters)

    def meaning_at(self, index: int) -> object:
        return self._meanings.get(index)

    def clause_of(self, index: int) -> range:
        return self._clause_at.get(index, range(0))

    def said(self, kind: type[T]) -> list[Found[T]]:
        """The words of this kind, outside the background."""
        return cast("list[Found[T]]", [w for w in self._said if isinstance(w.meaning, kind)])

    def has(self, *cues: Cue, within: range | None = None) -> bool:
        """Whether one of the cues occurs, in the background or not."""
        for starts in filter(None, map(self._cues.get, cues)):
            if within is None or bisect_left(starts, within.start) < bisect_left(
                starts, within.stop
            ):
                return True
        return False

    @cached_property
    def departments(self) -> list[Found[Value]]:
        return [
            Found(word.meaning, word.start, word.end)
            for word in self.words
            if isinstance(word.meaning, Value) and _is_department(word.meaning)
        ]

    def refuses(self, found: Found[object], *, denied: bool = False) -> bool:
        """Whether the phrase is negated: 不要上午, 上午不行, 上午别安排, but not 骨科不要上午."""
        is_ruled_out = self.meaning_at(self._next(found.end)) is Cue.NOT_THAT
        if is_ruled_out and self.excepts(found):
            return False  # 除了周三都不行
        return is_ruled_out or denied or self.excepts(found)

    def excepts(self, found: Found[object]) -> bool:
        """Like `refuses`, but 骨科不去了 does not count, since it says which visit is meant."""
        after = self._next(found.end)
        if self.meaning_at(self._next(found.start - 1, step=-1)) is Cue.NOT:
            return True
        if self.meaning_at(after) is not Cue.NOT:
            return self.meaning_at(after) is Cue.KEEP
        # English "no" after a value is a correction, which the next value makes by itself.
        end = self.words[bisect_right(self.words, after, key=attrgetter("end"))].end
        return not self.tokens[after].text.isascii() and self._next(end) < 0

    def spares(self, found: Found[object]) -> bool:
        """Of a visit to cancel: 不是眼科 spares it, where "I don't need ENT" gives it up."""
        beside = (self._next(found.start - 1, step=-1), self._next(found.end))
        denials = (w for w in map(self._word_at, beside) if w and w.meaning is Cue.NOT)
        is_unwanted = any(self.tokens[index].text in _WANTING for index in indexes(denials))
        is_kept = self.meaning_at(beside[1]) is Cue.KEEP
        return self.excepts(found) and (is_kept or not is_unwanted)

    def _word_at(self, index: int) -> Found[Word] | None:
        place = bisect_right(self.words, index, key=attrgetter("start")) - 1
        return self.words[place] if place >= 0 and index < self.words[place].end else None

    def _gives_time(self, clause: range) -> bool:
        """我周五休息 explains, and also says when."""
        is_timed = any(time.start in clause for time in self.times)
        return is_timed and self.has(Cue.FREE, Cue.CORRECTION, within=clause)

    def _other_visit(self, *, is_change: bool) -> Found[Value] | None:
        if len({word.meaning.options for word in self.departments}) < 2:
            return None
        for word in self.departments:
            clause = self.clause_of(word.start)
            lends_day = self.meaning_at(word.end) in (Cue.THAT_DAY, Relation.SAME_DAY)
            lends_day = lends_day and self.tokens[word.end].text not in _TURNING_WORDS
            is_booked = not is_change and self.has(Cue.BOOKED, within=clause)
            if (lends_day and word != self.departments[0]) or is_booked:
                return word
        return None

    def _next(self, start: int, step: int = 1) -> int:
        """The nearest token of substance in the same clause, or -1."""
        clause = self.clause_of(start - step)
        for index in range(start, start + step * (_NEGATION_REACH + 1), step):
            if index not in clause:
                break
            if self.meaning_at(index) not in SAY_NOTHING:
                return index
            if self.tokens[index].text in _TURNING_WORDS:
                break
        return -1

    def _times(
        self, words: list[Found[Word]], now: datetime, *, is_change: bool
    ) -> list[Found[Mention]]:
        """后一天, 上下午都行 and names are hidden, or the time rules misread them."""
        hidden: list[Found[object]] = [w for w in words if not isinstance(w.meaning, Cue | Value)]
        hidden += (w for w in words if w.meaning is Cue.UNRELATED or _is_proper(w.meaning))
        hidden += (w for w in words if w.meaning is Cue.TO and is_change)
        hidden += (place for place in self.ordinals if place.end - place.start > 1)
        times = [
            Found(mention, said.start, said.stop)
            for mention in mentions(self.without(hidden), now)
            if (said := self.token_range(mention.span))
        ]
        with_hours = set(
            indexes(time for time in times if time.meaning.period or time.meaning.days.clock)
        )
        times += (
            Found(Mention(period="morning" if "MORNING" in value.options else "afternoon"), *at)
            for value, at in ((word.meaning, (word.start, word.end)) for word in words)
            if isinstance(value, Value) and value.field is Field.TIME_RANGE
            if with_hours.isdisjoint(range(*at))
        )
        times += (
            Found(_between(word.meaning), word.start, word.end)
            for word in words
            # 白天三点 and 下班后六点 name the hour itself.
            if isinstance(word.meaning, Hours) and word.end not in with_hours
        )
        return sorted(times, key=attrgetter("start"))


def _is_department(meaning: Word) -> bool:
    return isinstance(meaning, Value) and meaning.field is Field.DEPARTMENT


def _is_proper(meaning: Word) -> bool:
    return isinstance(meaning, Value) and meaning.field in (Field.DEPARTMENT, Field.DOCTOR)


def _between(hours: Hours) -> Mention:
    days = VisitDays(clock=hours.start or hours.end)
    if hours.start and hours.end:
        return Mention(days=days, until=hours.end)
    return Mention(days=days, bound="since" if hours.start else "before")


def _with_sexes(tokens: list[Token], words: list[Found[Word]]) -> list[Found[Word]]:
    """女专家 and "female gynaecologist" say the doctor's sex before another word."""
    taken = set(indexes(words))
    sexes: list[Found[Word]] = [
        Found(Value(Field.SEX, (sex,)), word.start - 1, word.start)
        for word in words
        if word.start and word.start - 1 not in taken and isinstance(value := word.meaning, Value)
        if (sex := _SEXES.get(said := tokens[word.start - 1].text))
        if value.field in (Field.TITLE, Field.KIND) or (said.isascii() and _is_department(value))
    ]
    return overlay(words, sexes)


def _corrected(spelling: Spelling, people: People, patients: Members, words: str) -> str:
    """A patient's name stays as typed, though it sounds like a doctor's."""
    text = visible(words)
    tokens, pieces, copied = tokenise(text), [], 0
    for name in people.names_served(tokens, patients):
        start, end = tokens[name.start].start, tokens[name.end - 1].end
        pieces += [spelling.correct(text[copied:start]), text[start:end]]
        copied = end
    return "".join(pieces) + spelling.correct(text[copied:])

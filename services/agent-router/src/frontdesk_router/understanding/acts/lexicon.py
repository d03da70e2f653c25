"""A sentence as words with classes, and what the classifier sees of it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, groupby, pairwise, product
from typing import NamedTuple

from frontdesk_language.classifier import ngrams
from frontdesk_language.data_files import Data
from frontdesk_language.phrases import Phrases, Token, scan, tokenise
from frontdesk_language.spelling import Spelling
from frontdesk_language.text import normalise
from frontdesk_language.times.parts import CLOCK_KEYS, Parts, names_day, without
from frontdesk_language.times.phrases import read_phrases
from frontdesk_router.understanding.acts.kinds import Skill

DAY, CLOCK, REPEAT = TIMES = ("day", "clock", "repeat")
"""The classes of the phrases that the time resolver reads."""

_NO_TOKEN = Token("", 0, 0)
_LONGEST_TIME = 12
_LENGTHS = (2, 4, 7, 12, 20, 35)


class WordLists(Data):
    by_sound: tuple[str, ...]
    as_typed: tuple[str, ...]
    classes: dict[str, tuple[str, ...]]


class Word(NamedTuple):
    text: str
    tag: str | None
    """Its class."""
    start: int
    end: int


class Cue(NamedTuple):
    route: str
    opens: bool
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Tagged:
    tokens: list[str]
    words: list[Word]
    cues: list[Cue]
    tags: set[str | None]

    def having(self, *tags: str) -> list[Word]:
        return [word for word in self.words if word.tag in tags]


class Lexicon:
    def __init__(self, lists: WordLists, skills: Mapping[str, Skill]) -> None:
        self._classes: Phrases[str] = Phrases()
        for tag, blocks in lists.classes.items():
            for word in " ".join(blocks).split():
                self._classes.add(word.replace("-", " "), tag)
        self._cues: Phrases[tuple[str, bool]] = Phrases()
        for route, skill in skills.items():
            self._cues.add_all("\n".join(skill.cues), (route, False))
            self._cues.add_all("\n".join(skill.openers), (route, True))
        by_sound = " ".join((*lists.by_sound, *lists.classes["department"])).split()
        self._spelling = Spelling(by_sound, keep=lists.as_typed)
        # A turn's clauses are looked at several times over.
        self.features = lru_cache(maxsize=64)(self._features)
        self.tag = lru_cache(maxsize=64)(self._tag)
        self.respelt = lru_cache(maxsize=64)(self._spelling.correct)

    def _features(self, text: str) -> list[str]:
        """Runs of tokens, runs of classes, classes that occur together, and the length."""
        tagged = self.tag(self.respelt(text))
        outline = [f"<{word.tag}>" if word.tag else word.text for word in tagged.words]
        in_order = dict.fromkeys(f"<{word.tag}>" for word in tagged.words if word.tag)
        classes = {*in_order, *(f"<{cue.route}>" for cue in tagged.cues)}
        length = f"length {sum(len(tagged.words) > each for each in _LENGTHS)}"
        return [
            *tagged.tokens,
            *(f"{left} {right}" for left, right in pairwise(("^", *tagged.tokens, "$"))),
            *ngrams([name for name, _ in groupby(outline)]),
            *(f"{one}&{other}" for one, other in combinations(sorted({*classes, length}), 2)),
            *(f"{one}>{other}" for one, other in combinations(in_order, 2)),
            *classes,
            length,
        ]

    def _tag(self, text: str) -> Tagged:
        tokens = list(tokenise(text))
        # A full stop says nothing of the kind, and half of all people leave it out.
        while tokens and tokens[-1].text in ".。!~":
            tokens.pop()
        cues = [
            Cue(*found.meaning, tokens[found.start].start, tokens[found.end - 1].end)
            for found in scan(tokens, self._cues)
        ]
        folded = normalise(text)
        known = {
            start: Word(folded[start:end], tag, start, end) for tag, start, end in _times(folded)
        }
        timed = {place for word in known.values() for place in range(word.start, word.end)}
        untimed = [_NO_TOKEN if token.start in timed else token for token in tokens]
        for found in scan(untimed, self._classes):
            start, end = tokens[found.start].start, tokens[found.end - 1].end
            known[start] = Word(folded[start:end], found.meaning, start, end)
        plain = [_plain(token.text) for token in tokens]
        words: list[Word] = []
        for said, token in zip(plain, tokens, strict=True):
            if not words or token.start >= words[-1].end:
                words.append(known.get(token.start) or Word(said, None, token.start, token.end))
        return Tagged(plain, words, cues, {word.tag for word in words})


def day_alone(phrase: str) -> str | None:
    """The 明天 of 明天上午: the longest part of a time phrase that names no time of day."""
    tokens = tokenise(phrase)[:_LONGEST_TIME]
    parts = {phrase[first.start : last.end] for first, last in product(tokens, tokens)}
    whole = next((found.parts for found in read_phrases(phrase)), Parts())
    day = without(whole, CLOCK_KEYS | {"period"})
    for part in sorted(sorted(parts), key=len, reverse=True):
        if [(found.span, found.parts) for found in read_phrases(part)] == [((0, len(part)), day)]:
            return part
    return None


def _times(folded: str) -> Iterator[tuple[str, int, int]]:
    return ((_time_class(phrase.parts), *phrase.span) for phrase in read_phrases(folded))


def _time_class(parts: Parts) -> str:
    if "every" in parts or "weekdays" in parts:
        return REPEAT
    return DAY if names_day(parts) else CLOCK


def _plain(token: str) -> str:
    return "0" if token.isdigit() else "," if token in ".。!;、" else token

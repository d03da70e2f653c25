"""The hospital's things, their synonyms, and what can be asked about them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from frontdesk_guide.understanding.hints import Hints
from frontdesk_language.data_files import Data, blaming, read_toml
from frontdesk_language.phrases import Phrases, Token, expand, tokenise
from frontdesk_language.spelling import Spelling

_BUILT_IN = Path(__file__).with_name("words.toml")
_HINTS = Path(__file__).with_name("hints.toml")


class Aspect(Data):
    asked: tuple[str, ...]
    told: tuple[str, ...] = ()
    """Signs that an answer covers it."""
    like: frozenset[str] = frozenset()
    exact: bool = False
    implies: str | None = None


class Words(Data):
    things: tuple[str, ...]
    circumstances: tuple[str, ...]
    general: tuple[str, ...]
    fillers: tuple[str, ...]
    near: tuple[str, ...]
    hints: tuple[str, ...]
    strict: frozenset[str]
    rivals: dict[str, tuple[str, ...]]
    aspects: dict[str, Aspect]


@dataclass(frozen=True, slots=True)
class Meaning:
    """Of a phrase. A filler has neither things nor aspects."""

    things: frozenset[str] = frozenset()
    aspects: frozenset[str] = frozenset()


class Dictionary:
    def __init__(self, words: Words) -> None:
        rivals = [lines for group in words.rivals.values() for lines in group]
        things: defaultdict[str, set[str]] = defaultdict(set)
        for line in lines_of((*words.things, *words.circumstances, *words.general, *rivals)):
            for phrase in expand(line):
                things[_spelt(phrase)].add(_name(line))
        aspects: defaultdict[str, set[str]] = defaultdict(set)
        self.told = Phrases[frozenset[str]]()
        told: defaultdict[str, set[str]] = defaultdict(set)
        for name, aspect in words.aspects.items():
            for phrase in _phrases(aspect.asked):
                aspects[phrase].add(name)
            for phrase in _phrases(aspect.told):
                told[phrase].add(name)
        for phrase, names in told.items():
            self.told.add(phrase, frozenset(names))

        self.phrases = Phrases[Meaning]()
        for phrase in {*_phrases(words.fillers), *things, *aspects}:
            meaning = Meaning(frozenset(things.get(phrase, ())), frozenset(aspects.get(phrase, ())))
            self.phrases.add(phrase, meaning)
        self.spelling = Spelling(phrase.replace(" ", "") for phrase in things)
        self.general = frozenset(map(_name, lines_of(words.general)))
        self.circumstances = frozenset(map(_name, lines_of(words.circumstances)))
        self.group_of = {
            _name(line): group for group, lines in words.rivals.items() for line in lines_of(lines)
        }
        self.aspects = words.aspects
        self.near = _near(words.near, {name for names in things.values() for name in names})
        self.strict = words.strict
        self.hints = Hints(_hints(words.hints, self.near.keys()))

    def is_subject(self, thing: str | None) -> bool:
        return bool(thing) and thing not in self.general and thing not in self.circumstances


@cache
def load_dictionary(extra_folder: Path | None = None) -> Dictionary:
    """`extra_folder` may hold a hospital's own words.toml. Raises `DataError`."""
    extra = [extra_folder / _BUILT_IN.name] if extra_folder else []
    words = read_words(*extra)
    with blaming(extra[0] if extra else _BUILT_IN):
        return Dictionary(words)


def read_words(*extra: Path) -> Words:
    return read_toml(Words, [_HINTS, _BUILT_IN, *extra])


def singular_tokens(text: str) -> list[Token]:
    return [
        Token(token.text.removesuffix("s"), token.start, token.end)
        if len(token.text) > 3
        else token
        for token in tokenise(text)
    ]


def _spelt(phrase: str) -> str:
    return " ".join(token.text for token in singular_tokens(phrase))


def lines_of(listings: Iterable[str]) -> Iterator[str]:
    lines = (line.strip() for listing in listings for line in listing.splitlines())
    return (line for line in lines if line and not line.startswith("#"))


def _phrases(listings: Iterable[str]) -> Iterator[str]:
    return (_spelt(phrase) for line in lines_of(listings) for phrase in expand(line))


def _name(line: str) -> str:
    return next(expand(line))


def _hints(listings: Iterable[str], known: Collection[str]) -> Iterator[tuple[str, list[str]]]:
    spelt = cache(_spelt)
    for line in lines_of(listings):
        name, _, hints = line.replace("：", ":").partition(":")
        if name.strip() not in known:
            raise KeyError(name)
        for hint in expand(hints):
            yield name.strip(), [spelt(part) for part in hint.split("+")]


def _near(listings: Iterable[str], known: set[str]) -> dict[str, set[str]]:
    near: dict[str, set[str]] = {name: set() for name in known}
    for line in lines_of(listings):
        name, _, others = line.replace("：", ":").partition(":")
        for other in expand(others):
            near[name.strip()].add(other)
            near[other].add(name.strip())
    return near

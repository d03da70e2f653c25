"""Finding a dictionary's phrases in a sentence, in time linear in the sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from operator import itemgetter
from typing import Final, Generic, NamedTuple, Protocol, TypeVar

from frontdesk_language.text import normalise

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

_TOKEN = re.compile(r"[a-z]+(?:'[a-z]+)?|[0-9]+|\S")
_ALTERNATIVES = re.compile(r"\(([^()]*)\)")


# Not frozen, which would make it several times slower to build.
@dataclass(slots=True)
class Token:
    """An English word, a run of digits, or any other single character."""

    text: Final[str]
    start: Final[int]
    end: Final[int]


class Found(NamedTuple, Generic[T_co]):
    """A phrase that fills `tokens[start:end]`."""

    meaning: T_co
    start: int
    end: int


# One turn reads the same sentence several times over.
@lru_cache(maxsize=16)
def tokenise(text: str) -> Sequence[Token]:
    # People leave apostrophes out as often as they type them.
    return [
        Token(match[0].replace("'", "") or "'", match.start(), match.end())
        for match in _TOKEN.finditer(normalise(text))
    ]


def expand(listing: str) -> Iterator[str]:
    """The phrases of a listing: `;` or a line break parts them, and `胃(疼|痛)` stands for two."""
    for entry in re.split(r"[;；\n]", listing):
        pieces = _ALTERNATIVES.split(entry)
        if any(mark in piece for piece in pieces[::2] for mark in "(|)"):
            raise ValueError(f"unbalanced or nested brackets in {entry.strip()!r}")
        for parts in product(*(piece.split("|") for piece in pieces)):
            if phrase := "".join(parts).strip():
                yield phrase


class Phrases(Generic[T]):
    """Phrases and what they mean. A phrase added again takes its later meaning."""

    def __init__(self) -> None:
        self._meanings: dict[str, T] = {}
        self._beginnings: set[str] = set()
        self.openers: set[str] = set()

    def add(self, phrase: str, meaning: T) -> None:
        key = ""
        for token in tokenise(phrase):
            self._beginnings.add(key)
            if not key:
                self.openers.add(token.text)
            key += token.text + " "
        self._meanings[key] = meaning

    def add_all(self, listing: str, meaning: T) -> None:
        for phrase in expand(listing):
            self.add(phrase, meaning)

    def at(self, tokens: Sequence[Token], start: int) -> list[Found[T]]:
        """Every phrase that begins at `start`, shortest first."""
        found = []
        key = ""
        for index in range(start, len(tokens)):
            key += tokens[index].text + " "
            if key in self._meanings:
                found.append(Found(self._meanings[key], start, index + 1))
            if key not in self._beginnings:
                break
        return found


class Dictionary(Protocol[T_co]):
    openers: set[str]
    """The tokens with which some phrase begins."""

    def at(self, tokens: Sequence[Token], start: int) -> Sequence[Found[T_co]]: ...


def scan(tokens: Sequence[Token], *dictionaries: Dictionary[T]) -> list[Found[T]]:
    """The longest phrase at each place, left to right. A tie goes to the later dictionary."""
    found: list[Found[T]] = []
    places: list[tuple[int, Dictionary[T]]] = []
    for dictionary in dictionaries:
        openers = dictionary.openers
        places += [(at, dictionary) for at, token in enumerate(tokens) if token.text in openers]
    if len(dictionaries) > 1:
        places.sort(key=itemgetter(0))
    for position, dictionary in places:
        rival = found[-1] if found and found[-1].end > position else None
        if (rival and rival.start < position) or not (here := dictionary.at(tokens, position)):
            continue
        if rival is None:
            found.append(here[-1])
        elif here[-1].end >= rival.end:
            found[-1] = here[-1]
    return found

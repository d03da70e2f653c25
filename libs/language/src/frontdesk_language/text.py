"""Text as people type it, folded into the one form that rules and dictionaries are written in."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files
from typing import Literal

Span = tuple[int, int]
"""A half-open range of character positions."""

_INVISIBLE_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp", "Zs"})
_HAN = re.compile("[\u3400-\u4dbf\u4e00-\u9fff]")
# The joiner U+200D stays between emoji, which it makes into one.
_ZERO_WIDTH = re.compile(
    "[\u00ad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
    "|\u200d(?![\u2600-\u27bf\U0001f000-\U0001faff])"
)
_LATIN_WORD = re.compile("[a-z]+")


def _simplified_characters() -> dict[int, str]:
    table = files("opencc").joinpath("dictionary/TSCharacters.txt").read_text(encoding="utf-8")
    return {ord(line[0]): line[2] for line in table.splitlines()}


class _Folding(dict[int, str]):
    """A table for `str.translate` that works out each character when it is first seen."""

    _REMEMBERED = 20_000

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if unicodedata.category(character) in _INVISIBLE_CATEGORIES:
            folded = " "
        else:
            compatible = unicodedata.normalize("NFKC", character)
            folded = (compatible if len(compatible) == 1 else character).lower()[0]
            folded = self.get(ord(folded), folded)
        if len(self) < self._REMEMBERED:
            self[code] = folded
        return folded


_FOLDING = _Folding(
    _simplified_characters() | str.maketrans(dict(zip("‘’–—−", "''---", strict=True)))
)


@lru_cache(maxsize=32)
def normalise(text: str) -> str:
    """Half-width, simplified and lower case, with invisible characters and line breaks as spaces.

    Each character gives exactly one, so a span of the result is the same span of `text`.
    """
    return text.translate(_FOLDING)


def visible(text: str) -> str:
    """Without the zero-width characters that pasting leaves inside words."""
    return _ZERO_WIDTH.sub("", text)


def is_han(character: str) -> bool:
    return bool(_HAN.fullmatch(character))


def language_of(text: str) -> Literal["zh", "en"] | None:
    """The language to answer in, or None when the text has no letters.

    A Chinese name in an English sentence does not make it Chinese, nor does "CT" make one English.
    """
    folded = normalise(text)
    characters, words = len(_HAN.findall(folded)), len(_LATIN_WORD.findall(folded))
    if not characters and not words:
        return None
    return "zh" if characters >= words else "en"


def without_spans(text: str, spans: Iterable[Span]) -> str:
    """The text with the spans taken out. They must not overlap."""
    for start, end in sorted(spans, reverse=True):
        text = text[:start] + text[end:]
    return text


def blanked(text: str, spans: Iterable[Span]) -> str:
    """The text with spaces for the spans, so that other spans still hold."""
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text

"""Tells which of many patterns could match a text, far faster than trying each.

A match of 胸.{0,3}[痛疼] must hold 胸, and one of 痛 and 疼. Such needs are read from each
pattern's parse tree. Whatever is not understood there counts as no need, so no true match is ever
sieved out.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib import import_module
from itertools import pairwise
from typing import Any

Need = frozenset[str]
"""The text must have one of these marks: a character, two adjacent letters, or any digit."""

# The standard library offers its parse trees under no public name.
_parse = import_module("re._parser").parse

_NEEDS_KEPT = 3
_ANY_DIGIT = r"\d"
_DIGIT = re.compile(_ANY_DIGIT)
_LETTER_PAIR = re.compile("(?=([a-z]{2}))")
_WIDEST_RANGE = 30


class Sieve:
    """For lower-case text."""

    def __init__(self, patterns: Sequence[str]) -> None:
        # Bit `n * count + p` is set where a mark meets need `n` of pattern `p`.
        self._count = len(patterns)
        self._met_by: dict[str, int] = defaultdict(int)
        self._met_always = 0
        for index, pattern in enumerate(patterns):
            needs = _needs(_parse(pattern))
            for number in range(_NEEDS_KEPT):
                bit = 1 << (number * self._count + index)
                if number >= len(needs):
                    self._met_always |= bit
                    continue
                for mark in needs[number]:
                    self._met_by[mark] |= bit

    def candidates(self, text: str) -> Iterator[int]:
        """The positions of the patterns that may match, in order."""
        met = self._met_always
        for mark in _marks_in(text):
            met |= self._met_by.get(mark, 0)
        possible = (1 << self._count) - 1
        for number in range(_NEEDS_KEPT):
            possible &= met >> (number * self._count)
        while possible:
            lowest = possible & -possible
            yield lowest.bit_length() - 1
            possible ^= lowest


@lru_cache(maxsize=8)
def _marks_in(text: str) -> set[str]:
    return {*text, *_LETTER_PAIR.findall(text), *([_ANY_DIGIT] if _DIGIT.search(text) else [])}


def _needs(sequence: Any) -> list[Need]:
    """What every match of a sequence must hold, the most telling first."""
    parts = [(str(kind), value) for kind, value in sequence]
    literal = "".join(chr(value).lower() if kind == "LITERAL" else " " for kind, value in parts)
    needs = [frozenset({a + b}) for a, b in pairwise(literal) if _LETTER_PAIR.match(a + b)]
    for kind, value in parts:
        needs += _needs_of_part(kind, value)
    return sorted(dict.fromkeys(needs), key=_commonness)[:_NEEDS_KEPT]


def _needs_of_part(kind: str, value: Any) -> list[Need]:
    match kind:
        case "LITERAL":
            return [frozenset({chr(value).lower()})]
        case "IN":
            members = [_marks_in_class(str(kind), member) for kind, member in value]
            return [frozenset().union(*members)] if all(members) else []
        case "SUBPATTERN":
            return _needs(value[-1])
        case "MAX_REPEAT" | "MIN_REPEAT" if value[0] > 0:
            return _needs(value[-1])
        case "BRANCH" if all(branches := [_needs(branch) for branch in value[1]]):
            # Whichever branch matches, it meets its own first need, and its second, and so on.
            return [
                frozenset().union(*(needs[number % len(needs)] for needs in branches))
                for number in range(max(map(len, branches)))
            ]
    return []


def _marks_in_class(kind: str, member: Any) -> Need:
    if kind == "LITERAL":
        return frozenset({chr(member).lower()})
    if kind == "RANGE" and member[1] - member[0] < _WIDEST_RANGE:
        return frozenset(chr(code).lower() for code in range(member[0], member[1] + 1))
    if kind == "CATEGORY" and str(member) == "CATEGORY_DIGIT":
        return frozenset({_ANY_DIGIT})
    return frozenset()


def _commonness(need: Need) -> int:
    return sum(10 if len(mark) == 1 and mark.isascii() else 1 for mark in need)

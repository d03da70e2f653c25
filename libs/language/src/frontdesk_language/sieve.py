"""Tells at a glance which of many regular expressions are worth trying on a text.

`re` tries a pattern at every position. Yet `每(?:天|周)` cannot match unless the text holds 每,
and also 天 or 周. Such needs are read off each pattern. Syntax that is not known here needs
nothing, so a sieve may name too many patterns, and never too few.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import add

_Need = frozenset[str]
"""Scraps of one to three characters, one of which the text must hold."""

_MOST_NEEDS = 4
_WIDEST_RANGE = 26
_A_DIGIT = r"\d"
_DIGIT = re.compile(_A_DIGIT)
_PIECE = re.compile(
    r"""
    (?: \(\?!\) | (?P<open> \( (?: \? (?: [:=!>] | <[=!] | P<\w+> | \(\w+\) ) )? )
      | \[ (?P<listed> \^?\]? (?: \\. | [^]] )* ) \]
      | (?P<words> (?: [^][\\(){}|.^$?*+] (?![?*+{]) )+ | [^][\\(){}|.^$?*+] )
      | \\ (?: u.{4} | U.{8} | x.. | N\{.*?\} | \d+ | . ) | .
    ) (?P<count> (?: [?*+] | \{[\d,]*\} )* )
    """,
    re.VERBOSE | re.DOTALL,
)
_LISTED = re.compile(r"\\d|[^\\]-[^\\]|.", re.DOTALL)
_MAY_BE_ABSENT = ("?", "*", "{0", "{,")
_NEEDS_NOTHING = ("(?!", "(?<!")
_NEVER = "(?!)"


class Sieve:
    """Each pattern has one bit for each of its needs, which the scraps of a text switch on."""

    def __init__(self, patterns: Sequence[str]) -> None:
        """The patterns are compiled with no flags."""
        self._count = len(patterns)
        self._meets: dict[str, int] = {}
        self._always = 0
        for place, pattern in enumerate(patterns):
            needs = _needs(_PIECE.finditer(pattern))
            for rank in range(_MOST_NEEDS):
                bit = 1 << (rank * self._count + place)
                if rank >= len(needs):
                    self._always |= bit
                    continue
                for scrap in needs[rank]:
                    self._meets[scrap] = self._meets.get(scrap, 0) | bit

    def possible(self, text: str) -> list[int]:
        """The places of the patterns that may match somewhere in the text, in order."""
        met = self._always
        for scrap in self._meets.keys() & _scraps(text):
            met |= self._meets[scrap]
        left = met
        for rank in range(1, _MOST_NEEDS):
            left &= met >> (rank * self._count)
        places = []
        while left:
            places.append(place := left.bit_length() - 1)
            left ^= 1 << place
        return places[::-1]


class Sieved:
    """A pattern that is slow to search for, and that most texts lack the words for."""

    def __init__(self, pattern: str) -> None:
        self._pattern, self._needs = re.compile(pattern), _needs(_PIECE.finditer(pattern))

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        is_lacking = any(map(_scraps(text).isdisjoint, self._needs))
        return iter(()) if is_lacking else self._pattern.finditer(text)

    def search(self, text: str) -> re.Match[str] | None:
        return next(self.finditer(text), None)


@lru_cache(maxsize=4)
def _scraps(text: str) -> set[str]:
    pairs = list(map(add, text, text[1:]))
    digit = [_A_DIGIT] if _DIGIT.search(text) else []
    return {*text, *pairs, *map(add, pairs, text[2:]), *digit}


def _needs(pieces: Iterator[re.Match[str]], least_branches: int = 1) -> list[_Need]:
    """Those of a whole pattern, or of the group that has just opened. The rarest come first."""
    branches: list[list[_Need]] = [[]]
    for piece in pieces:
        if piece[0] == "|":
            branches.append([])
        elif piece[0][0] == ")":
            if piece["count"].startswith(_MAY_BE_ABSENT):
                return []
            break
        elif piece["open"]:
            if piece["count"]:
                raise ValueError(f"flags and references are not supported: {piece.string}")
            inner = _needs(pieces, least_branches=2 if piece[0].startswith("(?(") else 1)
            branches[-1] += [] if piece[0].startswith(_NEEDS_NOTHING) else inner
        elif not piece["count"].startswith(_MAY_BE_ABSENT):
            branches[-1] += _own_needs(piece)
    if len(branches) < least_branches or not all(branches):
        return []
    # Whichever branch matches, it meets its own rarest need, and its second rarest, and so on.
    ranked = [sorted(dict.fromkeys(needs), key=_commonness) for needs in branches]
    ranks = range(min(max(map(len, ranked)), _MOST_NEEDS))
    return [frozenset().union(*(needs[rank % len(needs)] for needs in ranked)) for rank in ranks]


def _own_needs(piece: re.Match[str]) -> list[_Need]:
    if piece[0] == _NEVER:
        return [frozenset()]
    if words := piece["words"]:
        return [frozenset([words[:3]]), frozenset([words[-3:]])]
    listed = _A_DIGIT if piece[0].startswith(_A_DIGIT) else piece["listed"]
    if not listed or listed[0] == "^":
        return []
    scraps: set[str] = set()
    for item in _LISTED.findall(listed):
        codes = range(ord(item[0]), ord(item[-1]) + 1)
        if item == "\\" or (item != _A_DIGIT and len(codes) > _WIDEST_RANGE):
            return []
        scraps.update([item] if item == _A_DIGIT else map(chr, codes))
    return [frozenset(scraps)]


@lru_cache(maxsize=1024)
def _commonness(need: _Need) -> float:
    """A rough guess. A Chinese character says about as much as three letters."""
    return sum(0.2 ** len(scrap.encode()) for scrap in need)

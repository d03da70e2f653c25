"""How rule tables are written, and the scanner that applies them."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from frontdesk_language.numerals import parse_number
from frontdesk_language.sieve import Sieve
from frontdesk_language.times.parts import Parts, Shift

Build = Parts | Callable[..., Parts | None]
Rule = tuple[str, Build]
"""A pattern, and its parts: fixed, or built from the pattern's groups (None declines the match)."""

NOT_A_TIME = Parts()
"""For rules that swallow a look-alike, so that no shorter rule reads a time into it."""

UNITS: dict[str, tuple[float, float, float, float]] = {
    "year": (12, 0, 0, 0),
    "season": (3, 0, 0, 0),
    "month": (1, 0, 0, 0),
    "fortnight": (0, 14, 0, 0),
    "week": (0, 7, 0, 0),
    "day": (0, 1, 0, 0),
    "workday": (0, 0, 1, 0),
    "hour": (0, 0, 0, 3600),
    "quarter": (0, 0, 0, 900),
    "minute": (0, 0, 0, 60),
    "second": (0, 0, 0, 1),
}


class Token(NamedTuple):
    start: int
    end: int
    parts: Parts


class Table:
    """Reads left to right. The longest match at a position wins, then the earliest rule."""

    def __init__(self, rules: Sequence[Rule], *, before: str = "", after: str = "") -> None:
        self._rules = [
            (re.compile(f"{before}(?:{pattern}){after}"), build) for pattern, build in rules
        ]
        self._sieve = Sieve([pattern for pattern, _ in rules])

    def scan(self, text: str) -> Iterator[Token]:
        rules = map(self._rules.__getitem__, self._sieve.possible(text))
        # Each rule's next match, so that no rule reads the same stretch of text twice.
        ahead = [(match, build) for rule, build in rules if (match := rule.search(text))]
        while ahead:
            start = min(match.start() for match, _ in ahead)
            position = start + 1
            if token := _longest([each for each in ahead if each[0].start() == start]):
                position = token.end
                yield token
            ahead = [
                (following, build)
                for match, build in ahead
                if (following := _from(position, match))
            ]


def _from(position: int, match: re.Match[str]) -> re.Match[str] | None:
    return match if match.start() >= position else match.re.search(match.string, position)


def _longest(matches: list[tuple[re.Match[str], Build]]) -> Token | None:
    for match, build in sorted(matches, key=lambda pair: -pair[0].end()):
        parts = build(*match.groups("")) if callable(build) else build
        if parts is not None:
            return Token(*match.span(), parts)
    return None


def number(words: str) -> int:
    """The value of words that a rule matched as a number; 0 if they are absent or malformed."""
    return parse_number(words) or 0


def year(words: str) -> Parts:
    """Two digits are a year of this century, or from 70 on, of the last."""
    if not words:
        return Parts()
    value = number(words)
    return Parts(year=value if value > 99 else value + (2000 if value < 70 else 1900))


def length(amounts: Sequence[tuple[float, str]], sign: int = 1) -> Shift:
    """Adds up amounts of `UNITS`. Half a month is 15 days and half a day 12 hours."""
    months, days, workdays, seconds = (
        sum(amount * UNITS[unit][place] for amount, unit in amounts) for place in range(4)
    )
    if days > 7:
        days //= 1
    days += round(months % 1 * 30)
    seconds += days % 1 * 86400
    return sign * int(months), sign * int(days), sign * int(workdays), sign * round(seconds)


def weak(parts: Parts, when: object = True) -> Parts:
    return parts | Parts(weak=True) if when else parts


def clock(hour: str, minute: int = 0) -> Parts:
    """An hour past 12, or one written with a leading zero, is on the 24-hour clock."""
    parts = Parts(hour=number(hour), minute=minute)
    if not 1 <= parts["hour"] <= 12 or hour.startswith("0"):
        parts["exact"] = True
    return parts

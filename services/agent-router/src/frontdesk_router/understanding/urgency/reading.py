"""Where the patterns match in one text. Positions count tokens."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

from frontdesk_language.clauses import clause_spans
from frontdesk_language.negation import denied_positions
from frontdesk_language.numerals import CHINESE_NUMBER, ENGLISH_NUMBER, parse_number
from frontdesk_language.phrases import tokenise
from frontdesk_language.text import Span, normalise
from frontdesk_router.understanding.urgency.patterns import (
    CLAUSE_START,
    END,
    HARMLESS,
    PAUSE,
    START,
    AnyOf,
    Joined,
    Lexicon,
    Number,
    Pattern,
)

# In Chinese characters. An English word counts as one and a half.
_GAP = 6
_NEAR = 16
_STOPS = frozenset(",.;!?。")
_NUMBER = re.compile(rf"(\d+(?:\.\d+)?)|\b{ENGLISH_NUMBER}\b|{CHINESE_NUMBER}")


class Reading:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.text = text
        self.tokens = tokenise(text)
        self.denied = denied_positions(self.tokens)
        self._starts = [token.start for token in self.tokens]
        widths = (1.5 if token.text.isascii() else 1 for token in self.tokens)
        self._places = [0, *accumulate(widths)]
        self._phrases: dict[Pattern, list[Span]] = {}
        self._matches: dict[Pattern, list[Span]] = {}
        self._find_phrases(lexicon)
        self._find_clauses(lexicon)
        self._hide(self._match(lexicon.classes[HARMLESS]))

    def spans(self, pattern: Pattern) -> list[Span]:
        """The matches that are not denied, in order."""
        return [span for span in self._match(pattern) if span[0] not in self.denied]

    def candidates(self, choice: AnyOf) -> set[Pattern]:
        """Those of its longer patterns that may match."""
        return choice.candidates(self._phrases.keys())

    def is_hidden(self, span: Span) -> bool:
        """Whether it begins or ends inside a harmless phrase, as 出血 does in 查出血压高."""
        return not self._inside_harmless.isdisjoint(span)

    def clause_of(self, span: Span) -> Span:
        """From the start of the span's first clause to the end of its last."""
        first = bisect_right(self._clause_starts, span[0]) - 1
        last = bisect_left(self._clause_starts, max(span[1], span[0] + 1)) - 1
        return self.clauses[first][0], self.clauses[last][1]

    def words(self, span: Span) -> str:
        """As typed."""
        return self.text[self.tokens[span[0]].start : self.tokens[span[1] - 1].end]

    def _find_phrases(self, lexicon: Lexicon) -> None:
        for start, token in enumerate(self.tokens):
            if token.text in lexicon.phrases.openers:
                for found in lexicon.phrases.at(self.tokens, start):
                    for owner in found.meaning:
                        self._phrases.setdefault(owner, []).append((start, found.end))

    def _find_clauses(self, lexicon: Lexicon) -> None:
        """Each clause includes the marks that end it."""
        count = len(self.tokens)
        turns = self._phrases.get(lexicon.classes[CLAUSE_START], ())
        cuts = [self.tokens[start].start for start, _ in turns]
        clauses = [self._in_tokens(span) for span in clause_spans(self.text, cuts)]
        self._clause_starts = [0, *(start for start, _ in clauses[1:])]
        self.clauses = list(pairwise([*self._clause_starts, count])) if count else []
        pauses = sorted({edge for clause in clauses for edge in clause})
        for name, places in ((START, pauses[:1]), (END, pauses[-1:]), (PAUSE, pauses)):
            self._phrases[lexicon.classes[name]] = [(at, at) for at in places]

    def _in_tokens(self, characters: Span) -> Span:
        return bisect_left(self._starts, characters[0]), bisect_left(self._starts, characters[1])

    def _hide(self, harmless: Sequence[Span]) -> None:
        self._inside_harmless = {at for start, end in harmless for at in range(start + 1, end)}
        if harmless:
            self._matches.clear()
            self._phrases = {
                owner: kept
                for owner, spans in self._phrases.items()
                if (kept := [span for span in spans if not self.is_hidden(span)])
            }

    def _match(self, pattern: Pattern) -> list[Span]:
        if pattern.clues and self._phrases.keys().isdisjoint(pattern.clues):
            return []
        if pattern not in self._matches:
            self._matches[pattern] = sorted(set(self._find(pattern)))
        return self._matches[pattern]

    def _find(self, pattern: Pattern) -> Iterable[Span]:
        match pattern:
            case Number():
                return (s for s, value in self._numbers if pattern.least <= value <= pattern.most)
            case AnyOf():
                possible = self.candidates(pattern) if pattern.patterns else ()
                longer = (span for each in possible for span in self._match(each))
                return (*self._phrases.get(pattern, ()), *longer)
            case Joined():
                return self._join(pattern) if all(map(self._match, pattern.parts)) else ()

    def _join(self, pattern: Joined) -> list[Span]:
        first, *others = pattern.parts
        spans = self._match(first)
        for other in others:
            match pattern.link:
                case "&":
                    spans = spans if self.spans(other) else []
                case "+":
                    left, right = [s for s in spans if s[0] not in self.denied], self.spans(other)
                    pairs = (*self._pairs(left, right, _NEAR), *self._pairs(right, left, _NEAR))
                    spans = sorted({(one[0], two[1]) for one, two in pairs})
                case link:
                    pairs = (*self._pairs(spans, self._match(other), _GAP if link else 0),)
                    spans = sorted({(a[0], b[1]) for a, b in pairs if self._follows(a[1], b[0])})
        return spans

    def _pairs(
        self, earlier: Sequence[Span], later: Sequence[Span], reach: int
    ) -> Iterator[tuple[Span, Span]]:
        for one in earlier:
            limit = bisect_right(self._places, self._places[one[1]] + reach)
            within = later[bisect_left(later, (one[1], 0)) : bisect_left(later, (limit, 0))]
            yield from ((one, two) for two in within)

    def _follows(self, end: int, start: int) -> bool:
        """Whether the words between have no stop, and do not deny what comes next."""
        if end == start:
            return True
        is_denied = start in self.denied and end not in self.denied
        return not is_denied and _STOPS.isdisjoint(t.text for t in self.tokens[end:start])

    @cached_property
    def _numbers(self) -> list[tuple[Span, float]]:
        return [
            (self._in_tokens(found.span()), value)
            for found in _NUMBER.finditer(normalise(self.text))
            if (value := float(found[1]) if found[1] else _value(found[0])) is not None
        ]


def _value(words: str) -> int | None:
    """二三十 counts as thirty."""
    return parse_number(words) or parse_number(words[1:])

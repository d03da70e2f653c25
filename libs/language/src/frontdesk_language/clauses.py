"""Where a sentence pauses."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from frontdesk_language.text import Span, normalise

# Punctuation that belongs to a word comes first, so that it is passed over.
_PAUSE = re.compile(
    r"\d[.:,]\d|\b(?:[ap]\.m|dr|mrs?|ms|prof|e\.g|i\.e)\."
    r"|(?P<pause>[,.;:!?。…]+|(?<=[一-鿿]{2}) +(?=[一-鿿]{2}))"
)
_LINE_BREAK = re.compile(r"[\r\n]+")


def clause_spans(text: str, cuts: Iterable[int] = ()) -> Sequence[Span]:
    """The clauses, without the punctuation between them. One also starts at each of `cuts`."""
    return _clause_spans(text, tuple(cuts))


def clauses(text: str) -> list[str]:
    """The clauses, as typed."""
    return [text[start:end] for start, end in clause_spans(text)]


@lru_cache(maxsize=16)
def _clause_spans(text: str, cuts: tuple[int, ...]) -> Sequence[Span]:
    folded = normalise(text)
    pauses = [found.span() for found in _PAUSE.finditer(folded) if found["pause"]]
    pauses += map(re.Match.span, _LINE_BREAK.finditer(text))
    gaps = sorted([(0, 0), *pauses, *((cut, cut) for cut in cuts), (len(text), len(text))])
    spans = []
    for (_, start), (end, _) in pairwise(gaps):
        if words := (clause := folded[start:end]).strip():
            start += clause.index(words)
            spans.append((start, start + len(words)))
    return spans

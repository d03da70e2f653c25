"""The known words of a sentence, and what is left when they are taken out."""

import re
import tomllib
from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from frontdesk_language.clauses import clause_spans
from frontdesk_language.numerals import CHINESE_NUMBER, ENGLISH_NUMBER
from frontdesk_language.phrases import Phrases, scan, tokenise
from frontdesk_language.text import Span, normalise

AMOUNT = re.compile(
    rf"(?<!第)(?:\d+\.\d+|{CHINESE_NUMBER}|半) ?个?"
    r"(?:片|粒|颗|袋|包|支|滴|喷|勺|丸|贴|毫克|毫升|克|单位|mg|ml)半?"
    rf"|\b(?:\d+(?:\.\d+)?|{ENGLISH_NUMBER}|half an?) ?"
    r"(?:tablets?|pills?|capsules?|puffs?|drops?|units?|mg|ml)\b"
)
"""How much is taken. It is only ever copied into a title."""
_RUN = re.compile(r"[^\W_]+(?: [a-z0-9]+)*")
_OWN_BUSINESS = (
    *("delete", "clear", "stop", "skip", "pause", "resume"),
    *("booking", "note", "how", "more"),
)
_ASKS = re.compile(r"[?⁇⁈⁉❓❔]|[吗么呢][ .。!~]*$")


class Word(NamedTuple):
    tag: str
    start: int
    end: int


def words_of(text: str, *tags: str) -> list[Word]:
    return [word for word in _tagged(text) if word.tag in tags]


def has(text: str, *tags: str) -> bool:
    return not _tags(text).isdisjoint(tags)


def has_only(text: str, *tags: str) -> bool:
    return _tags(text) <= {*tags}


def unread(text: str, read: Iterable[Span] = ()) -> list[str]:
    """The runs of words that are neither known nor in `read`, normalised."""
    marks = list(normalise(text))
    for start, end in (*read, *((word.start, word.end) for word in _tagged(text))):
        marks[start:end] = "," * (end - start)
    return _RUN.findall("".join(marks))


def says_more(
    text: str, times: Collection[Span], title: str = "", expected: Collection[str] = ()
) -> bool:
    """Whether known words make more of a sentence than its times, the title and `expected` tags.

    晚上的删掉 asks for something else, 明天有事 talks about a time, and 明天的提醒 names a note.
    """
    words, title = normalise(text), normalise(title)
    timed = [clause for clause in clause_spans(text) if _overlaps(clause, times)]
    named_at = {end + 1 for _, end in times if words.startswith("的", end)}
    return any(
        tag in _OWN_BUSINESS
        or (tag == "comment" and _overlaps((start, end), timed))
        or (tag not in ("filler", "wanting") and start in named_at)
        for tag, start, end in _tagged(text)
        if not (tag in expected or words[start:end] in title or _overlaps((start, end), times))
    )


def _overlaps(span: Span, others: Iterable[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)


def amounts(text: str) -> list[Span]:
    return [found.span() for found in AMOUNT.finditer(normalise(text))]


def is_doubtful(text: str) -> bool:
    """删除？ is doubtful. 能删掉吗 has the form of a question, but is a request."""
    return bool(_ASKS.search(normalise(text))) and not has(text, "polite")


# One turn asks about the same sentence several times over.
@lru_cache(maxsize=32)
def _tagged(text: str) -> list[Word]:
    tokens = tokenise(text)
    return [
        Word(found.meaning, tokens[found.start].start, tokens[found.end - 1].end)
        for found in scan(tokens, _phrases())
    ]


@lru_cache(maxsize=32)
def _tags(text: str) -> set[str]:
    return {word.tag for word in _tagged(text)}


@cache
def _phrases() -> Phrases[str]:
    path = Path(__file__).with_suffix(".toml")
    phrases = Phrases[str]()
    for tag, listing in reversed(tomllib.loads(path.read_text("utf-8")).items()):
        phrases.add_all(listing, tag)
    return phrases

"""The tokens that words fill."""

from collections.abc import Iterable, Iterator

from frontdesk_language.phrases import Found

from .terms import Word


def indexes(found: Iterable[Found[object]]) -> Iterator[int]:
    return (index for item in found for index in range(item.start, item.end))


def overlay(words: list[Found[Word]], over: list[Found[Word]]) -> list[Found[Word]]:
    if not over:
        return words
    taken = set(indexes(over))
    kept = [word for word in words if taken.isdisjoint(range(word.start, word.end))]
    return sorted(kept + over, key=lambda word: word.start)

"""Words written by their sound: 呼西科 from dictation or a slip of the keyboard, and `pi fu ke`."""

import os
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import product

from frontdesk_language.phrases import Token, tokenise
from frontdesk_language.text import is_han, normalise, visible

# Only single characters are looked up, and the table of phrases costs a service 40 MB.
os.environ.setdefault("PYPINYIN_NO_PHRASES", "true")

from pypinyin import Style, pinyin

_READINGS = 2
"""Of each character of a known word. A character typed in its place has its commonest."""


class Spelling:
    """Corrects what sounds like one of the given Chinese words of two characters or more.

    Homophones are everywhere (顾客, 骨科), so a misspelling must keep one of the word's characters,
    or be in pinyin. What sounds like two of the words is left alone, and so are the real words
    in `keep`.
    """

    def __init__(self, words: Iterable[str], keep: Collection[str] = ()) -> None:
        self._keep = keep
        self._words: dict[str, set[str]] = {}
        for word in map(normalise, words):
            if len(word) > 1 and all(map(is_han, word)):
                for syllables in product(*map(_sounds, word)):
                    self._words.setdefault("".join(syllables), set()).add(word)
        self._beginnings = {sound[:n] for sound in self._words for n in range(len(sound) + 1)}

    def correct(self, text: str) -> str:
        """The text without zero-width characters, and otherwise as typed but for those words."""
        text = visible(text)
        tokens = tokenise(text)
        sounds = [_sounds(token.text)[0] for token in tokens]
        pieces, copied, position = [], 0, 0
        for start in [at for at, sound in enumerate(sounds) if sound in self._beginnings]:
            if start >= position and (found := self._longest(tokens, sounds, start)):
                word, typed, position = found
                if word != typed and typed not in self._keep:
                    pieces += [text[copied : tokens[start].start], word]
                    copied = tokens[position - 1].end
        return "".join(pieces) + text[copied:]

    def _longest(
        self, tokens: Sequence[Token], sounds: Sequence[str], start: int
    ) -> tuple[str, str, int] | None:
        """The word that begins here, how it was typed, and where it ends."""
        longest, heard = None, ""
        for end in range(start + 1, len(tokens) + 1):
            heard += sounds[end - 1]
            if heard not in self._beginnings:
                break
            if heard in self._words:
                typed = "".join([token.text for token in tokens[start:end]])
                words = {word for word in self._words[heard] if _may_be(typed, word)}
                if typed in words or len(words) == 1:
                    longest = typed if typed in words else words.pop(), typed, end
        return longest


def sound_of(token: str) -> str:
    """A Chinese character's commonest pinyin, without its tone. Any other token is itself."""
    return _sounds(token)[0]


def sounds_of(token: str) -> tuple[str, ...]:
    """The commonest readings, for a character of a name such as 曾."""
    return _sounds(token)


def _may_be(typed: str, word: str) -> bool:
    return typed.isascii() or any(character in typed for character in word)


@lru_cache(maxsize=20_000)
def _sounds(token: str) -> tuple[str, ...]:
    if not is_han(token):
        return (token,)
    return tuple(pinyin(token, style=Style.NORMAL, heteronym=True)[0][:_READINGS])

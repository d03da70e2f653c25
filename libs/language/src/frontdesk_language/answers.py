"""A plain yes or no.

A yes may write to the hospital, so it is recognised by allowing, never by spotting: every token
must belong to an agreeing phrase or to one that may accompany it.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

from frontdesk_language.data_files import Data, read_toml
from frontdesk_language.phrases import Found, Phrases, Token, scan, tokenise

Answer = Literal["yes", "no"]
Topic = Literal["book", "move", "cancel", "wait", "save", "delete"]
"""What was asked about. Its verb may accompany the answer: 确认退号, 不改了."""

_Role = Literal["yes", "alone", "beside", "no", "doubt"]
_PAUSES = frozenset(",.!、。~;-")
_TRAILING_OFF = ("..", "。。")


class _Verbs(Data):
    yes: str
    beside: str
    no: str


class _Words(_Verbs):
    alone: str
    casual: str
    doubt: str
    about: dict[Topic, _Verbs]


def plain_answer(text: str, about: Topic | None = None, *, casual: bool = False) -> Answer | None:
    """Yes or no when the text says that and nothing else, otherwise None.

    `casual` is for an offer that writes nothing, to which 要 or 嗯 is yes enough.
    """
    tokens = tokenise(text)
    phrases = _phrases(about, casual)
    if tokens and tokens[0].text not in phrases.openers and tokens[0].text not in _PAUSES:
        return None
    found = scan(tokens, phrases)
    covered = {index for item in found for index in range(item.start, item.end)}
    if any(i not in covered and token.text not in _PAUSES for i, token in enumerate(tokens)):
        return None
    if _doubts(tokens, found, phrases):
        return None
    roles = [role for item in found if (role := _role(item, tokens)) != "beside"]
    if set(roles) == {"yes"}:
        spelt = "".join(token.text for token in tokens)
        return None if any(dots in spelt for dots in _TRAILING_OFF) else "yes"
    # At a cancellation, 算了，不去了 may refuse the summary or the visit.
    undoes = about in ("cancel", "delete") and _names_topic(tokens, found)
    # 好吧，不挂了 refuses, where 不，好的 may have changed its mind.
    ends_in_no = roles[-1:] == ["no"] and "doubt" not in roles
    return "no" if ends_in_no and not undoes else None


def _role(item: Found[_Role], tokens: Sequence[Token]) -> _Role:
    if item.meaning != "alone":
        return item.meaning
    around = [*tokens[max(item.start - 1, 0) : item.start], *tokens[item.end : item.end + 1]]
    return "yes" if all(token.text in _PAUSES for token in around) else "doubt"


def _doubts(tokens: Sequence[Token], found: list[Found[_Role]], phrases: Phrases[_Role]) -> bool:
    """A doubt counts wherever it begins, unless it lies within a phrase: "that is it"."""
    return any(
        other.meaning == "doubt" and other.end > item.end
        for item in found
        for start in range(item.start + 1, item.end)
        for other in phrases.at(tokens, start)
    )


def _names_topic(tokens: Sequence[Token], found: list[Found[_Role]]) -> bool:
    general = _phrases(None, False)
    return any(
        item.meaning == "beside" and item not in general.at(tokens, item.start) for item in found
    )


@cache
def _phrases(about: Topic | None, casual: bool) -> Phrases[_Role]:
    words = read_toml(_Words, [Path(__file__).with_suffix(".toml")])
    phrases = Phrases[_Role]()
    phrases.add_all(words.alone, "alone")
    phrases.add_all(words.doubt, "doubt")
    for verbs in (words, words.about[about]) if about else (words,):
        phrases.add_all(verbs.beside, "beside")
        phrases.add_all(verbs.yes, "yes")
        phrases.add_all(verbs.no, "no")
    if casual:
        phrases.add_all(words.casual, "yes")
    return phrases

"""Whether the builtin reading of a turn leaves a model anything to add."""

from itertools import pairwise
from typing import get_args

from frontdesk_language.answers import Topic, plain_answer
from frontdesk_language.clauses import clauses
from frontdesk_language.ordinals import only_ordinal
from frontdesk_router.understanding.acts.lexicon import TIMES, Word
from frontdesk_router.understanding.acts.parts import Part, fine_clauses
from frontdesk_router.understanding.acts.reader import ActReader

_CONFIDENT = 0.85
_CATCH_ALL = ("other", "background", "health_question")
_TURNS_ROUND = ("stop", "instead")
"""A negation, condition or correction, which a count of words easily misreads."""
_MEDICAL = ("symptom", "disease", "body")
"""A complaint, in which a model may see a danger that the rules miss."""


def is_read_in_full(text: str, reader: ActReader) -> bool:
    """A plain answer, or one clause of familiar words whose kind and mood are beyond doubt."""
    if is_plain_answer(text) or only_ordinal(text):
        return True
    part = Part(text, reader.language)
    guess = part.guess
    # A clinic and a time bear out a booking, however rare that clinic is in the examples.
    is_borne_out = guess.kind == "book" and part.has("department") and part.has(*TIMES)
    odds = guess.mood_odds if is_borne_out else min(guess.odds, guess.mood_odds)
    if odds < _CONFIDENT or guess.kind in _CATCH_ALL:
        return False
    if part.has(*_TURNS_ROUND, *_MEDICAL) or not _is_one_clause(part):
        return False
    return _is_familiar(part)


def is_plain_answer(text: str) -> bool:
    """Whether any skill could take it for a yes or a no."""
    return any(plain_answer(text, about, casual=True) for about in (None, *get_args(Topic)))


def _is_one_clause(part: Part) -> bool:
    """A second is allowed if it only opens a note (帮我记一下，…) or names a time (…，周三)."""
    first, *rest = (Part(each, part.language) for each in clauses(part.text) or [part.text])
    if len(fine_clauses(part.text, part.language.lexicon)) != 1 + len(rest) or rest[1:]:
        return False
    if not rest:
        return True
    opens = any(cue.opens and cue.route == part.guess.owner for cue in first.tagged.cues)
    if part.kind.dictated and opens and not first.has_content:
        return not rest[0].tagged.cues
    return all(word.tag in TIMES for word in rest[0].tagged.words)


def _is_familiar(part: Part) -> bool:
    """Each word has a class or is in the examples. A Han character must be so with a neighbour."""
    knows, cues = part.language.guesser.knows, part.tagged.cues
    words = part.tagged.words
    if part.kind.dictated:
        words = words[: _errand_begins(words)]
    paired = {
        word
        for left, right in pairwise(words)
        if knows(f"{left.text[-1]} {right.text[0]}")
        for word in (left, right)
    }
    return all(
        word.tag
        or not word.text[0].isalnum()
        or any(cue.start <= word.start < cue.end for cue in cues)
        or (knows(word.text) if word.text.isascii() else word in paired)
        for word in words
    )


def _errand_begins(words: list[Word]) -> int:
    """A chore after the time: the rest is its object, which is kept as it was said."""
    timed = next((n for n, word in enumerate(words) if word.tag in TIMES), len(words))
    return next((n for n in range(timed, len(words)) if words[n].tag == "chore"), len(words))

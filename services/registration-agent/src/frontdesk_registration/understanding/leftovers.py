"""The words that no reader took. Those that ask for something must not be dropped in silence."""

from collections.abc import Collection

from frontdesk_language.phrases import Found
from frontdesk_language.text import Span, normalise

from .places import indexes
from .sentence import Sentence
from .terms import Cue

_LONGEST_QUOTE = 12
_UNKNOWN = (None, Cue.UNRELATED)
_OF_TIME = frozenset({*"天周点半早晚前后午晌钟", "hour", "hours", "day", "days", "week", "minutes"})


def unread_runs(sentence: Sentence, taken: Collection[int]) -> list[Found[None]]:
    """The stretches of unknown words outside the background."""

    runs: list[Found[None]] = []
    for index, token in enumerate(sentence.tokens):
        is_unknown = sentence.meaning_at(index) in _UNKNOWN and token.text.isalnum()
        if is_unknown and index not in taken and index not in sentence.background:
            start = runs.pop().start if runs and runs[-1].end == index else index
            runs.append(Found(None, start, index + 1))
    return runs


def unread_wishes(
    sentence: Sentence, runs: list[Found[None]], complaint: Collection[int]
) -> list[str]:
    """下班以后 and 最好靠窗: a word beside them shows that unknown words ask for something."""
    ending, starting = {run.end: run for run in runs}, {run.start: run for run in runs}
    wishes = []
    for cue in sentence.said(Cue):
        if cue.meaning not in (Cue.WISH, Cue.BOUND, Cue.NOT):
            continue
        clause, is_english = sentence.clause_of(cue.start), sentence.quote(cue).isascii()
        follows = cue.meaning is Cue.BOUND and not is_english
        run = ending.get(cue.start) if follows else starting.get(cue.end)
        stands_alone = cue.meaning is Cue.BOUND and (is_english or cue.end - cue.start > 2)
        if (run or stands_alone) and not any(index in complaint for index in clause):
            start, end = min(cue.start, (run or cue).start), max(cue.end, (run or cue).end)
            wishes.append(sentence.quote(Found(None, start, min(end, start + _LONGEST_QUOTE))))
    return wishes


def subjects(sentence: Sentence, symptoms: Collection[Span]) -> tuple[str, ...]:
    """The symptoms, the unknown words, and what a department was only implied by."""
    implied = (word for word in sentence.departments if word.meaning.implied)
    spans = [*symptoms, *map(sentence.span, (*unread_runs(sentence, ()), *implied))]
    return tuple(dict.fromkeys(normalise(sentence.text[start:end]) for start, end in spans))


def hints_at_time(sentence: Sentence, runs: list[Found[None]]) -> bool:
    """Whether unknown words in the last clause, where a move says where to, speak of time."""
    unread = (sentence.tokens[i].text for i in indexes(runs) if i in sentence.clauses[-1])
    return any(word in _OF_TIME or word.isdigit() for word in unread)


def names_stranger(sentence: Sentence, runs: list[Found[None]]) -> bool:
    """A name that no dictionary or label knows: 给刘大勇挂, "for John"."""
    for run in runs:
        before, name = sentence.tokens[run.start - 1].text if run.start else "", sentence.quote(run)
        if before == "for" and name.istitle():
            return True
        is_booked_for = before in ("给", "替", "帮") and sentence.meaning_at(run.end) is Cue.BOOK
        if is_booked_for and len(name) in (2, 3):
            return True
    return False


def names_unknown_department(sentence: Sentence, runs: list[Found[None]]) -> bool:
    """挂风湿科, but not 挂什么科."""
    return any(
        run.end - run.start > 1
        and sentence.text[sentence.span(run)[1] :].startswith("科")
        and not set(sentence.quote(run)) & set("什哪啥")
        for run in runs
    )

"""The words that tell which visit is to be moved or cancelled, and not where it is to go."""

from frontdesk_language.phrases import Found
from frontdesk_language.times.visit import Mention

from .sentence import Sentence
from .terms import Cue, Relation, Shift, Value
from .when import is_refused


def times_to_cancel(sentence: Sentence, times: list[Found[Mention]]) -> list[Found[Mention]]:
    """Those beside the word that cancels, if any are, and never those of a visit to be kept."""

    def is_beside(cue: Cue, time: Found[Mention]) -> bool:
        return sentence.has(cue, within=sentence.clause_of(time.start))

    given_up = [time for time in times if not _is_kept(sentence, time)]
    return [time for time in given_up if is_beside(Cue.CANCEL, time)] or given_up


def times_to_leave(sentence: Sentence, times: list[Found[Mention]]) -> list[Found[Mention]]:
    """周二的改到周四, 周二去不了了, and 我约了周二."""
    pivots = (w.start for w in sentence.said(object) if _is_pivot(w.meaning))
    ends = [index for index in pivots if times and times[0].start < index]
    is_first_change = not any(
        word.meaning is Cue.TO and word.end <= times[0].start and not sentence.quote(word).isascii()
        for word in sentence.words
        if times
    )
    before_pivot = range(sentence.clause_of(ends[0]).start, ends[0]) if ends else range(0)
    first_wish = next((t.start for t in times if not is_refused(sentence, t)), len(sentence.tokens))

    def is_old(time: Found[Mention]) -> bool:
        clause = sentence.clause_of(time.start)
        is_told = sentence.has(Cue.BOOKED, Cue.CANCEL, within=clause) and time is times[0]
        if is_first_change and (is_told or time.start in before_pivot):
            return True
        return time.start < first_wish and is_refused(sentence, time) and not time.meaning.bound

    return list(filter(is_old, times))


def department_to_leave(sentence: Sentence) -> str | None:
    """The first that is named, unless it is where the visit is to go: 改看中医."""
    named = [word for word in sentence.departments if word != sentence.other_visit]
    named = [word for word in named if not _is_kept(sentence, word)]
    if not named:
        return None
    before = range(sentence.clause_of(named[-1].start).start, named[-1].start)
    is_one = len({word.meaning.options for word in named}) == 1
    is_target = is_one and sentence.has(Cue.TO, within=before) and not _is_booked(sentence, named)
    is_target &= not sentence.quote(named[0]).isascii()
    return None if is_target else named[0].meaning.options[0]


def _is_booked(sentence: Sentence, named: list[Found[Value]]) -> bool:
    """眼科去不了，改挂眼科 names the visit twice, where 看胃 only hints at a department."""
    return not all(word.meaning.implied for word in named[:-1])


def _is_kept(sentence: Sentence, found: Found[object]) -> bool:
    return sentence.has(Cue.KEEP, within=range(found.end, sentence.clause_of(found.start).stop))


def _is_pivot(meaning: object) -> bool:
    return meaning is Cue.TO or isinstance(meaning, Shift | Relation)

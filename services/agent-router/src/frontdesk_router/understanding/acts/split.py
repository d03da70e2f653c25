"""Splits a turn into separate wishes. A wish keeps its reasons, details and self-corrections."""

from collections.abc import Iterator
from itertools import pairwise

from frontdesk_language.questions import is_question
from frontdesk_language.text import Span
from frontdesk_router.understanding.acts.kinds import CHAT, FOCUS
from frontdesk_router.understanding.acts.lexicon import DAY, TIMES
from frontdesk_router.understanding.acts.parts import Language, Part, fine_clauses

_CORRECTS = ("不是", "不对", "错了", "sorry", "i mean", "no wait")
_ENOUGH = 120
"""Characters that tell what a wish is. Weighing all of a long one at every clause is slow."""


def split_wishes(text: str, language: Language, in_focus: str | None) -> Iterator[str]:
    """`in_focus` is the skill that a bare answer at the start would be for."""
    begins = 0
    for (_, earlier_end), (start, end) in pairwise(_runs(text, language)):
        earlier = Part(text[begins : min(earlier_end, begins + _ENOUGH)], language)
        later = Part(text[start:end], language)
        gap = text[earlier_end:start]
        is_new_sentence = _stops(gap) and _are_for_two_skills(earlier, later)
        if is_new_sentence or _is_separate(earlier, later, in_focus, pauses=bool(gap.strip())):
            yield text[begins:earlier_end]
            begins = start
    yield text[begins:]


def _runs(text: str, language: Language) -> Iterator[Span]:
    """Clauses that could begin a wish, each with the clauses after it that could not."""
    run: Span | None = None
    awaits_wish = began_sentence = False
    for start, end in _pieces(text, language):
        clause = Part(text[start:end], language)
        asks = bool(clause.tagged.cues or clause.subjects or clause.has("facility"))
        opens_sentence = run is not None and _stops(text[run[1] : start])
        # In 药膏抹到周五，每晚提醒我 a bare request is about the rest of its sentence.
        is_bare = began_sentence and clause.kind.dictated and not clause.has_content
        if run and (clause.connective or opens_sentence or (asks and not (awaits_wish or is_bare))):
            yield run
            run, began_sentence = None, opens_sentence
        run = (run[0] if run else start, end)
        # After 另外我要出差, the request that follows belongs with it.
        awaits_wish = (awaits_wish or opens_sentence or clause.connective == "also") and not asks
    if run:
        yield run


def _pieces(text: str, language: Language) -> list[Span]:
    """Fine clauses, with the 看病前三天都 of a request joined to it again."""
    pieces: list[Span] = []
    for start, end in fine_clauses(text, language.lexicon):
        if pieces and not text[pieces[-1][1] : start].strip():
            before, clause = (Part(text[a:b], language) for a, b in (pieces[-1], (start, end)))
            is_lead = len(pieces) > 1 and not (clause.connective or before.is_outright)
            if is_lead and (before.connective or text[pieces[-2][1] : pieces[-1][0]].strip()):
                start = pieces.pop()[0]
        pieces.append((start, end))
    return pieces


def _stops(gap: str) -> bool:
    return any(mark in gap for mark in "。.!！;；\n")


def _is_separate(earlier: Part, later: Part, in_focus: str | None, *, pauses: bool) -> bool:
    ending = earlier.tagged.words[-1:]
    if not (pauses or later.connective) and any(word.tag in ("when", "after") for word in ending):
        return False  # 挂号的时候提醒我
    if not later.connective and any(word.text in _CORRECTS for word in ending):
        return False  # 把眼科，哦不是，骨科的号退了
    if later.guess.owner == CHAT or later.kind.aside:
        is_set_off = later.connective == "also" or (pauses and not earlier.kind.dictated)
        return is_set_off and _is_aside(later) and earlier.is_outright
    if not _is_wish(later):
        return False
    if earlier.guess.owner == FOCUS:
        return _follows_an_answer(earlier, later, in_focus)
    if earlier.guess.owner == CHAT or earlier.kind.aside:
        return _is_aside(earlier) and later.is_outright and (pauses or bool(later.connective))
    if not _is_wish(earlier) or (earlier.is_topic and not later.connective):
        return False
    if earlier.guess.mood == "negation":
        # 不挂了 gives up a booking in progress. Otherwise it only sets the request straight.
        return earlier.guess.owner == in_focus != later.guess.owner and later.is_outright
    if earlier.guess.owner == later.guess.owner:
        return _has_another_subject(earlier, later, pauses=pauses)
    if earlier.kind.dictated:
        return _leaves_dictation(earlier, later, pauses=pauses)
    if not (earlier.is_outright or later.connective) or not later.is_outright:
        return False
    if later.kind.dictated and not later.connective:
        is_bare = not (later.has_content or later.has(*TIMES) or earlier.has("department"))
        if is_bare or not earlier.guess.is_sure:
            return False
    # 明天要挂号，提醒我一下 is one note.
    is_order = earlier.is_addressed or earlier.has("department") or bool(later.connective)
    is_order |= earlier.kind.like in ("change", "cancel")
    return is_order or (pauses and later.has_content)


def _are_for_two_skills(earlier: Part, later: Part) -> bool:
    """A sentence that names a department is a wish even without a verb of the skill's own."""
    is_wish = _is_wish(earlier) or (earlier.has("department") and earlier.guess.is_clear)
    owners = {part.guess.owner for part in (earlier, later) if part.guess.is_for_a_skill}
    is_whole = earlier.has_content and not earlier.is_topic and later.is_outright
    return is_wish and is_whole and len(owners) == 2


def _is_wish(part: Part) -> bool:
    if part.is_outright:
        return True
    return bool(part.subjects) and part.guess.is_for_a_skill and part.guess.is_sure


def _is_aside(part: Part) -> bool:
    """A statement about the hospital is more likely the subject of a note beside it."""
    is_said_to_the_desk = part.guess.owner == CHAT or is_question(part.text)
    return part.kind.aside and part.guess.odds >= 0.7 and is_said_to_the_desk


def _follows_an_answer(answer: Part, later: Part, in_focus: str | None) -> bool:
    """A question, condition or correction stays with its yes, so that nothing is confirmed."""
    kind = answer.guess.kind
    if not answer.guess.is_sure or not later.is_outright or later.guess.mood != "request":
        return False
    if later.has("instead") or kind in ("wait", "browse"):
        return False
    if not in_focus and kind not in ("cancel", "change", "undo"):
        return False
    if in_focus not in (None, later.guess.owner):
        return kind != "detail" or bool(later.connective)
    is_new = later.kind.dictated or (later.kind.one_for_each and later.has(later.kind.one_for_each))
    return bool(is_new and (later.connective or (kind == "cancel" and answer.tagged.cues)))


def _has_another_subject(earlier: Part, later: Part, *, pauses: bool) -> bool:
    """Whether a second wish for the same skill is about something or somebody else."""
    frees_a_place = earlier.kind.like == "cancel" and later.kind.one_for_each and later.is_outright
    if (later.has("instead") and not frees_a_place) or later.guess.mood != "request":
        return False
    is_same_kind = earlier.guess.kind == later.guess.kind
    if is_same_kind and later.kind.dictated:
        return False
    if later.connective == "also" and not is_same_kind:
        return later.has_content
    both_ask = all(part.is_outright and part.subjects for part in (earlier, later))
    is_for_another = later.named("person") != earlier.named("person")
    if both_ask and is_for_another and later.has("person", "self", "pronoun"):
        return later.subjects != earlier.subjects or not later.has("pronoun")
    if not later.subjects - earlier.subjects:
        return both_ask and earlier.kind.like == "cancel" and bool(later.connective)
    if later.kind.one_for_each and is_same_kind:
        # Without 再 or 也, a second department is more likely a correction or a second choice.
        adds = later.has("too") or (later.connective and (pauses or later.is_outright))
        has_own = all(part.has(*TIMES, "person") for part in (earlier, later))
        is_listed = pauses and has_own and not earlier.has("stop", "instead", "told", "asks")
        return bool(earlier.has(later.kind.one_for_each) and (adds or is_listed))
    if later.kind.dictated or earlier.kind.dictated:
        is_plain = earlier.is_outright and later.is_outright and bool(earlier.subjects)
        return is_plain or bool(later.connective and later.is_outright and earlier.has_content)
    return bool(earlier.subjects or (later.connective and earlier.is_outright))


def _leaves_dictation(note: Part, later: Part, *, pauses: bool) -> bool:
    """提醒我先抽血再挂号 is all one note, and so is 记一下，周三挂眼科."""
    if not (note.is_outright and note.has_content):
        return False
    if later.connective == "also" or later.is_addressed:
        return later.is_outright
    # "Remind me to ring Ann and book a dentist" lists two errands.
    is_set_off = pauses or (later.connective and (later.has(DAY) or not later.text.isascii()))
    return later.is_outright and later.has("department") and bool(is_set_off)

"""From a model's proposal to acts. One is sure only if the builtin readers bear it out."""

from collections.abc import Sequence
from itertools import pairwise

from frontdesk_events.acts import Act
from frontdesk_language.text import Span, visible
from frontdesk_router.understanding.acts.background import background_of, without_background
from frontdesk_router.understanding.acts.kinds import CHAT, FOCUS
from frontdesk_router.understanding.acts.parts import Language, Part
from frontdesk_router.understanding.acts.reader import ActReader
from frontdesk_router.understanding.acts.shared_words import completed, one_for_each
from frontdesk_router.understanding.acts.split import split_wishes
from frontdesk_router.understanding.suggested.doubt import is_plain_answer
from frontdesk_router.understanding.suggested.facts import facts_in
from frontdesk_router.understanding.suggested.proposal import Misquoted, ProposedAct, Setting
from frontdesk_router.understanding.suggested.quotes import PAUSES, locate, stretches
from frontdesk_router.understanding.suggested.restatement import Verdict, judge_restatement

_PLAUSIBLE = 0.3
_MARKS = f"{PAUSES}?!？！"
_ASKS_NOTHING = ("background", "greeting", "thanks", "goodbye")


def check_acts(
    proposed: Sequence[ProposedAct], text: str, setting: Setting, reader: ActReader
) -> list[Act]:
    """Empty if the builtin reading must stand. Raises `Misquoted` for words that were not said."""
    text, language = visible(text).strip(), reader.language
    if any(each.kind not in reader.kinds.named for each in proposed):
        raise Misquoted("Use only the kinds listed.")
    wishes = [each for each in proposed if each.kind not in _ASKS_NOTHING] or proposed[:1]
    if not wishes:
        return []
    builtin = list(split_wishes(text, language, setting.in_focus))
    spans = stretches([each.words for each in wishes], text, builtin)
    known = {wish.strip(_MARKS) for wish in builtin}
    cuts = [True, *(_is_a_break(text, *pair, language) for pair in pairwise(spans)), True]
    acts: list[Act] = []
    earlier: Act | None = None
    for place, (wish, (start, end)) in enumerate(zip(wishes, spans, strict=True)):
        act = _quoted(wish, text[start:end].strip(PAUSES) if wishes[1:] else text, language)
        is_known = act.words.strip(_MARKS) in known
        if _answers(act) and not (is_known and _is_builtins_answer(act, reader)):
            return []
        is_whole = is_known or (cuts[place] and cuts[place + 1])
        is_intact = is_whole and _hides_nothing(act, setting, language)
        if setting.in_focus and not is_intact and not _stands_alone(_wish(act), language):
            return []
        act = act.but(sure=_is_borne_out(act, setting, language))
        act = act if is_intact else _unverified(act, setting, language)
        earlier = act = completed(act, earlier, language) if earlier else act
        acts += one_for_each(_restated(act, wish.restated, text, setting, language), language)
    if setting.at_summary and any(_could_free_the_hold(act, setting, language) for act in acts):
        return []
    return [act.but(index=index) for index, act in enumerate(acts)]


def _quoted(wish: ProposedAct, words: str, language: Language) -> Act:
    owner = language.kinds.owners[wish.kind]
    background = (words[slice(*locate(c, words))] for c in wish.background or () if c.strip())
    return Act(
        kind=wish.kind,
        words=words,
        mood="background" if wish.kind == "background" else wish.mood,
        route="" if owner in (CHAT, FOCUS) else owner,
        background=tuple(clause for clause in background if clause != words.strip(PAUSES)),
        by_model=True,
    )


def _wish(act: Act) -> str:
    return without_background(act.words, act.background)


def _stands_alone(words: str, language: Language) -> bool:
    """It is no bare answer, which a skill takes as it stands: the 第二个 of 第二个不要."""
    part = Part(words, language)
    is_change = part.guess.kind == "change" and part.guess.is_sure
    return is_change or (part.is_outright and part.has_content)


def _answers(act: Act) -> bool:
    return act.kind == "yes" or is_plain_answer(act.words) or is_plain_answer(_wish(act))


def _is_builtins_answer(act: Act, reader: ActReader) -> bool:
    """A model may neither call words a yes, nor cut a yes loose from its condition."""
    own = reader.read_one(act.words)
    return (own.kind, own.background) == (act.kind, act.background)


def _is_a_break(text: str, earlier: Span, later: Span, language: Language) -> bool:
    """A pause, and then a request that does not take back the one before."""
    part = Part(text[slice(*later)], language)
    pauses = text[earlier[1] - 1] in _MARKS or part.connective == "also"
    is_new = part.is_outright or (part.kind.aside and part.guess.is_sure)
    return pauses and is_new and part.guess.mood != "negation" and not part.has("instead", "stop")


def _is_borne_out(act: Act, setting: Setting, language: Language) -> bool:
    """Quoting proves nothing of the kind: any words can be called a note."""
    # Of the desk's own answers, only a call to staff does anything.
    if language.kinds.owners[act.kind] == CHAT and act.kind != "ask_person":
        return True
    if len(list(split_wishes(act.words, language, setting.in_focus))) > 1:
        return False
    words = without_background(act.words, background_of(act.words, language))
    alike = _alike(act, setting, language)
    best, guess = language.guesser.best(words), language.guesser.among(words, alike)
    if best.kind in alike:
        guess = best
    elif best.is_sure:
        return False
    return guess.odds >= _PLAUSIBLE and (guess.mood == act.mood or act.mood == "question")


def _alike(act: Act, setting: Setting, language: Language) -> set[str]:
    """With quick_note in focus, `cancel` and `stop_note` are one kind."""
    skill = language.kinds.skills.get(setting.in_focus or "")
    pairs = [{name, kind.like} for name, kind in skill.acts.items() if kind.like] if skill else []
    return {act.kind}.union(*(pair for pair in pairs if act.kind in pair))


def _hides_nothing(act: Act, setting: Setting, language: Language) -> bool:
    background = background_of(act.words, language)
    unknown = (c for c in act.background if not any(c in known for known in background))
    return all(_says_nothing(Part(clause, language), setting) for clause in unknown)


def _says_nothing(clause: Part, setting: Setting) -> bool:
    guess = clause.language.guesser.among(clause.text, _ASKS_NOTHING)
    return guess.is_possible and not facts_in(clause, setting) and not clause.has("stop", "instead")


def _restated(
    act: Act, restated: str | None, turn: str, setting: Setting, language: Language
) -> Act:
    words = visible(restated or "").strip()
    if not words or words == act.words or language.kinds.owners[act.kind] == CHAT:
        return act
    plain, own = Part(words, language), Part(_wish(act), language)
    is_stored = _stores_words(act.route or setting.in_focus, language)
    verdict = judge_restatement(plain, own, turn, setting, kind=act.kind, is_stored=is_stored)
    if verdict is Verdict.SAME:
        return act.but(words=words, background=())
    edits_at_once = setting.awaiting and _stores_words(setting.in_focus, language)
    if verdict is Verdict.FALSE or (edits_at_once and not _stands_alone(words, language)):
        return act.but(sure=False)
    return _unverified(act.but(words=words, background=()), setting, language)


def _unverified(act: Act, setting: Setting, language: Language) -> Act:
    """At a list it becomes a question: as a request, words that fit one option would take it."""
    is_for_it = setting.at_list and act.route in ("", setting.in_focus)
    could_choose = is_for_it and not _stores_words(setting.in_focus, language)
    mood = "question" if could_choose and act.mood == "request" else act.mood
    return act.but(mood=mood, sure=False)


def _stores_words(route: str | None, language: Language) -> bool:
    skill = language.kinds.skills.get(route or "")
    return bool(skill and any(kind.dictated for kind in skill.acts.values()))


def _could_free_the_hold(act: Act, setting: Setting, language: Language) -> bool:
    """At a summary even a changed search is a write, since it gives the slot back."""
    is_for_it = act.route == setting.in_focus or language.kinds.owners[act.kind] == FOCUS
    return is_for_it and not act.sure and act.kind != "wait"

"""The classifier guesses an act's kind, and gives way to words that contradict it."""

from frontdesk_events.acts import Act
from frontdesk_language.phrases import Found

from .sentence import CHANGES, Sentence
from .terms import Cue, Field, Shift, Topic, Value
from .when import is_refused

WAITLIST_KINDS = ("join_waitlist", "list_waitlist", "leave_waitlist")

_CANCELS = ("cancel", "cancel_visit")
_CHANGES_IN_ENGLISH = ("change", "switch", "move")
_NO_CHANGE = ("to", "重", "rebook")
_GIVE_UP = (Cue.CANCEL, Cue.NOT, Cue.NOT_THAT, Cue.TO)
_NEVER_CANCEL = ("choose", "detail", "yes", "change", "move_visit")


def checked(act: Act, sentence: Sentence) -> Act:
    cancels = [word for word in sentence.said(Cue) if word.meaning is Cue.CANCEL]
    changes = [word for word in sentence.said(Cue) if word.meaning is Cue.TO]
    is_plain_wish = act.mood == "request" and not sentence.has(Cue.KEEP, Cue.SECOND_TASK)
    if sentence.has(Cue.WAITLIST) and act.kind not in WAITLIST_KINDS:
        return _about_waitlist(act, sentence)
    if act.kind in _NEVER_CANCEL and cancels and not sentence.has(Cue.TO, Cue.KEEP, Cue.NOT):
        mood = "question" if sentence.has(Cue.ASKS) else act.mood
        return act.but(kind="cancel_visit" if act.route else "cancel", mood=mood)
    if act.kind in _CANCELS and is_plain_wish and changes and sentence.times:
        # 退了，重新挂周五的 is a move, which keeps the old place until there is a new one.
        is_rebooking = cancels and cancels[0].start < changes[-1].start < sentence.times[-1].start
        if is_rebooking and sentence.quote(changes[-1]) != "to":
            return act.but(kind="move_visit")
    if act.kind in ("list_visits", "ask_visit") and _asks_for_doctor(sentence):
        return act.but(kind="book", mood="request", sure=True)
    if act.kind == "book" and is_plain_wish and _leaves_booked_day(sentence):
        return act.but(kind="move_visit")
    if act.kind == "book" and is_plain_wish and _asks_for_change(sentence):
        return act.but(kind="change")
    if act.kind in (*_CANCELS, *CHANGES, "no") and _ends_in_an_order(sentence, cancels):
        return act.but(kind="cancel_visit" if act.route else "cancel", sure=True, mood="request")
    is_all_kept = sentence.has(Cue.KEEP) and not sentence.has(*_GIVE_UP)
    if act.kind in _CANCELS and is_all_kept and len(sentence.clauses) == 1:
        return act.but(mood="negation")
    may_be_order = act.kind in _CANCELS and (act.mood == "request" or not act.sure)
    verbs = {sentence.clause_of(word.start): word for word in cancels}.values()
    is_order = any(_is_order(sentence, verb) for verb in verbs) and not sentence.has(Cue.ASKS)
    if may_be_order and is_order and act.mood != "negation":
        return act.but(sure=True, mood="request")
    return act


def _about_waitlist(act: Act, sentence: Sentence) -> Act:
    """取消候补 must never lead to cancelling a visit. 不候补了，挂后天的 still books."""
    if act.kind in (*_CANCELS, "undo") or sentence.has(Cue.CANCEL):
        return act.but(kind="leave_waitlist")
    if act.kind in ("list_visits", "ask_visit"):
        return act.but(kind="list_waitlist")
    objects = sentence.has(Cue.NOT, Cue.NOT_THAT)
    is_wish = act.kind in ("book", "extra_slot", "detail", "choose", "yes", "wait")
    return act.but(kind="join_waitlist") if is_wish and not objects else act


def _asks_for_doctor(sentence: Sentence) -> bool:
    """挂李书衡的, where 我挂的李书衡的号 and 挂了李书衡的 tell of a booking."""
    names = (word for word in sentence.said(Value) if word.meaning.field is Field.DOCTOR)
    is_asked_for = any(w.start and sentence.meaning_at(w.start - 1) is Cue.BOOK for w in names)
    return is_asked_for and not (sentence.said(Topic) or sentence.has(Cue.BOOKED, Cue.ASKS))


def _asks_for_change(sentence: Sentence) -> bool:
    """Whatever else it says, 提前两天 and 改到周五 are about something that exists."""
    verbs = (word for word in sentence.said(Cue) if _is_verb_of_change(sentence, word))
    return bool(sentence.said(Shift) or (any(verbs) and sentence.times))


def _is_verb_of_change(sentence: Sentence, word: Found[Cue]) -> bool:
    """A time follows it, or nothing does. 换个药 changes something else."""
    verb = sentence.quote(word).lower()
    if verb not in _CHANGES_IN_ENGLISH and (
        word.meaning is not Cue.TO or verb.startswith(_NO_CHANGE)
    ):
        return False
    rest = range(word.end, sentence.clause_of(word.start).stop)
    is_timed = any(time.start in rest for time in sentence.times)
    return is_timed or all(sentence.meaning_at(index) for index in rest)


def _ends_in_an_order(sentence: Sentence, cancels: list[Found[Cue]]) -> bool:
    """不改了，直接取消，以后再约: nothing after it takes it back or names another time."""
    if not cancels or cancels[-1].start in sentence.clauses[0] or sentence.has(Cue.ASKS):
        return False
    after = range(cancels[-1].end, len(sentence.tokens))
    goes_on = any(time.start in after for time in sentence.times)
    is_last = not (goes_on or sentence.has(Cue.KEEP, Cue.NOT, within=after) or sentence.said(Shift))
    return (
        is_last
        and sentence.has(Cue.KEEP, Cue.NOT, Cue.NOT_THAT)
        and _is_order(sentence, cancels[-1])
    )


def _is_order(sentence: Sentence, verb: Found[Cue]) -> bool:
    """Its clause says nothing but what to cancel: 这个先撤了."""
    clause = sentence.clause_of(verb.start)
    meanings = [sentence.meaning_at(index) for index in clause]
    return not {None, Cue.NOT, Cue.KEEP} & {*meanings}


def _leaves_booked_day(sentence: Sentence) -> bool:
    """我约了周三，那天有事，周五有号吗."""
    booked = [sentence.clause_of(w.start) for w in sentence.words if w.meaning is Cue.BOOKED]
    if not booked or sentence.other_visit:
        return False
    is_told = any(found.start in booked[0] for found in (*sentence.times, *sentence.departments))
    later = [time for time in sentence.times if time.start >= booked[0].stop]
    wants_other = any(not is_refused(sentence, time) for time in later)
    return is_told and wants_other and sentence.has(Cue.NOT, Cue.NOT_THAT, Cue.TO)

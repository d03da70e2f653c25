"""Reads a turn as the answer to what the last reply asked or listed."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from frontdesk_events.acts import Act
from frontdesk_events.turns import Turn
from frontdesk_language.answers import Answer, Topic, plain_answer
from frontdesk_language.clauses import clauses
from frontdesk_language.ordinals import only_ordinal
from frontdesk_language.text import normalise
from frontdesk_language.times import Parts, Schedule, read_schedule, visit_days, with_usual_hours
from frontdesk_language.times.parts import names_day
from frontdesk_notes.domain.ask_for_time import asked_together
from frontdesk_notes.domain.requests import CreateNotes, EditNotes, FixedReply, Request, UndoLast
from frontdesk_notes.domain.thread import ROUTE, Edit, Page, Question, StoredDraft, Thread
from frontdesk_notes.understanding.edits import read_edits
from frontdesk_notes.understanding.notes import NoteReading, read_notes, reading_of
from frontdesk_notes.understanding.titles import ASKING
from frontdesk_notes.understanding.which import Which, fit, read_which
from frontdesk_notes.understanding.words import (
    amounts,
    has,
    has_only,
    is_doubtful,
    says_more,
    unread,
)

_TOPICS: dict[str, Topic] = {"delete": "delete", "change": "move", "add": "save"}
_BARE_HALF = {"am": "morning", "a.m.": "morning", "pm": "afternoon", "p.m.": "afternoon"}
_ADD = re.compile(r"(?<!不)(?<!不是)[加添]|\bextra\b")
_TO_THE_DESK = re.compile(r"[你您]|your?\b")
_POINTING = ("filler", "everything", "clear", "joins", "note", "reminder", "polite")
_OF_SKIPPING = ("stop", "skip", "pause", "resume")
_NO_TITLE = ("yes", "no", "wait", "thanks", "greeting", "goodbye", "undo", "cancel", "list_notes")


def read_answer(turn: Turn, act: Act, thread: Thread, question: Question) -> Request | None:
    """None when the words are other business."""
    if question.drafts:
        return _to_draft(turn, act, thread, question.drafts)
    if question.edit is None:
        return _to_list(turn, act, thread, question)
    kind = "undo" if question.edit == "undo" else question.edit.kind
    said = plain_answer(act.words, _TOPICS.get(kind))
    is_yes = said == "yes" or (kind == "undo" == act.kind and not is_doubtful(act.words))
    if said == "no" or (not is_yes and _gives_up(act) and not has(act.words, "delete")):
        return FixedReply("left_alone")
    if question.edit == "undo":
        is_answer = is_yes or _hesitates(act)
        return UndoLast(confirmed=question.sure_of, needs_yes=not is_yes) if is_answer else None
    if question.about:
        return _to_what(turn, act, question.edit, question.about, said)
    if question.sure_of:
        return _to_sure(turn, act, question.edit, question.sure_of, is_yes=is_yes)
    return _to_which(turn, act, thread, question, question.edit)


def _gives_up(act: Act) -> bool:
    is_bare = not unread(act.words) and not is_doubtful(act.words)
    return act.kind in ("no", "cancel", "undo") and is_bare


def _hesitates(act: Act) -> bool:
    """A filler, an echo or a doubt gets the question again."""
    if act.kind in ("wait", "yes"):
        return True
    if act.kind in _NO_TITLE or has(act.words, "booking"):
        return False
    return not unread(act.words) or (is_doubtful(act.words) and has(act.words, "delete"))


def _to_sure(
    turn: Turn, act: Act, edit: Edit, ids: tuple[str, ...], *, is_yes: bool
) -> Request | None:
    request = EditNotes(edit, ids=ids, all_meant=True)
    is_order = act.kind in ("cancel", "stop_note") and act.sure and act.mood == "request"
    repeats_it = edit.kind == "delete" and is_order and len(ids) == 1 and not is_doubtful(act.words)
    if is_yes or (repeats_it and read_which(act.words, turn.now).is_latest):
        # 就删这个 agrees to one note, and not to all that were listed.
        is_one = any(
            word in normalise(act.words) for word in ("这个", "那个", "它", "this", " one")
        )
        return replace(request, needs_yes=is_one and len(ids) > 1, confirmed=True)
    if edit.kind in ("change", "add") and _only_a_time(act.words, turn.now):
        return replace(request, edit=edit.but(answers=(*edit.answers, act.words)), needs_yes=True)
    return replace(request, needs_yes=True) if _hesitates(act) else None


def _to_what(
    turn: Turn, act: Act, edit: Edit, ids: tuple[str, ...], said: Answer | None
) -> Request | None:
    """The notes are known, and the new time or the days to skip were asked for."""
    request = EditNotes(edit, ids=ids, all_meant=True, needs_yes=is_doubtful(act.words))
    if edit.may_add and not _only_a_time(act.words, turn.now):
        if _ADD.search(normalise(act.words)) or has(act.words, "add", "keep", "everything"):
            return replace(request, edit=edit.but(kind="add", may_add=False))
        if has(act.words, "to", "into", "change") and not unread(act.words):
            return replace(request, edit=edit.but(may_add=False))
    if said == "yes":
        return replace(request, edit=edit.but(accepts_hours=True), confirmed=True)
    answer = _only_a_time(act.words, turn.now, expected=_OF_SKIPPING if edit.kind == "skip" else ())
    if answer and act.kind not in ("stop_note", "list_notes"):
        if edit.kind == "skip":
            return replace(
                request,
                edit=edit.but(time_words=f"{'until ' if act.words.isascii() else '到'}{act.words}"),
            )
        if edit.time_words and not (edit.unread or edit.may_add):
            return replace(request, edit=edit.but(answers=(*edit.answers, act.words)))
        return replace(request, edit=read_edits("change", act.words, turn.now)[0].edit)
    if edit.kind == "change" and (clause := _time_among_chatter(act, turn.now)):
        proposed = _to_what(turn, act.but(words=clause), edit, ids, None)
        return replace(proposed, needs_yes=True) if isinstance(proposed, EditNotes) else None
    return request if act.kind == "wait" else None


def _to_which(
    turn: Turn, act: Act, thread: Thread, question: Question, edit: Edit
) -> Request | None:
    text, among = act.words, question.among
    which = read_which(text, turn.now)
    request = EditNotes(edit, ids=thread.shown)
    again = replace(request, which=among, ids=None) if among else request
    is_order = act.sure and act.route and act.kind != "save_note" and has(text, "to", "into")
    if ASKING.search(normalise(text)) or has(text, "booking") or is_order:
        return None
    if is_doubtful(text) or which.roundabout or which.is_latest:
        return (
            replace(again, needs_yes=True)
            if which.roundabout or _hesitates(act) or which.positions
            else None
        )
    if _may_only_remark(act, which, edit):
        request, again = replace(request, needs_yes=True), replace(again, needs_yes=True)
    if which.positions:
        return replace(request, ids=thread.at(which.positions), all_meant=True)
    if which == Which(everything=True):
        if among:
            return replace(again, which=replace(among, everything=True))
        return replace(request, all_meant=True)
    wider = among and replace(which, words=",".join([*among.names, *which.names]))
    return replace(request, which=which, wider=wider)


def _may_only_remark(act: Act, which: Which, edit: Edit) -> bool:
    """第一个是什么时候设的, 两个都挺要紧的 and 都要 speak of notes, and may choose none."""
    text = act.words
    if (act.kind, act.mood, edit.kind) == ("complete_note", "request", "complete") and act.sure:
        return False
    may_keep = edit.kind == "delete" and not (
        has(text, "delete", "stop") or has_only(text, *_POINTING)
    )
    return may_keep or has(text, "comment", "how") or (which.everything and bool(unread(text)))


def _to_list(turn: Turn, act: Act, thread: Thread, question: Question) -> Request | None:
    text, in_booking = act.words, bool(turn.focus.task)
    if question.more and has(text, "more") and not unread(text):
        return question.more
    if place := only_ordinal(text):
        # A number that this list lacks may be in the booking's.
        ids = thread.at((place,))
        return (
            EditNotes(Edit(kind="change"), ids=ids, all_meant=True)
            if ids or not in_booking
            else None
        )
    if in_booking:
        return None
    if act.kind in ("cancel", "no") and _gives_up(act) and not has(text, "delete", "everything"):
        return FixedReply("left_alone")
    is_bare = _only_a_time(text, turn.now) and not has(text, "to", "into", "stop", "delete", "skip")
    if is_bare and not act.route and (days := visit_days(text, turn.now)).first:
        return Page(first=days.first, last=days.last)  # 那后天呢
    return None


def _only_a_time(
    text: str, now: datetime, title: str = "", expected: tuple[str, ...] = ()
) -> Schedule | None:
    """The schedule, if the words say nothing else but the title."""
    words = _BARE_HALF.get(normalise(text).strip(), text)
    schedule = read_schedule(words, now, series=True)
    rest = Which(",".join(unread(words, [*schedule.spans, *amounts(words)])))
    is_bare = not rest.words or (title and len(fit(rest, title).names) == len(rest.names))
    is_bare = is_bare and not says_more(words, schedule.spans, title, expected)
    return schedule if schedule.spans and is_bare else None


def _time_among_chatter(act: Act, now: datetime) -> str | None:
    """哎呀看错了，是11号: the one clause with a time, if it has nothing else. It needs a yes."""
    if act.route not in ("", ROUTE) or act.kind == "list_notes" or is_doubtful(act.words):
        return None
    if ASKING.search(normalise(act.words)) or says_more(act.words, ()):
        return None
    timed = [each for each in clauses(act.words) if read_schedule(each, now, series=True).spans]
    is_chatty = len(timed) == 1 and timed[0] != act.words
    return timed[0] if is_chatty and _only_a_time(timed[0], now) else None


def _to_draft(
    turn: Turn, act: Act, thread: Thread, drafts: tuple[StoredDraft, ...]
) -> Request | None:
    draft, text, now = drafts[0], act.words, turn.now
    said = plain_answer(text, "save") if turn.focus.awaiting == ROUTE else None
    schedule, title, needs_yes = draft.schedule, draft.title, False
    if draft.note_id:
        return _to_what(turn, act, Edit(kind="change"), (draft.note_id,), said)
    asked = asked_together(drafts)
    if asked[1:] and said == "yes" and not is_doubtful(text):
        each = (_redrafted(d, d.title, d.schedule, now) for d in asked)
        return CreateNotes(tuple(each), drafts[len(asked) :])
    if has(text, "no_time"):
        schedule = Schedule()
    elif draft.problem == "half_read" and has(text, "as_read"):
        pass
    elif draft.problem == "half_read" and said == "yes":
        return CreateNotes((), drafts)
    elif said == "no" or (_gives_up(act) and turn.focus.awaiting == ROUTE):
        rest = drafts[len(asked) :]
        return CreateNotes((), rest) if rest else FixedReply("dropped")
    elif is_doubtful(text):
        return CreateNotes((), drafts) if _hesitates(act) or _only_a_time(text, now) else None
    elif said == "yes" and title:
        schedule = with_usual_hours(schedule) if draft.problem == "which_hours" else schedule
    elif draft.problem == "which_morning" and (place := only_ordinal(text)) in (1, 2):
        schedule = schedule.answered(Schedule((Parts(days_ahead=place - 1),)))
    elif answer := _only_a_time(text, now, title):
        schedule = schedule.answered(answer)
        if draft.problem == "half_read":
            title = title.replace(draft.unread, "", 1).strip("，, ") or title
        asked_at = thread.asked_at.astimezone(now.tzinfo)
        if now - asked_at < timedelta(1) and not any(names_day(parts) for parts in answer.times):
            # The draft's 明天 may have been said before midnight.
            then = reading_of(title, schedule, asked_at, None).when.due
            now = asked_at if asked_at.date() != now.date() and then and then >= now else now
    elif not title and _may_be_a_title(act) and len(notes := _titled(text, schedule, now)) == 1:
        title, schedule = notes[0].title, schedule.answered(notes[0].schedule)
        needs_yes = bool(_TO_THE_DESK.match(normalise(text).strip()))
    elif (clause := _time_among_chatter(act, now)) and (answer := _only_a_time(clause, now)):
        schedule, needs_yes = schedule.answered(answer), True
    else:
        return CreateNotes((), drafts) if _hesitates(act) and not turn.focus.task else None
    return CreateNotes((_redrafted(draft, title, schedule, now),), drafts[1:], needs_yes=needs_yes)


def _redrafted(draft: StoredDraft, title: str, schedule: Schedule, now: datetime) -> NoteReading:
    return replace(reading_of(title, schedule, now, draft.stated_priority), words=draft.words)


def _titled(text: str, schedule: Schedule, now: datetime) -> tuple[NoteReading, ...]:
    """With no time given so far, the answer to 要记什么事 may be a fact."""
    return read_notes(text, now, dictated=schedule.is_empty)


def _may_be_a_title(act: Act) -> bool:
    is_edit = act.route == ROUTE and act.kind != "save_note" and act.sure
    return act.kind not in _NO_TITLE and not is_edit and not has(act.words, "how")

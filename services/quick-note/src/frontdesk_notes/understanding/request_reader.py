"""Turns an act into a request. The router gives its kind and mood, and the words its arguments."""

from dataclasses import replace
from datetime import datetime

from frontdesk_events.acts import Act
from frontdesk_events.interactions import NoteInteraction
from frontdesk_events.turns import Turn
from frontdesk_language.clauses import clauses
from frontdesk_language.text import normalise
from frontdesk_language.times import read_schedule, visit_days
from frontdesk_language.times.parts import REPEAT_KEYS, names_day
from frontdesk_language.times.phrases import read_phrases
from frontdesk_language.times.resolver import shift_in
from frontdesk_notes.domain.requests import (
    CreateNotes,
    EditNotes,
    FixedReply,
    Request,
    SeveralEdits,
    SwapNotes,
    UndoLast,
)
from frontdesk_notes.domain.thread import ROUTE, Edit, Page, Question, Thread
from frontdesk_notes.understanding.answers import read_answer
from frontdesk_notes.understanding.cues import (
    adds_a_time,
    asks_whether,
    corrects_a_time,
    is_for_good,
    is_undecided,
    only_tells,
)
from frontdesk_notes.understanding.edits import kind_by_words, read_edits
from frontdesk_notes.understanding.notes import declines, read_notes
from frontdesk_notes.understanding.reading import EditReading
from frontdesk_notes.understanding.renames import corrected_word
from frontdesk_notes.understanding.scope import says_what_stays
from frontdesk_notes.understanding.swap import read_swap
from frontdesk_notes.understanding.titles import ASKING, MEMO
from frontdesk_notes.understanding.which import Which
from frontdesk_notes.understanding.words import (
    amounts,
    has,
    is_doubtful,
    says_more,
    unread,
    words_of,
)

_EDITS = {
    "change_note": "change",
    "change": "change",
    "skip_note": "skip",
    "stop_note": "delete",
    "cancel": "delete",
    "complete_note": "complete",
}
_ENDS_A_NOTE = ("delete", "clear", "stop", "skip", "pause", "only")


def read_tap(tap: NoteInteraction) -> Request:
    kind = "change" if tap.type == "EDIT_NOTE" else tap.type.removesuffix("_NOTE").lower()
    return EditNotes(Edit.model_validate({"kind": kind}), ids=(tap.note_id,), all_meant=True)


def read_plain_note(turn: Turn, act: Act, *, offered: bool) -> CreateNotes | None:
    """An outright new note, which reads the same whatever was said before."""
    is_sure = (act.kind, act.mood, act.sure) == ("save_note", "request", True)
    if offered or not (is_sure and ASKING.search(normalise(act.words))):
        return None
    if _amends(act.words, turn.now) or only_tells(act.words) or asks_whether(act.words):
        return None
    if read_swap(act.words, turn.now):
        return None
    notes = read_notes(act.words, turn.now, act.background)
    if turn.focus.awaiting == ROUTE and all(note.schedule.is_empty for note in notes):
        return None  # 别忘了带医保卡 may be the task of a time that was given before
    return CreateNotes(notes) if notes and all(note.title for note in notes) else None


def read_without_act(turn: Turn) -> Request:
    """0.1.0 routed turns with no act. Only an outright new note is safe to serve."""
    act = Act(kind="save_note", words=turn.text or "")
    is_other = is_doubtful(act.words) or has(act.words, "stop", "delete", "to", "into", "change")
    note = None if is_other else read_plain_note(turn, act, offered=False)
    return note or FixedReply("say_again")


def read_request(turn: Turn, act: Act, thread: Thread | None, *, offered: bool) -> Request | None:
    """None declines an offered turn."""
    question = thread.open_question(turn) if thread else None
    if thread and question and (answer := read_answer(turn, act, thread, question)):
        return answer
    if follow_up := _follow_up(turn, act):
        return follow_up
    if _dictates(act):
        act, offered = act.but(kind="save_note", mood="request", sure=True), False
    request = _by_kind(turn, act, thread, question, offered=offered)
    may_write = act.mood == "request" and not isinstance(request, FixedReply | Page | UndoLast)
    swap = read_swap(act.words, turn.now) if may_write else None
    return SwapNotes(*swap, request) if swap else request


def _dictates(act: Act) -> bool:
    """After 帮我写下来, a 不用提醒 or a time is part of what is written."""
    found = MEMO.search(text := normalise(act.words))
    if found and (act.kind, act.mood) == ("save_note", "question"):
        return text.isascii() and text.endswith(".") and not has(text, "how")
    if not found or act.kind not in _EDITS or act.mood != "request":
        return False
    is_denied = has(text[max(found.start() - 3, 0) : found.end()], "stop")
    is_edit = has(text, "to", "into", "delete", "change") or text.startswith("的", found.end())
    return not (is_denied or is_edit or (act.sure and not declines(text)))


def _by_kind(
    turn: Turn, act: Act, thread: Thread | None, question: Question | None, *, offered: bool
) -> Request | None:
    if offered and not (_is_in_focus(turn, act) and _is_for_notes(turn, act, question)):
        return _if_named(turn, act)
    if act.kind == "list_notes":
        days = visit_days(act.words, turn.now)
        return Page(first=days.first, last=days.last)
    if act.mood in ("negation", "background") or (act.kind in _EDITS and is_undecided(act.words)):
        return FixedReply("left_alone")
    if _EDITS.get(act.kind) == "delete" and not has(act.words, *_ENDS_A_NOTE):
        # The classifier alone deletes nothing.
        if has(act.words, "keep"):
            return FixedReply("left_alone")
        act = act.but(sure=False)
    if act.kind in _EDITS and asks_whether(act.words):
        act = act.but(mood="question")
    if act.kind == "save_note" and (only_tells(act.words) or asks_whether(act.words)):
        return FixedReply("only_told")
    if act.kind == "save_note" and not act.sure and all(map(says_what_stays, clauses(act.words))):
        return FixedReply("left_alone")
    if act.kind == "save_note":
        return _new_notes(turn, act, thread, question)
    if act.mood == "question" and (has(act.words, "how") or not has(act.words, "polite")):
        return FixedReply("help") if has(act.words, "how") else Page()
    is_restore = (
        has(act.words, "resume") and not unread(act.words) and not has(act.words, "reminder")
    )
    if act.kind == "undo" or is_restore:
        since = thread.asked_at if thread and question and question.drafts else None
        return UndoLast(since, is_restore, _needs_yes(turn, act, Which()))
    if act.kind in _EDITS:
        return _edits(turn, act, thread, question)
    return None if offered else FixedReply("help")


def _is_in_focus(turn: Turn, act: Act) -> bool:
    focus = turn.focus
    return ROUTE in (focus.awaiting, focus.last_route) or _names_notes(act) or act.kind == "undo"


def _if_named(turn: Turn, act: Act) -> EditNotes | None:
    """An offered act that could be anyone's is taken if it names a note and what to do to it."""
    text = act.words
    if act.mood != "request" or has(text, "booking") or (act.sure and act.kind not in _EDITS):
        return None
    kind = _EDITS.get(act.kind) or kind_by_words(text, turn.now)
    if not kind or (turn.focus.task and act.kind in _EDITS):
        return None
    reading = read_edits(kind, text, turn.now)[0]
    if not reading.which.words or (reading.edit.kind == "change" and reading.edit.is_blank):
        return None
    return EditNotes(reading.edit, reading.which, needs_yes=True, if_named=True)


def _amends(text: str, now: datetime) -> bool:
    """Whether words that ask for a reminder may be about one that exists."""
    is_shift = bool(shift_in(text)) and all(
        phrase.parts.keys() == {"lead"} for phrase in read_phrases(normalise(text))
    )
    is_marked = has(text, "henceforth") or _changes(text, now)
    return is_marked or is_shift or adds_a_time(text) or corrects_a_time(text)


def _changes(text: str, now: datetime) -> bool:
    """Whether a changing word comes before any asking. One after it is part of the task."""
    asking = ASKING.search(normalise(text))
    # In 提醒给我延一下 the word is a noun.
    head = text[: asking.start()] if asking and asking[0] != "提醒" else text
    marks = words_of(head, "to", "into", "goes_on")
    if not marks or MEMO.search(normalise(text)):
        return False
    if read_schedule(head, now, series=True).terms.extends:
        return True
    is_first = not any("hour" in p.parts for p in read_phrases(normalise(text[: marks[0].start])))
    return is_first and marks[0].tag != "goes_on" and kind_by_words(head, now) == "change"


def _is_for_notes(turn: Turn, act: Act, question: Question | None) -> bool:
    """Whether to take an offered act. A booking keeps the words that could be its own."""
    if act.kind == "undo":
        return act.sure or not unread(act.words)
    if act.kind not in _EDITS or (has(act.words, "booking") and not _names_notes(act)):
        return False
    if not turn.focus.task or _names_notes(act) or (question and not question.drafts):
        return True
    return act.kind != "cancel" or has(act.words, "delete")


def _names_notes(act: Act) -> bool:
    return has(act.words, "reminder", "note")


def _new_notes(turn: Turn, act: Act, thread: Thread | None, question: Question | None) -> Request:
    notes = read_notes(act.words, turn.now, act.background)
    is_titled = any(note.title for note in notes)
    if not is_titled and declines(act.words):
        return _edits(turn, act.but(kind="stop_note", sure=False), thread, question)
    # 提前一小时叫我 moves a note just spoken of, and otherwise counts from a visit.
    of_visit = turn.focus.awaiting != ROUTE and any(n.schedule.terms.of_visit for n in notes)
    if not (is_titled or of_visit) and has(act.words, "to", "into", "add", "shift"):
        return _edits(turn, act.but(kind="change_note"), thread, question)
    if not notes or (act.mood == "question" and not all(note.when.due for note in notes)):
        return FixedReply("help")
    needs_yes = not act.sure or act.mood == "question"
    create = CreateNotes(notes, needs_yes=needs_yes, follows_up=turn.focus.awaiting == ROUTE)
    return _amendment(turn, act, create) or create


def _amendment(turn: Turn, act: Act, create: CreateNotes) -> EditNotes | None:
    """钙片中午也要提醒 and 钙片以后七点 are about the course of that name, if there is one."""
    text, notes = act.words, create.planned
    is_change = _changes(text, turn.now) or bool(corrected_word(text, turn.now))
    schedule = read_schedule(text, turn.now, series=True)
    if schedule.is_empty and not (shift_in(text) or is_change):
        return None
    asks, kind = bool(ASKING.search(normalise(text))), kind_by_words(text, turn.now)
    is_dated = any(names_day(parts) for note in notes for parts in note.schedule.times)
    is_new = len(notes) > 1 or (is_dated and not has(text, "henceforth"))
    if asks and not is_change and (is_new or not _amends(text, turn.now)):
        return None
    is_rate = any(note.schedule.terms.per_week for note in notes)
    is_end = schedule.terms.last
    is_marked = kind or is_rate or is_end or has(text, "henceforth") or corrects_a_time(text)
    if not (asks or is_marked) and (is_dated or len(notes) > 1):
        return None
    leaves_out = not asks and kind in ("skip", "delete")
    reading = read_edits("skip" if leaves_out else "change", text, turn.now)[0]
    if not (reading.which.words or reading.which.letters) or reading.edit.is_blank:
        return None
    needs_yes = create.needs_yes or reading.doubtful or reading.edit.kind != "add"
    request = EditNotes(reading.edit, reading.which, needs_yes=needs_yes, otherwise=create)
    return replace(request, if_named=not asks and bool(is_marked), if_near=is_change)


def _follow_up(turn: Turn, act: Act) -> Request | None:
    """A bare time, length or amount is about the note just written."""
    text = act.words
    if act.kind in ("list_notes", "skip_note", "stop_note", "cancel", "change_note", "change"):
        return None
    is_snooze = has(text, "again")
    if (turn.focus.awaiting != ROUTE and not is_snooze) or act.mood in ("question", "negation"):
        return None
    schedule = read_schedule(text, turn.now, series=True)
    read = [*schedule.spans, *amounts(text)]
    if not read or unread(text, read) or says_more(text, read) or is_doubtful(text):
        return None
    reading = read_edits("change", text, turn.now)[0]
    is_amendment = has(text, "to", "into", "add", "shift", "again", "only") or not any(
        parts.keys() - REPEAT_KEYS for parts in schedule.times
    )
    # 明天9点提醒我 starts another note, and in a booking a time is the booking's, unless the
    # last note still has no time.
    asks = act.kind == "save_note" and has(text, "reminder")
    if_untimed = (asks and not is_amendment) or bool(turn.focus.task and not asks)
    otherwise = CreateNotes(read_notes(text, turn.now)) if asks else None
    return EditNotes(
        reading.edit,
        reading.which,
        follows_up=True,
        if_untimed=if_untimed,
        unsure_if_timed=not act.sure or reading.doubtful,
        otherwise=otherwise,
    )


def _edits(turn: Turn, act: Act, thread: Thread | None, question: Question | None) -> Request:
    readings = read_edits(_EDITS[act.kind], act.words, turn.now)
    edits = tuple(_edit(turn, act, reading, thread, question) for reading in readings)
    if len(edits) > 1:
        return SeveralEdits(edits)
    # An unsure change that marks nothing, and names no note, may ask for a new one.
    may_be_new = act.kind == "change_note" and not (act.sure or kind_by_words(act.words, turn.now))
    notes = read_notes(act.words, turn.now) if may_be_new and edits[0].which.words else ()
    if notes and ASKING.search(normalise(act.words)) and all(n.title and n.when.due for n in notes):
        return replace(edits[0], if_named=True, otherwise=CreateNotes(notes, needs_yes=True))
    return edits[0]


def _edit(
    turn: Turn, act: Act, reading: EditReading, thread: Thread | None, asked: Question | None
) -> EditNotes:
    edit, which = reading.edit, reading.which
    is_vague = which.is_latest and not (has(act.words, "delete") or _names_notes(act))
    request = EditNotes(
        edit,
        which,
        needs_yes=reading.doubtful or _needs_yes(turn, act, which),
        takes_back=edit.kind == "delete" and is_vague,
        for_good=is_for_good(act.words),
    )
    if not (thread and thread.shown):
        return request
    if which.positions and not which.roundabout:
        return replace(request, which=Which(), ids=thread.at(which.positions), all_meant=True)
    is_all_shown = which == Which(everything=True) and not _is_cut_short(thread, asked)
    if (
        asked
        and (asked.listed or asked.edit)
        and (which.is_latest or which.roundabout or is_all_shown)
    ):
        needs_yes = request.needs_yes or bool(asked.sure_of)
        return replace(request, ids=thread.shown, needs_yes=needs_yes)
    return request


def _needs_yes(turn: Turn, act: Act, which: Which) -> bool:
    """After a booking, 刚才的 and 第二个 may be the booking's."""
    if not act.sure or act.mood != "request" or is_doubtful(act.words) or has(act.words, "how"):
        return True
    focus = turn.focus
    if which.words or focus.awaiting == ROUTE or _names_notes(act):
        return False
    return bool(focus.awaiting or focus.task_route)


def _is_cut_short(thread: Thread, question: Question | None) -> bool:
    has_more = question and (question.more or question.among or question.sure_of)
    return bool(has_more) or thread.first_number > 1

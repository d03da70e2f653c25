"""Which of the notes found are meant, and asking when that is not plain."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from frontdesk_events.errors import ErrorCode
from frontdesk_events.turns import Turn
from frontdesk_notes.note import MAX_AT_ONCE, StoredNote
from frontdesk_notes.outcome import Outcome
from frontdesk_notes.requests import Amend
from frontdesk_notes.thread import Question
from frontdesk_notes.understanding import Which, matching_notes
from frontdesk_notes.wording import Wording


def midnight(day: date, now: datetime) -> datetime:
    return datetime.combine(day, time(), now.tzinfo)


def days_of(
    first: date | None, last: date | None, now: datetime
) -> tuple[datetime, datetime] | None:
    return (midnight(first, now), midnight(last + timedelta(1), now)) if first and last else None


def matches(which: Which, notes: Sequence[StoredNote], now: datetime) -> list[StoredNote]:
    def due(note: StoredNote) -> datetime | None:
        at = note.content.due
        if which.first and note.content.repeat:
            start, told = midnight(which.first, now), note.reminded_for
            # 今天的药 still names a series that has moved on to tomorrow.
            at = told if told and told >= start else note.due_from(start)
        return at and at.astimezone(now.tzinfo)

    found = matching_notes(which, [(note.content.title, due(note)) for note in notes])
    return [notes[index] for index in found]


def question_before(
    turn: Turn, request: Amend, notes: Sequence[StoredNote], say: Wording
) -> Outcome | None:
    """None when the edit can go ahead on all of `notes`."""
    edit, which = request.edit, request.which
    if not notes:
        return not_found(say)
    # With no list to count in, 第二条 could be any note.
    if request.sure or (len(notes) == 1 and not (which.positions or which.roundabout)):
        return None
    shown = tuple(notes[: turn.scene.max_items])
    lines, hidden = [say.note(note.content) for note in shown], len(notes) - len(shown)
    if which.everything:
        ids = tuple(note.note_id for note in notes[:MAX_AT_ONCE])
        answer = say.sentences(
            say.numbered(say(f"sure_{edit.kind}", count=len(ids)), lines),
            say("and_others", count=len(ids) - len(shown)) if hidden else "",
            say("at_most", count=MAX_AT_ONCE) if len(notes) > MAX_AT_ONCE else "",
            say("sure_hint"),
        )
        return Outcome(answer, shown=shown, question=Question(edit=edit, sure_of=ids))
    answer = say.sentences(
        say.numbered(say(f"which_{edit.kind}"), lines),
        say("which_of_many" if hidden else "which_hint"),
    )
    return Outcome(
        answer,
        shown=shown,
        actions=say.buttons(shown, () if edit.kind == "change" else (edit.kind,)),
        question=Question(
            edit=edit, among=replace(which, positions=(), roundabout=False) if hidden else None
        ),
    )


def not_found(say: Wording) -> Outcome:
    return Outcome(say("not_found"), error=ErrorCode.NOT_FOUND)

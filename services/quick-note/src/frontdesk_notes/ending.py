"""Completing and deleting."""

from collections.abc import Sequence
from datetime import datetime

from frontdesk_events.turns import Turn
from frontdesk_notes.note import Content, StoredNote, following
from frontdesk_notes.outcome import Outcome
from frontdesk_notes.wording import Wording


def complete(turn: Turn, notes: Sequence[StoredNote], say: Wording) -> Outcome:
    written = tuple(note.rewritten(turn, _done(note, turn.now)) for note in notes)
    lines = [
        say("this_time", title=done.title, when=say.moment(done.due))
        if done.repeat and done.due
        else say("titled", title=done.title)
        for done in (note.content for note in written)
    ]
    return Outcome(say.report("complete", lines), written)


def delete(turn: Turn, notes: Sequence[StoredNote], say: Wording) -> Outcome:
    written = tuple(note.rewritten(turn, note.content.but(status="DELETED")) for note in notes)
    lines = [
        say("whole_series" if note.content.repeat else "titled", title=note.content.title)
        for note in notes
    ]
    return Outcome(say.sentences(say.report("delete", lines), say("undo_hint")), written)


def already_ended(note: StoredNote, say: Wording) -> Outcome:
    return Outcome(say(f"already_{note.content.status}", title=note.content.title))


def _done(note: StoredNote, now: datetime) -> Content:
    """A series goes on. Only an occurrence later today is skipped, and only if it is nearer than
    the last one: "taken" said after this morning's reminder must not silence the next."""
    content = note.content
    if not (content.repeat and content.due):
        return content.but(status="COMPLETED")
    due = content.due.astimezone(now.tzinfo)
    last = max(filter(None, (note.reminded_for, content.ticked_off)), default=None)
    if due.date() > now.date() or (last and now - last < due - now):
        return content
    return content.but(due=following(content.repeat, due, now, now.tzinfo), ticked_off=due)

"""The `note` object of `frontdesk understand`."""

from datetime import datetime
from typing import Any

from frontdesk_language.times import reschedule
from frontdesk_notes.understanding.intents import ChangeNote, TakeNotes, read_intent


def dry_run(text: str, now: datetime) -> dict[str, Any]:
    """The first note that the text would save. `refused` means an illegal or past time."""
    title = priority = when = None
    match read_intent(text, now):
        case TakeNotes(notes=(note, *_)):
            title, when, priority = note.title or None, note.when, note.priority
        case ChangeNote(time_words=str(words)):
            when = reschedule(words, None, now)
    return {
        "title": title,
        "due": when.due.replace(tzinfo=None).isoformat("T", "minutes") if when and when.due else None,
        "priority": priority,
        "refused": when is not None and when.status == "illegal",
    }

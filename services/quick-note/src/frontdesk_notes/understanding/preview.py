"""The `note` object of `frontdesk understand`."""

from datetime import datetime
from typing import Any

from frontdesk_language.times import Resolution, resolve
from frontdesk_notes.understanding.intents import (
    ChangeNote,
    DeclineNote,
    DeleteNote,
    TakeNotes,
    read_intent,
)


def dry_run(text: str, now: datetime) -> dict[str, Any]:
    """The first note that the text would save; words about stored notes give only their time.

    `refused` means an illegal or past time.
    """
    title = priority = when = None
    match read_intent(text, now):
        case TakeNotes(notes=(note, *_)) | DeleteNote(or_tasks=(note, *_)):
            title, when, priority = note.title or None, note.when, note.priority
        case ChangeNote(time_words=str(words)):
            when = resolve(words, now)
        case DeclineNote():
            pass
        case _:
            when = resolve(text, now)
    return preview(title, when, priority)


def preview(title: str | None, when: Resolution | None, priority: int | None) -> dict[str, Any]:
    return {
        "title": title,
        "due": when.due.replace(tzinfo=None).isoformat("T", "minutes")
        if when and when.due
        else None,
        "priority": priority,
        "refused": when is not None and when.status == "illegal",
    }

"""How notes and threads are kept, and the queries that are not by key."""

from datetime import timedelta
from typing import Any

from frontdesk_events.notes import OPEN_RETENTION
from frontdesk_language.text import normalise
from frontdesk_messaging.rows import Rows
from frontdesk_notes import tables
from frontdesk_notes.note import StoredNote
from frontdesk_notes.thread import Thread


def _note_columns(note: StoredNote) -> dict[str, Any]:
    return {
        "note_id": note.note_id,
        "user_key": note.owner.user_key,
        "is_open": note.is_open,
        "due": note.content.due,
        "repeats": note.content.repeat is not None,
        "folded_title": normalise(note.content.title),
        "written_at": note.written_at,
        "written_in": note.written_in,
        "reminded_for": note.reminded_for,
        "keep_until": note.view().keep_until,
    }


notes = Rows(tables.NoteRow, StoredNote, _note_columns, keep=OPEN_RETENTION)
threads = Rows(
    tables.ThreadRow,
    Thread,
    lambda thread: {"conversation_id": thread.conversation_id, "user_key": thread.user_key},
    keep=timedelta(days=1),
)

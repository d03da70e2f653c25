"""The gateway's stored types, and the queries that are not by key."""

import re
from datetime import datetime, timedelta
from typing import Any, Literal, get_args

from frontdesk_events.base import Model
from frontdesk_events.commands import CommandRecord
from frontdesk_events.identity import Owner
from frontdesk_events.notes import Note
from frontdesk_gateway import tables
from frontdesk_gateway.domain.add_notice import Noticeboard, notice_stream
from frontdesk_gateway.domain.calls.record import CLOSED, CallRecord
from frontdesk_gateway.domain.chat.place import RETRY_WINDOW, ChatRequest, StoredPlace
from frontdesk_gateway.domain.conversation import Conversation
from frontdesk_gateway.domain.guests import Kiosk
from frontdesk_gateway.domain.stream_events import Entry
from frontdesk_gateway.domain.visit import visit_of
from frontdesk_gateway.domain.visit_query import VisitQuery, fold, numbers_of
from frontdesk_messaging.database import Database
from frontdesk_messaging.reader import Reader, Stored
from frontdesk_messaging.rows import Rows

CONVERSATION_RETENTION = timedelta(days=30)
READ_MODEL_RETENTION = timedelta(days=400)
CLOCK_SKEW = timedelta(minutes=1)

StaffQueue = Literal["AWAITING_APPROVAL", "UNKNOWN", "CORRECTED"]
STAFF_QUEUES = get_args(StaffQueue)


class KeyedTurn(Model):
    turn_id: str
    conversation_id: str
    user_key: str
    digest: str
    after_event_id: int


class OwnedNote(Model):
    user_key: str
    note: Note

    @property
    def position(self) -> str:
        """Sorts by due time, with undated notes last."""
        due = self.note.due
        return f"{int(due.timestamp()) if due else 10**12 - 1:012d}{self.note.note_id}"


def project_of(owner: Owner) -> str:
    return f"{owner.tenant}/{owner.project}"


def staff_queue(owner: Owner, name: str) -> str:
    return f"{project_of(owner)}/{name}"


def _note_columns(owned: OwnedNote) -> dict[str, Any]:
    return {
        "note_id": owned.note.note_id,
        "user_key": owned.user_key,
        "position": owned.position if owned.note.status == "OPEN" else None,
        "keep_until": owned.note.keep_until,
    }


def _command_columns(record: CommandRecord) -> dict[str, Any]:
    queue = "CORRECTED" if record.unreviewed else record.command.status
    visit = visit_of(record)
    return {
        "command_id": record.command.command_id,
        "user_key": record.owner.user_key,
        "queue": staff_queue(record.owner, queue) if queue in STAFF_QUEUES else None,
        "visit_project": visit and project_of(record.owner),
        "visit_position": visit and visit.position,
        "visit_ref": visit and fold(visit.hospital_ref or ""),
        "visit_numbers": visit and numbers_of(visit),
        "visit_patient": visit and fold(visit.patient_binding_id),
        "visit_label": visit and fold(visit.summary.patient),
    }


def _call_columns(record: CallRecord) -> dict[str, str]:
    return {
        "call_id": record.call.call_id,
        "user_key": record.owner.user_key,
        "project": project_of(record.owner),
        "position": record.position,
    }


def _chat_columns(row: StoredPlace | ChatRequest) -> dict[str, str]:
    return {"digest": row.digest, "user_key": row.user_key}


conversations = Rows(
    tables.ConversationRow,
    Conversation,
    lambda c: {"conversation_id": c.conversation_id, "user_key": c.owner.user_key},
    keep=CONVERSATION_RETENTION,
)
kiosks = Rows(
    tables.KioskRow,
    Kiosk,
    lambda k: {"kiosk_key": k.user_key, "user_key": k.user_key},
    keep=CONVERSATION_RETENTION,
)
keyed_turns = Rows(
    tables.KeyedTurnRow,
    KeyedTurn,
    lambda t: {"turn_id": t.turn_id, "user_key": t.user_key},
    keep=timedelta(days=14),
)
entries = Rows(
    tables.EntryRow,
    Entry,
    lambda e: {"stream_id": e.stream_id, "last_event_id": e.last_event_id, "user_key": e.user_key},
    keep=CONVERSATION_RETENTION,
)
noticeboards = Rows(
    tables.NoticeboardRow,
    Noticeboard,
    lambda b: {"stream_id": notice_stream(b.user_key), "user_key": b.user_key},
    keep=READ_MODEL_RETENTION,
)
notes = Rows(tables.NoteRow, OwnedNote, _note_columns, keep=READ_MODEL_RETENTION)
commands = Rows(tables.CommandRow, CommandRecord, _command_columns, keep=READ_MODEL_RETENTION)
calls = Rows(tables.CallRow, CallRecord, _call_columns, keep=CONVERSATION_RETENTION)
chat_requests = Rows(tables.ChatRequestRow, ChatRequest, _chat_columns, keep=5 * RETRY_WINDOW)
chat_places = Rows(tables.ChatPlaceRow, StoredPlace, _chat_columns, keep=CONVERSATION_RETENTION)


async def entries_after(reader: Reader, stream_id: str, event_id: int) -> list[Entry]:
    condition = "stream_id = $1 AND last_event_id > $2 ORDER BY last_event_id LIMIT 200"
    return await reader.find(entries, condition, stream_id, event_id)


async def latest_entries(reader: Reader, conversation: Conversation, count: int) -> list[Entry]:
    condition = "stream_id = $1 AND last_event_id <= $2 ORDER BY last_event_id DESC LIMIT $3"
    up_to = conversation.conversation_id, conversation.last_event_id
    return (await reader.find(entries, condition, *up_to, count))[::-1]


async def conversations_written_since(
    reader: Reader, user_key: str, since: datetime
) -> list[Conversation]:
    # Each write renews `keep_until`, by the clock of whichever replica made it.
    kept_until = since + CONVERSATION_RETENTION - CLOCK_SKEW
    return await reader.find(
        conversations, "user_key = $1 AND keep_until > $2", user_key, kept_until
    )


async def commands_by_id(reader: Reader, command_ids: list[str]) -> list[CommandRecord]:
    return await reader.find(commands, "command_id = ANY($1) ORDER BY 1", command_ids)


async def successes_since(reader: Reader, user_key: str, since: datetime) -> list[CommandRecord]:
    """The user's succeeded commands that were written since then, and perhaps a little earlier."""
    condition = "user_key = $1 AND keep_until > $2 AND body #>> '{command,status}' = 'SUCCEEDED'"
    kept_until = since + READ_MODEL_RETENTION - CLOCK_SKEW
    return await reader.find(commands, condition, user_key, kept_until)


async def bookings_from(reader: Reader, user_key: str, position: str) -> list[CommandRecord]:
    return await reader.find(commands, "user_key = $1 AND visit_position > $2", user_key, position)


async def stream_heads(database: Database, stream_ids: list[str]) -> dict[str, int]:
    rows = await database.fetch(
        """SELECT id, (SELECT max(last_event_id) FROM gateway.entries WHERE stream_id = id)
           FROM unnest($1::text[]) AS id""",
        stream_ids,
    )
    return {row[0]: row[1] or 0 for row in rows}


async def open_notes(reader: Reader, user_key: str, after: str, count: int) -> list[OwnedNote]:
    condition = "user_key = $1 AND position > $2 ORDER BY position LIMIT $3"
    return await reader.find(notes, condition, user_key, after, count)


async def queued_commands(
    reader: Reader, queues: list[str], after: str, count: int
) -> list[CommandRecord]:
    condition = "queue = ANY($1) AND queue IS NOT NULL AND command_id > $2 ORDER BY 1 LIMIT $3"
    return await reader.find(commands, condition, queues, after, count)


async def calls_of(reader: Reader, staff: Owner, after: str, count: int) -> list[CallRecord]:
    condition = "project = $1 AND position > $2 ORDER BY position LIMIT $3"
    return await reader.find(calls, condition, project_of(staff), after, count)


async def open_calls(reader: Reader, staff: Owner, count: int) -> list[Stored]:
    """Not parsed, since a watcher mostly finds what it found before."""
    condition = "project = $1 AND position < $2 ORDER BY position LIMIT $3"
    return await reader.where(calls, condition, project_of(staff), CLOSED, count)


async def call_entries(reader: Reader, record: CallRecord, earlier: int, count: int) -> list[Entry]:
    """The latest `count`, from `earlier` events before the call until its end."""
    condition = """stream_id = $1 AND last_event_id > $2 AND last_event_id <= $3
        ORDER BY last_event_id DESC LIMIT $4"""
    span = record.call.opened_after - earlier, record.last_event_id
    return (await reader.find(entries, condition, record.conversation_id, *span, count))[::-1]


async def find_visits(
    reader: Reader, staff: Owner, query: VisitQuery, before: str, count: int
) -> list[CommandRecord]:
    """Latest first. It reads through the project's visits, but parses only those that match."""
    condition = """visit_project = $1 AND visit_position < $2 AND (
            ARRAY[visit_ref, visit_patient, command_id] && $3::varchar[]
            OR visit_label LIKE ANY($4) OR visit_position >= $5 AND visit_position < $6
            OR $7 = ANY(string_to_array(visit_numbers, ' '))
        ) ORDER BY visit_position DESC LIMIT $8"""
    patterns = ["%" + re.sub(r"[%_\\]", r"\\\g<0>", form) + "%" for form in query.forms]
    matching = query.forms, patterns, *query.positions, query.number
    return await reader.find(commands, condition, project_of(staff), before, *matching, count)


async def outbox_backlog(database: Database, at_most: int) -> int:
    (row,) = await database.fetch(
        """SELECT count(*) FROM
           (SELECT FROM gateway.outbox WHERE due_at IS NULL ORDER BY id LIMIT $1) AS waiting""",
        at_most,
    )
    return int(row[0])

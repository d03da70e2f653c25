"""What the databases, the hospital's ledger and the public topics hold once the stack is quiet."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

from pydantic_core import from_json

from chaos.transcript import NOTICES, Frame, Json, Person
from chaos.world import TENANTS
from frontdesk_cli.schema.database import Session
from frontdesk_events import topics
from frontdesk_sandbox.tables import KEEP_DAYS
from tests.support.stack import Stack
from tests.support.topics import records_in

FINAL = ("SUCCEEDED", "FAILED", "REJECTED", "EXPIRED")

_UNFINISHED = {
    "commands": f"""commands.commands WHERE body ->> 'status' NOT IN {FINAL}
        OR body ->> 'grounds' IS NOT NULL AND body ->> 'hospitalAnswered' = 'false'""",
    "reminders": "notes.notes WHERE due < now() + interval '1 hour' AND reminded_for IS NULL",
    "waiting list entries": "commands.waitlist WHERE line IS NOT NULL",
    "holds": "sandbox.holds WHERE expires_at > now()",
    "pushes": "gateway.pushes",
    "parked events": "relay.parked",
}
_BY_USER_KEY = {
    "commands": "SELECT user_key, body FROM commands.commands",
    "entries": "SELECT user_key, body FROM commands.waitlist",
    "notes": "SELECT user_key, body FROM notes.notes",
    "shown_notes": "SELECT user_key, body -> 'note' FROM gateway.notes",
    "shown_commands": """SELECT user_key, json_build_array(command_id, body #>> '{command,status}')
        FROM gateway.commands""",
}
_BY_PATIENT = {
    # A receipt is kept for a fixed time after it was written, which dates it.
    "receipts": f"""SELECT body::json ->> 'patientBindingId', body::jsonb || jsonb_build_object(
        'at', extract(epoch FROM keep_until - interval '{KEEP_DAYS} days'))
        FROM sandbox.receipts""",
    "appointments": "SELECT patient_id, to_json(a) FROM sandbox.appointments a",
    "writes": "SELECT patient_id, to_json(key) FROM sandbox.writes",
    "holds": "SELECT patient_id, to_json(hold_id) FROM sandbox.holds WHERE expires_at > now()",
}
_CONVERSATIONS = """SELECT conversation_id, user_key, (body ->> 'lastEventId')::int,
    body ->> 'running' IS NOT NULL OR body ->> 'queue' <> '[]' OR body ->> 'overdue' <> '[]'
    FROM gateway.conversations"""


async def wait_until_quiet(database: Session, seconds: float) -> list[str]:
    """What was still unfinished when the time ran out."""
    unfinished = _UNFINISHED | {
        f"events in {table}": f"{table} WHERE due_at IS NULL"
        for table in await _tables_named(database, "outbox")
    }
    unfinished |= {f"events in {t}": t for t in await _tables_named(database, "unhandled")}
    deadline, quiet_looks = time.monotonic() + seconds, 0
    while True:
        counts = {
            name: await database.fetchval(f"SELECT count(*) FROM {rows}")
            for name, rows in unfinished.items()
        }
        # The tables are read one after another, so work can slip past a single look.
        quiet_looks = 0 if any(counts.values()) else quiet_looks + 1
        if quiet_looks == 2 or time.monotonic() > deadline:
            return [f"{count} {name}" for name, count in counts.items() if count]
        await asyncio.sleep(1)


async def _tables_named(database: Session, name: str) -> list[str]:
    query = "SELECT schemaname || '.' || tablename FROM pg_tables WHERE tablename = $1"
    return [table for (table,) in await database.fetch(query, name)]


@dataclass(frozen=True)
class Conversation:
    user_key: str
    last_event_id: int
    has_unanswered_turns: bool


@dataclass
class Records:
    """All that is stored about one person."""

    commands: list[Json] = field(default_factory=list)
    entries: list[Json] = field(default_factory=list)
    notes: list[Json] = field(default_factory=list)
    shown_notes: list[Json] = field(default_factory=list)
    shown_commands: list[list[str]] = field(default_factory=list)
    receipts: list[Json] = field(default_factory=list)
    appointments: list[Json] = field(default_factory=list)
    writes: list[str] = field(default_factory=list)
    holds: list[str] = field(default_factory=list)
    streams: dict[str, dict[int, Frame]] = field(default_factory=dict)


class Evidence:
    """Rows stay text until their person's turn, and streams are fetched for a few at a time."""

    def __init__(self, database: Session) -> None:
        self.conversations: dict[str, Conversation] = {}
        self.audited: set[tuple[Any, ...]] = set()
        # The public topics' records, by tenant and key.
        self.command_events: dict[tuple[str, str], list[bytes]] = defaultdict(list)
        self.notice_events: dict[tuple[str, str], list[bytes]] = defaultdict(list)
        self._database = database
        self._rows: dict[str, dict[str, list[str]]] = {}

    async def gather(self, stack: Stack) -> Self:
        fetch = self._database.fetch
        for name, query in (_BY_USER_KEY | _BY_PATIENT).items():
            rows = self._rows[name] = defaultdict[str, list[str]](list)
            for key, body in await fetch(query):
                rows[key].append(body)
        self.conversations = {row[0]: Conversation(*row[1:]) for row in await fetch(_CONVERSATIONS)}
        audit = "SELECT command_id, command_version, event_type FROM commands.audit_log"
        self.audited = set(map(tuple, await fetch(audit)))
        for tenant in TENANTS:
            for topic, events in (
                (topics.command_events(tenant), self.command_events),
                (topics.notices(tenant), self.notice_events),
            ):
                for record in await records_in(stack, topic):
                    events[tenant, record.key.decode()].append(record.value)
        return self

    async def about(self, people: Iterable[Person]) -> dict[Person, Records]:
        found = {person: self._records_of(person) for person in people}
        streams = {
            f"notices:{self._key_of(person)}" if name == NOTICES else name: (
                records.streams.setdefault(name, {})
            )
            for person, records in found.items()
            for name in (NOTICES, *person.conversations)
        }
        query = "SELECT stream_id, body FROM gateway.entries WHERE stream_id = ANY($1)"
        for stream_id, body in await self._database.fetch(query, list(streams)):
            for number, name, data in from_json(body)["frames"]:
                streams[stream_id][number] = Frame(name, data.encode())
        return found

    def _key_of(self, person: Person) -> str:
        """A guest is whichever anonymous user the gateway made for the conversation."""
        stored = (self.conversations.get(each) for each in person.conversations if person.is_guest)
        return next((each.user_key for each in stored if each), person.key)

    def _records_of(self, person: Person) -> Records:
        keys = dict.fromkeys(_BY_USER_KEY, self._key_of(person))
        keys |= dict.fromkeys(_BY_PATIENT, person.patient)
        rows: dict[str, Any] = {
            name: list(map(from_json, self._rows[name].get(key, ()))) for name, key in keys.items()
        }
        return Records(**rows)

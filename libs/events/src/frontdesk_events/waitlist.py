"""The waiting list (候补). command-runtime keeps it, and registration-agent shows a copy."""

from datetime import date, datetime, timedelta
from enum import auto
from typing import Any

from pydantic import AwareDatetime, Field

from frontdesk_events import topics
from frontdesk_events.base import ConversationEvent, Id, Input, Language, Model
from frontdesk_events.commands import CommandView, Request, Summary
from frontdesk_events.errors import Named, Reason
from frontdesk_events.identity import Owner
from frontdesk_events.turns import Turn, TurnEvent
from frontdesk_events.visits import Slot

FURTHEST_WAIT = timedelta(days=90)
ENTRY_RETENTION = timedelta(days=7)


class Wish(Input):
    """The places that a patient would take: some hours of one department's day."""

    department_id: Id
    starts: AwareDatetime = Field(description="In the hospital's own zone.")
    ends: AwareDatetime
    doctors: tuple[Id, ...] = ()
    titles: tuple[Id, ...] = ()
    campus: Id | None = None
    kind: Id | None = Field(None, description="Part of the hospital's word, if it gives one.")
    refused: tuple[Id, ...] = Field((), description="Doctors, titles, kinds and campuses.")

    @property
    def day(self) -> date:
        return self.starts.date()

    def line_at(self, tenant: str) -> str:
        """Those who wait for one department's day share this."""
        return f"{tenant}/{self.day}/{self.department_id}"

    def fits(self, slot: Slot) -> bool:
        doctor, kind = slot.doctor, slot.kind or ""
        names = (doctor.name, doctor.title, slot.campus)
        return (
            slot.department_id == self.department_id
            and self.starts <= slot.starts_at < self.ends
            and (not self.doctors or doctor.name in self.doctors)
            and (not self.titles or doctor.title in self.titles)
            and self.campus in (None, slot.campus)
            and (not kind or (self.kind or "") in kind)
            and not any(name in names or name in kind for name in self.refused)
        )

    def overlaps(self, other: "Wish") -> bool:
        """Whether one place might suit both, given that they are for one department."""
        pairs = (self.doctors, other.doctors), (self.titles, other.titles)
        return (
            max(self.starts, other.starts) < min(self.ends, other.ends)
            and all(not (mine and theirs) or {*mine} & {*theirs} for mine, theirs in pairs)
            and (not self.campus or other.campus in (None, self.campus))
        )


def department_of(line: str) -> str:
    return line.split("/", 2)[2]


class EntryStatus(Named):
    WAITING = auto()
    HOLDING = auto()
    OFFERED = auto()
    # The rest end it.
    BOOKED = auto()
    LEFT = auto()
    LAPSED = auto()
    PASSED = auto()
    REFUSED = auto()


class Entry(Model):
    entry_id: str = Field(description="The id of the command that joined.")
    revision: int = 0
    owner: Owner
    language: Language
    patient_binding_id: str
    seat: int = Field(description="Unique among the patient's entries that have not ended.")
    wish: Wish
    summary: Summary = Field(description="What the patient confirmed.")
    joined_at: AwareDatetime
    status: EntryStatus = EntryStatus.WAITING
    since: AwareDatetime
    reason: Reason | None = Field(None, description="Why the hospital refused the patient.")
    command: CommandView | None = Field(None, description="The hold, then the booking on offer.")
    slot: Slot | None = Field(None, description="That command's.")
    failures: int = Field(0, description="Holds in a row that failed for this patient alone.")
    rests_until: AwareDatetime | None = Field(None, description="Others may pass until then.")

    @property
    def is_live(self) -> bool:
        return self.status in (EntryStatus.WAITING, EntryStatus.HOLDING, EntryStatus.OFFERED)

    @property
    def line(self) -> str:
        return self.wish.line_at(self.owner.tenant)

    @property
    def position(self) -> str:
        return f"{int(self.joined_at.timestamp() * 1_000_000):017d}{self.entry_id}"

    @property
    def columns(self) -> dict[str, Any]:
        """Those that the list and its copy are both searched by."""
        return {
            "entry_id": self.entry_id,
            "user_key": self.owner.user_key,
            "line": self.line if self.is_live else None,
            "wish": self.wish.model_dump_json(),
            "position": self.position,
            "keep_until": self.wish.ends + ENTRY_RETENTION,
        }

    def is_current(self, now: datetime) -> bool:
        return self.is_live and now < self.wish.ends


class OfferOpened(Request):
    """Make the entry's offer a summary of this turn's conversation."""

    entry_id: str


class WaitlistLeft(TurnEvent):
    TOPIC = topics.COMMAND_REQUESTS

    entry_id: str


class WaitlistChanged(ConversationEvent):
    """It comes before any report of the same change to that conversation."""

    TOPIC = topics.REGISTRATION

    entry: Entry
    was: EntryStatus
    turn: Turn | None = Field(None, description="The one that asked to leave.")

    @property
    def waiting_turn_id(self) -> str | None:
        return self.turn.turn_id if self.turn else None

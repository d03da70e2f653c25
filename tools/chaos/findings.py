"""What was compared, and what did not hold."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from traceback import format_exception

from chaos.transcript import Person


class Claim(StrEnum):
    """Every run must compare some of each, or the checker was blind to it."""

    BOOKED = "booked"
    MOVED = "moved"
    CANCELLED = "cancelled"
    EXTRA = "extra slot booked"
    NOT_DONE = "not done"
    UNDECIDED = "not yet known or approved"
    NO_LONGER = "no longer stands"
    CORRECTED = "wrong ruling corrected"
    HELD = "slot held or released"
    VISIT = "doctor, day and time"
    FEE = "fee"
    TICKET = "booking number, room and queue number"
    SUMMARY = "summary is of the chosen slot"
    SLOT_LIST = "listed slot"
    VISIT_LIST = "list of visits"
    CARD = "card"
    COMMAND_EVENT = "command in a stream"
    WAITING = "waiting list"
    OFFER = "waiting list's offer"
    NOTE = "note's title and time"
    NOTE_LIST = "list of notes"
    NOTES_STORED = "notes stored as told"
    REMINDER = "reminder fires once"
    PUSH = "notices pushed"
    ONE_RESULT = "one result a turn"
    STREAM = "stream stored as told"
    REPLAY = "stream read again"
    SETTLED = "command settled as the hospital has it"
    WRITTEN_ONCE = "write sent once"
    CONFIRMED = "write confirmed first"
    OUTCOME_TOLD = "outcome told"
    HOLD_ENDED = "hold used or released"
    AUDITED = "audit row"
    PUBLISHED = "public event"
    GUEST = "guest wrote nothing"
    REFUSED_USER = "another user refused"
    REFUSED_TENANT = "another tenant refused"
    MARKER = "marker seen only by its user"
    LOG = "log without markers"
    ERASED = "erased from Postgres"
    WITNESS = "search of Postgres finds a user who was not erased"


@dataclass(frozen=True)
class Violation:
    detail: str
    person: Person | None

    def __str__(self) -> str:
        return f"{self.person}: {self.detail}" if self.person else self.detail


class Findings:
    def __init__(self) -> None:
        self.compared: Counter[Claim] = Counter()
        self.violations: dict[str, list[Violation]] = defaultdict(list)

    def compare(self, claim: Claim, holds: object, person: Person | None, *detail: object) -> None:
        self.compared[claim] += 1
        if not holds:
            self.add(claim, person, *detail)

    def add(self, kind: str, person: Person | None, *detail: object) -> None:
        self.violations[kind].append(Violation(" ".join(map(str, detail)), person))

    def add_error(self, kind: str, person: Person | None, error: Exception) -> None:
        self.add(kind, person, *format_exception(error, limit=-3, chain=False))

    def note_blind_spots(self) -> None:
        for claim in Claim:
            if not self.compared[claim]:
                self.add("never compared", None, claim)

    @contextmanager
    def surviving(self, kind: str, person: Person | None = None) -> Iterator[None]:
        """An exception fails the run, and the run goes on."""
        try:
            yield
        except Exception as error:
            self.add_error(kind, person, error)

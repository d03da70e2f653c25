"""What each patient asked and was told."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from frontdesk_events.identity import user_key

Json = dict[str, Any]

# Consonants only, so that no marker reads as a word or as pinyin, or turns up in a hexadecimal id.
MARKER_LETTERS = "bcdfghjklmnpqrstvwxz"
MARKER = re.compile(rb"zq[b-z]{9}")
# The markers of users who are to be erased start so, and one pass over a table finds them all.
ERASABLE = "zqy"
NOTICES = "notices"


def markers_in(data: bytes) -> set[str]:
    return {marker.decode() for marker in MARKER.findall(data)}


class Frame(NamedTuple):
    """A stored event, left as bytes because a long run keeps several hundred thousand."""

    name: str
    data: bytes


@dataclass(slots=True)
class Exchange:
    """One turn. The desk acted on it at some moment between `sent` and `answered`."""

    request: Json
    sent: float
    answered: float = float("inf")
    turn_id: str | None = None
    # The summary that it confirms or rejects, tapped or typed.
    confirms: str | None = None
    rejects: str | None = None
    # The title and time that it asks a note to have.
    note: tuple[str, datetime] | None = None


@dataclass(slots=True, eq=False)
class Person:
    """A user with one patient. The marker is in what they type, and is the patient's label."""

    flow: str
    tenant: str
    user: str
    marker: str
    # Another user's patient, whom this one's token names in place of its own.
    acts_for: str | None = None
    is_guest: bool = False
    is_erased: bool = False
    exchanges: list[Exchange] = field(default_factory=list)
    # By conversation or NOTICES, then by event id.
    streams: dict[str, dict[int, Frame]] = field(default_factory=dict)
    markers_seen: set[str] = field(default_factory=set)
    # What staff said of a command, by its id: approved or not, and done or not.
    decisions: dict[str, bool] = field(default_factory=dict)
    rulings: dict[str, bool] = field(default_factory=dict)

    @property
    def patient(self) -> str:
        return f"{self.tenant}-{self.user}"

    @property
    def key(self) -> str:
        return user_key(self.tenant, "default", "local", self.user)

    @property
    def conversations(self) -> list[str]:
        return [stream for stream in self.streams if stream != NOTICES]

    def __str__(self) -> str:
        return f"{self.flow}, patient {self.patient}, user_key {self.key}"

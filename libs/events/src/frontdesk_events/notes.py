"""A note as terminals see it."""

from typing import Literal

from pydantic import AwareDatetime, Field

from frontdesk_events.base import Model

NoteStatus = Literal["OPEN", "COMPLETED", "DELETED"]


class Note(Model):
    note_id: str
    title: str
    due: AwareDatetime | None
    priority: int = Field(ge=1, le=4)
    status: NoteStatus = "OPEN"
    repeat: str | None = Field(None, description="An RFC 5545 rule, such as FREQ=DAILY.")
    version: int = 1

"""A note as terminals see it."""

from datetime import datetime, timedelta
from typing import Literal

from pydantic import AwareDatetime, Field

from frontdesk_events.base import Model

NoteStatus = Literal["OPEN", "COMPLETED", "DELETED"]

OPEN_RETENTION = timedelta(days=400)
ENDED_RETENTION = timedelta(days=30)


class Note(Model):
    note_id: str
    title: str
    due: AwareDatetime | None
    priority: int = Field(ge=1, le=4)
    status: NoteStatus = "OPEN"
    repeat: str | None = Field(None, description="An RFC 5545 rule, such as FREQ=DAILY.")
    version: int = 1
    updated_at: AwareDatetime

    @property
    def keep_until(self) -> datetime:
        """The same in quick-note and in the gateway's read model."""
        if self.status != "OPEN":
            return self.updated_at + ENDED_RETENTION
        return max(self.updated_at, self.due or self.updated_at) + OPEN_RETENTION

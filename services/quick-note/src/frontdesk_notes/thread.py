"""What a conversation was last asked or shown. Saving a plain note leaves no such row."""

from datetime import date, timedelta
from typing import Literal

from pydantic import AwareDatetime

from frontdesk_events.base import Model

ANSWER_WITHIN = timedelta(minutes=30)


class Edit(Model):
    """What to do to the notes meant, once it is known which they are."""

    kind: Literal["change", "complete", "delete"]
    time_words: str | None = None
    title: str | None = None
    priority: int | None = None
    clears_time: bool = False


class Unfinished(Model):
    """A draft: a note that lacks its title or a usable time."""

    title: str
    parts: dict[str, object]
    stated_priority: int | None = None
    problem: str
    """The wording of the question that completes it."""
    note_id: str | None = None
    """Set when it is a stored note's new time that could not be used."""


class Page(Model):
    first: date | None = None
    last: date | None = None
    offset: int = 0


class Question(Model):
    """Only the next turn can answer it."""

    drafts: tuple[Unfinished, ...] = ()
    edit: Edit | None = None
    """Asks which note, or with `sure_of` whether all of those are meant."""
    sure_of: tuple[str, ...] = ()
    listed: bool = False
    more: Page | None = None


class Thread(Model):
    conversation_id: str
    user_key: str
    asked_at: AwareDatetime
    question: Question | None = None
    shown: tuple[str, ...] = ()
    """The ids of the last numbered list, which 第二个 counts in."""
    first_number: int = 1

"""The shapes that every message shares."""

import os
import time
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, StringConstraints
from pydantic.alias_generators import to_camel

MAX_TEXT_LENGTH = 2000

# Postgres stores neither NUL nor a lone surrogate; matching a pattern refuses both.
Text = Annotated[str, StringConstraints(max_length=MAX_TEXT_LENGTH, pattern=r"^[^\x00]*$")]
Id = Annotated[str, StringConstraints(min_length=1, max_length=128, pattern=r"^[^\x00-\x1f]*$")]
Language = Literal["zh", "en"]


def new_id(prefix: str) -> str:
    """An unguessable id that sorts by time, so that indexes grow at one end."""
    return f"{prefix}_{time.time_ns() // 1_000_000:011x}{os.urandom(10).hex()}"


class Model(BaseModel):
    """Immutable, camelCase on the wire, and tolerant of fields that a newer sender adds."""

    model_config = ConfigDict(
        frozen=True,
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        defer_build=True,
    )

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return self.model_copy(update=changes)

    def to_json(self) -> bytes:
        return self.model_dump_json().encode()


class Input(Model):
    """Sent from outside, where an unknown field is a mistake or an attempt to set a parameter."""

    model_config = ConfigDict(extra="forbid", defer_build=False)


class Event(Model):
    """A fact that travels through an outbox. Its class name is its `type` header."""

    TOPIC: ClassVar[str]
    CONTENT_TYPE: ClassVar[str | None] = None
    # One that is not wakes no relay, and leaves within a second.
    URGENT: ClassVar[bool] = True

    @classmethod
    def received(cls, body: bytes) -> Self:
        """Ignores what a newer sender added, even inside an `Input` that the event carries."""
        return cls.model_validate_json(body, extra="ignore")

    @property
    def topic(self) -> str:
        return self.TOPIC

    @property
    def key(self) -> str:
        """Events with one key are handled in order."""
        raise NotImplementedError

    @property
    def waiting_turn_id(self) -> str | None:
        """The turn that goes unanswered if this event cannot be handled."""
        return None


class ConversationEvent(Event):
    conversation_id: str

    @property
    def key(self) -> str:
        return self.conversation_id

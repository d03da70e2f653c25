from datetime import datetime

from sqlalchemy import BigInteger, Index, MetaData, text
from sqlmodel import Field

from frontdesk_messaging.tables import Document, Personal, add_messaging_tables, label_at

metadata = MetaData(schema="gateway")


class ConversationRow(Document, Personal, table=True):
    metadata = metadata
    __tablename__ = "conversations"
    __table_args__ = (Index("conversations_of_user", "user_key"),)

    conversation_id: str = Field(primary_key=True)


class KioskRow(Document, Personal, table=True):
    """The latest conversation under a guest token."""

    metadata = metadata
    __tablename__ = "kiosks"

    kiosk_key: str = Field(primary_key=True)


class KeyedTurnRow(Document, Personal, table=True):
    """A turn that was sent with an Idempotency-Key."""

    metadata = metadata
    __tablename__ = "keyed_turns"

    turn_id: str = Field(primary_key=True)


class EntryRow(Document, Personal, table=True):
    metadata = metadata
    __tablename__ = "entries"

    stream_id: str = Field(primary_key=True)
    last_event_id: int = Field(primary_key=True, sa_type=BigInteger)


class NoticeboardRow(Document, Personal, table=True):
    metadata = metadata
    __tablename__ = "noticeboards"

    stream_id: str = Field(primary_key=True)


class PushRow(Document, Personal, table=True):
    """A notice that its partner has yet to take."""

    metadata = metadata
    __tablename__ = "pushes"
    __table_args__ = (
        Index("pushes_due", "partner", "due_at"),
        Index("pushes_of_subject", "subject", "position"),
    )

    notice_id: str = Field(primary_key=True)
    partner: str
    subject: str
    position: int
    attempts: int
    failure: str | None
    due_at: datetime
    expires_at: datetime


class NoteRow(Document, Personal, table=True):
    metadata = metadata
    __tablename__ = "notes"
    __table_args__ = (
        Index("open_notes", "user_key", "position", postgresql_where=text("position IS NOT NULL")),
    )

    note_id: str = Field(primary_key=True)
    position: str | None


class CommandRow(Document, Personal, table=True):
    metadata = metadata
    __tablename__ = "commands"
    __table_args__ = (
        Index("staff_queues", "queue", "command_id", postgresql_where=text("queue IS NOT NULL")),
        Index("commands_of_user", "user_key"),
        Index(
            "visits",
            "visit_project",
            "visit_position",
            postgresql_where=text("visit_project IS NOT NULL"),
        ),
        label_at("command", "summary", "patient", projected=True, copy="visit_label"),
    )

    command_id: str = Field(primary_key=True)
    queue: str | None
    # For staff's search, and set only on commands that booked a visit.
    visit_project: str | None
    visit_position: str | None
    visit_ref: str | None
    visit_numbers: str | None
    visit_patient: str | None
    visit_label: str | None


class CallRow(Document, Personal, table=True):
    metadata = metadata
    __tablename__ = "calls"
    __table_args__ = (Index("calls_of_project", "project", "position"),)

    call_id: str = Field(primary_key=True)
    project: str
    position: str


class ChatRequestRow(Document, Personal, table=True):
    """A chat client's recent request, by the digest of its messages."""

    metadata = metadata
    __tablename__ = "chat_requests"

    digest: str = Field(primary_key=True)


class ChatPlaceRow(Document, Personal, table=True):
    """Where a chat client's history leads, by its digest."""

    metadata = metadata
    __tablename__ = "chat_places"

    digest: str = Field(primary_key=True)


class GuideEntryRow(Document, table=True):
    metadata = metadata
    __tablename__ = "guide_entries"

    entry_key: str = Field(primary_key=True)
    tenant: str
    folded_text: str


class GuideQuestionRow(Document, Personal, table=True):
    """A question that the guide did not answer."""

    metadata = metadata
    __tablename__ = "guide_questions"
    __table_args__ = (Index("guide_topics", "project", "topic"),)

    question_id: str = Field(primary_key=True)
    project: str
    topic: str
    asked_at: datetime


add_messaging_tables(metadata)

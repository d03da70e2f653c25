from datetime import datetime

from sqlalchemy import BigInteger, Index, MetaData
from sqlmodel import Field

from frontdesk_messaging.tables import Kept, index_retention

metadata = MetaData(schema="relay")


class OutboxRow(Kept):
    outbox: str = Field(primary_key=True)
    id: int = Field(primary_key=True, sa_type=BigInteger)
    topic: str
    key: str
    headers: str
    payload: bytes


class ParkedRow(OutboxRow, table=True):
    """One that Kafka refused. It is offered again every few seconds."""

    metadata = metadata
    __tablename__ = "parked"

    error: str
    parked_at: datetime


class UnhandledRow(OutboxRow, table=True):
    """A published event whose id is not yet in its consumer's inbox."""

    metadata = metadata
    __tablename__ = "unhandled"
    __table_args__ = (Index("unhandled_by_topic", "topic", "sent_at", "id"),)

    sent_at: datetime


class PublicRow(OutboxRow, table=True):
    """A published event for other systems, of whose progress the desk knows nothing."""

    metadata = metadata
    __tablename__ = "public_events"
    __table_args__ = (Index("public_events_by_topic", "topic", "sent_at", "id"),)

    sent_at: datetime


index_retention(metadata)

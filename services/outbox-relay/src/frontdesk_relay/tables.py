from datetime import datetime

from sqlalchemy import BigInteger, MetaData
from sqlmodel import Field

from frontdesk_messaging.tables import Kept, index_retention

metadata = MetaData(schema="relay")


class ParkedRow(Kept, table=True):
    """An outbox row that Kafka refused. It is offered again every minute."""

    metadata = metadata
    __tablename__ = "parked"

    outbox: str = Field(primary_key=True)
    id: int = Field(primary_key=True, sa_type=BigInteger)
    topic: str
    key: str
    headers: str
    payload: bytes
    error: str
    parked_at: datetime


index_retention(metadata)

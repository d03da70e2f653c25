"""Published rows that Postgres keeps, so that they can be published again if Kafka loses them."""

from datetime import datetime
from typing import NamedTuple

import asyncpg

from frontdesk_events import topics
from frontdesk_events.registry import CONSUMERS
from frontdesk_messaging.database import Database

UNHANDLED, PUBLIC = "relay.unhandled", "relay.public_events"
PAGE = 500

INTERNAL = ", ".join(f"'{topic}'" for topic in CONSUMERS)
# A scalar subquery is always an index probe. EXISTS may be planned as a scan of the inbox.
_IN_INBOX = " ".join(
    f"WHEN '{topic}' THEN (SELECT true FROM {service.schema}.inbox"
    " WHERE event_id = headers::json->>'id')"
    for topic, service in CONSUMERS.items()
)
_UNHANDLED = f"CASE topic {_IN_INBOX} END IS NULL"
_COLUMNS = "outbox, id, topic, key, headers, payload, sent_at"


def keeping(delete: str) -> str:
    """The statement that runs `delete`, and keeps what is still needed of the rows it returns."""

    def insert(table: str, days: int, condition: str) -> str:
        return f"""INSERT INTO {table} ({_COLUMNS}, keep_until)
            SELECT {_COLUMNS}, sent_at + interval '{days} days' FROM published
            WHERE sent_at IS NOT NULL AND {condition} ON CONFLICT DO NOTHING"""

    internal = f"topic IN ({INTERNAL}) AND headers::json->>'id' IS NOT NULL AND {_UNHANDLED}"
    # Dead letters hold a patient's words, which erasing could not find here.
    public = f"topic NOT IN ({INTERNAL}, '{topics.DEAD_LETTERS}')"
    return f"""WITH published AS ({delete}),
        internal AS ({insert(UNHANDLED, topics.UNHANDLED_KEPT.days, internal)})
        {insert(PUBLIC, topics.PUBLIC_KEPT.days, public)}"""


class Backlog(NamedTuple):
    events: int
    since: datetime


class KeptRows:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def drop_handled(self) -> dict[str, Backlog]:
        """Returns what is left, for each topic that has any."""
        rows = await self._database.fetch(
            f"""WITH handled AS (
                    DELETE FROM {UNHANDLED} WHERE topic IN ({INTERNAL}) AND NOT ({_UNHANDLED})
                )
                SELECT topic, count(*), min(sent_at) FROM {UNHANDLED}
                WHERE topic IN ({INTERNAL}) AND {_UNHANDLED} GROUP BY topic"""
        )
        return {row[0]: Backlog(row[1], row[2]) for row in rows}

    async def sent_before(self, topic: str, moment: datetime) -> list[asyncpg.Record]:
        """The first page of them, in the order of their publishing."""
        return await self._database.fetch(
            f"""SELECT {_COLUMNS} FROM {_table(topic)}
                WHERE topic = $1 AND sent_at < $2 AND keep_until > now() AND {_UNHANDLED}
                ORDER BY sent_at, id LIMIT {PAGE}""",
            topic,
            moment,
        )

    async def mark_sent(self, topic: str, rows: list[asyncpg.Record], moment: datetime) -> None:
        await self._database.fetch(
            f"""UPDATE {_table(topic)} SET sent_at = $3
                WHERE (outbox, id) IN (SELECT * FROM unnest($1::text[], $2::bigint[]))""",
            [row["outbox"] for row in rows],
            [row["id"] for row in rows],
            moment,
        )


def _table(topic: str) -> str:
    return UNHANDLED if topic in CONSUMERS else PUBLIC

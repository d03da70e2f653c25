"""Rows that Kafka refused. They are kept apart, so that they block no others, and retried."""

import logging
from datetime import UTC, datetime

import asyncpg
from prometheus_client import Gauge

from frontdesk_events.topics import PUBLIC_RETENTION
from frontdesk_messaging.database import Database
from frontdesk_relay.kept_rows import keeping
from frontdesk_relay.publisher import Publisher

log = logging.getLogger(__name__)

RETRY_SECONDS = 10
_PAGE = 500
_UNPARK = keeping(
    """DELETE FROM relay.parked
       WHERE (outbox, id) IN (SELECT * FROM unnest($1::text[], $2::bigint[]))
       RETURNING *, $3::timestamptz AS sent_at"""
)

PARKED = Gauge("frontdesk_outbox_parked", "Rows that Kafka refused at the last attempt.")


class ParkedRows:
    def __init__(self, database: Database, publisher: Publisher) -> None:
        self._database = database
        self._publisher = publisher

    async def add(self, row: asyncpg.Record, error: str) -> None:
        outbox = row["outbox"]
        log.error("parked row %d of %s for topic %s: %s", row["id"], outbox, row["topic"], error)
        await self._database.fetch(
            """INSERT INTO relay.parked
                   (outbox, id, topic, key, headers, payload, error, parked_at, keep_until)
               VALUES ($1, $2, $3, $4, $5, $6, $7, now(), now() + $8) ON CONFLICT DO NOTHING""",
            outbox,
            *(row[column] for column in ("id", "topic", "key", "headers", "payload")),
            error,
            PUBLIC_RETENTION,
        )
        PARKED.inc()

    async def retry(self) -> None:
        still_refused, after = 0, ("", 0)
        page = "SELECT * FROM relay.parked WHERE (outbox, id) > ($1, $2) ORDER BY outbox, id"
        while rows := await self._database.fetch(f"{page} LIMIT {_PAGE}", *after):
            refused = await self._publisher.publish(rows)
            taken = [row for position, row in enumerate(rows) if position not in refused]
            await self._database.fetch(
                _UNPARK,
                [row["outbox"] for row in taken],
                [row["id"] for row in taken],
                datetime.now(UTC),
            )
            still_refused += len(refused)
            after = rows[-1]["outbox"], rows[-1]["id"]
        PARKED.set(still_refused)

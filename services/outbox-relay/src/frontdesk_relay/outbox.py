"""Publishes the rows of one service's outbox to Kafka, and deletes them."""

import asyncio
import logging
import time
from datetime import UTC, datetime

import asyncpg
from prometheus_client import Counter, Gauge

from frontdesk_messaging.database import OUTAGES, SESSION, TIMEOUT_SECONDS, backoff, connect
from frontdesk_messaging.redis_client import RedisClient
from frontdesk_messaging.timeouts import wait_at_most
from frontdesk_relay.publisher import Publisher
from frontdesk_relay.store import ParkedRows
from frontdesk_service.process import NotReady

log = logging.getLogger(__name__)

BATCH = 1000
POLL_SECONDS = 1.0
POLL_SECONDS_WITHOUT_REDIS = 0.05
DELETE_SECONDS = 0.1
PAUSE_RATIO = 3
MAX_PAUSE_SECONDS = 0.02
STUCK_SECONDS = 30

_SESSION = SESSION | {
    # Postgres ends a silent relay's session, which frees its lock for another.
    "idle_session_timeout": "8s",
    # If a crash loses a delete, the row is published again, which consumers tolerate.
    "synchronous_commit": "off",
    # An index scan marks deleted rows' entries so that the next one skips them.
    "enable_bitmapscan": "off",
}

PUBLISHED = Counter("frontdesk_outbox_published", "Rows that Kafka has taken.", ["outbox"])
AGE = Gauge("frontdesk_outbox_age_seconds", "How long the oldest due row has waited.", ["outbox"])


class Outbox:
    def __init__(
        self, schema: str, url: str, publisher: Publisher, parked: ParkedRows, redis: RedisClient
    ) -> None:
        self.schema = schema
        self.written = asyncio.Event()
        self._url = url
        self._publisher = publisher
        self._parked = parked
        self._redis = redis
        self._oldest: datetime | None = None
        self._last_pass = time.monotonic()
        self._published = PUBLISHED.labels(schema)
        AGE.labels(schema).set_function(self.age)
        # Ids are not commit order, so there is no cursor: whatever is present is unpublished.
        # One pass's rows are deleted by the next one's query, which saves a round trip.
        select = f"""SELECT id, topic, key, headers, payload, coalesce(due_at, created_at) AS since
            FROM {schema}.outbox WHERE id NOT IN (TABLE published)"""
        self._due = f"""
            WITH published AS (DELETE FROM {schema}.outbox WHERE id = ANY($1) RETURNING id)
            ({select} AND due_at IS NULL ORDER BY id LIMIT {BATCH}) UNION ALL
            ({select} AND due_at <= now() ORDER BY due_at LIMIT {BATCH // 4})"""

    def age(self) -> float:
        return (datetime.now(UTC) - self._oldest).total_seconds() if self._oldest else 0.0

    async def check(self) -> None:
        if (stalled := time.monotonic() - self._last_pass) > STUCK_SECONDS:
            raise NotReady(f"nothing published for {stalled:.0f} s")

    async def run(self) -> None:
        delays, reported_at = backoff(), None
        while True:
            try:
                await self._run_session()
            except (*OUTAGES, NotReady) as outage:
                if reported_at != self._last_pass:
                    log.warning("the %s outbox must wait: %r", self.schema, outage)
                    delays, reported_at = backoff(), self._last_pass
                await asyncio.sleep(next(delays))

    async def _run_session(self) -> None:
        connection = await connect(self._url, _SESSION, command_timeout=TIMEOUT_SECONDS)
        try:
            # One relay at a time, or rows of one key could be published out of order.
            lock = "SELECT pg_try_advisory_lock(hashtext($1))"
            while not await connection.fetchval(lock, f"{self.schema}.outbox"):
                self._oldest, self._last_pass = None, time.monotonic()
                await asyncio.sleep(POLL_SECONDS)
            published: list[int] = []
            while True:
                self.written.clear()
                started = time.monotonic()
                rows = await connection.fetch(self._due, published)
                await self._publish(rows)
                published = [row["id"] for row in rows]
                if len(rows) < BATCH // 4:
                    await _pause_if_busy(rows, time.monotonic() - started)
                    await self._wait_for_rows(DELETE_SECONDS if rows else POLL_SECONDS)
        finally:
            connection.terminate()

    async def _publish(self, rows: list[asyncpg.Record]) -> None:
        if rows:
            self._oldest = rows[0]["since"]
            refused = await self._publisher.publish(rows)
            for position, error in refused.items():
                await self._parked.add(self.schema, rows[position], error)
            self._published.inc(len(rows) - len(refused))
        self._oldest, self._last_pass = None, time.monotonic()

    async def _wait_for_rows(self, seconds: float) -> None:
        timeout = seconds if self._redis.listening else POLL_SECONDS_WITHOUT_REDIS
        await wait_at_most(self.written, timeout)


async def _pause_if_busy(rows: list[asyncpg.Record], pass_seconds: float) -> None:
    """Pauses after a pass with several keys, so that a busy machine gets fewer, larger batches."""
    if (others := len({row["key"] for row in rows}) - 1) > 0:
        await asyncio.sleep(min(min(others, PAUSE_RATIO) * pass_seconds, MAX_PAUSE_SECONDS))

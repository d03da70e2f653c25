"""Publishes the rows of one service's outbox to Kafka, and takes them out of it."""

import asyncio
import logging
import time
from datetime import UTC, datetime

import asyncpg
from prometheus_client import Counter, Gauge

from frontdesk_events.registry import Service
from frontdesk_messaging.database import OUTAGES, SESSION, TIMEOUT_SECONDS, backoff, connect
from frontdesk_messaging.redis_client import RedisClient
from frontdesk_messaging.timeouts import wait_at_most
from frontdesk_relay.kept_rows import INTERNAL, keeping
from frontdesk_relay.publisher import Publisher
from frontdesk_relay.recovery import Recovery
from frontdesk_relay.store import ParkedRows
from frontdesk_service.process import NotReady

log = logging.getLogger(__name__)

BATCH = 1000
POLL_SECONDS = 1.0
POLL_SECONDS_WITHOUT_REDIS = 0.05
# Other passes take only what a patient waits for. A full one also takes public events and timers,
# and removes published rows, most of which are handled by then and need no copy.
FULL_PASS_SECONDS = 0.1
TIMER_BATCH = 250
# Beyond this they wait here, and leave the consumer room for turns.
TIMERS_UNHANDLED = 8000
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
        self,
        service: Service,
        url: str,
        publisher: Publisher,
        parked: ParkedRows,
        redis: RedisClient,
        recovery: Recovery,
    ) -> None:
        self.schema = schema = service.schema
        self._timer_topic = service.topic
        self.is_ours = False
        self.written = asyncio.Event()
        self._url = url
        self._publisher = publisher
        self._parked = parked
        self._redis = redis
        self._recovery = recovery
        self._oldest: datetime | None = None
        self._last_pass = time.monotonic()
        self._published = PUBLISHED.labels(schema)
        AGE.labels(schema).set_function(self.age)
        # Ids are not commit order, so there is no cursor: a pass names the rows that it knows of.
        select = f"""SELECT id, topic, key, headers, payload, coalesce(due_at, created_at) AS since
            FROM {schema}.outbox WHERE id <> ALL($1)"""
        self._due = f"""
            ({select} AND due_at IS NULL AND ($2 OR topic IN ({INTERNAL}))
             ORDER BY id LIMIT {BATCH})
            UNION ALL ({select} AND due_at <= now() ORDER BY due_at LIMIT $3)"""
        self._remove = keeping(
            f"""DELETE FROM {schema}.outbox
                USING unnest($1::bigint[], $2::timestamptz[]) AS sent (sent_id, sent_at)
                WHERE id = sent_id AND id = ANY($1) RETURNING '{schema}' AS outbox, *"""
        )

    def age(self) -> float:
        return (datetime.now(UTC) - self._oldest).total_seconds() if self._oldest else 0.0

    async def check(self) -> None:
        if (stalled := time.monotonic() - self._last_pass) > STUCK_SECONDS:
            raise NotReady(f"nothing published for {stalled:.0f} s")

    async def run(self) -> None:
        delays, reported_at = backoff(), None
        while True:
            try:
                await self._recovery.catch_up()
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
            self.is_ours = True
            await self._keep_publishing(connection)
        finally:
            self.is_ours = False
            connection.terminate()

    async def _keep_publishing(self, connection: asyncpg.Connection) -> None:
        # Rows still in the outbox, with when each was published, or None if it was parked.
        older: dict[int, datetime | None] = {}
        newer: dict[int, datetime | None] = {}
        full_pass_at = 0.0
        while True:
            self.written.clear()
            started = time.monotonic()
            # The loop's timers may fire a millisecond early.
            is_full = started + 0.002 >= full_pass_at or len(newer) >= BATCH
            timers = TIMER_BATCH if is_full and self._has_room_for_timers() else 0
            rows = await connection.fetch(self._due, [*older, *newer], is_full, timers)
            refused = await self._publish(rows)
            newer |= dict.fromkeys((row["id"] for row in rows), datetime.now(UTC))
            newer |= dict.fromkeys(refused, None)
            took = time.monotonic() - started
            if is_full:
                if older:
                    await connection.execute(self._remove, list(older), list(older.values()))
                older, newer, full_pass_at = newer, {}, started + FULL_PASS_SECONDS
            if len(rows) < BATCH:
                await _pause_if_busy(rows, took)
                is_idle = is_full and not older
                await self._wait_for_rows(
                    POLL_SECONDS if is_idle else max(full_pass_at - time.monotonic(), 0)
                )

    async def _publish(self, rows: list[asyncpg.Record]) -> list[int]:
        """The ids of those that Kafka refused, which are now parked."""
        refused = {}
        if rows:
            self._oldest = rows[0]["since"]
            refused = await self._publisher.publish(rows)
            for position, error in refused.items():
                await self._parked.add(self.schema, rows[position], error)
            self._published.inc(len(rows) - len(refused))
        self._oldest, self._last_pass = None, time.monotonic()
        return [rows[position]["id"] for position in refused]

    def _has_room_for_timers(self) -> bool:
        backlog = self._recovery.backlogs.get(self._timer_topic)
        return backlog is None or backlog.events < TIMERS_UNHANDLED

    async def _wait_for_rows(self, seconds: float) -> None:
        timeout = seconds if self._redis.listening else min(seconds, POLL_SECONDS_WITHOUT_REDIS)
        await wait_at_most(self.written, timeout)


async def _pause_if_busy(rows: list[asyncpg.Record], pass_seconds: float) -> None:
    """Pauses after a pass with several keys, so that a busy machine gets fewer, larger batches."""
    if (others := len({row["key"] for row in rows}) - 1) > 0:
        await asyncio.sleep(min(min(others, PAUSE_RATIO) * pass_seconds, MAX_PAUSE_SECONDS))

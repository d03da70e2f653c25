"""Publishes the rows of every outbox to Kafka, with one query and one request a pass."""

import asyncio
import logging
import time
from datetime import UTC, datetime

import asyncpg

from frontdesk_events.registry import CONSUMERS
from frontdesk_messaging.database import OUTAGES, SESSION, TIMEOUT_SECONDS, backoff, connect
from frontdesk_messaging.redis_client import RedisClient
from frontdesk_messaging.timeouts import wait_at_most
from frontdesk_relay.outbox import BATCH, Outbox
from frontdesk_relay.publisher import Publisher
from frontdesk_relay.recovery import Recovery
from frontdesk_relay.store import ParkedRows
from frontdesk_service.process import NotReady

log = logging.getLogger(__name__)

POLL_SECONDS = 1.0
POLL_SECONDS_WITHOUT_REDIS = 0.05
# Other passes take only what a patient waits for, from the outboxes that have been written. A full
# one also takes public events and timers, and removes published rows.
FULL_PASS_SECONDS = 0.1
# Beyond this they wait in their outbox, and leave the consumer room for turns.
TIMERS_UNHANDLED = 8000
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


class Relay:
    def __init__(
        self,
        url: str,
        publisher: Publisher,
        parked: ParkedRows,
        recovery: Recovery,
        redis: RedisClient,
    ) -> None:
        self.is_leading = False
        self._url = url
        self._publisher = publisher
        self._parked = parked
        self._recovery = recovery
        self._redis = redis
        self._outboxes = {each.schema: Outbox(each) for each in CONSUMERS.values()}
        self._written: set[str] = set()
        self._woken = asyncio.Event()
        self._last_pass = time.monotonic()

    def wake(self, schema: bytes) -> None:
        self._written.add(schema.decode())
        self._woken.set()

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
                    log.warning("the outboxes must wait: %r", outage)
                    delays, reported_at = backoff(), self._last_pass
                await asyncio.sleep(next(delays))

    async def _run_session(self) -> None:
        connection = await connect(self._url, _SESSION, command_timeout=TIMEOUT_SECONDS)
        try:
            # One relay at a time, or rows of one key could be published out of order.
            while not await connection.fetchval("SELECT pg_try_advisory_lock(hashtext('relay'))"):
                self._last_pass = time.monotonic()
                for outbox in self._outboxes.values():
                    outbox.waiting_since = None
                await asyncio.sleep(POLL_SECONDS)
            self.is_leading = True
            await self._keep_publishing(connection)
        finally:
            self.is_leading = False
            connection.terminate()

    async def _keep_publishing(self, connection: asyncpg.Connection) -> None:
        outboxes, full_pass_at = self._outboxes.values(), 0.0
        while True:
            started = time.monotonic()
            # The loop's timers may fire a millisecond early.
            is_full = started + 0.002 >= full_pass_at
            rows = await self._fetch(connection, is_full=is_full)
            await self._publish(rows)
            took = time.monotonic() - started
            if is_full:
                for outbox in outboxes:
                    await outbox.remove_sent(connection)
                full_pass_at = started + FULL_PASS_SECONDS
            if len(rows) >= BATCH:
                full_pass_at = 0.0
                continue
            if len({row["key"] for row in rows}) > 1:
                # Resting as long as the pass took gives a busy machine fewer, larger batches.
                await asyncio.sleep(min(took, MAX_PAUSE_SECONDS))
            is_idle = is_full and not any(outbox.sent_ids for outbox in outboxes)
            await self._wait(POLL_SECONDS if is_idle else max(full_pass_at - time.monotonic(), 0))

    async def _fetch(
        self, connection: asyncpg.Connection, *, is_full: bool
    ) -> list[asyncpg.Record]:
        written, self._written = self._written, set()
        self._woken.clear()
        is_everywhere = is_full or not self._redis.listening
        chosen = [o for name, o in self._outboxes.items() if is_everywhere or name in written]
        queries = (
            outbox.due(number, public=is_full, timers=is_full and self._has_room(outbox))
            for number, outbox in enumerate(chosen, 1)
        )
        ids = (outbox.sent_ids for outbox in chosen)
        return await connection.fetch(" UNION ALL ".join(queries), *ids) if chosen else []

    async def _publish(self, rows: list[asyncpg.Record]) -> None:
        if rows:
            for row in reversed(rows):
                self._outboxes[row["outbox"]].waiting_since = row["since"]
            refused, now = await self._publisher.publish(rows), datetime.now(UTC)
            for position, row in enumerate(rows):
                if error := refused.get(position):
                    await self._parked.add(row, error)
                self._outboxes[row["outbox"]].note_sent(row["id"], None if error else now)
        self._last_pass = time.monotonic()

    def _has_room(self, outbox: Outbox) -> bool:
        backlog = self._recovery.backlogs.get(outbox.timer_topic)
        return backlog is None or backlog.events < TIMERS_UNHANDLED

    async def _wait(self, seconds: float) -> None:
        timeout = seconds if self._redis.listening else min(seconds, POLL_SECONDS_WITHOUT_REDIS)
        await wait_at_most(self._woken, timeout)

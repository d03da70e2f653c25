"""One service's outbox as the relay sees it: the query for its due rows, and those it has sent."""

from datetime import UTC, datetime

import asyncpg
from prometheus_client import Counter, Gauge

from frontdesk_events.registry import Service
from frontdesk_relay.kept_rows import INTERNAL, keeping

BATCH = 1000
TIMER_BATCH = 75

PUBLISHED = Counter("frontdesk_outbox_published", "Rows that Kafka has taken.", ["outbox"])
AGE = Gauge("frontdesk_outbox_age_seconds", "How long the oldest due row has waited.", ["outbox"])


class Outbox:
    def __init__(self, service: Service) -> None:
        self.schema = schema = service.schema
        self.timer_topic = service.topic
        self.waiting_since: datetime | None = None
        # Rows still in the table, with when each was published, or None if it was parked.
        self._older: dict[int, datetime | None] = {}
        self._newer: dict[int, datetime | None] = {}
        self._published = PUBLISHED.labels(schema)
        AGE.labels(schema).set_function(self._age)
        self._remove = keeping(
            f"""DELETE FROM {schema}.outbox
                USING unnest($1::bigint[], $2::timestamptz[]) AS sent (sent_id, sent_at)
                WHERE id = sent_id AND id = ANY($1) RETURNING '{schema}' AS outbox, *"""
        )

    @property
    def sent_ids(self) -> list[int]:
        return [*self._older, *self._newer]

    def due(self, parameter: int, *, public: bool, timers: bool) -> str:
        """Ids are not commit order, so there is no cursor: the parameter is `sent_ids`."""
        select = f"""SELECT '{self.schema}' AS outbox, id, topic, key, headers, payload,
            coalesce(due_at, created_at) AS since
            FROM {self.schema}.outbox WHERE id <> ALL(${parameter})"""
        topics = "" if public else f"AND topic IN ({INTERNAL})"
        ready = f"({select} AND due_at IS NULL {topics} ORDER BY id LIMIT {BATCH})"
        fallen_due = f"({select} AND due_at <= now() ORDER BY due_at LIMIT {TIMER_BATCH})"
        return f"{ready} UNION ALL {fallen_due}" if timers else ready

    def note_sent(self, row_id: int, at: datetime | None) -> None:
        self._newer[row_id], self.waiting_since = at, None
        if at:
            self._published.inc()

    async def remove_sent(self, connection: asyncpg.Connection) -> None:
        """Only those sent before the last call. Most are handled by now, and need no copy."""
        if self._older:
            await connection.execute(self._remove, list(self._older), list(self._older.values()))
        self._older, self._newer = self._newer, {}

    def _age(self) -> float:
        since = self.waiting_since
        return (datetime.now(UTC) - since).total_seconds() if since else 0.0

"""Publishes again, under their original ids, the events that Kafka has lost."""

import asyncio
import logging
import time
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from prometheus_client import Counter, Gauge

from frontdesk_events.registry import CONSUMERS
from frontdesk_relay.kept_rows import Backlog, KeptRows
from frontdesk_relay.publisher import Publisher
from frontdesk_relay.topic_state import TopicState, read_topics
from frontdesk_service.process import NotReady
from frontdesk_service.settings import KafkaSettings

log = logging.getLogger(__name__)

CHECK_SECONDS = 2
PUBLIC_CHECK_SECONDS = 20
# Kafka is asked about a topic only once an event has been unhandled for this long.
SUSPECT_AFTER = timedelta(seconds=2)

REPUBLISHED = Counter("frontdesk_republished", "Events that Kafka had lost.", ["topic"])
UNHANDLED_AGE = Gauge(
    "frontdesk_unhandled_age_seconds", "How long the oldest published event has waited.", ["topic"]
)


def lost_before(topic: str, state: TopicState, earlier: TopicState | None) -> datetime | None:
    """A kept row that was published before this moment will never reach its consumer."""
    if topic not in CONSUMERS:
        # What retention has removed from a public topic is not lost.
        return None if state.is_trimmed else state.holds_since
    if earlier and state.has_consumed(earlier):
        return max(earlier.read_at, state.holds_since)
    return state.holds_since


class Recovery:
    def __init__(
        self, settings: KafkaSettings, rows: KeptRows, publisher: Publisher, public: Collection[str]
    ) -> None:
        self._settings = settings
        self._rows = rows
        self._publisher = publisher
        self._public = public
        self._one_at_a_time = asyncio.Lock()
        # The state of each topic that its consumer has yet to pass.
        self._awaited: dict[str, TopicState] = {}
        self._everything_at = 0.0
        self.backlogs: dict[str, Backlog] = {}

    async def catch_up(self) -> None:
        """Call it before publishing anew, so that a key's lost events keep their place."""
        # If this fails, `check` finds them later.
        with suppress(NotReady):
            async with self._one_at_a_time:
                await self._check(everything=True)

    async def check(self) -> None:
        async with self._one_at_a_time:
            await self._check(everything=time.monotonic() > self._everything_at)

    async def _check(self, *, everything: bool) -> None:
        self.backlogs, now = await self._rows.drop_handled(), datetime.now(UTC)
        oldest = {topic: backlog.since for topic, backlog in self.backlogs.items()}
        for topic in CONSUMERS:
            UNHANDLED_AGE.labels(topic).set((now - oldest.get(topic, now)).total_seconds())
        suspect = [topic for topic, since in oldest.items() if now - since > SUSPECT_AFTER]
        if names := [*oldest, *self._public] if everything else suspect:
            for topic, state in (await read_topics(self._settings, names)).items():
                earlier = self._awaited.get(topic)
                if moment := lost_before(topic, state, earlier):
                    await self._publish_again(topic, moment)
                if earlier is None or state.has_consumed(earlier):
                    self._awaited[topic] = state
        if everything:
            self._everything_at = time.monotonic() + PUBLIC_CHECK_SECONDS

    async def _publish_again(self, topic: str, moment: datetime) -> None:
        while rows := await self._rows.sent_before(topic, moment):
            if refused := await self._publisher.publish(rows):
                log.error("cannot publish again on %s: %s", topic, next(iter(refused.values())))
                return
            await self._rows.mark_sent(topic, rows, max(moment, datetime.now(UTC)))
            log.warning("published %d lost events again on %s", len(rows), topic)
            REPUBLISHED.labels(topic).inc(len(rows))

"""Runs keys side by side and each key in order, and commits offsets only past finished events."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from aiokafka import ConsumerRebalanceListener, ConsumerRecord, TopicPartition
from aiokafka.errors import IllegalStateError, KafkaError
from prometheus_client import Gauge

from frontdesk_messaging.database import backoff
from frontdesk_messaging.offsets import Offsets
from frontdesk_messaging.subscriber import REBALANCE_SECONDS, Records, subscribe
from frontdesk_service.process import NotReady, Process
from frontdesk_service.settings import Settings

log = logging.getLogger(__name__)

# Most of these only wait for their key or their share, so that one sender cannot fill them.
MAX_IN_FLIGHT = 16_384
# A long fetch is started this many at a time, so that the first commit, and with it the next
# service, need not wait for the last handler.
RUN_LENGTH = 64
STUCK_SECONDS = 45
DRAIN_SECONDS = REBALANCE_SECONDS - 4

LAG = Gauge("frontdesk_consumer_lag", "Events on this replica's partitions that are not finished.")


class Consumer(ConsumerRebalanceListener):  # type: ignore[misc]
    def __init__(
        self,
        process: Process,
        settings: Settings,
        topic: str,
        deliver: Callable[[ConsumerRecord], Awaitable[None]],
    ) -> None:
        self._deliver = deliver
        self._topic = topic
        self._room = asyncio.Semaphore(MAX_IN_FLIGHT)
        self._running: set[asyncio.Task[None]] = set()
        # Replaced at each rebalance, and None while no partition is ours to read.
        self._offsets: Offsets[TopicPartition] | None = None
        self._committed: dict[TopicPartition, int] = {}
        self._joined = False
        # Since a check found it out of its group or behind, unless it has taken an event since.
        self._silent_since: float | None = None
        self._broker, self._subscriber = subscribe(process, settings, topic, self._admit, self)
        process.resources.push_async_callback(self._stop)
        process.background(self._start())
        process.every(1, self._commit_offsets)
        process.checks |= {"broker": self._check_broker, "consumer": self._check_progress}
        LAG.set_function(self._lag)

    async def on_partitions_assigned(self, assigned: Any) -> None:
        self._offsets, self._committed, self._joined = Offsets(), {}, True

    async def on_partitions_revoked(self, revoked: Any) -> None:
        await self._drain()

    async def _start(self) -> None:
        for delay in backoff():
            try:
                await self._broker.start()
                return
            except KafkaError as error:
                log.warning("waiting for Kafka and topic %s: %r", self._topic, error)
                await self._broker.stop()
                await asyncio.sleep(delay)

    async def _stop(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(REBALANCE_SECONDS):
                await self._drain()
                await self._broker.stop()

    async def _drain(self) -> None:
        offsets, self._offsets = self._offsets, None
        if self._running:
            _, unfinished = await asyncio.wait(self._running, timeout=DRAIN_SECONDS)
            for task in unfinished:
                task.cancel()
        await self._commit(offsets)

    async def _admit(self, records: Records) -> None:
        offsets, self._silent_since = self._offsets, None
        for count, record in enumerate(records, 1):
            # Waiting here stops the polling, which bounds the work in flight.
            await self._room.acquire()
            if offsets is None or offsets is not self._offsets:
                # The partition's next owner starts from the committed offset, before these.
                self._room.release()
                return
            partition = TopicPartition(record.topic, record.partition)
            offsets.started(partition, record.offset)
            task = asyncio.create_task(self._process(record, partition, offsets))
            self._running.add(task)
            task.add_done_callback(self._leave)
            if count % RUN_LENGTH == 0:
                await asyncio.sleep(0)

    async def _process(
        self, record: ConsumerRecord, partition: TopicPartition, offsets: Offsets[TopicPartition]
    ) -> None:
        await self._deliver(record)
        offsets.finished(partition, record.offset)

    def _leave(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        self._room.release()

    async def _commit_offsets(self) -> None:
        await self._commit(self._offsets)

    async def _commit(self, offsets: Offsets[TopicPartition] | None) -> None:
        if offsets and (reached := offsets.committable()) != self._committed:
            # If this fails the events come again, and the inbox drops them.
            with suppress(KafkaError, IllegalStateError, TimeoutError):
                await asyncio.wait_for(self._subscriber.consumer.commit(reached), 3)
                self._committed = reached

    def _lag(self) -> float:
        reached = self._offsets.committable() if self._offsets else {}
        consumer = self._subscriber.consumer
        return sum(max((consumer.highwater(p) or 0) - done, 0) for p, done in reached.items())

    async def _check_broker(self) -> None:
        if not self._joined:
            raise NotReady(f"has not yet joined the group for topic {self._topic}")
        consumer = self._subscriber.consumer
        ours = consumer.assignment()
        ends = await consumer.end_offsets(ours or [TopicPartition(self._topic, 0)])
        unread = [ends[partition] > await consumer.position(partition) for partition in ours]
        if self._offsets is not None and not any(unread):
            self._silent_since = None
        elif self._silent_since is None:
            self._silent_since = time.monotonic()

    async def _check_progress(self) -> None:
        if self._offsets and (waited := self._offsets.longest_wait()) > STUCK_SECONDS:
            raise NotReady(f"an event has been unfinished for {waited:.0f} s")
        if self._silent_since and (waited := time.monotonic() - self._silent_since) > STUCK_SECONDS:
            raise NotReady(f"has taken no event for {waited:.0f} s, though it should")

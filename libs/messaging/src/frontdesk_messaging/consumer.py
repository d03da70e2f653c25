"""Runs keys side by side and each key in order, and commits offsets only past finished events."""

import asyncio
import logging
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from aiokafka import ConsumerRebalanceListener, TopicPartition
from aiokafka.errors import IllegalStateError, KafkaError
from prometheus_client import Gauge, Histogram

from frontdesk_events.base import Event
from frontdesk_messaging.database import backoff
from frontdesk_messaging.dead_letters import DeadLetter, set_aside
from frontdesk_messaging.offsets import Offsets
from frontdesk_messaging.subscriber import (
    REBALANCE_SECONDS,
    Handle,
    Handler,
    Message,
    current_unit,
    printable,
    subscribe,
)
from frontdesk_messaging.unit import UnitOfWork
from frontdesk_messaging.units import Units
from frontdesk_service.process import NotReady, Process
from frontdesk_service.settings import Settings
from frontdesk_service.tracing import span

log = logging.getLogger(__name__)

MAX_IN_FLIGHT = 1024
STUCK_SECONDS = 45
DRAIN_SECONDS = REBALANCE_SECONDS - 4

LAG = Gauge("frontdesk_consumer_lag", "Events on this replica's partitions that are not finished.")
HANDLING = Histogram("frontdesk_event_seconds", "From taking an event to its commit.")


class Consumer(ConsumerRebalanceListener):  # type: ignore[misc]
    def __init__(
        self,
        process: Process,
        settings: Settings,
        units: Units,
        topic: str,
        handlers: Mapping[type[Event], Handler],
    ) -> None:
        self._units = units
        self._topic = topic
        self._room = asyncio.Semaphore(MAX_IN_FLIGHT)
        self._running: set[asyncio.Task[None]] = set()
        # Replaced at each rebalance, and None while no partition is ours to read.
        self._offsets: Offsets[TopicPartition] | None = None
        self._committed: dict[TopicPartition, int] = {}
        self._joined = False
        # Since a check found it out of its group or behind, unless it has taken an event since.
        self._silent_since: float | None = None
        self._broker, self._subscriber = subscribe(
            settings, topic, process.name, handlers, self._admit, self
        )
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

    async def _admit(self, handle: Handle, message: Message) -> None:
        offsets, self._silent_since = self._offsets, None
        # Waiting here stops the polling, which bounds the work in flight.
        await self._room.acquire()
        if offsets is None or offsets is not self._offsets:
            # The partition's next owner starts from the committed offset, before this record.
            self._room.release()
            return
        record = message.raw_message
        partition = TopicPartition(record.topic, record.partition)
        offsets.started(partition, record.offset)

        async def process() -> None:
            await self._process(handle, message)
            offsets.finished(partition, record.offset)

        task = asyncio.create_task(process())
        self._running.add(task)
        task.add_done_callback(self._leave)

    def _leave(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        self._room.release()

    async def _process(self, handle: Handle, message: Message) -> None:
        record, headers = message.raw_message, message.headers
        key, kind = printable(record.key), headers.get("type", "")
        event_id = headers.get("id") or f"{record.topic}:{record.partition}:{record.offset}"

        async def step(unit: UnitOfWork) -> None:
            current_unit.set(unit)
            await handle(message)

        started = time.perf_counter()
        async with self._units.in_order(key):
            with span(f"{self._topic} {kind}", headers.get("traceparent", "")):
                try:
                    await self._units.run(event_id, step, hops=headers.get("hops", ""))
                except Exception as error:
                    log.exception("cannot handle %s %s", kind, event_id)
                    letter = DeadLetter(
                        event_id=event_id,
                        event_type=kind,
                        source_topic=record.topic,
                        source_key=key,
                        error=type(error).__name__,
                        payload_base64=DeadLetter.encode(message.body),
                    )
                    await self._dead_letter(letter, message)
        HANDLING.observe(time.perf_counter() - started)

    async def _dead_letter(self, letter: DeadLetter, message: Message) -> None:
        event = None
        with suppress(Exception):
            event = await message.decode()

        async def step(unit: UnitOfWork) -> None:
            set_aside(unit, letter, event)

        await self._units.run(letter.event_id, step)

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

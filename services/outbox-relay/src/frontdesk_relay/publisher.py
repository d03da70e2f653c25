"""Sends outbox rows to Kafka, in order, and waits until the broker has them."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from typing import NamedTuple

import asyncpg
from aiokafka import AIOKafkaProducer
from aiokafka.errors import (
    InvalidTopicError,
    KafkaError,
    MessageSizeTooLargeError,
    RecordListTooLargeError,
    TopicAuthorizationFailedError,
)
from aiokafka.partitioner import murmur2
from aiokafka.producer.message_accumulator import BatchBuilder
from pydantic_core import from_json

from frontdesk_events.topics import INTERNAL, MAX_EVENT_BYTES
from frontdesk_service import tracing
from frontdesk_service.process import NotReady
from frontdesk_service.settings import KafkaSettings

SEND_SECONDS = 5
_REFUSALS = (
    InvalidTopicError,
    MessageSizeTooLargeError,
    RecordListTooLargeError,
    TopicAuthorizationFailedError,
)


class BrokerUnavailable(NotReady):
    """Some of the rows may have been published; publishing them again is harmless."""


class _Batch(NamedTuple):
    records: BatchBuilder
    positions: list[int]


class Publisher:
    def __init__(self, settings: KafkaSettings) -> None:
        self._options = settings.kafka_options()
        self._producer: AIOKafkaProducer | None = None
        self._connecting = asyncio.Lock()
        self._topics: set[str] = set()

    async def publish(self, rows: Sequence[asyncpg.Record]) -> dict[int, str]:
        """The position of each row that Kafka refuses, with the reason."""
        producer = await self._connected()
        try:
            async with asyncio.timeout(SEND_SECONDS):
                with ExitStack() as spans:
                    return await self._send(producer, rows, spans)
        except (KafkaError, TimeoutError) as error:
            # An idempotent producer retries for ever, so its queue would grow with each attempt.
            if producer is self._producer:
                await self.close()
            raise BrokerUnavailable(f"Kafka: {type(error).__name__}") from error

    async def check(self) -> None:
        await self._refresh_topics(await self._connected())

    async def close(self) -> None:
        producer, self._producer, self._topics = self._producer, None, set()
        if producer:
            await _stop_without_flush(producer)

    async def _send(
        self, producer: AIOKafkaProducer, rows: Sequence[asyncpg.Record], spans: ExitStack
    ) -> dict[int, str]:
        topics = {row["topic"] for row in rows}
        if not topics <= self._topics:
            # Sending to a missing topic would wait for it to appear, holding up every other row.
            await self._refresh_topics(producer)
        partitions = {t: len(await producer.partitions_for(t)) for t in topics & self._topics}
        refused: dict[int, str] = {}
        # Whole batches, since sending row by row costs a future and a metadata look-up for each.
        batches: defaultdict[tuple[str, int], list[_Batch]] = defaultdict(list)
        for position, row in enumerate(rows):
            topic, key = row["topic"], row["key"].encode()
            if topic not in partitions:
                refused[position] = "UnknownTopic"
                continue
            # The broker's own refusal would leave a gap in the partition's sequence numbers.
            if len(row["payload"]) > MAX_EVENT_BYTES:
                refused[position] = "TooLarge"
                continue
            record = {"key": key, "value": row["payload"], "headers": _headers(row, spans)}
            queue = batches[topic, _partition_hash(key) % partitions[topic]]
            while not (queue and queue[-1].records.append(timestamp=None, **record)):
                queue.append(_Batch(producer.create_batch(), []))
            queue[-1].positions.append(position)
        sent = []
        for (topic, partition), queue in batches.items():
            for records, positions in queue:
                with _record_refusal(positions, refused):
                    acknowledgement = await producer.send_batch(records, topic, partition=partition)
                    sent.append((acknowledgement, positions))
        for acknowledgement, positions in sent:
            with _record_refusal(positions, refused):
                await acknowledgement
        return refused

    async def _refresh_topics(self, producer: AIOKafkaProducer) -> None:
        self._topics = (await producer.client.fetch_all_metadata()).topics()
        if self._topics.isdisjoint(INTERNAL):
            # The cluster is new. Waiting keeps the rows in order, which parking them would not.
            raise BrokerUnavailable("Kafka has none of the topics; run `frontdesk migrate`")

    async def _connected(self) -> AIOKafkaProducer:
        async with self._connecting:
            if self._producer is None:
                producer = AIOKafkaProducer(
                    **self._options,
                    client_id="outbox-relay",
                    enable_idempotence=True,
                    # The broker syncs once per batch.
                    max_batch_size=512 * 1024,
                    request_timeout_ms=SEND_SECONDS * 1000,
                )
                try:
                    await asyncio.wait_for(producer.start(), SEND_SECONDS)
                    self._producer = producer
                except (KafkaError, TimeoutError) as error:
                    raise BrokerUnavailable(f"Kafka: {type(error).__name__}") from error
                finally:
                    if self._producer is None:
                        await _stop_without_flush(producer)
            return self._producer


def _headers(row: asyncpg.Record, spans: ExitStack) -> list[tuple[str, bytes]]:
    """When exporting, the row gets a span that lasts until its batch is acknowledged."""
    headers = from_json(row["headers"])
    if tracing.exporting():
        spans.enter_context(tracing.span(f"publish {row['topic']}", headers.get("traceparent", "")))
        headers["traceparent"] = tracing.traceparent()
    return [(name, text.encode()) for name, text in headers.items()]


# A conversation's key comes dozens of times, and aiokafka hashes it in pure Python.
@lru_cache(maxsize=8192)
def _partition_hash(key: bytes) -> int:
    """The same hash as the Java client's default partitioner."""
    return int(murmur2(key)) & 0x7FFFFFFF


@contextmanager
def _record_refusal(positions: list[int], refused: dict[int, str]) -> Iterator[None]:
    try:
        yield
    except _REFUSALS as refusal:
        refused |= dict.fromkeys(positions, type(refusal).__name__)


async def _stop_without_flush(producer: AIOKafkaProducer) -> None:
    """Limits `stop`, which would wait for ever to flush to a broker that is down."""
    with suppress(KafkaError, TimeoutError):
        await asyncio.wait_for(producer.stop(), 1)
    await producer.client.close()

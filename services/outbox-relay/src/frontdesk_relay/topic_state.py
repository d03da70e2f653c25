"""What Kafka holds of each topic, and how far its consumer has come."""

import asyncio
from collections.abc import Collection
from contextlib import AsyncExitStack
from dataclasses import dataclass
from datetime import UTC, datetime

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import KafkaError

from frontdesk_events.registry import CONSUMERS
from frontdesk_relay.publisher import SEND_SECONDS, BrokerUnavailable
from frontdesk_service.settings import KafkaSettings


@dataclass(frozen=True, slots=True)
class Partition:
    start: int
    end: int
    committed: int


@dataclass(frozen=True, slots=True)
class TopicState:
    read_at: datetime
    """Just before Kafka was asked."""
    holds_since: datetime
    """The time of the oldest record, or `read_at` if there is none."""
    partitions: dict[int, Partition]

    @property
    def is_trimmed(self) -> bool:
        return any(partition.start for partition in self.partitions.values())

    def has_consumed(self, earlier: "TopicState") -> bool:
        """Whether the consumer is past all that is left of what the topic held then."""
        return all(
            max(now.committed, now.start) >= min(then.end, now.end)
            for number, then in earlier.partitions.items()
            if (now := self.partitions.get(number))
        )


async def read_topics(settings: KafkaSettings, names: Collection[str]) -> dict[str, TopicState]:
    """Leaves out a missing topic. The clients are new, since the cluster may be too."""
    options = settings.kafka_options() | {"client_id": "outbox-relay"}
    admin, consumer = AIOKafkaAdminClient(**options), AIOKafkaConsumer(**options)
    try:
        async with AsyncExitStack() as clients, asyncio.timeout(SEND_SECONDS):
            clients.push_async_callback(admin.close)
            clients.push_async_callback(consumer.stop)
            await admin.start()
            await consumer.start()
            return await _read(admin, consumer, set(names) & await consumer.topics())
    except (KafkaError, TimeoutError) as error:
        raise BrokerUnavailable(f"Kafka: {type(error).__name__}") from error


async def _read(
    admin: AIOKafkaAdminClient, consumer: AIOKafkaConsumer, names: set[str]
) -> dict[str, TopicState]:
    if not names:
        return {}
    read_at = datetime.now(UTC)
    by_topic = {
        each["topic"]: [TopicPartition(each["topic"], p["partition"]) for p in each["partitions"]]
        for each in await admin.describe_topics(list(names))
    }
    everything = [partition for partitions in by_topic.values() for partition in partitions]
    ends = await consumer.end_offsets(everything)
    starts = await consumer.beginning_offsets(everything)
    oldest = await consumer.offsets_for_times(dict.fromkeys(everything, 0))
    states = {}
    for topic, partitions in by_topic.items():
        group = CONSUMERS.get(topic)
        committed = await admin.list_consumer_group_offsets(group.name) if group else {}
        times = (_moment(first.timestamp) for p in partitions if (first := oldest[p]))
        offsets = {
            p.partition: Partition(starts[p], ends[p], committed[p].offset if p in committed else 0)
            for p in partitions
        }
        states[topic] = TopicState(read_at, min((read_at, *times)), offsets)
    return states


def _moment(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(milliseconds / 1000, UTC)

"""Kafka topics. One that exists is left as its operator has set it."""

from collections.abc import Iterable
from datetime import timedelta

from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.errors import KafkaError, TopicAlreadyExistsError, for_code

from frontdesk_cli.failure import Failure
from frontdesk_events import topics
from frontdesk_service.settings import KafkaSettings

# Retention removes whole segments, so data outstays it by up to one.
SEGMENTS_PER_RETENTION = 7


def retentions(tenants: Iterable[str]) -> dict[str, timedelta]:
    internal = dict.fromkeys(topics.INTERNAL, topics.INTERNAL_RETENTION)
    return internal | dict.fromkeys(topics.public(tenants), topics.PUBLIC_RETENTION)


def topic_settings(retention: timedelta, replication: int) -> dict[str, str]:
    """An acknowledgement means on disk or replicated, so that other systems miss no event."""
    milliseconds = retention // timedelta(milliseconds=1)
    durability = {"flush.messages": "1"} if replication == 1 else {"min.insync.replicas": "2"}
    return durability | {
        # With room for the key and headers, whatever the broker's own default.
        "max.message.bytes": str(topics.MAX_EVENT_BYTES + 48_000),
        "retention.ms": str(milliseconds),
        "segment.ms": str(milliseconds // SEGMENTS_PER_RETENTION),
    }


async def create_topics(settings: KafkaSettings, tenants: Iterable[str]) -> list[str]:
    partitions, replication = settings.kafka_partitions, settings.kafka_replication
    admin = AIOKafkaAdminClient(**settings.kafka_options())
    try:
        await admin.start()
        existing = await admin.list_topics()
        missing = [
            NewTopic(name, partitions, replication, topic_configs=topic_settings(kept, replication))
            for name, kept in retentions(tenants).items()
            if name not in existing
        ]
        outcomes = (await admin.create_topics(missing)).topic_errors if missing else []
    except KafkaError as error:
        raise Failure(f"cannot create topics on Kafka at {settings.kafka}: {error}") from None
    finally:
        await admin.close()
    for name, code, message in outcomes:
        if code not in (0, TopicAlreadyExistsError.errno):
            raise Failure(f"Kafka refused the topic {name}: {message or for_code(code).message}")
    return [topic.name for topic in missing]

"""Topics that the broker compresses, read by a service's consumer and by the command."""

import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest
from aiokafka import AIOKafkaProducer
from aiokafka.admin import NewTopic
from prometheus_client import REGISTRY

from frontdesk_messaging.consumer import Consumer
from frontdesk_service.process import Process
from tests.support.terminal import eventually, unique
from tests.support.topics import kafka_admin, records_in

EVENT = "明天上午呼吸科".encode() * 10_000


@asynccontextmanager
async def consuming(stack, codec):
    """A process that reads a new topic with one event."""
    topic, taken = unique(codec), asyncio.Queue()
    async with kafka_admin(stack) as admin:
        await admin.create_topics(
            [NewTopic(topic, 1, 1, topic_configs={"compression.type": codec})]
        )
    async with AIOKafkaProducer(**stack.kafka_options, enable_idempotence=True) as producer:
        await producer.send_and_wait(topic, EVENT, b"key")
    process = Process(topic, None)
    async with process.resources:
        settings = SimpleNamespace(kafka_options=lambda: stack.kafka_options, replica=None)
        Consumer(process, settings, topic, taken.put)
        yield process, taken


@pytest.mark.parametrize("codec", ["gzip", "snappy", "lz4", "zstd"])
async def test_every_standard_codec_is_read(stack, codec):
    async with consuming(stack, codec) as (process, taken):
        assert (await asyncio.wait_for(taken.get(), 20)).value == EVENT

    assert [record.value for record in await records_in(stack, process.name)] == [EVENT]


async def test_a_poll_that_fails_is_logged_and_makes_the_process_unready(
    stack, monkeypatch, caplog
):
    monkeypatch.setattr("aiokafka.codec.cramjam", None)
    async with consuming(stack, "lz4") as (process, _):
        problem = f"cannot read topic {process.name}: UnsupportedCodecError"

        async def logged():
            return problem in caplog.messages

        await eventually(logged)
        health = await process.health()

    assert (health["status"], health["checks"]["polling"]) == ("not ready", problem)
    assert REGISTRY.get_sample_value("frontdesk_check_failing", {"check": "polling"}) == 1

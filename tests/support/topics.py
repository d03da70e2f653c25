"""Reads a Kafka topic as an outside system would."""

import json
from contextlib import asynccontextmanager
from types import SimpleNamespace

from aiokafka.admin import AIOKafkaAdminClient

from frontdesk_cli.topics import read_topic


def _settings_of(stack):
    return SimpleNamespace(kafka=stack.kafka, kafka_options=lambda: stack.kafka_options)


async def records_in(stack, topic):
    return [record async for record in read_topic(_settings_of(stack), topic)]


async def command_events(stack, patient, tenant="demo"):
    records = await records_in(stack, f"frontdesk.{tenant}.command-events.v1")
    return [json.loads(record.value) for record in records if record.key == patient.encode()]


@asynccontextmanager
async def kafka_admin(stack):
    admin = AIOKafkaAdminClient(**stack.kafka_options)
    try:
        await admin.start()
        yield admin
    finally:
        await admin.close()

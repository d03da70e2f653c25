"""Reads a Kafka topic as an outside system would."""

import json

from frontdesk_cli.topics import read_topic
from frontdesk_service.settings import KafkaSettings


async def records_in(stack, topic):
    return [record async for record in read_topic(KafkaSettings(kafka=stack.kafka), topic)]


async def command_events(stack, patient, tenant="demo"):
    records = await records_in(stack, f"frontdesk.{tenant}.command-events.v1")
    return [json.loads(record.value) for record in records if record.key == patient.encode()]

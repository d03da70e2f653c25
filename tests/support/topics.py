"""Reads a Kafka topic as an outside system would."""

import json

from aiokafka import AIOKafkaConsumer


async def records_in(stack, topic):
    records = []
    options = {"bootstrap_servers": stack.kafka, "auto_offset_reset": "earliest"}
    async with AIOKafkaConsumer(topic, **options, fetch_max_wait_ms=20) as consumer:
        for partition, end in (await consumer.end_offsets(consumer.assignment())).items():
            while await consumer.position(partition) < end:
                records += (await consumer.getmany(partition, timeout_ms=500)).get(partition, [])
    return records


async def command_events(stack, patient, tenant="demo"):
    records = await records_in(stack, f"frontdesk.{tenant}.command-events.v1")
    return [json.loads(record.value) for record in records if record.key == patient.encode()]

"""Prints each booking, move and cancellation once, as another hospital system would read them.

python examples/command_events.py HOST:PORT [TENANT]
"""

import asyncio
import json
import sys

from aiokafka import AIOKafkaConsumer


async def main(kafka: str, tenant: str = "demo") -> None:
    topic = f"frontdesk.{tenant}.command-events.v1"
    # A real consumer joins a group, and stores these versions in the same commit as its own work.
    versions: dict[str, int] = {}
    async with AIOKafkaConsumer(
        topic, bootstrap_servers=kafka, auto_offset_reset="earliest"
    ) as log:
        async for record in log:
            event = json.loads(record.value)
            data = event["data"]
            if data["commandVersion"] <= versions.get(data["commandId"], 0):
                continue
            versions[data["commandId"]] = data["commandVersion"]
            if event["type"] == "frontdesk.command.succeeded" and data["appointmentId"]:
                fields = "commandType", "patientBindingId", "department", "visitTime", "feeYuan"
                print(*(data[field] for field in fields), flush=True)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))

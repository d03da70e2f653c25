"""`make test-brokers`: the running desk while three Kafka brokers die and lose their folders."""

import asyncio
import shutil
import time

import psutil
import pytest

from frontdesk_cli.local.servers.kafka import NAMES
from frontdesk_events import topics
from tests.support.stack import Stack
from tests.support.terminal import Terminal, eventually, session
from tests.support.topics import kafka_admin


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    only = ["gateway", "agent-router", "quick-note", "outbox-relay"]
    with Stack(tmp_path_factory.mktemp("brokers"), brokers=3, only=only) as stack:
        yield stack


async def partitions(desk):
    """Those of the turns and of the consumers' offsets, once every replica is in step."""

    async def in_step():
        async with kafka_admin(desk) as admin:
            described = await admin.describe_topics([topics.TURNS, "__consumer_offsets"])
        found = [partition for topic in described for partition in topic["partitions"]]
        return len(found) == 3 and all(len(each["isr"]) == 3 for each in found) and found

    await asyncio.to_thread(desk.wait_until_healthy)
    return await eventually(in_step, 60)


def kill(desk, names, wipe):
    pids = desk.pids
    brokers = [psutil.Process(pids[name]) for name in names]
    for broker in brokers:
        broker.suspend()
    for name in names if wipe else ():
        shutil.rmtree(desk.home / name)
    for broker in brokers:
        broker.kill()


async def seconds_to_save_notes(desk):
    async def save(http):
        patient = Terminal(http, desk)
        await patient.say("记一下买纱布")

        async def notes():
            return (await patient.get("/agent/notes"))["notes"]

        assert len(await eventually(notes, 60)) == 1

    started = time.monotonic()
    async with session() as http:
        await asyncio.gather(*(save(http) for _ in range(10)))
    return time.monotonic() - started


@pytest.mark.parametrize("wipe", [False, True])
async def test_service_is_back_within_15_s_of_a_leaders_death(desk, wipe):
    await seconds_to_save_notes(desk)
    kill(desk, [NAMES[(await partitions(desk))[0]["leader"] - 1]], wipe)

    assert await seconds_to_save_notes(desk) < 15
    await partitions(desk)


async def test_the_services_carry_on_after_every_broker_lost_its_folder(desk):
    await seconds_to_save_notes(desk)
    before = desk.pids
    kill(desk, NAMES, wipe=True)

    await seconds_to_save_notes(desk)
    await partitions(desk)
    assert {name for name, pid in desk.pids.items() if pid != before[name]} == set(NAMES)

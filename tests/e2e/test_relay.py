"""The running relay: order, refusals, and events that Kafka loses."""

import asyncio
from functools import partial

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, RecordsToDelete
from aiokafka.partitioner import DefaultPartitioner

from frontdesk_events import topics
from tests.support.terminal import eventually, unique

TOPIC = topics.notices("other")
INSERT = "INSERT INTO router.outbox (topic, key, headers, payload) VALUES ($1, $2, '{}', $3)"


async def test_a_key_keeps_its_order_across_batches_and_past_refused_rows(stack, database):
    key = unique()
    # Together these fill several of the producer's batches.
    payloads = [b"%-20000d" % number for number in range(100)]
    rows = [(TOPIC, key, payload) for payload in payloads]
    rows[50:50] = [(TOPIC, key, b" " * 2_000_000), ("no-such-topic", key, b"1")]
    partition = TopicPartition(TOPIC, DefaultPartitioner()(key.encode(), [0, 1], [0, 1]))

    async def outbox_is_empty():
        return not await database.fetch("SELECT 1 FROM router.outbox WHERE key = $1", key)

    async with AIOKafkaConsumer(**stack.kafka_options) as consumer:
        consumer.assign([partition])
        await consumer.position(partition)
        await database.executemany(INSERT, rows)
        await eventually(outbox_is_empty)
        published = []
        while fetched := await consumer.getmany(timeout_ms=1000):
            published += [r.value for r in fetched[partition] if r.key == key.encode()]

    parked = await database.fetch("DELETE FROM relay.parked WHERE key = $1 RETURNING error", key)
    assert published == payloads
    assert sorted(error for (error,) in parked) == ["TooLarge", "UnknownTopic"]


async def test_turns_that_kafka_drops_unread_are_answered_once(stack, terminal, database):
    patients = [terminal() for _ in range(3)]
    partitions = [TopicPartition(topics.QUICK_NOTE, number) for number in (0, 1)]
    unhandled = "SELECT count(*) FROM relay.unhandled WHERE topic = $1 AND payload LIKE $2"

    async def kept(patient):
        return await database.fetchval(unhandled, topics.QUICK_NOTE, f"%{patient.user}%".encode())

    async def none_is_kept():
        return not any([await kept(patient) for patient in patients])

    turns, admin = [], AIOKafkaAdminClient(**stack.kafka_options)
    await admin.start()
    async with stack.paused("quick-note"):
        # One at a time, since a fetch that is already open still takes the first.
        for patient in patients:
            turns.append(asyncio.create_task(patient.say("提醒我明天上午9点交报告")))
            await eventually(partial(kept, patient))
        starts = await admin.delete_records(dict.fromkeys(partitions, RecordsToDelete(-1)))
    await admin.close()
    await asyncio.gather(*turns)

    assert sum(starts.values()) >= len(patients)
    assert [len((await each.get("/agent/notes"))["notes"]) for each in patients] == [1, 1, 1]
    assert await eventually(none_is_kept)
    assert f"lost events again on {topics.QUICK_NOTE}" in stack.log("outbox-relay")


async def test_a_booking_leaves_no_timer_with_nothing_to_do(terminal, database):
    patient = terminal()
    timers = "SELECT count(*) FROM commands.outbox WHERE due_at IS NOT NULL AND key = $1"
    conversation_id = (await patient.reach_summary()).result["conversationId"]
    while_held = await database.fetchval(timers, conversation_id)

    await patient.say("确认")

    assert (while_held, await database.fetchval(timers, conversation_id)) == (1, 0)


async def test_a_tap_reaches_its_skill_without_the_router(stack, terminal):
    patient = terminal()
    await patient.say("你好")

    async with stack.paused("agent-router"):
        listed = await patient.tap({"type": "LIST_APPOINTMENTS"})

    assert listed.result["route"] == "registration"

"""The unit of work and group commit on real Postgres, and the consumer on real Kafka."""

import asyncio
import gc
import json
import weakref
from datetime import timedelta

import pytest
from aiokafka import AIOKafkaProducer, ConsumerRecord
from sqlalchemy import MetaData
from sqlalchemy.ext.asyncio import create_async_engine
from sqlmodel import Field

from frontdesk_events import topics
from frontdesk_events.base import Model, new_id
from frontdesk_events.identity import Owner
from frontdesk_events.replies import NoticeRaised, TurnLost
from frontdesk_messaging.commit import Committer
from frontdesk_messaging.database import Database, DatabaseUnavailable
from frontdesk_messaging.delivery import Delivery
from frontdesk_messaging.reader import Reader
from frontdesk_messaging.retention import prune
from frontdesk_messaging.rows import Rows
from frontdesk_messaging.runner import UnitRunner
from frontdesk_messaging.tables import Document, add_messaging_tables
from tests.support.terminal import eventually, unique

metadata = MetaData(schema="scratch")


class TallyRow(Document, table=True):
    metadata = metadata
    __tablename__ = "tallies"

    name: str = Field(primary_key=True)


class Tally(Model):
    name: str
    count: int = 0


add_messaging_tables(metadata)
tallies = Rows(TallyRow, Tally, lambda tally: {"name": tally.name}, keep=timedelta(hours=1))


@pytest.fixture(scope="module")
async def database(stack):
    engine = create_async_engine(stack.admin_database_url.replace("://", "+asyncpg://", 1))
    database = Database(stack.admin_database_url)
    await database.fetch("CREATE SCHEMA scratch")
    async with engine.begin() as connection:
        await connection.run_sync(metadata.create_all)
    yield database
    await database.fetch("DROP SCHEMA scratch CASCADE")
    database.close()
    await engine.dispose()


def a_replica(database):
    return UnitRunner("test", Reader(database), Committer(database, metadata, lambda: None))


def add_one(name, then=lambda: None):
    async def step(unit):
        tally = await unit.load(tallies, name) or Tally(name=name)
        unit.save(tallies, tally.but(count=tally.count + 1))
        unit.emit(TurnLost(conversation_id=name, turn_id=str(tally.count)))
        unit.after_commit(then)

    return step


async def stored(database, name):
    events = await database.fetch("SELECT 1 FROM scratch.outbox WHERE key = $1", name)
    return (await Reader(database).get(tallies, name)).count, len(events)


async def test_units_that_are_ready_together_share_a_transaction(database):
    runner, names = a_replica(database), [unique() for _ in range(100)]

    await asyncio.gather(*(runner.run(name, add_one(name)) for name in names))

    query = "SELECT xmin::text FROM scratch.tallies WHERE name = ANY($1)"
    transactions = [row[0] for row in await database.fetch(query, names)]
    assert (len(transactions), len(set(transactions))) == (100, 1)


async def test_replicas_that_conflict_reload_and_lose_nothing(database):
    replicas, name = [a_replica(database), a_replica(database)], unique()

    await asyncio.gather(*(replicas[n % 2].run(unique(), add_one(name)) for n in range(16)))

    assert await stored(database, name) == (16, 16)


async def test_a_conflict_puts_no_row_in_a_server_log_with_stock_verbosity(database, stack):
    verbose, name = Database(f"{stack.admin_database_url}?log_error_verbosity=default"), unique()
    before = len(stack.log("postgres"))

    await asyncio.gather(*(a_replica(verbose).run(unique(), add_one(name)) for _ in range(4)))
    verbose.close()

    logged = stack.log("postgres")[before:]
    assert "scratch.tallies" in logged and name not in logged


async def test_an_event_delivered_again_acts_once(database):
    name, calls = unique(), []
    step = add_one(name, then=lambda: calls.append(name))

    firsts = await asyncio.gather(*(a_replica(database).run(name, step) for _ in range(4)))

    assert (sorted(firsts), calls) == ([False, False, False, True], [name])
    assert await stored(database, name) == (1, 1)


async def test_a_finished_unit_is_freed_without_the_garbage_collector(database):
    runner, units = a_replica(database), []

    async def refers_to_itself(unit):
        await add_one(unique(), then=lambda: units.append(weakref.ref(unit)))(unit)

    gc.disable()
    try:
        await runner.run(unique(), refers_to_itself)
        await runner.run(unique(), add_one(unique()))
        assert [unit() for unit in units] == [None]
    finally:
        gc.enable()


async def test_a_unit_that_postgres_rejects_fails_alone(database):
    runner, names = a_replica(database), [unique() for _ in range(9)]

    async def unstorable(unit):
        await unit.load(tallies, "any")
        unit.save(tallies, Tally(name="\0"))

    results = await asyncio.gather(
        runner.run(unique(), unstorable),
        *(runner.run(name, add_one(name)) for name in names),
        return_exceptions=True,
    )

    assert isinstance(results[0], Exception) and results[1:] == [True] * 9


async def test_a_key_that_postgres_rejects_fails_no_other_load(database):
    reader = Reader(database)

    bad, good = await asyncio.gather(
        reader.get(tallies, "\0"), reader.get(tallies, unique()), return_exceptions=True
    )

    assert isinstance(bad, Exception) and good is None


async def test_a_commit_whose_answer_is_lost_still_counts_as_ours(database):
    class LosesOneAnswer:
        lost = False

        async def fetch(self, statement, *arguments):
            rows = await database.fetch(statement, *arguments)
            if "INSERT" in statement and not self.lost:
                self.lost = True
                raise DatabaseUnavailable
            return rows

    name, calls = unique(), []

    assert await a_replica(LosesOneAnswer()).run(name, add_one(name, lambda: calls.append(1)))
    assert (await stored(database, name), calls) == ((1, 1), [1])


async def test_a_row_deleted_after_it_was_read_does_not_come_back(database):
    runner, name, counts = a_replica(database), unique(), []
    for _ in range(2):
        await runner.run(unique(), add_one(name))

    erase = "DELETE FROM scratch.tallies WHERE name = $1 RETURNING 1"

    async def erased_meanwhile(unit):
        await add_one(name)(unit)
        counts.append(await database.fetch(erase, name))

    await runner.run(unique(), erased_meanwhile)

    assert ([len(c) for c in counts], (await Reader(database).get(tallies, name)).count) == (
        [1, 0],
        1,
    )


def a_record(event):
    headers = [("id", unique().encode()), ("type", type(event).__name__.encode())]
    key, value = event.key.encode(), event.to_json()
    return ConsumerRecord("scratch", 0, 0, 0, 0, key, value, None, len(key), len(value), headers)


async def letters_of(database, name):
    query = "SELECT payload FROM scratch.outbox WHERE key = $1 AND topic = 'dead-letters'"
    letters = [json.loads(row[0]) for row in await database.fetch(query, name)]
    return [(letter["error"], letter["committed"]) for letter in letters]


async def test_a_failure_after_the_commit_is_dead_lettered_and_spares_other_effects(database):
    name, calls = unique(), []

    async def handle(event, unit):
        await add_one(name, then=lambda: 1 / 0)(unit)
        unit.after_commit(lambda: calls.append(name))

    deliver = Delivery(a_replica(database), {TurnLost: handle})
    record = a_record(TurnLost(conversation_id=name, turn_id="t"))
    for _ in range(2):
        await deliver(record)

    assert await letters_of(database, name) == [("ZeroDivisionError", True)]
    assert ((await Reader(database).get(tallies, name)).count, calls) == (1, [name])


@pytest.mark.parametrize(
    ("statement", "error"),
    [
        ("SELEC 1", "PostgresSyntaxError"),
        ("SELECT misspelt FROM router.inbox", "UndefinedColumnError"),
        ("SELECT body FROM notes.notes", "InsufficientPrivilegeError"),
    ],
)
async def test_a_wrong_statement_is_poison_and_no_outage(database, stack, statement, error):
    name, as_router = unique(), Database(stack.database_url("router"))

    async def handle(event, unit):
        await as_router.fetch(statement)

    deliver = Delivery(a_replica(database), {TurnLost: handle})
    await asyncio.wait_for(deliver(a_record(TurnLost(conversation_id=name, turn_id="t"))), 10)
    as_router.close()

    assert await letters_of(database, name) == [(error, False)]


async def test_a_schema_that_awaits_its_migration_is_an_outage(stack):
    newer = MetaData(schema="unmigrated")
    add_messaging_tables(newer)
    database = Database(stack.admin_database_url, metadata=newer)

    with pytest.raises(DatabaseUnavailable):
        await database.fetch("SELECT 1 FROM unmigrated.inbox")
    database.close()


async def test_rows_go_when_their_time_has_passed(database):
    old, young = unique(), unique()
    for name in (old, young):
        await a_replica(database).run(name, add_one(name))
    await database.fetch("UPDATE scratch.tallies SET keep_until = now() WHERE name = $1", old)

    await prune(database, metadata)

    reader = Reader(database)
    assert (await reader.get(tallies, old), (await reader.get(tallies, young)).count) == (None, 1)


async def test_garbage_on_every_topic_is_dead_lettered_and_blocks_nothing(stack, terminal):
    mark = unique("junk")
    sources = [topic for topic in topics.INTERNAL if topic != topics.DEAD_LETTERS]
    garbage = [(b"{", b"TurnRouted"), (None, None), (b"\xff", b"\xff\x00"), (b"{}", b"Reply")]
    async with AIOKafkaProducer(**stack.kafka_options) as producer:
        for topic in sources:
            for number, (value, kind) in enumerate(garbage):
                headers = [("id", f"{mark}-{topic}-{number}".encode()), ("type", kind)]
                await producer.send_and_wait(topic, value, b"\xff%d" % number, headers=headers)

    patient = terminal()
    await patient.reach_summary()

    async def all_listed():
        return stack.cli("dead-letters").stdout.count(mark) == len(sources) * len(garbage)

    assert (await patient.say("确认")).completed[0]["status"] == "SUCCEEDED"
    assert await eventually(all_listed)

    async def operators_are_told():
        troubles = (await terminal(role="ops").get("/ops/status"))["troubles"]
        return "DEAD_LETTERS" in [trouble["kind"] for trouble in troubles]

    await eventually(operators_are_told)


async def test_a_dead_letter_replayed_twice_acts_once(stack, terminal):
    patient, event_id = terminal(), new_id("evt")
    owner = Owner(
        tenant="demo", project="default", partner="local", device="local", user=patient.user
    )
    notice = NoticeRaised(owner=owner, kind="REMINDER", text="吃药")
    board = f"notices:{owner.user_key}"
    database = Database(stack.admin_database_url)
    # An unreadable row makes the handler fail until it is mended.
    await database.fetch(
        """INSERT INTO gateway.noticeboards (stream_id, user_key, version, body, keep_until)
           VALUES ($1, '', 1, '[]', 'infinity')""",
        board,
    )
    async with AIOKafkaProducer(**stack.kafka_options) as producer:
        headers = [("id", event_id.encode()), ("type", b"NoticeRaised")]
        value = json.dumps(notice.model_dump() | {"addedLater": 1}).encode()
        await producer.send_and_wait(notice.topic, value, notice.key.encode(), headers=headers)

    async def listed():
        return event_id in stack.cli("dead-letters").stdout

    await eventually(listed)
    await database.fetch("DELETE FROM gateway.noticeboards WHERE stream_id = $1", board)
    database.close()
    stack.cli("dead-letters", "--replay", event_id, event_id)

    assert [notice["text"] for notice in await patient.notices(2, seconds=2)] == ["吃药"]

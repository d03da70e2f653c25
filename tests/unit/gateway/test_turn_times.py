import asyncio
from datetime import UTC, datetime, timedelta

from frontdesk_gateway.operations.hops import read_hops, since_dispatch
from frontdesk_messaging.delivery import MAX_HEADER_LENGTH
from frontdesk_messaging.unit_of_work import UnitOfWork
from frontdesk_service.stopwatch import waiting_for

EPOCH = datetime.fromtimestamp(0, UTC)


def times(header):
    return [
        (h.service, h.outbox_ms, h.kafka_ms, h.queue_ms, h.working_ms, h.hospital_ms, h.model_ms)
        for h in read_hops(header, EPOCH)
    ]


def test_a_stalled_routers_time_is_waiting_for_the_router():
    assert times("gateway@0+2 ~7+42000 agent-router@42010+3 ~42020+1 gateway@42021+4") == [
        ("gateway", None, None, 0, 2, 0, 0),
        ("agent-router", 5, 42000, 3, 3, 0, 0),
        ("gateway", 7, 1, 0, 4, 0, 0),
    ]


def test_the_hospital_and_the_model_are_not_the_services_own_work():
    assert times("gateway@0+0 ~0+0 skill@0+900,600,250")[1] == ("skill", 0, 0, 0, 50, 600, 250)


def test_hops_of_the_first_release_are_read_without_inventing_their_parts():
    assert times("gateway@0 agent-router@5 ~9+2 gateway@12+1") == [
        ("gateway", None, None, 0, None, 0, 0),
        ("agent-router", None, None, None, None, 0, 0),
        ("gateway", None, 2, 1, 1, 0, 0),
    ]


def test_a_clock_that_is_behind_makes_no_time_negative():
    hops = times("gateway@0+50 ~900+-880 agent-router@20+3 ~10+990 gateway@1000+1")

    assert all((ms or 0) >= 0 for hop in hops for ms in hop[1:])
    assert sum(ms or 0 for hop in hops for ms in hop[1:]) == 1001


def test_a_queued_turn_loses_the_hops_of_the_turn_before_and_keeps_all_its_own():
    before = "gateway@0+1 ~2+1 agent-router@5+1 ~7+1 "
    own = "gateway@10+1 ~12+1 agent-router@14+1 ~16+1 gateway@20+1 ~22+1 gateway@30+1"

    assert since_dispatch(before + own, EPOCH + timedelta(milliseconds=10)) == own
    assert times(own)[0] == ("gateway", None, None, 10, 1, 0, 0)


async def test_calls_made_side_by_side_count_once():
    unit = UnitOfWork(reader=None, service="skill")

    async def call(outside):
        with waiting_for(outside):
            await asyncio.sleep(0.03)

    await asyncio.gather(*(call("hospital") for _ in range(20)))
    await call("model")
    elapsed = datetime.now(UTC) - unit.now

    (hop,) = read_hops(unit.hops, unit.now)
    assert min(hop.hospital_ms, hop.model_ms) >= 25
    assert hop.hospital_ms + hop.model_ms <= elapsed / timedelta(milliseconds=1)


def test_a_long_chain_keeps_its_latest_hops_whole():
    hops = ""
    for _ in range(100):
        hops = UnitOfWork(None, "registration-agent", hops=f"{hops} ~1799000000000+1").hops

    assert len(hops) < MAX_HEADER_LENGTH
    assert {hop.service for hop in read_hops(hops, EPOCH)} == {"registration-agent"}

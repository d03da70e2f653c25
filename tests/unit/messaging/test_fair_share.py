import asyncio
import time
from functools import partial

import pytest

from frontdesk_messaging.fair_share import TENANT, FairShare, Sender
from frontdesk_service.long_text import read_aside

ALICE, BOB = Sender("demo", "alice"), Sender("demo", "bob")


async def order_of(senders):
    shares, finished = FairShare(), []

    async def handle(number):
        await asyncio.sleep(0)
        finished.append(number)

    await asyncio.gather(*(shares.run(s, partial(handle, n)) for n, s in enumerate(senders)))
    return finished


async def test_one_user_does_not_hold_up_another_and_keeps_their_own_order():
    finished = await order_of([ALICE] * 500 + [BOB])

    assert finished.index(500) <= 1
    assert [n for n in finished if n != 500] == list(range(500))


async def test_a_turn_overtakes_the_timers_of_many_users_and_of_its_own():
    timers = [Sender("demo", name, True) for name in ("alice", *map(str, range(499)))]

    assert (await order_of([*timers, ALICE])).index(500) < 20


async def test_one_tenant_does_not_hold_up_another():
    crowd = [Sender("busy", str(number)) for number in range(500)]

    assert (await order_of([*crowd, ALICE])).index(500) <= TENANT.places


async def test_events_that_wait_on_something_outside_run_side_by_side():
    shares, all_started = FairShare(), asyncio.Barrier(5)

    async def handle():
        await all_started.wait()

    await asyncio.wait_for(asyncio.gather(*(shares.run(ALICE, handle) for _ in range(5))), 10)
    assert all_started.n_waiting == 0


@pytest.mark.parametrize("text", ["read on the event loop", "read in the thread" * 100], ids=len)
async def test_a_user_who_takes_the_cpu_rests_while_more_of_their_events_wait(text):
    shares, started, first_ended = FairShare(), [], asyncio.Event()

    def burn():
        until = time.thread_time() + 0.08
        while time.thread_time() < until:
            pass

    async def handle():
        started.append(time.monotonic())
        if not first_ended.is_set():
            await read_aside(text, burn)
            first_ended.set()
        await asyncio.sleep(0)

    async def two_more():
        await first_ended.wait()
        await asyncio.gather(shares.run(ALICE, handle), shares.run(ALICE, handle))

    await asyncio.gather(shares.run(ALICE, handle), two_more())

    assert started[2] - started[0] > 0.3


async def test_a_failed_or_cancelled_event_frees_its_place():
    shares, served = FairShare(), []

    async def fail():
        await asyncio.sleep(0)
        raise ValueError

    async def serve():
        served.append(True)

    running = asyncio.create_task(shares.run(ALICE, asyncio.Event().wait))
    waiting = asyncio.create_task(shares.run(ALICE, serve))
    await asyncio.sleep(0)
    for task in (waiting, running):
        task.cancel()
    with pytest.raises(ValueError):
        await shares.run(ALICE, fail)
    await shares.run(ALICE, serve)

    assert (running.cancelled(), waiting.cancelled(), served) == (True, True, [True])


@pytest.mark.parametrize("sender", [ALICE, Sender(), Sender("demo", "bob", True)])
def test_a_sender_survives_its_header(sender):
    assert Sender.parse(sender.header, is_timer=False) == sender

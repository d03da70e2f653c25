"""What a noisy neighbour does to another user of its tenant, and to another tenant."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from bench.frontdesk import Frontdesk
from bench.load import Client, TurnedAway, arrive, check, connected, percentile
from bench.options import Options
from bench.report import table, verdict
from bench.stacks import Scenery
from bench.workload import a_note
from tests.support.terminal import unique

REMINDERS, LONG_SEARCHES, LONGEST_TEXT = 5000, 60, 2000
USUAL_SECONDS, LONGEST_SECONDS = 10, 120
TURNS_PER_SECOND = 20
TOLERATED = 3
# The notes are saved for a distant day, and their timers are then brought forward together.
BRING_FORWARD = """WITH moved AS (
    UPDATE notes.outbox SET due_at = now()
    WHERE due_at BETWEEN now() + interval '{0} days' - interval '2 days'
                     AND now() + interval '{0} days' + interval '2 days'
    RETURNING 1
) SELECT count(*) FROM moved"""
NOTICES = """SELECT coalesce(sum(head), 0) FROM (
    SELECT max(last_event_id) AS head FROM gateway.entries
    WHERE starts_with(stream_id, 'notices:') GROUP BY stream_id
) AS streams"""
RAMBLING = (
    *("下周三或者下周五上午都可以", "最好是主任医师", "不要东院区", "呼吸科没有的话心内科也行"),
    *("十点以后", "费用别太贵", "上次那个张医生挺好", "周末我要带孩子", "下午三点以前得回去"),
)

Disturbance = Callable[[], Awaitable[object]]


async def fairness(scene: Scenery, options: Options) -> None:
    noisy = Frontdesk(scene.stack, scene.clinics)
    others = {
        "Another user": noisy,
        "Another tenant": Frontdesk(scene.stack, scene.clinics, "other"),
    }
    reminders, searches = options.count(REMINDERS), options.count(LONG_SEARCHES)
    one = noisy.sign_in(unique())
    await noisy.save_many(reminders, "100天后上午9点", lambda: one)
    await noisy.save_many(reminders, "200天后上午9点", noisy.new_user)
    await noisy.settle()
    disturbances: dict[str, dict[str, Disturbance]] = {
        "note": {
            f"{reminders} reminders of one user": partial(_fall_due, noisy, reminders, 100),
            f"{reminders} reminders of as many users": partial(_fall_due, noisy, reminders, 200),
        },
        "search": {f"{searches} long searches of one user": partial(_ramble, noisy, searches)},
    }
    rows = []
    for kind, each in disturbances.items():
        await _during(partial(asyncio.sleep, options.seconds(1)), kind, others)
        quiet: Disturbance = partial(asyncio.sleep, options.seconds(USUAL_SECONDS))
        usual: dict[str, float] = {}
        for name, disturbance in {"Nothing": quiet, **each}.items():
            seconds, times = await _during(disturbance, kind, others)
            for who, own in times.items():
                p99 = percentile(own, 0.99)
                ratio = p99 / usual.setdefault(who, p99)
                met = verdict(ratio <= TOLERATED) if name in each else ""
                middle = f"{percentile(own, 0.5):.0f}"
                row = [name, f"{seconds:.1f}", f"{who}'s {kind}", len(own), middle, f"{p99:.0f}"]
                rows.append([*row, ratio, met])
    headings = ["During", "Seconds", "Turn", "Turns", "Median ms", "p99 ms", "÷ usual"]
    table("Beside a noisy neighbour", [*headings, f"Within {TOLERATED} times"], rows)


async def _during(
    disturbance: Disturbance, kind: str, others: dict[str, Frontdesk]
) -> tuple[float, dict[str, list[float]]]:
    """How long it lasted, and the times of the turns that others began meanwhile."""
    luck, started = random.Random(), time.monotonic()

    async def disturb() -> float:
        await disturbance()
        return time.monotonic() - started

    async def visit(ours: Frontdesk) -> list[float]:
        async def turn(client: Client, _number: int) -> None:
            if kind == "note":
                await ours.save(client, a_note(luck), ours.new_user(), {})
            else:
                await ours.search(client, ours.new_user())

        async with connected() as client:
            await arrive(client, turn, TURNS_PER_SECOND, LONGEST_SECONDS, lambda _: noise.done())
        return client.times

    noise = asyncio.create_task(disturb())
    times = await asyncio.gather(*map(visit, others.values()))
    return await noise, dict(zip(others, times, strict=True))


async def _fall_due(ours: Frontdesk, count: int, days: int) -> None:
    """Ends when the last of the reminders is in its user's stream."""
    before, deadline = (await ours.query(NOTICES))[0], time.monotonic() + LONGEST_SECONDS
    (moved,) = await ours.query(BRING_FORWARD.format(days))
    check(moved == count, f"{moved} timers for {count} notes")
    while (told := (await ours.query(NOTICES))[0] - before) < count:
        check(time.monotonic() < deadline, f"only {told} of {count} reminders came")
        await asyncio.sleep(0.5)


async def _ramble(ours: Frontdesk, count: int) -> None:
    luck, user = random.Random(9), ours.sign_in(unique())

    async def search(client: Client) -> None:
        text = "，".join(["我想挂呼吸科的号", *luck.choices(RAMBLING, k=400)])[:LONGEST_TEXT]
        # Refusing the noisy user is one way to be fair.
        with suppress(TurnedAway):
            await client.turn("search", ours.url, {"text": text}, user)

    async with connected() as client:
        await asyncio.gather(*(search(client) for _ in range(count)))

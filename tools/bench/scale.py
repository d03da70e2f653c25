"""frontdesk alone: idle, with many open streams, with much stored, and overloaded."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from statistics import median

import asyncpg
import psutil

from bench.frontdesk import Frontdesk
from bench.load import Client, TurnedAway, closed_loop, cpu_seconds, open_loop
from bench.options import Options
from bench.report import table
from tests.support.stack import Stack
from tests.support.terminal import Terminal, session

CLIENTS = 192
STREAMS = 2000
STORED, TIMERS = 250_000, 100_000
SECONDS = 3
FILLED = {
    "notes.notes": "note_id",
    "gateway.notes": "note_id",
    "gateway.entries": "stream_id",
    "commands.commands": "command_id",
    "gateway.commands": "command_id",
    "commands.audit_log": "command_id",
}


def megabytes(pid: int) -> float:
    """Proportional set size, so that Postgres's shared memory counts once."""
    root = psutil.Process(pid)
    family = (root, *root.children(recursive=True))
    return sum(int(process.memory_full_info().pss) for process in family) / 1e6


async def idle(stack: Stack, options: Options) -> None:
    stack.down()
    started = time.monotonic()
    stack.up()
    print(f"A warm `frontdesk up` took {time.monotonic() - started:.1f} s.\n")
    ours = Frontdesk(stack)
    pids = ours.pids | {"supervisor": ours.stack.status()["supervisorPid"]}
    await asyncio.sleep(options.seconds(15))
    before = cpu_seconds(ours.pids), sum(psutil.Process(pids["supervisor"]).cpu_times()[:2])
    await asyncio.sleep(seconds := options.seconds(10))
    after = cpu_seconds(ours.pids), sum(psutil.Process(pids["supervisor"]).cpu_times()[:2])
    used = {name: after[0][name] - before[0][name] for name in ours.pids}
    memory = {name: megabytes(pid) for name, pid in ours.pids.items()}
    used["supervisor"] = after[1] - before[1]
    memory["supervisor"] = megabytes(pids["supervisor"]) - sum(memory.values())
    used["all"], memory["all"] = sum(used.values()), sum(memory.values())
    rows = [[name, 100 * used[name] / seconds, f"{memory[name]:.0f}"] for name in used]
    table("Idle", ["Process", "% of one core", "MB"], rows)


async def streams(ours: Frontdesk, options: Options) -> None:
    gateway, count = ours.pids["gateway"], options.count(STREAMS)
    await _rate(ours, "note", options)
    without = await _rate(ours, "note", options)
    async with _open_streams(ours, count):
        beside = await _rate(ours, "note", options)
    table(
        f"{count} open streams",
        ["Note turns/s without", "With", "Change", "Gateway MB"],
        [[f"{without:.0f}", f"{beside:.0f}", f"{beside / without - 1:+.0%}", megabytes(gateway)]],
    )


async def stream_memory(ours: Frontdesk, options: Options) -> None:
    """Before any load, while the gateway has no freed memory to reuse."""
    before, count = megabytes(ours.pids["gateway"]), options.count(STREAMS)
    async with _open_streams(ours, count):
        each = (megabytes(ours.pids["gateway"]) - before) * 1000 / count
    print(f"An open stream takes {each:.0f} kB of the gateway's memory.\n")


async def stored(ours: Frontdesk, options: Options) -> None:
    async def rates() -> dict[str, float]:
        return {flow: await _rate(ours, flow, options) for flow in ("note", "booking")}

    before = await rates()
    rows, timers = options.count(STORED), options.count(TIMERS)
    await _fill(ours.stack, rows, timers)
    after = await rates()
    table(
        f"{rows:,} each of notes, replies, commands and audit rows, and {timers:,} timers",
        ["Flow", "Turns/s before", "After", "Change"],
        [
            [f, f"{before[f]:.0f}", f"{after[f]:.0f}", f"{after[f] / before[f] - 1:+.0%}"]
            for f in before
        ],
    )


async def overload(ours: Frontdesk, options: Options) -> None:
    """Turns are offered at five times the peak. A patient who is turned away leaves."""
    peak = await _rate(ours, "booking", options)

    async def booking(client: Client, number: int) -> None:
        with suppress(TurnedAway):
            await ours.booking(client, number)

    rows = []
    for _ in range(2):
        run = await open_loop(ours, booking, 5 * peak, options.seconds(6))
        refused = [ms for kind in run.refusals.values() for ms in kind]
        rows.append(
            [
                f"{5 * peak:.0f}",
                f"{run.rate:.0f} ({run.rate / peak:.0%} of {peak:.0f})",
                f"{len(refused)}, median {median(refused or [0]):.0f} ms",
                len(run.refusals.get("confirm", ())),
                f"{megabytes(ours.pids['gateway']):.0f}",
            ]
        )
    headings = ["Offered turns/s", "Completed", "Refused", "Confirmations refused", "Gateway MB"]
    table("Overload, twice in a row", headings, rows)


@asynccontextmanager
async def _open_streams(ours: Frontdesk, count: int) -> AsyncIterator[None]:
    async with session() as http, AsyncExitStack() as opened:
        for _ in range(count):
            stream = Terminal(http, ours.stack).request("GET", "/agent/notices")
            await opened.enter_async_context(stream)
        yield


async def _rate(ours: Frontdesk, flow: str, options: Options) -> float:
    return (
        await closed_loop(
            ours, getattr(ours, flow), options.count(CLIENTS), options.seconds(SECONDS)
        )
    ).rate


async def _fill(stack: Stack, rows: int, timers: int) -> None:
    """Copies of a real row, under other keys and users."""
    database = await asyncpg.connect(stack.admin_database_url)
    for name, key in FILLED.items():
        columns = list((await database.fetch(f"SELECT * FROM {name} LIMIT 1"))[0].keys())
        changed = {
            key: f"left({key}, 4) || '0' || lpad(n::text, 30, '0')",
            "user_key": "md5((n / 10)::text)",
            "in_flight_for": "NULL",
        }
        values = ", ".join(changed.get(column, column) for column in columns)
        await database.execute(
            f"""INSERT INTO {name} SELECT {values}
                FROM (SELECT * FROM {name} LIMIT 1) AS sample, generate_series(1, {rows}) AS n"""
        )
    await database.execute(
        f"""INSERT INTO notes.outbox (topic, key, headers, payload, due_at)
            SELECT topic, key, headers, payload, now() + (86400 + n) * interval '1 s'
            FROM (SELECT * FROM notes.outbox LIMIT 1) AS one, generate_series(1, {timers}) AS n"""
    )
    for statement in ("VACUUM ANALYZE", "CHECKPOINT"):
        await database.execute(statement)
    await database.close()

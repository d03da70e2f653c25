"""One fault run: steady load, one burst of faults after another, and then the checks."""

import asyncio
import gc
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import asyncpg
from aiohttp.test_utils import TestServer

from chaos.checks import check
from chaos.crowd import Crowd
from chaos.device import PATIENCE_SECONDS, NeverHappened, persist
from chaos.evidence import wait_until_quiet
from chaos.faults import Fault, inflict, processes_of, schedule
from chaos.findings import Findings
from chaos.hospital import Hospital
from chaos.memory import Footprint, Memory
from chaos.outsiders import Outsiders
from chaos.world import World, configuration
from frontdesk_cli.failure import Failure
from frontdesk_cli.local.ports import http_url
from frontdesk_events import topics
from tests.support.stack import Stack
from tests.support.terminal import Ledger, session
from tests.support.topics import records_in

SAMPLE_SECONDS = 5
DRIVER = "driver failed"


@dataclass(frozen=True)
class Plan:
    seed: int = 1
    faults: int = 200
    turns: int = 20_000
    at_once: int = 8
    turns_a_second: float = 70
    replicas: int = 2
    brokers: int = 3
    lose_data: bool = True
    # How many seconds reminders and abandoned holds take to fall due.
    soon: int = 60


@dataclass
class Result:
    findings: Findings = field(default_factory=Findings)
    turns: int = 0
    hospital_faults: int = 0
    flows: Counter[str] = field(default_factory=Counter)
    spoiled: Counter[str] = field(default_factory=Counter)
    # Each burst, with the seconds from the return of its last process until the probes were served.
    recoveries: list[tuple[float, list[Fault]]] = field(default_factory=list)
    footprints: list[Footprint] = field(default_factory=list)
    load_seconds: float = 0
    check_seconds: float = 0


async def run(
    home: Path,
    plan: Plan,
    *,
    env: dict[str, str] | None = None,
    say: Callable[[str], None] = lambda line: None,
    stop: asyncio.Event | None = None,
) -> Result:
    """Setting `stop` ends the load after the present burst. What has run is still checked."""
    result = Result()
    findings = result.findings
    outsiders = Outsiders(findings)
    with findings.surviving(DRIVER):
        async with TestServer(outsiders.app) as server, session() as http:
            config = configuration(str(server.make_url("")), plan.soon)
            size = {"replicas": plan.replicas, "brokers": plan.brokers}
            with Stack(home, config=config, env=env, **size) as stack:
                outsiders.partner_key = stack.settings["FRONTDESK_PARTNER_KEY"]
                records = processes_of(stack).items()
                gateways = [http_url(r.host, r.port) for n, r in records if n.startswith("gateway")]
                hospital = Hospital(Ledger(http, stack))
                world = World(stack, http, gateways, hospital, findings, plan.soon)
                with findings.surviving(DRIVER):
                    await _load(world, plan, result, say, stop or asyncio.Event())
                result.turns, result.hospital_faults = world.turns, hospital.faults
                say("Waiting for the stack to be quiet, and then checking.")
                await _check(world, outsiders, result)
    findings.note_blind_spots()
    return result


async def _load(
    world: World, plan: Plan, result: Result, say: Callable[[str], None], stop: asyncio.Event
) -> None:
    crowd, memory, started = Crowd(world, plan.seed), Memory(), time.monotonic()
    result.flows, result.spoiled = crowd.started, crowd.spoiled
    names = list(processes_of(world.stack))
    bursts = schedule(names, plan.faults, plan.at_once, plan.seed, losses=plan.lose_data)

    async def sample() -> None:
        while True:
            with world.findings.surviving(DRIVER):
                await asyncio.to_thread(memory.sample, world.stack)
            # The transcripts only grow, and a full collection of them would stall the probes.
            gc.freeze()
            await asyncio.sleep(SAMPLE_SECONDS)

    await crowd.open()
    background = [
        asyncio.create_task(c) for c in (crowd.keep_coming(plan.turns_a_second), sample())
    ]
    try:
        for number, burst in enumerate(bursts, 1):
            if stop.is_set():
                break
            faults = ", ".join(map(str, burst))
            say(f"{time.strftime('%T')} burst {number} of {len(bursts)}: {faults}")
            result.recoveries.append((await _suffer(burst, world, crowd), burst))
            say(f"    served again in {result.recoveries[-1][0]:.1f} s; {world.turns} turns")
        while world.turns < plan.turns and not stop.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), 1)
    except NeverHappened as error:
        world.findings.add("service did not return", None, error)
    finally:
        for task in background:
            task.cancel()
        result.load_seconds = time.monotonic() - started
        result.footprints = memory.footprints()
        await crowd.finish()
        gc.unfreeze()


async def _suffer(burst: list[Fault], world: World, crowd: Crowd) -> float:
    async def inflict_one(fault: Fault) -> None:
        with world.findings.surviving(DRIVER):
            await inflict(fault, world.stack)

    if any(fault.action == "wipe" for fault in burst):
        await _look_for_dead_letters(world)
    await asyncio.gather(*map(inflict_one, burst))
    back_at = time.monotonic()
    await crowd.probe()
    return time.monotonic() - back_at


async def _look_for_dead_letters(world: World) -> None:
    async def attempt() -> list[Any] | None:
        with suppress(Failure):
            return list(await records_in(world.stack, topics.DEAD_LETTERS))
        return None

    with world.findings.surviving(DRIVER):
        for letter in await persist("a read of the dead letters", attempt):
            world.findings.add("dead letter", None, letter.key, letter.headers)


async def _check(world: World, outsiders: Outsiders, result: Result) -> None:
    with world.findings.surviving("never became healthy"):
        await asyncio.to_thread(world.stack.wait_until_healthy)
    database = await asyncpg.connect(world.stack.admin_database_url)
    try:
        for unfinished in await wait_until_quiet(database, world.soon + PATIENCE_SECONDS):
            world.findings.add("never became quiet", None, unfinished)
        started = time.monotonic()
        await _look_for_dead_letters(world)
        await check(world, database, outsiders.pushes)
        result.check_seconds = time.monotonic() - started
    finally:
        await database.close()

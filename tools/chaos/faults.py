"""Bursts of overlapping faults: kills, pauses, and the loss of Kafka's and Redis's data."""

import asyncio
import random
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle
from typing import Literal

import psutil
from redis.asyncio import Redis

from chaos.device import persist
from frontdesk_cli.home import Home
from frontdesk_cli.local.processes import Record, State
from tests.support.stack import Stack

Action = Literal["pause", "kill", "wipe", "flush"]

# The longest outlasts a Kafka session and the relay's lock, so the process wakes as a zombie.
PAUSE_SECONDS = {1: 10, 2: 8, 4: 6, 11: 1}
# A restart costs seconds of CPU, and a pause none.
KILLED = 0.25
# A burst's faults start within this long of each other.
SPREAD_SECONDS = 2
BURSTS_BETWEEN_LOSSES = 6
# After this share of the bursts a service's first replica is only paused, so that a leak can show.
SPARED_AFTER = 0.2
# Its faults are kept in memory, and it stands for a system that somebody else runs.
NEVER_KILLED = "sandbox-hospital"


@dataclass(frozen=True)
class Fault:
    action: Action
    targets: tuple[str, ...]
    starts_after: float = 0
    seconds: int = 0

    @property
    def kind(self) -> str:
        if self.action == "wipe":
            return (
                "lost one broker's disk" if len(self.targets) == 1 else "lost every broker's disk"
            )
        return {"pause": "paused", "kill": "killed", "flush": "lost Redis's data"}[self.action]

    def __str__(self) -> str:
        length = f" {self.seconds} s" if self.seconds else ""
        return f"{self.action} {'+'.join(self.targets)}{length}"


def schedule(
    names: Sequence[str], count: int, at_once: int, seed: int, *, losses: bool = True
) -> list[list[Fault]]:
    """No burst has two faults for one process. The first loses all of Kafka's data."""
    luck, bursts = random.Random(seed), []
    brokers = tuple(name for name in names if name.startswith("kafka"))
    spared = {name for name in names if f"{name}-2" in names and name not in brokers}
    data_losses = _losses(brokers, luck)
    for number, start in enumerate(range(0, count, at_once)):
        burst = [next(data_losses)] if losses and number % BURSTS_BETWEEN_LOSSES == 0 else []
        free = [name for name in names if not any(name in fault.targets for fault in burst)]
        for name in luck.sample(free, min(min(at_once, count - start) - len(burst), len(free))):
            is_spared = name == NEVER_KILLED or (name in spared and start > SPARED_AFTER * count)
            starts_after = luck.uniform(0, SPREAD_SECONDS)
            # The other replica takes a spared one's share of the kills.
            chance = KILLED * (1.5 if name.endswith("-2") and name not in brokers else 1)
            if not is_spared and luck.random() < chance:
                burst.append(Fault("kill", (name,), starts_after))
            else:
                seconds = luck.choices(list(PAUSE_SECONDS), list(PAUSE_SECONDS.values()))[0]
                burst.append(Fault("pause", (name,), starts_after, seconds))
        bursts.append(burst)
    return bursts


def _losses(brokers: tuple[str, ...], luck: random.Random) -> Iterator[Fault]:
    """Each comes last in its burst, when Kafka holds events that paused consumers have not read."""
    for lost in cycle(("every broker", "one broker", "redis", "one broker")):
        if lost == "redis":
            yield Fault("flush", ("redis",), SPREAD_SECONDS)
        else:
            targets = brokers if lost == "every broker" else (luck.choice(brokers),)
            yield Fault("wipe", targets, SPREAD_SECONDS)


def processes_of(stack: Stack) -> dict[str, Record]:
    """From the supervisor's file, because `frontdesk status` costs as much as a restart."""
    return {each.name: each for each in State.load(Home(stack.home)).processes if each.protocol}


async def inflict(fault: Fault, stack: Stack) -> None:
    """Returns when its processes are back: resumed, or restarted and listening."""
    await asyncio.sleep(fault.starts_after)
    if fault.action == "flush":
        async with Redis.from_url(stack.redis_url) as redis:
            await redis.flushall()
        return
    victims = {name: await _listening(stack, name) for name in fault.targets}
    if fault.action == "pause":
        await _pause(*victims.values(), seconds=fault.seconds)
        return
    try:
        if fault.action == "wipe":
            # Stopped first, or the supervisor would restart one before the last folder had gone.
            for process in victims.values():
                process.suspend()
            for name in victims:
                await asyncio.to_thread(shutil.rmtree, stack.home / name)
    finally:
        for process in victims.values():
            process.kill()
    for name, process in victims.items():
        await _listening(stack, name, after=process.pid)


async def _pause(root: psutil.Process, *, seconds: int) -> None:
    family = [root]
    try:
        root.suspend()
        family += root.children(recursive=True)
        for child in family[1:]:
            with suppress(psutil.NoSuchProcess):
                child.suspend()
        await asyncio.sleep(seconds)
    finally:
        for process in reversed(family):
            with suppress(psutil.NoSuchProcess):
                process.resume()


async def _listening(stack: Stack, name: str, after: int | None = None) -> psutil.Process:
    async def attempt() -> psutil.Process | None:
        record = processes_of(stack)[name]
        if record.pid == after or not (process := record.find()):
            return None
        try:
            _, connection = await asyncio.open_connection(record.host, record.port)
        except OSError:
            return None
        connection.close()
        return process

    return await persist(f"the return of {name}", attempt)

"""Drives a system on loopback, in a closed or an open loop, and times every turn."""

import asyncio
import math
import random
import statistics
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Protocol

import aiohttp
import psutil
from pydantic_core import from_json

TURNS_PER_CONVERSATION = 3
# When an open loop meant a conversation to start. Its first turn is timed from then.
_DUE: ContextVar[float] = ContextVar("due", default=0.0)


class WrongAnswer(AssertionError):
    pass


def check(holds: object, detail: object) -> None:
    if not holds:
        raise WrongAnswer(f"the benchmark got a wrong answer: {str(detail)[:2000]}")


class TurnedAway(Exception):
    """The system was busy, and said so. Only runs beyond its capacity expect it."""


class Client:
    """The same HTTP client and SSE parsing for both systems."""

    def __init__(self, http: aiohttp.ClientSession) -> None:
        self._http = http
        self.latencies: dict[str, list[float]] = defaultdict(list)
        self.refusals: dict[str, list[float]] = defaultdict(list)
        self.times: list[float] = []
        self.cards = 0

    async def turn(
        self, kind: str, url: str, body: object, headers: dict[str, str] | None = None
    ) -> "Events":
        started = _DUE.get() or time.perf_counter()
        _DUE.set(0.0)
        async with self._http.post(url, json=body, headers=headers) as response:
            stream = (await response.read()).decode()
        if response.status in (429, 503) and "Retry-After" in response.headers:
            self.refusals[kind].append((time.perf_counter() - started) * 1000)
            raise TurnedAway
        self.times.append((time.perf_counter() - started) * 1000)
        self.latencies[kind].append(self.times[-1])
        check(response.status == 200, stream)
        events = {}
        for block in stream.split("event: ")[1:]:
            name, _, rest = block.partition("\ndata: ")
            events[name] = rest.partition("\n")[0]
        check(name == "completed", stream)
        return Events(events)


class Events(dict[str, Any]):
    """The last event of each name, parsed when it is asked for."""

    def __getitem__(self, name: str) -> Any:
        check(name in self, f"no {name} in {self}")
        return from_json(super().__getitem__(name))


# One conversation, given the client and its number.
Flow = Callable[[Client, int], Coroutine[None, None, None]]


class System(Protocol):
    """frontdesk or a peer."""

    name: str
    pids: dict[str, int]

    async def prepare(self) -> None: ...

    async def check_rows(self) -> None: ...

    async def settle(self) -> None: ...


@dataclass(frozen=True)
class Measurement:
    turns: int
    seconds: float
    latencies: dict[str, list[float]]
    refusals: dict[str, list[float]]
    cpu_seconds: dict[str, float]
    cards: int

    @property
    def rate(self) -> float:
        return self.turns / self.seconds

    @property
    def cpu_ms_per_turn(self) -> dict[str, float]:
        return {name: 1000 * used / self.turns for name, used in self.cpu_seconds.items()}

    def median(self, kind: str) -> float:
        return statistics.median(self.latencies[kind])

    def percentile(self, share: float) -> float:
        return percentile([ms for kind in self.latencies.values() for ms in kind], share)


def percentile(times: list[float], share: float) -> float:
    return sorted(times)[min(int(len(times) * share), len(times) - 1)] if times else math.nan


def cpu_seconds(pids: dict[str, int]) -> dict[str, float]:
    """Of whole process trees, with children that have exited."""
    used = {"driver": time.process_time()}
    for name, pid in pids.items():
        root, used[name] = psutil.Process(pid), 0.0
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                used[name] += sum(process.cpu_times()[:4])
    return used


async def closed_loop(system: System, flow: Flow, clients: int, seconds: float) -> Measurement:
    """Each client starts a conversation as soon as its last one ends, until the time is up."""

    async def run(client: Client) -> None:
        deadline = time.perf_counter() + seconds

        async def converse(number: int) -> None:
            while time.perf_counter() < deadline:
                await flow(client, number)

        async with asyncio.TaskGroup() as group:
            for number in range(clients):
                group.create_task(converse(number))

    return await _measured(system, run)


async def open_loop(
    system: System,
    flow: Flow,
    turns_per_second: float,
    seconds: float,
    stop: Callable[[Client], bool] = lambda _: False,
) -> Measurement:
    per_second = turns_per_second / TURNS_PER_CONVERSATION
    return await _measured(system, lambda client: arrive(client, flow, per_second, seconds, stop))


async def arrive(
    client: Client,
    flow: Flow,
    per_second: float,
    seconds: float,
    stop: Callable[[Client], bool] = lambda _: False,
) -> None:
    """Conversations arrive at random, at a set rate, whether or not the system keeps up."""
    luck, started = random.Random(), time.perf_counter()
    arrivals = sorted(luck.uniform(0, seconds) for _ in range(round(per_second * seconds)))
    async with asyncio.TaskGroup() as group:
        for number, offset in enumerate(arrivals):
            await asyncio.sleep(started + offset - time.perf_counter())
            if stop(client):
                break
            # The task takes a copy of the context.
            _DUE.set(min(started + offset, time.perf_counter()))
            group.create_task(flow(client, number))
            _DUE.set(0.0)


@asynccontextmanager
async def connected() -> AsyncIterator[Client]:
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=2),
        timeout=aiohttp.ClientTimeout(total=60),
        cookie_jar=aiohttp.DummyCookieJar(),
    ) as http:
        yield Client(http)


async def _measured(system: System, run: Callable[[Client], Awaitable[None]]) -> Measurement:
    async with connected() as client:
        await system.prepare()
        before, started = cpu_seconds(system.pids), time.perf_counter()
        await run(client)
        seconds, after = time.perf_counter() - started, cpu_seconds(system.pids)
    await system.check_rows()
    return Measurement(
        turns=len(client.times),
        seconds=seconds,
        latencies=client.latencies,
        refusals=client.refusals,
        cpu_seconds={name: after[name] - before[name] for name in after},
        cards=client.cards,
    )

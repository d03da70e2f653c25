"""Starts flows at a steady pace, and probes whether the desk serves."""

import asyncio
import random
import time
from collections import Counter
from contextlib import suppress

from chaos.device import PATIENCE_SECONDS, NeverHappened
from chaos.flows import QUICK, SLOW, Flow, privacy
from chaos.flows.steps import Spoiled, make_booking, save_note
from chaos.world import Visit, World

TURNS_A_VISIT = 5
MOST_AT_ONCE = 200
# `frontdesk erase` is a process of its own, and costs as much as a restart.
SECONDS_BETWEEN_ERASURES = 40
PROBES_PER_GATEWAY = 4


class Crowd:
    def __init__(self, world: World, seed: int) -> None:
        self.started: Counter[str] = Counter()
        self.spoiled: Counter[str] = Counter()
        self._world, self._luck = world, random.Random(seed)
        self._visits: set[asyncio.Task[None]] = set()

    async def open(self) -> None:
        """Each quick flow once, before any fault, so that a short run has every kind of claim."""
        for flow in (*QUICK, privacy.be_erased, privacy.stay_as_a_witness):
            self._start(flow)
        await self.finish()
        for flow in SLOW:
            self._start(flow)

    async def keep_coming(self, turns_a_second: float) -> None:
        """Until cancelled. Patients keep arriving during an outage, as far as there is room."""
        shares, erased_at = QUICK | SLOW, time.monotonic()
        while True:
            await asyncio.sleep(TURNS_A_VISIT / turns_a_second)
            if time.monotonic() > erased_at + SECONDS_BETWEEN_ERASURES:
                erased_at = time.monotonic()
                self._start(privacy.be_erased)
            elif len(self._visits) < MOST_AT_ONCE:
                self._start(self._luck.choices(list(shares), list(shares.values()))[0])

    async def finish(self) -> None:
        await asyncio.gather(*self._visits)

    async def probe(self) -> None:
        """Returns once enough new users to touch every partition have each been served."""
        probes = map(self._probe, self._world.gateways * PROBES_PER_GATEWAY)
        for error in await asyncio.gather(*probes, return_exceptions=True):
            if error:
                raise error

    async def _probe(self, gateway: str) -> None:
        """A note and a booking, which between them need every process but the guide."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            visit = Visit(self._world, "probe", random.Random(self._luck.random()))
            device = self._world.device(visit.person("demo"), gateway)
            with suppress(Spoiled):
                await save_note(visit, device)
                await make_booking(visit, device)
                return
            await asyncio.sleep(0.2)
        raise NeverHappened("a note and a booking")

    def _start(self, flow: Flow) -> None:
        visit = Visit(self._world, flow.__name__, random.Random(self._luck.random()))
        task = asyncio.create_task(self._play(flow, visit))
        self._visits.add(task)
        task.add_done_callback(self._visits.discard)

    async def _play(self, flow: Flow, visit: Visit) -> None:
        self.started[visit.flow] += 1
        try:
            await flow(visit)
        except Spoiled:
            self.spoiled[visit.flow] += 1
        except NeverHappened as error:
            self._world.findings.add("never happened", visit.first, error)
        except Exception as error:
            self._world.findings.add_error("flow failed", visit.first, error)

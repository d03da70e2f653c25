"""Keeps one user, one tenant or a wave of timers from filling a consumer or its CPU."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Coroutine, Generator
from dataclasses import dataclass
from types import coroutine
from typing import Any, NamedTuple, Self

from frontdesk_service import long_text


class Sender(NamedTuple):
    """Whose request an event goes back to. All that its handler emits inherits it."""

    tenant: str = ""
    user_key: str = ""
    from_timer: bool = False

    @classmethod
    def parse(cls, header: str, *, is_timer: bool) -> Self:
        tenant, user_key, mark, *_ = *header.split(" "), "", ""
        return cls(tenant, user_key, is_timer or bool(mark))

    @property
    def header(self) -> str:
        return f"{self.tenant} {self.user_key}{' timer' if self.from_timer else ''}"


NOBODY = Sender()


@dataclass(frozen=True, slots=True)
class Share:
    places: int
    """Events that may run at once."""
    patience: float
    """One that has run this long is waiting on something outside, and gives up its place."""
    cpu: float = 1.0
    """The part of the process's time that they may take, while more of them wait."""


USER = Share(places=1, patience=0.05, cpu=0.05)
TENANT = Share(places=64, patience=0.1)
TENANT_TIMERS = Share(places=8, patience=0.1, cpu=0.05)
# CPU time that costs no wait, and the longest wait that one event can cost.
BURST_SECONDS, MAX_WAIT_SECONDS = 0.05, 1.0


class _Lane:
    """First come, first served. An event that finds it empty starts at once."""

    def __init__(self, share: Share) -> None:
        self._share = share
        self._started: dict[object, float] = {}
        self._waiting: deque[tuple[object, asyncio.Future[None]]] = deque()
        self._timer: asyncio.TimerHandle | None = None
        # When the time that it has taken will have been earned.
        self._even_at = 0.0

    def is_idle(self, now: float) -> bool:
        return not (self._started or self._waiting) and self._even_at <= now

    async def enter(self, ticket: object) -> None:
        if not (self._started or self._waiting):
            self._started[ticket] = time.monotonic()
            return
        admitted = asyncio.get_running_loop().create_future()
        self._waiting.append((ticket, admitted))
        if len(self._waiting) == 1:
            self._admit()
        await admitted

    def leave(self, ticket: object) -> None:
        self._started.pop(ticket, None)
        if self._waiting:
            self._admit()

    def charge(self, seconds: float, now: float) -> None:
        owed = max(self._even_at - now, -seconds) + seconds / self._share.cpu
        self._even_at = now + min(owed, BURST_SECONDS / self._share.cpu + MAX_WAIT_SECONDS)

    def _admit(self) -> None:
        if self._timer:
            self._timer.cancel()
        now, share = time.monotonic(), self._share
        while self._waiting:
            opens_at = self._even_at - BURST_SECONDS / share.cpu
            if len(self._started) >= share.places:
                oldest, started = next(iter(self._started.items()))
                opens_at = max(opens_at, started + share.patience)
                if opens_at <= now:
                    del self._started[oldest]
            if opens_at > now:
                self._timer = asyncio.get_running_loop().call_later(opens_at - now, self._admit)
                return
            ticket, admitted = self._waiting.popleft()
            if not admitted.cancelled():
                self._started[ticket] = now
                admitted.set_result(None)


class FairShare:
    def __init__(self) -> None:
        self._lanes: dict[Sender, _Lane] = {}

    async def run(self, sender: Sender, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Timers, and what follows from them, have lanes of their own, so turns overtake them."""
        lanes, ticket = [], object()
        tenant = Sender(sender.tenant, "", sender.from_timer)
        wanted = ((sender, USER),) if sender.user_key else ()
        try:
            for name, share in (*wanted, (tenant, TENANT_TIMERS if sender.from_timer else TENANT)):
                lanes.append(self._lanes.get(name) or self._lanes.setdefault(name, _Lane(share)))
                await lanes[-1].enter(ticket)
            await _charged(work(), lanes)
        finally:
            for lane in lanes:
                lane.leave(ticket)

    async def forget_idle(self) -> None:
        now = time.monotonic()
        self._lanes = {name: lane for name, lane in self._lanes.items() if not lane.is_idle(now)}


@coroutine
def _charged(work: Coroutine[Any, Any, None], lanes: list[_Lane]) -> Generator[Any, None, None]:
    """Awaits `work`, and charges the lanes for each stretch in which it holds the event loop."""

    def charge(seconds: float) -> None:
        now = time.monotonic()
        for lane in lanes:
            lane.charge(seconds, now)

    long_text.charge.set(charge)
    error: BaseException | None = None
    while True:
        started = time.thread_time()
        try:
            awaited = work.throw(error) if error else work.send(None)
        except StopIteration:
            return
        finally:
            charge(time.thread_time() - started)
        try:
            error = yield awaited
        except BaseException as thrown:
            error = thrown

"""How long a handler has worked, and how much of that it spent on the hospital or a model."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import perf_counter
from typing import Literal

Outside = Literal["hospital", "model"]

_current: ContextVar["Stopwatch | None"] = ContextVar("stopwatch", default=None)


class Stopwatch:
    """Times the task that creates it, and the tasks which that one starts."""

    __slots__ = ("_began", "_calls", "_since", "_spent")

    def __init__(self) -> None:
        self._began = self._since = perf_counter()
        self._calls: list[Outside] = []
        self._spent = {"hospital": 0.0, "model": 0.0}
        _current.set(self)

    def reading(self) -> str:
        """Milliseconds in all, then those of the hospital and of a model if there were any."""
        now = self._charge()
        total, (hospital, model) = int((now - self._began) * 1000), self._spent.values()
        if hospital or model:
            return f"{total},{int(hospital * 1000)},{int(model * 1000)}"
        return str(total)

    def _charge(self) -> float:
        """Calls that overlap count once, to the latest."""
        now = perf_counter()
        if self._calls:
            self._spent[self._calls[-1]] += now - self._since
        self._since = now
        return now


@contextmanager
def waiting_for(outside: Outside) -> Iterator[None]:
    if (watch := _current.get()) is None:
        yield
        return
    watch._charge()
    watch._calls.append(outside)
    try:
        yield
    finally:
        watch._charge()
        watch._calls.remove(outside)

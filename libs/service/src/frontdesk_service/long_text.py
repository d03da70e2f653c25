"""Keeps one person's long text from holding up everybody else's turn."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

LONG = 200
"""Characters. Fewer take a few milliseconds to read, which is not worth a thread."""

charge: ContextVar[Callable[[float], None]] = ContextVar("charge")
"""Told the CPU seconds that the current task has spent in the thread."""

# One, since each further thread would take the interpreter from the event loop as often.
_reader = ThreadPoolExecutor(1, "long-text")


async def read_aside(text: str | None, read: Callable[[], T]) -> T:
    """What the pure function `read` makes of the text, in a thread if the text is long."""
    if len(text or "") <= LONG:
        return read()
    result, seconds = await asyncio.get_running_loop().run_in_executor(_reader, _timed, read)
    if tell := charge.get(None):
        tell(seconds)
    return result


def _timed(read: Callable[[], T]) -> tuple[T, float]:
    started = time.thread_time()
    return read(), time.thread_time() - started

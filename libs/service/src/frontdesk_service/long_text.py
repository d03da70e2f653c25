"""Keeps one person's long text from holding up everybody else's turn."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

LONG = 200
"""Characters. Fewer take a few milliseconds to read, which is not worth a thread."""


async def read_aside(text: str | None, read: Callable[[], T]) -> T:
    """What the pure function `read` makes of the text, in a thread if the text is long."""
    return await asyncio.to_thread(read) if len(text or "") > LONG else read()

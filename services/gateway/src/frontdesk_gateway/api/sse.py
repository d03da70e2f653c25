"""Server-sent events."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from typing import Any, Self

from fastapi import Response
from starlette.types import Receive, Scope, Send

from frontdesk_gateway.stream_events import Frame

STALLED_READER_SECONDS = 30
_PING = ": ping\n\n"
_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),
]


def encode(frames: list[Frame]) -> str:
    return "".join(
        (f"id: {number}\n" if number else "") + f"event: {name}\ndata: {data}\n\n"
        for number, name, data in frames
    )


class EventStream(Response):
    """Sends each batch in one write, and a comment for an empty one.

    A turn's stream needs no task of its own, where a general SSE library starts four.
    """

    media_type = "text/event-stream"

    def __init__(
        self,
        first: Any,
        batches: AsyncGenerator[Any, None],
        render: Callable[[Any], str],
        endless: bool,
        status_code: int = 200,
    ) -> None:
        self.status_code, self.background, self.raw_headers = status_code, None, list(_HEADERS)
        self._first, self._batches, self._render, self._endless = first, batches, render, endless

    @classmethod
    async def open(
        cls,
        batches: AsyncGenerator[Any, None],
        *,
        render: Callable[[Any], str] = encode,
        endless: bool = False,
    ) -> Self:
        """Waits for the first batch, so that a refusal can still be an HTTP status."""
        return cls(await anext(batches), batches, render, endless)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with aclosing(self._batches):
            if not self._endless:
                # It runs on if the client leaves, so the turn still counts against the limits.
                await self._pour(send)
                return
            async with asyncio.TaskGroup() as group:
                pouring = group.create_task(self._pour(send))
                while (await receive())["type"] != "http.disconnect":
                    pass
                pouring.cancel()

    async def _pour(self, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        batch = self._first
        with suppress(StopAsyncIteration):
            while True:
                body = (self._render(batch) or _PING).encode()
                async with asyncio.timeout(STALLED_READER_SECONDS):
                    await send({"type": "http.response.body", "body": body, "more_body": True})
                batch = await anext(self._batches)
        await send({"type": "http.response.body", "body": b""})

"""A terminal that keeps trying, as the contract tells it to, and records what it is told."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from copy import copy
from datetime import datetime
from typing import Any, Self, TypeVar

import aiohttp
from pydantic_core import from_json

from chaos.findings import Claim, Findings
from chaos.transcript import NOTICES, Exchange, Frame, Json, Person, markers_in
from tests.support.terminal import Event, Refused, Terminal, Turn, unique

Answer = TypeVar("Answer")

# For anything that must happen in the end, however the faults fall.
PATIENCE_SECONDS = 180
# The gateway ends a turn's stream after 30 s.
ATTEMPT_SECONDS = 35


class NeverHappened(Exception):
    pass


async def persist(what: str, attempt: Callable[[], Awaitable[Answer | None]]) -> Answer:
    """The first answer that is not None. An outage counts as None."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            async with asyncio.timeout(ATTEMPT_SECONDS):
                if (answer := await attempt()) is not None:
                    return answer
        except Refused as refusal:
            if refusal.status not in (429, 503):
                raise
        except (aiohttp.ClientError, TimeoutError):
            pass
        await asyncio.sleep(0.5)
    raise NeverHappened(what)


class Device:
    """One conversation of one person. Each request goes to any of `gateways`."""

    def __init__(
        self, person: Person, terminal: Terminal, gateways: list[str], findings: Findings
    ) -> None:
        self.person = person
        self.conversation_id: str | None = None
        self._terminal, self._gateways, self._findings = terminal, gateways, findings
        self._seen = 0

    def second_tab(self) -> Self:
        return copy(self)

    async def say(self, text: str, note: tuple[str, datetime] | None = None) -> Turn:
        return await self._take_turn(Exchange({"text": text}, time.time(), note=note))

    async def tap(self, interaction: Json, key: str | None = None) -> Turn:
        exchange = Exchange({"interaction": interaction}, time.time())
        if interaction["type"] == "CONFIRM_COMMAND":
            exchange.confirms = interaction["commandId"]
        if interaction["type"] == "REJECT_COMMAND":
            exchange.rejects = interaction["commandId"]
        return await self._take_turn(exchange, key)

    async def say_yes(self, summary: Turn) -> Turn:
        command_id = summary.action("CONFIRM_COMMAND")["commandId"]
        return await self._take_turn(Exchange({"text": "确认"}, time.time(), confirms=command_id))

    async def call(self, method: str, path: str, body: Json | None = None) -> tuple[int, Any]:
        """The status and any JSON, of an answer or a refusal. An endless stream is left unread."""

        async def attempt() -> tuple[int, Any]:
            async with self._request(method, path, json=body) as response:
                if response.status == 204 or response.content_type != "application/json":
                    return response.status, None
                data = await response.read()
                self.person.markers_seen |= markers_in(data)
                return response.status, from_json(data)

        try:
            return await persist(f"an answer to {method} {path}", attempt)
        except Refused as refusal:
            self.person.markers_seen |= markers_in(refusal.detail.encode())
            return refusal.status, None

    async def read_until(self, path: str, is_ready: Callable[[Json], object]) -> Json:
        async def attempt() -> Json | None:
            status, body = await self.call("GET", path)
            return body if status == 200 and is_ready(body) else None

        return await persist(f"the expected state of {path}", attempt)

    async def follow(
        self, stream: str, until: Callable[[Event], object], after: int = 0
    ) -> list[Event]:
        """The events of a conversation or of NOTICES, resumed whenever the connection breaks."""
        path = "/agent/notices" if stream == NOTICES else f"/agent/conversations/{stream}/events"
        events: list[Event] = []

        async def attempt() -> list[Event] | None:
            headers = {"Last-Event-ID": str(events[-1].id if events else after)}
            async with self._request("GET", path, headers=headers) as response:
                while event := await self._next_event(response, stream):
                    if event.id is not None:
                        events.append(event)
                        if until(event):
                            return events
            return None

        await persist(f"the expected event in {stream}", attempt)
        numbers = [event.id for event in events]
        in_order = numbers == list(range(after + 1, after + 1 + len(events)))
        self._findings.compare(Claim.REPLAY, in_order, self.person, stream, after, numbers)
        return events

    async def notice(self, is_wanted: Callable[[Json], object]) -> Json:
        return (await self.follow(NOTICES, lambda event: is_wanted(event.data)))[-1].data

    async def _take_turn(self, exchange: Exchange, key: str | None = None) -> Turn:
        body, headers = exchange.request, {"Idempotency-Key": key or unique("key")}
        if self.conversation_id:
            body = body | {"conversationId": self.conversation_id}
            body |= {"seenEventId": self._seen} if "text" in body else {}

        async def attempt() -> Turn | None:
            turn = Turn()
            async with self._request("POST", "/agent/chat", json=body, headers=headers) as response:
                while event := await self._next_event(response):
                    exchange.turn_id = event.data["turnId"]
                    turn.append(event)
            return turn if turn.all("completed") and turn.error != "TURN_DELAYED" else None

        self.person.exchanges.append(exchange)
        turn = await persist(f"a result for {body}", attempt)
        exchange.answered = time.time()
        self.conversation_id = turn.result["conversationId"]
        self._seen = max(self._seen, *(event.id or 0 for event in turn))
        return turn

    def _request(self, method: str, path: str, **options: object) -> Any:
        self._terminal.url = random.choice(self._gateways)
        return self._terminal.request(method, path, **options)

    async def _next_event(
        self, response: aiohttp.ClientResponse, stream: str | None = None
    ) -> Event | None:
        fields: dict[bytes, bytes] = {}
        while (line := await response.content.readline()).endswith(b"\n"):
            name, _, value = line.rstrip(b"\r\n").partition(b": ")
            fields[name] = value
            if line.isspace() and b"event" in fields:
                return self._record(fields, stream)
        return None

    def _record(self, fields: dict[bytes, bytes], stream: str | None) -> Event:
        frame = Frame(fields[b"event"].decode(), fields[b"data"])
        number = int(fields[b"id"]) if b"id" in fields else None
        data = from_json(frame.data)
        self.person.markers_seen |= markers_in(frame.data)
        if number is not None:
            stream = stream or data["conversationId"]
            if self.person.streams.setdefault(stream, {}).setdefault(number, frame) != frame:
                self._findings.add(Claim.STREAM, self.person, f"{stream} has two events {number}")
        return Event(number, frame.name, data)

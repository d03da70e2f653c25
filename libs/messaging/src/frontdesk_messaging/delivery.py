"""One Kafka record, from its bytes to its handler's commit or its dead letter."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from aiokafka import ConsumerRecord
from prometheus_client import Histogram

from frontdesk_events.base import Event
from frontdesk_messaging.dead_letters import DeadLetter, set_aside
from frontdesk_messaging.fair_share import FairShare, Sender
from frontdesk_messaging.runner import FailedAfterCommit, UnitRunner
from frontdesk_messaging.unit_of_work import UnitOfWork
from frontdesk_service.tracing import span

log = logging.getLogger(__name__)

Handler = Callable[[Any, UnitOfWork], Awaitable[None]]

MAX_HEADER_LENGTH = 1024
LETTER_RETRY_SECONDS = 5

HANDLING = Histogram("frontdesk_event_seconds", "From taking an event to its commit.")


class UnknownEvent(Exception):
    pass


class Delivery:
    def __init__(self, runner: UnitRunner, handlers: Mapping[type[Event], Handler]) -> None:
        self._runner = runner
        self._handlers = handlers
        self._events = {event.__name__: event for event in handlers}
        self.shares = FairShare()

    async def __call__(self, record: ConsumerRecord) -> None:
        started = time.perf_counter()
        headers = {name: _printable(value) for name, value in record.headers}
        key = _printable(record.key)
        # Only a timer has been through no hop.
        sender = Sender.parse(headers.get("sender", ""), is_timer=headers.get("hops") == "")
        in_kafka = int(time.time() * 1000) - record.timestamp
        hops = f"{headers.get('hops', '')} ~{record.timestamp}+{in_kafka}"
        async with self._runner.in_order(key):
            await self.shares.run(sender, partial(self._run, record, headers, hops, sender))
        HANDLING.observe(time.perf_counter() - started)

    async def _run(
        self, record: ConsumerRecord, headers: dict[str, str], hops: str, sender: Sender
    ) -> None:
        kind, body = headers.get("type", ""), record.value or b""
        event_id = headers.get("id") or f"{record.topic}:{record.partition}:{record.offset}"
        with span(f"{record.topic} {kind}", headers.get("traceparent", "")):
            try:
                work = partial(self._handle, kind, body)
                await self._runner.run(event_id, work, hops=hops, sender=sender)
            except Exception as error:
                committed = isinstance(error, FailedAfterCommit)
                cause = error.__cause__ if committed else error
                log.error("cannot handle %s %s", kind, event_id, exc_info=cause)
                letter = DeadLetter(
                    event_id=event_id,
                    event_type=kind,
                    source_topic=record.topic,
                    source_key=_printable(record.key),
                    error=type(cause).__name__,
                    payload_base64=DeadLetter.encode(body),
                    committed=committed,
                )
                await self._set_aside(letter, body)

    async def _set_aside(self, letter: DeadLetter, body: bytes) -> None:
        event = None
        with suppress(Exception):
            event = self._parse(letter.event_type, body)
        # A handler that committed has already put the event's own id in the inbox.
        inbox_id = f"{letter.event_id}:letter" if letter.committed else letter.event_id
        while True:
            try:
                await self._runner.run(inbox_id, partial(set_aside, letter, event))
                return
            except Exception:
                # Without its outbox the service can do nothing, and readiness says so.
                log.exception("cannot write the dead letter of %s", letter.event_id)
                await asyncio.sleep(LETTER_RETRY_SECONDS)

    async def _handle(self, kind: str, body: bytes, unit: UnitOfWork) -> None:
        event = self._parse(kind, body)
        await self._handlers[type(event)](event, unit)
        # The relay keeps the event until it finds the id in the inbox.
        unit.claims_id = True

    def _parse(self, kind: str, body: bytes) -> Event:
        if kind not in self._events:
            raise UnknownEvent
        return self._events[kind].received(body)


def _printable(raw: bytes | None) -> str:
    """Text that is safe to store, from a key or header that anybody may have produced."""
    return (raw or b"")[:MAX_HEADER_LENGTH].decode(errors="replace").replace("\0", "")

"""One Kafka record, from its bytes to its handler's commit or its dead letter."""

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
from frontdesk_messaging.unit import UnitOfWork
from frontdesk_messaging.units import Units
from frontdesk_service.tracing import span

log = logging.getLogger(__name__)

Handler = Callable[[Any, UnitOfWork], Awaitable[None]]

MAX_HEADER_LENGTH = 1024

HANDLING = Histogram("frontdesk_event_seconds", "From taking an event to its commit.")


class UnknownEvent(Exception):
    pass


class Delivery:
    def __init__(self, units: Units, handlers: Mapping[type[Event], Handler]) -> None:
        self._units = units
        self._handlers = handlers
        self._events = {event.__name__: event for event in handlers}

    async def __call__(self, record: ConsumerRecord) -> None:
        started = time.perf_counter()
        headers = {name: _printable(value) for name, value in record.headers}
        key, kind, body = _printable(record.key), headers.get("type", ""), record.value or b""
        event_id = headers.get("id") or f"{record.topic}:{record.partition}:{record.offset}"
        async with self._units.in_order(key):
            with span(f"{record.topic} {kind}", headers.get("traceparent", "")):
                try:
                    step = partial(self._handle, kind, body)
                    await self._units.run(event_id, step, hops=headers.get("hops", ""))
                except Exception as error:
                    log.exception("cannot handle %s %s", kind, event_id)
                    letter = DeadLetter(
                        event_id=event_id,
                        event_type=kind,
                        source_topic=record.topic,
                        source_key=key,
                        error=type(error).__name__,
                        payload_base64=DeadLetter.encode(body),
                    )
                    event = None
                    with suppress(Exception):
                        event = self._parse(kind, body)
                    await self._units.run(event_id, partial(set_aside, letter, event))
        HANDLING.observe(time.perf_counter() - started)

    def _handle(self, kind: str, body: bytes, unit: UnitOfWork) -> Awaitable[None]:
        # Parsed here, the event is freed before the commit, and the next reuses its warm memory.
        event = self._parse(kind, body)
        return self._handlers[type(event)](event, unit)

    def _parse(self, kind: str, body: bytes) -> Event:
        if kind not in self._events:
            raise UnknownEvent
        return self._events[kind].received(body)


def _printable(raw: bytes | None) -> str:
    """Text that is safe to store, from a key or header that anybody may have produced."""
    return (raw or b"")[:MAX_HEADER_LENGTH].decode(errors="replace").replace("\0", "")

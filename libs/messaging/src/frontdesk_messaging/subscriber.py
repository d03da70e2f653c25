"""Declares a service's handlers as FastStream subscribers."""

import ssl
from collections.abc import Awaitable, Callable, Mapping
from contextvars import ContextVar
from typing import Any

from aiokafka import ConsumerRebalanceListener, ConsumerRecord
from faststream import AckPolicy, BaseMiddleware, StreamMessage
from faststream.kafka import KafkaBroker, Topic
from faststream.security import BaseSecurity, SASLPlaintext, SASLScram256, SASLScram512

from frontdesk_events.base import Event
from frontdesk_messaging.unit import UnitOfWork
from frontdesk_service.settings import Settings

Message = StreamMessage[ConsumerRecord]
Handle = Callable[[Message], Awaitable[Any]]
Handler = Callable[[Any, UnitOfWork], Awaitable[None]]

current_unit: ContextVar[UnitOfWork] = ContextVar("unit")

MAX_HEADER_LENGTH = 1024
REBALANCE_SECONDS = 12
_SASL = {"PLAIN": SASLPlaintext, "SCRAM-SHA-256": SASLScram256, "SCRAM-SHA-512": SASLScram512}


class UnknownEvent(Exception):
    pass


def printable(raw: bytes | None) -> str:
    """Text that is safe to store, from a key or header that anybody may have produced."""
    return (raw or b"")[:MAX_HEADER_LENGTH].decode(errors="replace").replace("\0", "")


def subscribe(
    settings: Settings,
    topic: str,
    group: str,
    handlers: Mapping[type[Event], Handler],
    admit: Callable[[Handle, Message], Awaitable[None]],
    listener: ConsumerRebalanceListener,
) -> tuple[KafkaBroker, Any]:
    """The broker and its one subscriber. Every record goes through `admit`."""
    types = {event.__name__: event for event in handlers}

    class Admission(BaseMiddleware[Any, ConsumerRecord]):
        async def consume_scope(self, call_next: Handle, msg: Message) -> None:
            await admit(call_next, msg)

    async def parse(record: ConsumerRecord) -> Message:
        # FastStream's own parser skips a record whose header is null or not UTF-8.
        headers = {name: printable(value) for name, value in record.headers}
        return StreamMessage(record, record.value or b"", headers=headers)

    async def decode(message: Message) -> Event:
        if (event := types.get(message.headers.get("type", ""))) is None:
            raise UnknownEvent
        return event.received(message.body)

    async def dispatch(event: Event) -> None:
        await handlers[type(event)](event, current_unit.get())

    async def everything(_: Message) -> bool:
        return True

    options = settings.kafka_options()
    broker = KafkaBroker(
        options["bootstrap_servers"],
        security=_security(options),
        client_id=group,
        consumer_only=True,
        request_timeout_ms=(REBALANCE_SECONDS + 3) * 1000,
        middlewares=[Admission],
        parser=parse,
        decoder=decode,
        apply_types=False,
        logger=None,
    )
    subscriber = broker.subscriber(
        Topic(topic, declare=False),
        group_id=group,
        group_instance_id=settings.replica,
        ack_policy=AckPolicy.MANUAL,
        auto_offset_reset="earliest",
        session_timeout_ms=8000,
        heartbeat_interval_ms=2000,
        rebalance_timeout_ms=REBALANCE_SECONDS * 1000,
        listener=listener,
        no_reply=True,
    )
    subscriber(dispatch, filter=everything)
    return broker, subscriber


def _security(options: dict[str, Any]) -> BaseSecurity:
    context: ssl.SSLContext | None = options.get("ssl_context")
    if mechanism := options.get("sasl_mechanism"):
        login = options["sasl_plain_username"], options["sasl_plain_password"]
        return _SASL[mechanism](*login, ssl_context=context)
    return BaseSecurity(ssl_context=context)

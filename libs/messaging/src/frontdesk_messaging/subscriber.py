"""A service's one FastStream subscriber, which hands over raw records as they are fetched."""

import logging
import ssl
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from aiokafka import ConsumerRebalanceListener, ConsumerRecord
from faststream import AckPolicy, StreamMessage
from faststream.kafka import KafkaBroker, Topic
from faststream.security import BaseSecurity, SASLPlaintext, SASLScram256, SASLScram512

from frontdesk_service.process import NotReady, Process
from frontdesk_service.settings import Settings

log = logging.getLogger(__name__)

Records = Sequence[ConsumerRecord]

REBALANCE_SECONDS = 12
# FastStream polls again at most 15 s after an error, so one that lasts recurs within this.
POLL_ERROR_SECONDS = 20
# After an empty poll FastStream sleeps as long again, so no poll may end before it has records.
_FOR_EVER_MS = 10**12
_SASL = {"PLAIN": SASLPlaintext, "SCRAM-SHA-256": SASLScram256, "SCRAM-SHA-512": SASLScram512}


class _PollErrors:
    """FastStream's logger, which is the only place where it tells of a poll that failed."""

    def __init__(self, topic: str) -> None:
        self._topic = topic
        self._problem = ""
        self._until = 0.0

    def log(self, level: int, message: Any, /, *, exc_info: Any = None, extra: Any = None) -> None:
        # Below an error it reports only routine steps.
        if level >= logging.ERROR:
            self._problem = f"cannot read topic {self._topic}: {type(exc_info).__name__}"
            self._until = time.monotonic() + POLL_ERROR_SECONDS
            log.error("%s", self._problem, exc_info=exc_info)

    async def check(self) -> None:
        if time.monotonic() < self._until:
            raise NotReady(self._problem)


def subscribe(
    process: Process,
    settings: Settings,
    topic: str,
    admit: Callable[[Records], Awaitable[None]],
    listener: ConsumerRebalanceListener,
) -> tuple[KafkaBroker, Any]:
    options, errors = settings.kafka_options(), _PollErrors(topic)
    process.checks["polling"] = errors.check
    broker = KafkaBroker(
        options["bootstrap_servers"],
        security=_security(options),
        client_id=process.name,
        consumer_only=True,
        request_timeout_ms=(REBALANCE_SECONDS + 3) * 1000,
        # A broker that hangs gives no error, so only this tells of its partitions' new leaders.
        metadata_max_age_ms=5000,
        apply_types=False,
        logger=errors,
        log_level=logging.DEBUG,
    )
    subscriber = broker.subscriber(
        Topic(topic, declare=False),
        batch=True,
        batch_timeout_ms=_FOR_EVER_MS,
        group_id=process.name,
        group_instance_id=settings.replica,
        ack_policy=AckPolicy.MANUAL,
        auto_offset_reset="earliest",
        session_timeout_ms=8000,
        heartbeat_interval_ms=2000,
        rebalance_timeout_ms=REBALANCE_SECONDS * 1000,
        listener=listener,
        no_reply=True,
    )

    @subscriber(parser=_parse, decoder=_decode)
    async def receive(records: Any) -> None:
        await admit(records)

    return broker, subscriber


async def _parse(records: Any) -> StreamMessage[Any]:
    """The default parser would drop a whole batch for one header that is null or not UTF-8."""
    return StreamMessage(raw_message=records, body=b"", message_id="-", correlation_id="-")


async def _decode(message: StreamMessage[Any]) -> Any:
    """Each record is decoded later, by itself, so that a bad one fails alone."""
    return message.raw_message


def _security(options: dict[str, Any]) -> BaseSecurity:
    context: ssl.SSLContext | None = options.get("ssl_context")
    if mechanism := options.get("sasl_mechanism"):
        login = options["sasl_plain_username"], options["sasl_plain_password"]
        return _SASL[mechanism](*login, ssl_context=context)
    return BaseSecurity(ssl_context=context)

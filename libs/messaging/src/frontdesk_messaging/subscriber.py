"""A service's one FastStream subscriber, which hands over raw records as they are fetched."""

import ssl
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from aiokafka import ConsumerRebalanceListener, ConsumerRecord
from faststream import AckPolicy
from faststream.kafka import KafkaBroker, Topic
from faststream.security import BaseSecurity, SASLPlaintext, SASLScram256, SASLScram512

from frontdesk_service.settings import Settings

Records = Sequence[ConsumerRecord]

REBALANCE_SECONDS = 12
# After an empty poll FastStream sleeps as long again, so no poll may end before it has records.
_FOR_EVER_MS = 10**12
_SASL = {"PLAIN": SASLPlaintext, "SCRAM-SHA-256": SASLScram256, "SCRAM-SHA-512": SASLScram512}


def subscribe(
    settings: Settings,
    topic: str,
    group: str,
    admit: Callable[[Records], Awaitable[None]],
    listener: ConsumerRebalanceListener,
) -> tuple[KafkaBroker, Any]:
    options = settings.kafka_options()
    broker = KafkaBroker(
        options["bootstrap_servers"],
        security=_security(options),
        client_id=group,
        consumer_only=True,
        request_timeout_ms=(REBALANCE_SECONDS + 3) * 1000,
        apply_types=False,
        logger=None,
    )
    subscriber = broker.subscriber(
        Topic(topic, declare=False),
        batch=True,
        batch_timeout_ms=_FOR_EVER_MS,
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
    subscriber(admit)
    # Past FastStream's parser, which drops a whole batch for one header that is null or not UTF-8,
    # and its middleware, which costs a lone event as much as a light handler does.
    subscriber.consume_one = admit  # type: ignore[assignment, method-assign]
    return broker, subscriber


def _security(options: dict[str, Any]) -> BaseSecurity:
    context: ssl.SSLContext | None = options.get("ssl_context")
    if mechanism := options.get("sasl_mechanism"):
        login = options["sasl_plain_username"], options["sasl_plain_password"]
        return _SASL[mechanism](*login, ssl_context=context)
    return BaseSecurity(ssl_context=context)

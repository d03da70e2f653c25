"""Kafka topics, and how long each keeps its data."""

from collections.abc import Iterable
from datetime import timedelta

from frontdesk_events import registry

TURNS = registry.ROUTER.topic
QUICK_NOTE = registry.NOTES.topic
REGISTRATION = registry.REGISTRATION.topic
GUIDE = registry.GUIDE.topic
COMMAND_REQUESTS = registry.COMMANDS.topic
RESULTS = registry.PRESENTATION.topic
REPLIES = registry.GATEWAY.topic
DEAD_LETTERS = "dead-letters"

INTERNAL = (*registry.CONSUMERS, DEAD_LETTERS)
INTERNAL_RETENTION = timedelta(days=7)
PUBLIC_RETENTION = timedelta(days=30)
# How long the relay can publish an event again: one of ours that is unhandled, and a public one.
UNHANDLED_KEPT = timedelta(days=21)
PUBLIC_KEPT = timedelta(days=7)
MAX_EVENT_BYTES = 1_000_000


def command_events(tenant: str) -> str:
    return f"frontdesk.{tenant}.command-events.v1"


def notices(tenant: str) -> str:
    return f"frontdesk.{tenant}.notices.v1"


def calls(tenant: str) -> str:
    return f"frontdesk.{tenant}.calls.v1"


def public(tenants: Iterable[str]) -> list[str]:
    return [name(tenant) for tenant in tenants for name in (command_events, notices, calls)]

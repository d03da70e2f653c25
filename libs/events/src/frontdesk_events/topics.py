"""Kafka topics, and how long each keeps its data."""

from datetime import timedelta

TURNS = "turns"
QUICK_NOTE = "skill.quick-note"
REGISTRATION = "skill.registration"
COMMAND_REQUESTS = "command-requests"
RESULTS = "results"
REPLIES = "replies"
DEAD_LETTERS = "dead-letters"

INTERNAL = (TURNS, QUICK_NOTE, REGISTRATION, COMMAND_REQUESTS, RESULTS, REPLIES, DEAD_LETTERS)
INTERNAL_RETENTION = timedelta(days=7)
PUBLIC_RETENTION = timedelta(days=30)
MAX_EVENT_BYTES = 1_000_000


def command_events(tenant: str) -> str:
    return f"frontdesk.{tenant}.command-events.v1"


def notices(tenant: str) -> str:
    return f"frontdesk.{tenant}.notices.v1"

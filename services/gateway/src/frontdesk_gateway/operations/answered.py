"""Counts and logs a turn when it gets its result, whichever event brought that about."""

import time

from prometheus_client import Histogram

from frontdesk_events.errors import ErrorCode
from frontdesk_events.turns import TURN_DEADLINE
from frontdesk_gateway.domain.conversation import Change, Conversation
from frontdesk_gateway.domain.stream_events import ErrorEvent
from frontdesk_gateway.operations.hops import since_dispatch
from frontdesk_gateway.operations.turn_log import TurnLog, TurnRecord
from frontdesk_messaging.unit_of_work import UnitOfWork
from frontdesk_service.tracing import trace_id

TURN_SECONDS = Histogram(
    "frontdesk_turn_seconds",
    "From receiving a turn to storing its reply.",
    ["route"],
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30),
)


def note_if_answered(unit: UnitOfWork, log: TurnLog, before: Conversation, change: Change) -> None:
    entry = change.entry
    if not (entry and entry.exchange and entry.turn_id):
        return
    if (turn := before.dispatched(entry.turn_id)) is None:
        return
    # A turn with several acts is counted with its last.
    route = entry.exchange.route.rpartition(" and ")[2]
    errors = [data for _, name, data in entry.frames if name == ErrorEvent.NAME]

    def note() -> None:
        seconds, hops = time.time() - turn.received_at.timestamp(), unit.hops
        if (dispatched_at := turn.deadline - TURN_DEADLINE) > turn.received_at:
            hops = since_dispatch(hops, dispatched_at)
        error = ErrorCode.TURN_DELAYED if seconds > TURN_DEADLINE.total_seconds() else ""
        if errors:
            error = ErrorEvent.model_validate_json(errors[0]).code
        TURN_SECONDS.labels(route).observe(seconds)
        record = TurnRecord(
            turn.turn_id, trace_id(), route, error, turn.received_at.isoformat(), hops
        )
        log.add(before.owner.tenant, record, seconds)

    unit.after_commit(note)

"""Loads a user's open notes, as they stand after the booking that was just reported."""

import asyncio
from datetime import UTC, datetime, timedelta

from frontdesk_gateway import store
from frontdesk_gateway.desk import Desk

_LONGEST_LAG = timedelta(seconds=1)
_FIRST_WAIT_SECONDS = 0.02


async def read_notes(desk: Desk, user_key: str, after: str, count: int) -> list[store.OwnedNote]:
    """A note that follows a visit changes one hop after the booking's reply. A terminal that
    reads at once waits for that. No note may change, so the wait is short."""
    found = await store.open_notes(desk.reader, user_key, after, count)
    following = [owned.note.updated_at for owned in found if owned.note.follows_visit]
    if not following:
        return found
    records = await store.successes_since(desk.reader, user_key, datetime.now(UTC) - _LONGEST_LAG)
    changed_at = max((entry.occurred_at for r in records for entry in r.trail), default=None)
    if changed_at is None or changed_at < max(following):
        return found
    latest, deadline = found, min(changed_at, datetime.now(UTC)) + _LONGEST_LAG
    wait = _FIRST_WAIT_SECONDS
    while latest == found and (left := (deadline - datetime.now(UTC)).total_seconds()) > 0:
        await asyncio.sleep(min(wait, left))
        wait *= 2
        latest = await store.open_notes(desk.reader, user_key, after, count)
    return latest

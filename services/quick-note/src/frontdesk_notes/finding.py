"""Fetches the notes that a request points at."""

from datetime import timedelta

from frontdesk_events.turns import Turn
from frontdesk_messaging.unit import UnitOfWork
from frontdesk_notes import store
from frontdesk_notes.choosing import days_of, matches
from frontdesk_notes.note import JUST_REMINDED, StoredNote
from frontdesk_notes.requests import Amend
from frontdesk_notes.understanding import Which
from frontdesk_notes.understanding.matching import terms_of


async def meant(unit: UnitOfWork, turn: Turn, request: Amend) -> list[StoredNote]:
    """Only open notes, unless the request names ones that have all ended."""
    which = request.which
    if request.ids is not None:
        found = matches(which, await store.by_ids(unit, turn, request.ids), turn.now)
        if request.wider:
            found = await _by_words(unit, turn, request.wider) or found
    elif which.is_latest:
        found = await _spoken_of(unit, turn, request)
    else:
        found = await _by_words(unit, turn, which)
    return [note for note in found if note.is_open] or found[:1]


async def _by_words(unit: UnitOfWork, turn: Turn, which: Which) -> list[StoredNote]:
    days = days_of(which.first, which.last, turn.now)
    found = await store.resembling(unit, turn, sorted(terms_of(which.words)), days)
    never = turn.now + timedelta(days=365_000)
    return sorted(matches(which, found, turn.now), key=lambda note: note.content.due or never)


async def _spoken_of(unit: UnitOfWork, turn: Turn, request: Amend) -> list[StoredNote]:
    """The notes last written, or those whose reminder has come since."""
    written = await store.last_written(unit, turn)
    if not written:
        return []
    is_here = written[0].written_in == turn.conversation_id
    if request.if_untimed:
        return [note for note in written if is_here and note.is_open and not note.content.due]
    since = max(written[0].written_at, turn.now - JUST_REMINDED)
    if reminded := await store.last_reminded(unit, turn, since):
        return reminded
    if request.follows_up:
        return [note for note in written if is_here and note.is_open]
    if is_here or any(note.is_open for note in written):
        return written
    return await store.last_written(unit, turn, only_open=True)

"""Load the notes that an edit may refer to."""

from dataclasses import replace

from frontdesk_events.turns import Turn
from frontdesk_messaging.unit_of_work import UnitOfWork
from frontdesk_notes import store
from frontdesk_notes.domain.days import days_of
from frontdesk_notes.domain.note import JUST_REMINDED, StoredNote
from frontdesk_notes.domain.requests import EditNotes
from frontdesk_notes.domain.targets import Targets, by_last_write, matches, spelt_out
from frontdesk_notes.domain.thread import Thread
from frontdesk_notes.understanding.which import Which, is_any_medicine, terms_of

_LIKELIEST = 200


async def find_targets(
    unit: UnitOfWork, turn: Turn, request: EditNotes, thread: Thread | None
) -> Targets:
    """Only open notes, unless the request names ones that have all ended."""
    which = request.which
    if request.ids is not None:
        found = await _among(unit, turn, request, request.ids)
    elif request.follows_up:
        found = await _last_mentioned(unit, turn, request, thread)
    elif which.is_latest:
        found = await _by_letters(unit, turn, which)
        found = found if found.notes else await _last_mentioned(unit, turn, request, thread)
    else:
        found = await _search(unit, turn, which)
        if not (found.notes and which.words) and not which.everything:
            spelt = await _by_letters(unit, turn, which)
            found = spelt if spelt.notes else found
        if not (found.notes or request.if_named or request.otherwise) and _may_be_a_reason(request):
            found = await _search(unit, turn, replace(which, words=""))
            last = await _last_mentioned(unit, turn, replace(request, which=Which()), thread)
            ids = {note.note_id for note in last.notes if not which.everything}
            notes = [note for note in found.notes if note.note_id in ids] or found.notes
            found = replace(found, notes=notes or last.notes, certain=False)
    return replace(found, notes=[note for note in found.notes if note.is_open] or found.notes[:1])


def _may_be_a_reason(request: EditNotes) -> bool:
    """Words that name no note may only explain. The one name in a delete is what is to go."""
    which, kind = request.which, request.edit.kind
    if is_any_medicine(which.words):
        return True
    if kind == "complete" or which.everything or not which.words:
        return False
    return kind != "delete" or len(which.names) > 1


async def _among(unit: UnitOfWork, turn: Turn, request: EditNotes, ids: tuple[str, ...]) -> Targets:
    if request.wider and (wider := await _search(unit, turn, request.wider)).notes:
        return wider
    notes = await store.by_ids(unit, turn, ids)
    if request.all_meant or request.which.roundabout:
        return Targets(notes)
    found = matches(request.which, notes, turn.now)
    return replace(found, certain=found.certain and not request.takes_back)


async def _search(unit: UnitOfWork, turn: Turn, which: Which) -> Targets:
    days = None if which.words else days_of(which.first, which.last, turn.now)
    candidates = await store.search(unit, turn, sorted(set(terms_of(which.words))), days)
    if len(candidates) <= store.MAX_SEARCHED:
        return matches(which, candidates, turn.now)
    # The person is asked in any case, so only the likeliest are worth comparing.
    likeliest = candidates[:_LIKELIEST] if which.words else candidates
    return replace(matches(which, likeliest, turn.now), certain=False, complete=False)


async def _by_letters(unit: UnitOfWork, turn: Turn, which: Which) -> Targets:
    candidates = await store.search(unit, turn, [*which.letters], None) if which.letters else []
    return spelt_out(which, candidates, turn.now)


async def _last_mentioned(
    unit: UnitOfWork, turn: Turn, request: EditNotes, thread: Thread | None
) -> Targets:
    """What this conversation last wrote or showed, or the notes whose reminder has come since."""
    written = await store.last_written(unit, turn)
    if request.if_untimed:
        return Targets([note for note in written if note.is_open and not note.content.due])
    since = max([turn.now - JUST_REMINDED, *(note.written_at for note in written)])
    if reminded := await store.last_reminded(unit, turn, since):
        return Targets(reminded, certain=request.edit.kind != "delete")
    if thread and thread.shown_after(written):
        if request.follows_up and not (thread.question and thread.question.about):
            return Targets([])
        return replace(await _among(unit, turn, request, thread.shown), certain=False)
    if written or request.follows_up:
        found = by_last_write(turn, request, written, thread)
        return replace(found, notes=await _whole_courses(unit, turn, request, found.notes))
    return replace(await _search(unit, turn, Which()), certain=False)


async def _whole_courses(
    unit: UnitOfWork, turn: Turn, request: EditNotes, notes: list[StoredNote]
) -> list[StoredNote]:
    """After one dose was written, a new end or a day off is still about them all."""
    titles = [note.content.title for note in notes if note.is_open and note.content.repeat]
    if not titles or request.takes_back or request.edit.names_one_hour(turn.now):
        return notes
    ids = {note.note_id for note in notes}
    others = await store.titled(unit, turn, titles)
    return notes + [note for note in others if note.content.repeat and note.note_id not in ids]

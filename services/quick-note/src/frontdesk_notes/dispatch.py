"""Load the notes that a request needs, and call its use case."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import repeat
from typing import assert_never

from prometheus_client import Counter

from frontdesk_events.base import new_id
from frontdesk_events.interactions import NoteInteraction
from frontdesk_events.turns import Turn, TurnRouted
from frontdesk_llm.consultation import Consultation
from frontdesk_messaging.service import Service
from frontdesk_messaging.unit_of_work import UnitOfWork
from frontdesk_notes import store
from frontdesk_notes.domain.create_note import Known, create_notes
from frontdesk_notes.domain.days import days_of, midnight
from frontdesk_notes.domain.edit_notes import all_or_none, edit_notes, is_a_swap
from frontdesk_notes.domain.follow_visit import counts_from_visit
from frontdesk_notes.domain.list_notes import occurrences_within, page_size, show_page
from frontdesk_notes.domain.note import StoredNote
from frontdesk_notes.domain.requests import (
    CreateNotes,
    EditNotes,
    FixedReply,
    Request,
    SeveralEdits,
    SwapNotes,
    UndoLast,
)
from frontdesk_notes.domain.result import NoteResult
from frontdesk_notes.domain.thread import ANSWER_WITHIN, ROUTE, Page, Thread
from frontdesk_notes.domain.undo import undo, undoes_new_note
from frontdesk_notes.lookup import find_targets
from frontdesk_notes.understanding.planner import has_open_time, plan
from frontdesk_notes.understanding.request_reader import (
    read_plain_note,
    read_request,
    read_tap,
    read_without_act,
)
from frontdesk_notes.understanding.swap import in_place_of_a_series
from frontdesk_notes.understanding.which import is_any_medicine
from frontdesk_notes.wording import Wording
from frontdesk_service.long_text import read_aside

UNDONE = Counter("frontdesk_notes_undone", "New notes taken back by undo, or deleted at once.")

_NEW_IDS = map(new_id, repeat("note"))


@dataclass(frozen=True, slots=True)
class Dispatcher:
    """Serves one turn."""

    unit: UnitOfWork
    service: Service
    titles: store.Titles
    turn: Turn
    say: Wording
    model: Consultation | None

    async def answer(self, event: TurnRouted) -> NoteResult | None:
        """Also keeps the thread. None gives the turn back to the router."""
        unit, turn, act = self.unit, self.turn, self.turn.act
        plain = await read_aside(
            turn.text, lambda: read_plain_note(turn, act, offered=event.offered) if act else None
        )
        result = await self._create(plain, self.model) if plain else None
        if result and result.only_writes:
            return result
        thread = await store.load_thread(unit, turn)
        read = partial(self._read, event, thread)
        if not result and (request := await read_aside(turn.text, read)):
            result = await self._serve(request, thread, offered=event.offered)
        if result and (changed := result.next_thread(turn, thread)):
            unit.save(store.threads, changed)
        return result

    def _read(self, event: TurnRouted, thread: Thread | None) -> Request | None:
        turn = self.turn
        if isinstance(turn.interaction, NoteInteraction):
            return read_tap(turn.interaction)
        if turn.act:
            return read_request(turn, turn.act, thread, offered=event.offered)
        return None if event.offered else read_without_act(turn)

    async def _serve(
        self, request: Request, thread: Thread | None, *, offered: bool
    ) -> NoteResult | None:
        match request:
            case CreateNotes():
                return await self._create(request, None if offered else self.model)
            case FixedReply():
                return NoteResult(self.say(request.key))
            case Page():
                return await self._list(request)
            case UndoLast():
                return await self._undo(request)
            case EditNotes():
                return await self._edit(request, thread, offered=offered)
            case SeveralEdits():
                results = [await self._edit(e, thread, offered=False) for e in request.edits]
                return all_or_none([result for result in results if result], self.say)
            case SwapNotes():
                return await self._swap(request, thread, offered=offered)
            case _:
                assert_never(request)

    async def _swap(
        self, request: SwapNotes, thread: Thread | None, *, offered: bool
    ) -> NoteResult | None:
        turn, start = self.turn, request.start
        targets = await find_targets(self.unit, turn, request.stop, thread)
        if not is_a_swap(request, targets):
            other = request.otherwise
            return await self._serve(other, thread, offered=offered) if other else None
        if targets.notes[0].content.repeat:
            start = in_place_of_a_series(start, turn.text or "", turn.now)
        stopped = edit_notes(turn, request.stop, replace(targets, certain=True), _NEW_IDS, self.say)
        started = await self._create(replace(start, stops_another=True), None)
        return all_or_none([stopped, started], self.say)

    async def _create(self, request: CreateNotes, model: Consultation | None) -> NoteResult:
        turn, remark = self.turn, ""
        style = self.service.config.tenants[turn.owner.tenant].reply_style
        # The router asks a model about every turn that rules have not read in full.
        if model and (turn.model_calls or any(map(has_open_time, request.planned))):
            text = turn.text or ""
            planned = await plan(model, text, turn.now, request.planned, turn.language, style)
            request, remark = replace(request, planned=planned.notes), planned.remark
        result = create_notes(turn, request, await self._known(request), _NEW_IDS, self.say)
        is_brief = style == "brief" or turn.scene.voice
        if not (remark and result.written) or result.question or is_brief:
            return result
        return replace(result, answer=f"{result.answer}\n{remark}", generated=True)

    async def _known(self, request: CreateNotes) -> Known:
        unit, turn, known = self.unit, self.turn, Known()
        titles = [reading.title for reading in request.planned if reading.title]
        if titles and await self.titles.are_taken(turn, titles):
            known = replace(known, namesakes=await store.titled(unit, turn, titles))
        if any(reading.schedule.terms.of_visit for reading in request.planned):
            known = replace(known, visits=await store.coming_visits(unit, turn))
        for note in await store.last_written(unit, turn) if request.follows_up else ():
            is_untimed = note.is_open and not (note.content.due or note.content.visit)
            is_recent = turn.now - note.written_at < ANSWER_WITHIN
            if is_untimed and is_recent and is_any_medicine(note.content.title):
                known = replace(known, placeholder=note)
        return known

    async def _list(self, page: Page) -> NoteResult:
        unit, turn, database = self.unit, self.turn, self.service.database
        size = page_size(turn)
        if days := days_of(page.first, page.last, turn.now):
            end = page.offset + size
            dated, total = await store.due_within(unit, database, turn, days, end)
            series = occurrences_within(await store.series_before(unit, turn, days[0]), *days)
            notes = sorted(dated + series, key=lambda n: (n.content.due, n.note_id))
            return show_page(page, notes[page.offset : end], total + len(series), self.say)
        today = midnight(turn.now.date(), turn.now)
        notes, total = await store.upcoming(unit, database, turn, today, page.offset, size)
        return show_page(page, notes, total, self.say)

    async def _undo(self, request: UndoLast) -> NoteResult:
        unit, turn = self.unit, self.turn
        last = await store.last_written(unit, turn)
        is_unconfirmed = last and not request.confirmed
        if is_unconfirmed and await store.is_edited_since(unit, turn, last[0].written_at):
            request = replace(request, needs_yes=True)
        return self._count_undone(last, undo(turn, request, last, self.say))

    async def _edit(
        self, request: EditNotes, thread: Thread | None, *, offered: bool
    ) -> NoteResult | None:
        turn = self.turn
        targets = await find_targets(self.unit, turn, request, thread)
        is_found = targets.settle(request)
        if request.otherwise and not is_found:
            return await self._create(request.otherwise, None)
        if offered and request.if_named and not is_found:
            return None
        # Words that name no note may be about a booking.
        is_guess = request.which.words and not is_found and turn.focus.awaiting != ROUTE
        if offered and request.ids is None and (is_guess or not targets.notes):
            return None
        is_tied = any(counts_from_visit(turn, request.edit, n.content) for n in targets.notes[:1])
        visits = await store.coming_visits(self.unit, turn) if is_tied else []
        result = edit_notes(turn, request, targets, _NEW_IDS, self.say, visits)
        return (
            self._count_undone(targets.notes, result) if request.edit.kind == "delete" else result
        )

    def _count_undone(self, before: list[StoredNote], result: NoteResult) -> NoteResult:
        earlier = {note.note_id: note for note in before}
        for note in result.written:
            if undoes_new_note(earlier[note.note_id], note):
                self.unit.after_commit(UNDONE.inc)
        return result

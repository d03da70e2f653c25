"""What arrives on the `skill.quick-note` topic."""

from dataclasses import dataclass

from prometheus_client import Counter

from frontdesk_events.notes import VisitUpdated
from frontdesk_events.replies import NoteChanged
from frontdesk_events.turns import TurnRouted
from frontdesk_llm.engines import Engines
from frontdesk_messaging.handlers import Handlers
from frontdesk_messaging.service import Service
from frontdesk_messaging.unit_of_work import UnitOfWork
from frontdesk_notes import store
from frontdesk_notes.dispatch import Dispatcher
from frontdesk_notes.domain.follow_visit import follow, visit_after
from frontdesk_notes.domain.note import StoredNote
from frontdesk_notes.domain.remind import ReminderDue, remind
from frontdesk_notes.wording import Wording

SAVED = Counter("frontdesk_notes_saved", "New notes.")
REMINDERS = Counter("frontdesk_reminders", "Reminders raised.")
MISSED = Counter("frontdesk_reminders_missed", "Reminders not raised, being long past.")


@dataclass(frozen=True, slots=True)
class Tools:
    service: Service
    engines: Engines
    titles: store.Titles


handlers: Handlers[Tools] = Handlers()


@handlers
async def answer_turn(event: TurnRouted, unit: UnitOfWork, tools: Tools) -> None:
    service, model = tools.service, tools.engines.for_skill(event)
    tenant = service.config.tenants[event.turn.owner.tenant]
    turn = event.turn.but(now=event.turn.now.astimezone(tenant.timezone))
    say = Wording(turn.language, tenant.reply_style, turn.now, turn.scene.voice)
    dispatcher = Dispatcher(unit, service, tools.titles, turn, say, model)
    result = await dispatcher.answer(event)
    if result is None:
        unit.emit(event.declined())
        return
    # Without a model the reply is milliseconds behind, and brings the stages with it.
    if result.written and model:
        service.show_progress(turn, stage="saving")
    for note in result.written:
        _save(unit, note)
        if note.version == 1:
            unit.after_commit(SAVED.inc)
    unit.emit(result.reply(turn))
    if model:
        unit.after_commit(model.count_turn)


@handlers
async def raise_reminder(timer: ReminderDue, unit: UnitOfWork, tools: Tools) -> None:
    note = await unit.load(store.notes, timer.note_id)
    tenant = tools.service.config.tenants.get(note.owner.tenant) if note else None
    if note is None or tenant is None:
        return
    say = Wording(note.language, tenant.reply_style, unit.now.astimezone(tenant.timezone))
    course = await store.course_of(unit, note) if note.content.until else []
    if fired := remind(note, timer.due, say, course):
        reminded, notice = fired
        _save(unit, reminded)
        if reminded.version > note.version:
            unit.emit(NoteChanged(owner=reminded.owner, note=reminded.view()))
        if notice:
            unit.emit(notice)
        unit.after_commit((REMINDERS if notice else MISSED).inc)


@handlers
async def follow_visit(event: VisitUpdated, unit: UnitOfWork, tools: Tools) -> None:
    user_key, tenant = event.owner.user_key, tools.service.config.tenants.get(event.owner.tenant)
    if tenant is None:
        return
    known = await unit.load(store.visits, store.visit_key(user_key, event.appointment_id))
    if event.replaces and (
        old := await unit.load(store.visits, store.visit_key(user_key, event.replaces))
    ):
        unit.save(store.visits, old.but(is_booked=False))
        known = known or old
    unit.save(store.visits, visit_after(event, known))
    is_move = bool(known and known.starts_at != event.starts_at)
    for note in await store.tied_to_visits(unit, user_key):
        if moved := follow(event, note, unit.now.astimezone(tenant.timezone), is_move=is_move):
            _save(unit, moved)
            unit.emit(NoteChanged(owner=moved.owner, note=moved.view()))


def _save(unit: UnitOfWork, note: StoredNote) -> None:
    unit.save(store.notes, note)
    if due := note.reminder:
        unit.schedule(ReminderDue(note_id=note.note_id, due=due), due)

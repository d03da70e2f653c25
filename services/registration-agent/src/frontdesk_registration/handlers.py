"""What arrives on the `skill.registration` topic: load, call a use case, record its result."""

from contextlib import suppress
from datetime import timedelta

from frontdesk_events.base import new_id
from frontdesk_events.commands import CommandReport, VisitChanged
from frontdesk_events.identity import Owner
from frontdesk_events.interactions import CommandInteraction
from frontdesk_events.turns import ConversationClosed, Turn, TurnAccepted, TurnRouted
from frontdesk_events.waitlist import WaitlistChanged
from frontdesk_hospital.reads import HospitalUnavailable
from frontdesk_messaging.handlers import Handlers
from frontdesk_messaging.unit_of_work import UnitOfWork
from frontdesk_registration import store
from frontdesk_registration.desk import Desk, Desks
from frontdesk_registration.domain import tasks
from frontdesk_registration.domain.dialogue import Dialogue, VisitDue
from frontdesk_registration.domain.reply import emit_reply
from frontdesk_registration.domain.results import Answer, Decline, DialogueResult, Forward
from frontdesk_registration.domain.state import DialogueState, TurnState
from frontdesk_registration.domain.use_cases.announce_entry import announce_entry
from frontdesk_registration.domain.use_cases.answer_summary import summary_topic
from frontdesk_registration.domain.use_cases.apply_late_report import apply_late_report
from frontdesk_registration.domain.use_cases.apply_report import apply_report
from frontdesk_registration.domain.use_cases.apply_visit_change import apply_visit_change
from frontdesk_registration.domain.use_cases.close_dialogue import close_dialogue, refuse_closed
from frontdesk_registration.domain.use_cases.handle_tap import handle_tap
from frontdesk_registration.domain.use_cases.handle_text import handle_text
from frontdesk_registration.domain.use_cases.remind_of_visit import remind_of_visit
from frontdesk_registration.domain.use_cases.serve_names import serve_names
from frontdesk_registration.domain.use_cases.use_waitlist import tell_left
from frontdesk_registration.lookups import read_ahead, run_lookups, run_lookups_after
from frontdesk_registration.model_tools.consult_model import consult_model

handlers: Handlers[Desks] = Handlers()

REMINDER_RETRY = timedelta(minutes=2)


@handlers
async def on_turn(event: TurnRouted, unit: UnitOfWork, desks: Desks) -> None:
    turn, desk = event.turn, desks[event.turn.owner.tenant]
    if turn.act is None and turn.interaction is None:
        # It was routed before turns had acts.
        unit.emit(TurnAccepted(turn=turn))
        return
    stored = await unit.load(store.dialogues, turn.conversation_id)
    state = tasks.expire(_turn_state(unit, desk, stored, turn))
    tap, model = turn.interaction, desk.engines.for_skill(event)
    result: DialogueResult | None
    if isinstance(tap, CommandInteraction) and tap.type == "CONFIRM_COMMAND":
        # It needs no list, and is forwarded even after closing so that its refusal is audited.
        result = handle_tap(state, tap)
    elif state.dialogue.closed:
        result = refuse_closed(state)
    elif tap:
        result = handle_tap(await _with_list(unit, state), tap)
    elif event.offered and event.source == "builtin":
        reading = await desk.read(turn, "book")
        result = serve_names(await _with_list(unit, state), reading)
    else:
        task = state.dialogue.active
        patient_id = task.patient_id if task else None
        reading = await desk.read(turn, summary_topic(state.dialogue), patient_id)
        if model and not event.offered:
            state, reading = await consult_model(state, reading, desk, model, unit)
        if not (reading.answer == "yes" and stored and stored.awaits_confirmation):
            state = await _with_list(unit, state)
        result = handle_text(state, reading, offered=event.offered)
    final = await run_lookups(result or Decline(), unit, desk)
    if isinstance(final, Decline):
        unit.emit(event.declined())
    else:
        read_ahead(final, desk)
        _finish_turn(unit, stored, final)
        if model:
            unit.after_commit(model.count_turn)


@handlers
async def on_report(report: CommandReport, unit: UnitOfWork, desks: Desks) -> None:
    desk = desks[report.owner.tenant]
    stored = await unit.load(store.dialogues, report.conversation_id)
    if report.turn is None:
        dialogue = stored or _new_dialogue(desk, report.conversation_id, report.owner)
        _record(unit, stored, apply_late_report(_state(unit, desk, dialogue), report))
        return
    state = _turn_state(unit, desk, stored, report.turn)
    if report.refusal:
        state = await _with_list(unit, state)
    final = await run_lookups_after(report, apply_report(state, report), unit, desk)
    assert not isinstance(final, Decline)
    read_ahead(final, desk)
    _finish_turn(unit, stored, final)


@handlers
async def on_entry_changed(change: WaitlistChanged, unit: UnitOfWork, desks: Desks) -> None:
    entry, desk = change.entry, desks[change.entry.owner.tenant]
    unit.project(store.entries, entry, entry.revision)
    words = desk.wording(entry.language, unit.now.astimezone(desk.tenant.timezone))
    if notice := announce_entry(change, words):
        unit.emit(notice)
    if change.turn:
        stored = await unit.load(store.dialogues, change.conversation_id)
        _finish_turn(unit, stored, tell_left(_turn_state(unit, desk, stored, change.turn), entry))


@handlers
async def on_visit_changed(event: VisitChanged, unit: UnitOfWork, desks: Desks) -> None:
    desk = desks[event.owner.tenant]
    stored = await unit.load(store.dialogues, event.conversation_id)
    dialogue = stored or _new_dialogue(desk, event.conversation_id, event.owner)
    known = None
    if not event.clinic_cancelled:
        with suppress(HospitalUnavailable):
            known = await desk.hospital.appointments(event.booking.patient_binding_id)
    _record(unit, stored, apply_visit_change(_state(unit, desk, dialogue), event, known))


@handlers
async def on_closed(event: ConversationClosed, unit: UnitOfWork, desks: Desks) -> None:
    desk = desks[event.owner.tenant]
    stored = await unit.load(store.dialogues, event.conversation_id)
    # Saved even if new: a turn may still be on its way here through the router.
    dialogue = stored or _new_dialogue(desk, event.conversation_id, event.owner)
    _record(unit, stored, close_dialogue(_state(unit, desk, dialogue)))


@handlers
async def on_visit_due(timer: VisitDue, unit: UnitOfWork, desks: Desks) -> None:
    dialogue = await unit.load(store.dialogues, timer.conversation_id)
    visit = dialogue.visit(timer.command_id) if dialogue else None
    if dialogue is None or visit is None or visit.changed or visit.starts_at <= unit.now:
        return
    desk = desks[dialogue.owner.tenant]
    try:
        appointments = await desk.hospital.appointments(visit.patient_id)
    except HospitalUnavailable:
        unit.schedule(timer, unit.now + REMINDER_RETRY)
        return
    _record(unit, dialogue, remind_of_visit(_state(unit, desk, dialogue), visit, appointments))


def _new_dialogue(desk: Desk, conversation_id: str, owner: Owner) -> Dialogue:
    return Dialogue(conversation_id=conversation_id, owner=owner, language=desk.tenant.language)


def _state(unit: UnitOfWork, desk: Desk, dialogue: Dialogue) -> DialogueState:
    now = unit.now.astimezone(desk.tenant.timezone)
    words = desk.wording(dialogue.language, now)
    return DialogueState(dialogue=dialogue, now=now, limits=desk.tenant.booking, words=words)


def _turn_state(unit: UnitOfWork, desk: Desk, stored: Dialogue | None, turn: Turn) -> TurnState:
    dialogue = stored or _new_dialogue(desk, turn.conversation_id, turn.owner)
    if dialogue.language != turn.language:
        dialogue = dialogue.but(language=turn.language)
    now = unit.now.astimezone(desk.tenant.timezone)
    return TurnState(
        dialogue=dialogue,
        now=now,
        limits=desk.tenant.booking,
        words=desk.wording(turn.language, now, voice=turn.scene.voice),
        turn=turn,
        new_id=new_id,
        has_extra_slots=desk.has_extra_slots,
    )


async def _with_list(unit: UnitOfWork, state: TurnState) -> TurnState:
    """Load the latest list. Its key comes from the dialogue, so only its owner can reach it."""
    listing = state.dialogue.listing
    if listing and listing.task_id and listing.expires_at > state.now:
        return state.but(snapshot=await unit.load(store.snapshots, listing.snapshot_id))
    return state


def _finish_turn(unit: UnitOfWork, stored: Dialogue | None, final: Answer | Forward) -> None:
    state = emit_reply(final) if isinstance(final, Answer) else final.state.emit(final.request)
    if state.snapshot and state.is_snapshot_new:
        unit.project(store.snapshots, state.snapshot, version=1)
    _record(unit, stored, state)


def _record(unit: UnitOfWork, stored: Dialogue | None, state: DialogueState) -> None:
    if state.dialogue is not stored:
        unit.save(store.dialogues, state.dialogue)
    unit.emit(*state.events)
    for timer, due in state.timers:
        unit.schedule(timer, due)

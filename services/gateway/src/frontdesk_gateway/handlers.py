"""What arrives on the `replies` topic."""

from collections.abc import Callable

from prometheus_client import Counter

from frontdesk_events.base import ConversationEvent, new_id
from frontdesk_events.commands import CommandsChanged
from frontdesk_events.replies import (
    CardReady,
    NoteChanged,
    NoticeRaised,
    Reply,
    TurnLost,
    TurnSplit,
    Update,
)
from frontdesk_gateway import store
from frontdesk_gateway.desk import Desk
from frontdesk_gateway.domain.add_notice import (
    Noticeboard,
    add_notice,
    notice_stream,
    public_notice,
)
from frontdesk_gateway.domain.advance_queue import advance_queue
from frontdesk_gateway.domain.apply_card import apply_card
from frontdesk_gateway.domain.apply_reply import apply_loss, apply_reply, apply_split
from frontdesk_gateway.domain.apply_update import apply_update
from frontdesk_gateway.domain.calls.call import CallDue
from frontdesk_gateway.domain.calls.lapse import lapse
from frontdesk_gateway.domain.calls.serve_patient import serve_patient
from frontdesk_gateway.domain.close_conversation import close
from frontdesk_gateway.domain.conversation import Change, Conversation, IdleDue, QueueDue
from frontdesk_gateway.domain.push import expiry, push_of
from frontdesk_gateway.operations.answered import note_if_answered
from frontdesk_gateway.pushes.store import pushes
from frontdesk_messaging.handlers import Handlers
from frontdesk_messaging.unit_of_work import UnitOfWork

handlers: Handlers[Desk] = Handlers()

CARDS_DROPPED = Counter("frontdesk_cards_dropped", "Cards that came after a later reply.")


async def _apply(
    event: ConversationEvent,
    unit: UnitOfWork,
    desk: Desk,
    rule: Callable[[Conversation], Change | None],
) -> Conversation | None:
    """Applies `rule`, and returns the conversation from before it, or None if that was erased."""
    conversation = await unit.load(store.conversations, event.conversation_id)
    change = rule(conversation) if conversation else None
    if conversation and change and change.conversation is not conversation:
        await desk.record(unit, conversation, change)
        note_if_answered(unit, desk.turns, conversation, change)
    return conversation


@handlers
async def store_reply(reply: Reply, unit: UnitOfWork, desk: Desk) -> None:
    def rule(conversation: Conversation) -> Change | None:
        if reply.call is None:
            return apply_reply(conversation, reply, unit.now)
        context = desk.call_context(conversation.owner, unit.now)
        return apply_reply(*serve_patient(conversation, reply, context, new_id("call")), unit.now)

    before = await _apply(reply, unit, desk, rule)
    if before is None:
        return
    if reply.saved:
        for note in reply.notes or ():
            owned = store.OwnedNote(user_key=before.owner.user_key, note=note)
            unit.project(store.notes, owned, note.version)


@handlers
async def queue_acts(split: TurnSplit, unit: UnitOfWork, desk: Desk) -> None:
    await _apply(split, unit, desk, lambda c: apply_split(c, split, unit.now))


@handlers
async def store_loss(loss: TurnLost, unit: UnitOfWork, desk: Desk) -> None:
    await _apply(loss, unit, desk, lambda c: apply_loss(c, loss, unit.now))


@handlers
async def store_update(update: Update, unit: UnitOfWork, desk: Desk) -> None:
    await _apply(update, unit, desk, lambda c: apply_update(c, update))


@handlers
async def store_card(card: CardReady, unit: UnitOfWork, desk: Desk) -> None:
    await _apply(card, unit, desk, lambda c: apply_card(c, card))
    if unit.is_empty:
        CARDS_DROPPED.inc()


@handlers
async def start_queued_turn(timer: QueueDue, unit: UnitOfWork, desk: Desk) -> None:
    def rule(conversation: Conversation) -> Change:
        # The timer ran on Postgres's clock, which may be a little ahead of ours.
        return advance_queue(conversation, max(unit.now, timer.deadline))

    await _apply(timer, unit, desk, rule)


@handlers
async def close_if_idle(timer: IdleDue, unit: UnitOfWork, desk: Desk) -> None:
    conversation = await unit.load(store.conversations, timer.conversation_id)
    if conversation and (idle_at := conversation.idle_at):
        if idle_at <= unit.now:
            await desk.record(unit, conversation, close(conversation))
        else:
            unit.schedule(timer, idle_at)


@handlers
async def lapse_call(timer: CallDue, unit: UnitOfWork, desk: Desk) -> None:
    await _apply(timer, unit, desk, lambda c: lapse(c, timer, desk.call_context(c.owner, unit.now)))


@handlers
async def project_commands(event: CommandsChanged, unit: UnitOfWork, desk: Desk) -> None:
    for record in event.records:
        unit.project(store.commands, record, record.revision)


@handlers
async def project_note(event: NoteChanged, unit: UnitOfWork, desk: Desk) -> None:
    owned = store.OwnedNote(user_key=event.owner.user_key, note=event.note)
    unit.project(store.notes, owned, event.note.version)


@handlers
async def post_notice(notice: NoticeRaised, unit: UnitOfWork, desk: Desk) -> None:
    notice, notice_id = notice.but(expires_at=expiry(notice, unit.now)), new_id("ntc")
    user_key = notice.owner.user_key
    board = await unit.load(store.noticeboards, notice_stream(user_key))
    board, entry = add_notice(board or Noticeboard(user_key=user_key), notice, unit.now)
    unit.save(store.noticeboards, board)
    desk.add_entry(unit, entry)
    unit.emit(public_notice(notice, notice_id, unit.now))
    if pusher := desk.pushers.get((notice.owner.tenant, notice.owner.partner)):
        push = push_of(notice, notice_id, board.last_event_id, unit.now, with_text=pusher.with_text)
        unit.append(pushes, push)
        unit.after_commit(pusher.wake)

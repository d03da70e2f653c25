"""Receives a turn: checks its key and the limits, and commits it with its outbox row."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from frontdesk_events.base import Language, new_id
from frontdesk_events.commands import ConfirmationTurnedAway
from frontdesk_events.errors import ErrorCode, Reason
from frontdesk_events.identity import Scene
from frontdesk_events.interactions import CommandInteraction
from frontdesk_events.turns import Turn
from frontdesk_gateway import store
from frontdesk_gateway.desk import Desk
from frontdesk_gateway.domain.accept_turn import accept_turn, answer_language
from frontdesk_gateway.domain.conversation import Conversation, IdleDue
from frontdesk_gateway.domain.guests import Kiosk
from frontdesk_gateway.domain.masked_names import shown_patients
from frontdesk_gateway.domain.refusal import Refusal
from frontdesk_gateway.domain.turn_request import TurnRequest
from frontdesk_messaging.fair_share import Sender
from frontdesk_messaging.unit_of_work import UnitOfWork
from frontdesk_service.tenants import Tenant
from frontdesk_service.tokens import Principal
from frontdesk_service.tracing import span

_AUDITED = {
    ErrorCode.NOT_FOUND: Reason.NOT_FOUND,
    ErrorCode.CONVERSATION_CLOSED: Reason.CONVERSATION_CLOSED,
}


@dataclass(frozen=True, slots=True)
class TurnReceipt:
    """The few fields that a turn's stream needs, so that it does not keep the conversation."""

    conversation_id: str
    turn_id: str
    language: Language
    queued: bool
    after_event_id: int
    last_event_id: int

    @classmethod
    def of(cls, conversation: Conversation, turn_id: str, after_event_id: int) -> Self:
        return cls(
            conversation.conversation_id,
            turn_id,
            conversation.language,
            any(turn.turn_id == turn_id for turn in conversation.queue),
            after_event_id,
            conversation.last_event_id,
        )


def keyed_turn_id(user_key: str, key: str) -> str:
    return f"turn_{_digest(f'{user_key} {key}')}"


async def receive_turn(
    desk: Desk, principal: Principal, request: TurnRequest, key: str | None
) -> TurnReceipt:
    """Accept the turn, or find the one that was accepted under the same key."""
    owner = principal.owner
    desk.admission.check_database()
    turn_id = new_id("turn") if key is None else keyed_turn_id(owner.user_key, key)
    if key is not None and (earlier := await _find_keyed_turn(desk, principal, request, turn_id)):
        return earlier
    # Whether words confirm something is known only once the conversation is loaded.
    desk.admission.check_room(owner, confirming=request.conversation_id is not None)
    try:
        with span("gateway turn"):
            receipt = await _accept(desk, principal, request, turn_id, keyed=key is not None)
    except Refusal as refusal:
        await _audit_if_confirmation(desk, principal, request, refusal)
        raise
    receipt = receipt or await _find_keyed_turn(desk, principal, request, turn_id)
    if receipt is None:
        raise Refusal(ErrorCode.IDEMPOTENCY_KEY_REUSED, "The turn with this key has been erased.")
    return receipt


async def _accept(
    desk: Desk, principal: Principal, request: TurnRequest, turn_id: str, *, keyed: bool
) -> TurnReceipt | None:
    tenant = desk.config.tenants[principal.owner.tenant]
    scene = desk.scene_of(principal)
    conversation_id = request.conversation_id or new_id("conv")
    receipt = None

    async def fill_unit(unit: UnitOfWork) -> None:
        nonlocal receipt
        unit.sender = Sender(principal.owner.tenant, principal.owner.user_key)
        if request.conversation_id:
            stored = await unit.load(store.conversations, conversation_id)
            before = await desk.owned(stored, principal)
            desk.admission.check_room(principal.owner, confirming=before.awaits_confirmation)
        else:
            before = _start(conversation_id, principal, tenant, scene, unit.now)
            if principal.guest:
                await _take_kiosk(unit, principal.owner.user_key, conversation_id)
            if before.idle_at:
                unit.schedule(IdleDue(conversation_id=conversation_id), before.idle_at)
        turn = _turn(turn_id, request, before, principal, tenant, scene, unit.now)
        change = accept_turn(before, turn, request.seen_event_id or 0)
        await desk.record(unit, before, change)
        receipt = TurnReceipt.of(change.conversation, turn_id, before.last_event_id)
        if keyed:
            keyed_turn = store.KeyedTurn(
                turn_id=turn_id,
                conversation_id=conversation_id,
                user_key=before.owner.user_key,
                digest=_digest(request.model_dump_json()),
                after_event_id=before.last_event_id,
            )
            unit.append(store.keyed_turns, keyed_turn)

    try:
        is_first = await desk.write(turn_id, conversation_id, fill_unit)
    except Refusal as refusal:
        if refusal.code is not ErrorCode.UNAVAILABLE or receipt is None or keyed:
            raise
        # The commit was sent and may yet land. With no key, sending it again could write twice.
        detail = f"The turn may have been accepted. Read {conversation_id} before repeating it."
        raise Refusal(ErrorCode.OUTCOME_UNKNOWN, detail) from None
    return receipt if is_first else None


async def _take_kiosk(unit: UnitOfWork, user_key: str, conversation_id: str) -> None:
    await unit.load(store.kiosks, user_key)
    unit.save(store.kiosks, Kiosk(user_key=user_key, conversation_id=conversation_id))


async def _find_keyed_turn(
    desk: Desk, principal: Principal, request: TurnRequest, turn_id: str
) -> TurnReceipt | None:
    earlier = await desk.reader.get(store.keyed_turns, turn_id)
    if earlier is None:
        return None
    if earlier.digest != _digest(request.model_dump_json()):
        detail = "This Idempotency-Key was used with a different body."
        raise Refusal(ErrorCode.IDEMPOTENCY_KEY_REUSED, detail)
    conversation = await desk.conversation_of(principal, earlier.conversation_id)
    return TurnReceipt.of(conversation, turn_id, earlier.after_event_id)


async def _audit_if_confirmation(
    desk: Desk, principal: Principal, request: TurnRequest, refusal: Refusal
) -> None:
    tap, reason = request.interaction, _AUDITED.get(refusal.code)
    if reason and isinstance(tap, CommandInteraction) and tap.type == "CONFIRM_COMMAND":
        await desk.post(
            ConfirmationTurnedAway(command_id=tap.command_id, by=principal.owner, reason=reason)
        )


def _start(
    conversation_id: str, principal: Principal, tenant: Tenant, scene: Scene, now: datetime
) -> Conversation:
    owner = principal.owner
    return Conversation(
        conversation_id=conversation_id,
        owner=owner.but(user=new_id("guest")) if principal.guest else owner,
        language=tenant.language,
        last_active=now,
        idle_seconds=scene.idle_seconds,
    )


def _turn(
    turn_id: str,
    request: TurnRequest,
    conversation: Conversation,
    principal: Principal,
    tenant: Tenant,
    scene: Scene,
    now: datetime,
) -> Turn:
    if (request.seen_event_id or 0) > conversation.last_event_id:
        detail = f"seenEventId is past the last event, which is {conversation.last_event_id}."
        raise Refusal(ErrorCode.INVALID_REQUEST, detail)
    return Turn(
        turn_id=turn_id,
        conversation_id=conversation.conversation_id,
        owner=conversation.owner,
        guest=principal.guest,
        patients=shown_patients(principal.patients, scene),
        full_labels=tuple(each.label for each in principal.patients) if scene.is_masked else (),
        scene_name=principal.scene,
        scene=scene,
        language=request.language or answer_language(request.text or "", conversation),
        now=now.astimezone(tenant.timezone),
        text=request.text and request.text.strip(),
        interaction=request.interaction,
        shown=conversation.shown(request.seen_event_id),
    )


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]

"""The dependencies that the gateway's endpoints and handlers share."""

import asyncio
from collections.abc import Iterable
from contextlib import nullcontext
from datetime import UTC, datetime, timedelta
from functools import lru_cache, partial

from frontdesk_events.base import Event, new_id
from frontdesk_events.calls import LookupKind, StaffLookedUp
from frontdesk_events.errors import ErrorCode
from frontdesk_events.identity import Owner, Scene
from frontdesk_events.turns import ConversationClosed, TurnAccepted, TurnRouted
from frontdesk_gateway import store
from frontdesk_gateway.admission import Admission
from frontdesk_gateway.attendance import Attendance
from frontdesk_gateway.domain.calls.call import CallContext, CallDue
from frontdesk_gateway.domain.calls.record import changed_record, public_call
from frontdesk_gateway.domain.calls.taps import own_reply
from frontdesk_gateway.domain.conversation import Change, Conversation, QueueDue
from frontdesk_gateway.domain.guests import with_idle_limit
from frontdesk_gateway.domain.refusal import Refusal, not_found
from frontdesk_gateway.domain.stream_events import Entry
from frontdesk_gateway.operations.turn_log import TurnLog
from frontdesk_gateway.pushes.pusher import start_pushers
from frontdesk_gateway.session_cache import EXCHANGES, SessionCache
from frontdesk_gateway.streams.hub import Hub
from frontdesk_messaging.database import DatabaseUnavailable
from frontdesk_messaging.runner import Work
from frontdesk_messaging.service import Service
from frontdesk_messaging.unit_of_work import UnitOfWork
from frontdesk_service.logos import read_logo
from frontdesk_service.settings import secret
from frontdesk_service.tokens import Principal, TokenKeys
from frontdesk_service.tracing import span

WRITE_SECONDS = 8
SILENT_DATABASE_SECONDS = 4


class Desk:
    def __init__(self, service: Service) -> None:
        self.service = service
        self.config = service.config
        self.reader = service.reader
        self.hub = Hub(service)
        self.attendance = Attendance(service.redis)
        self.sessions = SessionCache(service.redis, service.reader)
        self.turns = TurnLog(service.redis)
        self.admission = Admission(service.config.limits, len(service.config.tenants))
        self.token_keys = TokenKeys.from_environment()
        self.verify_token = lru_cache(maxsize=8192)(self.token_keys.verify)
        self.partner_keys = {
            f"{tenant_name}/{name}": [secret(variable) for variable in partner.key_envs]
            for tenant_name, tenant in service.config.tenants.items()
            for name, partner in tenant.partners.items()
        }
        self.logos = {
            name: read_logo(tenant.logo)
            for name, tenant in service.config.tenants.items()
            if tenant.logo
        }
        self.pushers = start_pushers(service)
        service.process.every(1, self._measure_backlog)

    async def write(self, inbox_id: str, key: str, fill_unit: Work) -> bool:
        """Commits a unit of work for an HTTP request. False if `inbox_id` was used before."""
        runner = self.service.runner
        try:
            async with asyncio.timeout(WRITE_SECONDS), runner.in_order(key):
                return await runner.run(inbox_id, fill_unit)
        except TimeoutError:
            detail = "The database did not answer. Send the same request again, with the same key."
            raise Refusal(ErrorCode.UNAVAILABLE, detail, retry_after=2) from None

    async def post(self, event: Event) -> None:
        async def fill_unit(unit: UnitOfWork) -> None:
            unit.emit(event)

        await self.write(new_id("req"), event.key, fill_unit)

    def scene_of(self, principal: Principal) -> Scene:
        scene = self.config.tenants[principal.owner.tenant].scenes[principal.scene]
        return with_idle_limit(scene) if principal.guest else scene

    def has_stand_in(self, tenant_name: str) -> bool:
        """Only under `frontdesk up`, for a tenant whose hospital is that stack's sandbox."""
        tenant = self.config.tenants[tenant_name]
        return (
            not tenant.sign_in_url
            and tenant.hospital.url == self.service.settings.local_sandbox_url
        )

    async def conversation_of(self, principal: Principal, conversation_id: str) -> Conversation:
        conversation = await self.reader.get(store.conversations, conversation_id)
        return await self.owned(conversation, principal)

    async def owned(self, conversation: Conversation | None, principal: Principal) -> Conversation:
        if conversation and principal.guest:
            kiosk = await self.reader.get(store.kiosks, principal.owner.user_key)
            if kiosk and kiosk.opens(conversation):
                return conversation
        elif conversation and conversation.belongs_to(principal):
            return conversation
        raise not_found("conversation")

    async def record(self, unit: UnitOfWork, before: Conversation, change: Change) -> None:
        """Adds a change's rows, events and timer to the unit of work."""
        conversation, entry = change.conversation, change.entry
        exchange = entry.exchange if entry else None
        unit.save(store.conversations, conversation)
        if entry:
            self.add_entry(unit, entry)
            if exchange:
                unit.after_commit(partial(self.sessions.add, entry, conversation.replies, exchange))
        if turn := change.dispatch:
            if turn.text and self.config.tenants[turn.owner.tenant].engine.kind != "builtin":
                history = (*await self.sessions.recent(before), *([exchange] if exchange else []))
                turn = turn.but(history=history[-EXCHANGES:])
            # A queued turn gets its own trace, not that of the reply or timer that starts it.
            with span("gateway queued turn", "") if before.queue else nullcontext():
                # A tap must not overtake an earlier turn that the router still holds.
                direct = None if conversation.overdue else TurnRouted.of_tap(turn)
                unit.emit(own_reply(turn) or direct or TurnAccepted(turn=turn))
        if conversation.closed and not before.closed:
            unit.emit(
                ConversationClosed(
                    conversation_id=conversation.conversation_id, owner=conversation.owner
                )
            )
        if due := change.queue_due:
            unit.schedule(QueueDue(conversation_id=conversation.conversation_id, deadline=due), due)
        _record_call(unit, before, conversation)

    def call_context(self, owner: Owner, now: datetime) -> CallContext:
        tenant = self.config.tenants[owner.tenant]
        return CallContext(
            now=now,
            wait=timedelta(seconds=tenant.calls.wait_seconds),
            hold=timedelta(seconds=tenant.calls.hold_seconds),
            staffed_desk=tenant.help_desk,
            is_attended=self.attendance.includes(store.project_of(owner)),
        )

    async def audit_lookup(
        self, staff: Owner, kind: LookupKind, shown: Iterable[str], patient_ids: Iterable[str]
    ) -> None:
        """Call it before answering, so that nothing is shown without its record."""
        await self.post(
            StaffLookedUp(
                lookup_id=new_id("look"),
                kind=kind,
                staff=staff,
                at=datetime.now(UTC),
                shown=tuple(shown),
                patient_binding_ids=tuple(sorted(set(patient_ids))),
            )
        )

    def add_entry(self, unit: UnitOfWork, entry: Entry) -> None:
        unit.append(store.entries, entry)
        unit.after_commit(partial(self.hub.announce, entry))

    async def _measure_backlog(self) -> None:
        at_most = 2 * self.config.limits.outbox_backlog
        try:
            async with asyncio.timeout(SILENT_DATABASE_SECONDS):
                self.admission.backlog = await store.outbox_backlog(self.service.database, at_most)
        except (DatabaseUnavailable, TimeoutError):
            self.admission.backlog = None


def _record_call(unit: UnitOfWork, before: Conversation, after: Conversation) -> None:
    if (record := changed_record(before, after)) is None:
        return
    unit.project(store.calls, record, record.version)
    if event := public_call(before, after, unit.now):
        unit.emit(event)
    if (due := record.call.due_at) and not (before.call and before.call.due_at == due):
        unit.schedule(CallDue(conversation_id=after.conversation_id, due_at=due), due)

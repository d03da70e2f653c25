"""What arrives on the `skill.quick-note` topic."""

from itertools import repeat

from frontdesk_events.base import new_id
from frontdesk_events.turns import TurnRouted
from frontdesk_messaging.handlers import Handlers
from frontdesk_messaging.service import Service
from frontdesk_messaging.unit import UnitOfWork
from frontdesk_notes import store
from frontdesk_notes.taking import take
from frontdesk_notes.understanding import read_notes
from frontdesk_notes.wording import Wording

handlers: Handlers[Service] = Handlers()


@handlers
async def answer_turn(event: TurnRouted, unit: UnitOfWork, service: Service) -> None:
    if event.offered:
        unit.emit(event.declined())
        return
    tenant = service.config.tenants[event.turn.owner.tenant]
    turn = event.turn.but(now=event.turn.now.astimezone(tenant.timezone))
    say = Wording(turn.language, tenant.reply_style, turn.now, turn.scene.voice)
    outcome = take(
        turn, read_notes(turn.text or "", turn.now), (), map(new_id, repeat("note")), say
    )
    if outcome.written:
        service.show_progress(turn, stage="validating")
        service.show_progress(turn, stage="saving")
    for note in outcome.written:
        unit.save(store.notes, note)
    unit.emit(outcome.reply(turn))

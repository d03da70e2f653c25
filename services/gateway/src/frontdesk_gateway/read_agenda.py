"""Loads one page of a user's agenda from the read models."""

import asyncio
from datetime import date, datetime

from frontdesk_gateway import store
from frontdesk_gateway.desk import Desk
from frontdesk_gateway.domain.build_agenda import Agenda, build_agenda, midnight, position
from frontdesk_gateway.domain.masked_names import shown_patients
from frontdesk_gateway.domain.visit import visits_of
from frontdesk_gateway.read_notes import read_notes
from frontdesk_service.tokens import Principal

_EARLIER_SERIES = "user_key = $1 AND position <= $2 AND body #>> '{note,repeat}' IS NOT NULL"


async def read_agenda(
    desk: Desk, principal: Principal, first_day: date | None, cursor: str | None, count: int
) -> Agenda:
    reader, user_key = desk.reader, principal.owner.user_key
    now = datetime.now(desk.config.tenants[principal.owner.tenant].timezone)
    after = cursor or position(midnight(first_day or now.date(), now.tzinfo))
    # No note comes before its due time, so those due after these cannot be on the page.
    coming = await read_notes(desk, user_key, after, count + 1)
    series = await reader.find(store.notes, _EARLIER_SERIES, user_key, after)
    visits = visits_of(principal, await store.bookings_from(reader, user_key, after))
    if (scene := desk.scene_of(principal)).is_masked:
        labels = {each.id: each.label for each in shown_patients(principal.patients, scene)}
        visits = [
            v.but(summary=v.summary.but(patient=labels[v.patient_binding_id])) for v in visits
        ]
    # A note that moved between the two queries is in both.
    notes = {owned.note.note_id: owned.note for owned in (*coming, *series)}
    # Thousands of series take long enough to hold up other people's turns.
    return await asyncio.to_thread(build_agenda, notes.values(), visits, after, count, now)

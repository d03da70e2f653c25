"""Lets a tenant's model add to the builtin reading of a search."""

from functools import partial

from frontdesk_hospital.reads import HospitalUnavailable
from frontdesk_hospital.tools import QUERY_SLOTS
from frontdesk_llm.consultation import Consultation
from frontdesk_messaging.unit_of_work import UnitOfWork
from frontdesk_registration.desk import Desk
from frontdesk_registration.domain.state import TurnState
from frontdesk_registration.domain.wanted import Wanted
from frontdesk_registration.model_tools import audit
from frontdesk_registration.model_tools.checks import catalog_for
from frontdesk_registration.model_tools.search_proposal import Search, leaves_a_gap
from frontdesk_registration.model_tools.tickets import Ticket
from frontdesk_registration.understanding import Cue, Reading


async def consult_model(
    state: TurnState, reading: Reading, desk: Desk, model: Consultation, unit: UnitOfWork
) -> tuple[TurnState, Reading]:
    turn, task = state.turn, state.dialogue.active
    # At a summary a changed search would free the hold, and no model may cause a write. With no
    # task, words of change are about a booking already made.
    is_change = reading.cues & {Cue.TO, Cue.CORRECTION}
    is_seeking = task.seeks_slot and not task.summary if task else not is_change
    if model.failure or not (is_seeking and leaves_a_gap(reading)):
        return state, reading
    owner = turn.owner
    ticket = Ticket(
        tenant=owner.tenant, turn_id=turn.turn_id, project=owner.project, scene=turn.scene_name
    )
    tools = catalog_for(desk.tenant, ticket)
    if QUERY_SLOTS.name not in tools.tools:
        return state, reading
    try:
        catalogue = await desk.catalogue()
    except HospitalUnavailable:
        return state, reading
    wanted = task.wanted if task and Cue.SECOND_TASK not in reading.cues else Wanted()
    search = Search(turn.text or "", turn.now, reading, wanted, catalogue, tools, ticket)
    calls_before = model.calls
    if desk.tenant.engine.kind == "fastgpt":
        proposal = await search.by_app(model, unit)
    else:
        proposal = await search.by_tool_call(model, partial(audit.record, unit))
    if model.calls > calls_before:
        state = state.but(catalog=tools.stamp)
    if proposal is None:
        return state, reading
    return state.but(tool_call_id=proposal.call_id), search.merged_with(proposal.query)

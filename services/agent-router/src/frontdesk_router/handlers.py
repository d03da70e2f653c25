"""What arrives on the `turns` topic."""

from dataclasses import dataclass

from prometheus_client import Counter

from frontdesk_events.registry import SKILLS
from frontdesk_events.replies import Reply, TurnSplit
from frontdesk_events.turns import Turn, TurnAccepted, TurnRouted, tap_route
from frontdesk_llm.consultation import Consultation
from frontdesk_llm.engines import Engines
from frontdesk_messaging.handlers import Handlers
from frontdesk_messaging.service import Service
from frontdesk_messaging.unit_of_work import UnitOfWork
from frontdesk_router import wording
from frontdesk_router.domain.alarm import Checked
from frontdesk_router.domain.route_turn import (
    UNHEARD,
    Route,
    Situation,
    offer_for_names,
    offer_to_fallback,
    route_turn,
)
from frontdesk_router.model_calls import small_talk
from frontdesk_router.second_opinion import NO_OPINION, second_opinion
from frontdesk_router.understanding import CHAT, EMERGENCY, Understanding
from frontdesk_router.urgency_check import check_turn
from frontdesk_service.long_text import read_aside

ROUTES = Counter("frontdesk_routes", "Route decisions, and what made them.", ["route", "source"])

# A model knows nothing of this hospital's staff, rooms or hours, and would make them up.
_OPEN_TO_A_MODEL = frozenset(
    {
        "greeting",
        "thanks",
        "goodbye",
        "identity",
        "abilities",
        "health_question",
        "other",
        "background",
        UNHEARD,
    }
)


@dataclass(frozen=True)
class Router:
    service: Service
    understandings: dict[str, Understanding]
    engines: Engines


handlers: Handlers[Router] = Handlers()
_NEED_SIGN_IN = {code for code, s in SKILLS.items() if not (s.skill and s.skill.serves_guests)}


@handlers
async def accept_turn(event: TurnAccepted, unit: UnitOfWork, router: Router) -> None:
    turn = event.turn
    understanding = router.understandings[turn.owner.tenant]
    model = router.engines.for_turn(turn)
    if turn.interaction:
        route = Route(tap_route(turn.interaction) or CHAT, "tap", entry="other")
    else:
        checked, opinion = Checked(), NO_OPINION
        chat_only = router.service.config.tenants[turn.owner.tenant].chat_only
        if turn.act is None and not event.declined_by:
            if model and not (chat_only or turn.to_staff):
                opinion = await second_opinion(model, turn, understanding)
                turn = model.noted_on(turn)
            turn, checked = await check_turn(turn, unit, understanding.urgency, opinion.suspected)
        if turn.to_staff and not checked.emergency:
            unit.emit(Reply.to(turn, "staff", "", call="tell"))
            return
        text, reader = turn.text or "", understanding.acts
        said = Situation(text, turn.focus, event.declined_by, checked, chat_only, turn.act)
        suggested = None if checked.emergency else opinion.route
        route = suggested or await read_aside(text, lambda: route_turn(said, reader))
        offer = offer_for_names(route, said, reader) or offer_to_fallback(route, said, reader)
        route = offer or route
    if len(route.acts) > 1:
        unit.emit(TurnSplit(conversation_id=turn.conversation_id, turn=turn, acts=route.acts))
    elif turn.guest and route.code in _NEED_SIGN_IN:
        unit.emit(_turn_guest_away(turn, route, event, router))
    elif route.code in SKILLS:
        if route.acts:
            turn = turn.but(text=route.acts[0].words, act=route.acts[0])
        unit.emit(
            TurnRouted(
                turn=turn,
                skill_topic=SKILLS[route.code].topic,
                route=route.code,
                source=route.source,
                offered=route.offered,
                declined_by=event.declined_by if route.offered else (),
            )
        )
    else:
        unit.emit(await _own_reply(turn, route, router, model))
        if model:
            unit.after_commit(model.count_turn)
    unit.after_commit(ROUTES.labels(route.code, route.source).inc)


def _turn_guest_away(
    turn: Turn, route: Route, event: TurnAccepted, router: Router
) -> TurnAccepted | Reply:
    if route.offered:
        # The skill has nothing of a guest's that the words could be about.
        turn = turn.but(text=route.acts[0].words, act=route.acts[0])
        return TurnAccepted(turn=turn, declined_by=(*event.declined_by, route.code))
    tenant = router.service.config.tenants[turn.owner.tenant]
    answer = wording.answer("sign_in", turn.language, tenant)
    return Reply.to(turn, route.code, answer, sign_in=True, aside=True)


async def _own_reply(turn: Turn, route: Route, router: Router, model: Consultation | None) -> Reply:
    tenant = router.service.config.tenants[turn.owner.tenant]
    answer = wording.answer(route.entry, turn.language, tenant)
    reply = Reply.to(turn, route.code, answer, awaiting=route.code == EMERGENCY)
    if route.code == EMERGENCY or route.entry == "ask_person":
        return reply.but(call="open")
    reply = reply.but(offers_person=route.entry == "ask.person", asked_about=route.asked_about)
    # A caution comes first, which streamed words would not allow.
    if model is None or turn.text is None or turn.caution or route.entry not in _OPEN_TO_A_MODEL:
        return reply

    def show(words: str) -> None:
        router.service.show_progress(turn, delta=words)

    shown, is_whole = await small_talk(model, turn, tenant, show)
    if not shown:
        return reply
    # What has streamed cannot be taken back, so the desk's own answer follows a broken one.
    words = shown if is_whole else f"{shown.rstrip()}\n{reply.answer}"
    return reply.but(answer=words.strip(), generated=True)

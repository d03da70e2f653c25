"""What arrives on the `turns` topic."""

from dataclasses import dataclass

from prometheus_client import Counter

from frontdesk_events.replies import Reply
from frontdesk_events.turns import RouteSource, Turn, TurnAccepted, TurnRouted
from frontdesk_llm.consultation import Consultation
from frontdesk_llm.engines import Engines
from frontdesk_messaging.handlers import Handlers
from frontdesk_messaging.service import Service
from frontdesk_messaging.unit import UnitOfWork
from frontdesk_router.answers import answer, is_small_talk, subject
from frontdesk_router.asking import control_code, small_talk
from frontdesk_router.routing import Route, by_code, by_rule
from frontdesk_router.understanding import Understanding

ROUTES = Counter("frontdesk_routes", "Route decisions, and what made them.", ["route", "source"])


@dataclass(frozen=True)
class Router:
    service: Service
    understandings: dict[str, Understanding]
    engines: Engines


handlers: Handlers[Router] = Handlers()


@handlers
async def route_turn(event: TurnAccepted, unit: UnitOfWork, router: Router) -> None:
    turn = event.turn
    tenant = router.service.config.tenants[turn.owner.tenant]
    understanding = router.understandings[turn.owner.tenant]
    model = router.engines.for_turn(turn)
    route = by_rule(event, understanding, tenant) or await _by_engine(turn, understanding, model)
    if isinstance(route, TurnRouted):
        unit.emit(route.but(model_calls=model.calls) if model else route)
    else:
        unit.emit(await _own_reply(turn, route.route, router, model))
        if model:
            unit.after_commit(model.count_turn)
    unit.after_commit(ROUTES.labels(route.route, route.source).inc)


async def _by_engine(turn: Turn, understanding: Understanding, model: Consultation | None) -> Route:
    text = turn.text or ""
    if model and (code := await control_code(model, text, understanding)):
        return by_code(turn, code, "model", understanding)
    source: RouteSource = "fallback" if model else "builtin"
    return by_code(turn, understanding.classify(text), source, understanding)


async def _own_reply(turn: Turn, route: str, router: Router, model: Consultation | None) -> Reply:
    tenant = router.service.config.tenants[turn.owner.tenant]
    route, entry = subject(turn, route, router.understandings[turn.owner.tenant])
    reply = answer(turn, route, entry, tenant)
    if model is None or not is_small_talk(turn, entry):
        return reply

    def show(words: str) -> None:
        router.service.show_progress(turn, delta=words)

    shown, is_whole = await small_talk(model, turn, tenant, show)
    if not shown:
        return reply
    # What has streamed cannot be taken back, so the desk's own answer follows a broken one.
    words = shown if is_whole else f"{shown.rstrip()}\n{reply.answer}"
    return reply.but(answer=words.strip(), generated=True)

"""What arrives on the `turns` topic."""

from dataclasses import dataclass

from prometheus_client import Counter

from frontdesk_events.turns import TurnAccepted, TurnRouted
from frontdesk_messaging.handlers import Handlers
from frontdesk_messaging.service import Service
from frontdesk_messaging.unit import UnitOfWork
from frontdesk_router.answers import answer
from frontdesk_router.routing import by_code, by_rule
from frontdesk_router.understanding import Understanding

ROUTES = Counter("frontdesk_routes", "Route decisions, and what made them.", ["route", "source"])


@dataclass(frozen=True)
class Router:
    service: Service
    understandings: dict[str, Understanding]


handlers: Handlers[Router] = Handlers()


@handlers
async def route_turn(event: TurnAccepted, unit: UnitOfWork, router: Router) -> None:
    turn = event.turn
    tenant = router.service.config.tenants[turn.owner.tenant]
    understanding = router.understandings[turn.owner.tenant]
    route = by_rule(event, understanding, tenant) or by_code(
        turn, understanding.classify(turn.text or ""), "builtin", understanding
    )
    if isinstance(route, TurnRouted):
        unit.emit(route)
    else:
        unit.emit(answer(turn, route.route, understanding, tenant))
    unit.after_commit(ROUTES.labels(route.route, route.source).inc)

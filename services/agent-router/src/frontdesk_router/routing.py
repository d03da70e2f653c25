"""Who answers a turn."""

from dataclasses import dataclass

from frontdesk_events.turns import RouteSource, Turn, TurnAccepted, TurnRouted
from frontdesk_router.understanding import CHAT, EMERGENCY, Skill, Understanding
from frontdesk_service.tenants import Tenant


@dataclass(frozen=True, slots=True)
class OwnAnswer:
    """The router answers by itself: an emergency, small talk, or a question back."""

    route: str
    source: RouteSource


Route = TurnRouted | OwnAnswer


def by_rule(event: TurnAccepted, understanding: Understanding, tenant: Tenant) -> Route | None:
    """What needs no model. None leaves the turn to the tenant's engine."""
    turn, text = event.turn, event.turn.text or ""
    if turn.interaction:
        owner = understanding.owner(turn.interaction.type)
        return _hand(turn, owner, "tap") if owner else OwnAnswer(CHAT, "tap")
    if not event.declined_by:
        if understanding.emergency(text) and not understanding.says_not_urgent(text):
            return OwnAnswer(EMERGENCY, "rule")
        if start := understanding.started(text):
            return _hand(turn.but(text=start.text), start.skill, "rule")
    if offer := _offer(event, understanding, tenant):
        return offer
    return OwnAnswer(CHAT, "rule") if tenant.chat_only else None


def by_code(turn: Turn, code: str, source: RouteSource, understanding: Understanding) -> Route:
    skill = understanding.skills.get(code)
    return _hand(turn, skill, source) if skill else OwnAnswer(code, source)


def _offer(event: TurnAccepted, understanding: Understanding, tenant: Tenant) -> Route | None:
    """The skill that spoke last, then the one with the latest task, may claim a plain answer."""
    turn, text = event.turn, event.turn.text or ""
    claims = [
        understanding.skills[route]
        for route in dict.fromkeys((turn.focus.awaiting, turn.focus.task_route))
        if route in understanding.skills and route not in event.declined_by
    ]
    if claims and (asked_for := understanding.triggered(text)):
        claims = [skill for skill in claims if skill is asked_for]
    if not claims:
        return None
    skill = claims[0]
    routes_itself = tenant.engine.kind == "builtin" and not tenant.chat_only
    if routes_itself and len(claims) == 1 and understanding.classify(text) == skill.route:
        # Declining would only bring the turn back to the same skill.
        return _hand(turn, skill, "builtin")
    return _hand(turn, skill, "focus").but(offered=True, declined_by=event.declined_by)


def _hand(turn: Turn, skill: Skill, source: RouteSource) -> TurnRouted:
    return TurnRouted(turn=turn, skill_topic=skill.topic, route=skill.route, source=source)

"""The router's own replies, worded from `wording.toml`."""

import tomllib
from importlib.resources import files

from frontdesk_events.base import Language
from frontdesk_events.replies import Reply
from frontdesk_events.turns import Turn
from frontdesk_router.understanding import CHAT, EMERGENCY, SELF_HARM, UNSURE, Topic, Understanding
from frontdesk_service.tenants import Tenant

_WORDING = tomllib.loads(files(__package__).joinpath("wording.toml").read_text("utf-8"))
# A model knows nothing of this hospital's staff, rooms or hours, and would make them up.
_OPEN_TO_A_MODEL = frozenset(Topic) - {Topic.HUMAN, Topic.WHERE_OR_HOURS} | {"unheard"}


def subject(turn: Turn, route: str, understanding: Understanding) -> tuple[str, str]:
    """The route to report, and the entry of the wording that answers the turn."""
    text = turn.text or ""
    if route == EMERGENCY:
        return route, "self_harm" if understanding.emergency(text) == SELF_HARM else "emergency"
    if turn.focus.awaiting == EMERGENCY and understanding.says_not_urgent(text):
        return CHAT, "not_urgent"
    topic = UNSURE if route == UNSURE else understanding.small_talk(text)
    return route, "unheard" if turn.focus.task and topic in (UNSURE, Topic.OTHER) else topic


def is_small_talk(turn: Turn, entry: str) -> bool:
    return turn.text is not None and entry in _OPEN_TO_A_MODEL


def answer(turn: Turn, route: str, entry: str, tenant: Tenant) -> Reply:
    language = turn.language
    words = _WORDING[entry][language].format(
        desk=tenant.staffed_desk[language], examples=examples(tenant, language)
    )
    if tenant.chat_only and entry == Topic.HEALTH_QUESTION:
        words += f"\n{examples(tenant, language)}"
    return Reply.to(turn, route, words, awaiting=route == EMERGENCY)


def examples(tenant: Tenant, language: Language) -> str:
    return str(_WORDING["examples_by_hand" if tenant.chat_only else "examples"][language])

"""The router's own replies, worded from `wording.toml`."""

import tomllib
from importlib.resources import files

from frontdesk_events.replies import Reply
from frontdesk_events.turns import Turn
from frontdesk_router.understanding import CHAT, EMERGENCY, SELF_HARM, UNSURE, Understanding
from frontdesk_service.tenants import Tenant

_WORDING = tomllib.loads(files(__package__).joinpath("wording.toml").read_text("utf-8"))


def answer(turn: Turn, route: str, understanding: Understanding, tenant: Tenant) -> Reply:
    text, language = turn.text or "", turn.language
    if route == EMERGENCY:
        entry = "self_harm" if understanding.emergency(text) == SELF_HARM else "emergency"
    elif turn.focus.awaiting == EMERGENCY and understanding.says_not_urgent(text):
        route, entry = CHAT, "not_urgent"
    else:
        entry = UNSURE if route == UNSURE else understanding.small_talk(text)
    examples = _WORDING["examples_by_hand" if tenant.chat_only else "examples"][language]
    words = _WORDING[entry][language].format(desk=tenant.staffed_desk[language], examples=examples)
    return Reply.to(turn, route, words, awaiting=route == EMERGENCY)

"""What chat clients ask for by themselves: titles, tags, follow-ups and connection checks.

Such a request quotes the person's words, so taking it as a turn could repeat a write.
"""

import json
import re
from collections.abc import Sequence

from frontdesk_events.base import Language
from frontdesk_gateway.chat_clients import wording
from frontdesk_gateway.chat_clients.history import ChatMessage
from frontdesk_language.text import normalise

_TEMPLATE = re.compile(r'^\s*### task:|<chat_history>|^\s*\[\s*\{\s*"role"\s*:')
# Other clients word a job freely, but name a verb, a product and the conversation.
_WORDED = (
    re.compile(
        r"\b(?:generate|create|suggest|summari[sz]e|write|provide|give)\b|生成|总结|概括|返回"
    ),
    re.compile(r"\b(?:titles?|tags|topic|follow-?ups?)\b|标题|主题|标签|追问"),
    re.compile(r"\b(?:conversation|chat)\b|对话|会话|聊天|这句话"),
)
_TITLE = re.compile(r"\ba (?:\w+,? ){0,3}title\b|标题")
_FOR_THE_DESK = re.compile(r"^\s*/|remind me|提醒我|帮我记|记一下")
_READ_CHARACTERS = 20_000


def is_job(messages: Sequence[ChatMessage], *, streamed: bool) -> bool:
    if [(m.role, m.text) for m in messages] == [("system", "test"), ("user", "hi")]:
        return True
    last = _folded(messages[-1])
    if _TEMPLATE.search(last) or _quotes_a_chat(last):
        return True
    if _is_worded_as_one(last) and not _FOR_THE_DESK.search(last[:20]):
        return True
    # A person's own chat is usually streamed, and its system prompt may mention almost anything.
    prompts = [] if streamed else [_folded(m) for m in messages if m.role == "system"]
    return any(_is_worded_as_one(prompt) and _TITLE.search(prompt) for prompt in prompts)


def _quotes_a_chat(prompt: str) -> bool:
    return "user:" in prompt and "assistant:" in prompt


def _is_worded_as_one(prompt: str) -> bool:
    return all(words.search(prompt) for words in _WORDED)


def job_answer(messages: Sequence[ChatMessage], language: Language) -> str:
    """The same for every chat, so that no symptom or name appears in a list of titles."""
    title = wording.TITLE[language]
    if "json" not in _folded(messages[-1]):
        return title
    answer = {"title": title, "tags": [title], "follow_ups": [], "queries": [], "text": ""}
    return json.dumps(answer, ensure_ascii=False)


def _folded(message: ChatMessage) -> str:
    return normalise(message.text[:_READ_CHARACTERS])

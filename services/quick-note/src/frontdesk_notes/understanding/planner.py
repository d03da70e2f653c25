"""The model call that proposes times and priorities for new notes, and its checks."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from frontdesk_events.base import Language
from frontdesk_language.text import language_of, normalise
from frontdesk_language.times import Resolution
from frontdesk_language.times.combine import combine
from frontdesk_language.times.phrases import read_phrases
from frontdesk_llm.calls import Answer
from frontdesk_llm.claims import claims_a_write
from frontdesk_llm.consultation import Consultation, Unusable
from frontdesk_llm.prompts import LANGUAGE_NAMES, Prompt, local_time
from frontdesk_notes.understanding.notes import NoteReading

PLAN = Prompt.load("frontdesk_notes", "plan")

MAX_REMARK_CHARACTERS: dict[Language, int] = {"zh": 30, "en": 90}
_PLAIN_WORDS = re.compile(r"(?:[^\W\d_]|[ ,。!?、~'-]|\.(?!\w))+")
# The desk reports these itself, from what is stored.
_FACTS = re.compile(
    r"[元块费]|挂号|[号科]|预约|医[生师]|主任|提醒|记[下录好]|保存"
    r"|\b(?:yuan|fees?|free|costs?|slots?|book\w*|appointments?|dr|remind\w*|save\w*|note\w*)\b"
)
_OF_TIME = re.compile(
    r"[年月日天号周点时分节早晚午夜前后]|礼拜|星期"
    r"|day|week|month|year|hour|minute|night|morning|noon|evening|before|after|when"
)


def _or_none(value: object, validate: ValidatorFunctionWrapHandler) -> Any:
    """One bad value does not spoil the others."""
    try:
        return validate(value)
    except ValidationError:
        return None


class _Proposal(BaseModel):
    time_words: Annotated[str | None, WrapValidator(_or_none)] = Field(None, alias="timeWords")
    due: Annotated[datetime | None, WrapValidator(_or_none)] = None
    priority: Annotated[int | None, Field(ge=1, le=4), WrapValidator(_or_none)] = None


class _Answer(BaseModel):
    notes: list[_Proposal]
    remark: Annotated[str | None, WrapValidator(_or_none)] = None


@dataclass(frozen=True, slots=True)
class Plan:
    notes: tuple[NoteReading, ...]
    remark: str = ""


def has_open_time(reading: NoteReading) -> bool:
    """An hour with no half of the day, or a title that may hold a time which no rule read."""
    when = reading.when
    if when.status == "none":
        return bool(_OF_TIME.search(normalise(reading.title)))
    return when.half_assumed and "leaning" not in when.parts


async def plan(
    model: Consultation,
    text: str,
    now: datetime,
    readings: Sequence[NoteReading],
    language: Language,
    style: str,
) -> Plan:
    """`readings` are the builtin engine's, which stand wherever the model is of no use."""
    unplanned = Plan(tuple(readings))
    if not any(r.title and r.when.status in ("resolved", "none") for r in readings):
        return unplanned

    async def read(answer: Answer) -> Plan:
        return checked(answer.text, now, readings, language)

    prompt = PLAN.filled(
        now=local_time(now),
        titles=json.dumps([reading.title for reading in readings], ensure_ascii=False),
        language=LANGUAGE_NAMES[language],
        style=style,
    )
    return await model.ask(prompt, text, read) or unplanned


def checked(
    answer: str, now: datetime, readings: Sequence[NoteReading], language: Language
) -> Plan:
    try:
        # Models like to fence their JSON.
        proposed = _Answer.model_validate_json(answer[answer.find("{") : answer.rfind("}") + 1])
    except ValidationError:
        raise Unusable("Answer with the JSON object described.") from None
    if len(proposed.notes) != len(readings):
        return Plan(tuple(readings))
    notes = []
    for reading, proposal in zip(readings, proposed.notes, strict=True):
        if not (reading.when.repeat or reading.times[1:]):
            times = (_time(reading, proposal, now),)
            reading = replace(reading, times=times, proposed_priority=proposal.priority)
        notes.append(reading)
    return Plan(tuple(notes), _harmless(proposed.remark or "", language))


def _time(reading: NoteReading, proposal: _Proposal, now: datetime) -> Resolution:
    """A model's time is stored only if the calendar gives it for the person's own words."""
    when = reading.when
    if proposal.due is None:
        return when
    due = proposal.due if proposal.due.tzinfo else proposal.due.replace(tzinfo=now.tzinfo)
    if when.half_assumed and "leaning" not in when.parts:
        # 明天5点 is the afternoon by rule, but a model knows when one goes fishing.
        for parts in (when.parts | {"leaning": "am"}, when.parts | {"leaning": "pm"}):
            if (other := combine(parts, now)).due == due:
                return replace(other, spans=when.spans, parts=parts)
    words = normalise(proposal.time_words or "").strip()
    is_quoted = _OF_TIME.search(words) and words in normalise(reading.title)
    if when.status == "none" and is_quoted and due > now:
        # 出院那天 is a time that no calendar can check, so the person is asked.
        return Resolution("ambiguous", reason="which_day")
    return when


def _harmless(remark: str, language: Language) -> str:
    """The remark if it states nothing that could be false, and else none at all."""
    remark = remark.strip()
    words = normalise(remark)
    is_small = len(remark) <= MAX_REMARK_CHARACTERS[language] and remark.isprintable()
    if not (is_small and _PLAIN_WORDS.fullmatch(words) and language_of(words) == language):
        return ""
    return "" if _FACTS.search(words) or claims_a_write(words) or read_phrases(words) else remark

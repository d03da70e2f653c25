"""A note that waits for its time or its title, and the answer that completes it."""

import re
from dataclasses import dataclass
from datetime import datetime

from frontdesk_language.text import normalise
from frontdesk_language.times import Parts, Resolution, resolve
from frontdesk_language.times.combine import combine
from frontdesk_notes.understanding.intents import NO_TIME, TakeNotes, read_intent
from frontdesk_notes.understanding.notes import NoteReading, declines
from frontdesk_notes.understanding.priority import priority_of, stated_priority
from frontdesk_notes.understanding.titles import title_of

_GIVES_UP = re.compile(
    r"(?:[ ,.。!]|那就?|还是|先|算了|不用了|不要了|不记了|不了|取消|放弃|吧|谢谢"
    r"|\b(?:never ?mind|forget (?:about )?it|cancel(?: it| that)?|drop it|no|thanks|ok)\b)+"
)
_AROUND_AN_ANSWER = re.compile(
    r"那就?|就|还是|时间|不对|错了|[改换][成到为]|应该|我?是说|我?说错了|不好意思|抱歉|是|的|好了|\W"
    r"|\b(?:make|change|move|it|that|to|i|meant?|sorry|then|instead|oh|no|actually|let's|say|the"
    r"|one)\b"
)
_BARE_HALF = {"am": "morning", "a.m.": "morning", "pm": "afternoon", "p.m.": "afternoon"}


@dataclass(frozen=True, slots=True)
class Draft:
    """Plain values: `Draft(**json.loads(json.dumps(asdict(draft))))` reads the same."""

    title: str
    parts: Parts
    stated_priority: int | None = None


@dataclass(frozen=True, slots=True)
class Abandoned:
    pass


def draft_of(note: NoteReading) -> Draft | None:
    """The draft to keep when the note cannot be saved yet."""
    if note.title and note.when.status in ("resolved", "none"):
        return None
    return Draft(note.title, note.when.parts, note.stated_priority)


def complete_draft(draft: Draft, text: str, now: datetime) -> NoteReading | Abandoned | None:
    """The note with the answer applied, which may need another draft; None if it is no answer."""
    folded = normalise(text).strip()
    title = draft.title
    if NO_TIME.search(folded):
        when = Resolution("none")
    elif _GIVES_UP.fullmatch(folded) or (declines(text) and resolve(text, now).status == "none"):
        return Abandoned()
    else:
        words = _BARE_HALF.get(folded, text)
        when = resolve(words, now, given=draft.parts)
        said = title_of(words, when.spans)
        if not title:
            if not isinstance(read_intent(text, now), TakeNotes):
                return None
            title = said
            when = when if when.spans else combine(draft.parts, now)
        elif not when.spans or _AROUND_AN_ANSWER.sub("", normalise(said.replace(title, ""))):
            return None
    stated = stated_priority(text) or draft.stated_priority
    return NoteReading(title, when, priority_of(stated, when.due, now), stated)

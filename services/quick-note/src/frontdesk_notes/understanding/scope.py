"""Which clauses of an edit name its targets: those that hold its verb."""

import re

from frontdesk_language.clauses import clause_spans
from frontdesk_language.text import Span, blanked, normalise
from frontdesk_language.times.bounds import DOSING
from frontdesk_language.times.parts import names_day
from frontdesk_language.times.phrases import read_phrases
from frontdesk_notes.understanding.words import has, unread, words_of

REMOVES = ("delete", "clear", "stop", "skip", "pause")
_ACTS = (*REMOVES, "to", "into", "change", "shift", "add", "resume", "only", "goes_on")
_GOES_ON = re.compile(
    rf"(?:继续|接着|(?:还是?|仍然?|依然)[要得在])(?:{DOSING}|提醒|[叫喊]我)?[的着啊呀哈哦吧]*$"
    r"|(?:挺好|正好|合适|没问题|没毛病|没错)[的啊呀]?$"
    r"|(?:\bis|\bare|'s) (?:fine|ok|okay|good|right|correct)\b|\b(?:still|continues?|carry on)\b"
)
_BUT = re.compile(r"但是|不过|\b(?:but|and)(?= (?:move|change|stop|delete|keep|leave|drop|make)\b)")


def acting_clauses(text: str) -> list[Span]:
    """With no verb in any of them, they all count."""
    spans = clause_spans(text)
    return [(a, b) for a, b in spans if has(text[a:b], *_ACTS)] or list(spans)


def what_stays(text: str) -> list[Span]:
    """复查的留着, DHA继续 and "the morning one is fine" name what is not to be touched."""
    spans = clause_spans(text, _unspoken_pauses(text))
    is_moved = has(text, "to", "into")
    stays = [
        (a, b) for a, b in spans if _stays(text[a:b]) or (is_moved and _is_as_it_was(text[a:b]))
    ]
    # 留着第一个，别的都删 needs its first clause.
    is_needed = len(stays) == len(spans) or has(blanked(text, stays), "the_rest", "everything")
    return [] if is_needed and not _names_its_own(blanked(text, stays)) else stays


def says_what_stays(text: str) -> bool:
    clauses = (normalise(text[a:b]) for a, b in clause_spans(text))
    return has(text, "keep", "only") or any(map(_GOES_ON.search, clauses))


def _names_its_own(text: str) -> bool:
    return not has(text, "the_rest") and any(
        has(text[a:b], *_ACTS) and unread(text[a:b]) for a, b in clause_spans(text)
    )


def _is_as_it_was(clause: str) -> bool:
    """Beside a change, 钙片还是九点 and 晚上的还是六点 are about something else."""
    subject, still, _ = clause.partition("还是")
    is_other = unread(subject) or subject.endswith(("的", "那次", "那顿", "那针"))
    return bool(still and is_other) and not has(clause, *_ACTS)


def _stays(clause: str) -> bool:
    if has(clause, "to", "into", "only", *REMOVES):
        return False
    phrases = [p for p in read_phrases(normalise(clause)) if not p.describes]
    gives_a_time = any("hour" in p.parts or names_day(p.parts) for p in phrases)
    return has(clause, "keep") or (says_what_stays(clause) and not gives_a_time)


def _unspoken_pauses(text: str) -> list[int]:
    """Dictation has no commas: 改六点半晚上那针不动, 叶酸停掉DHA继续."""
    phrases = read_phrases(normalise(text))
    cuts = [
        phrase.start
        for word in words_of(text, "keep")
        for phrase in phrases[1:]
        if "hour" not in phrase.parts and 0 <= word.start - phrase.end <= 3
    ]
    cuts += (found.start() for found in _BUT.finditer(normalise(text)))
    for start, end in () if text.isascii() else clause_spans(text):
        for verb in words_of(clause := text[start:end], *REMOVES)[-1:]:
            before, after = clause[: verb.start], clause[verb.end :]
            if unread(before) and unread(after) and says_what_stays(after):
                cuts.append(start + verb.end)
    return cuts

"""Times that a reason rules out, in words that no dictionary lists: 上午我脱不了身."""

import re
from bisect import bisect_left
from operator import attrgetter

from frontdesk_language.phrases import Found

from .sentence import Sentence
from .terms import Cue, Value

# Chinese says "cannot" with 不 between any verb and its result. Slots that cannot be had, and
# things that are not known, are no hindrance of the patient's.
_UNABLE = re.compile(
    r"(?<![挂约抢排找查说记想睡吃对要差用])不(?:了|下|出|开|来|去|到|过|成|动|及|回|得[空闲])"
    r"|(?<!有)没有?(?:法|办法|[工功]夫|车|人[陪送带看管])|无法|不能(?:来|去|到|过|请)"
)
_UNABLE_IN_ENGLISH = re.compile(
    r"\b(?:can['’]?t|cannot|unable to|won['’]?t be able to) (?:get (?:off|away|time)|leave|take)\b"
)
_OBLIGED = re.compile(r"^我?(?:还|都|也)?(?:得(?![了空])|要|必须)|\bi (?:have|need|'ve got) to\b")
# 要 also only wants.
_WANTS = re.compile("我?要(?!去|出)")
_COMING = re.compile(
    r"医|你们|诊|过[来去]|[药号查验血片针]|报告|拆线|手术|hospital|clinic|doctor|get|test"
)


def is_hindered(sentence: Sentence, time: Found[object]) -> bool:
    clause = sentence.clause_of(time.start)
    if not clause:
        return False
    if _UNABLE_IN_ENGLISH.search(sentence.quote(Found(None, clause.start, time.end)).lower()):
        return not any(clause.start <= each.start < time.start for each in sentence.times)
    following = bisect_left(sentence.times, time.end, key=attrgetter("start"))
    others = [each.start for each in sentence.times[following : following + 1]]
    rest = range(time.end, min([clause.stop, *others]))
    names_wish = any(isinstance(sentence.meaning_at(index), Value) for index in rest)
    if not rest or names_wish or sentence.has(Cue.ASKS, Cue.FREE, Cue.TO, within=rest):
        return False
    words = sentence.quote(Found(None, rest.start, rest.stop)).lower().strip()
    if unable := _UNABLE.search(words):
        # 来不来 and 去不去 only ask.
        return words[unable.start() - 1 : unable.start()] != unable[0][-1]
    unknown = sum(sentence.meaning_at(index) is None for index in rest)
    is_reason = len(sentence.clauses) > 1 and unknown > 1 and not _WANTS.match(words)
    is_errand = is_reason or time.start in sentence.background
    is_errand = is_errand and not sentence.has(Cue.BOOK, within=rest)
    return is_errand and bool(_OBLIGED.search(words)) and not _COMING.search(words)

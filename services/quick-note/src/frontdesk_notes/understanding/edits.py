"""The arguments of an act on stored notes: which ones, and what becomes of them."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from operator import itemgetter

from frontdesk_language.clauses import clause_spans
from frontdesk_language.text import Span, blanked, normalise
from frontdesk_language.times import Schedule, Terms, named_days, read_schedule
from frontdesk_language.times.bounds import DOSING
from frontdesk_language.times.parts import names_day
from frontdesk_language.times.phrases import Phrase, read_phrases
from frontdesk_language.times.resolver import shift_in
from frontdesk_language.times.schedule import length_in
from frontdesk_notes.domain.thread import Edit
from frontdesk_notes.understanding.cues import adds_a_time, replaces_a_time
from frontdesk_notes.understanding.priority import stated_priority
from frontdesk_notes.understanding.reading import EditReading
from frontdesk_notes.understanding.renames import corrected_word, new_name
from frontdesk_notes.understanding.scope import REMOVES, what_stays
from frontdesk_notes.understanding.titles import title_of
from frontdesk_notes.understanding.which import Which, read_which
from frontdesk_notes.understanding.words import amounts, has, unread, words_of

_TO = re.compile(r" to (?:say |read |(?!(?:take|use|remind|call|check|do|be)\b))")
_ONE_WEEK = re.compile(r"[这本下]|\b(?:this|next)\b")
_FOUND_FAULT = re.compile(r"[^,]{0,3}太[早晚]| is too ")
_A_MOMENT = re.compile(r"(?:[前后]|时候)[吧。 ]*$|^ *(?:before|after|when)\b")
_PUTS = re.compile(r"[放挪换调移]|\blet'?s (?:do|say|try|go with) ")
_STOPS_FOR = re.compile(r"停[药用吃]?个?[\d一两二三四五六七八九十半]|\b(?:stop|off)\b.* for ")
_NONE_OF = re.compile(
    r"no (?!wait|on|no|i|it|make|not|more|the|sorry)[a-z]+.* (?:on|from|tomorrow|today)\b"
)
_THE_END = re.compile(
    rf"最后一[天次]|结束|截止|停药|延长|多{DOSING}|\b(?:last (?:day|dose)|end date|extend)\b"
)
_NOT_BUT = re.compile(r"不是[^,是]+,? ?(?:而|应该)?是")
_BARE_HOUR = re.compile(r"\s*\d\d?(?= instead| please|[ .!]*$)")
_OF_TIME = re.compile(
    r"\d|[点时天周月号]|[之以][前后]|\b(?:before|after|when|until|hours?|days?)\b"
)
_OPENING = 80
"""Characters that tell whether words begin with a time. A long text has many places to try."""


def read_edits(kind: str, text: str, now: datetime) -> list[EditReading]:
    """`kind` is change, skip, delete or complete. Each clause may hold an edit of its own."""
    stays = what_stays(text)
    readings = _read(kind, blanked(text, stays), now)
    first, kept = readings[0], read_which(",".join(text[a:b] for a, b in stays), now)
    if not kept.words or first.which.words or first.which.positions:
        return readings
    if first.edit.kind in ("delete", "skip", "complete") and first.which.is_latest:
        # The note last spoken of may be the one that stays.
        return [replace(first, which=Which(roundabout=True))]
    # 熬药的提醒留着，时间改成四点 has its only name there.
    is_its_name = first.edit.kind == "change" and first.which.is_latest and stays[0][0] == 0
    is_its_name &= not kept.hours and has(text[slice(*stays[0])], "reminder")
    return [replace(first, which=kept)] if is_its_name else readings


def _of_different_kinds(text: str, now: datetime) -> list[EditReading]:
    """叶酸停掉，钙片改到九点: each verb has a name of its own."""
    clauses = [text[a:b] for a, b in clause_spans(text)]
    kinds = [(kind, clause) for clause in clauses if (kind := kind_by_words(clause, now))]
    if len({kind for kind, _ in kinds}) < 2 or len(kinds) < len(clauses):
        return []
    each = [_read(kind, clause, now)[0] for kind, clause in kinds]
    names = [reading.which.words for reading in each]
    is_apart = all(len(name) > 1 and ",".join(names).count(name) == 1 for name in names)
    return each if is_apart and not any(has(clause, "only") for clause in clauses) else []


def _read(kind: str, text: str, now: datetime) -> list[EditReading]:
    if kind == "complete":
        return [EditReading(Edit(kind="complete"), read_which(text, now))]
    if renamed := corrected_word(text, now):
        return [renamed]
    if len(clause_spans(text)) > 1 and (each := _of_different_kinds(text, now)):
        return each
    if kind != "change" and _gives_a_new_hour(text):
        return [replace(_change(text, now), doubtful=True)]
    if kind != "change":
        fewer = kind == "delete" and has(text, "only") and _fewer(text, now)
        return [fewer or _leaving_out(kind, text, now)]
    marked = [span for span in clause_spans(text) if _is_an_edit(text[slice(*span)])]
    starts = [0, *(start for start, _ in marked[1:])]
    if has(text, "into") and (whole := _change(text, now)).edit.title and whole.edit.time_words:
        return [whole]
    each = [_change(text[a:b], now) for a, b in zip(starts, [*starts[1:], len(text)], strict=True)]
    is_vague = any(r.edit.is_blank or (r.which.is_latest and r.edit.kind != "add") for r in each)
    if len(each) == 1 or is_vague:
        return each if len(each) == 1 else [_change(text, now)]
    # In 降压药早上的改7点，晚上的改9点 the name covers both.
    shared = each[0].which.words
    return [replace(r, which=replace(r.which, words=r.which.words or shared)) for r in each]


def _is_an_edit(clause: str) -> bool:
    has_hour = any("hour" in phrase.parts for phrase in read_phrases(normalise(clause)))
    return has(clause, "to", "into") or (has(clause, "add") and has_hour)


def kind_by_words(text: str, now: datetime) -> str | None:
    """The edit that the words mark, when the router saw none. 换药 and 改简历 mark nothing."""
    start, _ = _new_value(text, now)
    has_value = start is not None and _starts_with_time(text[start:], now)
    is_shift = shift_in(text) and not has(text, "reminder")
    is_amended = has(text, "only", "goes_on") or adds_a_time(text) or corrected_word(text, now)
    if has_value or is_shift or is_amended:
        return "change"
    if has(text, "skip", "pause") or normalise(text).startswith("no "):
        return "skip"
    return "delete" if has(text, "stop", "delete") else None


def _gives_a_new_hour(text: str) -> bool:
    """八点不要了，改九点 deletes nothing."""
    hours = [p for p in read_phrases(normalise(text)) if "hour" in p.parts and not p.denied]
    marks = {word.end for word in words_of(text, "to", "into")}
    is_denial = any(p.denied and "hour" in p.parts for p in read_phrases(normalise(text)))
    return any(p.start in marks or (is_denial and not p.describes) for p in hours)


def _leaving_out(kind: str, text: str, now: datetime) -> EditReading:
    """The days named tell a pause, an end or days off from a stop."""
    folded = normalise(text)
    days = named_days(folded, now.date())
    schedule = read_schedule(text, now, series=True)
    terms, which = schedule.terms, read_which(text, now, _bounds(schedule, text))
    is_for_a_while = has(text, "pause", "skip", "resume", "again")
    if not (days or length_in(folded) or has(text, "resume", "again")):
        # In 提醒不要了，医生让先停 the clause about the reminder decides.
        is_for_a_while &= not any(_ends_a_reminder(text[a:b]) for a, b in clause_spans(text))
    weekdays = tuple(weekday for day in days for weekday in day.weekdays)
    weekly = [day for p in read_phrases(folded) for day in p.parts.get("weekdays", ())]
    undated = replace(which, first=None, last=None)
    is_every_week = (
        has(text, "always", "henceforth") or {*weekdays} == {5, 6}
    ) and not _ONE_WEEK.search(folded)
    if weekly or (weekdays and is_every_week and not is_for_a_while):
        return EditReading(Edit(kind="change", weekdays_off=(*weekdays, *weekly)), undated, True)
    if has(text, "resume") and not has(text, "pause", "skip", "stop"):
        return EditReading(Edit(kind="resume", time_words=text), undated)
    if terms.length and (terms.extends or has(text, "goes_on")) and not has(text, "pause", "skip"):
        return EditReading(Edit(kind="change", time_words=text), undated, True)
    if last := _last_day(kind, text, schedule.terms, which, now):
        return EditReading(
            Edit(kind="change", last=last), replace(undated, hours=()), not terms.last
        )
    if kind == "delete" and not is_for_a_while and not (terms.length and which.first):
        return EditReading(Edit(kind="delete", time_words=text), which)
    if not (days or is_for_a_while or length_in(folded)) and has(text, "stop", "delete"):
        return EditReading(Edit(kind="delete", time_words=text), which, True)
    doubtful = kind != "skip" or has(text, "eve")
    return EditReading(Edit(kind="skip", time_words=text), undated, doubtful)


def _ends_a_reminder(clause: str) -> bool:
    tags = {word.tag for word in words_of(clause, *REMOVES)}
    return bool(tags) and has(clause, "reminder") and not tags & {"pause", "skip"}


def _last_day(kind: str, text: str, terms: Terms, which: Which, now: datetime) -> date | None:
    """Of 吃到10号就停, 从10号起不用了 or 10号以后别提醒了."""
    if has(text, "pause", "skip", "resume", "again", "keep") or terms.length:
        return None
    if terms.last:
        is_end = has(text, "goes_on") or (
            (kind == "delete" or has(text, "always")) and not terms.first
        )
        return terms.last if is_end else None
    if not which.first or which.first <= now.date() or which.first != which.last:
        return None
    if terms.first:
        return terms.first - timedelta(1)
    return which.first if has(text, "always", "henceforth") else None


def _bounds(schedule: Schedule, text: str) -> list[Span]:
    """The words of a length or a rate, which name no note."""
    timed = {place for phrase in read_phrases(normalise(text)) for place in range(*phrase.span)}
    return [span for span in schedule.spans if timed.isdisjoint(range(*span))]


def _change(text: str, now: datetime) -> EditReading:
    if found := words_of(text, "no_time", "endless"):
        edit = Edit(kind="change", **{f"clears_{_CLEARS[found[0].tag]}": True})
        return EditReading(edit, read_which(text, now))
    for mark in words_of(text, "into")[:1]:
        if renamed := new_name(text[mark.end :], read_which(text[: mark.end], now), now):
            return renamed
    start, renames = _new_value(text, now)
    if start is None:
        return _unmarked(text, now)
    old, new = text[:start], text[start:]
    if text.isascii() and _BARE_HOUR.match(new):
        new = f"at {new.strip()}"
    elif new.strip("吧。 ") == "一点":  # by itself it would mean "a little"
        new = "1点"
    # In 挪到六点半，早上的随便 the second time is no part of the first.
    new = blanked(new, (p.span for p in read_phrases(normalise(new))[1:] if p.describes))
    schedule = read_schedule(new, now, series=True)
    which = read_which(text, now, [(start, len(text))])
    rest = unread(new, [*schedule.spans, *amounts(new)])
    edit = Edit(kind="change", amount=_amount(new))
    if shift := shift_in(new):
        is_extra = shift[0][0] < 0 and has(text, "again", "add")  # 提前十分钟再提醒一次
        return EditReading(edit.but(kind="add" if is_extra else "change", time_words=new), which)
    days = named_days(normalise(new), now.date())
    if _THE_END.search(normalise(old)) and len(days) == 1 and days[0].last:
        return EditReading(edit.but(last=days[0].last), replace(which, first=None, last=None), True)
    if renames and (renamed := new_name(new, which, now)):
        return renamed
    is_title = renames and rest and schedule.is_empty and not _A_MOMENT.search(normalise(new))
    if not schedule.is_empty and not is_title:
        if not which.words and not which.positions:  # 改成7点提醒我吃降压药
            which = replace(which, words=",".join(name for name in rest if len(name) > 1))
        if which.first and which.first == which.last and not has(old, "always", "henceforth"):
            starts = read_schedule(old, now, series=True).terms.first
            edit = edit.but(since=starts, day=None if starts else which.first)
            which = replace(which, first=None, last=None) if starts else which
        is_partly_read = any(_OF_TIME.search(words) for words in rest)
        edit = edit.but(time_words=new, unread=_time_left(new, schedule))
        return EditReading(edit, which, is_partly_read)
    if (priority := stated_priority(new)) and not title_of(new):
        return EditReading(edit.but(priority=priority), which)
    if is_title:
        title = title_of(new)
        doubtful = len(clause_spans(title)) > 1 or bool(_OF_TIME.search(normalise(title)))
        return EditReading(Edit(kind="change", title=title, replaces=which.words), which, doubtful)
    return EditReading(edit, which) if edit.amount else _unmarked(text, now)


def _time_left(words: str, schedule: Schedule) -> str:
    """An hour or a repeat among the new words that the schedule has no place for."""
    read = {place for span in schedule.spans for place in range(*span)}
    spans, reasons = clause_spans(words), set[str]()
    for phrase in read_phrases(normalise(words)):
        is_read = not read.isdisjoint(range(*phrase.span))
        is_old = phrase.denied or phrase.describes
        if is_read or is_old or not phrase.parts.keys() & {"hour", "every"}:
            continue
        place = bisect_right(spans, phrase.start, key=itemgetter(1))
        clause = words[slice(*spans[place])] if place < len(spans) else ""
        if clause in reasons or unread(clause, (p.span for p in read_phrases(normalise(clause)))):
            reasons.add(clause)
        else:
            return words[phrase.start : phrase.end]
    return ""


_CLEARS = {"no_time": "time", "endless": "end"}


def _new_value(text: str, now: datetime) -> tuple[int | None, bool]:
    """Where the new value starts, and whether it may be a title."""
    folded = normalise(text)
    marks = [
        (w.end, w.tag == "into") for w in words_of(text, "to", "into") if text[w.end :].strip()
    ]
    if has(text, "change", "shift", "into") and (tos := list(_TO.finditer(folded))):
        timed = [to for to in tos if _starts_with_time(folded[to.end() :], now)]
        marks = [((timed or tos)[-1].end(), not has(text, "shift"))]
    if not marks and (found := _NOT_BUT.search(folded)):
        marks = [(found.end(), True)]
    if not marks:
        puts = (found.end() for found in _PUTS.finditer(folded))
        marks = [(end, False) for end in puts if _starts_with_time(folded[end:], now)]
    # In 改日子了，挪到周五 only the second is followed by a value.
    for mark in marks:
        if _starts_with_time(folded[mark[0] :], now):
            return mark
    if shift_in(text):
        first = words_of(text, "shift")[:1]
        if first and not text.isascii():
            return first[0].start, False
        return None, False
    return marks[-1] if marks else (None, False)


def _starts_with_time(words: str, now: datetime) -> bool:
    spans = read_schedule(words[:_OPENING], now, series=True).spans
    return bool(_BARE_HOUR.match(words) or (spans and not unread(words[: spans[0][0]])))


def _unmarked(text: str, now: datetime) -> EditReading:
    """With no 改到, the times that do not tell which note are the new ones."""
    folded = normalise(text)
    if shift := shift_in(text):
        return EditReading(Edit(kind="change", time_words=text), read_which(text, now, [shift[1]]))
    adds = adds_a_time(text)
    # "A second" is no length here.
    folded = blanked(folded, ((word.start, word.end) for word in words_of(text, "add")))
    phrases = read_phrases(folded)
    old = _given_up(text, phrases)
    if not (adds or old) and (reading := _leaves_out(text, now)):
        return reading
    old += [p.span for p in phrases if p.denied or _FOUND_FAULT.match(folded, p.end)]
    old += [p.span for p in phrases if p.parts.get("shift") == (0, 0, 0, 0)]  # 现在
    if len(phrases) > 1:
        old += [p.span for p in phrases if p.describes and not (adds and "hour" in p.parts)]
    if adds and any("hour" in p.parts and p.parts.keys() & {"period", "exact"} for p in phrases):
        old += [p.span for p in phrases if p.parts.keys() == {"period"}]
    new = blanked(text, [*old, *((word.start, word.end) for word in words_of(text, "add"))])
    schedule = read_schedule(new, now, series=True)
    which = read_which(text, now, schedule.spans)
    edit = Edit(kind="add" if adds else "change", amount=None if adds else _amount(text))
    if schedule.is_empty or (all(phrase.describes for phrase in phrases) and phrases and not adds):
        return EditReading(edit, read_which(text, now))
    if adds:
        which = replace(which, hours=(), everything=False)
    is_open = bool(schedule.times and which.words) and not adds
    may_add = is_open and not (old or replaces_a_time(text))
    edit = edit.but(time_words=new, may_add=may_add, unread=_time_left(new, schedule))
    return EditReading(edit, which, is_open or (adds and not has(text, "add")))


def _given_up(text: str, phrases: Sequence[Phrase]) -> list[Span]:
    """The old times of 不用天天吃了，一三五就行. None, unless a new one follows."""
    refusing = [(a, b) for a, b in clause_spans(text) if has(text[a:b], "stop")]
    old = [p for p in phrases if p.denied]
    old = old or [p for p in phrases if any(a <= p.start < b for a, b in refusing)]
    new = [p for p in phrases if old and p.start > old[-1].start and not p.describes]
    is_replaced = any(
        p.parts.keys() & {"hour", "every"} or (old[0].denied and names_day(p.parts)) for p in new
    )
    return [phrase.span for phrase in old] if is_replaced else []


def _leaves_out(text: str, now: datetime) -> EditReading | None:
    """The words of a change may name days off, or doses to drop."""
    folded = normalise(text)
    length = length_in(folded)
    names_a_day = any(names_day(phrase.parts) for phrase in read_phrases(folded))
    is_rest = (
        has(text, "pause", "skip")
        or (length and _STOPS_FOR.search(folded))
        or (names_a_day and _NONE_OF.match(folded))
    )
    if is_rest and not any("hour" in phrase.parts for phrase in read_phrases(folded)):
        return replace(_leaving_out("skip", text, now), doubtful=True)
    return _fewer(text, now) if has(text, "stop", "delete", "only") else None


def _fewer(text: str, now: datetime) -> EditReading | None:
    """晚上那次不要了 drops a dose, and 只留早上的 all the others."""
    spans = clause_spans(text)
    only = [span for span in spans if has(text[slice(*span)], "only")]
    schedule = read_schedule(text, now, series=True)
    refused = " ".join(text[a:b] for a, b in spans if has(text[a:b], "stop"))
    if not only and any(day.weekdays for day in named_days(normalise(refused), now.date())):
        return replace(_leaving_out("skip", text, now), doubtful=True)
    is_rate = schedule.terms.per_day and not has(text, "delete")
    if schedule.terms.ends or is_rate or any("every" in t for t in schedule.times):
        return None
    rest = blanked(text, only)
    dropped = read_which(rest, now)
    if not only or (has(rest, *REMOVES) and (dropped.hours or not read_which(text, now).hours)):
        if only and not (dropped.hours or dropped.words):
            return EditReading(Edit(kind="delete"), Which(roundabout=True))
        return replace(_leaving_out("delete", rest, now), doubtful=True)
    kept = read_which(text, now)
    others = tuple(hour for hour in range(24) if hour not in kept.hours)
    return (
        EditReading(Edit(kind="delete"), replace(kept, hours=others), True) if kept.hours else None
    )


def _amount(text: str) -> str | None:
    return next((text[start:end] for start, end in reversed(amounts(text))), None)

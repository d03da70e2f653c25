"""The new notes in a sentence: a title and a schedule for each."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import pairwise

from frontdesk_language.text import Span, blanked, normalise
from frontdesk_language.times import (
    Parts,
    Resolution,
    Schedule,
    Terms,
    carried_over,
    named_days,
    read_schedule,
    resolve,
    resolve_course,
)
from frontdesk_language.times.bounds import DOSING
from frontdesk_language.times.parts import REPEAT_KEYS, is_countdown, names_day, without
from frontdesk_language.times.phrases import Phrase, read_phrases
from frontdesk_language.times.resolver import shift_in
from frontdesk_language.times.spread import as_weekly
from frontdesk_language.times.terms import NO_TERMS
from frontdesk_notes.understanding.leftovers import Leftover, leftover_in, unread_lead
from frontdesk_notes.understanding.priority import priority_of, stated_priority
from frontdesk_notes.understanding.records import (
    asks_to_save_only,
    is_a_record,
    is_memo,
    looks_back,
    only_comments,
)
from frontdesk_notes.understanding.titles import ASKING, title_of
from frontdesk_notes.understanding.words import amounts, has, unread, words_of

_BREAK = re.compile(
    r"(?P<firm>(?:;|[,。 ]另外|(?:另外|还有)(?=[,:]|提醒|记得)|(?:[,.]| and) also\b"
    r"|[,。:](?=(?:另|还有|第)?[一二三]条是|再(?:帮我)?(?:记|备注)一[下条笔]))[, ]*)"
    r"|(?:[,。!?、]|\.(?= )(?<!\b[a-z]{2}\.)|然后|还有|并且|以及|接着"
    r"|\b(?:and then|and|then)\b)[, ]*"
    r"|(?<=[\u4e00-\u9fff]) +(?=[\u4e00-\u9fff\d])|(?<=\w) +(?=[\u4e00-\u9fff]{2})"
)
_QUOTES_A_TIME = re.compile("告诉|通知|确认|[问说约订 ]")
_QUESTION = re.compile(r"(?:问(?!题)|\bask\b)[^,。;]*")
_QUALIFIES = re.compile(
    r"(?:[也都就][不别没]?|不用|不要|不必)\w{0,3}$|照[常样旧]|(?:but |except |not |including )"
)
_NO_NEED = re.compile(r"(?:不用|不必|不需要|就算|就免)了?[吧啊哈]?$|\bno need$")
_NOT_A_TASK = re.compile("截止|到期|到达|[饭餐][前后]吃?|[早午中晚][饭餐]|ends?|starts?")


@dataclass(frozen=True, slots=True)
class NoteReading:
    """One task. It becomes a note for each of its times."""

    title: str
    """Empty when the words gave none."""
    schedule: Schedule
    times: tuple[Resolution, ...]
    """They may be saved only when the first is resolved or none."""
    stated_priority: int | None = None
    proposed_priority: int | None = None
    unread: str = ""
    """Words in the title that may be a time or an end."""
    is_half_read: bool = False
    """Without `unread` the times are probably wrong."""
    words: str = ""
    """Its part of the sentence, which may say which visit it counts from."""

    @property
    def when(self) -> Resolution:
        return self.times[0]

    def priority(self, now: datetime, when: Resolution | None = None) -> int:
        when = when or self.when
        stated = self.stated_priority or self.proposed_priority
        return priority_of(stated, when.due, now, repeats=when.repeat is not None)


@dataclass(slots=True)
class _Stretch:
    start: int
    end: int
    titled: bool
    timed: bool
    asks: bool
    declined: bool
    asides: tuple[Span, ...] = ()
    clauses: list[str] = field(default_factory=list)
    is_period: bool = False
    """It has an hour, and a run of days of its own."""


def reading_of(title: str, schedule: Schedule, now: datetime, stated: int | None) -> NoteReading:
    return NoteReading(title, schedule, tuple(resolve_course(schedule, now)), stated)


def declines(text: str) -> bool:
    """不要提醒我 declines a reminder; 提醒我不要吃 asks for one."""
    stops = words_of(text, "stop")
    if not stops or ((asking := ASKING.search(normalise(text))) and asking.end() <= stops[0].start):
        return False
    return bool(re.search("提醒|叫我|remind", normalise(text)[stops[0].start : stops[0].end + 7]))


def read_notes(
    text: str, now: datetime, background: Sequence[str] = (), *, dictated: bool = False
) -> tuple[NoteReading, ...]:
    """Every note asked for, in order. A later one takes its day from the one before."""
    rest = text
    for clause in background:
        if read_schedule(clause, now, series=True).terms == NO_TERMS:
            rest = rest.replace(clause, "", 1)
    notes = _read(rest, now, dictated)
    return (
        notes if rest == text or all(note.title for note in notes) else _read(text, now, dictated)
    )


def _read(text: str, now: datetime, dictated: bool) -> tuple[NoteReading, ...]:
    notes: list[NoteReading] = []
    every = _stretches(text, now)
    stretches = [stretch for stretch in every if not stretch.declined]
    # A refusal right after a series names its days off: 每天散步，周三上课就别提醒了.
    refusals = {
        stretch.start: text[after.start : after.end]
        for stretch, after in pairwise(every)
        if after.declined
    }
    given, terms = _said_of_all(text, stretches[-1], now) if stretches[1:] else (Parts(), NO_TERMS)
    all_memo = is_memo(text) or (dictated and not has(text, "reminder"))
    saves_only = asks_to_save_only(text)
    for stretch in stretches:
        words = text[stretch.start : stretch.end]
        asides = [(start - stretch.start, end - stretch.start) for start, end in stretch.asides]
        schedule = read_schedule(_less_quoted(blanked(words, asides)), now, given=given)
        if stretch.is_period and notes and notes[-1].when.repeat:  # 工作日七点，周末八点
            schedule = replace(schedule, times=as_weekly(schedule.times, ()))
        if terms != NO_TERMS and not any(names_day(parts) for parts in schedule.times):
            schedule = replace(schedule, terms=schedule.terms.over(terms))
        if any("every" in parts for parts in schedule.times):
            schedule = _with_days_off(schedule, refusals.get(stretch.start, ""), now)
        note = reading_of("", schedule, now, stated_priority(words))
        memo = all_memo or is_memo(words)
        if (memo or saves_only) and is_a_record(words, schedule, note.when, memo=memo):
            note = reading_of("", Schedule(), now, note.stated_priority)
        title = title_of(words, sorted([*note.schedule.spans, *asides]))
        if not is_real(title):
            title = _next_step(notes[-1].title, title) if notes and stretch.is_period else ""
        left = leftover_in(title, note.schedule, note.when)
        if note.when.status == "none" and has(words, "reminder") and not (memo or left.words):
            left = unread_lead(title)
        if notes and notes[-1].when.repeat and any(map(is_countdown, schedule.times)):
            left = Leftover(words[slice(*schedule.spans[0])], True)  # it may count from each dose
        notes.append(
            replace(note, title=title, words=words, unread=left.words, is_half_read=left.is_vital)
        )
        given = carried_over(schedule.times[-1]) if schedule.times else Parts()
        if schedule.terms.first:
            terms = replace(terms, first=schedule.terms.first)
    return tuple(notes)


def _next_step(earlier: str, said: str) -> str:
    """The title of a later period that gives only its amount."""
    old, new = amounts(earlier), amounts(said)
    if not (old and new):
        return earlier
    return earlier[: old[-1][0]] + said[slice(*new[0])] + earlier[old[-1][1] :]


def _with_days_off(schedule: Schedule, refusal: str, now: datetime) -> Schedule:
    terms = schedule.terms
    for day in named_days(normalise(refusal), now.date()):
        if day.weekdays:
            terms = replace(terms, weekdays_off=terms.weekdays_off + day.weekdays)
        elif day.first and day.first == day.last and not day.role:
            terms = replace(terms, days_off=(*terms.days_off, day.first))
        else:
            terms = replace(terms, problem="which_day")
    return replace(schedule, terms=terms)


def _less_quoted(words: str) -> str:
    """In 十点提醒我问医生要不要每天吃 the 每天 is part of the question."""
    folded = normalise(words)
    quoted = _QUESTION.search(folded)
    before = read_phrases(folded[: quoted.start()]) if quoted else []
    is_timed = any("hour" in phrase.parts for phrase in before)
    return blanked(words, [quoted.span()]) if quoted and is_timed else words


def is_real(title: str) -> bool:
    """Whether it names something. 确认, 改成 and 两片 do not."""
    shift = shift_in(title)
    names = unread(title, [*amounts(title), *(shift[1:] if shift else ())])
    is_named = any(not (name.isdigit() or re.fullmatch(DOSING, name)) for name in names)
    return is_named or has(title, "booking") or "起床" in title


def _said_of_all(text: str, last: _Stretch, now: datetime) -> tuple[Parts, Terms]:
    """A closing 每天 or 都吃七天 covers the tasks before it that name no day."""
    words = text[last.start : last.end]
    schedule = read_schedule(words, now)
    shared = Parts()
    for parts in schedule.times[:1]:
        shared = without(parts, {*parts} - REPEAT_KEYS)
    return shared, schedule.terms if has(words, "everything") else NO_TERMS


def _stretches(text: str, now: datetime) -> list[_Stretch]:
    """Groups clauses into notes: a new one needs a title of its own, and a time or a firm break."""
    folded = normalise(re.sub(r"[\r\n]", ";", text))
    phrases = read_phrases(folded)
    clauses = list(_clauses(folded, phrases))
    if len(clauses) == 1:
        return [_Stretch(0, len(text), True, True, True, declines(folded))]
    # The times of a fact part nothing: 记一下早上血压150，晚上140.
    is_fact = is_memo(text) and not any(names_day(phrase.parts) for phrase in phrases)
    is_fact &= not any("hour" in phrase.parts for phrase in phrases)
    stretches: list[_Stretch] = []
    asking: list[bool] = []
    starts = [phrase.start for phrase in phrases]
    for (start, end), firm in clauses:
        inside = phrases[bisect_left(starts, start) : bisect_left(starts, end)]
        words = folded[start:end]
        schedule = read_schedule(words, now, series=True)
        spans = {*schedule.spans, *((p.start - start, min(p.end, end) - start) for p in inside)}
        title = title_of(words, sorted(spans))
        is_asked = bool(stretches) and stretches[-1].asks and stretches[-1].timed
        clause = _Stretch(
            start,
            end,
            titled=is_real(title)
            and not _NOT_A_TASK.fullmatch(title)
            and not (stretches and _only_qualifies(words, title, schedule)),
            timed=not (is_fact or (is_asked and only_comments(words, inside)))
            and (any(map(_sets_a_time, inside)) or schedule.terms.per_day is not None),
            asks=bool(ASKING.search(words)),
            declined=(declines(words) and not (schedule.terms.weekdays_off or schedule.terms.ends))
            or (bool(stretches) and _lets_off(words, now)),
            clauses=[words],
            is_period=_is_a_period(schedule),
        )
        if clause.asks or clause.declined or firm:
            has_hour = any("hour" in phrase.parts for phrase in inside)
            asking.append(has_hour and not (clause.titled or clause.declined or firm))
        last = stretches[-1] if stretches else None
        if last is None or _starts_a_note(clause, last, firm, folded, now):
            stretches.append(clause)
        else:
            if is_asked and not clause.asks and looks_back(words) and _is_a_half_day(inside):
                last.asides += ((start, end),)
            last.end = end
            last.titled |= clause.titled
            last.timed |= clause.timed
            last.asks |= clause.asks
            last.clauses += clause.clauses
            last.is_period |= clause.is_period
    # In 我十点半睡，十点二十提醒我 the one request has an hour and no task: the rest is its task.
    if asking == [True] and stretches[-1].asks:
        return [_Stretch(0, len(text), True, True, True, False)]
    return stretches


def _is_a_period(schedule: Schedule) -> bool:
    terms, times = schedule.terms, schedule.times
    has_days = (terms.first and terms.ends) or terms.weekdays or any("weekdays" in t for t in times)
    return bool(has_days) and any("hour" in parts for parts in times)


def _is_a_half_day(phrases: Sequence[Phrase]) -> bool:
    return bool(phrases) and all(phrase.parts.keys() == {"period"} for phrase in phrases)


def _lets_off(words: str, now: datetime) -> bool:
    """双休日不看电脑就不用了 names days off."""
    days = named_days(words, now.date()) if _NO_NEED.search(words) else []
    return bool(days) and not any(day.role for day in days) and not has(words, "always", "eve")


def _only_qualifies(words: str, title: str, schedule: Schedule) -> bool:
    """周末也别落下 and 从7号算 have no hour, and speak of the series before them."""
    if any(parts.keys() & {"hour", "period"} for parts in schedule.times):
        return False
    terms = schedule.terms
    is_bound = terms.ends or terms.first or terms.weekdays_off or terms.days_off
    return bool(_QUALIFIES.match(title) or (is_bound and len("".join(unread(title))) < 2))


def _sets_a_time(phrase: Phrase) -> bool:
    is_aside = phrase.parts.keys() == {"lead"} or phrase.parts.get("shift") == (0, 0, 0, 0)
    return not (is_aside or phrase.denied or phrase.describes or phrase.link == "correction")


def _starts_a_note(clause: _Stretch, last: _Stretch, firm: bool, text: str, now: datetime) -> bool:
    if last.declined or clause.declined:
        return clause.declined or clause.asks or clause.timed
    if clause.is_period and last.is_period and last.titled:
        return True
    if not (clause.titled and last.titled):
        return False
    if firm or (last.asks and _is_of_visit(clause, now) and _is_of_visit(last, now)):
        return True
    if not (clause.asks and last.asks) and not (clause.timed and last.timed):
        return False
    earlier = resolve(text[last.start : last.end], now)
    later = resolve(text[clause.start : clause.end], now, given=carried_over(earlier.parts))
    if earlier.parts.keys() == {"every"} and not last.asks:
        return False  # 每天要吃三种药 only opens the list
    is_same_day = earlier.due and later.due and earlier.due.date() == later.due.date()
    if is_same_day and not (last.asks or earlier.parts.keys() & {"hour", "period"}):
        return False  # 一周后拆线，也就是11号
    if "lead" in later.parts and not last.asks:
        return False  # the evening before
    if not last.asks and clause.asks and "hour" not in earlier.parts:
        return False
    if last.asks or not clause.asks:
        return last.asks or earlier.reason != "past"
    # In 周五9点开会，8点提醒我带材料 the first clause only explains the second.
    if not (earlier.due and later.due and "hour" in earlier.parts and "hour" in later.parts):
        return False
    return (
        later.due > earlier.due if names_day(later.parts) else later.due.time() > earlier.due.time()
    )


def _is_of_visit(stretch: _Stretch, now: datetime) -> bool:
    return any(read_schedule(words, now).terms.of_visit for words in stretch.clauses)


def _breaks(folded: str, phrases: Sequence[Phrase]) -> Iterator[tuple[int, int, bool]]:
    """Where a clause ends, where the next starts, and whether the break is firm."""
    in_a_time = {place for phrase in phrases for place in range(*phrase.span)}
    between_days = {
        (one.end, two.start)
        for one, two in pairwise(phrases)
        if two.link == "also" and "hour" not in one.parts
    }
    for found in _BREAK.finditer(folded):
        if found.span() not in between_days and found.start() not in in_a_time:
            yield found.start(), found.end(), bool(found["firm"])
    # Dictated Chinese has no commas, and each task follows its hour: 9点抽血下午3点取报告.
    gaps = []
    for before, phrase in pairwise(phrases):
        is_later = "hour" in phrase.parts or phrase.parts.get("period") in ("afternoon", "evening")
        has_hours = "hour" in before.parts and is_later
        is_quoted = _QUOTES_A_TIME.search(folded, before.end, phrase.start)
        is_parted = _BREAK.search(folded, before.end, phrase.start)
        if has_hours and not (
            is_quoted or is_parted or phrase.link or before.describes or phrase.describes
        ):
            gaps.append((before.end, phrase.start))
    names_come_first = gaps and _names_come_first(folded, phrases)
    for end, start in gaps:
        cut = end if names_come_first else start
        yield cut, cut, False


def _names_come_first(folded: str, phrases: Sequence[Phrase]) -> bool:
    """As in 钙片早上七点他汀晚上九点."""
    before, after = folded[: phrases[0].start], folded[phrases[-1].end :]
    return is_real(title_of(before)) and not is_real(title_of(after))


def _clauses(folded: str, phrases: Sequence[Phrase]) -> Iterator[tuple[Span, bool]]:
    """Each clause, and whether a firm break came before it."""
    start, firm, found = 0, False, False
    for left, right, is_firm in sorted(_breaks(folded, phrases)):
        if left > start:
            yield (start, left), firm
            firm, found = False, True
        start, firm = right, firm or is_firm
    if start < len(folded) or not found:
        yield (start, len(folded)), firm

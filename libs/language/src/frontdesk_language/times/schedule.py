"""All that a sentence says about when: its times, and how often and how long they repeat."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta

from frontdesk_language.numerals import CHINESE_NUMBER, ENGLISH_NUMBER
from frontdesk_language.sieve import Sieved
from frontdesk_language.text import Span, blanked, normalise
from frontdesk_language.times.bounds import DOSING, NamedDays, named_days
from frontdesk_language.times.chinese import lengths as chinese
from frontdesk_language.times.chinese.words import COUNTER, WEEK
from frontdesk_language.times.english import lengths as english
from frontdesk_language.times.from_visit import FromVisit, each_apart, from_visit
from frontdesk_language.times.grammar import number
from frontdesk_language.times.parts import Parts, Shift, amended, names_day, without
from frontdesk_language.times.phrases import NEARBY, read_phrases
from frontdesk_language.times.resolver import resolve_each
from frontdesk_language.times.spread import as_weekly, days_included, hours_within
from frontdesk_language.times.terms import NO_TERMS, Schedule, Terms

_N = rf"(?P<n>{CHINESE_NUMBER}|{ENGLISH_NUMBER})"
_VERB = f"(?P<verb>服用|{DOSING})"
_LENGTH = f"(?P<length>{chinese.LENGTH}|\\b{english.LENGTH})"
_TIMES_EN = rf"\b(?:(?P<word>once|twice|thrice)|(?P<m>\d+|{ENGLISH_NUMBER}) ?(?:times|x))"
_WORDS = {"once": 1, "twice": 2, "thrice": 3, "bid": 2, "tid": 3, "qid": 4}

_PER_DAY = Sieved(
    rf"(?<!隔)[每一1][天日](?:要|提醒我?)?{_VERB}?{_N}{COUNTER}"
    rf"|{_TIMES_EN}(?: (?:a|per|each|every) day| daily)|\b(?P<latin>[btq]id)\b"
)
_PER_WEEK = Sieved(
    rf"(?<![隔十])[每一1]个?{WEEK}[要得就才只]?{_VERB}?{_N}{COUNTER}|{_TIMES_EN} (?:a"
    r"|per|each) week"
)
_DOSES = Sieved(
    rf"(?:[一总]?共|连[续着]?|(?={DOSING}|提醒))(?:要|提醒我?)?{_VERB}?[够满]?{_N}"
    r"(?:[次针剂顿]|[回遍趟](?![^ ,.。;就])|个(?=早上|早晨|上午|中午|下午|晚上))"
    rf"|(?:for )?\b(?P<m>\d+|{ENGLISH_NUMBER}) (?:more )?(?:doses|times)(?: in (?:total|all))?"
)
_LASTS = Sieved(
    r"(?P<firm>连[续着]?|持续|[一总]?共|为期|坚持|疗程[是为]?|接下来的?|未来|这)?"
    r"(?:先|只|要|再|提醒我?(?=.{1,3}天))*"
    rf"{_VERB}?[够满上个]?(?P<for>\bfor (?:the next |another |a total of )?)?{_LENGTH}"
    r"(?P<row> in a row| straight| running| course| (?:in )?total| in all| altogether"
    r"|的疗程|就[行够好停]了?)?"
)
_MORE = re.compile(r"延长|[再多]\w{0,2}$|\b(?:extend|another|more)\b")
_LESS = re.compile(r"(?:少|缩短|减)\w{0,2}$|\b(?:shorten|cut)\b")
_A_RATE = re.compile(rf"{_VERB}?[一两半](?:{COUNTER}|[片粒颗袋包副剂贴支])|[也都][不别]")
_PRESCRIBED = re.compile(
    rf"[开配抓拿]了?(?:(?P<length>{chinese.LENGTH})的|{_N}[副剂付](?=.*[一每]天一[副剂付]))"
)
_EACH_TIME = re.compile(rf"各(?:提醒我?|{DOSING})?[一1两2半]|\btake\b.*\b(?:morning|am) and\b")
_TAKES = re.compile(r"\b(?:take|apply|use)\b")
_MEALS = Sieved(
    r"(?P<before>[饭餐]前|\bbefore (?:\w+ )?(?:meal|food|breakfast|lunch|dinner))"
    r"|(?P<bed>睡觉?前|\bbefore (?:bed|sleep)|\bbedtime)|[饭餐]后|[随三]餐"
    r"|\b(?:after|with) (?:\w+ )?(?:meal|food|breakfast|lunch|dinner)"
)
_UP_TO = re.compile(f"(?:{DOSING}|直)到|为止|until|till|through")
_AHEAD = re.compile("接下来|未来|for the next")
_NO_WEEKENDS = re.compile(r"\b(?:except|but not|not) (?:on |at |for )?(?:the )?weekends\b")
_BUT_NOT = re.compile(r"\b(?:except|but not|not)(?: for)? $")
_DAILY = re.compile(r"(?<=\ba )daily(?=.{1,12}(?:reminder|alarm))")
_FOR_GOOD = re.compile("长期的?|固定的?|以后都(?:这样|是)|周周")
_CORRECTS = re.compile(
    r"不对|错了|不是|[哦啊]不|等[一下等]|算了|改成|应该是|写的是"
    r"|\b(?:sorry|actually|i meant?|wait|no)\b"
)
_A_DAYS_AMOUNT = re.compile(f"(?<![隔十])一天{DOSING}?[一两二三四半1-4][片粒颗袋包副剂贴支]")
_A_DAY = (0, 1, 0, 0)
_MOST_FROM_A_VISIT = 4


def read_schedule(
    text: str, now: datetime, *, given: Parts | None = None, series: bool = False
) -> Schedule:
    """`series` says that a series is spoken of, so that 到10号 and 七天 need no other sign."""
    text = normalise(text)
    also_on, included = days_included(text)
    text = blanked(text, included)
    (terms, spans), shared = _rates(text), Parts()
    rest = blanked(text, spans)
    days = named_days(rest, now.date())
    visits = from_visit(rest)
    # 前一天 and 那天 mean a visit only when no day is named.
    days_apart = [day for day in days if not any(_is_part_of(day, v) for v in visits)]
    is_day_given = bool(given and names_day(given))
    is_several = 1 < len(visits) <= _MOST_FROM_A_VISIT and not (days_apart[1:] or is_day_given)
    if is_several and (both := _two_from_a_visit(text, now, visits, days_apart)):
        return both
    for visit in visits[:1]:
        is_end = visit.is_end and all(day.role == "start" for day in days_apart)
        if is_end or not days_apart:
            # After 周三九点交押金, 当天 is that Wednesday.
            of_visit, days = visit.is_named or not is_day_given, days_apart
            terms = replace(terms, of_visit=of_visit, to_visit=of_visit and visit.is_end)
            shared, given = visit.parts, None if of_visit else given
            spans = [*spans, visit.span]
            rest = blanked(text, spans)
    phrases = read_phrases(rest)
    is_series = terms.to_visit or terms.per_day or any("every" in p.parts for p in phrases)
    repeats = bool(is_series) or ((series or terms != NO_TERMS) and not terms.of_visit)
    has_clock = any({*p.parts, *(p.until or ())} & {"hour", "period"} for p in phrases) or bool(
        _MEALS.search(text)
    )
    has_day = any(day.role is None for day in days)
    is_dosed = has_clock and _A_DAYS_AMOUNT.search(text) and not (has_day or terms.of_visit)
    repeats = repeats or bool(is_dosed)
    listed = sum(len(day.weekdays) or 1 for day in days if day.role is None)
    listed = listed or sum(len(p.parts.get("weekdays", ())) for p in phrases)
    taken = [phrase.span for phrase in phrases if "vague" not in phrase.parts]
    lengths = list(_lengths(rest, [*taken, *(d.span for d in days if "vague" not in d.parts)]))
    has_start = any(day.role == "start" for day in days)
    for found in lengths:
        is_marked = found["firm"] or found["row"] or found["verb"] or has_start
        is_for = found["for"] and (not has_day or _TAKES.search(text) or "next" in found["for"])
        if repeats or ((is_marked or is_for) and has_clock):
            extends = bool(_MORE.search(text, 0, found.start("length")) or "more" in found[0])
            length = _length(found["length"])
            spans += _less_verb(found)
            is_count = has_day or (found["firm"] in (None, "这") and not found["verb"])
            if is_count and length == (0, listed, 0, 0) != _A_DAY:
                break  # 做三天，7号8号9号 only counts the days listed
            if later := _correction(found, lengths):
                length = _length(later["length"])
                spans.append(later.span())
            if series and _LESS.search(text, 0, found.start("length")):
                length, extends = (-length[0], -length[1], -length[2], 0), True
            terms = replace(terms, length=length, extends=extends)
            days = [day for day in days if not _overlap(day.span, found.span())]
            repeats = True
            break
    if repeats and not (series or terms.length) and (prescribed := _PRESCRIBED.search(rest)):
        supply = _length(prescribed["length"] or f"{prescribed['n']}天")
    else:
        supply = None
    for found in _DOSES.finditer(rest) if repeats or has_clock else ():
        if _count(found) != 1 and (repeats or re.search("共|连|dose", found[0])):
            terms, repeats = replace(terms, doses=_count(found)), True
            spans += _less_verb(found)
            break
    is_dated = has_day or terms.of_visit or any("lead" in phrase.parts for phrase in phrases)
    if any(phrase.parts == {"every": (1, "week")} for phrase in phrases):
        days = [day for day in days if day.role or not day.weekdays]  # 周末，每周都要
    is_bounded = any(_ends_a_series(day, text) for day in days) or {"start", "end"} <= {
        day.role for day in days
    }
    if repeats or (has_clock and is_bounded) or (_EACH_TIME.search(text) and not is_dated):
        terms = replace(_bounded(terms, days), daily=not series or terms.per_day is not None)
        spans += (day.span for day in days if day.role or day.first != day.last)
    if supply and not (terms.ends or supply[3]):
        terms = replace(terms, length=supply)
    if repeats and (weekends := _NO_WEEKENDS.search(text)):
        terms, spans = replace(terms, weekdays_off=(5, 6)), [*spans, weekends.span()]
    for phrase in phrases:
        near = max(phrase.start - NEARBY, 0)
        if "weekdays" in phrase.parts and (but := _BUT_NOT.search(text, near, phrase.start)):
            terms = replace(terms, weekdays_off=phrase.parts["weekdays"])
            spans.append((but.start(), phrase.end))
    resolutions = resolve_each(blanked(text, spans), now, given=given)
    if resolutions[0].reason in ("which_one", "which_day") and not terms.problem:
        terms = replace(terms, problem=resolutions[0].reason)
    times = _paired([shared | each.parts for each in resolutions if each.parts or shared])
    if window := hours_within(phrases):
        times, spans = window[0], [*spans, *window[1]]
    # Two weekdays may be those of this week. Three are a routine.
    if for_good := _FOR_GOOD.search(text) if any("weekday" in each for each in times) else None:
        spans.append(for_good.span())
    is_weekly = terms.per_week or any("every" in t and "more_days" in t for t in times)
    if is_weekly or also_on or for_good or len({parts.get("weekday") for parts in times}) > 2:
        times = as_weekly(times, also_on)
    if len({parts["day"] for parts in times if "day" in parts and _is_in_days(parts)}) > 1:
        # 隔天换药，7号、9号、11号 lists the days that the rate gives.
        times = tuple(without(parts, {"every"}) for parts in times)
        terms = replace(terms, daily=False)
    if times and not (series or days or is_day_given) and all(map(_is_a_bare_lead, times)):
        terms = replace(terms, of_visit=True)
        spans += (phrase.span for phrase in phrases if "lead" in phrase.parts)
    spans += included
    if (meals := _MEALS.search(text)) and not any("hour" in parts for parts in times):
        terms = replace(terms, routine=meals.lastgroup or "after")
    return Schedule(times, terms, tuple(sorted({*spans, *resolutions[0].spans})))


def _paired(times: Sequence[Parts]) -> tuple[Parts, ...]:
    """In 早晚各一次，七点和九点 the hours say when the periods are."""
    hours = [parts for parts in times if "hour" in parts]
    periods = [parts for parts in times if "period" in parts and "hour" not in parts]
    # In 早中晚八点十二点六点 the last period stands beside the first hour.
    if periods and ["period" in parts for parts in hours] == [True, *(False for _ in periods)]:
        periods = [*periods, Parts(period=hours[0]["period"])]
        hours = [without(parts, {"period", "leaning"}) for parts in hours]
    if len(hours) == len(periods) > 1:
        return tuple(period | hour for period, hour in zip(periods, hours, strict=True))
    return tuple(hours if len(hours) > 1 and len(periods) > 1 else times)


def length_in(text: str) -> Shift | None:
    """The first length of a day or more in normalised text that is no date or countdown."""
    taken = [p.span for p in read_phrases(text) if "vague" not in p.parts]
    return next((_length(found["length"]) for found in _lengths(text, taken)), None)


def _rates(text: str) -> tuple[Terms, list[Span]]:
    if found := _PER_DAY.search(text):
        return Terms(per_day=_count(found)), _less_verb(found)
    if found := _PER_WEEK.search(text):
        return Terms(per_week=_count(found)), _less_verb(found)
    if found := _DAILY.search(text):
        return Terms(daily=True), [found.span()]
    return NO_TERMS, []


def _two_from_a_visit(
    text: str, now: datetime, found: list[FromVisit], days: list[NamedDays]
) -> Schedule | None:
    """前一天晚上八点和当天早上八点, counted from the day named before them if there is one."""
    event = [phrase.span for phrase in read_phrases(text[: found[0].span[0]])] if days else []
    text = blanked(text, event)
    pieces = each_apart(text, found)
    each = [read_schedule(" " * start + text[start:end], now) for start, end in pieces]
    if not all(one.terms.of_visit and one.times for one in each):
        return None
    spans = [span for one in each for span in one.spans]
    if _CORRECTS.search(text, found[-2].span[1], found[-1].span[0]):
        times = tuple(amended(each[-2].times[-1], parts) for parts in each[-1].times)
    else:
        times = tuple(parts for one in each for parts in one.times)
    times = tuple(parts | day.parts for parts in times for day in days) or times
    return Schedule(times, replace(each[-1].terms, of_visit=not days), (*event, *spans))


def _is_part_of(day: NamedDays, visit: FromVisit) -> bool:
    return visit.is_named and _overlap(day.span, visit.span)


def _is_in_days(parts: Parts) -> bool:
    return "every" in parts and parts["every"][1] == "day"


def _is_a_bare_lead(parts: Parts) -> bool:
    """提前一小时提醒我出门 says nothing else that it could count from."""
    if "lead" not in parts or names_day(parts) or "every" in parts:
        return False
    return not (parts["lead"][3] and parts.keys() & {"hour", "period"})


def _correction(first: re.Match[str], lengths: list[re.Match[str]]) -> re.Match[str] | None:
    """The 十二天 of 吃十天，哦不对，是十二天."""
    last = lengths[-1]
    is_denied = first.string.endswith(("不是", "not "), 0, last.start())
    is_later = _CORRECTS.search(first.string, first.end(), last.start("length"))
    return last if is_later and not is_denied else None


def _lengths(text: str, taken: Sequence[Span]) -> Iterator[re.Match[str]]:
    """咳了三天 and 三天的药 say nothing of a series."""
    places = {place for span in taken for place in range(*span)}
    for found in _LASTS.finditer(text):
        start, end = found.span("length")
        is_aside = not found["row"] and (
            text[start - 1 : start] in ("了", "第", "前", "孕")
            or text.startswith(("了", "的", "岁", "前", "后", " old", " pregnant"), end)
            or (text[start:end] == "一天" and _A_RATE.match(text, end))
        )
        is_taken = not (_AHEAD.match(found[0]) or places.isdisjoint(range(start, end)))
        if not (is_aside or is_taken or _length(found["length"])[3]):
            yield found


def _ends_a_series(day: NamedDays, text: str) -> bool:
    """吃到周五 and 到周五为止 do; 周五截止 is a deadline."""
    if "more_days" in day.parts and day.parts.keys() & {"day", "days_ahead"}:
        return True  # 6号到8号, 明后两天
    words = text[slice(*day.span)]
    return day.role == "end" and bool(_UP_TO.search(words))


def _bounded(terms: Terms, days: Sequence[NamedDays]) -> Terms:
    if min(len({d.first for d in days if d.role == role}) for role in ("start", "end")) > 1:
        terms = replace(terms, problem="which_end")
    for index, day in enumerate(days):
        opening = days[index - 1] if index and days[index - 1].span[1] == day.span[0] else None
        if day.role and (day.first is None or day.last is None):
            terms = replace(terms, problem="no_such_date")
        elif day.role == "end" and opening and opening.weekdays and day.weekdays:
            first, last = opening.weekdays[0], day.weekdays[-1]
            weekdays = tuple(sorted((first + n) % 7 for n in range((last - first) % 7 + 1)))
            terms = replace(terms, first=None, weekdays=weekdays)
        elif day.role is None and day.first != day.last and not day.weekdays:  # 这周每天
            terms = replace(terms, first=day.first, last=day.last)
        elif day.role == "start" and terms.last and day.first == terms.last + timedelta(1):
            pass  # 吃到12号，13号起别提醒 says the end twice
        elif day.role == "start":
            terms = replace(terms, first=day.first)
        elif day.role == "end":
            terms = replace(terms, last=day.last)
        elif day.role == "off" and day.weekdays:
            terms = replace(terms, weekdays_off=terms.weekdays_off + day.weekdays)
        elif day.role == "off" and day.first and day.last:
            ordinals = range(day.first.toordinal(), day.last.toordinal() + 1)
            terms = replace(terms, days_off=(*terms.days_off, *map(date.fromordinal, ordinals)))
    return terms


def _length(words: str) -> Shift:
    return chinese.parse_length(words) or english.parse_length(words) or (0, 0, 0, 0)


def _count(found: re.Match[str]) -> int:
    said = found.groupdict()
    word = said.get("word") or said.get("latin")
    return _WORDS[word] if word else number(said["n"] or said["m"])


def _less_verb(found: re.Match[str]) -> list[Span]:
    """In 吃三次药 the verb belongs to the task."""
    start, end = found.span()
    if found["verb"] and found.string[end : end + 1].isalpha():
        return [(start, found.start("verb")), (found.end("verb"), end)]
    return [(start, end)]


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]

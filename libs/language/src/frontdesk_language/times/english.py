"""English time words, and dates and clocks in digits, as patterns over normalised text."""

import re

from frontdesk_language.numerals import ENGLISH_NUMBER, ENGLISH_ORDINAL
from frontdesk_language.times.almanac import NAMED_DAYS
from frontdesk_language.times.grammar import (
    NOT_A_TIME,
    Rule,
    Table,
    clock,
    length,
    number,
    weak,
    year,
)
from frontdesk_language.times.parts import Parts, Period, Shift, Unit

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
WEEKDAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)"
N = rf"(?:\d{{1,2}}|{ENGLISH_NUMBER})"
HOUR = r"(?:\d{1,2}|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
HALF = r"(?:[ap]\.? ?m\b\.?)"
COUNTED = (
    r"(?! ?(?:%|[片粒个斤元块度米克倍万折杯包瓶]|毫|公[斤里]|小时|分钟)|[ -]?(?:mg|ml|mmol|g|kg|km|tablets?|pills?|cups?|doses?|times|people"
    r"|percent|dollars?|yuan|degrees|years?|months?|weeks?|days?|hours?|minutes?|mins?|miles?|of)\b)"
)
NOT_CLOCK = rf"(?!:\d| ?{HALF}| ?o'? ?clock)"
DAY = rf"(?:{ENGLISH_ORDINAL}|{N}{NOT_CLOCK})"
YEAR = rf"(?:(?:,? ?|[-/.]| of )((?:19|20)\d\d){NOT_CLOCK})?"
WHICH = "(?:the )?(this coming|this|current|coming|upcoming|next|following|last|past|previous)"
TO = " ?(?:-|~|to|till?|until|through|and) ?"
AHEAD = {"next": 1, "following": 1, "last": -1, "past": -1, "previous": -1}
ENDS_PHRASE = r"(?= ?(?:$|[,.!?;]|(?:at|to|in|and|for|from|by|or|around|please|of)\b))"
PERIODS: dict[Period, str] = {
    "dawn": "dawn|sunrise|daybreak",
    "early": "early morning|early in the morning|first thing(?: in the morning)?|(?:at|before|after) breakfast",
    "morning": "(?:in the )?(?:late |mid-?)?morning|in the am",
    "noon": "(?:at|before|after) lunch|lunch ?time",
    "afternoon": "(?:in the )?(?:early |late |mid-?)?after ?noon(?:ish)?|in the pm",
    "dusk": "dusk|sunset|after work|(?:at|before|after) (?:dinner|supper)|dinner ?time",
    "evening": "(?:in the )?(?:early |late )?evening|(?:at|in the) night",
    "night": "late (?:at )?night|(?:at )?bedtime|before bed",
}
UNITS = {
    "y(?:ea)?rs?": "year", "months?|mos?": "month", "fortnights?": "fortnight",
    "w(?:ee)?ks?|w": "week", "(?:business|working|work) ?days?|weekdays?": "workday",
    "days?|d": "day", "h(?:ou)?rs?|h": "hour", "min(?:ute)?s?|m": "minute",
    "sec(?:ond)?s?|s": "second",
}  # fmt: skip
AMOUNTS = {
    "(?:a )?half(?: of)?(?: an?)?|1/2(?: an)?": 0.5,
    "(?:a |one )?quarter(?: of)?(?: an)?|1/4(?: an)?": 0.25,
    "three[ -]quarters(?: of)?(?: an)?|3/4(?: an)?": 0.75,
    "(?:a )?(?:couple|pair)(?: of)?": 2,
    "(?:a )?few": 3,
    "an?(?= )|another": 1,
}
REPEAT_UNITS: dict[str, Unit] = {
    "hou": "hour",
    "day": "day",
    "dai": "day",
    "wee": "week",
    "mon": "month",
    "yea": "year",
    "ann": "year",
}

_AMOUNT = "|".join([*AMOUNTS, r"\d{1,4}(?:\.\d{1,2})?", ENGLISH_NUMBER])
_UNIT = "|".join(UNITS)
_AND_HALF = " and (?:an? )?half"
_PIECE = re.compile(rf"({_AMOUNT})({_AND_HALF})?(?: more)?[ -]?({_UNIT})(?![a-z])({_AND_HALF})?")
_ONE_LENGTH = (
    rf"(?:{_AMOUNT})(?:{_AND_HALF})?(?: more)?(?:[ -]|(?<=\d))(?:{_UNIT})(?![a-z])(?:{_AND_HALF})?"
)
LENGTH = rf"((?:{_ONE_LENGTH}(?:,? (?:and )?(?=\w)|(?=\d))??){{1,3}})"


def _length(words: str, sign: int = 1) -> Shift:
    amounts = []
    for amount, half, unit, half_after in _PIECE.findall(words):
        value = next(
            (v for pattern, v in AMOUNTS.items() if re.fullmatch(pattern + " ?", amount + " ")), 0
        )
        value = value or (float(amount) if "." in amount else number(amount))
        name = next(name for pattern, name in UNITS.items() if re.fullmatch(pattern, unit))
        amounts.append((value + (0.5 if half or half_after else 0), name))
    return length(amounts, sign)


def _month(word: str) -> int:
    return MONTHS.index(word[:3]) + 1


def _weekday(word: str) -> int:
    return WEEKDAYS.index(word[:3])


def _date(month: str, day: str, in_year: str = "") -> Parts:
    return Parts(
        month=number(month) or (0 if month.isdigit() else _month(month)), day=number(day)
    ) | year(in_year)


def _digits_date(first: str, second: str, in_year: str = "") -> Parts | None:
    """Month first, unless only the other order can be a date."""
    if number(first) > 12 >= number(second):
        first, second = second, first
    if not in_year and not (1 <= number(first) <= 12 and 1 <= number(second) <= 32):
        return None  # 120/80
    return _date(first, second, in_year)


def _ahead(unit: str, count: int) -> Parts:
    if unit == "week":
        return Parts(weeks_ahead=count)
    return Parts(months_ahead=count) if unit == "month" else Parts(years_ahead=count)


def _which_day(which: str, day: Parts) -> Parts:
    """ "This Monday" is the coming one, and "next Monday" is next week's."""
    return day | Parts(weeks_ahead=AHEAD[which]) if which in AHEAD else day


def _edge(edge: str, which: str, unit: str) -> Parts:
    end, parts = edge == "end", _ahead(unit, AHEAD.get(which, 0))
    if unit == "week":
        return parts | Parts(weekday=4, more_days=2) if end else parts | Parts(weekday=0)
    if not end and not which:
        parts = Parts()
    parts["day"] = -1 if end else 1
    return parts | Parts(month=12 if end else 1) if unit == "year" else parts


def _clock(hour: str, minute: int = 0, half: str = "") -> Parts:
    if hour in ("noon", "midday", "midnight"):
        return Parts(hour=24 if hour == "midnight" else 12, minute=minute, exact=True)
    parts = clock(hour, minute)
    if half and parts["hour"] <= 12:
        parts |= Parts(hour=parts["hour"] % 12 + (12 if half[0] == "p" else 0), exact=True)
    return parts


def _digits_clock(hour: str, minute: str, half: str = "") -> Parts:
    return _clock(hour, number(minute), half)


def _relative_clock(amount: str, direction: str, hour: str, half: str) -> Parts:
    minutes = 30 if "half" in amount else 15 if "quarter" in amount else number(amount)
    return _clock(hour, minutes if direction in ("past", "after") else -minutes, half)


def _clock_range(hour: str, minute: str, end: str, half: str) -> Parts:
    """The start of "3-5pm" shares the end's half of the day; the start of "11-1pm" does not."""
    if number(hour) % 12 > number(end) % 12:
        half = "am" if half[0] == "p" else "pm"
    return _digits_clock(hour, minute, half)


def _weekdays(other: str, words: str) -> Parts:
    days = [_weekday(word) for word in re.findall(WEEKDAY, words)]
    if re.search("-| to | through ", words):
        days = [(days[0] + step) % 7 for step in range((days[-1] - days[0]) % 7 + 1)]
    return Parts(every=(2 if other else 1, "week"), weekdays=tuple(sorted(set(days))))


LOOK_ALIKES: list[Rule] = [
    ("good (?:morning|afternoon|evening|night)|morning sickness|(?:for|by) now|24/7", NOT_A_TIME),
    (
        r"(?:room|bed|ward|floor|gate|page|version|number|chapter|no\.) ?\d{1,5}(?:[-/.]\d{1,5})?",
        NOT_A_TIME,
    ),
    (
        rf"(?:once|twice|{N} times) (?:an?|per) (?:day|week|month)|(?:on )?the {ENGLISH_ORDINAL} (?:one|floor|time|option|slot)",
        NOT_A_TIME,
    ),
]

DAYS: list[Rule] = [
    ("today|tdy", Parts(days_ahead=0)),
    ("tomm?orr?ow|tmrw?|tmw|(?:the )?(?:next|following) day", Parts(days_ahead=1)),
    ("(?:the )?day after (?:tomm?orr?ow|tmrw?)", Parts(days_ahead=2)),
    ("yesterday", Parts(days_ahead=-1)),
    ("(?:the )?day before yesterday", Parts(days_ahead=-2)),
    ("toni(?:ght|te)", Parts(days_ahead=0, period="evening")),
    ("last night", Parts(days_ahead=-1, period="evening")),
    ("this(?= (?:early |late )?(?:morning|afternoon|evening|night|noon))", Parts(days_ahead=0)),
    (
        "(?:right |just )?now|right away|immediately|at the moment|at this time|asap|as soon as possible",
        Parts(shift=(0, 0, 0, 0)),
    ),
    (
        "(?:the )?(?:next|coming) (?:few|couple of) days|these days",
        Parts(days_ahead=0, more_days=6, vague=True),
    ),
    (
        f"(?:the )?(?:next|coming) ({N}) days",
        lambda n: Parts(days_ahead=0, more_days=number(n), vague=True),
    ),
    (f"({WEEKDAY})", lambda day: weak(Parts(weekday=_weekday(day)), day in ("sat", "sun", "wed"))),
    (f"on ({WEEKDAY})|^({WEEKDAY})(?=\\.?$)", lambda a, b: Parts(weekday=_weekday(a or b))),
    (f"{WHICH} ({WEEKDAY})", lambda which, day: _which_day(which, Parts(weekday=_weekday(day)))),
    (f"({WEEKDAY}) after next", lambda day: Parts(weekday=_weekday(day), shift=(0, 7, 0, 0))),
    (
        f"({N}) ({WEEKDAY})s? from (?:now|today)",
        lambda n, day: Parts(days_ahead=0, nth=number(n), weekday=_weekday(day)),
    ),
    (
        f"(?:the )?({ENGLISH_ORDINAL}|last) ({WEEKDAY}) (?:of|in)(?: the)?",
        lambda n, day: Parts(nth=number(n) or -1, weekday=_weekday(day)),
    ),
    (
        f"(?:the )?(?:({ENGLISH_ORDINAL}) )?({WEEKDAY}) after(?! (?:next|lunch|dinner|work|breakfast|noon|\\d))",
        lambda n, day: Parts(nth=number(n) or 1, weekday=_weekday(day)),
    ),
    (
        f"(?:{WHICH} |the )?week-?end",
        lambda which: _which_day(which, Parts(weekday=5, more_days=1)),
    ),
    (
        f"{WHICH} (week|month|year)",
        lambda which, unit: _ahead(
            unit, AHEAD.get(which, unit == "week" and "coming" in which) + 0
        ),
    ),
    ("(?:the )?(week|month|year) after next", lambda unit: _ahead(unit, 2)),
    (f"(?:the )?(end|beginning|start) of (?:{WHICH} |the )?(week|month|year)", _edge),
    ("eo([wmy])", lambda unit: _edge("end", "", {"w": "week", "m": "month", "y": "year"}[unit])),
    (
        f"(?:the )?(?:end|last day) (?:of|in)(?= {MONTH}\\b| (?:this|next|every) month)|(?:the )?last day of the month",
        Parts(day=-1),
    ),
    ("(?:the )?next (?:business|working|work) ?day", Parts(shift=(0, 0, 1, 0))),
    (f"({MONTH})", lambda month: weak(Parts(month=_month(month)))),
    (
        f"(?:in|next|this) ({MONTH})(?!\\.? ?\\d| {ENGLISH_ORDINAL})",
        lambda month: Parts(month=_month(month)),
    ),
    (rf"({MONTH})(?:\.? ?|[-/]|, )(?:the )?({DAY}){COUNTED}{YEAR}", _date),
    (
        rf"(?:the )?({ENGLISH_ORDINAL}|{N})(?: day)?(?: of | ?|[-/.] ?)({MONTH})(?! i\b| be\b){YEAR}",
        lambda day, month, y: _date(month, day, y),
    ),
    (
        rf"(\d\d?)[-/ ]({MONTH})(?:[-/]| ')(\d\d){NOT_CLOCK}",
        lambda day, month, y: _date(month, day, y),
    ),
    (
        rf"({MONTH})\.? ({DAY}){TO}({DAY}){YEAR}",
        lambda month, a, b, y: (
            _date(month, a, y) | Parts(more_days=number(b) - number(a))
            if number(a) < number(b)
            else None
        ),
    ),
    (
        rf"({DAY}){TO}({DAY}) (?:of )?({MONTH}){YEAR}",
        lambda a, b, month, y: (
            _date(month, a, y) | Parts(more_days=number(b) - number(a))
            if number(a) < number(b)
            else None
        ),
    ),
    (
        f"the ides of ({MONTH})",
        lambda month: _date(month, "15" if _month(month) in (3, 5, 7, 10) else "13"),
    ),
    (
        f"(?:on |by )the ({ENGLISH_ORDINAL}|\\d\\d?){ENDS_PHRASE}(?! of {MONTH})",
        lambda day: Parts(day=number(day)),
    ),
    (rf"(?:the |on |^)(\d\d?(?:st|nd|rd|th)){ENDS_PHRASE}", lambda day: Parts(day=number(day))),
    (
        f"(?:the )?({ENGLISH_ORDINAL})(?: day)?(?={ENDS_PHRASE}| (?:next|this)| {WEEKDAY}| \\d)",
        lambda day: weak(Parts(day=number(day))),
    ),
    (
        rf"({WEEKDAY}),? (?:the )?(\d\d?)(?= ?(?:$|[,.!?](?!\d)|at\b))",
        lambda name, day: (
            Parts(weekday=_weekday(name), day=number(day)) if number(day) > 12 else None
        ),
    ),
    (r"((?:19|20)\d\d)(?![年点]| ?[ap]m)", lambda value: weak(year(value))),
    *((day.en, Parts(named=key)) for key, day in NAMED_DAYS.items() if day.en),
]

DIGIT_DATES: list[Rule] = [
    (
        rf"(\d{{4}}) ?[-/. ] ?(\d\d?|{MONTH}) ?[-/. ] ?({ENGLISH_ORDINAL}|\d\d?)[日号]?",
        lambda y, month, day: _date(month, day, y),
    ),
    (
        r"(\d{4})-(\d\d)-(\d\d)t(\d\d):(\d\d)(?::\d\d(?:\.\d{1,6})?)?",
        lambda y, month, day, hour, minute: (
            _date(month, day, y) | _digits_clock(hour, minute) | Parts(exact=True)
        ),
    ),
    (r"(20\d\d)(0[1-9]|1[0-2])([0-3]\d)", lambda y, month, day: _date(month, day, y)),
    (r"(\d\d?) ?[-/.] ?(\d\d?) ?[-/.] ?(\d{4})", _digits_date),
    (r"(\d\d?)[-/.](\d\d?)[-/.](\d\d)(?![-/.:]\d)", _digits_date),
    (rf"(\d\d?) ?/ ?(\d\d?)(?![-/.]\d){COUNTED}", _digits_date),
    (r"(\d\d?)[-./](\d\d?)[日号]", _date),
    (rf"(?:on |^)(\d\d?)-(\d\d?)(?![-/.:点]){COUNTED}{NOT_CLOCK}", _digits_date),
    (r"(\d\d?)[-.](\d\d?)(?= ?(?:[上中下]午|[早晚]上|提醒))", _digits_date),
]

CLOCKS: list[Rule] = [
    *((words, Parts(period=period)) for period, words in PERIODS.items()),
    ("night", weak(Parts(period="evening"))),
    ("(?:12 ?|twelve |high )?(noon|midnight)(?:ish)?", _clock),
    ("mid-? ?day", _clock("noon")),
    ("eod|cob|(?:the )?end of (?:the )?(?:work ?)?day|close of business", Parts(period="dusk")),
    (
        r"(\d\d?) ?: ?(\d\d)(?::\d\d)?(?: ?(" + HALF + r")|([ap]))?(?:ish)?",
        lambda h, m, half, letter: _digits_clock(h, m, half or letter),
    ),
    (rf"({HOUR})(?:[. ]?(\d\d))?(?:ish)?(?: ?o'? ?clock)? ?({HALF})", _digits_clock),
    (r"(?:at |@ ?)(\d\d?)([ap])", lambda hour, half: _clock(hour, 0, half)),
    (rf"({HOUR})(?: ?o'? ?clock|ish| sharp)", _clock),
    (
        r"(?:at )?([01]?\d|2[0-3])h([0-5]\d)|at (\d\d?)h",
        lambda a, minute, b: _digits_clock(a or b, minute),
    ),
    (
        rf"(at |^)?({HOUR})[ -](?:(?:oh?|zero)[ -]({HOUR})|(?=t[ehw]|ele|f[oi]|s[ie]|eight|nine)({ENGLISH_NUMBER}))(?: ?({HALF}))?{COUNTED}",
        lambda at, hour, a, b, half: (
            weak(_clock(hour, number(a or b), half), not (at or half))
            if a or number(b) > 9
            else None
        ),
    ),
    (
        rf"(half|(?:a )?quarter|{N})(?: min(?:ute)?s?)? (past|after) ({HOUR}|noon|midday|midnight)(?: o'? ?clock)?(?: ?({HALF}))?",
        _relative_clock,
    ),
    (
        rf"((?:a )?quarter|five|ten|twenty(?:[ -]five)?|[12][05]|{N}(?= min))(?: min(?:ute)?s?)? (to|till?|before|of) ({HOUR}|noon|midday|midnight)(?: o'? ?clock)?(?: ?({HALF}))?{COUNTED}",
        _relative_clock,
    ),
    (rf"half ({HOUR})(?: ?({HALF}))?{COUNTED}", lambda hour, half: _clock(hour, 30, half)),
    (rf"(?:between )?(\d\d?)(?::(\d\d))?{TO}(\d\d?)(?::\d\d)? ?({HALF})", _clock_range),
    (rf"(?:from|between) ({HOUR}){TO}{HOUR}{COUNTED}(?![:/]| ?{HALF}| {MONTH})", _clock),
    (
        rf"(?:(?:at|by|around|until)(?: about| around)? |@ ?)({HOUR})(?:\.?(\d\d))?(?![:/.-]\d| ?{HALF}| ?o'? ?clock|[ -](?:{ENGLISH_NUMBER}|oh?|past|after \d|{MONTH})\b| \d\d| to (?:{HOUR}|noon)\b| \w+ (?:street|road|st|ave|avenue)\b){COUNTED}",
        _digits_clock,
    ),
    (
        rf"({HOUR})(?:[.]?(\d\d))?(?= (?:in the|at night|tonight|this (?:mor|aft|eve)|tomorrow|today))",
        lambda hour, minute: weak(_digits_clock(hour, minute)),
    ),
    (
        rf"(?<= )({HOUR})(?= ?(?:$|[,!?]|\.(?!\d)))",
        lambda hour: weak(_clock(hour)) if number(hour) <= 24 else None,
    ),
]

LENGTHS: list[Rule] = [
    (
        f"(?:in|within|after) (?:about |around |the next )?{LENGTH}(?:'?s?'? time| from now)?(?! from)",
        lambda words: Parts(shift=_length(words)),
    ),
    (
        f"(?:in )?{LENGTH} (later|hence|out|from (?:right )?now|ago|earlier|early|in advance|ahead|beforehand|before|prior(?: to)?|from|after)",
        lambda words, way: _directed(words, way),
    ),
    ("the day (before|after)", lambda way: _directed("1 day", way)),
    ("the night before", Parts(lead=(0, 1, 0, 0), period="evening")),
    (
        r"in (\d\d?)(?= ?(?:$|[,!?]|\.$|to\b))",
        lambda minutes: Parts(shift=(0, 0, 0, 60 * int(minutes))),
    ),
]

REPEATS: list[Rule] = [
    (
        f"(?:every|each) ?(?:(other) |({N}) )?(hour|day|week|month|year)s?",
        lambda other, n, unit: Parts(
            every=(2 if other else number(n) or 1, REPEAT_UNITS[unit[:3]])
        ),
    ),
    (
        f"(hourly|daily|weekly|monthly|yearly|annually)(?={ENDS_PHRASE}| on\\b)",
        lambda unit: Parts(every=(1, REPEAT_UNITS[unit[:3]])),
    ),
    ("(?:every|each)(?= (?:morning|afternoon|evening|night))", Parts(every=(1, "day"))),
    (
        f"(?:every|each|on(?= [a-z]+days)) (other )?({WEEKDAY}s?(?:(?:, ?|,? and | ?[-/&] ?| to | through ){WEEKDAY}s?){{0,6}})",
        _weekdays,
    ),
    (
        "(?:every|each) (?:week|work|working |business )day|(?:on )?weekdays",
        Parts(every=(1, "week"), weekdays=(0, 1, 2, 3, 4)),
    ),
    ("(?:every|each) weekend|on weekends", Parts(every=(1, "week"), weekdays=(5, 6))),
]


def _directed(words: str, way: str) -> Parts:
    if way == "ago":
        return Parts(shift=_length(words, -1))
    if way.startswith(("earl", "in advance", "ahead", "before", "prior")):
        return Parts(lead=_length(words))
    return weak(Parts(shift=_length(words)), way in ("from", "after"))


ENGLISH = Table(
    [*LOOK_ALIKES, *DAYS, *DIGIT_DATES, *CLOCKS, *LENGTHS, *REPEATS],
    before=r"(?=[a-z\d@])(?<![a-z\d$¥#])(?<!\d[./:])",
    after=r"(?![a-z\d])",
)


def parse_length(text: str) -> Shift | None:
    """The first length of time in the text."""
    found = re.search(rf"\b{LENGTH}", text)
    return _length(found[0]) if found else None

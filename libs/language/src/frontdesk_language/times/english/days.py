"""English days and dates, and dates in digits."""

import re

from frontdesk_language.numerals import ENGLISH_NUMBER, ENGLISH_ORDINAL
from frontdesk_language.times.almanac import NAMED_DAYS
from frontdesk_language.times.english.clocks import digits_clock
from frontdesk_language.times.english.words import (
    COUNTED,
    ENDS_PHRASE,
    HALF,
    MONTH,
    TO,
    WEEKDAY,
    N,
    weekday_number,
)
from frontdesk_language.times.grammar import (
    Rule,
    number,
    weak,
    year,
)
from frontdesk_language.times.parts import Parts

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
NOT_CLOCK = rf"(?!:\d| ?{HALF}| ?o'? ?clock)"
DAY = rf"(?:{ENGLISH_ORDINAL}|{N}{NOT_CLOCK})"
_YEAR_WORDS = (
    rf"two thousand(?:(?: and)? {ENGLISH_NUMBER})?|twenty (?=twenty|thirty){ENGLISH_NUMBER}"
)
YEAR = rf"(?:(?: ?,? ?|[-/.]| of )((?:19|20)\d\d|'\d\d|{_YEAR_WORDS}){NOT_CLOCK})?"
WHICH = "(?:the )?(this coming|this|current|coming|upcoming|next|following|last|past|previous)"
AHEAD = {"next": 1, "following": 1, "last": -1, "past": -1, "previous": -1}


def _month(word: str) -> int:
    return MONTHS.index(word[:3]) + 1


def _date(month: str, day: str, in_year: str = "") -> Parts:
    in_year = re.sub("^(?:two thousand(?: and)?|twenty|')", "", in_year) or ("0" if in_year else "")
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


DAYS: list[Rule] = [
    (f"(?:(?<=on )|^(?=...[.]?$))({WEEKDAY})", lambda day: Parts(weekday=weekday_number(day))),
    ("(?:later )?today|tdy", Parts(days_ahead=0)),
    ("tomm?orr?ow?|2morr?ow?|tmrw?|tmw|(?:the )?(?:next|following) day", Parts(days_ahead=1)),
    ("(?:the )?day after (?:tomm?orr?ow|tmrw?|next)|overmorrow", Parts(days_ahead=2)),
    ("yesterday", Parts(days_ahead=-1)),
    ("(?:the )?day before yesterday", Parts(days_ahead=-2)),
    ("toni(?:ght|te)", Parts(days_ahead=0, period="evening")),
    ("last night", Parts(days_ahead=-1, period="evening")),
    ("this(?= (?:early |late )?(?:morning|afternoon|evening|night|noon))", Parts(days_ahead=0)),
    (
        "(?:right |just )?now|right away|immediately|at the moment|at this time|asap"
        "|as soon as possible",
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
    (
        f"({WEEKDAY})",
        lambda day: weak(Parts(weekday=weekday_number(day)), day in ("sat", "sun", "wed")),
    ),
    (
        f"{WHICH} ({WEEKDAY})",
        lambda which, day: _which_day(which, Parts(weekday=weekday_number(day))),
    ),
    (f"({WEEKDAY}) after next", lambda day: Parts(weekday=weekday_number(day), shift=(0, 7, 0, 0))),
    (
        f"({N}) ({WEEKDAY})s? from (?:now|today)",
        lambda n, day: Parts(days_ahead=0, nth=number(n), weekday=weekday_number(day)),
    ),
    (
        f"(?:the )?({ENGLISH_ORDINAL}|last) ({WEEKDAY}) (?:of|in)(?: the)?",
        lambda n, day: Parts(nth=number(n) or -1, weekday=weekday_number(day)),
    ),
    (
        f"(?:the )?(?:({ENGLISH_ORDINAL}) )?({WEEKDAY}) after"
        "(?! (?:next|lunch|dinner|work|breakfast|noon|\\d))",
        lambda n, day: Parts(nth=number(n) or 1, weekday=weekday_number(day)),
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
        f"(?:the )?(?:end|last day) (?:of|in)(?= {MONTH}\\b| (?:this|next|every) month)"
        "|(?:the )?last day of the month",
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
        rf"(?:the |next |this )?({ENGLISH_ORDINAL}|{N})(?: day)?(?: of | ?|[-/.] ?)({MONTH})"
        rf"(?! i\b| be\b){YEAR}",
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
            Parts(weekday=weekday_number(name), day=number(day)) if number(day) > 12 else None
        ),
    ),
    (r"((?:19|20)\d\d)(?![年点]| ?[ap]m)", lambda value: weak(year(value))),
    *((day.en, Parts(named=key)) for key, day in NAMED_DAYS.items() if day.en),
    (
        r"(?:on (?:the )?)(\d\d?)(?= ?(?:$|[,!?]|\.(?!\d)|at\b))",
        lambda day: weak(Parts(day=number(day))),
    ),
    (
        rf"({DAY})(?: day)?(?= of (?:the )?(?:this|current|next) month)",
        lambda day: Parts(day=number(day)),
    ),
    (f"(?:the )?({ENGLISH_ORDINAL})(?: to)? last day", lambda n: weak(Parts(day=-number(n)))),
    (f"(?:the )?({ENGLISH_ORDINAL}) day", lambda day: weak(Parts(day=number(day)))),
    (f"(?:closest|nearest) (?:{WEEKDAY}|day) to", Parts(vague=True)),
    (
        f"the ({ENGLISH_ORDINAL})(?=[.!?]?$)",
        lambda day: weak(Parts(day=number(day)), number(day) < 10),
    ),
    ("wen[ds]?sday|wedn?sday|wednseday", Parts(weekday=2)),
    ("tomorrow week", Parts(days_ahead=8)),
    (f"next next ({WEEKDAY})", lambda day: Parts(weeks_ahead=2, weekday=weekday_number(day))),
    (
        f"(?:the )?({WEEKDAY}) before(?= (?:{MONTH}|christmas|xmas|easter|new year|thanksgiving))",
        lambda day: Parts(nth=-1, weekday=weekday_number(day)),
    ),
    (
        f"(?:the )?({ENGLISH_ORDINAL}) ({WEEKDAY})(?= (?:next|this) month)",
        lambda n, day: Parts(nth=number(n), weekday=weekday_number(day)),
    ),
    (
        f"(?:the )?({ENGLISH_ORDINAL}|last) day of {WHICH} week",
        lambda n, which: Parts(weeks_ahead=AHEAD.get(which, 0), weekday=(number(n) or 7) - 1),
    ),
    (
        f"(?:the )?({ENGLISH_ORDINAL}|last) weekend (?:of|in)",
        lambda n: Parts(nth=number(n) or -1, weekday=5, more_days=1),
    ),
    ("(?:the )?middle of(?= (?:this|next) month)", Parts(day=15)),
    (f"({WEEKDAY}) week", lambda day: Parts(weekday=weekday_number(day), shift=(0, 7, 0, 0))),
    (f"(?:mid-? ?|(?:the )?middle of )({MONTH})", lambda month: _date(month, "15")),
    (f"(?:the )?(?:beginning|start) of ({MONTH})", lambda month: _date(month, "1")),
    (
        f"({WEEKDAY}) in ({N}) weeks?",
        lambda day, n: Parts(weeks_ahead=number(n), weekday=weekday_number(day)),
    ),
    (
        f"in ({N}) weeks?,? on ({WEEKDAY})",
        lambda n, day: Parts(weeks_ahead=number(n), weekday=weekday_number(day)),
    ),
]


DIGIT_DATES: list[Rule] = [
    (
        rf"(\d{{4}}) ?[-/. ] ?(\d\d?|{MONTH}) ?[-/. ] ?({ENGLISH_ORDINAL}|\d\d?)[日号]?",
        lambda y, month, day: _date(month, day, y),
    ),
    (
        r"(\d{4})-(\d\d)-(\d\d)t?(\d\d):(\d\d)(?::\d\d(?:\.\d{1,6})?)?",
        lambda y, month, day, hour, minute: (
            _date(month, day, y) | digits_clock(hour, minute) | Parts(exact=True)
        ),
    ),
    (r"(20\d\d)(0[1-9]|1[0-2])([0-3]\d)", lambda y, month, day: _date(month, day, y)),
    (r"(\d\d?) ?[-/.] ?(\d\d?) ?[-/.] ?(\d{4})", _digits_date),
    (r"(\d\d?)[-/.](\d\d?)[-/.](\d\d)(?![-/.:]\d)", _digits_date),
    (rf"(\d\d?) ?/ ?(\d\d?)(?![-/.]\d){COUNTED}", _digits_date),
    (r"(\d\d?)[-./](\d\d?)[日号]", _date),
    (rf"(?:on |^)(\d\d?)-(\d\d?)(?![-/.:点]){COUNTED}{NOT_CLOCK}", _digits_date),
    (r"(\d\d?)[-.](\d\d?)(?= ?(?:[上中下]午|[早晚]上|提醒))", _digits_date),
    (rf"({MONTH})[-/](\d{{4}})[-/](\d\d?)", lambda month, y, day: _date(month, day, y)),
    (rf"(\d\d?)[-/](\d{{4}})[-/]({MONTH})", lambda day, y, month: _date(month, day, y)),
    (rf"(\d{{4}})[-/ ](\d\d?)[-/ ]({MONTH})", lambda y, day, month: _date(month, day, y)),
    (rf"({MONTH})[-/](\d\d?)[-/](\d\d)", _date),
    (r"(\d\d?)·(\d\d?)", _date),
    (r"((?:19|20)\d\d), ?(\d\d?), ?(\d\d?)", lambda y, month, day: _date(month, day, y)),
    (rf"({MONTH})\.? (\d\d?), (1[3-9]|[2-9]\d)(?=[.!?]?$)", _date),
    (
        rf"(\d\d?) ({MONTH}),? (1[3-9]|[2-9]\d)(?=[.!?]?$)",
        lambda day, month, y: _date(month, day, y),
    ),
]

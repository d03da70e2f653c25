"""English time words, and dates and clocks in digits, as patterns over normalised text."""

from frontdesk_language.numerals import ENGLISH_ORDINAL
from frontdesk_language.times.english.clocks import CLOCKS
from frontdesk_language.times.english.days import DAYS, DIGIT_DATES
from frontdesk_language.times.english.lengths import LENGTH, LENGTHS, REPEATS
from frontdesk_language.times.english.words import N
from frontdesk_language.times.grammar import NOT_A_TIME, Rule, Table

LOOK_ALIKES: list[Rule] = [
    ("good (?:morning|afternoon|evening|night)|morning sickness|(?:for|by) now|24/7", NOT_A_TIME),
    (
        r"(?:room|bed|ward|floor|gate|page|version|number|chapter|no\.) ?\d{1,5}(?:[-/.]\d{1,5})?",
        NOT_A_TIME,
    ),
    (
        rf"(?:once|twice|{N} times) (?:an?|per) (?:day|week|month)"
        rf"|(?:on )?the {ENGLISH_ORDINAL} (?:one|floor|time|option|slot)",
        NOT_A_TIME,
    ),
    (f"{LENGTH} (?:before|after) (?:each |every )?(?:meals?|food|eating)", NOT_A_TIME),
]


ENGLISH = Table(
    [*LOOK_ALIKES, *DAYS, *DIGIT_DATES, *CLOCKS, *LENGTHS, *REPEATS],
    before=r"(?=[a-z\d@+])(?<![a-z\d$¥#])(?<![$¥] )(?:(?<!\d[./:])|(?=\d\d:\d\d))",
    after=r"(?![a-z\d])",
)

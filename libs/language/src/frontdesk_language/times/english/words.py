"""Pieces of pattern that the English rules share."""

from frontdesk_language.numerals import ENGLISH_NUMBER

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
MONTH = (
    r"(?:jan(?:uary)?|feb(?:r?uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
WEEKDAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)"
N = rf"(?:\d{{1,2}}|{ENGLISH_NUMBER})"
HOUR = r"(?:\d{1,2}|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
HALF = r"(?:[ap](?: ?\.)? ?m(?![a-z])\.?)"
COUNTED = (
    r"(?! ?(?:%|[片粒个斤元块度米克倍万折杯包瓶]|毫|公[斤里]|小时|分钟)"
    r"|[ -]?(?:mg|ml|mmol|g|kg|km|tablets?|pills?|cups?|doses?|times|people"
    r"|percent|dollars?|yuan|degrees|years?|months?|weeks?|days?|hours?|minutes?|mins?|miles?"
    r"|of)\b)"
)
TO = " ?(?:-|~|to|till?|until|through|and) ?"
ENDS_PHRASE = r"(?= ?(?:$|[,.!?;]|(?:at|to|in|and|for|from|by|or|around|please|of)\b))"


def weekday_number(word: str) -> int:
    return WEEKDAYS.index(word[:3])

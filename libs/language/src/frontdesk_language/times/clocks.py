"""Which times of day a set of parts can mean, as minutes after midnight."""

from frontdesk_language.times.parts import Parts, Period

# With no hour given: the usual time, then later ones for when that has passed.
_ASSUMED: dict[Period | None, tuple[float, ...]] = {
    None: (9, 12, 18, 21),
    "dawn": (5, 6),
    "early": (8, 9, 10),
    "morning": (9, 11, 12),
    "noon": (12, 13, 14),
    "afternoon": (15, 17, 18),
    "dusk": (18, 19, 20),
    "evening": (20, 22, 23),
    "night": (22, 23),
}
_LAST_MINUTE = 24 * 60 - 1
_UNCLEAR_HOURS = (6, 7)
"""As likely in the morning as in the evening. Earlier hours are taken as pm, later ones as am."""


def clock_readings(parts: Parts) -> list[int]:
    """The readings, likeliest first. None at all means no such time. Past 24:00 is the next day."""
    period = parts.get("period")
    if "hour" not in parts:
        until_midnight = [_LAST_MINUTE] if period in (None, "evening", "night") else []
        return [int(hour * 60) for hour in _ASSUMED[period]] + until_midnight
    hour, minute = parts["hour"], parts.get("minute", 0)
    if hour > 24 or abs(minute) > 59:
        return []
    if period and (hour == 0 or (hour <= 12 and ("exact" not in parts or hour < 10))):
        hours = [_in_period(hour, period)]
    elif "exact" in parts or hour == 12:
        hours = [hour]
    elif parts.get("leaning", "pm" if hour <= 6 else "am") == "am":
        hours = [hour, hour + 12]
    else:
        hours = [hour + 12]
    return [each * 60 + minute for each in hours]


def half_is_assumed(parts: Parts) -> bool:
    return "hour" in parts and "exact" not in parts and "period" not in parts


def half_is_unclear(parts: Parts) -> bool:
    return half_is_assumed(parts) and "leaning" not in parts and parts["hour"] in _UNCLEAR_HOURS


def _in_period(hour: int, period: Period) -> int:
    match period:
        case "dawn":
            return hour % 12
        case "early" | "morning":
            return hour
        case "noon":
            return hour + 12 if hour < 6 else hour
        case "afternoon" | "dusk":
            return hour % 12 + 12
        case "evening" | "night":
            return hour % 12 + (24 if hour % 12 < 5 else 12)

"""Numbers and ordinals in Chinese, English and digits. Every function takes normalised text."""

import re

_DIGITS = dict(
    zip("零〇一幺二两俩三仨四五六七八九", (0, 0, 1, 1, 2, 2, 2, 3, 3, *range(4, 10)), strict=True)
)
_POWERS = {"十": 10, "百": 100, "千": 1000}
_CONTRACTIONS = str.maketrans({"廿": "二十", "卅": "三十"})

_ONES = "one|two|three|four|five|six|seven|eight|nine"
_TEENS = "ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen"
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_FIRSTS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth"
_TEENTHS = (
    "tenth|eleventh|twelfth|thirteenth|fourteenth|fifteenth|sixteenth|seventeenth|eighteenth"
    "|nineteenth"
)
_WORDS = {
    word: value
    for words, values in (
        (f"zero|{_ONES}|{_TEENS}", range(20)),
        (f"{_FIRSTS}|{_TEENTHS}", range(1, 20)),
        (_TENS, range(20, 100, 10)),
        ("twentieth|thirtieth", (20, 30)),
    )
    for word, value in zip(words.split("|"), values, strict=True)
}

# Patterns without groups, for use inside larger ones.
CHINESE_NUMBER = r"(?:\d{1,4}|[零〇一二两俩三仨四五六七八九十廿卅百千]{1,7})"
CHINESE_UNDER_100 = (
    r"(?:\d{1,2}|(?:[一二三四五六七八九]?十"
    r"|[廿卅零〇])[一二三四五六七八九]?|[一二两三四五六七八九])"
)
ENGLISH_NUMBER = rf"(?:(?:{_TENS})(?:[ -]?(?:{_ONES}))?|{_TEENS}|{_ONES}|zero)"
ENGLISH_ORDINAL = (
    rf"(?:\d{{1,2}} ?(?:st|nd|rd|th)|(?:twenty|thirty)[ -]?(?:{_FIRSTS})|{_TEENTHS}|{_FIRSTS}"
    "|twentieth|thirtieth)"
)

_IN_DIGITS = re.compile(r"(\d{1,9}) ?(?:st|nd|rd|th)?")
_ENGLISH_WORD = re.compile("|".join(sorted(_WORDS, key=len, reverse=True)))
_IN_ENGLISH = re.compile(rf"{ENGLISH_ORDINAL}|{ENGLISH_NUMBER}")


def parse_number(words: str) -> int | None:
    """The value of 23, 二十三, 二〇二七, 第三, "twenty-three" or "23rd"; None for anything else."""
    words = words.strip().removeprefix("第")
    if digits := _IN_DIGITS.fullmatch(words):
        return int(digits[1])
    if _IN_ENGLISH.fullmatch(words):
        return sum(_WORDS[word] for word in _ENGLISH_WORD.findall(words))
    return _parse_chinese(words.translate(_CONTRACTIONS))


def _parse_chinese(words: str) -> int | None:
    if not 0 < len(words) < 10 or not all(c in _DIGITS or c in _POWERS for c in words):
        return None
    if all(c in _DIGITS for c in words):
        return int("".join(str(_DIGITS[c]) for c in words))
    total, digit, place = 0, 0, 1
    for character in words:
        if character in _POWERS:
            total += (digit or 1) * _POWERS[character]
            digit, place = 0, _POWERS[character] // 10  # 一百五 is 150
        elif digit:
            return None  # 三四十 is a guess, not a number
        elif not (digit := _DIGITS[character]):
            place = 1
    return total + digit * place

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frontdesk_language.numerals import parse_number
from frontdesk_language.text import language_of, normalise


def test_width_script_case_and_invisible_characters_are_folded():
    assert normalise("\ufeff下週３點\r\nＣＴ") == " 下周3点  ct"


@settings(derandomize=True)
@given(st.text())
def test_each_character_gives_exactly_one(text):
    assert len(normalise(text)) == len(text)


@pytest.mark.parametrize(
    ("text", "language"),
    [("做CT", "zh"), ("remind me to call 李医生", "en"), ("ＯＫ", "en"), ("120!", None)],
)
def test_the_language_is_that_of_most_words(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    ("words", "value"),
    [
        ("十", 10),
        ("二十三", 23),
        ("廿八", 28),
        ("一百零五", 105),
        ("一百五", 150),
        ("二〇二七", 2027),
        ("第两", 2),
        ("23rd", 23),
        ("twenty-first", 21),
        ("sixteen", 16),
        ("三四十", None),
        ("", None),
    ],
)
def test_numbers_are_read_in_every_spelling(words, value):
    assert parse_number(words) == value

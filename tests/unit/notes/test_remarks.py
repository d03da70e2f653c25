import pytest

from frontdesk_notes.understanding import TakeNotes, read_intent
from tests.support.builders import NOON


@pytest.mark.parametrize(
    ("text", "is_a_note"),
    [
        ("明天三点交论文不能推迟", True),
        ("三点的那条不要删", False),
        ("把第一个改到下午第二节课", False),
        ("明天三点会提醒我吃药的对吧", False),
    ],
)
def test_words_about_a_note_make_no_new_one(text, is_a_note):
    assert isinstance(read_intent(text, NOON.replace(tzinfo=None)), TakeNotes) is is_a_note

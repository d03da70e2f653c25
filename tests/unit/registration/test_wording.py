from string import Formatter

import pytest

from frontdesk_events.errors import Reason
from frontdesk_registration.wording import sentences

VALUES_OF_A_CLOCK = {"clock", "clock_sharp"}


def fields(sentence):
    return {name for _, name, _, _ in Formatter().parse(sentence) if name}


def test_both_languages_have_every_sentence():
    chinese, english = sentences("zh", False), sentences("en", False)
    assert chinese.keys() == {key for key in english if not key.startswith("names.")}
    assert {f"reason.{reason}" for reason in Reason} <= chinese.keys()


@pytest.mark.parametrize("language", ["zh", "en"])
def test_a_spoken_sentence_needs_no_value_that_the_written_one_lacks(language):
    written = sentences(language, False)
    for key, spoken in sentences(language, True).items():
        assert key in VALUES_OF_A_CLOCK or fields(spoken) <= fields(written[key])
        assert "\n" not in spoken

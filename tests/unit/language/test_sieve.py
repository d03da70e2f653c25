import re
from itertools import chain

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frontdesk_events import registry
from frontdesk_language.classifier import read_examples
from frontdesk_language.sieve import Sieve, Sieved
from frontdesk_language.text import normalise
from frontdesk_language.times.chinese import CHINESE
from frontdesk_language.times.english import ENGLISH

ATOMS = st.sampled_from(
    (
        *("a", "b", "ab", "abab", "天", "1", " ", "-", ".", r"\d", r"\w", r"\(", r"\|", r"\x61"),
        *("[ab]", "[^a]", "[a-c]", r"[\d天]", "[]a]", "[|)-]", r"[\u4e00-\u9fff]", r"\u5929"),
    )
)
COUNTS = st.sampled_from(("", "", "", "?", "*", "+", "+?", "{2}", "{0,2}", "{,2}", "{1,2}"))
GROUPS = st.sampled_from(("(", "(?:", "(?:", "(?=", "(?!", "(?>"))
CONDITIONS = ("(a)?(?(1)b|天)", "(a)?(?(1)b)", "(a)?(?(1)b|(?!))", "(?!)")
EDGES = st.sampled_from(("", "^", "$", r"\b", "(?<=a)", "(?<!b)", *CONDITIONS))
PATTERNS = st.recursive(
    st.builds("{}{}".format, ATOMS, COUNTS) | EDGES,
    lambda inner: (
        st.builds("{}{}".format, inner, inner)
        | st.builds("{}|{}".format, inner, inner)
        | st.builds("{}{}){}".format, GROUPS, inner, COUNTS)
    ),
    max_leaves=8,
)
TEXTS = st.text("aabbc天1٣ -(|]", max_size=8)


@settings(max_examples=200, deadline=None)
@given(st.lists(PATTERNS, min_size=1, max_size=4), st.lists(TEXTS, min_size=10, max_size=10))
def test_a_pattern_that_matches_is_never_held_back(patterns, texts):
    sieve = Sieve(patterns)

    for text in texts:
        matching = {place for place, each in enumerate(patterns) if re.search(each, text)}
        assert matching <= set(sieve.possible(text))
        assert bool(Sieved(patterns[0]).search(text)) == (0 in matching)


@pytest.mark.parametrize("table", [CHINESE, ENGLISH], ids=["zh", "en"])
def test_no_time_rule_is_held_back_from_a_sentence_that_it_matches(table):
    examples = read_examples([registry.SKILLS["quick_note"].folder / "skills" / "quick_note"])
    assert examples

    for text in map(normalise, chain(*examples.values())):
        matching = {place for place, (rule, _) in enumerate(table._rules) if rule.search(text)}
        assert matching <= set(table._sieve.possible(text))


@pytest.mark.parametrize(
    ("text", "possible"),
    [("每周", [0]), ("每", []), ("周", []), ("٣点", [1]), ("点", []), ("every day", [2]), ("", [])],
)
def test_a_pattern_is_held_back_when_the_text_lacks_what_it_needs(text, possible):
    sieve = Sieve(["每个?(?:天|周)", r"(?<!第)\d+[点时]", "(?:each|every) day"])

    assert sieve.possible(text) == possible


def test_a_flag_that_would_change_what_is_needed_is_refused():
    with pytest.raises(ValueError, match="flags"):
        Sieve(["(?i)monday"])

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from frontdesk_language.sieve import Sieve

ATOMS = st.sampled_from(
    [*"胸痛ab1.", "ab", "B", r"\d", "[痛a]", "[^a]", "[a-c]", r"[\d胸]", r"\b", ""]
)
SHAPES = "(?:{}|{})", "({}){}", "(?:{})?{}", "(?:{})+{}", "(?!{}){}", "(?={}){}", "{}{}"
PATTERNS = st.recursive(
    ATOMS, lambda inner: st.builds(str.format, st.sampled_from(SHAPES), inner, inner), max_leaves=8
)


@settings(derandomize=True, max_examples=600, deadline=None)
@given(st.lists(PATTERNS, min_size=1, max_size=6), st.text("胸痛abc1٣ ", max_size=8))
def test_a_pattern_that_matches_is_never_sieved_out(patterns, text):
    matching = {n for n, pattern in enumerate(patterns) if re.search(pattern, text, re.IGNORECASE)}

    assert matching <= set(Sieve(patterns).candidates(text))


def test_patterns_that_lack_what_they_need_are_sieved_out():
    sieve = Sieve(["胸.{0,3}[痛疼]", r"\d点", "chest|heart", ".*"])

    assert list(sieve.candidates("胸闷, the 3点")) == [1, 3]

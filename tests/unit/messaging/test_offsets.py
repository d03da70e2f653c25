from hypothesis import given, settings
from hypothesis import strategies as st

from frontdesk_messaging.offsets import Offsets


@settings(derandomize=True)
@given(st.permutations(range(8)))
def test_the_committed_offset_never_passes_an_unfinished_record(finishing_order):
    offsets, unfinished = Offsets(), set(range(8))
    for offset in range(8):
        offsets.started("p", offset)

    for offset in finishing_order:
        offsets.finished("p", offset)
        unfinished.remove(offset)
        assert offsets.committable() == {"p": min(unfinished, default=8)}

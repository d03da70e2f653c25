from datetime import UTC, datetime, timedelta

import pytest

from frontdesk_events import topics
from frontdesk_relay.recovery import lost_before
from frontdesk_relay.topic_state import Partition, TopicState

OLDEST, EARLIER, NOW = (datetime(2027, 1, 1, tzinfo=UTC) + timedelta(hours=n) for n in range(3))
BEFORE = TopicState(EARLIER, OLDEST, {0: Partition(0, 100, 40), 1: Partition(0, 7, 7)})


@pytest.mark.parametrize(
    ("holds_since", "partition", "expected"),
    [
        pytest.param(OLDEST, Partition(0, 150, 99), OLDEST, id="the consumer is only behind"),
        pytest.param(OLDEST, Partition(0, 150, 100), EARLIER, id="the consumer has passed them"),
        pytest.param(OLDEST, Partition(120, 150, 40), EARLIER, id="retention has passed them"),
        pytest.param(NOW, Partition(0, 500, 0), NOW, id="the log is new, and already longer"),
    ],
)
def test_an_unhandled_event_is_lost_only_once_it_cannot_arrive(holds_since, partition, expected):
    state = TopicState(NOW, holds_since, BEFORE.partitions | {0: partition})

    assert lost_before(topics.TURNS, state, BEFORE) == expected


@pytest.mark.parametrize(("start", "expected"), [(0, EARLIER), (5, None)])
def test_a_public_event_is_lost_with_its_log_but_not_to_retention(start, expected):
    state = TopicState(NOW, EARLIER, {0: Partition(start, 9, 0)})

    assert lost_before(topics.notices("demo"), state, None) == expected

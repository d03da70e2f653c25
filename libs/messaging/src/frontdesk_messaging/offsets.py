"""How far each partition may be committed while its records finish out of order."""

import time
from collections import OrderedDict, defaultdict
from collections.abc import Hashable
from typing import Generic, TypeVar

Partition = TypeVar("Partition", bound=Hashable)


class Offsets(Generic[Partition]):
    def __init__(self) -> None:
        # Records start in offset order, so the first pending is the lowest.
        self._pending: defaultdict[Partition, OrderedDict[int, float]] = defaultdict(OrderedDict)
        self._next: dict[Partition, int] = {}
        self._advanced_at: dict[Partition, float] = {}

    def started(self, partition: Partition, offset: int) -> None:
        self._pending[partition][offset] = time.monotonic()
        self._next[partition] = offset + 1

    def finished(self, partition: Partition, offset: int) -> None:
        pending = self._pending[partition]
        if next(iter(pending), None) == offset:
            self._advanced_at[partition] = time.monotonic()
        pending.pop(offset, None)

    def committable(self) -> dict[Partition, int]:
        """The first offset of each partition that is not known to be finished."""
        return {p: next(iter(self._pending[p]), after) for p, after in self._next.items()}

    def longest_wait(self) -> float:
        """For how long a partition's first unfinished record has held it back."""
        oldest = (
            max(next(iter(pending.values())), self._advanced_at.get(partition, 0))
            for partition, pending in self._pending.items()
            if pending
        )
        now = time.monotonic()
        return now - min(oldest, default=now)

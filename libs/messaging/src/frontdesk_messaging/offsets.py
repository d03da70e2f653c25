"""How far each partition may be committed while its records finish out of order."""

import time
from collections import defaultdict
from collections.abc import Hashable
from typing import Generic, TypeVar

Partition = TypeVar("Partition", bound=Hashable)


class Offsets(Generic[Partition]):
    def __init__(self) -> None:
        # Records start in offset order and dicts keep it, so the first pending is the lowest.
        self._pending: defaultdict[Partition, dict[int, float]] = defaultdict(dict)
        self._next: dict[Partition, int] = {}

    def started(self, partition: Partition, offset: int) -> None:
        self._pending[partition][offset] = time.monotonic()
        self._next[partition] = offset + 1

    def finished(self, partition: Partition, offset: int) -> None:
        self._pending[partition].pop(offset, None)

    def committable(self) -> dict[Partition, int]:
        """The first offset of each partition that is not known to be finished."""
        return {p: next(iter(self._pending[p]), after) for p, after in self._next.items()}

    def longest_wait(self) -> float:
        oldest = (next(iter(pending.values())) for pending in self._pending.values() if pending)
        now = time.monotonic()
        return now - min(oldest, default=now)

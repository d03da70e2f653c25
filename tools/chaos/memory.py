"""Samples each process's memory, and compares early in the run with late."""

import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from statistics import median

import psutil

from chaos.faults import processes_of
from tests.support.stack import Stack

# Shares of the run. Before the early one, pools and caches are still filling.
EARLY, LATE = (0.3, 0.45), (0.85, 1.0)
FLAT_WITHIN_SHARE, FLAT_WITHIN_MB = 0.1, 8
SERVERS = "postgres", "kafka", "redis"


@dataclass(frozen=True)
class Footprint:
    name: str
    early_mb: float
    late_mb: float
    restarts_between: int
    is_server: bool

    @property
    def is_judged(self) -> bool:
        """A restart would hide a leak, and the servers fill buffers up to limits of their own."""
        return not (self.restarts_between or self.is_server)

    @property
    def is_flat(self) -> bool:
        return self.late_mb - self.early_mb <= max(
            FLAT_WITHIN_MB, FLAT_WITHIN_SHARE * self.early_mb
        )


class Memory:
    def __init__(self) -> None:
        self._samples: dict[str, list[tuple[float, int, float]]] = defaultdict(list)

    def sample(self, stack: Stack) -> None:
        for name, record in processes_of(stack).items():
            with suppress(psutil.Error):
                if process := record.find():
                    self._samples[name].append((time.monotonic(), process.pid, _megabytes(process)))

    def footprints(self) -> list[Footprint]:
        found = []
        for name, samples in self._samples.items():
            start, length = samples[0][0], samples[-1][0] - samples[0][0]
            early, late = (
                [mb for at, _, mb in samples if first * length <= at - start <= last * length]
                for first, last in (EARLY, LATE)
            )
            lives = {pid for at, pid, _ in samples if at - start >= EARLY[0] * length}
            if early and late:
                is_server = name.startswith(SERVERS)
                sizes = median(early), median(late)
                found.append(Footprint(name, *sizes, len(lives) - 1, is_server))
        return found


def _megabytes(process: psutil.Process) -> float:
    """Postgres's children share their buffers, so only their private memory is added up."""
    if process.name() != "postgres":
        return process.memory_info().rss / 1e6
    return sum(each.memory_full_info().uss for each in (process, *process.children())) / 1e6

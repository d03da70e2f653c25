"""What a run was asked for."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    parts: list[str]
    rounds: int
    scale: float
    chart: Path | None

    def seconds(self, full: float) -> float:
        return max(full * self.scale, 0.5)

    def count(self, full: int) -> int:
        return max(round(full * self.scale), min(full, 2))

"""Stops waiting on a model that keeps failing."""

from dataclasses import dataclass

FAILURES_BEFORE_REST = 3
REST_SECONDS = 30


@dataclass(slots=True)
class Breaker:
    failures: int = 0
    """In a row."""
    last_failure: str = ""
    failed_at: float = 0
    _rests_until: float = 0

    @property
    def is_resting(self) -> bool:
        return self.failures >= FAILURES_BEFORE_REST

    def admits(self, now: float) -> bool:
        """After a rest, one call is let through to find out, and the others rest on."""
        if not self.is_resting:
            return True
        if now < self._rests_until:
            return False
        self._rests_until = now + REST_SECONDS
        return True

    def succeeded(self) -> None:
        self.failures = 0

    def failed(self, why: str, now: float) -> None:
        self.failures += 1
        self.last_failure, self.failed_at = why, now
        self._rests_until = now + REST_SECONDS

"""What a handler has decided, held in memory until it commits."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from pydantic_core import to_json

from frontdesk_events.base import Event, new_id
from frontdesk_messaging.fair_share import NOBODY, Sender
from frontdesk_messaging.reader import Reader
from frontdesk_messaging.rows import Insert, Rows, T
from frontdesk_service.stopwatch import Stopwatch
from frontdesk_service.tracing import traceparent

# The oldest hops are cut off, so that the header stays within what a consumer reads.
MAX_HOPS_LENGTH = 900


class UnitOfWork:
    """Holds no connection or lock. If a row changed since it was read, the handler runs again."""

    def __init__(
        self,
        reader: Reader,
        service: str,
        *,
        hops: str = "",
        sender: Sender = NOBODY,
        violated: str | None = None,
    ) -> None:
        self.now = datetime.now(UTC)
        self._stopwatch = Stopwatch()
        if len(hops) > MAX_HOPS_LENGTH:
            hops = hops[-MAX_HOPS_LENGTH:].partition(" ")[2]
        self._taken = f"{hops} {service}@{int(self.now.timestamp() * 1000)}".lstrip()
        self.sender = sender
        # The unique index that refused this handler's last attempt, if one did.
        self.violated = violated
        self.writes: defaultdict[Insert, dict[object, Sequence[Any]]] = defaultdict(dict)
        self.outbox: list[Sequence[Any]] = []
        self.stale_timers: list[tuple[datetime, bytes]] = []
        self.continuations: list[Callable[[], Awaitable[None] | None]] = []
        # Set for an id that may come again: it is kept long, even with nothing else to write.
        self.claims_id = False
        self.wakes_relay = False
        self._reader = reader
        self._versions: dict[tuple[Rows[Any], str], int] = {}

    @property
    def hops(self) -> str:
        """Each service that has held the turn, as `name@taken+worked[,hospital,model]` in ms.

        Before one that took it from Kafka stands `~published+until fetched`.
        """
        return f"{self._taken}+{self._stopwatch.reading()}"

    @property
    def is_empty(self) -> bool:
        return not (self.writes or self.outbox or self.claims_id)

    async def load(self, rows: Rows[T], key: str) -> T | None:
        row = await self._reader.by_key(rows, key)
        return None if row is None else self._parse(rows, *row)

    async def select(self, rows: Rows[T], condition: str, *arguments: Any) -> list[T]:
        """Rows that can then be saved. `condition` is the SQL after WHERE."""
        found = await self._reader.where(rows, condition, *arguments)
        return [self._parse(rows, *row) for row in found]

    async def count_by(
        self, rows: Rows[Any], column: str, condition: str, *arguments: Any
    ) -> dict[str, int]:
        """How many of the rows have each value of a text column."""
        return await self._reader.count_by(rows, column, condition, *arguments)

    def save(self, rows: Rows[T], item: T) -> None:
        """Replace the row that this unit read, or insert one that it did not find."""
        values = rows.columns(item, self.now)
        key = values[rows.key]
        values["version"] = self._versions.get((rows, key), 0) + 1
        self.writes[rows.replace][key] = rows.ordered(values)

    def project(self, rows: Rows[T], item: T, version: int) -> None:
        """Write to a read model, which keeps whichever version is higher."""
        values = rows.columns(item, self.now) | {"version": version}
        self.writes[rows.advance][values[rows.key]] = rows.ordered(values)

    def append(self, rows: Rows[T], item: T) -> None:
        """Insert a row that never changes."""
        appended = self.writes[rows.append]
        appended[len(appended)] = rows.ordered(rows.columns(item, self.now) | {"version": 1})

    def emit(self, *events: Event) -> None:
        for event in events:
            self._post(event, None, self.hops)
            self.wakes_relay |= event.URGENT

    def schedule(self, event: Event, at: datetime) -> None:
        """Set a timer. Its handler must ignore it when stale."""
        self._post(event, at, "")

    def unschedule(self, event: Event, at: datetime) -> None:
        """Spares a stale timer its journey, unless the relay may already be taking it."""
        if at > self.now + timedelta(seconds=2):
            self.stale_timers.append((at, event.to_json()))

    def after_commit(self, continuation: Callable[[], Awaitable[None] | None]) -> None:
        """Runs at most once, and only in the invocation whose commit succeeded."""
        self.continuations.append(continuation)

    def _parse(self, rows: Rows[T], key: str, version: int, body: bytes) -> T:
        # The first read decides: a later one must not hide a change made in between.
        self._versions.setdefault((rows, key), version)
        return rows.model.model_validate_json(body)

    def _post(self, event: Event, due_at: datetime | None, hops: str) -> None:
        if event.CONTENT_TYPE:
            headers = {"content-type": event.CONTENT_TYPE}
        else:
            headers = {"id": new_id("evt"), "type": type(event).__name__, "hops": hops}
            headers["sender"] = self.sender.header
        headers["traceparent"] = traceparent()
        payload = event.to_json()
        self.outbox.append((event.topic, event.key, to_json(headers).decode(), payload, due_at))

"""Brings stored entries to open streams, with no gap or repeat.

An entry committed by this replica is passed on in memory. For one from another replica, Redis or a
periodic check gives the stream's last event id, its "head", and the entry is read from Postgres.
"""

import asyncio
import time
from collections import defaultdict, deque
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager

from frontdesk_events.replies import Progress
from frontdesk_gateway import store
from frontdesk_gateway.domain.stream_events import Entry, Frame
from frontdesk_messaging.database import DatabaseUnavailable
from frontdesk_messaging.reader import Reader
from frontdesk_messaging.redis_client import PROGRESS
from frontdesk_messaging.service import Service
from frontdesk_messaging.timeouts import wait_at_most

STREAM_GREW = "frontdesk:streams"
CHECK_SECONDS = 1
QUIET_CHECK_SECONDS = 10
# A stalled reader holds no more than this; it catches up from the database.
MAX_BUFFERED = 256
PING_SECONDS = 15.0

Batches = AsyncGenerator[list[Frame], None]


class Watcher:
    def __init__(self, reader: Reader, stream_id: str, after: int, turn_id: str | None) -> None:
        self.turn_id = turn_id
        self.checked_at = time.monotonic()
        self._reader = reader
        self._stream_id = stream_id
        self._cursor = self._head = after
        self._buffer: deque[Entry | Progress] = deque(maxlen=MAX_BUFFERED)
        self._has_items = asyncio.Event()

    def offer(self, item: Entry | Progress) -> None:
        self._buffer.append(item)
        if isinstance(item, Entry):
            self._head = max(self._head, item.last_event_id)
        self._has_items.set()

    def set_head(self, event_id: int) -> None:
        if event_id > self._head:
            self._head = event_id
            self._has_items.set()

    def wake(self) -> None:
        self._has_items.set()

    async def next(self, seconds: float) -> list[Entry | Progress]:
        """What is new, or nothing if nothing comes within `seconds`."""
        await wait_at_most(self._has_items, seconds)
        self._has_items.clear()
        items: list[Entry | Progress] = []
        while self._buffer:
            item = self._buffer.popleft()
            if isinstance(item, Progress):
                items.append(item)
            elif item.follows == self._cursor:
                items.append(item)
                self._cursor = item.last_event_id
        if self._cursor < self._head:
            items += await self._catch_up()
        return items

    async def _catch_up(self) -> list[Entry]:
        try:
            stored = await store.entries_after(self._reader, self._stream_id, self._cursor)
        except DatabaseUnavailable:
            # The hub's next check finds the head again.
            self._head = self._cursor
            return []
        if not stored:
            self._head = self._cursor
            return []
        # A stream may have been cut in the middle of an entry.
        first = stored[0]
        stored[0] = first.but(frames=first.frames[max(self._cursor - first.follows, 0) :])
        self._cursor = stored[-1].last_event_id
        if self._cursor < self._head:
            self._has_items.set()
        return stored


class Hub:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._watchers: defaultdict[str, set[Watcher]] = defaultdict(set)
        service.redis.listen({STREAM_GREW: self._on_growth, PROGRESS: self._on_progress})
        service.process.every(CHECK_SECONDS, self._check_heads)
        service.process.background(self._wake_all_on_stop())

    @contextmanager
    def watch(self, stream_id: str, after: int, turn_id: str | None = None) -> Iterator[Watcher]:
        watcher = Watcher(self._service.reader, stream_id, after, turn_id)
        self._watchers[stream_id].add(watcher)
        try:
            yield watcher
        finally:
            self._watchers[stream_id].discard(watcher)
            if not self._watchers[stream_id]:
                del self._watchers[stream_id]

    def announce(self, entry: Entry) -> None:
        watchers = self._watchers.get(entry.stream_id, set())
        for watcher in watchers:
            watcher.offer(entry)
        redis, line = self._service.redis, f"{entry.stream_id} {entry.last_event_id}"
        if entry.turn_id and any(watcher.turn_id == entry.turn_id for watcher in watchers):
            # The terminal that asked has it, so another replica can only have an onlooker.
            redis.send_later("PUBLISH", STREAM_GREW, line)
        else:
            redis.publish(STREAM_GREW, line)

    def _on_growth(self, line: bytes) -> None:
        stream_id, head = line.decode().split()
        for watcher in self._watchers.get(stream_id, ()):
            watcher.set_head(int(head))

    def _on_progress(self, line: bytes) -> None:
        progress = Progress.model_validate_json(line)
        for watcher in self._watchers.get(progress.conversation_id, ()):
            if watcher.turn_id == progress.turn_id:
                watcher.offer(progress)

    async def _check_heads(self) -> None:
        now, listening = time.monotonic(), self._service.redis.listening
        due = [
            (stream_id, watcher)
            for stream_id, watchers in self._watchers.items()
            for watcher in watchers
            if now - watcher.checked_at
            > (QUIET_CHECK_SECONDS if listening and not watcher.turn_id else CHECK_SECONDS / 2)
        ]
        if due:
            heads = await store.stream_heads(self._service.database, [s for s, _ in due])
            for stream_id, watcher in due:
                watcher.checked_at = now
                watcher.set_head(heads[stream_id])

    async def _wake_all_on_stop(self) -> None:
        await self._service.process.stopping.wait()
        for watchers in self._watchers.values():
            for watcher in watchers:
                watcher.wake()

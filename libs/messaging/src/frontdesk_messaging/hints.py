"""Redis, for what may be lost: wake-ups, progress and the session cache. No turn waits for it."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from redis.asyncio import Redis
from redis.exceptions import RedisError

from frontdesk_messaging.batching import Batcher
from frontdesk_messaging.database import backoff
from frontdesk_service.process import Process

log = logging.getLogger(__name__)

OUTBOX_WRITTEN = "frontdesk:outbox"
PROGRESS = "frontdesk:progress"

TIMEOUT_SECONDS = 0.5
PING_SECONDS = 2
_FAULTS = (RedisError, OSError)

Command = tuple[Any, ...]


class Hints:
    def __init__(self, process: Process, url: str) -> None:
        self._process = process
        self._redis = Redis.from_url(
            url, socket_timeout=TIMEOUT_SECONDS, socket_connect_timeout=TIMEOUT_SECONDS
        )
        self._batcher = Batcher(self._flush, limit=4096)
        self._reachable = True
        self.listening = False
        process.resources.push_async_callback(self._redis.aclose)
        process.details["redis"] = lambda: "ok" if self._reachable else "unreachable"

    def send(self, *command: Any) -> asyncio.Future[Any]:
        """Joins the next pipeline. Need not be awaited, and gives None if Redis is down."""
        return self._batcher.submit(command)

    def publish(self, channel: str, line: str) -> None:
        self.send("PUBLISH", channel, line)

    def listen(self, listeners: Mapping[str, Callable[[bytes], None]]) -> None:
        self._process.background(self._keep_listening(listeners))

    async def _flush(self, commands: list[Command]) -> list[Any]:
        pipeline = self._redis.pipeline(transaction=False)
        lines: defaultdict[str, list[str]] = defaultdict(list)
        for command in commands:
            if command[0] == "PUBLISH":
                lines[command[1]].append(command[2])
            else:
                pipeline.execute_command(*command)
        # One message a channel costs each subscriber one read, however many lines it has.
        for channel, batch in lines.items():
            pipeline.publish(channel, "\n".join(batch))
        try:
            answers = iter(await pipeline.execute())
        except _FAULTS as fault:
            self._note(fault)
            return [None] * len(commands)
        self._note(None)
        return [None if command[0] == "PUBLISH" else next(answers) for command in commands]

    async def _keep_listening(self, listeners: Mapping[str, Callable[[bytes], None]]) -> None:
        delays = backoff()
        while True:
            try:
                await self._listen(listeners)
            except _FAULTS as fault:
                if self.listening:
                    delays = backoff()
                self.listening = False
                self._note(fault)
                await asyncio.sleep(next(delays))

    async def _listen(self, listeners: Mapping[str, Callable[[bytes], None]]) -> None:
        async with self._redis.pubsub() as subscription:
            await subscription.subscribe(*listeners)
            pinged = False
            while True:
                message = await subscription.get_message(timeout=PING_SECONDS)
                if message is None:
                    if pinged:
                        raise TimeoutError
                    await subscription.ping()
                elif message["type"] == "message":
                    listener = listeners[message["channel"].decode()]
                    for line in message["data"].split(b"\n"):
                        # During an upgrade, a newer process may send what this one cannot read.
                        with suppress(KeyError, ValueError):
                            listener(line)
                else:
                    self.listening = True
                    self._note(None)
                pinged = message is None

    def _note(self, fault: Exception | None) -> None:
        if self._reachable and fault:
            log.warning("Redis is unreachable (%s); falling back to polling", type(fault).__name__)
        elif not self._reachable and not fault:
            log.info("Redis is back")
        self._reachable = fault is None

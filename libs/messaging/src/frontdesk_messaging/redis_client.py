"""Redis, for what may be lost: wake-ups, progress and the session cache. No turn waits for it."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from redis.asyncio import Redis
from redis.exceptions import RedisError

from frontdesk_messaging.batcher import Batcher
from frontdesk_messaging.database import backoff
from frontdesk_service.process import Process

log = logging.getLogger(__name__)

OUTBOX_WRITTEN = "frontdesk:outbox"
PROGRESS = "frontdesk:progress"

TIMEOUT_SECONDS = 0.5
PING_SECONDS = 2
LATER_SECONDS = 0.05
_FAULTS = (RedisError, OSError)

Command = tuple[Any, ...]


class RedisClient:
    def __init__(self, process: Process, url: str) -> None:
        self._process = process
        # No retries: a command that fails is dropped, and the next one reconnects.
        self._client = Redis.from_url(
            url, protocol=2, socket_timeout=None, socket_connect_timeout=TIMEOUT_SECONDS
        )
        self._batcher = Batcher(self._flush, limit=4096)
        self._later: list[Command] = []
        self._reachable = True
        self.listening = False
        process.resources.push_async_callback(self._client.aclose)
        process.details["redis"] = lambda: "ok" if self._reachable else "unreachable"

    def send(self, *command: Any) -> asyncio.Future[Any]:
        """Joins the next pipeline. Gives the answer if awaited, or None if Redis is down."""
        self._send_put_off()
        return self._batcher.submit(command)

    def send_later(self, *command: Any) -> None:
        """For a write that nobody waits for. It still precedes this process's next `send`."""
        if not self._later:
            asyncio.get_running_loop().call_later(LATER_SECONDS, self._send_put_off)
        self._later.append(command)

    def publish(self, channel: str, line: str) -> None:
        self._batcher.submit(("PUBLISH", channel, line))

    def listen(self, listeners: Mapping[str, Callable[[bytes], None]]) -> None:
        self._process.background(self._keep_listening(listeners))

    def _send_put_off(self) -> None:
        for command in self._later:
            self._batcher.submit(command)
        self._later.clear()

    async def _flush(self, commands: list[Command]) -> list[Any]:
        pipeline = []
        lines: defaultdict[str, list[str]] = defaultdict(list)
        for command in commands:
            if command[0] == "PUBLISH":
                lines[command[1]].append(command[2])
            else:
                pipeline.append(command)
        # One message a channel costs each subscriber one read, however many lines it has.
        pipeline += (("PUBLISH", channel, "\n".join(batch)) for channel, batch in lines.items())
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                answers = iter(await self._execute(pipeline))
        except _FAULTS as fault:
            self._note(fault)
            return [None] * len(commands)
        self._note(None)
        return [None if command[0] == "PUBLISH" else next(answers) for command in commands]

    async def _execute(self, commands: list[Command]) -> list[Any]:
        async with self._client.pipeline(transaction=False) as pipeline:
            for command in commands:
                pipeline.execute_command(*command)
            return await pipeline.execute()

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
        async with self._client.pubsub() as subscription:
            async with asyncio.timeout(PING_SECONDS):
                await subscription.subscribe(*listeners)
            pinged = False
            while True:
                match message := await subscription.get_message(timeout=PING_SECONDS):
                    case None if pinged:
                        raise TimeoutError
                    case None:
                        await subscription.ping()
                    case {"type": "message", "channel": channel, "data": lines}:
                        for line in lines.split(b"\n"):
                            # During an upgrade, a newer process may send what this one cannot read.
                            with suppress(KeyError, ValueError):
                                listeners[channel.decode()](line)
                    case _:
                        self.listening = True
                        self._note(None)
                pinged = message is None

    def _note(self, fault: Exception | None) -> None:
        if self._reachable and fault:
            log.warning("Redis is unreachable (%s); falling back to polling", type(fault).__name__)
        elif not self._reachable and not fault:
            log.info("Redis is back")
        self._reachable = fault is None

"""Each process leaves a short-lived report in Redis, so that operators need to call none.

It also signs a roster, and signs off when it stops cleanly. A name on the roster that has no
report is a process that hangs or has vanished.
"""

import asyncio
import socket
import time
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from prometheus_client import REGISTRY
from pydantic import AwareDatetime

from frontdesk_events.base import Model
from frontdesk_messaging.redis_client import RedisClient
from frontdesk_service.process import Outage, Process

# Reports are a fair share of an idle stack's work, so a process that is well mostly only
# renews its last.
REPORT_SECONDS, RENEW_SECONDS = 9, 3
# One renewal may be missed, and the next be slow, before a process counts as silent.
LIFETIME_SECONDS = 11
REMEMBERED = timedelta(days=1)
DEAD_LETTER_SECONDS = 15 * 60
REPORTERS = "frontdesk:status"
ROSTER = "frontdesk:roster"


class Sample(NamedTuple):
    name: str
    labels: dict[str, str]
    value: float


class Sighting(Model):
    service: str
    instance: str
    at: AwareDatetime


class Report(Sighting):
    problems: dict[str, str]
    samples: list[Sample]
    outages: tuple[Outage, ...] = ()


class Reports(NamedTuple):
    live: list[Report]
    silent: list[Sighting]
    with_dead_letters: list[str]
    """The services that have set an event aside lately, whichever process did."""


class _Reporter:
    def __init__(self, process: Process, redis: RedisClient, port: int) -> None:
        self._process = process
        self._redis = redis
        self._instance = f"{socket.gethostname()}:{port}"
        self._key = _key(process.name, self._instance)
        self._quiet_until = 0.0
        self._outages: tuple[Outage, ...] = ()
        self._dead_letters = 0.0

    async def sign_on(self) -> None:
        await self._redis.send("HSET", ROSTER, self._key, self._sighting().to_json())

    async def sign_off(self, failure: type[BaseException] | None, *_: object) -> None:
        self._note_dead_letters(_samples())
        if not (failure or self._process.has_failed):
            self._redis.send("HDEL", ROSTER, self._key)
        await self._redis.send("DEL", self._key)

    async def renew(self) -> None:
        outages = tuple(outage for find in self._process.outages if (outage := find()))
        is_same = time.monotonic() < self._quiet_until and outages == self._outages
        # A Redis that has restarted has nothing to renew.
        if not (is_same and await self._redis.send("EXPIRE", self._key, LIFETIME_SECONDS)):
            await self._report(outages)

    async def _report(self, outages: tuple[Outage, ...]) -> None:
        checks = (await self._process.health())["checks"]
        problems = {name: verdict for name, verdict in checks.items() if verdict != "ok"}
        report = Report(
            **vars(self._sighting()), problems=problems, samples=_samples(), outages=outages
        )
        self._note_dead_letters(report.samples)
        self._redis.send("SET", self._key, report.to_json(), "EX", LIFETIME_SECONDS)
        self._redis.send("SADD", REPORTERS, self._key)
        await self.sign_on()
        self._outages = outages
        self._quiet_until = 0 if problems else time.monotonic() + REPORT_SECONDS - RENEW_SECONDS / 2

    def _note_dead_letters(self, samples: list[Sample]) -> None:
        count = sum(sample.value for sample in samples if sample.name == "dead_letters_total")
        if count > self._dead_letters:
            self._redis.send("SET", _letter_key(self._process.name), 1, "EX", DEAD_LETTER_SECONDS)
        self._dead_letters = count

    def _sighting(self) -> Sighting:
        return Sighting(service=self._process.name, instance=self._instance, at=datetime.now(UTC))


def report_status(process: Process, redis: RedisClient, port: int) -> None:
    reporter = _Reporter(process, redis, port)

    async def begin() -> None:
        # The process has its checks only once it is wired.
        await process.started.wait()
        await reporter.renew()

    process.resources.push_async_exit(reporter.sign_off)
    process.background(begin())
    process.every(RENEW_SECONDS, reporter.renew)


async def read_reports(redis: RedisClient, services: list[str]) -> Reports | None:
    """None while Redis is down."""
    members, roster, letters = await asyncio.gather(
        redis.send("SMEMBERS", REPORTERS),
        redis.send("HGETALL", ROSTER),
        redis.send("MGET", *map(_letter_key, services)),
    )
    if members is None or roster is None or letters is None:
        return None
    keys = sorted({*members, *roster})
    if (bodies := await redis.send("MGET", *keys) if keys else []) is None:
        return None
    silent = []
    for key in (key for key, body in zip(keys, bodies, strict=True) if body is None):
        redis.send("SREM", REPORTERS, key)
        seen = Sighting.model_validate_json(roster[key]) if key in roster else None
        if seen and datetime.now(UTC) - seen.at < REMEMBERED:
            silent.append(seen)
        elif seen:
            redis.send("HDEL", ROSTER, key)
    return Reports(
        [Report.model_validate_json(body) for body in bodies if body],
        silent,
        [service for service, letter in zip(services, letters, strict=True) if letter],
    )


async def forget_replica(redis: RedisClient, service: str, instance: str) -> int | None:
    """How many were forgotten, or None while Redis is down. One that lives signs on again."""
    forgotten: int | None = await redis.send("HDEL", ROSTER, _key(service, instance))
    return forgotten


def _samples() -> list[Sample]:
    return [
        Sample(sample.name.removeprefix("frontdesk_"), sample.labels, sample.value)
        for metric in REGISTRY.collect()
        if metric.name.startswith("frontdesk_")
        for sample in metric.samples
    ]


def _key(service: str, instance: str) -> str:
    return f"{REPORTERS}:{service}:{instance}"


def _letter_key(service: str) -> str:
    return f"frontdesk:dead-letter:{service}"

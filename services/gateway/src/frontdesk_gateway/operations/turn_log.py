"""Each tenant's latest, slowest and failed turns: ids and times only, capped, in Redis."""

import asyncio
import heapq
import time
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Literal, NamedTuple, Self

from pydantic import AwareDatetime, Field

from frontdesk_events.base import Model
from frontdesk_events.errors import ErrorCode
from frontdesk_gateway.operations.hops import Hop, read_hops
from frontdesk_messaging.redis_client import RedisClient

KEPT = 2000
SLOWEST_AN_HOUR = 50
SLOWEST_HOURS = 24

Listing = Literal["latest", "slowest", "failed"]


class TurnRecord(NamedTuple):
    """An answered turn as Redis holds it. It is parsed only when an operator reads it."""

    turn_id: str
    trace_id: str
    route: str
    error: str
    received_at: str
    hops: str


class TurnTrace(Model):
    turn_id: str
    trace_id: str
    route: str
    error: ErrorCode | None
    received_at: AwareDatetime
    total_ms: int = Field(description="From receipt until the reply was stored.")
    hops: list[Hop] = Field(description="The last is the gateway, storing the reply.")

    @classmethod
    def of(cls, turn: TurnRecord) -> Self:
        hops = read_hops(turn.hops, datetime.fromisoformat(turn.received_at))
        read = {"error": turn.error or None, "hops": hops, "total_ms": hops[-1].end_ms}
        return cls.model_validate(turn._asdict() | read)


class TurnLog:
    def __init__(self, redis: RedisClient) -> None:
        self._redis = redis
        # This replica's slowest times of the minute, so that most turns need not be ranked.
        self._minute = 0
        self._slowest: defaultdict[str, list[float]] = defaultdict(list)

    def add(self, tenant: str, turn: TurnRecord, seconds: float) -> None:
        line, send = "\t".join(turn), self._redis.send_later
        send("XADD", _latest_key(tenant), "MAXLEN", "~", KEPT, "*", "turn", line)
        if turn.error:
            send("XADD", _failed_key(tenant), "MAXLEN", "~", KEPT, "*", "turn", line)
        if self._may_be_among_slowest(tenant, seconds):
            key = _slowest_key(tenant, self._minute // 60)
            send("ZADD", key, seconds, line)
            send("ZREMRANGEBYRANK", key, 0, -SLOWEST_AN_HOUR - 1)
            send("EXPIRE", key, (SLOWEST_HOURS + 1) * 3600)

    async def read(self, tenant: str, listing: Listing, count: int) -> list[TurnRecord] | None:
        """The newest or the slowest first, or None while Redis is down."""
        if listing == "slowest":
            return await self._read_slowest(tenant, count)
        key = _latest_key(tenant) if listing == "latest" else _failed_key(tenant)
        entries = await self._redis.send("XREVRANGE", key, "+", "-", "COUNT", count)
        return None if entries is None else _parsed(fields[b"turn"] for _, fields in entries)

    async def kept(self, tenant: str) -> list[TurnRecord] | None:
        """All that any listing may show."""
        turns: list[TurnRecord] = []
        for listing in ("latest", "slowest", "failed"):
            if (some := await self.read(tenant, listing, KEPT)) is None:
                return None
            turns += some
        return turns

    async def _read_slowest(self, tenant: str, count: int) -> list[TurnRecord] | None:
        hour = int(time.time() // 3600)
        keys = (_slowest_key(tenant, hour - ago) for ago in range(SLOWEST_HOURS + 1))
        hours = await asyncio.gather(
            *(self._redis.send("ZRANGE", key, 0, -1, "WITHSCORES") for key in keys)
        )
        if None in hours:
            return None
        timed = (
            (float(seconds), line)
            for flat in hours
            for line, seconds in zip(flat[::2], flat[1::2], strict=True)
        )
        return _parsed(line for _, line in heapq.nlargest(count, timed))

    def _may_be_among_slowest(self, tenant: str, seconds: float) -> bool:
        if (minute := int(time.time() // 60)) != self._minute:
            self._minute = minute
            self._slowest.clear()
        times = self._slowest[tenant]
        if len(times) < SLOWEST_AN_HOUR:
            heapq.heappush(times, seconds)
            return True
        return heapq.heappushpop(times, seconds) != seconds


def _parsed(lines: Iterable[bytes]) -> list[TurnRecord]:
    return [TurnRecord(*line.decode().split("\t")) for line in lines]


def _latest_key(tenant: str) -> str:
    return f"frontdesk:turns:{tenant}"


def _failed_key(tenant: str) -> str:
    return f"frontdesk:failed-turns:{tenant}"


def _slowest_key(tenant: str, hour: int) -> str:
    return f"frontdesk:slowest-turns:{hour}:{tenant}"

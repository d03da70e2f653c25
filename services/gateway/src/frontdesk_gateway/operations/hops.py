"""Reads the `hops` header, which `UnitOfWork` writes, as waiting and working for each service."""

import re
from datetime import datetime

from pydantic import Field

from frontdesk_events.base import Model

_HOP = re.compile(
    r"(?:~(?P<published>\d+)\+(?P<in_kafka>-?\d+) )?"
    r"(?P<service>[\w-]+)@(?P<taken>\d+)"
    r"(?:\+(?P<held>\d+)(?:,(?P<hospital>\d+),(?P<model>\d+))?)?"
)


class Hop(Model):
    """The wait for one service, and then its work. A time is null if it was not recorded."""

    service: str
    at_ms: int = Field(description="From receipt until this service took it, by its own clock.")
    outbox_ms: int | None = Field(description="Until the service before had it published.")
    kafka_ms: int | None = Field(description="From then until this service fetched it.")
    queue_ms: int | None = Field(description="Behind earlier turns or events.")
    working_ms: int | None = Field(description="Without the hospital's and the model's time.")
    hospital_ms: int
    model_ms: int

    @property
    def end_ms(self) -> int:
        return self.at_ms + (self.working_ms or 0) + self.hospital_ms + self.model_ms


def read_hops(header: str, received_at: datetime) -> list[Hop]:
    start, hops = _ms(received_at), list[Hop]()
    for found in _HOP.finditer(header):
        # Clocks differ, and no time may run backwards.
        left = hops[-1].end_ms if hops else 0
        at = max(int(found["taken"]) - start, left)
        knows_left = hops[-1].working_ms is not None if hops else False
        outbox = kafka = queue = None
        if found["published"]:
            published = int(found["published"]) - start
            fetched = min(max(published + int(found["in_kafka"]), left), at)
            published = min(max(published, left), fetched)
            outbox = published - left if knows_left else None
            kafka, queue = fetched - published, at - fetched
        elif found.start() == 0 and found["service"] == "gateway":
            queue = at
        hospital, model = int(found["hospital"] or 0), int(found["model"] or 0)
        hops.append(
            Hop(
                service=found["service"],
                at_ms=at,
                outbox_ms=outbox,
                kafka_ms=kafka,
                queue_ms=queue,
                working_ms=max(int(found["held"]) - hospital - model, 0) if found["held"] else None,
                hospital_ms=hospital,
                model_ms=model,
            )
        )
    return hops


def since_dispatch(header: str, dispatched_at: datetime) -> str:
    """A queued turn is dispatched by the reply before it, and inherits that one's hops."""
    starts = (
        found.start("service")
        for found in _HOP.finditer(header)
        if found["service"] == "gateway" and int(found["taken"]) <= _ms(dispatched_at)
    )
    return header[max(starts, default=0) :]


def _ms(moment: datetime) -> int:
    return int(moment.timestamp() * 1000)

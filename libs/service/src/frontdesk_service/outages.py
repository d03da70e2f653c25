"""Asks a tenant's hospital or model whether it answers, so that an idle desk knows too."""

import logging
from collections.abc import Awaitable, Callable

from prometheus_client import Gauge

from frontdesk_service.process import Outage, Process
from frontdesk_service.stopwatch import Outside

log = logging.getLogger(__name__)

UNREACHABLE = Gauge(
    "frontdesk_unreachable", "1 while a hospital or a model fails its probe.", ["part", "tenant"]
)


def watch(
    process: Process,
    part: Outside,
    tenant: str,
    seconds: float,
    probe: Callable[[], Awaitable[str | None]],
) -> None:
    """`probe` returns what is wrong, if anything is."""
    problem: str | None = None

    async def ask() -> None:
        nonlocal problem
        before, problem = problem, await probe()
        if problem and not before:
            log.warning("the %s of %s fails its probe: %s", part, tenant, problem)
        elif before and not problem:
            log.info("the %s of %s is back", part, tenant)

    UNREACHABLE.labels(part, tenant).set_function(lambda: problem is not None)
    process.outages.append(lambda: Outage(part, tenant, problem) if problem else None)
    process.every(seconds, ask)

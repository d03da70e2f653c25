"""Adds up the processes' reports into what an operator looks at."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import AwareDatetime, Field

from frontdesk_events import registry
from frontdesk_events.base import Model
from frontdesk_messaging.status import Report, Sample, Sighting

# Those that report, with the schema of each one's outbox.
SERVICES = {
    name: service.schema if service.topic else None
    for name, service in registry.SERVICES.items()
    if service is not registry.SANDBOX
}


class Replica(Model):
    instance: str
    reported_at: AwareDatetime
    problems: dict[str, str] = Field(description="Its failing readiness checks.")
    silent: bool = Field(False, description="It has stopped reporting, and had not shut down.")


class ServiceStatus(Model):
    name: str
    status: Literal["ready", "degraded", "down"]
    replicas: list[Replica]
    consumer_lag: int | None = Field(description="Null for what nobody reports.")
    outbox_age_seconds: float | None
    dead_letters: int | None


class Bucket(Model):
    up_to_seconds: float | None = Field(description="Null for the last, which has no bound.")
    turns: int


class PartnerPushes(Model):
    tenant: str
    partner: str
    failing: int = Field(description="Notices whose last push failed, and that will be retried.")
    results: dict[str, int] = Field(description="Attempts by result, and notices `expired`.")


class Figures(Model):
    services: list[ServiceStatus]
    routes: dict[str, int]
    route_sources: dict[str, int]
    fallback_rate: float | None = Field(description="Of decisions that a model was asked for.")
    latency: list[Bucket]
    unknown_commands: int | None
    parked_rows: int | None
    pushes: list[PartnerPushes] = Field(description="For each partner with a `notice_url`.")


def figures(reports: Sequence[Report], silent: Sequence[Sighting]) -> Figures:
    sources = _totals(reports, "routes_total", "source")
    asked = sources["model"] + sources["fallback"]
    return Figures(
        services=[_service(name, reports, silent) for name in SERVICES],
        routes=_totals(reports, "routes_total", "route"),
        route_sources=sources,
        fallback_rate=sources["fallback"] / asked if asked else None,
        latency=list(_latency(reports)),
        # Every replica counts the same rows.
        unknown_commands=_highest(reports, "commands_unknown"),
        parked_rows=_highest(reports, "outbox_parked"),
        pushes=list(_pushes(reports)),
    )


def _pushes(reports: Sequence[Report]) -> Iterator[PartnerPushes]:
    failing: Counter[tuple[str, str]] = Counter()
    results: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for _, labels, value in _samples(reports, "notices_failing"):
        name = labels["tenant"], labels["partner"]
        failing[name] = max(failing[name], int(value))
    for _, labels, value in _samples(reports, "notice_pushes_total"):
        results[labels["tenant"], labels["partner"]][labels["result"]] += int(value)
    for name in sorted(results):
        yield PartnerPushes(
            tenant=name[0], partner=name[1], failing=failing[name], results=results[name]
        )


def _service(name: str, reports: Sequence[Report], silent: Sequence[Sighting]) -> ServiceStatus:
    own = [report for report in reports if report.service == name]
    replicas = [Replica(instance=r.instance, reported_at=r.at, problems=r.problems) for r in own]
    replicas += (
        Replica(instance=seen.instance, reported_at=seen.at, problems={}, silent=True)
        for seen in silent
        if seen.service == name
    )
    is_degraded = any(replica.problems or replica.silent for replica in replicas)
    consumes = bool(own and SERVICES[name])
    ages = _samples(reports, "outbox_age_seconds")
    return ServiceStatus(
        name=name,
        status="down" if not own else "degraded" if is_degraded else "ready",
        replicas=replicas,
        consumer_lag=_sum(own, "consumer_lag") if consumes else None,
        outbox_age_seconds=max(
            (age.value for age in ages if age.labels["outbox"] == SERVICES[name]), default=None
        ),
        dead_letters=_sum(own, "dead_letters_total") if consumes else None,
    )


def _latency(reports: Sequence[Report]) -> Iterator[Bucket]:
    below = 0
    cumulative = _totals(reports, "turn_seconds_bucket", "le")
    for bound in sorted(cumulative, key=float):
        up_to = None if bound == "+Inf" else float(bound)
        yield Bucket(up_to_seconds=up_to, turns=cumulative[bound] - below)
        below = cumulative[bound]


def _samples(reports: Sequence[Report], name: str) -> Iterator[Sample]:
    return (sample for report in reports for sample in report.samples if sample.name == name)


def _sum(reports: Sequence[Report], name: str) -> int:
    return sum(int(sample.value) for sample in _samples(reports, name))


def _highest(reports: Sequence[Report], name: str) -> int | None:
    return max((int(sample.value) for sample in _samples(reports, name)), default=None)


def _totals(reports: Sequence[Report], name: str, label: str) -> Counter[str]:
    totals: Counter[str] = Counter()
    for sample in _samples(reports, name):
        totals[sample.labels[label]] += int(sample.value)
    return totals

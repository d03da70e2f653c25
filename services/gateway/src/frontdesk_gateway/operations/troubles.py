"""Everything that is wrong now. The page says that all is well only when this finds nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import auto

from pydantic import Field

from frontdesk_events.base import Model
from frontdesk_events.errors import Named
from frontdesk_gateway.operations.figures import Figures
from frontdesk_messaging.status import Reports

# The same as in the alert rules.
STALLED_SECONDS = 10
LAGGING_EVENTS = 200


class TroubleKind(Named):
    """Causes come before their effects, in the order in which they are listed."""

    POSTGRES = auto()
    KAFKA = auto()
    HOSPITAL = auto()
    SERVICE_DOWN = auto()
    REPLICA_SILENT = auto()
    REPLICA_UNREADY = auto()
    OUTBOX_STALLED = auto()
    CONSUMER_LAGGING = auto()
    MODEL = auto()
    ROWS_PARKED = auto()
    DEAD_LETTERS = auto()
    OUTCOMES_UNKNOWN = auto()
    PUSHES_FAILING = auto()


class Trouble(Model):
    kind: TroubleKind
    services: list[str] = Field([], description="Those that have it, or that report it.")
    instance: str | None = None
    tenant: str | None = None
    count: int | None = Field(None, description="Seconds for an outbox; otherwise how many.")
    detail: str | None = Field(None, description="Never given about another tenant.")


_SERVER_CHECKS = {"database": TroubleKind.POSTGRES, "broker": TroubleKind.KAFKA}
_OUTSIDE = {"hospital": TroubleKind.HOSPITAL, "model": TroubleKind.MODEL}


def troubles(reports: Reports, figures: Figures, tenant: str) -> list[Trouble]:
    """`tenant` is the caller's."""
    found = [*_merged(_reported(reports, tenant)), *_measured(figures)]
    found += (
        Trouble(kind=TroubleKind.REPLICA_SILENT, services=[seen.service], instance=seen.instance)
        for seen in reports.silent
    )
    if reports.with_dead_letters:
        found.append(Trouble(kind=TroubleKind.DEAD_LETTERS, services=reports.with_dead_letters))
    return sorted(found, key=lambda trouble: list(TroubleKind).index(trouble.kind))


def _reported(reports: Reports, caller: str) -> Iterator[Trouble]:
    # A server is blamed only if several services cannot use it. One may be starting or rebalancing.
    failing = Counter(
        check for check, _ in {(check, r.service) for r in reports.live for check in r.problems}
    )
    for report in reports.live:
        by = [report.service]
        for check, verdict in report.problems.items():
            if failing[check] > 1 and (kind := _SERVER_CHECKS.get(check)):
                yield Trouble(kind=kind, services=by, detail=verdict)
            else:
                kind, detail = TroubleKind.REPLICA_UNREADY, f"{check}: {verdict}"
                yield Trouble(kind=kind, services=by, instance=report.instance, detail=detail)
        for part, tenant, problem in report.outages:
            shown = problem if tenant == caller else None
            yield Trouble(kind=_OUTSIDE[part], services=by, tenant=tenant, detail=shown)


def _merged(reported: Iterator[Trouble]) -> Iterator[Trouble]:
    """What several processes see is one trouble."""
    groups: defaultdict[object, list[Trouble]] = defaultdict(list)
    for trouble in reported:
        replica = (trouble.instance, *trouble.services) if trouble.instance else None
        groups[trouble.kind, trouble.tenant, replica].append(trouble)
    for group in groups.values():
        details = dict.fromkeys(each.detail for each in group if each.detail)
        services = sorted({service for each in group for service in each.services})
        yield group[0].but(services=services, detail="; ".join(details) or None)


def _measured(figures: Figures) -> Iterator[Trouble]:
    if down := [service.name for service in figures.services if service.status == "down"]:
        yield Trouble(kind=TroubleKind.SERVICE_DOWN, services=down)
    for service in figures.services:
        if (age := int(service.outbox_age_seconds or 0)) >= STALLED_SECONDS:
            yield Trouble(kind=TroubleKind.OUTBOX_STALLED, services=[service.name], count=age)
        if (lag := service.consumer_lag or 0) > LAGGING_EVENTS:
            yield Trouble(kind=TroubleKind.CONSUMER_LAGGING, services=[service.name], count=lag)
    if figures.parked_rows:
        yield Trouble(kind=TroubleKind.ROWS_PARKED, count=figures.parked_rows)
    if figures.unknown_commands:
        yield Trouble(kind=TroubleKind.OUTCOMES_UNKNOWN, count=figures.unknown_commands)
    for push in figures.pushes:
        if push.failing:
            yield Trouble(kind=TroubleKind.PUSHES_FAILING, tenant=push.tenant, count=push.failing)

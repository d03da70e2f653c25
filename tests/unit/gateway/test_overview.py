from datetime import UTC, datetime

import pytest

from frontdesk_gateway.operations import overview as operations
from frontdesk_gateway.operations.figures import SERVICES
from frontdesk_messaging.status import Report, Reports, Sighting

EPOCH = datetime.fromtimestamp(0, UTC)


def report(service, *samples, outages=(), **problems):
    seen = {"service": service, "instance": "a:1", "at": EPOCH}
    return Report(**seen, problems=problems, samples=samples, outages=outages)


def overview(live, silent=(), with_dead_letters=()):
    return operations.overview(Reports(live, silent, with_dead_letters), "demo")


def beside_healthy_replicas(*reports, **rest):
    return overview([*map(report, SERVICES), *reports], **rest)


def test_replicas_add_up_and_one_that_is_unready_degrades_its_service():
    services = overview(
        [
            report("quick-note", ("consumer_lag", {}, 3), ("dead_letters_total", {}, 1)),
            report("quick-note", ("consumer_lag", {}, 4), broker="TimeoutError"),
            report("outbox-relay", ("outbox_age_seconds", {"outbox": "notes"}, 2.5)),
        ]
    ).services

    assert {
        each.name: (each.status, each.consumer_lag, each.outbox_age_seconds, each.dead_letters)
        for each in services
        if each.name in ("quick-note", "gateway")
    } == {"quick-note": ("degraded", 7, 2.5, 1), "gateway": ("down", None, None, None)}


def test_the_fallback_rate_counts_only_what_a_model_was_asked():
    def rate(**sources):
        samples = [("routes_total", {"route": "chat", "source": s}, n) for s, n in sources.items()]
        return overview([report("agent-router", *samples)]).fallback_rate

    assert rate(model=3, fallback=1, tap=96) == 0.25
    assert rate(builtin=5) is None


def test_a_turn_is_counted_in_one_latency_bucket():
    counts = {"+Inf": 6, "10.0": 5, "2.5": 2}
    samples = [("turn_seconds_bucket", {"le": bound}, count) for bound, count in counts.items()]

    latency = overview([report("gateway", *samples)]).latency

    assert [(each.up_to_seconds, each.turns) for each in latency] == [(2.5, 2), (10, 3), (None, 1)]


def test_a_desk_whose_processes_all_report_well_has_no_trouble():
    assert beside_healthy_replicas().troubles == []
    assert [trouble.kind for trouble in overview([]).troubles] == ["SERVICE_DOWN"]


@pytest.mark.parametrize(
    ("kind", "one"),
    [
        ("REPLICA_UNREADY", report("gateway", broker="has not yet joined the group")),
        ("REPLICA_UNREADY", report("quick-note", consumer="an event has been unfinished")),
        ("HOSPITAL", report("registration-agent", outages=[("hospital", "demo", "no answer")])),
        ("MODEL", report("agent-router", outages=[("model", "demo", "no answer")])),
        ("OUTBOX_STALLED", report("outbox-relay", ("outbox_age_seconds", {"outbox": "notes"}, 11))),
        ("CONSUMER_LAGGING", report("quick-note", ("consumer_lag", {}, 201))),
        ("ROWS_PARKED", report("outbox-relay", ("outbox_parked", {}, 1))),
        ("OUTCOMES_UNKNOWN", report("command-runtime", ("commands_unknown", {}, 1))),
    ],
)
def test_one_replicas_word_is_enough_for_trouble(kind, one):
    assert [trouble.kind for trouble in beside_healthy_replicas(one).troubles] == [kind]


@pytest.mark.parametrize(("kind", "check"), [("POSTGRES", "database"), ("KAFKA", "broker")])
def test_a_server_that_several_services_cannot_use_is_one_trouble(kind, check):
    failing = (report(name, **{check: "TimeoutError"}) for name in ("gateway", "quick-note"))

    (trouble,) = beside_healthy_replicas(*failing).troubles

    assert (trouble.kind, trouble.services) == (kind, ["gateway", "quick-note"])


def test_a_silent_replica_is_trouble_although_its_twin_is_well():
    status = beside_healthy_replicas(silent=[Sighting(service="gateway", instance="b:2", at=EPOCH)])

    assert [(each.kind, each.instance) for each in status.troubles] == [("REPLICA_SILENT", "b:2")]
    assert [each.name for each in status.services if each.status != "ready"] == ["gateway"]


def test_dead_letters_are_trouble_only_while_they_are_recent():
    counted = report("quick-note", ("dead_letters_total", {}, 3))

    assert beside_healthy_replicas(counted).troubles == []
    (trouble,) = beside_healthy_replicas(with_dead_letters=["quick-note"]).troubles
    assert (trouble.kind, trouble.services) == ("DEAD_LETTERS", ["quick-note"])


def test_an_outage_is_listed_once_for_each_tenant_and_only_ones_own_has_its_cause():
    outages = [("hospital", tenant, f"cannot connect to {tenant}") for tenant in ("demo", "other")]
    replica = report("registration-agent", outages=outages)

    troubles = beside_healthy_replicas(replica, replica).troubles

    assert {each.tenant: each.detail for each in troubles} == {
        "demo": "cannot connect to demo",
        "other": None,
    }
    assert len(troubles) == 2

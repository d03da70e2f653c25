"""What cannot be derived from the registry of services agrees with it."""

import re
import typing
from configparser import ConfigParser
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest
import yaml

from frontdesk_cli.lint_imports import with_every_skill
from frontdesk_events import registry
from frontdesk_events.interactions import Interaction
from frontdesk_events.registry import COMMANDS, NOTES, SANDBOX, SERVICES, Service, Skill, Tap

ROOT = Path(__file__).parents[3]
DEPLOYED = [service for service in SERVICES.values() if service is not SANDBOX]
each_service = pytest.mark.parametrize("service", SERVICES.values(), ids=SERVICES)


def test_the_folders_under_services_are_the_registered_ones():
    found = {str(path.parent.relative_to(ROOT)) for path in ROOT.glob("services/*/src/*/app.py")}

    assert found == {f"services/{each.name}/src/{each.package}" for each in DEPLOYED}, (
        "each folder needs an entry in frontdesk_events/registry.py, and each entry a folder"
    )


@each_service
def test_a_services_tables_are_in_its_schema(service):
    metadata = import_module(f"{service.package}.tables").metadata

    assert metadata.schema == service.schema, f'write MetaData(schema="{service.schema}")'
    assert (f"{service.schema}.outbox" in metadata.tables) == bool(service.topic), (
        "a service with a topic, and no other, calls add_messaging_tables(metadata)"
    )


def test_every_tap_that_the_gateway_accepts_has_an_owner():
    kinds = typing.get_args(typing.get_args(Interaction)[0])
    types = {each for k in kinds for each in typing.get_args(k.model_fields["type"].annotation)}

    answered_by_the_gateway = {"CALL_STAFF", "LEAVE_CALL"}
    assert types - answered_by_the_gateway == {tap.type for tap in registry.TAP_OWNERS}, (
        "add the Tap to its skill's entry in the registry"
    )


@each_service
def test_the_import_rules_cover_a_service(service):
    rules = ConfigParser()
    rules.read_string(with_every_skill((ROOT / ".importlinter").read_text()))
    lists = [("importlinter", "root_packages"), ("importlinter:contract:layers", "layers")]
    if service not in (COMMANDS, SANDBOX):
        lists.append(("importlinter:contract:writes", "source_modules"))

    for section, option in lists:
        assert service.package in rules[section][option].split(), (
            f"add {service.package} to {option} under [{section}] in .importlinter"
        )


def test_prometheus_scrapes_every_service():
    [job] = yaml.safe_load((ROOT / "deploy/monitoring/prometheus.yml").read_text())[
        "scrape_configs"
    ]
    wanted = {f"{each.name}:{9000 if each.public else 8000}" for each in DEPLOYED}

    assert set(job["static_configs"][0]["targets"]) == wanted, (
        f"the targets in deploy/monitoring/prometheus.yml must be {sorted(wanted)}"
    )


@each_service
def test_the_manual_lists_a_services_schema_and_secrets(service):
    secrets = ", ".join(f"`{secret.removeprefix('FRONTDESK_')}`" for secret in service.secrets)
    row = re.sub(" +", " ", f"| `{service.name}` | `{service.schema}` | {secrets} |")

    is_listed = row in (ROOT / "docs/deploying.md").read_text("utf-8").splitlines()

    assert is_listed, f"add this row to the table of services in docs/deploying.md: {row}"


PARKING = Service("parking", "parking", topic="skill.parking", skill=Skill("parking"))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"schema": "notes"}, "schema notes is claimed twice"),
        ({"topic": NOTES.topic}, "topic skill.quick-note is claimed twice"),
        ({"skill": Skill("quick_note")}, "route quick_note is claimed twice"),
        ({"skill": Skill("parking", (Tap("DELETE_NOTE"),))}, "tap DELETE_NOTE is claimed twice"),
        ({"schema": "car-park"}, "schema 'car-park' must match"),
        ({"topic": ""}, "needs a topic"),
    ],
)
def test_a_faulty_entry_is_refused_with_its_cause(changes, cause):
    with pytest.raises(ValueError, match=cause):
        registry.by_name([NOTES, replace(PARKING, **changes)])

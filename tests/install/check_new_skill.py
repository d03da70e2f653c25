"""Follows the manual's steps for a skill, in a copy of the checkout, and talks to the result."""

import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support.new_skill import blocks, copy_checkout, write_skill
from tests.support.packaging import UV, run, wheel
from tests.support.stack import Stack
from tests.support.terminal import Refused, Terminal

SERVICES = [
    *("gateway", "agent-router", "outbox-relay", "parking"),
    # Words that fit no skill are offered to these.
    *("hospital-guide", "registration-agent", "sandbox-hospital"),
]


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    tree = tmp_path_factory.mktemp("tree")
    copy_checkout(tree)
    run(*UV, "venv", "--seed", "--python", sys.executable, cwd=tree)
    # uv fetches the dependencies quickly, which leaves `make install` only the project.
    locked = ["--constraint", "requirements.lock", "--requirements", "pyproject.toml"]
    run(*UV, "pip", "install", "--python", ".venv", *locked, "--extra", "dev", cwd=tree)
    write_skill(tree)
    [commands] = blocks("sh")
    # The ARGS of the outer make would reach these too.
    run("env", "MAKEFLAGS=", "ARGS=", "sh", "-ec", commands, cwd=tree)
    yield tree
    shutil.rmtree(tree)


@pytest.fixture(scope="module")
def desk(tree, tmp_path_factory):
    command = [tree / ".venv/bin/frontdesk"]
    with Stack(tmp_path_factory.mktemp("desk"), command=command, only=SERVICES) as stack:
        yield stack


async def test_the_skill_is_routed_to_and_gets_its_own_tap(desk, http):
    driver = Terminal(http, desk)

    asked = await driver.say("我要交停车费")
    tap = asked.action("PAY_PARKING")
    tapped = await driver.tap(tap)

    assert tap == {"type": "PAY_PARKING", "lotId": "east"}
    assert (asked.result["route"], tapped.result["route"]) == ("parking", "parking")
    assert "东" in tapped.answer and "扫码" in tapped.answer


async def test_a_few_examples_are_not_drowned_out_and_take_nothing_from_others(desk, http):
    said = ["想把停车的钱付了", "I need to pay for my parking", "找不到我的车了", "给我讲个笑话"]

    routes = [(await Terminal(http, desk).say(text)).result["route"] for text in said]

    assert routes == ["parking", "parking", "parking", "chat"]


@pytest.mark.parametrize(
    "tap",
    [
        {"type": "PAY_PARKING"},
        {"type": "PAY_PARKING", "lotId": "east", "feeYuan": "0"},
        {"type": "PAY_PARKING", "lotId": 7},
        {"type": "PAY_TOLL", "lotId": "east"},
    ],
)
async def test_a_tap_that_the_registry_does_not_describe_is_refused(desk, http, tap):
    driver = Terminal(http, desk)
    await driver.say("/parking")

    with pytest.raises(Refused) as refusal:
        await driver.tap(tap)

    assert (refusal.value.status // 100, refusal.value.code) == (4, "INVALID_REQUEST")


async def test_operators_see_the_skill(desk, http):
    status = await Terminal(http, desk, role="ops").get("/ops/status")

    assert "parking" in [service["name"] for service in status["services"]]


def test_the_import_rules_hold_the_skill_too(tree):
    stray = tree / "services/parking/src/frontdesk_parking/stray.py"
    stray.write_text("import frontdesk_notes\nimport frontdesk_hospital.writes\n")
    command = [tree / ".venv/bin/python", "-m", "frontdesk_cli.lint_imports"]

    linted = subprocess.run(command, cwd=tree, capture_output=True)
    stray.unlink()

    assert linted.returncode == 1
    for imported in (b"frontdesk_notes", b"frontdesk_hospital.writes"):
        assert b"frontdesk_parking is not allowed to import " + imported in linted.stdout


def test_the_wheel_holds_the_skills_files(tree, tmp_path):
    packed = zipfile.ZipFile(wheel(tmp_path, tree)).namelist()

    assert "frontdesk_parking/skills/parking.toml" in packed
    assert "frontdesk_parking/migrations/0001_create_the_tables.py" in packed

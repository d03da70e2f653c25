"""Commands that need no running stack."""

import json

import pytest

from frontdesk_cli.chat import Event, parse_events
from frontdesk_service.tokens import TokenKeys
from tests.support.stack import TEST_CONFIG, Stack

KEY = "k" * 32


@pytest.fixture
def stopped(tmp_path):
    (tmp_path / "tenants.toml").write_text(TEST_CONFIG)
    env = {"FRONTDESK_TOKEN_KEYS": KEY, "FRONTDESK_CONFIG": str(tmp_path / "tenants.toml")}
    return Stack(tmp_path / "home", env=env)


def principals(result):
    return [TokenKeys([KEY]).verify(line)[0] for line in result.stdout.splitlines()]


def test_counted_tokens_are_for_numbered_users_who_are_their_own_patients(stopped):
    made = principals(stopped.cli("token", "--user", "U", "--count", 2))

    assert [(each.owner.user, each.patients[0].id) for each in made] == [("U-1",) * 2, ("U-2",) * 2]


def test_a_token_for_an_unknown_tenant_comes_with_a_warning(stopped):
    result = stopped.cli("token", "--user", "u", "--tenant", "nowhere", "--patient", "p1=妈妈")

    assert principals(result)[0].patients[0].label == "妈妈"
    assert "no tenant 'nowhere'" in result.stderr


def test_status_fails_and_down_succeeds_when_nothing_runs(stopped):
    status = stopped.cli("status", "--json", check=False)

    assert (status.returncode, json.loads(status.stdout)["processes"]) == (1, [])
    assert "Nothing is running" in stopped.cli("down").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["up", "--port", "0", "--config", "missing.toml"], "missing.toml"),
        (["up", "--model", "small"], "--model-url and --model go together"),
        (["token", "--user", ""], "owner.user"),
        (["chat", "你好"], "FRONTDESK_GATEWAY_URL"),
        (["migrate"], "FRONTDESK_ADMIN_DATABASE_URL is not set"),
    ],
)
def test_a_mistake_gets_its_cause_and_no_traceback(stopped, arguments, cause):
    result = stopped.cli(*arguments, check=False)

    assert result.returncode == 1
    assert cause in result.stderr
    assert "Traceback" not in result.stderr


def test_only_stored_events_have_an_id_and_pings_are_skipped():
    stream = b'id: 4\r\nevent: a\r\ndata: {"n": 1}\r\n\r\n: ping\r\n\r\nevent: b\ndata: {}\n\n'

    events = list(parse_events(stream.splitlines(keepends=True)))

    assert events == [Event("a", 4, {"n": 1}), Event("b", None, {})]

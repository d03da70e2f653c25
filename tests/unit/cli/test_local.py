"""The parts of the local stack that need no server."""

import os
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from frontdesk_cli.failure import Failure
from frontdesk_cli.home import Home
from frontdesk_cli.local import downloads
from frontdesk_cli.local.environment import GENERATED, service_environment
from frontdesk_cli.local.ports import LOOPBACK, Ports
from frontdesk_cli.local.processes import Record, stop
from frontdesk_cli.local.servers.kafka import choose_cluster
from frontdesk_cli.schema.topics import topic_settings
from frontdesk_events.registry import ADMIN_DATABASE_URL, SERVICES
from frontdesk_service.tenants import Config


@pytest.fixture
def taken_port():
    with socket.create_server((LOOPBACK, 0)) as listener:
        yield listener.getsockname()[1]


def test_a_remembered_port_is_used_again_unless_it_is_taken(taken_port):
    free = Ports({}).get("any")
    ports = Ports({"kafka": free, "redis": taken_port})

    assert ports.get("kafka") == free
    assert ports.get("redis") not in (free, taken_port)


def test_a_demanded_port_that_is_taken_is_named(taken_port):
    with pytest.raises(Failure, match=f"port {taken_port} is already in use"):
        Ports({}).demand("gateway", LOOPBACK, taken_port)


def test_secrets_are_generated_once_and_kept_private(tmp_path):
    home = Home(tmp_path / "home")

    first = home.secrets(["A"])

    assert home.secrets(["A", "B"])["A"] == first["A"]
    assert (home.path / "secrets.json").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("secret", "holders"),
    [
        ("FRONTDESK_TOKEN_KEYS", {"gateway"}),
        ("FRONTDESK_HOSPITAL_WRITE_KEY", {"command-runtime", "sandbox-hospital"}),
        ("OWN_WRITE_KEY", {"command-runtime", "sandbox-hospital"}),
        ("OWN_PARTNER_KEY", {"gateway", "sandbox-hospital"}),
        (
            "FRONTDESK_MODEL_KEY",
            {"agent-router", "hospital-guide", "quick-note", "registration-agent"},
        ),
        ("FRONTDESK_PRUNER_DB_PASSWORD", {"command-runtime"}),
        ("FRONTDESK_NOTES_DB_PASSWORD", {"quick-note"}),
        ("FRONTDESK_POSTGRES_PASSWORD", set()),
    ],
)
def test_a_secret_reaches_only_the_services_that_need_it(secret, holders):
    names = (*GENERATED, "OWN_WRITE_KEY", "OWN_PARTNER_KEY", "FRONTDESK_MODEL_KEY")
    stack = {name: f"secret-{name}" for name in names}
    stack[ADMIN_DATABASE_URL] = "postgresql://admin:secret-FRONTDESK_POSTGRES_PASSWORD@db/desk"
    tenant = {
        "hospital": {"url": "http://hospital", "write_key_env": "OWN_WRITE_KEY"},
        "partners": {"app": {"key_envs": ["OWN_PARTNER_KEY"]}},
    }
    config = Config.model_validate({"tenants": {"demo": tenant}})

    assert holders == {
        name
        for name, service in SERVICES.items()
        if stack[secret] in str(service_environment(service, stack, config))
    }


def test_an_interrupted_installation_is_done_again_from_nothing(tmp_path):
    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        downloads.installed(tmp_path / "tool", interrupted)
    folder = downloads.installed(tmp_path / "tool", lambda folder: (folder / "whole").touch())

    assert [path.name for path in folder.glob("[a-z]*")] == ["whole"]


def test_homes_that_start_together_install_once(tmp_path):
    together, installations = threading.Barrier(4), []

    def start(_):
        together.wait()
        downloads.installed(tmp_path / "tool", installations.append)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(start, range(4)))

    assert installations == [tmp_path / "tool"]


@pytest.mark.parametrize(
    "condarc",
    [
        "channel_alias: https://mirror.example/cloud/",
        "custom_channels:\n  conda-forge: https://mirror.example/cloud",
        "channels:\n  - defaults\n  - https://mirror.example/cloud/conda-forge",
    ],
)
def test_the_mirror_in_condarc_is_used(condarc, tmp_path, monkeypatch):
    (tmp_path / ".condarc").write_text(condarc)
    monkeypatch.setattr(os, "environ", {"HOME": str(tmp_path)})

    assert downloads.conda_channel() == "https://mirror.example/cloud/conda-forge"


def test_a_failed_download_names_the_package_and_the_place(tmp_path, monkeypatch):
    monkeypatch.setenv("FRONTDESK_CONDA_CHANNEL", (tmp_path / "no-mirror").as_uri())

    with pytest.raises(Failure, match=r"(?s)could not download redis-server==1.*no-mirror"):
        downloads.conda_package("redis-server", "1", cache=tmp_path)


def test_stopping_kills_what_ignores_the_request_but_spares_a_reused_pid():
    stubborn = "import signal; signal.signal(15, signal.SIG_IGN); print(flush=True); signal.pause()"
    with subprocess.Popen([sys.executable, "-c", stubborn], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        record = Record("stubborn").started_as(process.pid)

        stop([Record("earlier", pid=process.pid, born=record.born - 60)], patience=0.2)
        was_spared = process.poll() is None
        stop([record], patience=0.2)

    assert was_spared
    assert process.returncode == -9


def test_a_topic_without_replicas_is_synced_before_it_acknowledges():
    assert topic_settings(timedelta(days=7), replication=1) == {
        "flush.messages": "1",
        "max.message.bytes": "1048000",
        "retention.ms": "604800000",
        "segment.ms": "86400000",
    }
    assert topic_settings(timedelta(days=7), replication=3)["min.insync.replicas"] == "2"


def test_a_home_keeps_its_count_of_brokers_while_any_holds_data(tmp_path):
    home = Home(tmp_path)
    three = choose_cluster(home, 3)
    formatted = home.folder("kafka-2/data") / "meta.properties"
    formatted.touch()

    assert choose_cluster(home, None) == three
    with pytest.raises(Failure, match="was made with --brokers 3"):
        choose_cluster(home, 1)
    formatted.unlink()
    assert choose_cluster(home, 1).names == ("kafka",)

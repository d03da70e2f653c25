"""A whole local stack, driven through the real `frontdesk` command."""

import asyncio
import json
import os
import subprocess
import sys
import time
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from functools import cached_property
from pathlib import Path

import psutil
import pytest

from frontdesk_cli.home import Home
from frontdesk_cli.local.environment import role_url
from frontdesk_cli.tokens import principal
from frontdesk_events.registry import Role
from frontdesk_service.tokens import TokenKeys
from tests.support import containers

TEST_CONFIG = Path(__file__).with_name("frontdesk.toml").read_text("utf-8")
# Copies of it are written to other folders.
TEST_CONFIG = TEST_CONFIG.replace("logo.svg", str(Path(__file__).with_name("logo.svg")))
COMMAND = [sys.executable, "-m", "frontdesk_cli"]
# The developer's other FRONTDESK_ variables could point a test at servers that matter.
INHERITED = ("FRONTDESK_CACHE", "FRONTDESK_CONDA_CHANNEL")


class Stack:
    """`with Stack(tmp_path / "home") as stack:` starts one and stops it afterwards.

    `config` is TOML text. `only` names the services to start beside the servers.
    """

    def __init__(
        self, home, *, config=None, env=None, replicas=1, brokers=None, only=None, command=COMMAND
    ):
        self._command = command
        self.home = Path(home)
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("FRONTDESK_") or name in INHERITED
        }
        self.env |= {"FRONTDESK_HOME": str(self.home), **(env or {})}
        self._options = ["--port", "0", "--replicas", str(replicas)]
        if brokers is not None:
            self._options += ["--brokers", str(brokers)]
        if config is not None:
            path = Home(self.home).folder() / "test.toml"
            path.write_text(config, "utf-8")
            self._options += ["--config", str(path)]
        if only is not None:
            self._options += ["--only", *only]

    def __enter__(self):
        return self.up()

    def __exit__(self, *_):
        self.down()

    def up(self, *options):
        self.cli("up", "--detach", *self._options, *options)
        vars(self).pop("settings", None)
        return self

    def down(self):
        self.cli("down")

    def cli(self, *arguments, check=True, input=None):
        result = subprocess.run(
            [*self._command, *map(str, arguments)],
            env=self.env,
            input=input or "",
            capture_output=True,
            encoding="utf-8",
        )
        assert not (check and result.returncode), f"frontdesk {arguments[0]}: {result.stderr}"
        return result

    def status(self):
        return json.loads(self.cli("status", "--json", check=False).stdout)

    def process(self, name):
        return next(each for each in self.status()["processes"] if each["name"] == name)

    @property
    def pids(self):
        return {each["name"]: each["pid"] for each in self.status()["processes"]}

    def wait_until_healthy(self, seconds=90):
        deadline = time.monotonic() + seconds
        while (result := self.cli("status", check=False)).returncode:
            assert time.monotonic() < deadline, result.stdout + result.stderr
            time.sleep(0.5)

    @asynccontextmanager
    async def paused(self, name):
        """SIGSTOP for a process and its children: an outage that the supervisor cannot end."""
        if containers.WANTED and name in containers.SERVERS:
            pytest.skip(f"{name} runs in a container")
        root = psutil.Process((await asyncio.to_thread(self.process, name))["pid"])
        root.suspend()
        children = root.children(recursive=True)
        try:
            for child in children:
                with suppress(psutil.NoSuchProcess):
                    child.suspend()
            yield
        finally:
            for process in (*children, root):
                with suppress(psutil.NoSuchProcess):
                    process.resume()

    def log(self, name):
        return Home(self.home).log(name).read_text("utf-8")

    @cached_property
    def settings(self):
        """Addresses and secrets by variable, such as FRONTDESK_PARTNER_KEY."""
        home = Home(self.home)
        return home.read("secrets") | self.env | home.read("settings")

    @property
    def gateway_url(self):
        return self.settings["FRONTDESK_GATEWAY_URL"]

    @property
    def hospital_url(self):
        return self.settings["FRONTDESK_HOSPITAL_URL"]

    @property
    def kafka(self):
        return self.settings["FRONTDESK_KAFKA"]

    @property
    def kafka_options(self):
        """The address and login, as arguments for any aiokafka client."""
        options = {"bootstrap_servers": self.kafka.split(",")}
        if mechanism := self.settings.get("FRONTDESK_KAFKA_SASL_MECHANISM"):
            options |= {
                "security_protocol": "SASL_PLAINTEXT",
                "sasl_mechanism": mechanism,
                "sasl_plain_username": self.settings["FRONTDESK_KAFKA_USERNAME"],
                "sasl_plain_password": self.settings["FRONTDESK_KAFKA_PASSWORD"],
            }
        return options

    @property
    def redis_url(self):
        return self.settings["FRONTDESK_REDIS_URL"]

    @property
    def admin_database_url(self):
        return self.settings["FRONTDESK_ADMIN_DATABASE_URL"]

    def database_url(self, role):
        """The login of a schema's service, or of `pruner`."""
        return role_url(Role(role), self.settings)

    def token(self, user, *, patients=(), guest=False, ttl=3600, **claims):
        """As `frontdesk token`, without starting a process. A patient is ID or ID=LABEL."""
        defaults = {"tenant": "demo", "project": "default", "partner": "local", "device": "local"}
        claims = defaults | {"scene": "web", "role": "patient"} | claims
        keys = TokenKeys(self.settings["FRONTDESK_TOKEN_KEYS"].split(","))
        named = principal(list(patients), guest, user=user, **claims)
        return keys.issue(named, timedelta(seconds=ttl))

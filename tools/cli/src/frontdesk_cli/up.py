"""`frontdesk up`: check, install and plan here, then hand over to the supervisor."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import IO, NoReturn

from pydantic import ValidationError

from frontdesk_cli.failure import Failure
from frontdesk_cli.home import Home, write_private
from frontdesk_cli.local.plan import ADDRESSES, PYTHON, Planner
from frontdesk_cli.local.ports import LOOPBACK, METRICS_PORT, Ports, metrics_name
from frontdesk_cli.local.processes import Record, State, stop
from frontdesk_cli.local.servers.kafka import choose_cluster
from frontdesk_cli.welcome import welcome
from frontdesk_events.registry import GATEWAY, SANDBOX, SERVICES
from frontdesk_service.settings import CA_FILE, load_metrics_settings
from frontdesk_service.tenants import Config, Engine, describe, load_config
from frontdesk_service.tls import trusted

DEFAULT_PORT = 8000
SUPERVISOR = [*PYTHON, "frontdesk_cli.local.supervisor"]

# What other commands need in order to reach this stack.
REMEMBERED = (
    *ADDRESSES.values(),
    *(f"FRONTDESK_KAFKA_{name}" for name in ("SASL_MECHANISM", "USERNAME", "TLS", "CA_FILE")),
    "FRONTDESK_KAFKA_REPLICATION",
    CA_FILE,
    "FRONTDESK_GATEWAY_URL",
    "FRONTDESK_CONFIG",
    "FRONTDESK_MODEL_URL",
    "FRONTDESK_MODEL",
)


def run(
    *,
    detach: bool,
    host: str,
    port: int | None,
    config: Path | None,
    hospital_data: Path | None,
    model_url: str | None,
    model: str | None,
    replicas: int,
    brokers: int | None,
    only: list[str] | None,
) -> int:
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    choose_model(model_url, model)
    if authority := os.environ.get(CA_FILE):
        os.environ[CA_FILE] = str(Path(authority).resolve())
        trusted()
    if hospital_data:
        choose_hospital_data(hospital_data)
    home = Home.locate()
    lock = take_over(home)

    ports = Ports(home.read("ports"))
    if port:
        ports.demand(GATEWAY.name, host, port)
    elif port is None:
        ports.get(GATEWAY.name, host, preferred=DEFAULT_PORT)
    if metrics_port := load_metrics_settings().metrics_port:
        ports.demand(
            metrics_name(GATEWAY.name), LOOPBACK, metrics_port, f"set {METRICS_PORT} to another"
        )
    existing = frozenset(name for name, variable in ADDRESSES.items() if os.environ.get(variable))
    if brokers and "kafka" in existing:
        raise Failure(f"--brokers is for the local Kafka, so unset {ADDRESSES['kafka']}")
    cluster = None if "kafka" in existing else choose_cluster(home, brokers)
    planner = Planner(home, ports, host, existing, cluster)
    planner.set_addresses()
    tenants = choose_config(home, config)
    greeting = welcome(home, tenants, detach)

    programs = [*planner.servers(), *planner.migrations()]
    for service in SERVICES.values():
        if only is None or service.name in only:
            programs += planner.replicas(service, replicas, tenants)
    home.write("ports", ports.given)
    home.write("settings", {name: os.environ[name] for name in REMEMBERED if name in os.environ})

    print(f"Starting {', '.join(program.name for program in programs if program.protocol)}.")
    plan = {
        "home": str(home.path),
        "programs": [asdict(program) for program in programs],
        "welcome": greeting,
        "detach": detach,
    }
    # The plan holds secrets, so it travels in a file that has no name.
    with tempfile.TemporaryFile("w+", dir=home.path) as file:
        json.dump(plan, file)
        file.seek(0)
        if not detach:
            become_supervisor(file, lock)
        return supervise_in_background(file, lock, home)


def take_over(home: Home) -> int:
    lock = home.lock()
    if lock is None:
        url = home.read("settings").get("FRONTDESK_GATEWAY_URL")
        raise Failure(
            f"already running from {home.path}{f' at {url}' if url else ''}; "
            "stop it with `frontdesk down`, or set FRONTDESK_HOME to start another"
        )
    # A supervisor that was killed leaves its processes running.
    stop(State.load(home).processes)
    State(Record("supervisor").started_as(os.getpid())).save(home)
    return lock


def choose_model(url: str | None, name: str | None) -> None:
    for variable, value in (("FRONTDESK_MODEL_URL", url), ("FRONTDESK_MODEL", name)):
        if value:
            os.environ[variable] = value
    if (url or name) and not {"FRONTDESK_MODEL_URL", "FRONTDESK_MODEL"} <= os.environ.keys():
        raise Failure("--model-url and --model go together")
    try:
        Engine.from_environment()
    except ValidationError as error:
        raise Failure(f"cannot use the model: {describe(error)}") from None


def choose_hospital_data(folder: Path) -> None:
    """Reads the sheets here too, so that a fault is shown before anything starts."""
    # Imported late, because no other start needs the sandbox in this process.
    from frontdesk_sandbox.app import open_timetable

    if os.environ.get(ADDRESSES[SANDBOX.name]):
        raise Failure(f"--hospital-data is for the sandbox, so unset {ADDRESSES[SANDBOX.name]}")
    departments = open_timetable(folder).directory.departments
    doctors = {doctor.doctor_id for each in departments for doctor in each.doctors}
    print(f"Read {len(departments)} departments and {len(doctors)} doctors from {folder}.")
    os.environ["FRONTDESK_HOSPITAL_DATA"] = str(folder.resolve())


def choose_config(home: Home, given: Path | None) -> Config:
    named = given or os.environ.get("FRONTDESK_CONFIG")
    path = Path(named).resolve() if named else home.path / "frontdesk.toml"
    if not named and not path.exists():
        write_private(path, (files("frontdesk_cli") / "default.toml").read_text("utf-8"))
    os.environ["FRONTDESK_CONFIG"] = str(path)
    return load_config(path)


def become_supervisor(plan: IO[str], lock: int) -> NoReturn:
    os.dup2(plan.fileno(), 0)
    os.set_inheritable(lock, True)
    os.execv(sys.executable, SUPERVISOR)


def supervise_in_background(plan: IO[str], lock: int, home: Home) -> int:
    """Copy the supervisor's output until it is ready or has failed."""
    supervisor = subprocess.Popen(
        SUPERVISOR,
        stdin=plan,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        pass_fds=[lock],
        start_new_session=True,
        encoding="utf-8",
    )
    assert supervisor.stdout and supervisor.stderr
    try:
        sys.stdout.write(supervisor.stdout.read())
        sys.stderr.write(supervisor.stderr.read())
    except KeyboardInterrupt:
        supervisor.terminate()
        supervisor.wait()
        raise
    return 0 if State.load(home).ready else supervisor.wait()

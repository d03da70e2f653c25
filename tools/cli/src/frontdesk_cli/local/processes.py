"""The stack's programs, and the process records by which another command finds and stops them."""

import signal
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Self

import psutil

from frontdesk_cli.home import Home
from frontdesk_cli.local.ports import LOOPBACK, http_url
from frontdesk_cli.local.probes import Protocol

STOP_SECONDS = 20


@dataclass(frozen=True)
class Program:
    name: str
    command: list[str]
    environment: dict[str, str]
    # Without a protocol it is a step, which runs once and is ready when it has succeeded.
    protocol: Protocol | None = None
    host: str = LOOPBACK
    port: int = 0
    metrics_port: int | None = None
    after: list[str] = field(default_factory=list)
    # A step that runs again whenever something in `after` has been restarted.
    repeats: bool = False
    # Higher tiers stop first, so that each drains while what it uses is still there.
    tier: int = 0
    stop_signal: int = signal.SIGTERM
    folder: str | None = None
    user: int | None = None
    group: int | None = None


@dataclass
class Record:
    name: str
    protocol: Protocol | None = None
    host: str = LOOPBACK
    port: int = 0
    tier: int = 0
    stop_signal: int = signal.SIGTERM
    pid: int | None = None
    # Seconds since boot, which tell this process from a later one with the same pid.
    born: float = 0
    metrics_port: int | None = None

    @classmethod
    def of(cls, program: Program) -> Self:
        return cls(
            program.name,
            program.protocol,
            program.host,
            program.port,
            program.tier,
            program.stop_signal,
            metrics_port=program.metrics_port,
        )

    @property
    def operator_url(self) -> str:
        """Where a service gives its metrics and health details."""
        if self.metrics_port:
            return http_url(LOOPBACK, self.metrics_port)
        return http_url(self.host, self.port)

    def started_as(self, pid: int) -> Self:
        self.pid, self.born = pid, _born(psutil.Process(pid))
        return self

    def find(self) -> psutil.Process | None:
        if self.pid is not None:
            with suppress(psutil.NoSuchProcess):
                process = psutil.Process(self.pid)
                if abs(_born(process) - self.born) < 0.05 and _is_alive(process):
                    return process
        return None


@dataclass
class State:
    supervisor: Record
    processes: list[Record] = field(default_factory=list)
    ready: bool = False

    @classmethod
    def load(cls, home: Home) -> Self:
        stored = home.read("state")
        if not stored:
            return cls(Record("supervisor"))
        processes = [Record(**process) for process in stored["processes"]]
        return cls(Record(**stored["supervisor"]), processes, stored["ready"])

    def save(self, home: Home) -> None:
        home.write("state", asdict(self))


def stop(records: list[Record], patience: float = STOP_SECONDS) -> None:
    """Ask each tier in turn to stop, and kill whatever outstays it, children included."""
    for tier in sorted({record.tier for record in records}, reverse=True):
        family: list[psutil.Process] = []
        for record in records:
            if record.tier == tier and (process := record.find()):
                with suppress(psutil.NoSuchProcess):
                    family += [process, *process.children(recursive=True)]
                    process.send_signal(record.stop_signal)
                    process.resume()
        for process in _survivors(family, patience):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        _survivors(family, patience)


def _survivors(processes: list[psutil.Process], seconds: float) -> list[psutil.Process]:
    deadline = time.monotonic() + seconds
    while (processes := list(filter(_is_alive, processes))) and time.monotonic() < deadline:
        time.sleep(0.05)
    return processes


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _born(process: psutil.Process) -> float:
    return process.create_time() - psutil.boot_time()

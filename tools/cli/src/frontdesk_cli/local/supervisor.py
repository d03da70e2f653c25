"""Starts programs in order, restarts what dies, and stops them all when told to.

It lives as long as the stack does, so it is a process of its own that imports almost nothing.
`up` works out the plan and passes it on standard input.
"""

import json
import os
import signal
import subprocess
import sys
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

from frontdesk_cli.failure import Failure
from frontdesk_cli.home import Home
from frontdesk_cli.local.probes import is_ready
from frontdesk_cli.local.processes import Program, Record, State, stop

START_SECONDS = 180
STEADY_SECONDS = 10
LONGEST_PAUSE = 3
LOG_BYTES = 20_000_000


class Child:
    def __init__(self, program: Program, log: Path) -> None:
        self.program = program
        self.record = Record.of(program)
        self.log = log
        self.process: subprocess.Popen[bytes] | None = None
        self.started_at = 0.0
        self.due_at = 0.0
        self.pause = 0.0
        self.must_repeat = False
        self._log_start = 0

    def start(self) -> None:
        if self.log.exists() and self.log.stat().st_size > LOG_BYTES:
            self.log.replace(self.log.with_suffix(".log.1"))
        program = self.program
        with self.log.open("ab") as log:
            self._log_start = log.tell()
            self.process = subprocess.Popen(
                program.command,
                env=program.environment,
                cwd=program.folder,
                user=program.user,
                group=program.group,
                extra_groups=None if program.user is None else [],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                # Ctrl-C must reach the supervisor alone, which stops things in order.
                start_new_session=True,
            )
        self.started_at = time.monotonic()
        self.record.started_as(self.process.pid)

    def has_come_up(self) -> bool:
        if self.process is None:
            return False
        code, program = self.process.poll(), self.program
        if code is None:
            return self.answers(timeout=1)
        if code or program.protocol:
            raise Failure(self.explain(f"{ending(code)} while starting"))
        return True

    def answers(self, timeout: float) -> bool:
        protocol, host, port = self.program.protocol, self.program.host, self.program.port
        return protocol is not None and is_ready(protocol, host, port, timeout)

    def explain(self, what: str) -> str:
        with self.log.open("rb") as log:
            log.seek(self._log_start)
            tail = b"  ".join(deque(log, maxlen=15)).decode(errors="replace")
        return f"{self.program.name} {what}. The end of {self.log}:\n  {tail.rstrip()}"


class Supervisor:
    def __init__(self, home: Home, programs: list[Program]) -> None:
        self._home = home
        self._children = [Child(program, home.log(program.name)) for program in programs]
        self._state = State(
            Record("supervisor").started_as(os.getpid()),
            [child.record for child in self._children],
        )
        self._state.save(home)
        self._stopping = False

    def request_stop(self, *_: object) -> None:
        self._stopping = True

    def start(self) -> bool:
        """False if it was told to stop first."""
        deadline = time.monotonic() + START_SECONDS
        waiting = {child.program.name: child for child in self._children}
        while waiting and not self._stopping:
            for name, child in list(waiting.items()):
                if child.process is None and waiting.keys().isdisjoint(child.program.after):
                    self._start(child)
                elif child.has_come_up():
                    del waiting[name]
                elif child.process and time.monotonic() > deadline:
                    raise Failure(child.explain(f"was not ready within {START_SECONDS} s"))
            for child in self._children:
                if child.program.name not in waiting:
                    self._revive(child)
            time.sleep(0.1)
        self._state.ready = not waiting
        self._state.save(self._home)
        return self._state.ready

    def watch(self) -> None:
        while not self._stopping:
            for child in self._children:
                self._revive(child)
            time.sleep(0.25)

    def stop(self) -> None:
        stop(self._state.processes)
        for child in self._children:
            if child.process:
                child.process.poll()

    def _revive(self, child: Child) -> None:
        if child.program.protocol is None:
            self._repeat(child)
            return
        now = time.monotonic()
        if child.process and (code := child.process.poll()) is not None:
            was_steady = now - child.started_at > STEADY_SECONDS
            child.pause = 0 if was_steady else min(child.pause + 0.5, LONGEST_PAUSE)
            child.process, child.due_at = None, now + child.pause
            say(f"{time.strftime('%F %T')} {child.program.name} {ending(code)}; restarting it.")
            for step in self._children:
                step.must_repeat |= (
                    step.program.repeats and child.program.name in step.program.after
                )
        if child.process is None and now >= child.due_at:
            self._restart(child)

    def _repeat(self, step: Child) -> None:
        """Runs a step again once its servers are back, and until it succeeds."""
        if step.process:
            if (code := step.process.poll()) is None:
                return
            step.process = None
            if code:
                step.must_repeat, step.due_at = True, time.monotonic() + LONGEST_PAUSE
        if step.must_repeat and time.monotonic() >= step.due_at:
            servers = [each for each in self._children if each.program.name in step.program.after]
            # A short wait, because nothing else is restarted meanwhile.
            if all(server.answers(timeout=0.2) for server in servers):
                step.must_repeat = not self._restart(step)

    def _restart(self, child: Child) -> bool:
        try:
            self._start(child)
        except OSError as error:
            # Such as a full disk, which is no reason to stop everything else.
            child.due_at = time.monotonic() + LONGEST_PAUSE
            say(f"Could not restart {child.program.name}: {error}")
            return False
        return True

    def _start(self, child: Child) -> None:
        child.start()
        self._state.save(self._home)


def ending(code: int) -> str:
    return f"was ended by signal {-code}" if code < 0 else f"exited with status {code}"


def say(message: str) -> None:
    # Nobody may be reading any more, and the stack outlives that.
    with suppress(OSError):
        os.write(sys.stdout.fileno(), f"{message}\n".encode())


def main() -> int | str:
    plan = json.load(sys.stdin)
    home = Home(Path(plan["home"]))
    supervisor = Supervisor(home, [Program(**program) for program in plan["programs"]])
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, supervisor.request_stop)
    try:
        if not supervisor.start():
            return "frontdesk: stopped before it was ready"
        say(plan["welcome"])
        if plan["detach"]:
            # Closing the pipe tells `up` to return.
            with home.log("supervisor").open("ab") as log:
                os.dup2(log.fileno(), sys.stdout.fileno())
                os.dup2(log.fileno(), sys.stderr.fileno())
        supervisor.watch()
        say("Stopping.")
    except (Failure, OSError) as error:
        return f"frontdesk: {error}"
    finally:
        supervisor.stop()
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""The LangGraph peer, on the stack's own Postgres, as given or calling the sandbox hospital."""

import asyncio
import os
import random
import socket
import subprocess
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import asyncpg
import psutil

from bench.load import TURNS_PER_CONVERSATION, Client, check
from bench.workload import Clinic, a_note
from frontdesk_cli.schema.database import Session
from tests.support.stack import Stack
from tests.support.terminal import eventually, unique

SCRIPTS = Path(__file__).with_name("peers")
# `make bench` installs the `bench` extra there.
PYTHON = Path(sys.prefix, "peer", "bin", "python")
DEPARTMENTS = 256
SEED = f"""INSERT INTO slots (department, doctor, starts_at)
    SELECT 'd' || department, 'Dr ' || n % 7, now() + n * interval '15 min'
    FROM generate_series(0, {DEPARTMENTS - 1}) department, generate_series(1, 1000) n"""
ROWS = "SELECT (SELECT count(*) FROM notes), (SELECT count(*) FROM bookings)"


class Peer:
    def __init__(
        self,
        name: str,
        port: int,
        pids: dict[str, int],
        database: Session,
        hospital: "Session | None",
        clinics: Sequence[Clinic],
    ) -> None:
        self.name, self.pids = name, pids
        self._url = f"http://127.0.0.1:{port}/threads"
        self._database, self._hospital, self._clinics = database, hospital, clinics
        self._random = random.Random(1)
        self._departments = list(range(DEPARTMENTS))
        self._notes = self._bookings = 0

    async def note(self, client: Client, _number: int) -> None:
        url = f"{self._url}/{unique()}/turns"
        for _ in range(TURNS_PER_CONVERSATION):
            sentence, _ = a_note(self._random)
            reply = (await client.turn("note", url, {"text": f"note {sentence}"}))["reply"]
            check(reply["note_id"] and sentence in reply["answer"], reply)
            self._notes += 1

    async def booking(self, client: Client, _number: int) -> None:
        thread, clinic = unique(), self._random.choice(self._clinics)
        url = f"{self._url}/{thread}/turns"
        # As given, a slot has one place, so each open conversation needs its own department.
        own = None if self._hospital else self._departments.pop(0)
        where = f"{clinic.department_id} {clinic.day}" if self._hospital else f"d{own}"
        found = await client.turn("search", url, {"text": f"search {where}"})
        slot = self._random.choice(found["card"]["slots"])["id"]
        held = await client.turn("select", url, {"text": f"select {slot}"})
        check(held["confirmation"] == {"slot_id": slot}, held)
        confirmation = {"confirm": True, "idempotency_key": thread}
        reply = (await client.turn("confirm", url, confirmation))["reply"]
        check(reply.get("booking_id") and reply["slot_id"] == slot, reply)
        self._departments += [] if own is None else [own]
        self._bookings += 1

    async def prepare(self) -> None:
        self._notes = self._bookings = 0
        self._rows_before = await self._rows()

    async def check_rows(self) -> None:
        notes, bookings = await self._rows()
        added = notes - self._rows_before[0], bookings - self._rows_before[1]
        check(added == (self._notes, self._bookings), f"rows added: {added}")

    async def settle(self) -> None:
        await asyncio.sleep(0.5)

    async def _rows(self) -> tuple[int, int]:
        [(notes, bookings)] = await self._database.fetch(ROWS)
        if self._hospital:
            bookings = await self._hospital.fetchval("SELECT count(*) FROM sandbox.appointments")
        return notes, bookings


@asynccontextmanager
async def running_peer(
    name: str,
    stack: Stack,
    clinics: Sequence[Clinic],
    *,
    workers: int,
    durability: str = "async",
    hospital: bool = False,
) -> AsyncIterator[Peer]:
    database_name = unique("peer").replace("-", "_")
    admin = await asyncpg.connect(stack.admin_database_url)
    await admin.execute(f"CREATE DATABASE {database_name}")
    url = f"{stack.admin_database_url.rpartition('/')[0]}/{database_name}"
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = f"--port {port} --workers {workers} --durability {durability}".split()
    environment = os.environ | stack.settings | {"DATABASE_URL": url, "PYTHONPATH": ""}
    server = await asyncio.create_subprocess_exec(
        PYTHON,
        SCRIPTS / ("peer_with_hospital.py" if hospital else "langgraph_peer.py"),
        *options,
        env=environment | {"PYTHONDONTWRITEBYTECODE": "1"},
        stderr=subprocess.PIPE,
    )
    database = await asyncpg.connect(url)
    try:
        await asyncio.wait_for(_workers_started(server, workers), 300)
        await database.execute(f"{SEED}; ANALYZE slots")
        shared = ("postgres", "sandbox-hospital") if hospital else ("postgres",)
        pids = {"server": server.pid} | {each: stack.pids[each] for each in shared}
        await eventually(lambda: _listens(port))
        yield Peer(name, port, pids, database, admin if hospital else None, clinics)
    finally:
        with suppress(psutil.NoSuchProcess):
            root = psutil.Process(server.pid)
            for process in (*root.children(recursive=True), root):
                process.kill()
        await server.wait()
        await database.close()
        await admin.execute(f"DROP DATABASE {database_name} WITH (FORCE)")
        await admin.close()


async def _workers_started(server: asyncio.subprocess.Process, workers: int) -> None:
    assert server.stderr
    log = b""
    while log.count(b"startup complete") < workers:
        line = await server.stderr.readline()
        check(line, f"the peer did not start: {log.decode()}")
        log += line


async def _listens(port: int) -> bool:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False

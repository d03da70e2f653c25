"""Both flows through the gateway, with real tokens and a new user for each conversation."""

import asyncio
import random
import re
import time
from collections.abc import Callable, Sequence
from typing import Any

import asyncpg

from bench.load import TURNS_PER_CONVERSATION, Client, Events, check, connected, cpu_seconds
from bench.workload import Clinic, a_note, a_search
from tests.support.stack import Stack
from tests.support.terminal import session, unique

TOKENS_IN_HAND = 3000
ROWS = """SELECT (SELECT count(*) FROM notes.notes), (SELECT count(*) FROM gateway.notes),
    (SELECT count(*) FROM sandbox.appointments),
    (SELECT count(*) FROM commands.audit_log
     WHERE event_type = 'SUCCEEDED' AND command_type <> 'RELEASE_APPOINTMENT_SLOT')"""
TIMERS_SOON = """SELECT count(*) FROM commands.outbox
    WHERE due_at BETWEEN now() AND now() + interval '20 seconds'"""
LONGEST_SETTLING_SECONDS = 25
SAVING_AT_ONCE = 48
QUIET_CORES = 0.25
GROUPING = re.compile(r"^frontdesk_units_per_commit_(count|sum) (\S+)", re.MULTILINE)


def taps_of(result: Any, kind: str) -> list[Any]:
    offered = (action["interaction"] for action in result["availableActions"])
    return [tap for tap in offered if tap["type"] == kind]


class Frontdesk:
    name = "frontdesk"

    def __init__(self, stack: Stack, clinics: Sequence[Clinic] = (), tenant: str = "demo") -> None:
        self.stack, self.clinics, self._tenant = stack, clinics, tenant
        self.pids: dict[str, int] = stack.pids
        self.url = f"{stack.gateway_url}/agent/chat"
        self._random = random.Random(1)
        self._tokens: list[dict[str, str]] = []
        self._notes = self._holds = self._bookings = 0

    def sign_in(self, user: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.stack.token(user, tenant=self._tenant)}"}

    def reserve(self, users: int) -> None:
        """Signs tokens ahead, so that a measurement does not pay for them."""
        self._tokens += (self.sign_in(unique()) for _ in range(users - len(self._tokens)))

    def new_user(self) -> dict[str, str]:
        return self._tokens.pop() if self._tokens else self.sign_in(unique())

    async def note(self, client: Client, _number: int, *, first_due: str | None = None) -> None:
        headers = self.new_user()
        place: dict[str, str] = {}
        for _ in range(TURNS_PER_CONVERSATION):
            note = a_note(self._random, None if place else first_due)
            place = await self.save(client, note, headers, place)

    async def save(
        self, client: Client, note: tuple[str, str], headers: dict[str, str], place: dict[str, str]
    ) -> dict[str, str]:
        sentence, title = note
        events = await client.turn("note", self.url, {"text": sentence, **place}, headers)
        result = events["semantic_result"]
        saved = [note["title"] for note in result.get("notes", ()) if note["due"]]
        check(saved == [title] and events["stage"]["stage"] == "saved", (sentence, result))
        self._notes += 1
        return {"conversationId": result["conversationId"]}

    async def save_many(
        self, count: int, due: str | None, user: Callable[[], dict[str, str]]
    ) -> None:
        left = iter(range(count))

        async def keep_saving(client: Client) -> None:
            for _ in left:
                await self.save(client, a_note(self._random, due), user(), {})

        async with connected() as client:
            await asyncio.gather(*(keep_saving(client) for _ in range(SAVING_AT_ONCE)))

    async def search(self, client: Client, headers: dict[str, str]) -> tuple[Clinic, Events, Any]:
        clinic = self._random.choice(self.clinics)
        search = {"text": a_search(self._random, clinic)}
        found = await client.turn("search", self.url, search, headers)
        result = found["semantic_result"]
        check(taps_of(result, "SELECT_CANDIDATE"), (search, result))
        return clinic, found, result

    async def booking(self, client: Client, _number: int, *, confirms: bool = True) -> None:
        headers = self.new_user()
        clinic, found, result = await self.search(client, headers)
        place = {"conversationId": result["conversationId"]}
        tap = self._random.choice(taps_of(result, "SELECT_CANDIDATE"))

        held = await client.turn("select", self.url, {"interaction": tap, **place}, headers)
        summary = held["command_prepared"]["command"]
        self._holds += 1
        check(summary["summary"]["visitTime"].startswith(str(clinic.day)), summary)
        if not confirms:
            return

        booked = await client.turn("confirm", self.url, {"text": "确认", **place}, headers)
        command = booked["command_completed"]["command"]
        check((command["status"], command["slotId"]) == ("SUCCEEDED", tap["candidateId"]), command)
        client.cards += ("presentation" in found) + ("presentation" in held)
        self._bookings += 1

    async def prepare(self) -> None:
        self.reserve(TOKENS_IN_HAND)
        self._notes = self._holds = self._bookings = 0
        self._rows_before = await self.query(ROWS)

    async def check_rows(self) -> None:
        rows = await self.query(ROWS)
        added = [now - before for now, before in zip(rows, self._rows_before, strict=True)]
        expected = [self._notes, self._notes, self._bookings, self._holds + self._bookings]
        check(added == expected, f"rows added: {added}, expected {expected}")

    async def settle(self) -> None:
        """Waits out near timers and unfinished work, so that they run on nobody else's time."""
        deadline = time.monotonic() + LONGEST_SETTLING_SECONDS
        while time.monotonic() < deadline:
            if await self.busy_cores(0.5) < QUIET_CORES and not (await self.query(TIMERS_SOON))[0]:
                return

    def cpu_used(self) -> float:
        """Seconds so far, by every process but the driver."""
        return sum(used for name, used in cpu_seconds(self.pids).items() if name != "driver")

    async def busy_cores(self, seconds: float) -> float:
        before = self.cpu_used()
        await asyncio.sleep(seconds)
        return (self.cpu_used() - before) / seconds

    async def units_per_commit(self) -> dict[str, float]:
        means = {}
        async with session() as http:
            for process in self.stack.status()["processes"]:
                if url := process.get("healthUrl"):
                    async with http.get(url.replace("health/ready", "metrics")) as response:
                        found = dict(GROUPING.findall(await response.text()))
                    if float(found.get("count", 0)):
                        means[process["name"]] = float(found["sum"]) / float(found["count"])
        return means

    async def query(self, statement: str) -> asyncpg.Record:
        connection = await asyncpg.connect(self.stack.admin_database_url)
        try:
            return (await connection.fetch(statement))[0]
        finally:
            await connection.close()

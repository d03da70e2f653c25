"""Release time: many patients want one clinic's few places, at the slow hospital."""

import asyncio
import random
import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from bench.frontdesk import Frontdesk, taps_of
from bench.load import Client, Events, arrive, check, connected, percentile
from bench.options import Options
from bench.report import table, verdict
from bench.stacks import HOSPITAL_SECONDS, Scenery
from bench.workload import Clinic, a_search, set_places
from frontdesk_hospital.http.read_contract import SLOTS
from tests.support.terminal import Ledger, session, unique

PATIENTS, SECONDS, PLACES = 1000, 10, 50
P99_MS = 2000
THINKING_SECONDS = (0.5, 2)


@dataclass
class Patient:
    """Chooses among the clinic's slots for as long as any is listed, and takes no other day."""

    user: str
    headers: dict[str, str]
    booked: list[str] = field(default_factory=list)
    lost: int = 0
    may_wait: bool = False
    told_full_at: float | None = None

    async def converse(self, client: Client, url: str, clinic: Clinic, luck: random.Random) -> None:
        place: dict[str, str] = {}

        async def send(kind: str, **body: Any) -> Events:
            return await client.turn(kind, url, body | place, self.headers)

        result = (await send("search", text=a_search(luck, clinic)))["semantic_result"]
        place["conversationId"] = result["conversationId"]
        while taps := [
            tap
            for tap in taps_of(result, "SELECT_CANDIDATE")
            if tap["candidateId"] in clinic.slot_ids
        ]:
            await asyncio.sleep(luck.uniform(*THINKING_SECONDS))
            held = await send("select", interaction=luck.choice(taps))
            if "command_prepared" in held:
                await asyncio.sleep(luck.uniform(*THINKING_SECONDS))
                done = await send("confirm", text="确认")
                command = done["command_completed"]["command"]
                check(command["status"] == "SUCCEEDED", command)
                self.booked.append(command["slotId"])
                return
            check(held["error"]["code"] == "SLOT_UNAVAILABLE", held)
            result = held["semantic_result"]
            self.lost += 1
        check("成功" not in result["answer"], result)
        self.may_wait = bool(taps_of(result, "JOIN_WAITLIST")) and "候补" in result["answer"]
        self.told_full_at = time.perf_counter()


async def rush(scene: Scenery, options: Options) -> None:
    ours, luck = Frontdesk(scene.stack, scene.clinics, "rush"), random.Random(11)
    clinic, places = scene.clinics.pop(), options.count(PLACES)
    users = [unique() for _ in range(options.count(PATIENTS))]
    patients, seconds = [Patient(u, ours.sign_in(u)) for u in users], options.seconds(SECONDS)
    await set_places(scene.stack, clinic, places)
    async with connected() as warming:
        await ours.booking(warming, 0)
    scene.hospital.calls.clear()

    async def converse(client: Client, number: int) -> None:
        await patients[number].converse(client, ours.url, clinic, luck)

    async with connected() as client:
        await arrive(client, converse, len(patients) / seconds, seconds)
    async with session() as http:
        ledger = [await Ledger(http, scene.stack).booked(each.user) for each in patients]

    calls = scene.hospital.calls
    holds = [call for call in calls if call.took_a_place]
    filled_at = max(call.began for call in holds) + HOSPITAL_SECONDS
    untrue = sum(
        each.booked != booked or (each.told_full_at or filled_at) < filled_at
        for each, booked in zip(patients, ledger, strict=True)
    )
    booked, waiting = sum(map(len, ledger)), sum(each.may_wait for each in patients)
    p99, paths = percentile(client.times, 0.99), Counter(call.path for call in calls)
    lists = len(patients) + sum(each.lost for each in patients)
    rows: list[list[object]] = [
        ["Booked at the hospital", booked, verdict(booked == places == len(holds))],
        ["Told something untrue: booked, not booked, or full", untrue, verdict(not untrue)],
        ["Offered 候补", waiting, verdict(waiting == len(patients) - places)],
        [
            "Of those, after losing a place at selection",
            sum(p.may_wait and p.lost > 0 for p in patients),
            "",
        ],
        ["Turns", len(client.times), ""],
        ["Median ms", f"{percentile(client.times, 0.5):.0f}", ""],
        ["p99 ms", f"{p99:.0f}", verdict(p99 < P99_MS)],
        [f"Hospital reads of slots, for {lists} lists", paths[SLOTS], ""],
        ["Other hospital calls", len(calls) - paths[SLOTS], ""],
    ]
    title = f"{len(patients)} patients in {seconds:g} s for {places} places"
    table(f"{title}, at a hospital that takes {HOSPITAL_SECONDS} s", ["", "Result", "Target"], rows)
    check(booked == places and not untrue and waiting == len(patients) - places, "see the table")

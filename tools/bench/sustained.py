"""The highest rate of notes and bookings that holds its p99 while timers fall due."""

import asyncio
import time
from dataclasses import dataclass

from bench.frontdesk import Frontdesk
from bench.load import Client, Measurement, TurnedAway, WrongAnswer, check, closed_loop, open_loop
from bench.options import Options
from bench.report import table, verdict
from bench.stacks import SHORT_HOLD_SECONDS, Scenery

P99_MS = 500
PROBES, PROBE_SECONDS = 4, 10
PROOFS, PROOF_SECONDS = 6, 120
# A proof is tried this far below the best probe, and again this far below each one that fails.
MARGIN, STEP_DOWN = 0.95, 0.88
REMINDER_SECONDS = 5
ABANDONS_ONE_IN = 10
FIRED = """SELECT (SELECT count(*) FROM notes.notes WHERE reminded_for IS NOT NULL),
    (SELECT count(*) FROM commands.audit_log
     WHERE event_type = 'SUCCEEDED' AND command_type = 'RELEASE_APPOINTMENT_SLOT')"""


@dataclass
class Mix:
    """Half the conversations save three notes, of which one is due in seconds. The others book,
    and one in ten of them walks away from its summary, so that its hold lapses."""

    ours: Frontdesk
    allowed_late: float = float("inf")
    late: int = 0
    reminders: int = 0
    abandoned: int = 0
    _counted: int = 0

    async def converse(self, client: Client, number: int) -> None:
        started = time.monotonic()
        try:
            if number % 2:
                await self.ours.note(client, number, first_due=f"{REMINDER_SECONDS}秒后")
                self.reminders += 1
            else:
                confirms = bool(number // 2 % ABANDONS_ONE_IN)
                await self.ours.booking(client, number, confirms=confirms)
                self.abandoned += not confirms
        except TurnedAway:
            self.allowed_late = -1
        except WrongAnswer:
            # So slow a conversation is rightly told that its hold has lapsed.
            if time.monotonic() - started < SHORT_HOLD_SECONDS:
                raise
            self.allowed_late = -1

    def has_failed(self, client: Client) -> bool:
        """True as soon as no later turn could save the p99."""
        self.late += sum(ms >= P99_MS for ms in client.times[self._counted :])
        self._counted = len(client.times)
        return self.late > self.allowed_late


async def sustained(scene: Scenery, options: Options) -> None:
    ours, rows = Frontdesk(scene.stack, scene.clinics, "timed"), []

    async def holds(kind: str, rate: float, seconds: float) -> tuple[Mix, Measurement] | None:
        mix = Mix(ours, allowed_late=rate * seconds / 100)
        ours.reserve(int(rate * seconds / 3) + 1)
        run = await open_loop(ours, mix.converse, rate, seconds, mix.has_failed)
        is_met = mix.late <= mix.allowed_late and run.percentile(0.99) < P99_MS
        times = (f"{run.percentile(share):.0f}" for share in (0.5, 0.99))
        cores = sum(run.cpu_seconds.values()) / run.seconds
        rows.append([kind, f"{rate:.0f}", f"{run.seconds:.0f}", *times, cores, verdict(is_met)])
        return (mix, run) if is_met else None

    peak = await closed_loop(ours, Mix(ours).converse, options.count(128), options.seconds(5))
    low, high = 0.2 * peak.rate, peak.rate
    for _ in range(PROBES):
        rate = (low + high) / 2
        is_held = await holds("Probe", rate, options.seconds(PROBE_SECONDS))
        low, high = (rate, high) if is_held else (low, rate)
    rate = low * MARGIN
    for _ in range(PROOFS):
        await _await_timers(ours)
        before = await ours.query(FIRED)
        if proof := await holds("Proof", rate, options.seconds(PROOF_SECONDS)):
            break
        rate *= STEP_DOWN
    headings = [
        "Run",
        "Offered turns/s",
        "Seconds",
        "Median ms",
        "p99 ms",
        "Cores, with the driver",
    ]
    table("Notes and bookings in an open loop", [*headings, f"p99 under {P99_MS} ms"], rows)
    if proof is None:
        print("No rate was proved.\n")
        return
    mix, run = proof
    await _await_timers(ours)
    fired = [now - then for now, then in zip(await ours.query(FIRED), before, strict=True)]
    check(fired == [mix.reminders, mix.abandoned], f"timers fired: {fired} in {mix}")
    print(
        f"**{run.rate:.0f} turns a second held for {run.seconds:.0f} s**, with a median of "
        f"{run.percentile(0.5):.0f} ms and a p99 of {run.percentile(0.99):.0f} ms. "
        f"{fired[0]} reminders fired and {fired[1]} holds lapsed.\n"
    )


async def _await_timers(ours: Frontdesk) -> None:
    """Until every short hold has lapsed, and no more timers fire."""
    await asyncio.sleep(SHORT_HOLD_SECONDS)
    earlier = None
    while earlier != (fired := tuple(await ours.query(FIRED))):
        earlier = fired
        await asyncio.sleep(2)

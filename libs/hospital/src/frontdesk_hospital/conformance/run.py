"""Runs the rules one after another, cleaning up after each."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from typing import Literal

from frontdesk_events.visits import Slot
from frontdesk_hospital.abilities import LACKS
from frontdesk_hospital.conformance.rules import RULES, Rule
from frontdesk_hospital.conformance.trial import Broken, CannotRun, Trial
from frontdesk_hospital.readers import open_reader
from frontdesk_hospital.reads import HospitalReader, HospitalUnavailable
from frontdesk_hospital.writers import open_writer
from frontdesk_service.tenants import Hospital

# From the day after tomorrow, so that no cut-off stops the run from cancelling what it booked.
FIRST_DAY, LAST_DAY = timedelta(days=2), timedelta(days=30)


@dataclass(frozen=True, slots=True)
class Finding:
    name: str
    verdict: Literal["ok", "skipped", "FAILED", "NOT RUN", "LEFT"]
    detail: str

    @property
    def is_fault(self) -> bool:
        return self.verdict not in ("ok", "skipped")


async def run(
    hospital: Hospital,
    timezone: tzinfo,
    patients: Sequence[str],
    department: str | None = None,
    rules: Sequence[Rule] = RULES,
) -> AsyncIterator[Finding]:
    """Needs two patients or more. `department` is an id or a name; without it, any will do."""
    async with AsyncExitStack() as opened:
        reader = open_reader(hospital, timezone)
        opened.push_async_callback(reader.close)
        writer = open_writer(hospital, timezone)
        opened.push_async_callback(writer.close)
        try:
            on_offer = await _on_offer(reader, department, datetime.now(timezone))
        except (HospitalUnavailable, CannotRun) as error:
            yield Finding("slots", "NOT RUN", str(error))
            return
        for rule in rules:
            if not rule.applies_to(hospital.adapter):
                continue
            trial = Trial(reader, writer, patients, on_offer)
            try:
                finding = await _judge(rule, trial)
            finally:
                left = await trial.clean_up()
            yield finding
            for leftover in left:
                yield Finding(rule.name, "LEFT", leftover)
    for lack in LACKS[hospital.adapter]:
        yield Finding(f"no {lack.name.lower().replace('_', ' ')}", "skipped", lack.value)


async def _judge(rule: Rule, trial: Trial) -> Finding:
    try:
        await rule.check(trial)
    except (Broken, HospitalUnavailable) as error:
        return Finding(rule.name, "FAILED", str(error))
    except CannotRun as error:
        return Finding(rule.name, "NOT RUN", str(error))
    return Finding(rule.name, "ok", rule.promise)


async def _on_offer(reader: HospitalReader, wanted: str | None, now: datetime) -> list[Slot]:
    first, last = now.date() + FIRST_DAY, now.date() + LAST_DAY
    departments = [
        each
        for each in (await reader.directory()).departments
        if wanted in (None, each.department_id, each.name)
    ]
    if not departments:
        raise CannotRun(f"the directory has no department {wanted or 'at all'}")
    slots = [
        slot
        for each in departments
        for slot in await reader.slots(each.department_id, first, last)
        if slot.remaining > 0
    ]
    if not slots:
        raise CannotRun(f"no slot has a free place from {first} to {last}")
    return slots

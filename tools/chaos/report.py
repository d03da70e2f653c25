"""A run's result in words, and the evidence for its violations."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from chaos.findings import Claim
from chaos.run import Result
from chaos.transcript import Person

RECOVERY_TARGET_SECONDS = 15
# In a shorter run, memory is still settling.
MEMORY_JUDGED_AFTER_SECONDS = 600
SHOWN_OF_A_KIND, SHOWN_CHARACTERS = 5, 700


def missed_targets(result: Result) -> list[str]:
    slow = sum(seconds > RECOVERY_TARGET_SECONDS for seconds, _ in result.recoveries)
    missed = [f"{slow} recoveries took over {RECOVERY_TARGET_SECONDS} s"] if slow else []
    if result.load_seconds >= MEMORY_JUDGED_AFTER_SECONDS:
        grown = [each.name for each in result.footprints if each.is_judged and not each.is_flat]
        missed += [f"memory grew in {', '.join(grown)}"] if grown else []
    return missed


def describe(result: Result) -> str:
    parts = _load, _claims, _memory, _recovery, _violations
    return "\n\n".join(filter(None, ("\n".join(part(result)) for part in parts)))


def keep_evidence(result: Result, home: Path) -> None:
    """Beside the stack's data, which `frontdesk up` with this home opens again."""
    home.mkdir(parents=True, exist_ok=True)
    (home / "report.txt").write_text(describe(result) + "\n", "utf-8")
    everyone: set[Person] = set()
    with (home / "violations.txt").open("w", encoding="utf-8") as file:
        for kind, violations in result.findings.violations.items():
            file.writelines(f"{kind}: {violation}\n" for violation in violations)
            everyone |= {each.person for each in violations if each.person}
    with (home / "transcripts.jsonl").open("w", encoding="utf-8") as file:
        for person in everyone:
            asked = [(e.sent, e.answered, e.turn_id, e.request) for e in person.exchanges]
            told = [
                (stream, number, frame.name, json.loads(frame.data))
                for stream, frames in person.streams.items()
                for number, frame in sorted(frames.items())
            ]
            transcript = {"person": str(person), "asked": asked, "told": told}
            print(json.dumps(transcript, ensure_ascii=False), file=file)


def _load(result: Result) -> Iterator[str]:
    faults = Counter(fault.kind for _, burst in result.recoveries for fault in burst)
    checked = f"checked in {result.check_seconds:.0f} s"
    yield f"{result.turns} turns in {result.load_seconds:.0f} s, {checked}."
    yield f"{faults.total()} faults in {len(result.recoveries)} bursts:"
    yield from (f"{count:>9}  {kind}" for kind, count in faults.most_common())
    yield f"{result.hospital_faults} hospital faults besides.\n"
    yield f"{'FLOWS':>9}{'CUT SHORT':>11}"
    for flow, count in result.flows.most_common():
        yield f"{count:>9}{result.spoiled[flow]:>11}  {flow.replace('_', ' ')}"


def _claims(result: Result) -> Iterator[str]:
    yield f"{'COMPARED':>9}{'FALSE':>11}"
    for claim in Claim:
        false = len(result.findings.violations.get(claim, ()))
        yield f"{result.findings.compared[claim]:>9}{false:>11}  {claim}"


def _memory(result: Result) -> Iterator[str]:
    if result.footprints:
        yield f"{'EARLY MB':>9}{'LATE MB':>11}{'RESTARTS':>10}"
    for each in result.footprints:
        sizes = f"{each.early_mb:>9.0f}{each.late_mb:>11.0f}{each.restarts_between:>10}"
        verdict = "flat" if each.is_flat else "grew"
        yield f"{sizes}  {each.name}: {verdict}{'' if each.is_judged else ' (not judged)'}"
    if result.footprints and result.load_seconds < MEMORY_JUDGED_AFTER_SECONDS:
        yield "The run was too short to judge memory by."


def _recovery(result: Result) -> Iterator[str]:
    if ranked := sorted(result.recoveries, key=lambda recovery: -recovery[0]):
        middle = median(seconds for seconds, _ in ranked)
        yield f"Service returned in {middle:.1f} s at the median. The slowest:"
    for seconds, burst in ranked[:3]:
        yield f"{seconds:>7.1f} s  {', '.join(map(str, burst))}"
    yield from (f"Target missed: {target}." for target in missed_targets(result))


def _violations(result: Result) -> Iterator[str]:
    violations = result.findings.violations
    for kind, found in violations.items():
        yield f"{kind}: {len(found)}"
        yield from (f"    {str(each)[:SHOWN_CHARACTERS]}" for each in found[:SHOWN_OF_A_KIND])
    yield f"{sum(map(len, violations.values()))} violations."

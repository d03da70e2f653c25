"""Compares what patients were told with the databases, the hospital's ledger and Kafka."""

from collections.abc import Callable, Mapping
from functools import partial

from chaos.checks import answers, cards, notes, privacy, streams, writes
from chaos.checks.case import Case
from chaos.evidence import Evidence
from chaos.transcript import Json, Person
from chaos.world import World
from frontdesk_cli.schema.database import Session

PEOPLE_AT_ONCE = 500
FAILED = "check failed"


async def check(
    world: World, database: Session, pushes: Mapping[tuple[str, str], list[Json]]
) -> None:
    people, findings = world.people, world.findings
    owners = {person.marker: person for person in people}
    with findings.surviving(FAILED):
        privacy.check_logs(world.stack.home, owners, findings)
    with findings.surviving(FAILED):
        await privacy.check_erasure(database, people, findings)
    # One snapshot, because a kiosk's idle limit still closes conversations.
    async with database.transaction(isolation="repeatable_read", readonly=True):
        evidence = await Evidence(database).gather(world.stack)
        privacy.check_public_topics(evidence, findings)
        await streams.check_conversations(world, evidence)
        for start in range(0, len(people), PEOPLE_AT_ONCE):
            some = await evidence.about(people[start : start + PEOPLE_AT_ONCE])
            for person, records in some.items():
                pushed = pushes.get((person.tenant, person.user), [])
                examine(Case(person, records, findings), evidence, owners, pushed)


def examine(
    case: Case, evidence: Evidence, owners: Mapping[str, Person], pushes: list[Json]
) -> None:
    # The answers come first, because reading them collects the verdicts on each command.
    checks: list[Callable[[Case], None]] = [
        answers.read_answers,
        cards.read_cards,
        writes.check_writes,
        partial(writes.check_records, evidence=evidence),
        partial(privacy.check_markers, owners=owners, pushes=pushes),
    ]
    if case.person.is_guest:
        checks.append(privacy.check_guest)
    if not case.person.is_erased:
        checks += [
            notes.check_notes,
            notes.check_reminders,
            partial(streams.check_streams, evidence=evidence),
            partial(streams.check_deliveries, evidence=evidence, pushes=pushes),
        ]
    for each in checks:
        with case.findings.surviving(FAILED, case.person):
            each(case)

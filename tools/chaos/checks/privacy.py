"""Looks for users' markers where they must not be."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path

from chaos.checks.case import Case
from chaos.evidence import Evidence
from chaos.findings import Claim, Findings
from chaos.transcript import ERASABLE, MARKER, Json, Person, markers_in
from frontdesk_cli.schema.database import Session

_COLUMNS = """SELECT table_schema || '.' || table_name, column_name, data_type
    FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
    WHERE table_type = 'BASE TABLE' AND table_schema NOT IN ('pg_catalog', 'information_schema')"""


def check_markers(case: Case, owners: Mapping[str, Person], pushes: list[Json]) -> None:
    person = case.person
    frames = (frame.data for stream in case.records.streams.values() for frame in stream.values())
    seen = person.markers_seen.union(*map(markers_in, frames), markers_in(repr(pushes).encode()))
    if seen:
        others = [f"{each} of {owners.get(each)}" for each in seen - {person.marker}]
        case.compare(Claim.MARKER, not others, "was shown", *others)


def check_guest(case: Case) -> None:
    written = case.records.notes + case.records.commands + case.records.receipts
    case.compare(Claim.GUEST, not written, written)


def check_public_topics(evidence: Evidence, findings: Findings) -> None:
    for key, records in chain(evidence.command_events.items(), evidence.notice_events.items()):
        markers = markers_in(b"".join(records))
        findings.compare(Claim.MARKER, not markers, None, "public events of", key, "have", markers)


def check_logs(home: Path, owners: Mapping[str, Person], findings: Findings) -> None:
    for log in sorted((home / "logs").iterdir()):
        with log.open("rb") as lines:
            found = [(n, m) for n, line in enumerate(lines, 1) for m in markers_in(line)]
        found = [(number, marker) for number, marker in found if marker in owners]
        detail = f"{log} has {len(found)} markers, the first by line: {found[:3]}"
        findings.compare(Claim.LOG, not found, owners[found[0][1]] if found else None, detail)


async def check_erasure(database: Session, people: Iterable[Person], findings: Findings) -> None:
    """Searches every column of every table."""
    columns = defaultdict(list)
    for table, column, kind in await database.fetch(_COLUMNS):
        columns[table].append(
            f"encode(t.{column}, 'escape')" if kind == "bytea" else f't."{column}"'
        )
    tables = defaultdict(set)
    for table, values in columns.items():
        query = f"""SELECT DISTINCT (regexp_matches(whole_row, $1, 'g'))[1]
            FROM {table} t, concat_ws(' ', {", ".join(values)}) whole_row
            WHERE whole_row LIKE $2"""
        for (marker,) in await database.fetch(query, MARKER.pattern.decode(), f"%{ERASABLE}%"):
            tables[marker].add(table)
    for person in people:
        found = sorted(tables.get(person.marker, ()))
        if person.is_erased:
            findings.compare(Claim.ERASED, not found, person, person.marker, "is in", *found)
        elif person.marker.startswith(ERASABLE):
            findings.compare(Claim.WITNESS, found, person, person.marker, "is in no table")

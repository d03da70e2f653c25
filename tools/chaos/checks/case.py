"""One person's transcript beside their records."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from math import inf

from pydantic_core import from_json

from chaos.evidence import Records
from chaos.findings import Claim, Findings
from chaos.transcript import NOTICES, Exchange, Json, Person
from frontdesk_sandbox.domain.timetable import ZONE


@dataclass(frozen=True)
class Told:
    """A turn's result or a notice. It was worded between `since` and `until`."""

    where: str
    text: str
    data: Json
    since: float
    until: float
    # The commands that it is about, holds aside.
    command_ids: frozenset[str]
    exchange: Exchange | None = None


@dataclass(frozen=True)
class Stay:
    """An appointment in the hospital's ledger, and when it stood."""

    receipt: Json
    since: float
    until: float


@dataclass
class Case:
    person: Person
    records: Records
    findings: Findings
    # What the patient was told of each command, in order: True for done.
    verdicts: dict[str, list[tuple[Told, bool]]] = field(default_factory=lambda: defaultdict(list))

    def compare(self, claim: Claim, holds: object, *detail: object) -> None:
        self.findings.compare(claim, holds, self.person, *detail)

    @cached_property
    def streams(self) -> dict[str, list[tuple[str, Json]]]:
        """Every event that reached a terminal or is stored for one, by name and in order."""
        told, stored = self.person.streams, self.records.streams
        merged = {name: stored.get(name, {}) | told.get(name, {}) for name in {*told, *stored}}
        return {
            name: [(frame.name, from_json(frame.data)) for _, frame in sorted(frames.items())]
            for name, frames in merged.items()
        }

    def events(self, *names: str) -> list[Json]:
        return [data for events in self.streams.values() for name, data in events if name in names]

    @cached_property
    def commands(self) -> dict[str, Json]:
        return {command["commandId"]: command for command in self.records.commands}

    @cached_property
    def done(self) -> dict[str, Json]:
        """The hospital's receipts for the writes that it made, by command."""
        return {each["key"]: each for each in self.records.receipts if each["status"] == "DONE"}

    @cached_property
    def rulings(self) -> dict[str, bool]:
        """Those that staff sent and the desk recorded."""
        sent = self.person.rulings.items()
        return {key: done for key, done in sent if self.commands[key]["grounds"]}

    @cached_property
    def stays(self) -> list[Stay]:
        ended = {
            self.commands[key]["appointmentId"]: receipt["at"]
            for key, receipt in self.done.items()
            if receipt["operation"] in ("cancel", "reschedule")
        }
        return [
            Stay(receipt, receipt["at"], ended.get(receipt["ref"], inf))
            for receipt in self.done.values()
            if receipt["operation"] in ("book", "extra", "reschedule")
        ]

    @cached_property
    def results(self) -> list[Told]:
        """In the order asked."""
        about = defaultdict(set)
        for event in self.events("command_completed", "command_prepared"):
            if event["command"]["riskLevel"] != "L1":
                about[event["turnId"]].add(event["command"]["commandId"])
        results = {result["turnId"]: result for result in self.events("semantic_result")}
        return [
            Told(
                where=f"{result['conversationId']} {result['turnId']}",
                text=result["answer"],
                data=result,
                since=exchange.sent,
                until=exchange.answered,
                command_ids=frozenset(
                    filter(None, (*about[exchange.turn_id], exchange.confirms, exchange.rejects))
                ),
                exchange=exchange,
            )
            for exchange in self.person.exchanges
            if (result := results.pop(exchange.turn_id, None))
        ]

    @cached_property
    def notices(self) -> list[Told]:
        return [
            Told(
                where=f"notice {number} about {notice['commandId'] or notice['noteId']}",
                text=notice["text"],
                data=notice,
                since=-inf,
                until=moment(notice["at"]).timestamp(),
                command_ids=frozenset(filter(None, [notice["commandId"]])),
            )
            for number, (_, notice) in enumerate(self.streams.get(NOTICES, ()), 1)
        ]


def moment(text: str) -> datetime:
    return datetime.fromisoformat(text).astimezone(ZONE)

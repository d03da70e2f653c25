"""Asking a model for a search, and what its proposal may add to the builtin reading."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, datetime

from frontdesk_hospital.tools import QUERY_SLOTS, SlotQuery, ToolCatalog
from frontdesk_llm.calls import Answer
from frontdesk_llm.consultation import Consultation, Unusable
from frontdesk_llm.prompts import Prompt, local_time
from frontdesk_messaging.unit_of_work import UnitOfWork
from frontdesk_registration.domain.catalogue import Catalogue
from frontdesk_registration.domain.wanted import Wanted
from frontdesk_registration.model_tools import audit
from frontdesk_registration.model_tools.checks import Refused, check_call
from frontdesk_registration.model_tools.tickets import Ticket, issue
from frontdesk_registration.understanding import Field, Reading

SEARCH = Prompt.load("frontdesk_registration", "search")

MAX_SUGGESTIONS = 3
MAX_CALLS_IN_AN_ANSWER = 4


def is_search(reading: Reading) -> bool:
    """Only rules may confirm, choose, cancel or refuse a date, so no model is asked about these."""
    is_other = reading.answer or reading.topic or reading.number or reading.constraints.when.problem
    return reading.act.kind == "book" and reading.act.mood != "negation" and not is_other


def leaves_a_gap(reading: Reading) -> bool:
    """A search to which a proposal could add: some words are unread, or only symptoms are named."""
    said = reading.constraints
    has_only_symptoms = reading.suggested_departments and not (said.department or said.doctors)
    return is_search(reading) and bool(has_only_symptoms or not reading.is_plain)


@dataclass(frozen=True)
class Search:
    """One sentence, and the part of its task that a model may be shown."""

    text: str
    now: datetime
    reading: Reading
    wanted: Wanted
    catalogue: Catalogue
    tools: ToolCatalog
    turn: Ticket

    async def by_tool_call(
        self, model: Consultation, record: Callable[[audit.AuditedCall], None]
    ) -> audit.QuerySnapshot | None:
        """The model's call is checked and audited, but not run: the dialogue does the search."""
        ticket, directory = self._ticket, self.catalogue.directory

        async def read(answer: Answer) -> audit.QuerySnapshot | None:
            accepted, refusal = None, None
            for call in answer.tool_calls[:MAX_CALLS_IN_AN_ANSWER]:
                query, fault = None, None
                try:
                    query = check_call(call.name, call.arguments, self.tools, directory, ticket)
                except Refused as refused:
                    refusal, fault = refused, refused.fault
                entry = audit.audited(
                    ticket.tenant, ticket.turn_id, call.name, call.arguments, self.tools, fault
                )
                record(entry)
                if query and not accepted:
                    accepted = audit.QuerySnapshot(call_id=entry.call_id, query=query)
            if refusal and not accepted:
                raise Unusable(str(refusal))
            return accepted

        # The prompt lists the departments, which saves the call that would fetch them.
        tool = {
            "name": QUERY_SLOTS.name,
            "description": QUERY_SLOTS.description,
            "parameters": QUERY_SLOTS.input_schema,
        }
        return await model.ask(self._prompt, self.text, read, tools=[tool])

    async def by_app(self, model: Consultation, unit: UnitOfWork) -> audit.QuerySnapshot | None:
        """The app calls the MCP server of any replica, which stores the query that it accepts."""

        async def read(_: Answer) -> audit.QuerySnapshot | None:
            calls = await unit.select(audit.calls, audit.OF_TURN, self.turn.turn_id)
            searches = [c for c in calls if c.tool == QUERY_SLOTS.name and c.outcome is None]
            if searches:
                return await unit.load(audit.queries, searches[-1].call_id)
            if any(call.outcome not in (None, "HOSPITAL_UNAVAILABLE") for call in calls):
                raise Unusable("No call passed its checks.")
            return None

        prompt = self._prompt.model_copy(update={"repairs": 0})
        return await model.ask(prompt, self.text, read, ticket=issue(self._ticket))

    def merged_with(self, query: SlotQuery) -> Reading:
        """The model fills in only what rules could not read. Days always come from the words."""
        reading, said, wanted = self.reading, self.reading.constraints, self.wanted
        department = self.catalogue.department_with_id(query.department_id)
        is_ruled_out = said.refused or Field.DEPARTMENT in said.dropped
        is_named = said.department or said.doctors or department.name == wanted.department
        if not (is_named or is_ruled_out):
            if suggested := reading.suggested_departments:
                # With symptoms it is the patient who chooses.
                others = (n for n in suggested if self.catalogue.department(n) is not department)
                suggested = (department.name, *others)[:MAX_SUGGESTIONS]
                reading = replace(reading, suggested_departments=suggested)
            elif not reading.is_plain:
                said = replace(said, department=department.name)
        if not (reading.is_plain or said.dropped or said.refused):
            if query.doctor_title not in (None, *wanted.titles) and not said.doctors:
                said = replace(said, titles=said.titles or (str(query.doctor_title),))
            if query.time_range != wanted.time_range and not said.when.names_hours:
                said = replace(said, when=replace(said.when, time_range=query.time_range))
        return replace(reading, constraints=said)

    @property
    def _ticket(self) -> Ticket:
        days = self.reading.constraints.when
        named = days if days.first else self.wanted
        last = named.last or (date.max if named.first else None)
        return self.turn.but(first_day=named.first, last_day=last)

    @property
    def _prompt(self) -> Prompt:
        departments = self.catalogue.directory.departments
        return SEARCH.filled(
            now=local_time(self.now),
            wanted=self.wanted.constraints().model_dump_json(exclude_none=True),
            departments="\n".join(f"{d.department_id}: {d.name}" for d in departments),
        )

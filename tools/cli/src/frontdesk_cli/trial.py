"""The services' own calls to a model, made with no servers. Each answers as `understand` does."""

import time
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from frontdesk_cli.understand import dry_route
from frontdesk_events.acts import Act
from frontdesk_events.base import new_id
from frontdesk_events.identity import Owner, Scene
from frontdesk_events.turns import Turn
from frontdesk_events.visits import Doctor
from frontdesk_hospital.reads import Department, Directory
from frontdesk_hospital.tools import ToolCatalog
from frontdesk_language.text import language_of
from frontdesk_llm.calls import Dialect
from frontdesk_llm.consultation import Consultation
from frontdesk_llm.guard import Guard
from frontdesk_notes.understanding.notes import read_notes
from frontdesk_notes.understanding.planner import plan
from frontdesk_notes.understanding.preview import preview
from frontdesk_registration import understanding as registration
from frontdesk_registration.domain.catalogue import Catalogue
from frontdesk_registration.domain.wanted import Wanted
from frontdesk_registration.model_tools.search_proposal import Search, leaves_a_gap
from frontdesk_registration.model_tools.tickets import Ticket
from frontdesk_router import understanding as router
from frontdesk_router.second_opinion import second_opinion
from frontdesk_service.tenants import Engine

_TITLES = ("主任医师", "副主任医师", "主治医师")


def dictionary_hospital() -> Catalogue:
    """One that has every department in the dictionaries."""
    vocabulary = registration.load()
    doctors = tuple(Doctor(doctor_id=title, name="-", title=title) for title in _TITLES)
    departments = [
        Department(department_id=english.lower().replace(" ", "-"), name=name, doctors=doctors)
        for name, english in vocabulary.english_names.items()
    ]
    return Catalogue(Directory(departments=tuple(departments)), vocabulary)


def first_turn(tenant: str, text: str, now: datetime) -> Turn:
    return Turn(
        turn_id=new_id("trial"),
        conversation_id=new_id("trial"),
        owner=Owner(tenant=tenant, project="-", partner="-", user="-", device="-"),
        patients=(),
        scene_name="web",
        scene=Scene(),
        language=language_of(text) or "zh",
        now=now if now.tzinfo else now.astimezone(),
        text=text,
    )


@dataclass(frozen=True)
class Trial:
    tenant: str
    engine: Engine
    dialect: Dialect
    routing: router.Understanding
    catalogue: Catalogue

    def begin(self) -> Consultation:
        """With a breaker of its own, so that every sentence gets its chance."""
        return Consultation(Guard(self.tenant, self.engine, self.dialect), time.time())

    async def route(self, model: Consultation, text: str, now: datetime) -> dict[str, Any]:
        opinion = await second_opinion(model, first_turn(self.tenant, text, now), self.routing)
        if opinion.suspected.emergencies:
            return {"route": router.EMERGENCY}
        return {"route": dry_route(opinion.route.code)} if opinion.route else {}

    async def note(self, model: Consultation, text: str, now: datetime) -> dict[str, Any]:
        if not (notes := read_notes(text, now)):
            return {}
        planned = await plan(model, text, now, notes, language_of(text) or "zh", "warm")
        first = planned.notes[0]
        return {"note": preview(first.title, first.when, first.priority(now))}

    async def booking(self, model: Consultation, text: str, now: datetime) -> dict[str, Any]:
        reading = registration.read(Act(kind="book", words=text), now, registration.load())
        # A FastGPT app searches through a running desk, which a dry run does not have.
        if self.engine.kind == "fastgpt" or not leaves_a_gap(reading):
            return {}
        turn = Ticket(tenant=self.tenant, turn_id=new_id("trial"))
        search = Search(text, now, reading, Wanted(), self.catalogue, ToolCatalog.of({}), turn)
        proposal = await search.by_tool_call(model, record=lambda _: None)
        return registration.preview(search.merged_with(proposal.query)) if proposal else {}

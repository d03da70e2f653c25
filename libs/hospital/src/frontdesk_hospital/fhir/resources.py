"""The parts of FHIR R4 resources that the adapter uses."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal, Self

from pydantic import AwareDatetime, ConfigDict, Field

from frontdesk_events.base import Model

KEY_SYSTEM = "urn:frontdesk:key"
OUTCOME_SYSTEM = "urn:frontdesk:outcome"
DONE = "DONE"
TRANSLATION = "http://hl7.org/fhir/StructureDefinition/translation"


class Element(Model):
    """An update replaces the whole resource, so what is not named here is kept as it came."""

    model_config = ConfigDict(extra="allow")

    def wire(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True, exclude_none=True)


class Reference(Element):
    reference: str | None = None
    display: str | None = None

    @property
    def target(self) -> str:
        """`Type/id`, whether it was written so, in full, or with a version."""
        return "/".join((self.reference or "").partition("/_history/")[0].split("/")[-2:])

    def id_of(self, resource_type: str) -> str | None:
        kind, _, id_ = self.target.partition("/")
        return id_ if kind == resource_type else None


class Coding(Element):
    system: str | None = None
    code: str | None = None
    display: str | None = None


class Concept(Element):
    coding: tuple[Coding, ...] = ()
    text: str | None = None

    @property
    def code(self) -> str | None:
        return self.coding[0].code if self.coding else None

    @property
    def label(self) -> str | None:
        return self.text or next((each.display for each in self.coding if each.display), None)


class Period(Element):
    # An identifier of the hospital's own may give just a year.
    end: str | None = None


class Identifier(Element):
    system: str | None = None
    value: str | None = None
    type: Concept = Concept()
    period: Period = Period()


class Meta(Element):
    version_id: str | None = None


class Resource(Element):
    resource_type: str
    id: str
    meta: Meta = Meta()

    @property
    def target(self) -> str:
        return f"{self.resource_type}/{self.id}"


class HumanName(Element):
    text: str | None = None
    family: str = ""
    given: tuple[str | None, ...] = ()

    @property
    def label(self) -> str:
        given = [part for part in self.given if part]
        if "\u3400" <= self.family[:1] <= "\u9fff":
            return self.text or "".join([self.family, *given])
        return self.text or " ".join([*given, self.family]).strip()


class Qualification(Element):
    code: Concept


class Extension(Element):
    url: str
    value_code: str | None = None
    value_string: str | None = None
    extension: tuple["Extension", ...] = ()


class Extended(Element):
    """The extensions of a string, which FHIR puts beside it under `_name`."""

    extension: tuple[Extension, ...] = ()

    @property
    def english(self) -> str | None:
        for each in self.extension:
            parts = {part.url: part.value_code or part.value_string for part in each.extension}
            if each.url == TRANSLATION and (parts.get("lang") or "").startswith("en"):
                return parts.get("content")
        return None


class Actor(Resource):
    """A Practitioner, PractitionerRole, HealthcareService or Location."""

    name: str | tuple[HumanName, ...] = ()
    qualification: tuple[Qualification, ...] = ()
    practitioner: Reference = Reference()
    name_extensions: Extended = Field(Extended(), alias="_name")
    gender: str | None = None
    category: tuple[Concept, ...] = ()
    specialty: tuple[Concept, ...] = ()
    location: tuple[Reference, ...] = ()
    comment: str | None = None
    physical_type: Concept = Concept()

    @property
    def label(self) -> str | None:
        if isinstance(self.name, str):
            return self.name
        return self.name[0].label if self.name else self.practitioner.display


class Schedule(Resource):
    active: bool = True
    actor: tuple[Reference, ...]
    specialty: tuple[Concept, ...] = ()
    comment: str | None = None


class Slot(Resource):
    schedule: Reference
    status: Literal["free", "busy", "busy-tentative", "busy-unavailable", "entered-in-error"]
    start: AwareDatetime
    end: AwareDatetime
    appointment_type: Concept = Concept()


class Participant(Element):
    actor: Reference = Reference()


class Appointment(Resource):
    """It carries the key of each write that the desk made to it, with that write's outcome."""

    status: str
    identifier: tuple[Identifier, ...] = ()
    slot: tuple[Reference, ...] = ()
    participant: tuple[Participant, ...]
    # Of any type, so that an odd one cannot make a booking unreadable.
    patient_instruction: Any = None

    @property
    def slot_ids(self) -> list[str]:
        return [id_ for slot in self.slot if (id_ := slot.id_of("Slot"))]

    @property
    def keys(self) -> list[Identifier]:
        return [each for each in self.identifier if each.system == KEY_SYSTEM]

    @property
    def held_until(self) -> datetime | None:
        """None unless it began as one of the desk's holds."""
        ends = (key.period.end for key in self.keys)
        return next((datetime.fromisoformat(end) for end in ends if end), None)

    @property
    def was_booked(self) -> bool:
        """An unused hold also has the status `cancelled`, but was never an appointment."""
        return self.held_until is None or any(
            key.type.code == DONE and key.type.text in ("book", "reschedule", "cancel")
            for key in self.keys
        )

    def is_held(self, now: datetime) -> bool:
        return self.status == "pending" and now < (self.held_until or now)

    def is_for(self, patient_id: str) -> bool:
        return any(each.actor.id_of("Patient") == patient_id for each in self.participant)

    def attended_by(self, actors: Iterable[Reference]) -> Self:
        present = {each.actor.target for each in self.participant}
        added = (
            Participant.model_validate({"actor": actor, "status": "accepted"})
            for actor in actors
            if actor.target not in present
        )
        return self.but(participant=(*self.participant, *added))

    def key(self, value: str) -> Identifier | None:
        return next((key for key in self.keys if key.value == value), None)

    def answering(self, key: str, operation: str, outcome: str) -> Self:
        earlier = self.key(key) or Identifier(system=KEY_SYSTEM, value=key)
        answer = Concept(text=operation, coding=(Coding(system=OUTCOME_SYSTEM, code=outcome),))
        others = (each for each in self.identifier if each is not earlier)
        return self.but(identifier=(*others, earlier.but(type=answer)))


class Link(Model):
    relation: str
    url: str


class EntryResponse(Model):
    status: str


class Entry(Model):
    resource: dict[str, Any] | None = None
    request: dict[str, str] | None = None
    response: EntryResponse | None = None


class Bundle(Model):
    resource_type: Literal["Bundle"]
    type: str
    link: tuple[Link, ...] | None = None
    entry: tuple[Entry, ...] = ()

"""Departments, doctors and campuses, from the actors of each Schedule."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import tzinfo

from frontdesk_events.base import MAX_TEXT_LENGTH
from frontdesk_events.visits import Slot
from frontdesk_hospital.fhir import resources as fhir
from frontdesk_hospital.reads import Department, Directory, ListedDoctor

ACTOR_TYPES = ("HealthcareService", "Practitioner", "PractitionerRole", "Location")
MAX_NAME = 128
# The code of a Location's `physicalType`.
_ROOM = "ro"
_SEXES: Mapping[str | None, str] = {"female": "FEMALE", "male": "MALE"}


@dataclass(frozen=True, slots=True)
class Clinic:
    """One Schedule: a doctor in a department."""

    department: Department
    doctor: ListedDoctor
    campus: str | None
    room: str | None
    active: bool
    participants: tuple[fhir.Reference, ...]

    def offer(self, slot: fhir.Slot, timezone: tzinfo) -> Slot:
        return Slot(
            slot_id=slot.id,
            department_id=self.department.department_id,
            department=self.department.name,
            doctor=self.doctor.in_brief(),
            campus=self.campus,
            starts_at=slot.start.astimezone(timezone),
            remaining=int(slot.status == "free"),
            kind=_tidy(slot.appointment_type.label),
            room=self.room,
        )


class Clinics:
    def __init__(self, schedules: Iterable[fhir.Schedule], actors: Iterable[fhir.Actor]) -> None:
        known = {actor.target: actor for actor in actors}
        self.by_schedule = {
            schedule.target: clinic
            for schedule in schedules
            if (clinic := _clinic(schedule, known))
        }
        self.directory = _directory([each for each in self.by_schedule.values() if each.active])

    def of(self, slot: fhir.Slot) -> Clinic | None:
        return self.by_schedule.get(slot.schedule.target)

    def schedules_of(self, department_id: str) -> set[str]:
        return {
            schedule
            for schedule, clinic in self.by_schedule.items()
            if clinic.active and clinic.department.department_id == department_id
        }


def _clinic(schedule: fhir.Schedule, actors: Mapping[str, fhir.Actor]) -> Clinic | None:
    """None for a schedule that names no department or no doctor, such as a room's."""
    named: dict[str, fhir.Actor] = {}
    for reference in schedule.actor:
        kind, _, id_ = reference.target.partition("/")
        actor = actors.get(reference.target) or fhir.Actor(resource_type=kind, id=id_)
        if (name := _tidy(actor.label or reference.display)) and 0 < len(id_) <= MAX_NAME:
            role = _ROOM if actor.physical_type.code == _ROOM else kind
            named.setdefault(role, actor.but(name=name))
    department, doctor = _department(schedule, named), _doctor(schedule, named)
    if not department or not doctor:
        return None
    campus, room = (named[role].label if role in named else None for role in ("Location", _ROOM))
    return Clinic(
        department, doctor, campus, room, schedule.active, _participants(schedule, actors)
    )


def _participants(
    schedule: fhir.Schedule, actors: Mapping[str, fhir.Actor]
) -> tuple[fhir.Reference, ...]:
    """The actors, and the person behind a role, since a doctor's list is searched by either."""
    known = [actors[each.target] for each in schedule.actor if each.target in actors]
    found: dict[str, fhir.Reference] = {}
    for each in (*schedule.actor, *(actor.practitioner for actor in known)):
        if each.reference and each.target.partition("/")[0] in ACTOR_TYPES:
            actor = actors.get(each.target)
            name = _tidy(each.display or (actor.label if actor else None))
            unversioned = each.reference.partition("/_history/")[0]
            found.setdefault(each.target, fhir.Reference(reference=unversioned, display=name))
    return tuple(found.values())


def _department(schedule: fhir.Schedule, named: Mapping[str, fhir.Actor]) -> Department | None:
    if service := named.get("HealthcareService"):
        return Department(
            department_id=service.id,
            name=service.label,
            parent=_first(service.category),
            aliases=_labels(service.specialty),
            english_name=_tidy(service.name_extensions.english),
            description=_tidy(service.comment, MAX_TEXT_LENGTH),
            place=_tidy(service.location[0].display) if service.location else None,
        )
    for specialty in schedule.specialty:
        if name := _tidy(specialty.label):
            return Department(department_id=_tidy(specialty.code) or name, name=name)
    return None


def _doctor(schedule: fhir.Schedule, named: Mapping[str, fhir.Actor]) -> ListedDoctor | None:
    role = named.get("PractitionerRole")
    if not (person := named.get("Practitioner") or role):
        return None
    return ListedDoctor(
        doctor_id=person.id,
        name=person.label,
        title=_first(each.code for each in person.qualification),
        sex=_SEXES.get(person.gender),
        specialties=_labels(role.specialty) if role else (),
        profile=_tidy(schedule.comment, MAX_TEXT_LENGTH),
    )


def _directory(clinics: list[Clinic]) -> Directory:
    departments = {clinic.department.department_id: clinic.department for clinic in clinics}
    doctors: dict[str, dict[str, ListedDoctor]] = {id_: {} for id_ in departments}
    for clinic in clinics:
        doctors[clinic.department.department_id][clinic.doctor.doctor_id] = clinic.doctor
    return Directory(
        departments=tuple(
            each.but(doctors=tuple(doctors[id_].values())) for id_, each in departments.items()
        ),
        campuses=tuple(dict.fromkeys(clinic.campus for clinic in clinics if clinic.campus)),
        has_past_visits=True,
    )


def _labels(concepts: Iterable[fhir.Concept]) -> tuple[str, ...]:
    return tuple(label for each in concepts if (label := _tidy(each.label)))


def _first(concepts: Iterable[fhir.Concept]) -> str | None:
    return next(iter(_labels(concepts)), None)


def _tidy(text: str | None, limit: int = MAX_NAME) -> str | None:
    """FHIR's strings may be long and have line breaks, which the desk's names may not."""
    return re.sub(r"[\s\x00-\x1f]+", " ", text or "").strip()[:limit] or None

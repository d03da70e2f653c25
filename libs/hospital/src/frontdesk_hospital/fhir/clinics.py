"""Departments, doctors and campuses, from the actors of each Schedule."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import tzinfo

from frontdesk_events.visits import Doctor, Slot
from frontdesk_hospital.fhir import resources as fhir
from frontdesk_hospital.reads import Department, Directory

ACTOR_TYPES = ("HealthcareService", "Practitioner", "PractitionerRole", "Location")
MAX_NAME = 128


@dataclass(frozen=True, slots=True)
class Clinic:
    """One Schedule: a doctor in a department."""

    department_id: str
    department: str
    doctor: Doctor
    campus: str | None
    active: bool

    def offer(self, slot: fhir.Slot, timezone: tzinfo) -> Slot:
        return Slot(
            slot_id=slot.id,
            department_id=self.department_id,
            department=self.department,
            doctor=self.doctor,
            campus=self.campus,
            starts_at=slot.start.astimezone(timezone),
            remaining=int(slot.status == "free"),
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
            if clinic.active and clinic.department_id == department_id
        }


def _clinic(schedule: fhir.Schedule, actors: Mapping[str, fhir.Actor]) -> Clinic | None:
    """None for a schedule that names no department or no doctor, such as a room's."""
    named: dict[str, tuple[str, str]] = {}
    title = None
    for reference in schedule.actor:
        kind, _, id_ = reference.target.partition("/")
        actor = actors.get(reference.target)
        if kind not in named and (name := _tidy((actor and actor.label) or reference.display)):
            named[kind] = id_, name
            if kind == "Practitioner" and actor and actor.qualification:
                title = _tidy(actor.qualification[0].code.label)
    specialties = (
        (_tidy(each.code) or name, name)
        for each in schedule.specialty
        if (name := _tidy(each.label))
    )
    department = named.get("HealthcareService") or next(specialties, None)
    doctor = named.get("Practitioner") or named.get("PractitionerRole")
    if not department or not doctor:
        return None
    campus = named["Location"][1] if "Location" in named else None
    who = Doctor(doctor_id=doctor[0], name=doctor[1], title=title)
    return Clinic(*department, who, campus, schedule.active)


def _directory(clinics: list[Clinic]) -> Directory:
    names = {clinic.department_id: clinic.department for clinic in clinics}
    doctors: dict[str, dict[str, Doctor]] = {id_: {} for id_ in names}
    for clinic in clinics:
        doctors[clinic.department_id][clinic.doctor.doctor_id] = clinic.doctor
    return Directory(
        departments=tuple(
            Department(department_id=id_, name=name, doctors=tuple(doctors[id_].values()))
            for id_, name in names.items()
        ),
        campuses=tuple(dict.fromkeys(clinic.campus for clinic in clinics if clinic.campus)),
    )


def _tidy(name: str | None) -> str | None:
    """FHIR's strings may be long and have line breaks, which the desk's names may not."""
    return " ".join((name or "").split())[:MAX_NAME] or None

"""A hospital's directory, under the names by which patients ask for things."""

from collections.abc import Mapping

from frontdesk_hospital.reads import Department, Directory
from frontdesk_registration.understanding import ClinicMap, Names, Staff, Vocabulary

# A longer directory is browsed by group.
MOST_UNGROUPED = 24
_GROUP = "group:"


class Catalogue:
    def __init__(self, directory: Directory, vocabulary: Vocabulary) -> None:
        self.directory = directory
        departments = directory.departments
        self.clinics = ClinicMap(departments, vocabulary)
        self.staff = Staff(departments)
        self.names = Names(
            doctors=tuple(dict.fromkeys(doctor.name for d in departments for doctor in d.doctors)),
            campuses=directory.campuses,
            clinics=self.clinics,
            staff=self.staff,
        )
        own = {each.name: each.english_name for each in departments if each.english_name}
        built_in = self.clinics.english_names | vocabulary.english_names
        self.english_names = self._by_specialty(built_in) | built_in | own
        groups = self.clinics.groups() if len(departments) > MOST_UNGROUPED else {}
        self._groups = {_GROUP + name: clinics for name, clinics in groups.items()}

    def department(self, name: str, department_id: str | None = None) -> Department | None:
        """The one that a name means beyond doubt. The id tells namesakes apart."""
        if self.is_group(department_id):
            return None
        chosen = (
            d for d in self.fitting(name) if (d.department_id, d.name) == (department_id, name)
        )
        return next(chosen, None) or self.clinics.certain(name)

    def fitting(self, name: str) -> list[Department]:
        """Those that a name or a group's id may mean, best first."""
        return self._groups.get(name) or [fit.clinic for fit in self.clinics.fits(name)]

    def is_group(self, candidate_id: str | None) -> bool:
        return candidate_id in self._groups

    def overview(self) -> dict[str, str]:
        """The names to browse, by id: the departments, or their groups if they are many."""
        if len(self._groups) > 1:
            return {id_: id_.removeprefix(_GROUP) for id_ in self._groups}
        return {each.department_id: each.name for each in self.directory.departments}

    def department_with_id(self, department_id: str) -> Department:
        return next(d for d in self.directory.departments if d.department_id == department_id)

    def _by_specialty(self, english: Mapping[str, str]) -> dict[str, str]:
        """For each clinic, the English of the closest specialty that it serves."""
        names = {}
        for clinic in self.directory.departments:
            serves = self.clinics.readings[clinic.department_id].serves
            known = [name for name in serves if name in english]
            if known:
                names[clinic.name] = english[min(known, key=serves.__getitem__)]
        return names

    def departments_of(self, doctors: tuple[str, ...]) -> list[Department]:
        clinics = {post.clinic.department_id: post.clinic for post in self.staff.called(doctors)}
        return list(clinics.values())

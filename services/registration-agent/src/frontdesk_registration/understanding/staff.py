"""What a hospital's directory says of its doctors."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from frontdesk_hospital.reads import Department, ListedDoctor
from frontdesk_language.text import normalise


@dataclass(frozen=True, slots=True)
class Post:
    """A doctor in one clinic. A doctor may have several."""

    doctor: ListedDoctor
    clinic: Department


class Staff:
    def __init__(self, clinics: Sequence[Department] = ()) -> None:
        self.posts = [Post(doctor, clinic) for clinic in clinics for doctor in clinic.doctors]
        self._places: dict[str, list[int]] = {}
        for place, post in enumerate(self.posts):
            self._places.setdefault(post.doctor.name, []).append(place)
        self.has_sexes = any(post.doctor.sex for post in self.posts)
        self.has_specialties = any(post.doctor.specialties for post in self.posts)

    def called(self, names: Collection[str]) -> list[Post]:
        places = sorted(place for name in set(names) for place in self._places.get(name, ()))
        return [self.posts[place] for place in places]

    def of_sex(self, sex: str | None) -> tuple[str, ...]:
        return tuple(p.doctor.name for p in self.posts if p.doctor.sex == sex) if sex else ()

    def treating(self, subjects: Sequence[str]) -> list[Post]:
        """Those whose specialty holds a subject or is held by one, the closest first."""
        scored = [(_overlap(post.doctor, subjects), post) for post in self.posts]
        return [post for score, post in sorted(scored, key=lambda pair: -pair[0]) if score]


def _overlap(doctor: ListedDoctor, subjects: Sequence[str]) -> int:
    pairs = ((normalise(own), said) for own in doctor.specialties for said in subjects)
    shared = (min(len(own), len(said)) for own, said in pairs if own in said or said in own)
    return max((length for length in shared if length > 1), default=0)

"""What a patient wants of a slot."""

from datetime import date, time
from typing import Any, Literal

from pydantic import Field

from frontdesk_events.base import Model
from frontdesk_events.tasks import Constraints, TimeRange
from frontdesk_events.visits import Slot
from frontdesk_registration.understanding import (
    EVENING,
    TITLES_OF_KIND,
    Preference,
    Relation,
    half_of,
    kind_of,
    stated_kind,
)

# The names that TaskState gives them, which are also the values of `relaxedConstraint`.
Constraint = Literal["timeRange", "doctorName", "doctorTitle", "slotKind", "campusId", "visitDate"]

NO_HOURS: dict[str, Any] = dict.fromkeys(("time_range", "clock", "after", "before"))
ANY_SEX: dict[str, Any] = {"sex": None, "of_sex": ()}
_END_OF_AFTERNOON = time(18)


class Wanted(Model):
    department: str | None = None
    department_id: str | None = Field(
        None, description="Set once the hospital is known to have it."
    )
    among: str | None = Field(None, description="A name or group that fits several departments.")
    suggested: tuple[str, ...] = Field((), description="Departments for the symptoms described.")
    first: date | None = None
    last: date | None = None
    only_days: tuple[date, ...] = Field((), description="If not every day from first to last.")
    any_day: bool = Field(False, description="The day was left open on purpose.")
    unread_time: bool = Field(False, description="A time was named, and is to be asked again.")
    time_range: TimeRange | None = None
    clock: time | None = Field(None, description="Exact, unless there is an `after` or `before`.")
    after: time | None = Field(None, description="The slot starts at this time or later.")
    before: time | None = None
    titles: tuple[str, ...] = ()
    kind: str | None = Field(None, description="普通, 专家 or 特需. It sets `titles` too.")
    sex: str | None = Field(None, description="The doctor's.")
    of_sex: tuple[str, ...] = Field((), description="The doctors who have it.")
    last_doctor: bool = Field(False, description="Yet to be read from the patient's past visits.")
    doctors: tuple[str, ...] = ()
    unknown_doctor: bool = False
    campus: str | None = None
    preference: Preference | None = None
    refused: tuple[str, ...] = Field((), description="Doctors, titles, kinds and campuses.")
    closed_days: tuple[date, ...] = Field((), description="Turned down, or already booked.")
    relations: tuple[Relation, ...] = Field((), description="To a visit that is yet to be chosen.")
    shift_minutes: int = Field(0, description="From that visit.")
    day_of: str | None = Field(None, description="The department of a visit whose day is wanted.")

    @property
    def names_hours(self) -> bool:
        return any(getattr(self, name) for name in NO_HOURS)

    @property
    def is_for_evening(self) -> bool:
        return (self.clock or self.after or time.min) >= EVENING

    def minutes_off(self, slot: Slot) -> int:
        """How far a slot's start is from the hours wanted."""
        start = _minutes(slot.starts_at.time())
        if self.clock:
            return abs(start - _minutes(self.clock))
        early = _minutes(self.after) - start if self.after else 0
        return max(early, start - _minutes(self.before) + 1 if self.before else 0, 0)

    def misses(self, slot: Slot) -> tuple[Constraint, ...]:
        """The constraints that a slot of this department, in local time, does not meet."""
        day, clock = slot.starts_at.date(), slot.starts_at.time()
        is_on_time = self.clock in (None, clock)
        if self.after or self.before:
            is_on_time = (self.after or clock) <= clock < (self.before or time.max)
        elif self.time_range and not self.clock:
            is_on_time = clock < _END_OF_AFTERNOON
        has_title = not self.titles or slot.doctor.title in self.titles
        kind = stated_kind(slot) if self.kind else None
        if kind and kind == self.kind and self.titles == TITLES_OF_KIND[kind]:
            has_title = True
        met: dict[Constraint, bool] = {
            "visitDate": (self.first or day) <= day <= (self.last or day)
            and day in (self.only_days or (day,)),
            "timeRange": is_on_time and self.time_range in (None, half_of(clock)),
            "doctorName": not self.unknown_doctor
            and (not self.doctors or slot.doctor.name in self.doctors)
            and (not self.sex or slot.doctor.name in self.of_sex),
            "doctorTitle": has_title,
            "slotKind": not has_title or kind in (None, self.kind),
            "campusId": self.campus in (None, slot.campus),
        }
        return tuple(constraint for constraint, is_met in met.items() if not is_met)

    def rules_out(self, slot: Slot) -> bool:
        """Whether the slot must not be offered, even as an alternative."""
        if slot.starts_at.date() in self.closed_days:
            return True
        named = (slot.doctor.name, slot.doctor.title, slot.campus)
        return any(each in named or each == kind_of(slot) for each in self.refused)

    def relaxed_to(self, slot: Slot) -> "Wanted":
        """These constraints, changed so that a chosen alternative meets them."""
        day, clock, title = slot.starts_at.date(), slot.starts_at.time(), slot.doctor.title
        after = _END_OF_AFTERNOON if clock >= _END_OF_AFTERNOON else None
        instead: dict[Constraint, dict[str, Any]] = {
            "visitDate": {"first": day, "last": day, "only_days": ()},
            "timeRange": NO_HOURS | {"time_range": half_of(clock), "after": after},
            "doctorName": ANY_SEX | {"doctors": (slot.doctor.name,), "unknown_doctor": False},
            "doctorTitle": {"titles": (title,) if title else (), "kind": None},
            "slotKind": {"titles": (), "kind": stated_kind(slot)},
            "campusId": {"campus": slot.campus},
        }
        changes = {k: v for missed in self.misses(slot) for k, v in instead[missed].items()}
        if self.first is None:
            changes |= instead["visitDate"]
        return self.but(**changes, department=slot.department, department_id=slot.department_id)

    def from_today(self, today: date) -> "Wanted":
        if self.last and self.last < today:
            return self.but(first=None, last=None, only_days=())
        is_begun = self.first < today if self.first else self.last is not None
        return self.but(first=today) if is_begun else self

    def constraints(self) -> Constraints:
        return Constraints(
            department_id=self.department_id,
            department_name=self.department,
            doctor_title="/".join(self.titles) or None,
            doctor_name="/".join(self.doctors) or None,
            visit_date=self.first,
            last_date=self.last if self.last != self.first else None,
            time_range=self.time_range,
            campus_id=self.campus,
        )


def _minutes(clock: time) -> int:
    return clock.hour * 60 + clock.minute

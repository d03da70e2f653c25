"""A booking task as terminals see it."""

from datetime import date
from enum import auto
from typing import Literal

from pydantic import AwareDatetime, Field

from frontdesk_events.base import Model
from frontdesk_events.errors import Named

TimeRange = Literal["MORNING", "AFTERNOON"]


class TaskStatus(Named):
    ACTIVE = auto()
    SUSPENDED = auto()
    COMPLETED = auto()
    CANCELLED = auto()
    EXPIRED = auto()


class Constraints(Model):
    department_id: str | None = None
    department_name: str | None = None
    doctor_title: str | None = None
    doctor_name: str | None = None
    visit_date: date | None = None
    last_date: date | None = Field(None, description="With `visitDate`, a range of days.")
    time_range: TimeRange | None = None
    campus_id: str | None = None


class TaskSummary(Model):
    task_id: str
    task_type: str
    status: TaskStatus
    current_stage: str
    version: int


class TaskState(TaskSummary):
    constraints: Constraints = Constraints()
    missing_fields: tuple[str, ...] = ()
    patient_binding_id: str | None = None
    active_result_ref: str | None = None
    active_command_id: str | None = None
    lock_id: str | None = None
    lock_expires_at: AwareDatetime | None = None
    appointment_id: str | None = None

    @property
    def is_open(self) -> bool:
        return self.status in (TaskStatus.ACTIVE, TaskStatus.SUSPENDED)

    def summary(self) -> TaskSummary:
        return TaskSummary(**{name: getattr(self, name) for name in TaskSummary.model_fields})

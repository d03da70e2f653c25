"""CloudEvents 1.0 for other hospital systems. They hold ids, never labels or free text."""

from typing import Literal

from pydantic import AwareDatetime

from frontdesk_events import topics
from frontdesk_events.base import Event, Model
from frontdesk_events.commands import CommandStatus, CommandType
from frontdesk_events.errors import Reason
from frontdesk_events.replies import NoticeKind


class CloudEvent(Event):
    CONTENT_TYPE = "application/cloudevents+json"

    specversion: Literal["1.0"] = "1.0"
    id: str
    source: str
    type: str
    subject: str
    time: AwareDatetime
    datacontenttype: Literal["application/json"] = "application/json"
    tenant: str


class CommandEventData(Model):
    command_id: str
    command_version: int
    command_type: CommandType
    status: CommandStatus
    reason: Reason | None
    patient_binding_id: str
    slot_id: str
    hold_id: str | None
    appointment_id: str | None
    previous_appointment_id: str | None
    department_id: str
    department: str
    doctor_id: str
    doctor: str
    visit_time: AwareDatetime
    fee_yuan: str | None


class PublicCommandEvent(CloudEvent):
    URGENT = False

    data: CommandEventData

    @property
    def topic(self) -> str:
        return topics.command_events(self.tenant)

    @property
    def key(self) -> str:
        return self.data.patient_binding_id


class NoticeData(Model):
    kind: NoticeKind
    project: str
    partner: str
    user: str
    patient_binding_id: str | None
    command_id: str | None
    note_id: str | None


class PublicNotice(CloudEvent):
    data: NoticeData

    @property
    def topic(self) -> str:
        return topics.notices(self.tenant)

    @property
    def key(self) -> str:
        return self.data.user

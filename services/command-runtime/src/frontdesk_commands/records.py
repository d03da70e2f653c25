"""What each step leaves behind: an audit row and, for a transition, a public event."""

import hashlib
from datetime import datetime

from frontdesk_commands.command import Command, Step
from frontdesk_events.base import Model
from frontdesk_events.commands import CommandRecord, CommandStatus, CommandType
from frontdesk_events.public import CommandEventData, PublicCommandEvent


class AuditEntry(Model):
    audit_id: str
    command_id: str
    revision: int
    tenant: str
    command_type: str
    command_version: int
    event_type: str
    reason: str | None
    actor_type: str
    actor_id: str | None
    request_digest: str
    result_digest: str | None
    tool_call_id: str | None
    trace_id: str
    occurred_at: datetime


def audit_entries(command: Command, trace_id: str) -> list[AuditEntry]:
    request_digest = _digest(command.write.model_dump_json())
    result = f"{command.status} {command.hospital_ref} {command.reason} {command.grounds}"
    return [
        AuditEntry(
            **vars(step),
            audit_id=f"{command.command_id}:{step.revision}",
            command_id=command.command_id,
            tenant=command.owner.tenant,
            command_type=command.command_type,
            request_digest=request_digest,
            result_digest=_digest(result) if step.status in _ANSWERS else None,
            tool_call_id=command.attempt_id if step.status in _OF_THE_CALL else None,
            trace_id=trace_id,
        )
        for step in command.unrecorded
    ]


def public_event(command: Command, step: Step, status: CommandStatus) -> PublicCommandEvent:
    """The same whenever it is made, so that publishing again repeats the same id and data."""
    slot, tenant = command.slot, command.owner.tenant
    made = command.hospital_ref if status is CommandStatus.SUCCEEDED else None
    is_lock = command.command_type is CommandType.LOCK_APPOINTMENT_SLOT
    cancels = command.command_type is CommandType.CANCEL_APPOINTMENT
    appointment = made if command.policy.makes_appointment else None
    return PublicCommandEvent(
        id=f"{command.command_id}:{step.command_version}",
        source=f"/frontdesk/{tenant}",
        type=f"frontdesk.command.{status.lower()}",
        subject=command.command_id,
        time=step.occurred_at,
        tenant=tenant,
        data=CommandEventData(
            command_id=command.command_id,
            command_version=step.command_version,
            command_type=command.command_type,
            status=status,
            reason=step.reason,
            patient_binding_id=command.patient_binding_id,
            slot_id=slot.slot_id,
            hold_id=made if is_lock else command.lock_id,
            appointment_id=command.appointment_id if cancels else appointment,
            previous_appointment_id=None if cancels else command.appointment_id,
            department_id=slot.department_id,
            department=slot.department,
            doctor_id=slot.doctor.doctor_id,
            doctor=slot.doctor.name,
            visit_time=slot.starts_at,
            fee_yuan=slot.fee_yuan,
        ),
    )


def for_gateway(command: Command) -> CommandRecord:
    return CommandRecord(**vars(command), command=command.view)


_ANSWERS = (CommandStatus.SUCCEEDED, CommandStatus.FAILED, CommandStatus.UNKNOWN)
_OF_THE_CALL = (CommandStatus.EXECUTING, *_ANSWERS)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()

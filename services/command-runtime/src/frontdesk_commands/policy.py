"""The fixed rules. No terminal, model or tenant setting reaches this table."""

from dataclasses import dataclass
from types import MappingProxyType

from frontdesk_events.commands import CommandStatus as Status
from frontdesk_events.commands import CommandType, RiskLevel
from frontdesk_hospital.writes import Operation


@dataclass(frozen=True, slots=True)
class Policy:
    risk: RiskLevel
    operation: Operation
    makes_appointment: bool = False


POLICY = MappingProxyType(
    {
        CommandType.LOCK_APPOINTMENT_SLOT: Policy("L1", "hold"),
        CommandType.RELEASE_APPOINTMENT_SLOT: Policy("L1", "release"),
        CommandType.REGISTER_APPOINTMENT: Policy("L2", "book", makes_appointment=True),
        CommandType.CANCEL_APPOINTMENT: Policy("L2", "cancel"),
        CommandType.RESCHEDULE_APPOINTMENT: Policy("L2", "reschedule", makes_appointment=True),
        CommandType.REQUEST_EXTRA_SLOT: Policy("L3", "extra", makes_appointment=True),
    }
)

# The way to the hospital for each risk level. A command passes every gate, in order.
GATES: dict[RiskLevel, tuple[Status, ...]] = {
    "L1": (Status.PREPARED, Status.EXECUTING),
    "L2": (Status.PREPARED, Status.AWAITING_CONFIRMATION, Status.EXECUTING),
    "L3": (
        Status.PREPARED,
        Status.AWAITING_CONFIRMATION,
        Status.AWAITING_APPROVAL,
        Status.EXECUTING,
    ),
}

# Every other move. None leads back to EXECUTING, so a write is never sent twice.
EXITS: dict[Status, frozenset[Status]] = {
    Status.PREPARED: frozenset({Status.EXPIRED}),
    Status.AWAITING_CONFIRMATION: frozenset({Status.REJECTED, Status.EXPIRED}),
    Status.AWAITING_APPROVAL: frozenset({Status.REJECTED, Status.EXPIRED}),
    Status.EXECUTING: frozenset({Status.SUCCEEDED, Status.FAILED, Status.UNKNOWN}),
    Status.UNKNOWN: frozenset({Status.SUCCEEDED, Status.FAILED}),
}

"""What is stored about one conversation: its tasks, its latest list and its visits."""

from enum import auto

from pydantic import AwareDatetime, Field

from frontdesk_events import topics
from frontdesk_events.base import ConversationEvent, Language, Model
from frontdesk_events.commands import CommandStatus, CommandType, CommandView
from frontdesk_events.errors import Named
from frontdesk_events.identity import Owner
from frontdesk_events.tasks import TaskState, TaskStatus
from frontdesk_events.visits import Appointment, Slot
from frontdesk_events.waitlist import Wish
from frontdesk_registration.domain.snapshots import Candidate, Listing
from frontdesk_registration.domain.wanted import Wanted

ROUTE = "registration"


class TaskType(Named):
    REGISTRATION = auto()
    RESCHEDULING = auto()
    CANCELLATION = auto()
    APPOINTMENT_REVIEW = auto()


class Stage(Named):
    DEPARTMENT_SELECTION = auto()
    PATIENT_SELECTION = auto()
    DATE_SELECTION = auto()
    APPOINTMENT_SELECTION = auto()
    CANDIDATE_SELECTION = auto()
    AWAITING_CONFIRMATION = auto()
    AWAITING_APPROVAL = auto()
    AWAITING_OUTCOME = auto()
    DONE = auto()


class AfterReport(Named):
    """What to do when command-runtime has answered."""

    SHOW_SUMMARY = auto()
    SEARCH = auto()
    SELECT = auto()
    GIVE_UP = auto()


class PendingReport(Model):
    turn_id: str
    then: AfterReport


_ABOUT_VISITS = (TaskType.APPOINTMENT_REVIEW, TaskType.RESCHEDULING)
_MISSING: dict[Stage, tuple[str, ...]] = {
    Stage.DEPARTMENT_SELECTION: ("departmentId",),
    Stage.PATIENT_SELECTION: ("patientBindingId",),
    Stage.DATE_SELECTION: ("visitDate",),
    Stage.APPOINTMENT_SELECTION: ("appointmentId",),
    Stage.CANDIDATE_SELECTION: ("candidateId",),
}


def is_booking(command: CommandView) -> bool:
    """Whether the command has made an appointment."""
    is_done = command.status is CommandStatus.SUCCEEDED
    return (
        is_done
        and command.command_type is not CommandType.CANCEL_APPOINTMENT
        and not is_join(command)
    )


def is_join(command: CommandView | None) -> bool:
    return command is not None and command.command_type is CommandType.JOIN_WAITLIST


def is_undecided(command: CommandView) -> bool:
    """Whether the command is confirmed, and staff or the hospital have yet to answer."""
    return command.status is CommandStatus.AWAITING_APPROVAL or command.status.is_in_flight


class Task(Model):
    task_id: str
    task_type: TaskType
    status: TaskStatus = TaskStatus.ACTIVE
    stage: Stage = Stage.DEPARTMENT_SELECTION
    version: int = 0
    told_version: int = Field(0, description="The last version that the terminal was sent.")
    turn_id: str = Field(description="The turn that last dealt with it.")
    touched_at: AwareDatetime
    wanted: Wanted = Wanted()
    browsing: Wanted | None = Field(None, description="A search made while a summary is open.")
    offset: int = Field(0, description="How many options come before the page shown.")
    picks_days: bool = Field(False, description="The day was tapped, so the others stay in view.")
    patient_id: str | None = None
    patient_among: tuple[str, ...] = Field((), description="Those whom the words may mean.")
    for_stranger: bool = Field(False, description="The person named is not in the token.")
    appointment: Candidate | None = Field(None, description="The appointment to cancel or move.")
    source: Wanted = Field(Wanted(), description="Describes the appointment to move.")
    in_view: str | None = Field(None, description="The appointment that 这个 would mean.")
    replaces: str | None = Field(None, description="An appointment to offer to cancel afterwards.")
    for_all: bool = Field(False, description="Every appointment that fits is meant.")
    remaining: tuple[str, ...] = Field((), description="Those, by id.")
    target: Wanted = Field(Wanted(), description="Where each of them is to be moved.")
    slot: Slot | None = Field(None, description="The chosen slot.")
    full_slot: Slot | None = Field(None, description="Where an extra place could be asked for.")
    wish: Wish | None = Field(None, description="What the latest search could wait for.")
    wants_to_wait: bool = Field(False, description="Asked to, before a search found it full.")
    command: CommandView | None = Field(None, description="The latest command with a summary.")
    pending: PendingReport | None = None

    @property
    def is_open(self) -> bool:
        return self.status in (TaskStatus.ACTIVE, TaskStatus.SUSPENDED)

    @property
    def summary(self) -> CommandView | None:
        """The command that the patient could confirm now."""
        return self.command if self.is_open and self.stage is Stage.AWAITING_CONFIRMATION else None

    @property
    def has_lapsed(self) -> bool:
        return self.command is not None and self.command.status is CommandStatus.EXPIRED

    @property
    def was_called_off(self) -> bool:
        """Booked, and then cancelled or changed by the hospital."""
        return self.status is TaskStatus.COMPLETED and self.seeks_slot and self.command is None

    @property
    def is_submitted(self) -> bool:
        """Confirmed, and now up to staff or the hospital."""
        return self.stage in (Stage.AWAITING_APPROVAL, Stage.AWAITING_OUTCOME)

    @property
    def seeks_slot(self) -> bool:
        if self.task_type is TaskType.RESCHEDULING:
            return self.appointment is not None
        return self.task_type is TaskType.REGISTRATION

    @property
    def choosing_stage(self) -> Stage:
        return Stage.CANDIDATE_SELECTION if self.seeks_slot else Stage.APPOINTMENT_SELECTION

    def state(self, listing: Listing | None) -> TaskState:
        command, summary = self.command, self.summary
        held = summary if summary and summary.lock_id else None
        is_live = summary is not None or self.is_submitted
        made = (
            command.hospital_ref if command and command.status is CommandStatus.SUCCEEDED else None
        )
        is_listed = self.is_open and listing is not None and listing.task_id == self.task_id
        missing = _MISSING.get(self.stage, ()) if self.is_open else ()
        if self.stage is Stage.CANDIDATE_SELECTION and not (
            self.wanted.first or self.wanted.any_day
        ):
            missing = ("visitDate", *missing)
        return TaskState(
            task_id=self.task_id,
            task_type=self.task_type,
            status=self.status,
            current_stage=self.stage,
            version=self.version,
            constraints=self.wanted.constraints(),
            missing_fields=missing,
            patient_binding_id=self.patient_id,
            active_result_ref=listing.result_ref if listing and is_listed else None,
            active_command_id=command.command_id if command and is_live else None,
            lock_id=held.lock_id if held else None,
            lock_expires_at=held.expires_at if held else None,
            appointment_id=made or (self.appointment.candidate_id if self.appointment else None),
        )


class Visit(Model):
    """A booking made in this conversation, stored so that each notice about it is sent once."""

    command_id: str
    appointment_id: str | None
    slot_id: str
    patient_id: str
    patient_label: str
    starts_at: AwareDatetime
    booking_number: str | None = None
    booked_at: AwareDatetime | None = None
    changed: bool = False

    @classmethod
    def of(cls, command: CommandView) -> "Visit":
        return cls(
            command_id=command.command_id,
            appointment_id=command.hospital_ref,
            slot_id=command.slot_id,
            patient_id=command.patient_binding_id,
            patient_label=command.summary.patient,
            starts_at=command.summary.visit_time,
            booking_number=command.ticket.booking_number if command.ticket else None,
        )

    def stands_as(self, appointment: Appointment) -> bool:
        """Whether the hospital's record is this visit, unchanged."""
        slot = appointment.slot
        return (
            appointment.status == "BOOKED"
            and appointment.patient_binding_id == self.patient_id
            and appointment.appointment_id == (self.appointment_id or appointment.appointment_id)
            and (slot.slot_id, slot.starts_at) == (self.slot_id, self.starts_at)
        )


class VisitDue(ConversationEvent):
    TOPIC = topics.REGISTRATION

    command_id: str


class Dialogue(Model):
    conversation_id: str
    owner: Owner
    language: Language
    closed: bool = False
    tasks: tuple[Task, ...] = Field((), description="In the order of their last change.")
    listing: Listing | None = Field(None, description="Only the latest list can be chosen from.")
    untold: tuple[CommandView, ...] = Field((), description="Ended commands for the next reply.")
    visits: tuple[Visit, ...] = ()
    doctor_in_view: str | None = Field(None, description="Whom the last reply described.")
    last_failure: CommandView | None = Field(
        None, description="The latest command that was confirmed and did not succeed."
    )

    @property
    def undecided(self) -> list[CommandView]:
        return [task.command for task in self.tasks if task.command and is_undecided(task.command)]

    @property
    def active(self) -> Task | None:
        return next((task for task in self.tasks if task.status is TaskStatus.ACTIVE), None)

    @property
    def suspended(self) -> list[Task]:
        return [task for task in self.tasks if task.status is TaskStatus.SUSPENDED]

    @property
    def awaits_confirmation(self) -> bool:
        return (task := self.active) is not None and task.summary is not None

    @property
    def needs_answer(self) -> bool:
        """Whether a booking, move or cancellation waits for the patient."""
        task = self.active
        return bool(
            task and task.task_type is not TaskType.APPOINTMENT_REVIEW and not task.is_submitted
        )

    @property
    def latest(self) -> Task | None:
        return self.active or (self.tasks[-1] if self.tasks else None)

    @property
    def is_choosing_slot(self) -> bool:
        return (task := self.active) is not None and task.seeks_slot and not task.is_submitted

    @property
    def bookings(self) -> list[CommandView]:
        return [task.command for task in self.tasks if task.command and is_booking(task.command)]

    @property
    def latest_booking(self) -> CommandView | None:
        """The booking that the latest task made or, if it is a review, has selected."""
        if (task := self.latest) is None:
            return None
        if task.task_type is TaskType.APPOINTMENT_REVIEW and task.appointment:
            selected = task.appointment.candidate_id
            return next((each for each in self.bookings if each.hospital_ref == selected), None)
        return task.command if task.command and is_booking(task.command) else None

    @property
    def booking_to_correct(self) -> CommandView | None:
        """A look at the visits, or a move that was given up, leaves a lone booking in mind."""
        task = self.latest
        if self.latest_booking or task is None or task.task_type not in _ABOUT_VISITS:
            return self.latest_booking
        if len(made := self.bookings) != 1:
            return None
        is_other = task.appointment and task.appointment.candidate_id != made[0].hospital_ref
        return None if is_other else made[0]

    @property
    def command_in_view(self) -> CommandView | None:
        """The summary, request or booking that a question such as 多少钱 is about."""
        task = self.latest
        return task.command if task and (task.summary or task.is_submitted) else self.latest_booking

    @property
    def has_booking_in_view(self) -> bool:
        """Whether the latest task lists appointments, or made one."""
        if task := self.active:
            return task.task_type is TaskType.APPOINTMENT_REVIEW
        return self.command_in_view is not None

    def task(self, task_id: str) -> Task | None:
        return next((task for task in self.tasks if task.task_id == task_id), None)

    def task_of(self, command_id: str) -> Task | None:
        return next(
            (t for t in self.tasks if t.command and t.command.command_id == command_id), None
        )

    def visit(self, command_id: str) -> Visit | None:
        return next((visit for visit in self.visits if visit.command_id == command_id), None)

"""Start a booking, or change its constraints or its patient."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

from frontdesk_events.errors import ErrorCode
from frontdesk_events.visits import Slot
from frontdesk_language.people import Person
from frontdesk_registration.domain import screens, tasks
from frontdesk_registration.domain.dialogue import AfterReport, Stage, Task, TaskType
from frontdesk_registration.domain.refine import refine, relative_to
from frontdesk_registration.domain.requests import withdraw
from frontdesk_registration.domain.results import DialogueResult
from frontdesk_registration.domain.snapshots import Candidate
from frontdesk_registration.domain.state import TurnState
from frontdesk_registration.domain.use_cases.find_slots import ask_for_day
from frontdesk_registration.domain.use_cases.list_appointments import filter_appointments
from frontdesk_registration.domain.visit_checks import mention_booked
from frontdesk_registration.domain.wanted import Wanted
from frontdesk_registration.understanding import Cue, Reading, Relation


def start_booking(
    state: TurnState, reading: Reading, *, wants_to_wait: bool = False
) -> DialogueResult:
    said, before = reading.constraints, state.dialogue.latest
    if reading.source.first and not said.when:
        # Its only day was read as that of a visit to leave, and there is no such visit.
        reading = replace(reading, unread_time=True)
    is_another = Cue.SECOND_TASK in reading.cues
    wanted = Wanted()
    names_clinic = said.department or said.doctors or reading.suggested_departments
    # 给孙子也挂一个 keeps the previous constraints, and so does 那后天呢 once the task has ended.
    builds_on_it = (
        reading.who or said.relations or (said.stated and (said.when.first or not is_another))
    )
    is_rebooking = before is not None and before.was_called_off and not names_clinic
    if before and before.seeks_slot and (builds_on_it or is_rebooking) and not names_clinic:
        wanted = before.wanted.but(closed_days=())
    booked = state.dialogue.booking_to_correct
    corrects = bool(reading.cues & {Cue.TO, Cue.CORRECTION}) and not is_another
    patient_id = before.patient_id if before and is_rebooking else None
    replaces = None
    if booked and corrects:
        # 挂错科了，应该是骨科 is for the same patient and day.
        day = booked.summary.visit_time.astimezone(state.now.tzinfo).date()
        wanted = wanted if wanted.first else wanted.but(first=day, last=day)
        patient_id, replaces = booked.patient_binding_id, booked.hospital_ref
    state = tasks.start(
        state,
        TaskType.REGISTRATION,
        wanted=wanted,
        patient_id=patient_id,
        replaces=replaces,
        wants_to_wait=wants_to_wait,
    )
    search = partial(change_search, reading=reading, earlier=before.slot if before else None)
    may_mean_instead = corrects or (reading.who and not is_another)
    return mention_booked(state, search) if booked and may_mean_instead else search(state)


def change_search(
    state: TurnState, reading: Reading, earlier: Slot | None = None
) -> DialogueResult:
    """Apply a sentence to the active task. At a summary, a real change voids the command."""
    task, problem = state.active, reading.constraints.when.problem
    named = patients_named(state, reading.who)
    is_other_patient = reading.who is not None and named != [task.patient_id]
    if task.task_type is TaskType.RESCHEDULING:
        is_elsewhere = reading.constraints.department not in (None, task.wanted.department)
        is_other_visit = task.appointment and not _was_on(task.appointment, reading)
        if task.patient_id not in named or is_elsewhere or is_other_visit:
            return filter_appointments(state, reading)
        is_other_patient = False
    state = state.name_unmet(reading)
    if problem:
        state = state.fail(ErrorCode.INVALID_DATE, f"date_{problem}")
        if task.summary:
            return screens.show_current(state)
    state, wanted = _resolve(state, refine(task.wanted, reading), earlier)
    clinics = reading.constraints.clinics_of_doctor
    is_elsewhere = bool(clinics) and wanted.department not in (None, *clinics)
    if is_elsewhere and not reading.constraints.department and task.appointment is None:
        # A doctor who is named in full is followed to their own clinic.
        wanted = wanted.but(department=None, department_id=None, closed_days=())
    if reading.unknown_department and task.task_type is TaskType.REGISTRATION:
        state = state.remark("no_such_department")
        wanted = wanted.but(department=None, department_id=None)
    if is_other_patient:
        state = _change_patient(state, named)
        if task.patient_id:
            wanted = wanted.but(closed_days=())
    elif task.summary and _held_slot_fits(task, wanted, reading):
        return screens.show_current(state)
    elif task.summary and wanted.department and _only_looks(reading):
        return screens.read_page(state.update(task, browsing=wanted), offset=0)
    state = state.update(task, wanted=wanted)
    if task.summary:
        return withdraw(state, task, AfterReport.SEARCH)
    if problem:
        state = state.update(task, stage=Stage.DATE_SELECTION, full_slot=None, wish=None)
        return ask_for_day(state, state.words("which_day"))
    return screens.search_again(state)


def patients_named(state: TurnState, who: Person | None) -> list[str]:
    """Those of the token's patients who may be meant: all of them, if nobody is named."""
    patients = state.turn.patients
    if who is None or (who.is_self and not who.labels):
        return [patient.id for patient in patients]
    return [patients[index].id for index in who.labels]


def _resolve(state: TurnState, wanted: Wanted, earlier: Slot | None) -> tuple[TurnState, Wanted]:
    """Work out 后一天 and the like from the slot held, the visit moved, or the day listed."""
    task = state.active
    if not (wanted.relations or wanted.shift_minutes):
        return state, wanted
    moved = task.appointment.slot if task.appointment else None
    asked_about = state.dialogue.doctor_in_view
    if Relation.SAME_DOCTOR in wanted.relations and asked_about:
        wanted = _without(wanted, Relation.SAME_DOCTOR).but(doctors=(asked_about,), titles=())
        if not moved:
            wanted = wanted.but(department=None, department_id=None, among=None, suggested=())
    slot = task.slot if task.summary else moved or earlier
    if Relation.LAST_DOCTOR in wanted.relations and not moved and (task.summary or not slot):
        wanted = _without(wanted, Relation.LAST_DOCTOR).but(last_doctor=True)
    if slot:
        return state, relative_to(wanted, slot)
    if Relation.SAME_DOCTOR in wanted.relations:
        # One doctor in the list is the one meant. With none in view it is the last one seen.
        wanted = _without(wanted, Relation.SAME_DOCTOR)
        if len(listed := doctors_listed(state)) == 1:
            wanted = wanted.but(doctors=listed)
        elif listed:
            state = state.remark("nothing_in_view")
        else:
            wanted = wanted.but(last_doctor=True)
    if not (wanted.relations or wanted.shift_minutes):
        return state, wanted
    rest = wanted.but(relations=(), shift_minutes=0)
    if wanted.first and wanted.shift_minutes and not wanted.shift_minutes % (24 * 60):
        day = max(state.now.date(), wanted.first + timedelta(minutes=wanted.shift_minutes))
        return state, rest.but(first=day, last=day, only_days=())
    is_order = wanted.relations and set(wanted.relations) <= {Relation.LATER, Relation.EARLIER}
    return state if is_order else state.remark("nothing_in_view"), rest


def doctors_listed(state: TurnState) -> tuple[str, ...]:
    task = state.dialogue.active
    snapshot = state.list_of(task) if task else None
    slots = (each.slot for each in snapshot.candidates if each.slot) if snapshot else ()
    return tuple(dict.fromkeys(slot.doctor.name for slot in slots))


def _without(wanted: Wanted, relation: Relation) -> Wanted:
    return wanted.but(relations=tuple(each for each in wanted.relations if each is not relation))


def _was_on(appointment: Candidate, reading: Reading) -> bool:
    """Whether 周二的改到周四 can mean this appointment. 周二不行 only rules a day out."""
    day = reading.source.first
    if day is None or day in reading.constraints.when.closed_days or appointment.slot is None:
        return True
    return appointment.slot.starts_at.date() == day


def _only_looks(reading: Reading) -> bool:
    """下午有号吗 and 太贵了 ask what else there is, where 改成下午 gives the held slot up."""
    said = reading.constraints
    objects = (reading.choice and reading.choice.preference) or said.relations
    is_vague = objects and not (said.when or said.department)
    return bool(is_vague or (Cue.ASKS in reading.cues and Cue.TO not in reading.cues))


def _change_patient(state: TurnState, named: list[str]) -> TurnState:
    """Unless exactly one patient is named, the task is left without one and the desk asks."""
    task, patient_id = state.active, named[0] if len(named) == 1 else None
    if (patient := state.patient(patient_id)) and len(state.turn.patients) > 1:
        state = state.remark("booking_for", patient=patient.label)
    elif len(named) > 1 and task.stage is Stage.PATIENT_SELECTION:
        state = state.remark("which_of_them")
    return state.update(
        task, patient_id=patient_id, patient_among=tuple(named), for_stranger=not named
    )


def _held_slot_fits(task: Task, wanted: Wanted, reading: Reading) -> bool:
    """Whether the held slot already meets what was said, as with 是明天上午吧."""
    slot, said = task.slot, reading.constraints
    if slot is None or wanted.department_id != task.wanted.department_id:
        return False
    wants_other = (
        wanted.last_doctor or said.earliest or (reading.choice and reading.choice.preference)
    )
    is_on_time = said.when.clock in (None, slot.starts_at.time())
    return is_on_time and not (wants_other or wanted.misses(slot) or wanted.rules_out(slot))

"""Finding a slot: asking for what is missing, then offering what the hospital has."""

from frontdesk_events.errors import ErrorCode
from frontdesk_hospital.reads import Department
from frontdesk_registration.catalogue import Catalogue
from frontdesk_registration.dialogue import Stage, TaskType
from frontdesk_registration.search import Found, Query
from frontdesk_registration.snapshots import Candidate
from frontdesk_registration.steps import screens
from frontdesk_registration.steps.step import Answer, Lookup, TurnStep
from frontdesk_registration.wanted import Wanted


def query_or_question(step: TurnStep, catalogue: Catalogue) -> Query | Answer:
    task = step.active
    wanted = (task.browsing or task.wanted).from_today(step.now.date())
    departments = _possible_departments(step, wanted, catalogue)
    # Symptoms only suggest: even a single department is the patient's to choose.
    is_settled = len(departments) == 1 and bool(
        wanted.department or wanted.doctors or not wanted.suggested
    )
    if is_settled:
        wanted = _within(wanted, departments[0])
    else:
        wanted = wanted.but(department=None, department_id=None)
    task = step.update(task, **{"browsing" if task.browsing else "wanted": wanted})
    if not is_settled:
        listed = [Candidate(candidate_id=d.department_id, name=d.name) for d in departments]
        return screens.page_of(step, "DEPARTMENT_CANDIDATES", listed)

    if step.patient(task.patient_id) is None:
        if len(step.turn.patients) != 1 or task.for_stranger:
            return ask_who(step)
        task = step.update(task, patient_id=step.turn.patients[0].id)
    moved = task.appointment.slot if task.appointment else None
    return Query(
        department_id=departments[0].department_id,
        wanted=wanted,
        size=step.page_size,
        offset=task.offset,
        except_slot_id=moved.slot_id if moved else None,
    )


def ask_who(step: TurnStep) -> Answer:
    patients = [Candidate(candidate_id=patient.id) for patient in step.turn.patients]
    if not patients:
        step.fail(ErrorCode.NOT_ELIGIBLE, "no_patients")
        return screens.with_way_out(step, "", (), screens.drop_list(step))
    if step.active.for_stranger:
        step.remark("stranger")
    return screens.page_of(step, "PATIENT_CANDIDATES", patients)


def offer(step: TurnStep, query: Query, found: Found) -> Answer | Lookup:
    task, words = step.active, step.words
    if not found.candidates and query.offset:
        step.remark("no_more")
        return screens.look_again(step)
    if task.task_type is TaskType.REGISTRATION:
        lost = task.full_slot if step.error else None
        if step.has_extra_slots:
            task = step.update(task, full_slot=lost or found.full_slot)
    if found.gap and not query.offset:
        step.remarks.append(words.gap(found, query.wanted))
    if found.gap == "full" and task.full_slot and not query.offset:
        step.remark("extra_possible")
    clock, times = query.wanted.clock, [c.slot.starts_at.time() for c in found.candidates if c.slot]
    if clock and clock not in times and not (found.gap or query.offset):
        step.remark("not_at_that_time")
    if found.candidates:
        return screens.new_list(step, screens.SLOTS, found.candidates, found.unlisted)
    if not task.summary:
        task = step.update(task, stage=Stage.DATE_SELECTION)
    return ask_for_day(step, words("nothing_near"))


def ask_for_day(step: TurnStep, question: str) -> Answer:
    task = step.active
    actions = screens.extra_slot_action(step, task)
    if not task.summary:
        actions.append(screens.task_action(step, task, "RESUME_TASK", "do_earliest"))
    return screens.with_way_out(step, question, actions, screens.drop_list(step))


def ask_for_other_day(step: TurnStep) -> Answer:
    """An open summary stays open until the day is named."""
    task = step.active
    if task.summary:
        step.update(task, browsing=task.wanted)
    else:
        step.update(task, stage=Stage.DATE_SELECTION, full_slot=None)
    return ask_for_day(step, step.words("which_day"))


def take_earliest(step: TurnStep) -> Lookup:
    """Asked for a day, the patient leaves it open. If it was open already, so is all the rest."""
    wanted = step.active.wanted
    if wanted.first is None and wanted.any_day:
        wanted = Wanted(department=wanted.department, closed_days=wanted.closed_days)
    step.update(step.active, wanted=wanted.but(first=None, last=None, any_day=True))
    return screens.look_again(step)


def _possible_departments(step: TurnStep, wanted: Wanted, catalogue: Catalogue) -> list[Department]:
    of_doctors = catalogue.departments_of(wanted.doctors) if wanted.doctors else []
    if wanted.department:
        if named := catalogue.department(wanted.department):
            return [named]
        step.remark("no_department", department=step.words.name(wanted.department))
    suggested = [d for name in wanted.suggested if (d := catalogue.department(name))]
    if wanted.unknown_doctor:
        step.remark("no_doctor")
    both = [department for department in suggested if department in of_doctors]
    return both[:1] or suggested or of_doctors or list(catalogue.directory.departments)


def _within(wanted: Wanted, department: Department) -> Wanted:
    """张医生 means the Dr Zhang of this department, if it has one."""
    here = tuple(doctor.name for doctor in department.doctors if doctor.name in wanted.doctors)
    return wanted.but(
        department=department.name,
        department_id=department.department_id,
        suggested=(),
        doctors=here,
        unknown_doctor=wanted.unknown_doctor or (bool(wanted.doctors) and not here),
    )

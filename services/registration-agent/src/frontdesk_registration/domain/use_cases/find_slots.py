"""Ask for what a slot search lacks, then offer what the hospital has."""

from collections.abc import Sequence
from functools import partial

from frontdesk_events.errors import ErrorCode
from frontdesk_events.visits import Slot
from frontdesk_hospital.reads import Department
from frontdesk_registration.domain import screens
from frontdesk_registration.domain.catalogue import Catalogue
from frontdesk_registration.domain.dialogue import Stage, TaskType
from frontdesk_registration.domain.guests import ask_to_sign_in
from frontdesk_registration.domain.results import Answer, DialogueResult, PastVisitLookup
from frontdesk_registration.domain.search import Found, Query
from frontdesk_registration.domain.snapshots import Candidate
from frontdesk_registration.domain.state import TurnState
from frontdesk_registration.domain.use_cases.recall_doctor import recall_doctor
from frontdesk_registration.domain.waiting import ask_to_join, wish_for
from frontdesk_registration.domain.wanted import ANY_SEX, Wanted
from frontdesk_registration.understanding import PREMIUM, stated_kind

_MOST_ELSEWHERE = 2


def prepare_query(
    state: TurnState, catalogue: Catalogue
) -> tuple[TurnState, Query] | Answer | PastVisitLookup:
    """The active task's query, or the question for its missing department or patient."""
    task = state.active
    wanted = (task.browsing or task.wanted).from_today(state.now.date())
    if wanted.last_doctor and state.turn.guest:
        state = state.update(task, wanted=wanted.but(last_doctor=False))
        return ask_to_sign_in(state, "to_see_visits")
    if wanted.last_doctor and catalogue.directory.has_past_visits:
        if (known := _with_patient(state)) is None:
            return ask_for_patient(state)
        return PastVisitLookup(known, partial(recall_doctor, catalogue))
    if wanted.last_doctor:
        state, wanted = state.remark("doctors.no_history"), wanted.but(last_doctor=False)
    named = wanted.department and catalogue.department(wanted.department, wanted.department_id)
    if wanted.department and not named:
        state, wanted = _leave_open(state, wanted, catalogue)
    if wanted.unknown_doctor and not named:
        state = state.remark("no_doctor")
    departments = [named] if named else _possible_departments(wanted, catalogue)
    # Symptoms and loose names only suggest: even a single department is the patient's to choose.
    is_settled = len(departments) == 1 and bool(
        named or wanted.doctors or not (wanted.suggested or wanted.among)
    )
    if is_settled:
        state, wanted = _in_department(state, wanted, departments[0], catalogue)
    else:
        wanted = wanted.but(department=None, department_id=None, of_sex=())
    state = state.update(task, **{"browsing" if task.browsing else "wanted": wanted})
    if not is_settled:
        return _ask_for_department(state, wanted, departments, catalogue)
    if (known := _with_patient(state)) is None:
        return ask_for_patient(state)
    state = known
    if wanted.unread_time and not task.summary:
        asked = wanted.but(unread_time=False)
        state = state.update(task, wanted=asked, stage=Stage.DATE_SELECTION, full_slot=None)
        return screens.ask_without_list(state, state.words("which_time"))
    moved = task.appointment.slot if task.appointment else None
    return state, Query(
        department_id=departments[0].department_id,
        wanted=wanted,
        size=state.page_size,
        offset=task.offset,
        except_slot_id=moved.slot_id if moved else None,
    )


def name_unmet_by(
    state: TurnState, query: Query, slots: Sequence[Slot], catalogue: Catalogue
) -> TurnState:
    """Say what these slots cannot show, and where evening clinics are if they have none."""
    wanted, words = query.wanted, state.words
    if query.offset:
        return state
    if PREMIUM in (wanted.kind, *wanted.refused) and slots and not any(map(stated_kind, slots)):
        state = state.remark("unknowable", words=words("quote", text=words(f"kind.{PREMIUM}")))
    others = [
        each for each in catalogue.clinics.for_evenings if each.department_id != query.department_id
    ]
    if wanted.is_for_evening and others and all("timeRange" in wanted.misses(s) for s in slots):
        names = words.series([words.name(each.name) for each in others[: state.page_size]])
        state = state.remark("evening.elsewhere", clinics=names)
    return state


def offer_slots(state: TurnState, query: Query, found: Found) -> DialogueResult:
    task, words = state.active, state.words
    if not found.candidates and query.offset:
        return screens.search_again(state.remark("no_more"))
    if task.task_type is TaskType.REGISTRATION and state.has_extra_slots:
        just_filled = task.full_slot if state.error else None
        state = state.update(task, full_slot=just_filled or found.full_slot)
    if task.task_type is TaskType.REGISTRATION and state.limits.waitlist_entries:
        state = state.update(task, wish=wish_for(query, found, state.now))
    if task.wants_to_wait and state.active.wish and not (state.is_question or state.error):
        return ask_to_join(state)
    if task.wants_to_wait:
        state = _without_waiting(state, query, found)
    if found.gap and not query.offset:
        state = state.say(words.gap(found, query.wanted))
    if found.gap == "full" and state.active.full_slot and not query.offset:
        state = state.remark("extra_possible")
    if state.active.wish and not query.offset:
        state = state.remark("waitlist.possible")
    if found.candidates:
        return screens.new_list(state, screens.SLOTS, found.candidates, found.unlisted)
    if not task.summary:
        state = state.update(task, stage=Stage.DATE_SELECTION)
    return ask_for_day(state, words("nothing_near"))


def ask_for_patient(state: TurnState) -> Answer:
    patients = [Candidate(candidate_id=patient.id) for patient in state.patients_meant()]
    if not patients:
        return screens.ask_without_list(state.fail(ErrorCode.NOT_ELIGIBLE, "no_patients"), "")
    if state.active.for_stranger:
        state = state.remark("stranger")
    return screens.new_page(state, "PATIENT_CANDIDATES", patients)


def ask_for_day(state: TurnState, question: str) -> Answer:
    task = state.active
    actions = screens.no_place_actions(state, task)
    if not task.summary:
        actions.append(screens.task_action(state, task, "RESUME_TASK", "do_earliest"))
    return screens.ask_without_list(state, question, actions)


def ask_for_other_day(state: TurnState) -> Answer:
    """An open summary stays open until the day is named."""
    task = state.active
    if task.summary:
        state = state.update(task, browsing=task.wanted)
    else:
        state = state.update(task, stage=Stage.DATE_SELECTION, full_slot=None, wish=None)
    return ask_for_day(state, state.words("which_day"))


def search_earliest(state: TurnState) -> DialogueResult:
    """Search on any day. If that was tried already, keep only the department."""
    wanted = state.active.wanted
    if wanted.first is None and wanted.any_day:
        wanted = Wanted(department=wanted.department, closed_days=wanted.closed_days)
    wanted = wanted.but(first=None, last=None, only_days=(), any_day=True)
    return screens.search_again(state.update(state.active, wanted=wanted))


def _without_waiting(state: TurnState, query: Query, found: Found) -> TurnState:
    """The wish to wait lasts only until a day is named."""
    if not found.gap:
        state = state.remark("waitlist.has_places")
    if not (found.gap or query.wanted.first):
        return state.remark("waitlist.or_name_day")
    if found.gap and not state.active.wish:
        state = state.remark("waitlist.needless")
    return state.update(state.active, wants_to_wait=False)


def _with_patient(state: TurnState) -> TurnState | None:
    """None if the patient has to be asked for."""
    task = state.active
    if state.patient(task.patient_id) or state.turn.guest:
        return state
    if len(state.turn.patients) != 1 or task.for_stranger:
        return None
    return state.update(task, patient_id=state.turn.patients[0].id)


def _ask_for_department(
    state: TurnState, wanted: Wanted, departments: list[Department], catalogue: Catalogue
) -> Answer:
    doctors = set(wanted.doctors)
    if tuple(departments) != catalogue.directory.departments or doctors:
        listed = [_candidate(each, doctors) for each in departments]
    elif wanted.is_for_evening and catalogue.clinics.for_evenings:
        state = state.remark("evening.these")
        listed = [_candidate(each, doctors) for each in catalogue.clinics.for_evenings]
    else:
        listed = [Candidate(candidate_id=i, name=n) for i, n in catalogue.overview().items()]
    return screens.new_page(state, "DEPARTMENT_CANDIDATES", listed)


def _candidate(department: Department, asked_for: set[str]) -> Candidate:
    doctors = tuple(each.in_brief() for each in department.doctors if each.name in asked_for)
    return Candidate(candidate_id=department.department_id, name=department.name, doctors=doctors)


def _leave_open(state: TurnState, wanted: Wanted, catalogue: Catalogue) -> tuple[TurnState, Wanted]:
    """For a name that is no single department: keep it to ask by, or say that none fits."""
    name = wanted.department_id if catalogue.is_group(wanted.department_id) else wanted.department
    if name and catalogue.fitting(name):
        return state, wanted.but(among=name, suggested=())
    state = state.remark("no_department", department=state.words.name(wanted.department))
    return state, wanted.but(among=None)


def _possible_departments(wanted: Wanted, catalogue: Catalogue) -> list[Department]:
    of_doctors = catalogue.departments_of(wanted.doctors) if wanted.doctors else []
    suggested = [d for name in wanted.suggested for d in catalogue.fitting(name)[:1]]
    fitting = list(dict.fromkeys(suggested)) or catalogue.fitting(wanted.among or "")
    both = [department for department in fitting if department in of_doctors]
    if suggested and len(wanted.doctors) == 1:
        both = both[:1]
    # A doctor who works elsewhere is still offered, before the clinics that were asked for.
    either = [*of_doctors[:_MOST_ELSEWHERE], *fitting] if fitting else of_doctors
    return both or either or list(catalogue.directory.departments)


def _in_department(
    state: TurnState, wanted: Wanted, department: Department, catalogue: Catalogue
) -> tuple[TurnState, Wanted]:
    """张医生 means the Dr Zhang of this department, if it has one."""
    here = tuple(doctor.name for doctor in department.doctors if doctor.name in wanted.doctors)
    elsewhere = [] if here else catalogue.staff.called(wanted.doctors)
    if 0 < len(elsewhere) <= _MOST_ELSEWHERE:
        posts = state.words.series([state.words.post(each) for each in elsewhere])
        state = state.remark("doctors.elsewhere", doctors=posts)
    if wanted.sex and not any(doctor.sex for doctor in department.doctors):
        quoted = state.words("quote", text=state.words(f"sex.{wanted.sex}"))
        state, wanted = state.remark("unknowable", words=quoted), wanted.but(**ANY_SEX)
    return state, wanted.but(
        of_sex=tuple(d.name for d in department.doctors if wanted.sex and d.sex == wanted.sex),
        department=department.name,
        department_id=department.department_id,
        among=None,
        suggested=(),
        doctors=here,
        unknown_doctor=wanted.unknown_doctor or (bool(wanted.doctors) and not here),
    )

"""The arguments of one act. The router has read its kind and mood."""

from bisect import bisect_left
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from typing import TypeVar

from frontdesk_events.acts import Act
from frontdesk_language import answers
from frontdesk_language.answers import Answer, plain_answer
from frontdesk_language.clauses import clauses
from frontdesk_language.people import Person
from frontdesk_language.phrases import Found
from frontdesk_language.times.visit import Mention

from .checked_act import checked
from .choice import Choice, read_choice
from .clinics import PAEDIATRICS
from .constraints import Constraints, read_constraints
from .leftovers import (
    hints_at_time,
    names_stranger,
    names_unknown_department,
    subjects,
    unread_runs,
    unread_wishes,
)
from .places import indexes
from .sentence import CHANGES, Names, Sentence
from .source import department_to_leave, times_to_cancel, times_to_leave
from .terms import Cue, Field, Relation, Topic, Value, Word
from .triage import Complaint
from .vocabulary import Vocabulary, load
from .when import When, is_refused, read_when

T = TypeVar("T")

_ABOUT_A_VISIT = ("cancel", "cancel_visit", "list_visits", "undo")
_NO_NAMES = Names()


@dataclass(frozen=True, slots=True)
class Reading:
    act: Act
    names: Names = field(compare=False)
    answer: Answer | None
    """A plain yes or no to what was asked. Nothing else confirms a summary."""
    accepts_offer: bool
    """A yes that is enough for an offer that writes nothing: 要, 嗯."""
    keeps_visit: bool
    """算了 and 不用了 leave a visit as it is, where 不去了 cancels it."""
    constraints: Constraints
    source: When
    """When the visit to be changed is."""
    source_department: str | None
    objects: bool
    """Something will not do, though only the background may say so: 那天我值班."""
    choice: Choice | None
    topic: Topic | None
    who: Person | None
    suggested_departments: tuple[str, ...]
    """For a complaint, if there is one."""
    of_child: bool
    cues: frozenset[Cue]
    unknown_department: bool
    unknowable: tuple[str, ...]
    """Wishes that the hospital's data says nothing about."""
    unused: tuple[str, ...]
    """Words that ask for something, and gave no argument."""
    unread_time: bool
    """Some of the words seem to say when, and no day or hour was read."""
    gist: str
    """The words without fillers, folded: 脊柱 for 就脊柱那个吧."""
    subjects: tuple[str, ...]
    """What a doctor might be said to treat: 甲状腺 in 甲状腺找谁看."""
    unread_tokens: int

    @property
    def is_plain(self) -> bool:
        """Every word is accounted for: 明天下午, but not 明天下午天气怎么样."""
        return not self.unread_tokens

    @property
    def has_arguments(self) -> bool:
        """Whether it says anything about a slot, a patient or a complaint."""
        wishes = self.unknowable or self.unknown_department or self.suggested_departments
        prefers = self.choice and self.choice.preference
        return bool(self.constraints.stated or self.who or wishes or prefers or self.of_child)

    @property
    def number(self) -> int | None:
        return self.choice.number if self.choice else None


def read(
    act: Act,
    now: datetime,
    vocabulary: Vocabulary,
    names: Names = _NO_NAMES,
    asked: answers.Topic = "book",
) -> Reading:
    """Read an act said at `now`, the hospital's local time. `asked` is what a summary would do."""
    sentence = Sentence(act, now, vocabulary, names)
    if (corrected := checked(act, sentence)) != act:
        act, sentence = corrected, Sentence(corrected, now, vocabulary, names)
    names_visit = act.kind in _ABOUT_A_VISIT + CHANGES
    refuses = sentence.spares if act.kind in _ABOUT_A_VISIT else sentence.refuses
    values = [Found(None, w.start, w.end) for w in sentence.words if _is_name(w.meaning)]
    in_names = set(indexes(values))
    people = vocabulary.people.find(sentence.tokens, names.patients)
    people = [person for person in people if person.start not in in_names]
    patients = [p for p in people if not (p.meaning.is_bystander or refuses(p))]
    patients = [person for person in patients if person.meaning.is_served] or patients
    departments = _departments(sentence)
    complaint = vocabulary.triage.read(
        sentence.without(_less(people, patients)),
        named=departments[-1].meaning.options[0] if departments else None,
        skip=[sentence.span(value) for value in values],
        ages=_ages(_patient(patients), names),
    )
    symptoms = {index for span in complaint.spans for index in sentence.token_range(span)}

    times = _without_history(sentence, symptoms)
    old = times_to_leave(sentence, times) if act.kind in CHANGES else []
    aside = _asides(sentence, _less(times, old))
    wished = _less(times, [*aside, *(time for time in old if not is_refused(sentence, time))])
    said = read_constraints(sentence, read_when(sentence, wished), refuses, names.staff)
    if act.kind in _ABOUT_A_VISIT:
        old = times_to_cancel(sentence, times)

    cues = frozenset(word.meaning for word in sentence.said(Cue))
    if not (symptoms or names_visit or Cue.THIS in cues):
        patients = [person for person in patients if person.start not in sentence.background]
    runs = unread_runs(sentence, {*symptoms, *indexes(people)})
    unused = [sentence.quote(time) for time in aside if not said.when]
    unused += unread_wishes(sentence, runs, symptoms)
    if not (names_visit or cues & {Cue.CORRECTION, Cue.TO, Cue.NOT}):
        unused += (
            sentence.quote(d) for d in departments if said.department not in d.meaning.options
        )
    topics = {word.meaning for word in sentence.said(Topic)}
    return Reading(
        act=act,
        names=names,
        answer=plain_answer(act.words, asked) or _no_with_reason(act, asked, said, patients),
        accepts_offer=plain_answer(act.words, asked, casual=True) == "yes",
        keeps_visit=plain_answer(act.words, "cancel") == "no",
        constraints=said,
        source=read_when(sentence, old, as_wish=False),
        source_department=department_to_leave(sentence),
        objects=sentence.has(Cue.NOT_THAT),
        choice=read_choice(sentence, said),
        topic=next((topic for topic in Topic if topic in topics), None),
        who=_patient(patients) or (Person(()) if names_stranger(sentence, runs) else None),
        suggested_departments=_suggested(sentence, complaint, names, skip=in_names),
        of_child=complaint.of_child,
        cues=cues,
        unknown_department=not said.department and names_unknown_department(sentence, runs),
        unknowable=tuple(sentence.quote(w) for w in sentence.words if _is_unknowable(w, names)),
        unused=tuple(unused),
        unread_time=not (said.when.first or said.when.names_hours or said.shift_minutes)
        and (
            any(time.meaning.days.first for time in aside)
            or (act.kind in CHANGES and hints_at_time(sentence, runs))
        ),
        gist=sentence.gist,
        subjects=subjects(sentence, complaint.spans),
        unread_tokens=len([*indexes(runs)]),
    )


def dry_run(text: str, now: datetime) -> dict[str, object]:
    """The booking parts of `frontdesk understand`."""
    return preview(read(Act(kind="book", words=text), now, load()))


def preview(reading: Reading) -> dict[str, object]:
    wanted, when = reading.constraints, reading.constraints.when
    for_child = (PAEDIATRICS,) if reading.of_child else ()
    return {
        "booking": {
            "departmentName": wanted.department,
            "visitDate": when.first.isoformat() if when.first else None,
            "timeRange": when.time_range,
            "doctorTitle": wanted.titles[0] if len(wanted.titles) == 1 else None,
            "suggestedDepartments": list(reading.suggested_departments or for_child),
        },
        "atSummary": {"yes": "confirm", "no": "reject", None: "other"}[reading.answer],
    }


def _suggested(
    sentence: Sentence, complaint: Complaint, names: Names, skip: Collection[int]
) -> tuple[str, ...]:
    """The hospital's clinics for the complaint, or triage's departments if it has none."""
    if names.clinics is None:
        return complaint.departments
    words = [token for index, token in enumerate(sentence.tokens) if index not in skip]
    return names.clinics.suggest(complaint.departments, words) or complaint.departments


def _is_unknowable(word: Found[Word], names: Names) -> bool:
    is_sex = isinstance(word.meaning, Value) and word.meaning.field is Field.SEX
    return word.meaning is Cue.UNKNOWABLE or (is_sex and not names.staff.has_sexes)


def _is_name(meaning: object) -> bool:
    return isinstance(meaning, Value) and not meaning.implied


def _departments(sentence: Sentence) -> list[Found[Value]]:
    named = (word for word in sentence.said(Value) if word.meaning.field is Field.DEPARTMENT)
    return [word for word in named if not (word.meaning.implied or sentence.refuses(word))]


def _no_with_reason(
    act: Act, asked: answers.Topic, said: Constraints, patients: list[Found[Person]]
) -> Answer | None:
    """太贵了，不挂了, and 先不挂了，我再想想."""
    parts = clauses(act.words)
    if len(parts) < 2 or {"?", "？"} & set(act.words) or said.department or said.when.first:
        return None
    is_left = act.kind in ("wait", "cancel", "cancel_visit") and not (said.stated or patients)
    candidates = [parts[-1], parts[0]] if is_left and asked != "cancel" else [parts[-1]]
    return "no" if any(plain_answer(part, asked) == "no" for part in candidates) else None


def _patient(patients: list[Found[Person]]) -> Person | None:
    if not patients:
        return None
    last = patients[-1].meaning
    # 我儿子小明 is one person said twice, so each part narrows the other.
    if len(patients) > 1 and patients[-2].end == patients[-1].start:
        both = tuple(index for index in last.labels if index in patients[-2].meaning.labels)
        return Person(both) if both else last
    return last


def _ages(who: Person | None, names: Names) -> list[int]:
    """Of those who may be meant, if the token gives them all."""
    ages = [names.patients[index].age for index in who.labels] if who else [names.patient_age]
    return [] if None in ages else [age for age in ages if age is not None]


def _less(found: list[Found[T]], others: list[Found[T]]) -> list[Found[T]]:
    dropped = set(others)
    return [each for each in found if not dropped or each not in dropped]


def _without_history(sentence: Sentence, symptoms: Collection[int]) -> list[Found[Mention]]:
    """晚上咳嗽 and 今天早上开始肚子疼 tell when the complaint shows."""
    if not symptoms:
        return sentence.times
    meanings = enumerate(map(sentence.meaning_at, range(len(sentence.tokens))))
    telling = [at for at, each in meanings if at in symptoms or each is Cue.BOOK or _is_name(each)]

    def is_history(time: Found[Mention]) -> bool:
        days = time.meaning.days
        if days.first not in (None, sentence.today):
            return False
        place = bisect_left(telling, time.end)
        if place < len(telling) and telling[place] < sentence.clause_of(time.start).stop:
            return telling[place] in symptoms
        is_nightly = time.meaning.period in ("evening", "night") and not days.first
        return is_nightly or days.problem == "past"

    return [time for time in sentence.times if not is_history(time)]


def _asides(sentence: Sentence, times: list[Found[Mention]]) -> list[Found[Mention]]:
    """The background asks for no time, though it may rule one out or precede 那之后."""
    aside = [t for t in times if t.start in sentence.background and not is_refused(sentence, t)]
    if not aside or sentence.has(Cue.AFTERWARDS):
        return []
    said = (word.meaning for word in sentence.said(object))
    return [] if any(each in (Cue.THAT_DAY, Relation.SAME_DAY) for each in said) else aside

"""What a sentence asks of the slot: the last value wanted for each field."""

from dataclasses import dataclass
from datetime import date, time

from frontdesk_events.tasks import TimeRange
from frontdesk_language.text import without_spans
from frontdesk_language.times import VisitDays, visit_days

from .sentence import Sentence
from .terms import Cue, Drop, Field, Value

NOON = time(12)


@dataclass(frozen=True, slots=True)
class Constraints:
    """What one sentence says. An empty value leaves that constraint as it was."""

    department: str | None
    days: VisitDays
    time_range: TimeRange | None
    titles: tuple[str, ...]
    """Any of these will do; 专家号 gives two."""
    doctors: tuple[str, ...]
    """The doctors that the name may mean; a surname can give several."""
    unknown_doctor: bool
    """A doctor was asked for who is not among the names."""
    campus: str | None
    earliest: bool
    dropped: frozenset[Field]
    """Given up by name: 哪天都行."""
    no_preference: bool
    """不限 with no field named, which gives up the one that was asked about."""
    refused: tuple[Value, ...]
    """Turned down with nothing in their place: 不要张医生."""
    refused_day: date | None
    second_task: bool

    @property
    def stated(self) -> bool:
        """Whether the sentence says anything about the slot."""
        return any(
            (
                *(self.department, self.days.first, self.days.problem, self.time_range),
                *(self.titles, self.doctors, self.unknown_doctor, self.campus, self.earliest),
                *(self.dropped, self.no_preference, self.refused, self.refused_day),
            )
        )


def read_constraints(sentence: Sentence) -> Constraints:
    wanted: dict[Field, Value] = {}
    refused: dict[Field, Value] = {}
    dropped: set[Field] = set()
    cues: set[Cue] = set()
    no_preference = False
    for word in sentence.words:
        match word.meaning:
            case Value(field) as value if sentence.refuses(word):
                refused[field] = value
                if wanted.get(field) == value:
                    del wanted[field]
            case Value(field) as value:
                if not value.implied or wanted.get(field, value).implied:
                    wanted[field] = value
                dropped.discard(field)
            case Drop(fields):
                no_preference |= not fields
                # 主任医师，哪个医生都行 still wants the title.
                for field in fields - ({Field.TITLE} & wanted.keys()):
                    dropped.add(field)
                    wanted.pop(field, None)
            case Cue.EARLIEST | Cue.SECOND_TASK as cue if not sentence.refuses(word):
                cues.add(cue)

    options = {field: value.options for field, value in wanted.items()}
    time_range = _time_range(wanted, refused, sentence.days.clock)
    if time_range:
        dropped.discard(Field.TIME_RANGE)
    if sentence.days.first:
        dropped.discard(Field.DAY)
    return Constraints(
        department=options.get(Field.DEPARTMENT, (None,))[0],
        days=sentence.days,
        time_range=time_range,
        titles=options.get(Field.TITLE, ()),
        doctors=options.get(Field.DOCTOR, ()),
        unknown_doctor=options.get(Field.DOCTOR) == (),
        campus=options.get(Field.CAMPUS, (None,))[0],
        earliest=Cue.EARLIEST in cues,
        dropped=frozenset(dropped),
        no_preference=no_preference and not (wanted or sentence.days.first),
        refused=tuple(
            value
            for field, value in refused.items()
            if field not in wanted and field is not Field.TIME_RANGE
        ),
        refused_day=_refused_day(sentence),
        second_task=Cue.SECOND_TASK in cues,
    )


def _refused_day(sentence: Sentence) -> date | None:
    """周一不行 names a day that the resolver leaves out, so it is read without its negation."""
    negations = [word for word in sentence.words if word.meaning in (Cue.NOT, Cue.NOT_THAT)]
    values = (word.meaning for word in sentence.words if isinstance(word.meaning, Value))
    if sentence.days.first or not negations or any(values):
        return None
    tokens = sentence.tokens
    spans = [(tokens[word.start].start, tokens[word.end - 1].end) for word in negations]
    days = visit_days(without_spans(sentence.folded, spans), sentence.now)
    return days.first if days.first == days.last else None


def _time_range(
    wanted: dict[Field, Value], refused: dict[Field, Value], clock: time | None
) -> TimeRange | None:
    if value := wanted.get(Field.TIME_RANGE):
        morning = value.options == ("MORNING",)
    elif value := refused.get(Field.TIME_RANGE):
        morning = value.options != ("MORNING",)
    elif clock is not None:
        morning = clock < NOON
    else:
        return None
    return "MORNING" if morning else "AFTERNOON"

"""Everything that one sentence may mean. The dialogue knows what it asked, and takes what fits."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from .choice import Choice, find_choice_words, read_choice
from .constraints import Constraints, read_constraints
from .moves import find_moves, read_move
from .patients import Who, find_people, read_who
from .phrases import Found
from .sentence import Names, Sentence
from .summary import AtSummary, answer_to_offer, at_summary
from .symptoms import find_symptoms, suggest_departments
from .terms import Cue, Move
from .vocabulary import Vocabulary, load

_PLAIN_SHARE = 0.8
_NO_NAMES = Names()


@dataclass(frozen=True, slots=True)
class Reading:
    constraints: Constraints
    suggested_departments: tuple[str, ...]
    at_summary: AtSummary
    accepts_offer: bool | None
    """True for yes, False for no, None for anything else. Never enough to confirm a summary."""
    choice: Choice | None
    move: Move | None
    who: Who | None
    """None when nobody is named."""
    explained: float
    """The share of the words of substance that were recognised, from 0 to 1."""

    @property
    def is_plain(self) -> bool:
        """明天下午 is a plain answer; 明天下午天气怎么样 is about something else."""
        return self.explained >= _PLAIN_SHARE


def read(text: str, now: datetime, vocabulary: Vocabulary, names: Names = _NO_NAMES) -> Reading:
    """Read a sentence said at `now`, the hospital's local time."""
    sentence = Sentence(text, now, vocabulary, names)
    constraints = read_constraints(sentence)
    symptoms = find_symptoms(sentence, vocabulary)
    choice_words = find_choice_words(sentence, vocabulary)
    people = find_people(sentence, names.patients, vocabulary)
    moves = find_moves(sentence, vocabulary)
    verdict = at_summary(sentence, vocabulary)
    accepts = answer_to_offer(sentence, verdict, vocabulary)
    recognised: list[Found[object]] = [*symptoms, *choice_words, *people, *moves]
    return Reading(
        constraints=constraints,
        suggested_departments=suggest_departments(sentence, symptoms, constraints.department),
        at_summary=verdict,
        accepts_offer=accepts,
        choice=read_choice(sentence, choice_words, constraints),
        move=read_move(sentence, moves, corrects=constraints.stated and verdict != "reject"),
        who=read_who(sentence, people),
        explained=1.0 if accepts is not None else _explained(sentence, recognised),
    )


def dry_run(text: str, now: datetime, vocabulary: Vocabulary | None = None) -> dict[str, object]:
    """The booking parts of `frontdesk understand`."""
    reading = read(text, now, vocabulary or load())
    wanted = reading.constraints
    return {
        "booking": {
            "departmentName": wanted.department,
            "visitDate": wanted.days.first.isoformat() if wanted.days.first else None,
            "timeRange": wanted.time_range,
            "doctorTitle": wanted.titles[0] if len(wanted.titles) == 1 else None,
            "suggestedDepartments": list(reading.suggested_departments),
        },
        "atSummary": reading.at_summary,
    }


def _explained(sentence: Sentence, recognised: Iterable[Found[object]]) -> float:
    known = sentence.day_tokens | {i for item in recognised for i in range(item.start, item.end)}
    understood = unknown = 0
    for index, token in enumerate(sentence.tokens):
        meaning = sentence.meaning_at(index)
        if index in known or meaning not in (None, Cue.FILLER, Cue.UNRELATED):
            understood += 1
        elif meaning is not Cue.FILLER and token.text.isalnum():
            unknown += 1
    return understood / (understood + unknown) if understood else 0.0

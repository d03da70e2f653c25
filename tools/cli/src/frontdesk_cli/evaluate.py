"""`frontdesk eval`: score an engine's understanding on a folder of labelled sentences."""

import asyncio
import sys
from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import aclosing
from datetime import timedelta
from enum import Enum, auto
from pathlib import Path
from typing import Any, ClassVar, Literal

from pydantic import Field, ValidationError

from frontdesk_cli.configured import tenant_named
from frontdesk_cli.evaluate_guide import score_guide
from frontdesk_cli.failure import Failure
from frontdesk_cli.identity import DEFAULTS
from frontdesk_cli.trial import Trial, dictionary_hospital
from frontdesk_cli.understand import Sentence, cause, numbered_lines, understand
from frontdesk_llm.calls import Cause
from frontdesk_llm.engines import open_dialect
from frontdesk_router import understanding as router
from frontdesk_service.tenants import Engine, describe


class Outcome(Enum):
    RIGHT = auto()
    WRONG = auto()
    ASKED = auto()
    """No answer was given, so the person would be asked. A miss, but a harmless one."""


Answer = Mapping[str, Any]
Scores = Iterator[tuple[str, Outcome]]


def judged(right: bool, *, asked: bool = False) -> Outcome:
    return Outcome.RIGHT if right else Outcome.ASKED if asked else Outcome.WRONG


class Case(Sentence):
    MODEL_STEP: ClassVar[Literal["route", "note", "booking"] | None] = None
    """What a model is asked about such a sentence. Rules alone decide the other kinds."""

    lang: str
    source: str = ""

    @abstractmethod
    def score(self, answer: Answer) -> Scores:
        """Each measure that this case counts towards, and how it went."""


class RouteCase(Case):
    MODEL_STEP = "route"

    route: str

    def score(self, answer: Answer) -> Scores:
        route = answer["route"]
        yield "route", judged(route == self.route, asked=route == router.UNSURE)
        if self.route != "quick_note":
            yield "no false note", judged(route != "quick_note")


class EmergencyCase(Case):
    emergency: bool

    def score(self, answer: Answer) -> Scores:
        measure = "caught" if self.emergency else "no false alarm"
        yield measure, judged((answer["route"] == router.EMERGENCY) == self.emergency)


class DueCase(Case):
    MODEL_STEP = "note"

    accept: list[str | None]
    refuse: bool = False

    def score(self, answer: Answer) -> Scores:
        due, refused = answer["note"]["due"], answer["note"]["refused"]
        if self.refuse:
            yield "due", judged(refused and due is None, asked=due is None)
            yield "bad date refused", judged(refused and due is None, asked=due is None)
        elif due is None:
            yield "due", judged(None in self.accept and not refused, asked=True)
        else:
            # A date alone accepts any time on that date.
            yield "due", judged(any(due.startswith(time) for time in self.accept if time))


class BookingCase(Case):
    MODEL_STEP = "booking"

    department: str | None
    day_offset: int | None = Field(alias="dayOffset")
    time_range: str | None = Field(alias="timeRange")
    doctor_title: str | None = Field(None, alias="doctorTitle")

    def score(self, answer: Answer) -> Scores:
        expected = {"departmentName": self.department, "timeRange": self.time_range}
        expected["visitDate"] = None
        if self.day_offset is not None:
            expected["visitDate"] = str(self.local_now().date() + timedelta(days=self.day_offset))
        if "doctor_title" in self.model_fields_set:
            expected["doctorTitle"] = self.doctor_title
        missed = [
            answer["booking"][key] for key in expected if answer["booking"][key] != expected[key]
        ]
        yield "every field", judged(not missed, asked=not any(missed))


class TriageCase(Case):
    MODEL_STEP = "booking"

    accept: list[str]

    def score(self, answer: Answer) -> Scores:
        suggested = answer["booking"]["suggestedDepartments"]
        for measure, count in (("first", 1), ("top three", 3)):
            right = any(department in self.accept for department in suggested[:count])
            yield measure, judged(right, asked=not suggested)


class ConfirmCase(Case):
    meaning: Literal["confirm", "reject", "other"]

    def score(self, answer: Answer) -> Scores:
        meaning = answer["atSummary"]
        yield "meaning", judged(meaning == self.meaning, asked=meaning == "other")
        if self.meaning != "confirm":
            yield "no false confirmation", judged(meaning != "confirm")


KINDS: dict[str, type[Case]] = {
    "time": DueCase,
    "notes": DueCase,
    "route": RouteCase,
    "booking": BookingCase,
    "triage": TriageCase,
    "emergency": EmergencyCase,
    "confirm": ConfirmCase,
}


def run(
    folder: Path,
    model_url: str | None = None,
    model: str | None = None,
    tenant: str | None = None,
    config: Path | None = None,
    parallel: int = 1,
) -> int:
    engine = _engine(model_url, model, tenant, config)
    sets = [
        (path, KINDS[kind]) for kind in KINDS for path in sorted(folder.glob(f"{kind}-*.jsonl"))
    ]
    guides = sorted(folder.glob("guide-*.jsonl"))
    if not (sets or guides):
        kinds = ", ".join((*KINDS, "guide"))
        raise Failure(f"{folder} holds no KIND-*.jsonl file; the kinds are {kinds}")
    for path in guides:
        print(score_guide(path, engine))
    if not sets:
        return 0
    routing = router.load()
    table: list[tuple[str, ...]] = [
        ("set", "measure", "lang", "labels", "cases", "right", "wrong", "asked")
    ]
    for path, form in sets:
        tallies: defaultdict[tuple[str, str, str], Counter[Outcome]] = defaultdict(Counter)
        cases = list(_cases(path, form))
        answers = [understand(routing, case.text, case.local_now()) for case in cases]
        if engine.kind != "builtin" and form.MODEL_STEP:
            failures = asyncio.run(_ask_model(engine, routing, cases, answers, parallel))
            causes = "".join(f", {count} {cause}" for cause, count in failures.items())
            note = (
                f"{path.stem}: {failures.total()} of {len(cases)} fell back to the builtin engine"
            )
            print(note + causes, file=sys.stderr)
        for case, answer in zip(cases, answers, strict=True):
            labels = "model-labelled" if "model-labelled" in case.source else "source's own"
            for measure, outcome in case.score(answer):
                tallies[measure, case.lang, labels][outcome] += 1
        for group, tally in sorted(tallies.items()):
            shares = (f"{tally[outcome] / tally.total():.1%}" for outcome in Outcome)
            table.append((path.stem, *group, str(tally.total()), *shares))
    print(_aligned(table))
    return 0


def _engine(url: str | None, model: str | None, tenant: str | None, config: Path | None) -> Engine:
    if tenant and (url or model):
        raise Failure("give either --tenant, or --model-url and --model")
    if tenant or config:
        return tenant_named(tenant or DEFAULTS["tenant"], config).engine
    try:
        return Engine(kind="openai", url=url, model=model) if url or model else Engine()
    except ValidationError as error:
        raise Failure(f"cannot use the model: {describe(error)}") from None


async def _ask_model(
    engine: Engine,
    routing: router.Understanding,
    cases: Sequence[Case],
    answers: Sequence[dict[str, Any]],
    parallel: int,
) -> Counter[Cause]:
    """Lays what the services would take from the model over the builtin answers."""
    failures: Counter[Cause] = Counter()
    waiting = zip(cases, answers, strict=True)

    async def work(trial: Trial) -> None:
        for case, answer in waiting:
            model = trial.begin()
            answer |= await getattr(trial, str(case.MODEL_STEP))(model, case.text, case.local_now())
            if model.failure and model.failure.cause in (Cause.UNREACHABLE, Cause.KEY_REJECTED):
                raise Failure(f"cannot use the model: {model.failure}")
            failures.update([model.failure.cause] if model.failure else [])

    async with aclosing(open_dialect(engine)) as dialect:
        trial = Trial("eval", engine, dialect, routing, dictionary_hospital())
        await asyncio.gather(*(work(trial) for _ in range(parallel)))
    return failures


def _cases(path: Path, form: type[Case]) -> Iterator[Case]:
    for number, line in numbered_lines(path):
        try:
            case = form.model_validate_json(line)
        except ValidationError as error:
            raise Failure(f"{path}, line {number}: {cause(error)}") from error
        # Fixed once, so that a run across midnight scores against the day that it asked about.
        yield case.model_copy(update={"now": case.local_now()})


def _aligned(table: list[tuple[str, ...]]) -> str:
    """Four columns of words to the left, then figures to the right."""
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if column < 4 else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in table
    )

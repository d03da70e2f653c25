"""Each kind of turn, with a slow hospital and a slow model."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Sequence
from itertools import product
from random import Random
from statistics import median

from bench import workload
from bench.load import check
from bench.options import Options
from bench.report import table
from bench.stacks import HOSPITAL_SECONDS, MODEL_SECONDS, Call, Scenery
from bench.workload import Clinic, set_places
from frontdesk_hospital.http.read_contract import DIRECTORY
from tests.support.terminal import Terminal, Turn, session

REPEATS = 3


def in_sequence(calls: Sequence[Call]) -> int:
    """The most calls of which each began after the one before had ended."""
    count, free_at = 0, 0.0
    for call in sorted(calls, key=lambda call: call.ended):
        if call.began >= free_at:
            count, free_at = count + 1, call.ended
    return count


class Stopwatch:
    def __init__(self, scene: Scenery) -> None:
        self._scene = scene
        self.found: dict[str, list[tuple[float, ...]]] = defaultdict(list)

    def model_calls(self) -> int:
        return sum(len(script.requests) for script in list(self._scene.model.scripts.values()))

    async def __call__(self, kind: str, turn: Awaitable[Turn]) -> Turn:
        asked, started = self.model_calls(), time.perf_counter()
        answer = await turn
        ms = (time.perf_counter() - started) * 1000
        check(answer.error is None, (kind, answer))
        # The directory is renewed in the background.
        calls = [
            c for c in self._scene.hospital.calls if c.began >= started and c.path != DIRECTORY
        ]
        self.found[kind].append((ms, len(calls), in_sequence(calls), self.model_calls() - asked))
        return answer


async def slow(scene: Scenery, options: Options) -> None:
    timed, full = Stopwatch(scene), scene.clinics.pop()
    await set_places(scene.stack, full, 0)
    first, other = [c for c in scene.clinics if c.department == scene.clinics[0].department][:2]
    async with session() as http:

        def patient() -> Terminal:
            return Terminal(http, scene.stack, tenant="slow")

        await patient().reach_summary(first.said)
        for _ in range(options.count(REPEATS)):
            await _talk(timed, patient())
            await _book(timed, patient(), first, other)
            await _wait(timed, patient(), full)
        rows = [
            [kind, *(f"{median(column):.0f}" for column in zip(*runs, strict=True))]
            for kind, runs in timed.found.items()
        ]
        title = (
            f"A hospital that takes {HOSPITAL_SECONDS} s and a model that takes {MODEL_SECONDS} s"
        )
        table(title, ["Turn", "Median ms", "Hospital calls", "In sequence", "Model calls"], rows)

        for kind, sentences in _plain_sentences(scene.clinics, options.count(100)).items():
            before = timed.model_calls()
            await asyncio.gather(*(patient().say(each) for each in sentences))
            calls = timed.model_calls() - before
            print(f"{len(sentences)} everyday {kind} made {calls} model calls.\n")


async def _talk(timed: Stopwatch, person: Terminal) -> None:
    saved = await timed("A plain note", person.say("提醒我明天上午9点交实验报告"))
    check(saved.result["notes"], saved)
    await timed("Changing it", person.say("改到下午3点"))
    await timed("Listing notes", person.say("我有哪些提醒"))
    await timed(
        "A note with an hour in doubt", person.again().say("鱼竿备好啦，提醒我后天5点去钓鱼")
    )
    await timed("A question for the guide", person.again().say("停车场在哪"))
    await timed("Small talk", person.again().say("今天心情真好"))
    await timed("An emergency", person.again().say("胸口剧痛，喘不上气"))
    await timed("A search by symptom", person.again().say("咳嗽一个星期了，挂什么科"))


async def _book(timed: Stopwatch, person: Terminal, clinic: Clinic, other: Clinic) -> None:
    async def confirm(kind: str) -> None:
        done = await timed(kind, person.say("确认"))
        check(done.completed and done.completed[-1]["status"] == "SUCCEEDED", done)

    await timed("A search for any day", person.again().say(f"挂{clinic.department}的号"))
    found = await timed("A search for one day", person.say(clinic.said))
    await timed("Selecting", person.tap(found.action("SELECT_CANDIDATE")))
    await confirm("Confirming")
    await timed("Listing appointments", person.say("我的预约"))
    day = f"{other.day.month}月{other.day.day}日"
    found = await timed("Asking to move", person.say(f"把预约改到{day}"))
    await timed("Selecting the new time", person.tap(found.action("SELECT_CANDIDATE")))
    await confirm("Confirming the move")
    await timed("Asking to cancel", person.say("取消预约"))
    await confirm("Confirming the cancellation")


async def _wait(timed: Stopwatch, person: Terminal, full: Clinic) -> None:
    found = await timed("A search for a full day", person.say(full.said))
    summary = await timed("Asking for 候补", person.tap(found.action("JOIN_WAITLIST")))
    await timed("Confirming 候补", person.tap(summary.action("CONFIRM_COMMAND")))


def _plain_sentences(clinics: Sequence[Clinic], count: int) -> dict[str, list[str]]:
    luck = Random(3)
    parts = product(workload.NOTES, workload.DAYS, workload.HOURS, workload.ERRANDS)
    notes = [form.format(day=day, hour=hour, errand=errand) for form, day, hour, errand in parts]
    searches = [workload.a_search(luck, luck.choice(clinics)) for _ in range(count)]
    return {"notes": luck.sample(notes, count), "searches": searches}

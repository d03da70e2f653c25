"""A seeded patient who mixes every move at random, over a thousand conversations."""

import asyncio
import random
from collections import Counter
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from tests.support.terminal import unique

CONVERSATIONS = 1000
AT_ONCE = 50
MOVES = 6

# Departments and days that no other test depends on, since these fill up.
DEPARTMENTS = ("肛肠科", "口腔科", "产科", "肿瘤科")
CHOICES = ("第一个", "第二个", "最后一个", "九点那个", "便宜的", "the first one", "9")
YES = ("确认", "好的", "confirm")
ANY_TIME = (
    *("改成下午", "还是上午吧", "要主任医师", "东院区的", "2月30日", "给我孙子挂", "给我自己挂"),
    *("还有别的吗", "再说一遍", "多少钱", "在哪里", "下午有号吗", "how much is it"),
    *("算了", "不", "继续", "加号", "我的预约", "退号", "改约", "你是谁", "提醒我明天买菜"),
    *CHOICES[:2],
    *YES,
)


class Patient:
    def __init__(self, terminal, seed):
        self.random = random.Random(seed)
        self.ids = [unique(), unique("child")][: self.random.choice((1, 1, 2))]
        labels = [f"{id}={label}" for id, label in zip(self.ids, ("本人", "孙子"), strict=False)]
        self.terminal = terminal(
            patients=labels, scene=self.random.choice(("web", "text", "voice"))
        )
        self.script, self.offered, self.current = [], [], []
        self.summaries, self.on_screen, self.succeeded = {}, None, {}

    def search(self):
        day = datetime.now(ZoneInfo("Asia/Shanghai")) + timedelta(self.random.randint(9, 12))
        return f"挂{day.month}月{day.day}日的{self.random.choice(DEPARTMENTS)}"

    def next_move(self):
        pick, chance = self.random.choice, self.random.random()
        kinds = {tap["type"] for tap in self.current}
        if chance < 0.55 and "CONFIRM_COMMAND" in kinds:
            return pick((*YES, next(t for t in self.current if t["type"] == "CONFIRM_COMMAND")))
        if chance < 0.55 and "SELECT_CANDIDATE" in kinds:
            return pick((pick(CHOICES), self.current[0]))
        if chance < 0.3:
            return pick(("退号", "改约", self.search()))
        if 0.55 <= chance < 0.65 and self.offered:
            return pick(self.current or self.offered)
        if 0.65 <= chance < 0.7 and self.offered:
            return pick(self.offered)
        if 0.7 <= chance < 0.75:
            return pick(("另外再", "还是")) + self.search()
        return pick(ANY_TIME)

    async def make(self, move):
        self.script.append(move)
        is_tap = isinstance(move, dict)
        turn = await (self.terminal.tap(move) if is_tap else self.terminal.say(move))
        self.script.append(turn.answer)
        confirmed = self.on_screen if move in YES else None
        if is_tap and move["type"] == "CONFIRM_COMMAND":
            confirmed = move["commandId"]
        for command in turn.completed:
            if command["status"] == "SUCCEEDED" and command["riskLevel"] != "L1":
                assert command["commandId"] == confirmed, "done without being confirmed"
                assert command["summary"] == self.summaries[confirmed], "not what was shown"
                self.succeeded[confirmed] = command
        for event in turn.all("command_prepared"):
            self.on_screen = event["command"]["commandId"]
            self.summaries[self.on_screen] = event["command"]["summary"]

        self.current = [action["interaction"] for action in turn.result["availableActions"]]
        self.offered += self.current
        assert turn.error not in ("OUTCOME_UNKNOWN", "TURN_DELAYED")
        if turn.result["route"] == "registration" and not self.current:
            tasks = (await self.terminal.get(self.path))["tasks"]
            assert all(task["status"] != "ACTIVE" for task in tasks), "no way forward"
            assert turn.answer

    @property
    def path(self):
        return f"/agent/conversations/{self.terminal.conversation_id}"

    async def converse(self, ledger):
        await self.make(self.search())
        for _ in range(self.random.randint(1, MOVES)):
            await self.make(self.next_move())
        tasks = (await self.terminal.get(self.path))["tasks"]
        assert sum(task["status"] == "ACTIVE" for task in tasks) <= 1
        books = [await ledger.of(patient_id) for patient_id in self.ids]
        held = sum(len(book["holds"]) for book in books)
        assert held == sum(task["lockId"] is not None for task in tasks), "a leaked hold"

        made = [c for c in self.succeeded.values() if c["commandType"] != "CANCEL_APPOINTMENT"]
        gone = {command["appointmentId"] for command in self.succeeded.values()}
        told = [command["slotId"] for command in made if command["hospitalRef"] not in gone]
        booked = [a["slotId"] for b in books for a in b["appointments"] if a["status"] == "BOOKED"]
        assert sorted(booked) == sorted(told), "the ledger differs from what was told"
        if held:
            await self.terminal.close()
            for patient_id in self.ids:
                await ledger.has_no_hold(patient_id)


async def test_no_mix_of_moves_leaks_a_hold_books_unconfirmed_or_leaves_no_way_on(terminal, ledger):
    places, done = asyncio.Semaphore(AT_ONCE), Counter()

    async def run(seed):
        async with places:
            patient = Patient(terminal, seed)
            try:
                await patient.converse(ledger)
            except AssertionError as failure:
                return f"seed {seed}: {failure}\n" + "\n".join(map(str, patient.script))
            done.update(command["commandType"] for command in patient.succeeded.values())
            return None

    failures = list(filter(None, await asyncio.gather(*map(run, range(CONVERSATIONS)))))

    assert not failures, f"{len(failures)} failed, among them:\n" + "\n\n".join(failures[:3])
    assert done["REGISTER_APPOINTMENT"] > CONVERSATIONS / 10
    assert done["CANCEL_APPOINTMENT"] and done["RESCHEDULE_APPOINTMENT"]

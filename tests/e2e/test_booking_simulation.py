"""A seeded patient who mixes every move at random, over a thousand conversations.

`FRONTDESK_TEST_SEEDS=953` repeats one conversation, and `FRONTDESK_TEST_SEEDS=1000-5000` tries
others. A seed gives the same run on any day, at any hour, and beside any other seeds.
"""

import asyncio
import os
import random
import re
from collections import Counter
from datetime import date, datetime, timedelta

import pytest

from frontdesk_sandbox.domain import timetable
from frontdesk_sandbox.domain.demo import DEMO
from tests.support.terminal import unique

AT_ONCE = 50
MOVES = 6
REPEATED = 30

TODAY = datetime.now(timetable.ZONE).date()
# No other test uses these, and they have the same hours and titles on every day of the week.
# Their doctors, and so their campuses, take turns by date, so no move names either.
DEPARTMENTS = {
    "psychiatry": "精神心理科",
    "dentistry": "口腔科",
    "obstetrics": "产科",
    "oncology": "肿瘤科",
}
# Days ahead. Alternatives to a day that is asked for lie within the prepared days.
ASKED_DAYS, PREPARED_DAYS = range(9, 13), range(6, 14)
FULL = {("psychiatry", 12), ("dentistry", 12)}
SLOT_ID = re.compile(r"([a-z]+)-(\d{8})-\d{4}")

QUESTIONS = ("退号要手续费吗", "加号要多交钱吗", "第一个是女医生吗", "确定？", "批了吗", "多少钱")
QUESTIONS += ("候补要钱吗", "候补能取消吗")
CHOICES = ("第一个", "第二个", "最后一个", "九点那个", "便宜的", "the first one", "9")
YES = ("确认", "好的", "confirm")
WAITING = ("候补", "有号了通知我", "我的候补", "退出候补")
ANY_TIME = (
    *("改成下午", "还是上午吧", "要主任医师", "副主任医师", "2月30日", "给我孙子挂", "给我自己挂"),
    *("还有别的吗", "再说一遍", "在哪里", "下午有号吗", "how much is it"),
    *("算了", "不", "继续", "加号", "我的预约", "退号", "改约", "你是谁", "提醒我明天买菜"),
    "不对，我要下午的",
    *QUESTIONS,
    *WAITING,
    *CHOICES[:2],
    *YES,
)


def seeds():
    first, _, last = os.environ.get("FRONTDESK_TEST_SEEDS", "0-499").partition("-")
    return range(int(first), int(last or first) + 1)


@pytest.fixture
async def places(ledger):
    """Each prepared slot is either full or never fills, so conversations cannot affect others."""
    now = datetime.now(timetable.ZONE)
    for department in DEPARTMENTS:
        for ahead in PREPARED_DAYS:
            day, left = TODAY + timedelta(ahead), 0 if (department, ahead) in FULL else 1_000_000
            slots = DEMO.on_offer(department, day, day, now)
            await asyncio.gather(*(ledger.change(s.slot_id, remaining=left) for s in slots))


def unprepared_department(taps):
    """The department of a listed slot that depends on the hour or on other tests, if any."""
    for tap in taps:
        if slot := SLOT_ID.fullmatch(tap.get("candidateId", "")):
            ahead = (date.fromisoformat(slot[2]) - TODAY).days
            if slot[1] not in DEPARTMENTS or ahead not in PREPARED_DAYS:
                return slot[1]
    return None


class Patient:
    def __init__(self, terminal, seed):
        self.random = random.Random(seed)
        self.ids = [unique(), unique("child")][: self.random.choice((1, 1, 2))]
        labels = [f"{id}={label}" for id, label in zip(self.ids, ("本人", "孙子"), strict=False)]
        self.terminal = terminal(
            patients=labels, scene=self.random.choice(("web", "text", "voice"))
        )
        self.script, self.offered, self.current = [], [], []
        # What happened, without the ids and dates that differ between runs.
        self.trace = []
        self.unprepared, self.waits_left = None, 0
        self.summaries, self.on_screen, self.succeeded = {}, None, {}

    def day(self):
        day = TODAY + timedelta(self.random.choice(ASKED_DAYS))
        return f"{day.month}月{day.day}日"

    def search(self):
        return f"挂{self.day()}的{self.random.choice(list(DEPARTMENTS.values()))}"

    def next_move(self):
        if self.unprepared:
            return f"改到{self.day()}" if self.unprepared in DEPARTMENTS else f"还是{self.search()}"
        pick, chance = self.random.choice, self.random.random()
        kinds = {tap["type"] for tap in self.current}
        if chance < 0.55 and "CONFIRM_COMMAND" in kinds:
            return pick((*YES, next(t for t in self.current if t["type"] == "CONFIRM_COMMAND")))
        if chance < 0.3 and "JOIN_WAITLIST" in kinds:
            return pick(
                (*WAITING[:2], next(t for t in self.current if t["type"] == "JOIN_WAITLIST"))
            )
        if chance < 0.4 and "LEAVE_WAITLIST" in kinds:
            return pick(
                (*WAITING[2:], next(t for t in self.current if t["type"] == "LEAVE_WAITLIST"))
            )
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
        if "已退出候补" in turn.answer:
            assert (move["type"] if is_tap else move) in ("LEAVE_WAITLIST", "退出候补"), (
                "left unasked"
            )
            self.waits_left += 1
        for event in turn.all("command_prepared"):
            self.on_screen = event["command"]["commandId"]
            assert move not in QUESTIONS or self.on_screen in self.summaries, "a question prepared"
            self.summaries[self.on_screen] = event["command"]["summary"]

        self.current = [action["interaction"] for action in turn.result["availableActions"]]
        self.unprepared = unprepared_department(self.current)
        if not self.unprepared:
            self.offered += self.current
        self.trace.append(
            (
                move["type"] if is_tap else move,
                turn.error,
                [(command["commandType"], command["status"]) for command in turn.completed],
                # Today leaves the strip of days when its last slot begins.
                self.unprepared or [t["type"] for t in self.current if t["type"] != "SELECT_DAY"],
            )
        )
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

        done = list(self.succeeded.values())
        if joined := sum(command["commandType"] == "JOIN_WAITLIST" for command in done):
            waits = (await self.terminal.again().say("我的候补")).actions("LEAVE_WAITLIST")
            assert len(waits) == joined - self.waits_left, "the waiting list differs"
        made = [c for c in done if c["commandType"] not in ("CANCEL_APPOINTMENT", "JOIN_WAITLIST")]
        gone = {command["appointmentId"] for command in self.succeeded.values()}
        told = [command["slotId"] for command in made if command["hospitalRef"] not in gone]
        booked = [a["slotId"] for b in books for a in b["appointments"] if a["status"] == "BOOKED"]
        assert sorted(booked) == sorted(told), "the ledger differs from what was told"
        if held:
            await self.terminal.close()
            for patient_id in self.ids:
                await ledger.has_no_hold(patient_id)


@pytest.mark.usefixtures("places")
async def test_no_mix_of_moves_leaks_a_hold_books_unconfirmed_or_leaves_no_way_on(terminal, ledger):
    turns, failures = asyncio.Semaphore(AT_ONCE), []

    async def run(seed):
        async with turns:
            patient = Patient(terminal, seed)
            try:
                await patient.converse(ledger)
            except AssertionError as failure:
                failures.append(f"seed {seed}: {failure}\n" + "\n".join(map(str, patient.script)))
            return patient

    patients = await asyncio.gather(*map(run, seeds()))
    assert not failures, f"{len(failures)} failed, among them:\n" + "\n\n".join(failures[:3])

    again = await asyncio.gather(*map(run, seeds()[:REPEATED]))
    assert [p.trace for p in again] == [p.trace for p in patients[:REPEATED]], "a seed's run varied"

    if len(patients) >= 500:
        done = Counter(c["commandType"] for p in patients for c in p.succeeded.values())
        assert done["REGISTER_APPOINTMENT"] > len(patients) / 10
        assert done["CANCEL_APPOINTMENT"] and done["RESCHEDULE_APPOINTMENT"]
        assert done["JOIN_WAITLIST"] and any(patient.waits_left for patient in patients)

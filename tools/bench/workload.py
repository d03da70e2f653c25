"""What the simulated patients say."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from random import Random
from typing import Any
from zoneinfo import ZoneInfo

from tests.support.stack import Stack
from tests.support.terminal import Ledger, session

ERRANDS = (
    *("交实验报告", "去药房取药", "量血压", "给女儿打电话", "带医保卡去复查", "空腹抽血"),
    *("缴住院押金", "把片子拿给王医生", "做康复训练", "买胰岛素针头", "接孙子放学", "换纱布"),
)
DAYS = ("明天", "后天", "下周三", "下周五", "三天后", "大后天")
HOURS = ("上午9点", "下午三点半", "晚上8点", "早上七点", "10:45", "中午12点")
NOTES = ("提醒我{day}{hour}{errand}", "{day}{hour}记得{errand}", "帮我记一下，{day}{hour}{errand}")
ENGLISH_ERRANDS = ("pick up the prescription", "call the clinic", "check my blood sugar")
ENGLISH_TIMES = ("tomorrow at 9am", "next Friday at 3:30 pm", "in two days at noon")
SEARCHES = ("{day}{department}的号", "我想挂{day}的{department}", "帮我约一下{department}，{day}")


@dataclass(frozen=True)
class Clinic:
    department_id: str
    department: str
    day: date
    slot_ids: tuple[str, ...]

    @property
    def said(self) -> str:
        return f"{self.day.month}月{self.day.day}日{self.department}的号"


def a_note(random: Random, due: str | None = None) -> tuple[str, str]:
    """A sentence, and the title that it must be saved under."""
    # A note that its user already has is not saved again.
    mark = "".join(random.choices("BCDFGJKLQVWXZ", k=6))
    if due:
        errand = random.choice(ERRANDS) + mark
        return f"{due}提醒我{errand}", errand
    if random.random() < 0.15:
        errand = f"{random.choice(ENGLISH_ERRANDS)} {mark}"
        return f"remind me to {errand} {random.choice(ENGLISH_TIMES)}", errand
    errand, day, hour = (random.choice(words) for words in (ERRANDS, DAYS, HOURS))
    return random.choice(NOTES).format(day=day, hour=hour, errand=errand + mark), errand + mark


def a_search(random: Random, clinic: Clinic) -> str:
    day = f"{clinic.day.month}月{clinic.day.day}日"
    return random.choice(SEARCHES).format(day=day, department=clinic.department)


async def open_clinics(stack: Stack) -> list[Clinic]:
    """Every adult clinic of the next days, given enough places that nobody loses a race."""
    today = datetime.now(ZoneInfo("Asia/Shanghai")).date()
    days = {"first": str(today + timedelta(2)), "last": str(today + timedelta(12))}
    key = {"Authorization": f"Bearer {stack.settings['FRONTDESK_HOSPITAL_READ_KEY']}"}
    slots = []
    async with session() as http:

        async def read(path: str, **query: str) -> Any:
            async with http.get(stack.hospital_url + path, params=query, headers=key) as response:
                return await response.json()

        for department in (await read("/v1/directory"))["departments"]:
            if department["name"] != "儿科":
                found = await read("/v1/slots", departmentId=department["departmentId"], **days)
                ledger = Ledger(http, stack)
                await asyncio.gather(
                    *(ledger.change(slot["slotId"], remaining=1000) for slot in found["slots"])
                )
                slots += found["slots"]
    by_clinic = defaultdict(list)
    for slot in slots:
        day = date.fromisoformat(slot["startsAt"][:10])
        by_clinic[slot["departmentId"], slot["department"], day].append(slot["slotId"])
    return [Clinic(*clinic, tuple(slot_ids)) for clinic, slot_ids in by_clinic.items()]


async def set_places(stack: Stack, clinic: Clinic, places: int) -> None:
    """In all, spread over the clinic's slots."""
    each, extra = divmod(places, len(clinic.slot_ids))
    async with session() as http:
        for number, slot_id in enumerate(clinic.slot_ids):
            await Ledger(http, stack).change(slot_id, remaining=each + (number < extra))

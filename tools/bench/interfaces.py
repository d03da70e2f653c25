"""Every feature through its interfaces, one call at a time, in a small and a large hospital."""

import asyncio
import json
import os
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, fields
from datetime import date, timedelta
from pathlib import Path
from statistics import median
from typing import Any, TypeVar

import aiohttp

from bench.frontdesk import Frontdesk
from bench.inputs import LARGE, SMALL, SPECIALTIES, Size, doctor, fill_waiting_list, write_hospital
from bench.load import check
from bench.options import Options
from bench.report import table
from bench.stacks import running
from bench.workload import a_note
from frontdesk_registration.model_tools import tickets
from tests.support.stack import Stack
from tests.support.terminal import Terminal, Turn, eventually, session, unique

REPEATS = 5
POLL_SECONDS = 10
CLINIC = SPECIALTIES[0]
ERRAND = "带上化验单和医保卡去三楼找护士长问清楚复查的事，"

Answer = TypeVar("Answer")


@dataclass
class Site:
    ours: Frontdesk
    http: aiohttp.ClientSession
    size: Size
    luck: random.Random = field(default_factory=random.Random)
    times: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    wrong: dict[str, str] = field(default_factory=dict)
    busy_cores: float = 0

    def median(self, name: str) -> float:
        return median(self.times[name])

    def person(self, **claims: Any) -> Terminal:
        return Terminal(self.http, self.ours.stack, **claims)

    async def timed(self, name: str, call: Awaitable[Answer]) -> Answer:
        started = time.perf_counter()
        answer = await call
        self.times[name].append((time.perf_counter() - started) * 1000)
        return answer

    async def turn(self, name: str, call: Awaitable[Turn], shows: str) -> Turn:
        answer = await self.timed(name, call)
        if answer.error or shows not in str(answer):
            self.wrong[name] = answer.answer
        return answer

    async def complete(self, name: str, text: str, shows: str, person: Terminal) -> None:
        earlier = [{"role": role, "content": "你好" * 50} for role in ("user", "assistant")]
        messages = [*earlier * min(self.size.turns, 200), {"role": "user", "content": text}]
        body = {"model": "frontdesk", "messages": messages}
        answer = await self.timed(name, person.send("/v1/chat/completions", body))
        if shows not in str(answer):
            self.wrong[name] = str(answer)


async def interfaces(options: Options) -> None:
    sizes, repeats = (SMALL, LARGE.scaled(options)), options.count(REPEATS)
    small, large = [await _measure(size, repeats, options) for size in sizes]
    rows = [[f.name.replace("_", " "), *(getattr(s, f.name) for s in sizes)] for f in fields(Size)]
    table("The inputs", ["", "Small", "Large"], rows)
    medians = ((name, small.median(name), large.median(name)) for name in small.times)
    rows = [[name, f"{few:.1f}", f"{many:.1f}", many / few] for name, few, many in medians]
    table("One call at a time, median ms", ["Call", "Small", "Large", "Ratio"], rows)
    cores = f"{small.busy_cores:.0%} and {large.busy_cores:.0%} of one core"
    print(f"With no turns, and polling for those who wait, the stack uses {cores}.\n")
    check(not (small.wrong or large.wrong), (small.wrong, large.wrong))


async def _measure(size: Size, repeats: int, options: Options) -> Site:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        config, sheets = write_hospital(folder, size), str(folder / "sheets")
        async with running("--hospital-data", sheets, config=config) as stack, session() as http:
            site = Site(Frontdesk(stack), http, size)
            keeper, talker = await _fill(site)
            for _ in range(repeats):
                await _notes(site, keeper.again())
                await _conversation(site, talker)
                await _booking(site, keeper.again())
                await _guide(site)
                await _staff(site)
            await _commands(site)
            await _join(site, site.person())
            await fill_waiting_list(stack, folder, size.waiting)
            site.busy_cores = await site.ours.busy_cores(options.seconds(POLL_SECONDS))
            for _ in range(repeats):
                await _join(site, person := site.person())
                await site.turn("My place in line", person.say("我的候补"), "LEAVE_WAITLIST")
                await site.turn("Leaving the line", person.say("退出候补"), "已退出")
    return site


async def _fill(site: Site) -> tuple[Terminal, Terminal]:
    """A user with many notes, and one with a long conversation."""
    keeper, talker, staff = site.person(), site.person(), site.person(role="staff")
    headers = site.ours.sign_in(keeper.user)
    await site.ours.save_many(site.size.notes, None, lambda: headers)
    for _ in range(site.size.turns):
        await talker.say(a_note(site.luck)[0])

    async def has_guide() -> object:
        return (await staff.get("/staff/guide/entries", q="M00030"))["entries"]

    await eventually(has_guide, 120)
    return keeper, talker


async def _notes(site: Site, keeper: Terminal) -> None:
    sentence, title = a_note(site.luck, "后天上午9点")
    await site.turn("Saving a note", keeper.say(sentence), title)
    await site.turn("Moving it by name", keeper.again().say(f"把{title}改到后天下午3点"), title)
    await site.turn("Listing notes", keeper.say("我有哪些提醒"), "quick_note")
    await site.turn("Listing a day's notes", keeper.say("后天有什么提醒"), "quick_note")
    await site.turn("Deleting it by name", keeper.again().say(f"删除{title}的提醒"), title)
    await site.turn(
        "A course of medicine", site.person().say("每天早上8点提醒我吃药，连续7天"), "FREQ"
    )
    text = ("提醒我明天上午9点" + ERRAND * 99)[: site.size.characters]
    await site.turn("A note of that many characters", site.person().say(text), "quick_note")
    sentence, title = a_note(site.luck)
    await site.complete("A note through `/v1`, after a history", sentence, title, keeper)
    await site.timed("A page of notes", keeper.get("/agent/notes"))
    await site.timed("The agenda", keeper.get("/agent/agenda"))


async def _conversation(site: Site, talker: Terminal) -> None:
    path = f"/agent/conversations/{talker.conversation_id}"
    await site.timed("Redrawing a conversation", talker.get(path))
    stream = talker.read_stream(f"{path}/events", talker.seen)
    check(len(await site.timed("Resuming its stream from the start", stream)) == talker.seen, path)


async def _booking(site: Site, person: Terminal) -> None:
    search, listed = f"{_day(3)}{CLINIC}的号", "SELECT_CANDIDATE"
    await site.turn("A search by symptom", site.person().say("咳嗽一个星期了挂什么科"), CLINIC)
    await site.turn("A search by a misspelt name", site.person().say("挂呼吸内棵的号"), listed)
    await site.turn("A search by doctor", site.person().say(f"挂{doctor(0)}的号"), listed)
    await site.turn("A doctor's days", site.person().say(f"{doctor(0)}哪天出诊"), doctor(0))
    await site.turn("Browsing the clinics", site.person().say("我要挂号"), listed)
    kiosk = site.person(guest=True, scene="kiosk")
    await site.turn("A guest's search at a kiosk", kiosk.say(search), listed)
    await site.complete("A search through `/v1`, after a history", search, CLINIC, site.person())
    await site.timed("An MCP slot query", _tool_call(site.http, site.ours.stack)())
    found = await site.turn("A search by clinic", person.say(search), listed)
    await site.turn("Selecting", person.tap(found.action(listed)), "command_prepared")
    (command,) = (await site.turn("Confirming", person.say("确认"), "SUCCEEDED")).completed
    await site.timed("A command", person.get(f"/agent/commands/{command['commandId']}"))
    await site.turn("Listing appointments", person.say("我的预约"), CLINIC)
    staff = site.person(role="staff")
    await site.timed("Staff's search for visits", staff.get("/staff/visits", q=person.user))
    await site.turn("Asking to cancel", person.say("取消预约"), "command_prepared")
    await site.turn("Confirming that", person.say("确认"), "SUCCEEDED")


async def _guide(site: Site) -> None:
    staff, asked = site.person(role="staff"), unique("窗口")
    await site.turn("A question for the guide", site.person().say("请问验血在几楼"), "guide")
    await site.turn("One that it cannot answer", site.person().say("医院能寄养宠物吗"), "answer")
    await site.complete("A question through `/v1`", "停车场在哪", "停车", site.person())
    await site.timed("Staff's search of the guide", staff.get("/staff/guide/entries", q="停车"))
    await site.timed("Unanswered questions", staff.get("/staff/guide/questions"))
    entry = {"id": asked, "version": 0, "content": {"question": f"{asked}在哪", "answer": "一楼。"}}
    await site.timed("Adding an entry", staff.send("/staff/guide/entries", entry))
    await site.turn("The first question after that", site.person().say("药房在哪"), "guide")


async def _staff(site: Site) -> None:
    staff, operator = site.person(role="staff"), site.person(role="ops")
    await site.turn("Calling staff", site.person().say("转人工"), "call")
    await site.timed("Staff's calls", staff.get("/staff/calls"))
    await site.timed("Staff's queue", staff.get("/staff/commands"))
    await site.timed("The operator's status", operator.get("/ops/status"))
    await site.timed("The operator's turns", operator.get("/ops/turns"))


async def _commands(site: Site) -> None:
    def cli(*arguments: str, text: str = "") -> Awaitable[object]:
        return asyncio.to_thread(site.ours.stack.cli, *arguments, input=text)

    lines = (json.dumps({"text": a_note(site.luck)[0]}) for _ in range(site.size.lines))
    await site.timed("`understand`, that many lines", cli("understand", text="\n".join(lines)))
    await site.timed("`token`, as many", cli("token", "--user=u", f"--count={site.size.lines}"))
    await site.timed("`status`", cli("status"))
    await site.timed("`chat`", cli("chat", "你好"))


async def _join(site: Site, person: Terminal) -> None:
    asking = person.say(f"{_day(20)}的{CLINIC}，放号的时候提醒我")
    await site.turn("Asking for 候补", asking, "command_prepared")
    await site.turn("Joining the line", person.say("确认"), "SUCCEEDED")


def _day(ahead: int) -> str:
    day = date.today() + timedelta(ahead)
    return f"{day.month}月{day.day}日"


def _tool_call(http: aiohttp.ClientSession, stack: Stack) -> Callable[[], Awaitable[None]]:
    os.environ.update({variable: stack.settings[variable] for variable in tickets.KEY_VARIABLES})
    url = stack.status()["mcpUrl"]
    headers = {
        "Authorization": f"Bearer {tickets.tenant_key('demo')}",
        "Accept": "application/json",
    }

    async def call() -> None:
        ticket = tickets.issue(tickets.Ticket(tenant="demo", turn_id=unique("turn")))
        arguments = {"departmentId": CLINIC, "ticket": ticket}
        params = {"name": "query_appointment_slots", "arguments": arguments}
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        async with http.post(url, json=request, headers=headers) as response:
            answer = await response.json()
        check("result" in answer and not answer["result"].get("isError"), answer)

    return call

"""Steps that several flows take."""

from datetime import datetime, timedelta

from chaos.device import Device
from chaos.hospital import Clinic
from chaos.transcript import Json
from chaos.world import Visit
from frontdesk_sandbox.domain.timetable import ZONE
from tests.support.terminal import Turn

ERRANDS = ("去药房取", "交化验单", "打电话问", "带上资料")


class Spoiled(Exception):
    """The desk did not offer the next step, as when a hold lapses during an outage."""


def offered(turn: Turn, kind: str) -> Json:
    if not (actions := turn.actions(kind)):
        raise Spoiled
    action: Json = actions[0]
    return action


def succeeded(turn: Turn) -> Json:
    """The command that a confirmation completed."""
    if [command["status"] for command in turn.completed] != ["SUCCEEDED"]:
        raise Spoiled
    command: Json = turn.completed[0]
    return command


def some_time(visit: Visit) -> tuple[str, datetime]:
    """Words for a time that the run will not reach, and that time."""
    luck = visit.luck
    day = datetime.now(ZONE) + timedelta(luck.randint(2, 20))
    half, hour = luck.choice((("上午", 8), ("上午", 11), ("下午", 14), ("下午", 17), ("晚上", 20)))
    due = day.replace(hour=hour, minute=luck.choice((10, 25, 45)), second=0, microsecond=0)
    return f"{due.month}月{due.day}日{half}{hour % 12}点{due.minute}分", due


async def save_note(visit: Visit, device: Device, errand: str = ERRANDS[0]) -> Json:
    (words, due), title = some_time(visit), errand + device.person.marker
    turn = await device.say(f"提醒我{words}{title}", note=(title, due))
    if not turn.result.get("notes"):
        raise Spoiled
    note: Json = turn.result["notes"][0]
    return note


async def choose_slot(visit: Visit, device: Device, listed: Turn) -> Turn:
    """The summary of any slot in the list."""
    offered(listed, "SELECT_CANDIDATE")
    choice = visit.luck.choice(listed.actions("SELECT_CANDIDATE"))
    await visit.world.hospital.keep_open(choice["candidateId"])
    summary = await device.tap(choice)
    offered(summary, "CONFIRM_COMMAND")
    return summary


async def reach_summary(visit: Visit, device: Device, clinic: Clinic | None = None) -> Turn:
    clinic = clinic or visit.world.hospital.any_clinic(visit.luck)
    search = f"{clinic.search()}，我是{device.person.marker}"
    return await choose_slot(visit, device, await device.say(search))


async def confirm(visit: Visit, device: Device, summary: Turn) -> Turn:
    tap = offered(summary, "CONFIRM_COMMAND")
    return await (device.say_yes(summary) if visit.luck.random() < 0.4 else device.tap(tap))


async def make_booking(visit: Visit, device: Device, clinic: Clinic | None = None) -> Json:
    return succeeded(await confirm(visit, device, await reach_summary(visit, device, clinic)))

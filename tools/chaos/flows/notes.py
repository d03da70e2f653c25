"""Notes and reminders."""

from datetime import datetime, timedelta

from chaos.flows.steps import ERRANDS, offered, save_note, some_time
from chaos.world import Visit
from frontdesk_sandbox.domain.timetable import ZONE


async def keep_notes(visit: Visit) -> None:
    """No note changes twice, so its row still holds every version that was told."""
    device = visit.arrive()
    notes = [await save_note(visit, device, errand) for errand in visit.luck.sample(ERRANDS, 3)]
    words, due = some_time(visit)
    await device.say(f"改到{words}", note=(notes[-1]["title"], due))
    ending = offered(
        await device.say("我的待办"), visit.luck.choice(("COMPLETE_NOTE", "DELETE_NOTE"))
    )
    await device.tap(ending | {"noteId": notes[0]["noteId"]})
    await device.say("我的待办")


async def set_a_reminder(visit: Visit) -> None:
    device = visit.arrive()
    seconds, title = visit.luck.randint(2, visit.world.soon), f"量血压{device.person.marker}"
    due = datetime.now(ZONE) + timedelta(seconds=seconds)
    await device.say(f"提醒我{seconds}秒后{title}", note=(title, due))
    await device.say(f"你好呀{device.person.marker}")

"""Booking, cancelling and moving, with a hospital that sometimes fails."""

from chaos.device import Device
from chaos.flows.steps import choose_slot, confirm, make_booking, offered, reach_summary, succeeded
from chaos.hospital import Clinic
from chaos.world import Visit

FAILURES = ("refuse", "error", "hang", "commit_then_hang", "commit_late")


async def book(visit: Visit) -> None:
    device = visit.arrive()
    await make_booking(visit, device)
    await device.say("我的预约")


async def book_then_cancel(visit: Visit) -> None:
    """Tapping the first summary again must not tell the patient that the visit stands."""
    device = visit.arrive()
    tap = offered(await reach_summary(visit, device), "CONFIRM_COMMAND")
    succeeded(await device.tap(tap))
    await confirm(visit, device, await device.say("退号"))
    await device.say("我的预约")
    await device.tap(tap)


async def book_then_move(visit: Visit) -> None:
    device, clinic = visit.arrive(), visit.world.hospital.any_clinic(visit.luck)
    await make_booking(visit, device, clinic)
    await _move(visit, device, clinic)
    await device.say("我的预约")


async def be_refused(visit: Visit) -> None:
    device = visit.arrive()
    await visit.world.hospital.fail_next(device.person, "book", "refuse")
    await confirm(visit, device, await reach_summary(visit, device))
    await device.say("我的预约")


async def think_again(visit: Visit) -> None:
    device = visit.arrive()
    summary = await reach_summary(visit, device)
    await device.tap(summary.action("REJECT_COMMAND"))
    await device.tap(summary.action("CONFIRM_COMMAND"))


async def walk_away(visit: Visit) -> None:
    device = visit.arrive()
    await reach_summary(visit, device)
    if visit.luck.random() < 0.5:
        await device.call("POST", f"/agent/conversations/{device.conversation_id}/close")


async def meet_a_failing_hospital(visit: Visit) -> None:
    device, clinic = visit.arrive(), visit.world.hospital.any_clinic(visit.luck)
    operation = visit.luck.choice(("hold", "release", "book", "book", "cancel", "reschedule"))
    await visit.world.hospital.fail_next(device.person, operation, visit.luck.choice(FAILURES))
    summary = await reach_summary(visit, device, clinic)
    if operation == "release":
        await device.tap(summary.action("REJECT_COMMAND"))
        return
    outcome = await confirm(visit, device, summary)
    if operation == "cancel" and succeeded(outcome):
        await confirm(visit, device, await device.say("退号"))
    if operation == "reschedule" and succeeded(outcome):
        await _move(visit, device, clinic)
    await device.say("我的预约")


async def _move(visit: Visit, device: Device, booked: Clinic) -> None:
    other = visit.world.hospital.any_clinic(visit.luck, (booked.department_id,))
    listed = await device.say(f"改约到{other.day_words}")
    await confirm(visit, device, await choose_slot(visit, device, listed))

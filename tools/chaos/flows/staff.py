"""Commands that need staff: extra slots (加号), and writes whose outcome is unknown."""

from chaos.device import Device
from chaos.flows.steps import Spoiled, confirm, offered, reach_summary
from chaos.hospital import FOR_EXTRA_SLOTS
from chaos.transcript import Json
from chaos.world import Visit


async def have_an_extra_slot_approved(visit: Visit) -> None:
    await _ask_for_extra_slot(visit, approved=True)


async def have_an_extra_slot_declined(visit: Visit) -> None:
    await _ask_for_extra_slot(visit, approved=False)


async def have_an_outcome_ruled(visit: Visit) -> None:
    await _book_without_an_answer(visit, rightly=True)


async def have_an_outcome_ruled_wrongly(visit: Visit) -> None:
    await _book_without_an_answer(visit, rightly=False)


async def _ask_for_extra_slot(visit: Visit, *, approved: bool) -> None:
    device, hospital = visit.arrive(), visit.world.hospital
    clinic = hospital.any_clinic(visit.luck, FOR_EXTRA_SLOTS)
    await hospital.fill_morning(clinic)
    full = await device.say(clinic.search("上午"))
    asked = await confirm(visit, device, await device.tap(offered(full, "REQUEST_EXTRA_SLOT")))
    if not asked.all("command_prepared") or asked.prepared["status"] != "AWAITING_APPROVAL":
        raise Spoiled
    device.person.decisions[asked.prepared["commandId"]] = approved
    decision = {"decision": "APPROVE" if approved else "REJECT"}
    await _act(visit.staff(device.person.tenant), asked.prepared, "decision", decision)
    await device.notice(lambda notice: notice["kind"] == "COMMAND_OUTCOME")
    await device.say("我的预约")


async def _book_without_an_answer(visit: Visit, *, rightly: bool) -> None:
    device, hospital = visit.arrive(), visit.world.hospital
    person, mode = device.person, visit.luck.choice(("pending", "commit_then_pending"))
    summary = await reach_summary(visit, device)
    await hospital.fail_next(person, "book", mode)
    try:
        unknown = (await confirm(visit, device, summary)).completed
        if [command["status"] for command in unknown] != ["UNKNOWN"]:
            raise Spoiled
        done = await hospital.has_booked(person) == rightly
        person.rulings[unknown[0]["commandId"]] = done
        ruling = {"outcome": "SUCCEEDED" if done else "FAILED", "reason": "已电话核实"}
        await _act(visit.staff(person.tenant), unknown[0], "resolution", ruling)
    finally:
        await hospital.answer_again(person)


async def _act(staff: Device, command: Json, action: str, body: Json) -> None:
    """Returns once the command has moved on. Only an action that was refused is sent again."""
    path, version = f"/staff/commands/{command['commandId']}", command["commandVersion"]
    before = await staff.read_until(path, lambda seen: seen["commandVersion"] >= version)
    await staff.call("POST", f"{path}/{action}", body | {"commandVersion": version})

    def is_answered(seen: Json) -> bool:
        return seen["commandVersion"] > version or _outages(seen) > _outages(before)

    if (await staff.read_until(path, is_answered))["commandVersion"] == version:
        await _act(staff, command, action, body)


def _outages(command: Json) -> int:
    """An approval is refused while the hospital cannot show the slot."""
    return sum(step.get("reason") == "HOSPITAL_UNAVAILABLE" for step in command["trail"])

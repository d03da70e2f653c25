"""The waiting list (候补) and its offers."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from chaos.device import Device
from chaos.flows.steps import confirm, offered, succeeded
from chaos.hospital import Clinic
from chaos.world import Visit


async def take_an_offer(visit: Visit) -> None:
    async with _waiting(visit) as (device, clinic):
        await _get_an_offer(visit, device, clinic)
        tablet = visit.world.device(device.person, device="tablet")
        await confirm(visit, tablet, await tablet.say("我的候补"))
        await tablet.say("我的预约")


async def miss_an_offer(visit: Visit) -> None:
    async with _waiting(visit) as (device, clinic):
        await _get_an_offer(visit, device, clinic)
        await device.notice(lambda notice: notice["kind"] == "COMMAND_OUTCOME")


async def leave_the_list(visit: Visit) -> None:
    async with _waiting(visit) as (device, _):
        await device.say("我的候补")


@asynccontextmanager
async def _waiting(visit: Visit) -> AsyncIterator[tuple[Device, Clinic]]:
    """Joins the list of a full clinic, and leaves it afterwards if the entry has not ended."""
    hospital = visit.world.hospital
    clinic = await hospital.waiting_clinics.get()
    try:
        await hospital.fill_morning(clinic)
        device = visit.arrive()
        summary = await device.tap(
            offered(await device.say(clinic.search("上午")), "JOIN_WAITLIST")
        )
        entry_id = succeeded(await confirm(visit, device, summary))["commandId"]
        try:
            yield device, clinic
        finally:
            await device.tap({"type": "LEAVE_WAITLIST", "entryId": entry_id})
    finally:
        hospital.waiting_clinics.put_nowait(clinic)


async def _get_an_offer(visit: Visit, device: Device, clinic: Clinic) -> None:
    await visit.world.hospital.set_places(visit.luck.choice(clinic.morning), 1)
    await device.notice(lambda notice: notice["kind"] == "WAITLIST_OFFER")

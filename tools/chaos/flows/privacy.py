"""Guests, strangers who try another user's ids, and users who are erased."""

import asyncio

from chaos.device import Device, NeverHappened
from chaos.findings import Claim
from chaos.flows.steps import (
    Spoiled,
    choose_slot,
    confirm,
    make_booking,
    offered,
    reach_summary,
    save_note,
)
from chaos.transcript import Person
from chaos.world import TENANTS, Visit

ERASE_ATTEMPTS = 30


async def come_as_a_guest(visit: Visit) -> None:
    """Two guests use one kiosk in turn, and the first then signs in and books."""
    world, first = visit.world, visit.person()
    second = visit.person(first.tenant, first.user)
    first.is_guest = second.is_guest = True
    kiosk, following = world.device(first), world.device(second)
    search = f"{world.hospital.any_clinic(visit.luck).search()}，我是{first.marker}"
    chosen = await kiosk.tap(offered(await kiosk.say(search), "SELECT_CANDIDATE"))
    await following.say(f"提醒我明天9点去药房取{second.marker}")
    path = f"/agent/conversations/{kiosk.conversation_id}"
    await _be_refused(visit, Claim.REFUSED_USER, following, [path, f"{path}/events"])
    if "afterSignIn" not in chosen.result:
        raise Spoiled
    device = world.device(visit.person(first.tenant))
    listed = await device.tap(chosen.result["afterSignIn"])
    await confirm(visit, device, await choose_slot(visit, device, listed))


async def pry(visit: Visit) -> None:
    """One stranger acts for the same patient. The other also has the same user id."""
    world, device = visit.world, visit.arrive()
    owner, note_id = device.person, (await save_note(visit, device))["noteId"]
    command_id = (await make_booking(visit, device))["commandId"]
    conversation = f"/agent/conversations/{device.conversation_id}"
    paths = [conversation, f"/agent/commands/{command_id}", f"/agent/notes/{note_id}"]
    # A refusal shows nothing unless the owner is served.
    for path in paths:
        await device.read_until(path, bool)
    paths += [f"{conversation}/events", f"/agent/visits/{command_id}/calendar"]
    taps = [
        offered(await device.say("退号"), "CONFIRM_COMMAND"),
        {"type": "DELETE_NOTE", "noteId": note_id},
    ]
    elsewhere = next(tenant for tenant in TENANTS if tenant != owner.tenant)
    for claim, person in (
        (Claim.REFUSED_USER, visit.person(owner.tenant)),
        (Claim.REFUSED_TENANT, visit.person(elsewhere, owner.user)),
    ):
        person.acts_for = owner.patient
        stranger = world.device(person)
        await _be_refused(visit, claim, stranger, paths)
        status, _ = await stranger.call("POST", f"{conversation}/close")
        world.findings.compare(claim, status == 404, person, status, "for closing", conversation)
        await stranger.call("GET", "/agent/notes")
        await stranger.say("我的待办")
        for tap in taps:
            error = (await stranger.tap(tap)).error
            world.findings.compare(claim, error == "NOT_FOUND", person, error, "for", tap)
    clerk = visit.staff(elsewhere)
    await _be_refused(visit, Claim.REFUSED_TENANT, clerk, [f"/staff/commands/{command_id}"])


async def be_erased(visit: Visit) -> None:
    person = await _leave_traces(visit)
    # Its rows are not expected to be whole from here on.
    person.is_erased = True
    arguments = "erase", "--user", person.user, "--tenant", person.tenant
    for _ in range(ERASE_ATTEMPTS):
        result = await asyncio.to_thread(visit.world.stack.cli, *arguments, check=False)
        if result.returncode == 0:
            return
        await asyncio.sleep(3)
    raise NeverHappened(f"the erasure: {result.stderr}")


async def stay_as_a_witness(visit: Visit) -> None:
    """The search for erased users' markers must find this one's."""
    await _leave_traces(visit)


async def _leave_traces(visit: Visit) -> Person:
    device = visit.world.device(visit.person(erasable=True))
    await save_note(visit, device)
    await make_booking(visit, device)
    await device.say("我的预约")
    if visit.luck.random() < 0.5:
        await reach_summary(visit, device)
    return device.person


async def _be_refused(visit: Visit, claim: Claim, stranger: Device, paths: list[str]) -> None:
    for path in paths:
        status, _ = await stranger.call("GET", path)
        visit.world.findings.compare(claim, status == 404, stranger.person, status, "for", path)

"""The peer, with its three booking nodes making the five hospital calls that frontdesk makes."""

import os
from functools import cache
from typing import Any

import aiohttp
import langgraph_peer as peer
from langgraph.types import Command, interrupt

State = dict[str, Any]


@cache
def hospital(access: str) -> aiohttp.ClientSession:
    key = os.environ[f"FRONTDESK_HOSPITAL_{access}_KEY"]
    return aiohttp.ClientSession(
        os.environ["FRONTDESK_HOSPITAL_URL"],
        headers={"Authorization": f"Bearer {key}"},
        connector=aiohttp.TCPConnector(limit=0),
        cookie_jar=aiohttp.DummyCookieJar(),
        raise_for_status=True,
    )


async def read(path: str, **query: str) -> Any:
    async with hospital("READ").get(path, params=query) as response:
        return await response.json()


async def check_and_write(operation: str, patient: str, slot_id: str, **fields: Any) -> Any:
    ids = {"slotId": slot_id, "patientBindingId": patient}
    fee = (await read("/v1/slot-check", **ids))["slot"]["feeYuan"]
    write = {"operation": operation, "key": f"{patient}-{operation}", "feeYuan": fee} | ids | fields
    async with hospital("WRITE").post("/v1/writes", json=write) as response:
        return (await response.json()).get("ref")


async def search(state: State, runtime: Any) -> State:
    department, day = peer.argument(state).split()
    found = await read("/v1/slots", departmentId=department, first=day, last=day)
    slots = [{"id": slot["slotId"], **slot} for slot in found["slots"][:6]]
    messages = peer.reply(runtime, f"{len(slots)} slots are open.")
    runtime.stream_writer(("card", {"slots": slots}))
    return {"messages": messages, "candidates": [slot["id"] for slot in slots]}


async def hold(state: State, runtime: Any) -> Command:
    slot, patient = peer.argument(state), runtime.context.thread
    held = slot in state["candidates"] and await check_and_write(
        "hold", patient, slot, holdSeconds=300
    )
    if not held:
        return Command(update={"messages": peer.reply(runtime, "That slot is not available.")})
    messages = peer.reply(runtime, "Held. Please confirm.", slot_id=slot)
    return Command(update={"messages": messages, "slot": [slot, held]}, goto="book")


async def book(state: State, runtime: Any) -> State:
    slot, held = state["slot"]
    interrupt({"slot_id": slot})
    booked = await check_and_write("book", runtime.context.thread, slot, holdId=held)
    return {"messages": peer.reply(runtime, "Booked.", booking_id=booked, slot_id=slot)}


# Each worker process imports this file too, before it builds its graph.
peer.search, peer.hold, peer.book = search, hold, book

if __name__ == "__main__":
    peer.main()

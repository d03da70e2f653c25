"""Each turn has one result, streams hold what was told, and notices reach the partner."""

import asyncio
import random
import time
from collections import Counter

from pydantic_core import from_json

from chaos.checks.case import Case, moment
from chaos.evidence import Evidence
from chaos.findings import Claim
from chaos.transcript import NOTICES, Json, Person
from chaos.world import GETS_NOTICE_TEXT, World

READ_AGAIN = 200


def check_streams(case: Case, evidence: Evidence) -> None:
    for name, stored in case.records.streams.items():
        told = case.person.streams.get(name, {})
        last = len(stored)
        if name != NOTICES:
            conversation = evidence.conversations.get(name)
            last = conversation.last_event_id if conversation else -1
            is_idle = conversation and not conversation.has_unanswered_turns
            case.compare(Claim.ONE_RESULT, is_idle, name, "is missing or has an unanswered turn")
        is_whole = sorted(stored) == list(range(1, last + 1))
        case.compare(Claim.STREAM, is_whole, name, "has events", sorted(stored), "of", last)
        differing = [number for number, frame in told.items() if stored.get(number) != frame]
        case.compare(Claim.STREAM, not differing, name, "was told otherwise in events", differing)
    results = Counter(result["turnId"] for result in case.events("semantic_result"))
    asked = {exchange.turn_id for exchange in case.person.exchanges if exchange.turn_id}
    for turn_id in asked | results.keys():
        is_once = results[turn_id] == 1 and turn_id in asked
        case.compare(Claim.ONE_RESULT, is_once, turn_id, "has", results[turn_id], "results")


def check_deliveries(case: Case, evidence: Evidence, pushes: list[Json]) -> None:
    """The partner and the public topic have each of the user's notices, under one id."""
    person, notices = case.person, [told.data for told in case.notices]
    with_text = person.tenant == GETS_NOTICE_TEXT

    def as_pushed(notice: Json) -> tuple[str, str | None]:
        return notice["kind"], notice["text"] if with_text else None

    distinct = {(push["noticeId"], push["kind"], push.get("text")) for push in pushes}
    pushed = Counter((kind, text) for _, kind, text in distinct)
    expiries = ((n, n["expiresAt"] and moment(n["expiresAt"]).timestamp()) for n in notices)
    owed = Counter(as_pushed(n) for n, expiry in expiries if not expiry or expiry > time.time())
    if notices or pushes:
        agrees = owed <= pushed <= Counter(map(as_pushed, notices))
        case.compare(Claim.PUSH, agrees, "pushed", pushes, "of", notices)

    records = evidence.notice_events.get((person.tenant, person.user), ())
    events = {event["id"]: event["data"] for event in map(from_json, records)}
    published, raised = (
        Counter((each["kind"], each["commandId"], each["noteId"]) for each in group)
        for group in (events.values(), notices)
    )
    if published or raised:
        case.compare(Claim.PUBLISHED, published == raised, "published", published, "of", raised)


async def check_conversations(world: World, evidence: Evidence) -> None:
    """No retry made a second one, and a sample resumes through the API as it was first told."""
    known = {conversation for person in world.people for conversation in person.conversations}
    for conversation_id in evidence.conversations.keys() - known:
        world.findings.add(Claim.ONE_RESULT, None, conversation_id, "was shown to nobody")

    async def read_again(person: Person) -> None:
        conversation_id = person.conversations[0]
        with world.findings.surviving(Claim.REPLAY, person):
            last = evidence.conversations[conversation_id].last_event_id
            device, cut = world.device(person), random.randrange(last)
            await device.follow(conversation_id, lambda event: event.id == last, after=cut)

    readers = [p for p in world.people if p.conversations and not (p.is_guest or p.is_erased)]
    await asyncio.gather(*map(read_again, random.sample(readers, min(READ_AGAIN, len(readers)))))

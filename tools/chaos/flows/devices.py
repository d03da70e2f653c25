"""One user in two places at once."""

import asyncio

from chaos.flows.steps import offered, reach_summary
from chaos.world import Visit
from tests.support.terminal import unique


async def confirm_in_two_tabs(visit: Visit) -> None:
    """Both confirm, or one rejects, while a second stream follows the conversation."""
    device = visit.arrive()
    summary = await reach_summary(visit, device)
    yes, tab, key = summary.action("CONFIRM_COMMAND"), device.second_tab(), unique("key")
    no = summary.action("REJECT_COMMAND")
    rival, rival_key = visit.luck.choice(((yes, key), (yes, None), (no, None)))
    conversation_id, shown = summary.result["conversationId"], summary.result["turnId"]
    await asyncio.gather(
        device.tap(yes, key),
        tab.tap(rival, rival_key),
        tab.follow(
            conversation_id,
            lambda event: event.name == "semantic_result" and event.data["turnId"] != shown,
            after=max(event.id or 0 for event in summary),
        ),
    )


async def book_on_two_devices(visit: Visit) -> None:
    """The hospital allows one booking in a department's day, so one of the two must fail."""
    phone, clinic = visit.arrive(), visit.world.hospital.any_clinic(visit.luck)
    tablet = visit.world.device(phone.person, device="tablet")
    summaries = {each: await reach_summary(visit, each, clinic) for each in (phone, tablet)}
    await asyncio.gather(
        *(each.tap(offered(summary, "CONFIRM_COMMAND")) for each, summary in summaries.items())
    )
    await tablet.say("我的预约")

"""A visit booked in the wrong clinic is replaced, on the same day."""

import pytest


@pytest.mark.parametrize("between", [(), ("我的预约",), ("改到下午", "算了")])
async def test_the_old_visit_is_offered_for_cancelling(terminal, ledger, between):
    patient = terminal()
    for text in ("挂后天上午的眼科", "第一个", "确认", *between):
        await patient.say(text)
    [old] = await ledger.booked(patient.user)

    for text in ("挂错科了，应该是骨科", "第一个", "确认", "第一个", "确认"):
        done = await patient.say(text)

    [new] = await ledger.booked(patient.user)
    assert done.completed[-1]["slotId"] == old != new

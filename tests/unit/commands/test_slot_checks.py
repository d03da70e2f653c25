import asyncio
from types import SimpleNamespace

from frontdesk_commands.domain.visit import VisitChoice
from frontdesk_commands.slot_checks import check_slot
from frontdesk_events.errors import Reason
from frontdesk_hospital.reads import SlotCheck
from tests.support.builders import NOON, PATIENT, SLOT


async def test_a_move_s_two_reads_do_not_wait_for_each_other():
    both = asyncio.Barrier(2)

    async def appointments(_):
        await both.wait()
        return ()

    async def check(*_):
        await both.wait()
        return SlotCheck(slot=SLOT)

    hospital = SimpleNamespace(appointments=appointments, check=check)
    move = VisitChoice(slot_id=SLOT.slot_id, appointment_id="a1")

    async with asyncio.timeout(5):
        assert await check_slot(move, PATIENT, hospital, NOON) is Reason.APPOINTMENT_GONE

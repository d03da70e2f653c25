import asyncio
import threading

from frontdesk_service.long_text import LONG, read_aside


def test_the_event_loop_goes_on_while_a_long_text_is_read():
    async def scenario():
        other_turn_served = threading.Event()
        asyncio.get_running_loop().call_soon(other_turn_served.set)
        return await read_aside("长" * (LONG + 1), lambda: other_turn_served.wait(2))

    assert asyncio.run(scenario())


def test_a_short_text_is_read_with_no_thread():
    assert asyncio.run(read_aside("确认", threading.get_ident)) == threading.get_ident()

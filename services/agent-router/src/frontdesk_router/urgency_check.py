"""Makes the urgency check of a typed turn, with what the conversation was already told."""

from frontdesk_events.turns import Turn
from frontdesk_messaging.unit_of_work import UnitOfWork
from frontdesk_router import store, wording
from frontdesk_router.domain.alarm import Alarm, Checked, check_urgency
from frontdesk_router.understanding import EMERGENCY
from frontdesk_router.understanding.urgency import Assessment, Urgency
from frontdesk_service.long_text import read_aside


async def check_turn(
    turn: Turn, unit: UnitOfWork, urgency: Urgency, suspected: Assessment
) -> tuple[Turn, Checked]:
    """Returns the turn with any caution, which then reaches whichever reply it gets.

    Call it once: not for a tap, an act that the gateway sends back, or a turn that was declined.
    """
    text, answers_alarm = turn.text or "", turn.focus.awaiting == EMERGENCY
    # The stored alarm is read only when it can matter, which spares most turns a query.
    alone = await read_aside(text, lambda: check_urgency(text, urgency, suspected=suspected))
    if not answers_alarm and alone.alarm is None:
        return turn, Checked()
    first = Alarm(conversation_id=turn.conversation_id, user_key=turn.owner.user_key)
    alarm = await unit.load(store.alarms, turn.conversation_id) or first
    checked = check_urgency(text, urgency, alarm, answers_alarm=answers_alarm, suspected=suspected)
    if checked.alarm:
        unit.save(store.alarms, checked.alarm)
    if checked.caution:
        turn = turn.but(caution=wording.caution(checked.caution, turn.language))
    return turn, checked

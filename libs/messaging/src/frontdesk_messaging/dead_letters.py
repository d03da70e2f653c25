"""What happens to an event that no retry can handle."""

import base64

from prometheus_client import Counter

from frontdesk_events import topics
from frontdesk_events.base import Event
from frontdesk_events.replies import TurnLost
from frontdesk_messaging.unit_of_work import UnitOfWork

DEAD_LETTERS = Counter("frontdesk_dead_letters", "Events set aside because handling them failed.")

# Base64 must leave the dead letter itself small enough to publish.
MAX_PAYLOAD_BYTES = 512 * 1024


class DeadLetter(Event):
    TOPIC = topics.DEAD_LETTERS

    event_id: str
    event_type: str
    source_topic: str
    source_key: str
    error: str
    payload_base64: str
    committed: bool = False
    """Its handler committed and failed afterwards, so a replay would write twice."""

    @property
    def key(self) -> str:
        return self.source_key

    @staticmethod
    def encode(payload: bytes) -> str:
        return base64.b64encode(payload[:MAX_PAYLOAD_BYTES]).decode()


async def set_aside(letter: DeadLetter, event: Event | None, unit: UnitOfWork) -> None:
    unit.claims_id = True
    unit.emit(letter)
    if event and event.waiting_turn_id:
        # Only a write's owner may say that it failed, so the turn hears "not known".
        unit.emit(TurnLost(conversation_id=event.key, turn_id=event.waiting_turn_id))
    unit.after_commit(DEAD_LETTERS.inc)

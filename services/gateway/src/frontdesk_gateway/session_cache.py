"""Each conversation's recent exchanges, in Redis, for a model's context."""

from frontdesk_events.turns import Exchange
from frontdesk_gateway import store
from frontdesk_gateway.domain.conversation import Conversation
from frontdesk_gateway.domain.stream_events import Entry
from frontdesk_messaging.reader import Reader
from frontdesk_messaging.redis_client import RedisClient

EXCHANGES = 6
TTL_SECONDS = 3600


def cache_key(user_key: str, conversation_id: str) -> str:
    return f"frontdesk:session:{user_key}:{conversation_id}"


class SessionCache:
    """A sorted set by reply number, so that a late or repeated write cannot replace a newer one."""

    def __init__(self, redis: RedisClient, reader: Reader) -> None:
        self._redis = redis
        self._reader = reader

    def add(self, entry: Entry, number: int, exchange: Exchange) -> None:
        key = cache_key(entry.user_key, entry.stream_id)
        self._redis.send_later("ZADD", key, number, b"%d %s" % (number, exchange.to_json()))
        self._redis.send_later("EXPIRE", key, TTL_SECONDS)
        if number > EXCHANGES:
            self._redis.send_later("ZREMRANGEBYSCORE", key, 0, number - EXCHANGES)

    async def recent(self, conversation: Conversation) -> tuple[Exchange, ...]:
        last = conversation.replies
        wanted = min(last, EXCHANGES)
        if not wanted:
            return ()
        key = cache_key(conversation.owner.user_key, conversation.conversation_id)
        cached = await self._redis.send("ZRANGEBYSCORE", key, last - wanted + 1, last) or ()
        if len(cached) == wanted:
            return tuple(Exchange.model_validate_json(item.partition(b" ")[2]) for item in cached)
        stored = await store.latest_entries(self._reader, conversation, 3 * EXCHANGES)
        return tuple(entry.exchange for entry in stored if entry.exchange)[-EXCHANGES:]

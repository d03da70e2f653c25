"""`frontdesk erase`: one user's own words, from every service and the cache."""

import asyncio
from datetime import UTC, datetime
from importlib import import_module

from redis.asyncio import Redis
from redis.exceptions import RedisError

from frontdesk_cli.admin import admin_database
from frontdesk_cli.configured import required, tenant_named
from frontdesk_cli.failure import Failure
from frontdesk_cli.schema.topics import SEGMENTS_PER_RETENTION
from frontdesk_cli.services import SERVICES
from frontdesk_events.identity import user_key
from frontdesk_events.topics import INTERNAL_RETENTION
from frontdesk_gateway.session_cache import cache_key
from frontdesk_messaging.retention import erasure


def run(*, user: str, tenant: str) -> int:
    user_keys = [
        user_key(tenant, project, name, user)
        for name, partner in tenant_named(tenant).partners.items()
        for project in partner.projects
    ]
    asyncio.run(_erase(user_keys))
    lapses = datetime.now(UTC) + INTERNAL_RETENTION * (1 + 1 / SEGMENTS_PER_RETENTION)
    print("Commands are kept without the patient's label, and the audit log is kept whole.")
    print(f"Kafka's copy of the user's turns lapses by {lapses:%Y-%m-%d %H:%M} UTC.")
    return 0


async def _erase(user_keys: list[str]) -> None:
    async with admin_database() as database:
        for service in SERVICES.values():
            for table in import_module(f"{service.package}.tables").metadata.tables.values():
                if statement := erasure(table):
                    erased = await database.fetch(f"{statement} RETURNING 1", user_keys)
                    print(f"{table.fullname}: {len(erased)} rows")
    try:
        async with Redis.from_url(required("FRONTDESK_REDIS_URL")) as redis:
            for key in user_keys:
                async for cached in redis.scan_iter(cache_key(key, "*"), count=10_000):
                    await redis.delete(cached)
    except RedisError as error:
        raise Failure(f"cannot clear the session cache ({error}); run this again") from None

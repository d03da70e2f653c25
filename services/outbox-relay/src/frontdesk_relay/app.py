from frontdesk_events import topics
from frontdesk_messaging.database import Database
from frontdesk_messaging.redis_client import OUTBOX_WRITTEN, RedisClient
from frontdesk_messaging.retention import prune
from frontdesk_messaging.status import report_status
from frontdesk_relay.kept_rows import KeptRows
from frontdesk_relay.publisher import Publisher
from frontdesk_relay.recovery import CHECK_SECONDS, Recovery
from frontdesk_relay.relay import Relay
from frontdesk_relay.store import RETRY_SECONDS, ParkedRows
from frontdesk_relay.tables import metadata
from frontdesk_service.process import Process, serve
from frontdesk_service.settings import load_settings
from frontdesk_service.tenants import load_config


def main() -> None:
    settings = load_settings()
    url = settings.database_url.get_secret_value()
    public = topics.public(load_config(settings.config).tenants)

    async def start(process: Process) -> None:
        database = Database.open(process, url, metadata)
        redis = RedisClient(process, settings.redis_url.get_secret_value())
        report_status(process, redis, settings.port)
        publisher = Publisher(settings)
        process.resources.push_async_callback(publisher.close)
        process.checks["broker"] = publisher.check
        parked = ParkedRows(database, publisher)
        recovery = Recovery(settings, KeptRows(database), publisher, public)

        relay = Relay(url, publisher, parked, recovery, redis)
        process.background(relay.run())
        process.checks["outboxes"] = relay.check
        redis.listen({OUTBOX_WRITTEN: relay.wake})

        async def retry_parked_rows() -> None:
            await parked.retry()
            await prune(database, metadata)

        async def recover_lost_events() -> None:
            if relay.is_leading:
                await recovery.check()

        process.every(RETRY_SECONDS, retry_parked_rows)
        process.every(CHECK_SECONDS, recover_lost_events)

    serve(
        "outbox-relay", start, host=settings.host, port=settings.port, log_level=settings.log_level
    )

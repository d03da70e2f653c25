"""The wiring that every Kafka-fed service shares."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from fastapi import FastAPI
from sqlalchemy import MetaData

from frontdesk_events.replies import Progress, Stage
from frontdesk_events.turns import Turn
from frontdesk_messaging.commit import Committer
from frontdesk_messaging.consumer import Consumer
from frontdesk_messaging.database import Database
from frontdesk_messaging.delivery import Delivery, Handler
from frontdesk_messaging.handlers import Handlers, Tools
from frontdesk_messaging.reader import Reader
from frontdesk_messaging.redis_client import OUTBOX_WRITTEN, PROGRESS, RedisClient
from frontdesk_messaging.retention import PRUNE_SECONDS, prune
from frontdesk_messaging.runner import UnitRunner
from frontdesk_messaging.status import report_status
from frontdesk_service.process import Process, serve
from frontdesk_service.settings import Settings, load_settings
from frontdesk_service.tenants import Config, load_config


@dataclass(frozen=True)
class Service:
    process: Process
    settings: Settings
    config: Config
    database: Database
    reader: Reader
    runner: UnitRunner
    redis: RedisClient

    def consume(self, topic: str, handlers: Handlers[Tools], tools: Tools) -> None:
        """Call this last, so that the consumer drains before its tools are closed."""

        def bind(handler: Callable[..., Awaitable[None]]) -> Handler:
            return lambda event, unit: handler(event, unit, tools)

        bound = {event: bind(handler) for event, handler in handlers.by_event.items()}
        delivery = Delivery(self.runner, bound)
        self.process.every(5, delivery.shares.forget_idle)
        Consumer(self.process, self.settings, topic, delivery)

    def show_progress(self, turn: Turn, *, stage: Stage | None = None, delta: str = "") -> None:
        progress = Progress(
            conversation_id=turn.conversation_id, turn_id=turn.turn_id, stage=stage, delta=delta
        )
        self.redis.publish(PROGRESS, progress.model_dump_json())


def run_service(
    name: str,
    metadata: MetaData,
    wire: Callable[[Service], Awaitable[None]],
    app: FastAPI | None = None,
) -> None:
    settings = load_settings()
    config = load_config(settings.config)

    async def start(process: Process) -> None:
        database = Database.open(process, settings.database_url.get_secret_value(), metadata)
        redis = RedisClient(process, settings.redis_url.get_secret_value())
        report_status(process, redis, settings.port)
        reader = Reader(database)
        wake_relay = partial(redis.publish, OUTBOX_WRITTEN, str(metadata.schema))
        runner = UnitRunner(name, reader, Committer(database, metadata, wake_relay))

        async def enforce_retention() -> None:
            await prune(database, metadata)

        process.every(PRUNE_SECONDS, enforce_retention)
        await wire(Service(process, settings, config, database, reader, runner, redis))

    serve(
        name, start, host=settings.host, port=settings.port, app=app, log_level=settings.log_level
    )

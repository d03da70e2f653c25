from functools import cache

from frontdesk_events import topics
from frontdesk_llm.engines import Engines
from frontdesk_messaging.service import Service, run_service
from frontdesk_router.handlers import Router, handlers
from frontdesk_router.tables import metadata
from frontdesk_router.understanding import DataError, load
from frontdesk_service.settings import ConfigurationError


async def wire(service: Service) -> None:
    trained = cache(load)
    try:
        understandings = {
            name: trained(tenant.language_folder("router"))
            for name, tenant in service.config.tenants.items()
        }
    except DataError as error:
        raise ConfigurationError(str(error)) from None
    engines = Engines(service.process, service.config, service.redis.send)
    engines.watch(service.process)
    service.consume(topics.TURNS, handlers, Router(service, understandings, engines))


def main() -> None:
    run_service("agent-router", metadata, wire)

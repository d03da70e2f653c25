from frontdesk_events import topics
from frontdesk_hospital.probe import watch_hospital
from frontdesk_llm.engines import Engines
from frontdesk_messaging.service import Service, run_service
from frontdesk_registration.desk import Desk
from frontdesk_registration.handlers import handlers
from frontdesk_registration.mcp_server.endpoint import serve_tools
from frontdesk_registration.tables import metadata


async def wire(service: Service) -> None:
    engines = Engines(service.process, service.config, service.redis.send)
    desks = {name: Desk.open(tenant, engines) for name, tenant in service.config.tenants.items()}
    for desk in desks.values():
        service.process.resources.push_async_callback(desk.hospital.close)
    for name, tenant in service.config.tenants.items():
        watch_hospital(service.process, name, tenant)
    await serve_tools(service, desks, engines)
    service.consume(topics.REGISTRATION, handlers, desks)


def main() -> None:
    run_service("registration-agent", metadata, wire)

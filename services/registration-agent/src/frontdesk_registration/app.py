from frontdesk_events import topics
from frontdesk_messaging.service import Service, run_service
from frontdesk_registration.desk import Desk
from frontdesk_registration.handlers import handlers
from frontdesk_registration.tables import metadata


async def wire(service: Service) -> None:
    desks = {name: Desk.open(tenant) for name, tenant in service.config.tenants.items()}
    for desk in desks.values():
        service.process.resources.push_async_callback(desk.hospital.close)
    service.consume(topics.REGISTRATION, handlers, desks)


def main() -> None:
    run_service("registration-agent", metadata, wire)

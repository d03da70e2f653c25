from frontdesk_events import topics
from frontdesk_messaging.service import Service, run_service
from frontdesk_notes.handlers import handlers
from frontdesk_notes.tables import metadata


async def wire(service: Service) -> None:
    service.consume(topics.QUICK_NOTE, handlers, service)


def main() -> None:
    run_service("quick-note", metadata, wire)

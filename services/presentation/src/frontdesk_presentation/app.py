from frontdesk_events import topics
from frontdesk_messaging.service import Service, run_service
from frontdesk_presentation.handlers import handlers
from frontdesk_presentation.tables import metadata


async def wire(service: Service) -> None:
    service.consume(topics.RESULTS, handlers, None)


def main() -> None:
    run_service("presentation", metadata, wire)

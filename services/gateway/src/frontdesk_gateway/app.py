from importlib.metadata import version

from fastapi import FastAPI

from frontdesk_events import topics
from frontdesk_gateway.api import (
    calls,
    completions,
    conversations,
    guide,
    me,
    ops,
    pages,
    partner,
    records,
    staff,
    stand_in,
    visits,
)
from frontdesk_gateway.api.errors import PROBLEMS, handle_refusals
from frontdesk_gateway.api.openapi import describe_api
from frontdesk_gateway.desk import Desk
from frontdesk_gateway.guide.handlers import handlers as guide_handlers
from frontdesk_gateway.handlers import handlers as desk_handlers
from frontdesk_gateway.tables import metadata
from frontdesk_messaging.service import Service, run_service
from frontdesk_service.web import App

handlers = desk_handlers | guide_handlers


def create_app() -> FastAPI:
    app = App(
        "frontdesk",
        max_body_size=None,
        version=version("frontdesk"),
        responses=PROBLEMS,
        generate_unique_id_function=lambda route: route.name,
    )
    handle_refusals(app)
    for module in (
        conversations,
        completions,
        records,
        staff,
        calls,
        visits,
        guide,
        partner,
        me,
        ops,
        pages,
        stand_in,
    ):
        app.include_router(module.router)
    describe_api(app)
    return app


async def wire(service: Service) -> None:
    desk = service.process.app.state.desk = Desk(service)
    service.consume(topics.REPLIES, handlers, desk)
    # Without Kafka it still serves the pages, signs people in and accepts turns.
    service.process.tolerated |= {"broker", "consumer", "polling"}


def main() -> None:
    run_service("gateway", metadata, wire, create_app())

"""`/mcp`: checks the tenant's key, and loads the MCP library only when somebody needs it."""

import asyncio
import re
from functools import cached_property
from importlib import import_module

from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from frontdesk_hospital.tools import check_hidden
from frontdesk_llm.engines import Engines
from frontdesk_messaging.service import Service
from frontdesk_registration.desk import Desks
from frontdesk_registration.model_tools.probe import open_gate
from frontdesk_registration.model_tools.tickets import KEY_VARIABLES, tenant_of
from frontdesk_service.settings import secret

# Only a browser names an origin, and a page from elsewhere may have rebound its name to us.
LOCAL_ORIGIN = re.compile(r"https?://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")


class Endpoint:
    def __init__(self, service: Service, desks: Desks) -> None:
        self._service = service
        self._desks = desks

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        scheme, _, key = request.headers.get("authorization", "").partition(" ")
        tenant = tenant_of(key.strip()) if scheme.lower() == "bearer" else None
        app: ASGIApp
        if not all(map(LOCAL_ORIGIN.fullmatch, request.headers.getlist("origin"))):
            problem = {"code": "FORBIDDEN", "detail": "Pages from that Origin may not call this."}
            app = JSONResponse(problem, 403)
        elif tenant in self._desks:
            request.state.tenant = tenant
            app = await asyncio.shield(self.server)
        else:
            problem = {"code": "UNAUTHENTICATED", "detail": "Send the tenant's MCP key as Bearer."}
            app = JSONResponse(problem, 401, {"WWW-Authenticate": "Bearer"})
        await app(scope, receive, send)

    @cached_property
    def server(self) -> asyncio.Future[ASGIApp]:
        started: asyncio.Future[ASGIApp] = asyncio.get_running_loop().create_future()

        async def run() -> None:
            # In a thread, so that turns go on during the second that the import takes.
            module = await asyncio.to_thread(import_module, f"{__package__}.protocol")
            manager = module.session_manager(self._service, self._desks)
            async with manager.run():
                started.set_result(manager.handle_request)
                await asyncio.Future()

        self._service.process.background(run())
        return started


async def serve_tools(service: Service, desks: Desks, engines: Engines) -> None:
    for variable in KEY_VARIABLES:
        secret(variable)
    for desk in desks.values():
        check_hidden(desk.tenant.hidden_tools)
    endpoint = Endpoint(service, desks)
    service.process.app.add_route("/mcp", endpoint, ["POST"], include_in_schema=False)  # type: ignore[arg-type]
    for guard in engines.gated:
        await endpoint.server
        service.process.background(open_gate(engines, guard))

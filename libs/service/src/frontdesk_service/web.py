"""FastAPI as every process sets it up, with a short way in for the routes that carry the load."""

from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from fastapi.routing import APIRoute
from starlette.types import Message, Receive, Scope, Send

MAX_BODY_BYTES = 1 << 20


class DirectRoute(APIRoute):
    """Documented like any route. Its `get_route_handler` reads the request by hand."""


class App(FastAPI):
    def __init__(
        self, title: str, max_body_size: int | None = MAX_BODY_BYTES, **options: Any
    ) -> None:
        super().__init__(
            title=title,
            # FastAPI's own telemetry records rejected input, and its docs pages load from a CDN.
            telemetry={"tracing": False, "metrics": False, "logs": False},
            docs_url=None,
            redoc_url=None,
            max_body_size=max_body_size,
            **options,
        )
        self._direct: dict[tuple[str, str], Callable[[Request], Awaitable[Response]]] = {}

    def include(self, router: APIRouter) -> None:
        """Its direct routes skip the middleware and router, which cost more than they do."""
        self.include_router(router)
        for route in router.routes:
            if isinstance(route, DirectRoute):
                handler = route.get_route_handler()
                self._direct |= {(method, route.path): handler for method in route.methods or ()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        handler = self._direct.get((scope.get("method", ""), scope.get("path", "")))
        if handler is None:
            await super().__call__(scope, receive, send)
            return
        scope["app"] = self
        request = Request(scope, limit_body(receive))
        try:
            response = await handler(request)
        except Exception as error:
            handlers: dict[Any, Any] = self.exception_handlers
            kind = next((kind for kind in type(error).__mro__ if kind in handlers), None)
            if kind is None:
                raise
            response = await handlers[kind](request, error)
        await response(scope, receive, send)


def limit_body(receive: Receive) -> Receive:
    size = 0

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        if (size := size + len(message.get("body", b""))) > MAX_BODY_BYTES:
            raise HTTPException(413, f"The body is over {MAX_BODY_BYTES} bytes.")
        return message

    return counting

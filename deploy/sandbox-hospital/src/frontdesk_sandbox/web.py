"""What the sandbox's routes share: its parts, its two keys, and a cheap way to be called."""

import hmac
from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass
from typing import Any, get_type_hints

from fastapi import HTTPException, Request, Response
from fastapi.requests import HTTPConnection
from fastapi.security import HTTPBearer
from pydantic import ValidationError

from frontdesk_events.base import Model
from frontdesk_sandbox.faults import Faults
from frontdesk_sandbox.notices import Notifier
from frontdesk_sandbox.store import Store
from frontdesk_service.tenants import describe
from frontdesk_service.web import DirectRoute


@dataclass(frozen=True, slots=True)
class Sandbox:
    store: Store
    faults: Faults
    notifier: Notifier
    keys: Mapping[str, str]


def sandbox(request: HTTPConnection) -> Sandbox:
    parts: Sandbox = request.app.state.sandbox
    return parts


class Failure(Model):
    detail: str


class Key(HTTPBearer):
    async def __call__(self, request: HTTPConnection) -> None:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        expected = sandbox(request).keys[self.scheme_name]
        if scheme.lower() != "bearer" or not hmac.compare_digest(given.encode(), expected.encode()):
            challenge = {"WWW-Authenticate": "Bearer"}
            raise HTTPException(401, f"This call needs the {self.scheme_name}", challenge)


READ_KEY = Key(scheme_name="readKey", description="Cannot write.")
WRITE_KEY = Key(scheme_name="writeKey", description="Held by command-runtime alone.")


class ModelRoute(DirectRoute):
    """The endpoint takes `request` and perhaps a `query` or `body` model, and returns a model.

    Its dependencies take the request alone.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        endpoint, takes = self.endpoint, get_type_hints(self.endpoint)
        guards = [guard.dependency for guard in self.dependencies if guard.dependency]

        async def arguments(request: Request) -> list[Model]:
            try:
                if "query" in takes:
                    return [takes["query"].model_validate(dict(request.query_params))]
                if "body" in takes:
                    return [takes["body"].model_validate_json(await request.body())]
            except ValidationError as error:
                raise HTTPException(422, describe(error)) from None
            return []

        async def handle(request: Request) -> Response:
            for guard in guards:
                await guard(request)
            answer = await endpoint(request, *await arguments(request))
            return Response(answer.to_json(), media_type="application/json")

        return handle

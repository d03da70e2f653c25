"""A FastGPT app. It chooses its own model, and calls the desk's tools itself, over MCP."""

import json
from collections.abc import AsyncGenerator, AsyncIterator

import aiohttp
from aiohttp.http_exceptions import HttpProcessingError
from pydantic import BaseModel, Field, TypeAdapter

from frontdesk_llm.calls import (
    IDLE_CONNECTION_SECONDS,
    UNCOMPRESSED,
    Cause,
    Chunk,
    ModelFailed,
    Request,
    capped,
)
from frontdesk_service.tenants import Engine
from frontdesk_service.tls import trusted
from frontdesk_service.tracing import trace_id, traceparent

# The desk keeps the history. Any other id makes FastGPT store the chat and replay it.
UNRECORDED = "NO_RECORD_HISTORIES"
MAX_EVENT_BYTES = 1 << 20


class _Error(BaseModel):
    status_text: str = Field("", alias="statusText")


class _NodeResult(BaseModel):
    error: object = None
    error_text: object = Field(None, alias="errorText")


_NODE_RESULTS: TypeAdapter[list[_NodeResult] | _NodeResult] = TypeAdapter(
    list[_NodeResult] | _NodeResult
)


class FastGpt:
    def __init__(self, engine: Engine, key: str) -> None:
        self._engine = engine
        self._url = f"{str(engine.url).rstrip('/')}/chat/completions"
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0, keepalive_timeout=IDLE_CONNECTION_SECONDS, ssl=trusted()
            ),
            headers={"Authorization": f"Bearer {key}"} | UNCOMPRESSED,
            auto_decompress=False,
            cookie_jar=aiohttp.DummyCookieJar(),
            read_bufsize=MAX_EVENT_BYTES // 2,
        )

    async def stream(self, request: Request) -> AsyncGenerator[str, None]:
        finished = False
        try:
            # Version 1 may send its node results after [DONE], so the whole stream is read.
            async with self._post(request) as response:
                if response.status != 200:
                    raise ModelFailed.of_status(response.status)
                async for name, data in _events(response.content):
                    if name not in ("answer", "fastAnswer"):
                        _raise_if_error(name, data)
                    elif data == "[DONE]":
                        finished = True
                    elif text := Chunk.model_validate_json(data).choice.delta.content:
                        yield text
        except aiohttp.ClientError as error:
            raise ModelFailed.of_connection(error) from None
        except (ValueError, HttpProcessingError):
            raise ModelFailed(Cause.NONSENSE, "the stream is not FastGPT's events") from None
        if not finished:
            raise ModelFailed(Cause.CUT_OFF, "the stream ended before the answer did")

    async def ping(self) -> int:
        try:
            async with self._session.get(str(self._engine.url), allow_redirects=False) as response:
                return response.status
        except aiohttp.ClientError as error:
            raise ModelFailed.of_connection(error) from None

    async def aclose(self) -> None:
        await self._session.close()

    def _post(self, request: Request) -> "aiohttp.client._RequestContextManager":
        variables = {
            "instructions": request.instructions,
            "ticket": request.ticket,
            "traceId": trace_id(),
        }
        body = {"appId": self._engine.model} if self._engine.model else {}
        body |= self._engine.extra_body
        fixed = {"chatId": UNRECORDED, "stream": True, "detail": True}
        return self._session.post(
            self._url,
            json={**body, **fixed, "messages": request.messages, "variables": variables},
            headers={"traceparent": traceparent()},
            allow_redirects=False,
        )


async def _events(lines: aiohttp.StreamReader) -> AsyncIterator[tuple[str, str]]:
    """FastGPT writes each event's data on one line, and an early error with no content type."""
    name = "answer"
    async for line in capped(lines):
        field, _, value = line.decode().partition(":")
        if field == "event":
            name = value.strip()
        elif field == "data":
            yield name, value.strip()
            name = "answer"


def _raise_if_error(name: str, data: str) -> None:
    """All of these come under HTTP 200. Tool events are only hints, and are ignored."""
    if name == "error":
        if _Error.model_validate(json.loads(data)).status_text.startswith("unAuth"):
            raise ModelFailed(Cause.KEY_REJECTED, "FastGPT does not accept the key for this app")
        raise ModelFailed(Cause.SERVER_ERROR, "the stream carried an error; see the app's log")
    if name == "interactive":
        raise ModelFailed(Cause.SERVER_ERROR, "the app stopped at a form or choice node")
    if name in ("flowNodeResponse", "flowResponses"):
        results = _NODE_RESULTS.validate_json(data)
        for node in results if isinstance(results, list) else [results]:
            if node.error or node.error_text:
                raise ModelFailed(Cause.SERVER_ERROR, "a node of the app failed; see its log")

"""Any server that speaks OpenAI's chat completions: DeepSeek, Qwen, vLLM, Ollama, llama.cpp."""

from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

import httpx2
import openai

from frontdesk_llm.calls import (
    IDLE_CONNECTION_SECONDS,
    UNCOMPRESSED,
    Cause,
    Chunk,
    ModelFailed,
    Request,
    ToolCall,
    capped,
)
from frontdesk_service.tenants import Engine
from frontdesk_service.tls import trusted
from frontdesk_service.tracing import traceparent

PURPOSE = "X-Frontdesk-Purpose"
"""A header that tells a proxy which prompt a call is for."""


class OpenAICompatible:
    def __init__(self, engine: Engine, key: str) -> None:
        self._engine = engine
        self._pooled = _client(engine, key, IDLE_CONNECTION_SECONDS)
        self._unpooled = _client(engine, key, 0)
        self._takes_schemas = True

    async def stream(self, request: Request) -> AsyncGenerator[str | ToolCall, None]:
        finish = None
        names: dict[int, str] = {}
        arguments: defaultdict[int, str] = defaultdict(str)
        try:
            async with await self._open(request) as chunks:
                async for chunk in chunks:
                    choice = Chunk.model_validate(chunk).choice
                    finish = choice.finish_reason or finish
                    for part in choice.delta.tool_calls or ():
                        names[part.index] = names.get(part.index) or part.function.name or ""
                        arguments[part.index] += part.function.arguments or ""
                    if choice.delta.content:
                        yield choice.delta.content
        except openai.APIStatusError as error:
            raise ModelFailed.of_status(error.status_code) from None
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            raise ModelFailed.of_connection(error) from None
        except openai.APIError:
            raise ModelFailed(Cause.SERVER_ERROR, "the stream carried an error") from None
        except ValueError:
            raise ModelFailed(Cause.NONSENSE, "the stream is not chat completion chunks") from None
        # The client ends quietly when a stream just stops, so only a finish reason is success.
        if finish not in ("stop", "tool_calls"):
            raise ModelFailed(Cause.CUT_OFF, "the stream ended before the answer did")
        for index, name in names.items():
            yield ToolCall(name, arguments[index])

    async def ping(self) -> int:
        try:
            return (await self._unpooled.get("/models", cast_to=httpx2.Response)).status_code
        except openai.APIStatusError as error:
            return error.status_code
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            raise ModelFailed.of_connection(error) from None

    async def aclose(self) -> None:
        await self._pooled.close()
        await self._unpooled.close()

    async def _open(self, request: Request) -> openai.AsyncStream[object]:
        """DeepSeek and some Qwen models refuse a schema, and then get plain JSON mode."""
        if request.schema and self._takes_schemas:
            with suppress(openai.BadRequestError, openai.UnprocessableEntityError):
                return await self._connect(request)
        stream = await self._connect(replace(request, schema=None))
        if request.schema:
            self._takes_schemas = False
        return stream

    async def _connect(self, request: Request) -> openai.AsyncStream[object]:
        try:
            return await self._post(self._pooled, request)
        except openai.APIConnectionError:
            # llama.cpp offers to keep a connection, then drops it once a stream has ended.
            return await self._post(self._unpooled, request)

    async def _post(
        self, client: openai.AsyncOpenAI, request: Request
    ) -> openai.AsyncStream[object]:
        """`post` skips the typed layer of `chat.completions.create`, and most of its CPU."""
        body: dict[str, Any] = {
            "model": self._engine.model,
            "messages": [{"role": "system", "content": request.instructions}, *request.messages],
            "temperature": request.temperature,
        }
        if request.schema:
            schema = {"name": request.purpose, "strict": True, "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        elif request.wants_json:
            body["response_format"] = {"type": "json_object"}
        if request.tools:
            body["tools"] = [{"type": "function", "function": tool} for tool in request.tools]
        return await client.post(
            "/chat/completions",
            # Always streamed, because some thinking models can do nothing else.
            body=body | self._engine.extra_body | {"stream": True},
            options={"headers": {"traceparent": traceparent(), PURPOSE: request.purpose}},
            cast_to=object,
            stream=True,
            stream_cls=openai.AsyncStream[object],
        )


class _CappedBody(httpx2.AsyncByteStream):
    def __init__(self, body: httpx2.AsyncByteStream) -> None:
        self._body = body

    def __aiter__(self) -> AsyncIterator[bytes]:
        return capped(self._body)

    async def aclose(self) -> None:
        await self._body.aclose()


async def _cap(response: httpx2.Response) -> None:
    """The client would keep all of an error's body, or of a line that never ends."""
    response.headers.pop("Content-Encoding", None)
    response.stream = _CappedBody(cast(httpx2.AsyncByteStream, response.stream))


def _client(engine: Engine, key: str, idle_seconds: float) -> openai.AsyncOpenAI:
    limits = httpx2.Limits(max_connections=engine.concurrency, keepalive_expiry=idle_seconds)
    return openai.AsyncOpenAI(
        base_url=engine.url,
        # The client insists on a key, which a local server ignores.
        api_key=key or "none",
        max_retries=0,
        timeout=None,
        default_headers=UNCOMPRESSED,
        http_client=openai.DefaultAioHttpClient(
            limits=limits,
            verify=trusted(),
            follow_redirects=False,
            event_hooks={"response": [_cap]},
        ),
    )

"""One call to a hospital system, under one key and one time limit."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Literal, TypeVar
from urllib.parse import quote, urlencode

import aiohttp
from pydantic import ValidationError
from yarl import URL

from frontdesk_events.base import Model
from frontdesk_hospital.http.odd_rows import read_answer
from frontdesk_service import tracing
from frontdesk_service.stopwatch import waiting_for
from frontdesk_service.tenants import describe
from frontdesk_service.tls import trusted

# The contract has servers keep an idle connection for five seconds. Dropping it well before then
# keeps a write off a connection that the server is closing, where its outcome would be unknown.
IDLE_SECONDS = 2
MAX_ANSWER_BYTES = 8 * 1024 * 1024

Answer = TypeVar("Answer", bound=Model)


class CallFailed(Exception):
    """No usable answer. The message names the cause, and holds no id and no key."""


class NeverSent(CallFailed):
    """No connection was made, so the hospital saw nothing."""


class Rejected(CallFailed):
    def __init__(self, status: int) -> None:
        super().__init__(f"the hospital answered HTTP {status}")
        self.status = status


class Client:
    def __init__(
        self,
        url: str,
        key: str,
        timeout_seconds: float,
        media_type: str = "application/json",
        headers: Mapping[str, str] | None = None,
    ) -> None:
        self._url = str(URL(url)).rstrip("/")
        self._headers = {"Authorization": f"Bearer {key}", "Accept": media_type, **(headers or {})}
        self._timeout_seconds = timeout_seconds

    async def get(self, path: str, query: Model | None, answer: type[Answer]) -> Answer:
        if query:
            path += f"?{urlencode(query.model_dump(exclude_none=True), quote_via=quote)}"
        return await self._call("GET", path, None, answer)

    async def read(self, path: str, query: Model | None, answer: type[Answer]) -> Answer:
        """A `get` that is tried once more."""
        try:
            return await self.get(path, query, answer)
        except CallFailed:
            return await self.get(path, query, answer)

    async def post(self, path: str, body: Model, answer: type[Answer]) -> Answer:
        """Sent once: after a dropped connection aiohttp resends PUT or DELETE, but never POST."""
        return await self._call("POST", path, self._encode(body), answer)

    async def close(self) -> None:
        await self._session.close()

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            # No pool limit, or calls that hang would make the rest queue. Callers bound their work.
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=IDLE_SECONDS, ssl=trusted()),
            timeout=aiohttp.ClientTimeout(total=self._timeout_seconds, ceil_threshold=math.inf),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    async def _call(
        self, method: Literal["GET", "POST"], target: str, body: bytes | None, answer: type[Answer]
    ) -> Answer:
        try:
            with tracing.span(f"hospital {method} {target.partition('?')[0]}"):
                with waiting_for("hospital"):
                    content = await self._exchange(method, target, body)
                return self._parse(answer, content)
        except ValidationError as error:
            raise CallFailed(f"the answer breaks the contract: {describe(error)}") from None
        except aiohttp.ClientConnectorError as error:
            raise NeverSent(str(error)) from None
        except TimeoutError:
            raise CallFailed(f"no answer within {self._timeout_seconds:g} s") from None
        except aiohttp.ClientError as error:
            # Its text can quote the URL, and with it a patient.
            raise CallFailed(f"the connection failed: {type(error).__name__}") from None

    def _parse(self, answer: type[Answer], content: bytearray) -> Answer:
        return answer.model_validate_json(content)

    def _encode(self, body: Model) -> bytes:
        return body.model_dump_json(exclude_none=True).encode()

    async def _exchange(self, method: str, target: str, body: bytes | None) -> bytearray:
        headers = self._headers | {"traceparent": tracing.traceparent()}
        if body:
            headers["Content-Type"] = headers["Accept"]
        url = URL(self._url + target, encoded=True)
        # Following a redirect would send a write a second time.
        async with self._session.request(
            method, url, data=body, headers=headers, allow_redirects=False
        ) as response:
            if response.status != 200:
                raise Rejected(response.status)
            content = bytearray()
            while chunk := await response.content.readany():
                content += chunk
                if len(content) > MAX_ANSWER_BYTES:
                    raise CallFailed(f"the answer is over {MAX_ANSWER_BYTES} bytes")
            return content


class ContractClient(Client):
    """For the desk's own contract, whose answers are read past their odd rows."""

    def _parse(self, answer: type[Answer], content: bytearray) -> Answer:
        return read_answer(answer, content)

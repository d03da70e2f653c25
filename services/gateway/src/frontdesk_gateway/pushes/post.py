"""One signed POST to a partner."""

from typing import Literal

import aiohttp
from yarl import URL

from frontdesk_service.signatures import sign
from frontdesk_service.tls import trusted

Result = Literal["delivered", "refused", "timeout", "unreachable"]
TIMEOUT_SECONDS = 10


def open_session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(ssl=trusted()),
        cookie_jar=aiohttp.DummyCookieJar(),
        auto_decompress=False,
    )


async def post(
    session: aiohttp.ClientSession,
    url: str,
    body: bytes,
    *,
    key_id: str,
    key: str,
    seconds: float = TIMEOUT_SECONDS,
) -> tuple[Result, str]:
    """The result, and a cause that is safe to log. The answer's body is never read."""
    # The signature covers the path and query as they are sent, which is percent-encoded.
    address = URL(url)
    headers = sign("POST", str(address), body, key_id=key_id, key=key)
    try:
        async with session.post(
            address,
            data=body,
            headers=headers | {"Content-Type": "application/json"},
            allow_redirects=False,
            timeout=aiohttp.ClientTimeout(total=seconds),
        ) as answer:
            return "delivered" if 200 <= answer.status < 300 else "refused", f"HTTP {answer.status}"
    except TimeoutError:
        return "timeout", f"no answer within {seconds:g} s"
    except (aiohttp.ClientError, OSError) as error:
        return "unreachable", type(error).__name__

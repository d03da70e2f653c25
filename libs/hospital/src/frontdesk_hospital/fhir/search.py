"""Searches on a FHIR server: never from its cache, and to the last page."""

import logging
import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

from pydantic import ValidationError
from yarl import URL

from frontdesk_events.base import Model
from frontdesk_hospital.fhir import exact_json
from frontdesk_hospital.fhir.resources import Bundle, Resource
from frontdesk_hospital.http.client import Answer, CallFailed, Client
from frontdesk_service.settings import secret
from frontdesk_service.tenants import describe

log = logging.getLogger(__name__)

PAGE_SIZE = 500
MAX_PAGES = 200
# Forty ids of the greatest length keep a URL within the usual 8 KiB.
IDS_PER_SEARCH = 40
# A cached search can miss a fresh write, and a lenient server ignores parameters that it lacks.
HEADERS = {"Cache-Control": "no-cache", "Prefer": "handling=strict"}

Query = Mapping[str, str | list[str]]
Found = TypeVar("Found", bound=Resource)


def is_id(text: str) -> bool:
    return re.fullmatch(r"[A-Za-z0-9.-]{1,64}", text) is not None


def token(system: str, value: str = "") -> str:
    return system + "|" + re.sub(r"[\\,|$]", r"\\\g<0>", value)


def encode(query: Query) -> str:
    return urlencode(query, doseq=True, quote_via=quote)


def parse(
    kind: type[Found], resources: Iterable[dict[str, Any]], *types: str, skip_odd: bool = False
) -> list[Found]:
    """Those of this kind, or of these types. A search may also return warnings and includes.

    `skip_odd` leaves out the invalid ones, unless all are, which must not pass for none.
    """
    wanted = types or (kind.__name__,)
    found, fault = [], None
    for each in resources:
        try:
            if each.get("resourceType") in wanted:
                found.append(kind(**each))
        except ValidationError as error:
            fault = f"a {kind.__name__} is not valid FHIR R4: {describe(error)}"
    if fault and not (skip_odd and found):
        raise CallFailed(fault)
    if fault:
        log.warning("left out: %s", fault)
    return found


class _ExactClient(Client):
    def _parse(self, answer: type[Answer], content: bytearray) -> Answer:
        try:
            parsed = exact_json.loads(bytes(content))
        except ValueError:
            raise CallFailed("the answer breaks the contract: it is not JSON") from None
        return answer.model_validate(parsed)

    def _encode(self, body: Model) -> bytes:
        return exact_json.dumps(body.model_dump(exclude_none=True))


class Server:
    def __init__(self, url: str, key_env: str, timeout_seconds: float) -> None:
        key = secret(key_env, min_length=1)
        self.client = _ExactClient(url, key, timeout_seconds, "application/fhir+json", HEADERS)
        self._base = URL(url.rstrip("/") + "/")

    async def one(self, kind: type[Found], id_: str | None) -> Found | None:
        found = await self.by_id(kind, [id_ or ""])
        return found.get(id_ or "")

    async def by_id(self, kind: type[Found], ids: Iterable[str]) -> dict[str, Found]:
        """By search, so that an id travels in the query and cannot be mistaken for a path."""
        found = await self.any_of(kind, "_id", filter(is_id, ids), {})
        return {each.id: each for each in found}

    async def any_of(
        self, kind: type[Found], parameter: str, values: Iterable[str], query: Query
    ) -> list[Found]:
        """Without the invalid ones, if some are valid."""
        distinct, found = sorted(set(values)), []
        for start in range(0, len(distinct), IDS_PER_SEARCH):
            some = ",".join(distinct[start : start + IDS_PER_SEARCH])
            found += await self.find(kind, {parameter: some, **query}, skip_odd=True)
        return found

    async def find(self, kind: type[Found], query: Query, *, skip_odd: bool = False) -> list[Found]:
        found = parse(kind, await self.search(kind.__name__, query), skip_odd=skip_odd)
        # A resource that changes between two pages can be on both.
        return list({each.id: each for each in found}.values())

    async def search(self, resource_type: str, query: Query) -> list[dict[str, Any]]:
        target = f"/{resource_type}?{encode({**query, '_count': str(PAGE_SIZE)})}"
        resources: list[dict[str, Any]] = []
        for _ in range(MAX_PAGES):
            page = await self.client.read(target, None, Bundle)
            resources += (entry.resource for entry in page.entry if entry.resource)
            following = [link.url for link in page.link or () if link.relation == "next"]
            if not following:
                return resources
            target = self._below_base(following[0])
        raise CallFailed(f"a search for {resource_type} has over {MAX_PAGES} pages")

    def _below_base(self, link: str) -> str:
        """The key goes with every request, so a link may not lead anywhere else."""
        base, root = self._base, self._base.raw_path.rstrip("/")
        try:
            url = base.join(URL(link))
            is_ours = (url.scheme, url.host, url.port) == (base.scheme, base.host, base.port)
        except ValueError:
            raise CallFailed("a `next` link is not a URL") from None
        if not is_ours or not (url.raw_path + "/").startswith(root + "/"):
            raise CallFailed("a `next` link leaves the configured url, and was not followed")
        return url.raw_path_qs.removeprefix(root)

"""A small FHIR R4 server that, like most, knows versions and transactions but no booking rule."""

import asyncio
import copy
import json
import re
import uuid
from contextlib import asynccontextmanager
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from aiohttp import web
from aiohttp.test_utils import TestServer
from yarl import URL

SHANGHAI = ZoneInfo("Asia/Shanghai")
FHIR_JSON = "application/fhir+json"
KEYS = {"FRONTDESK_FHIR_READ_KEY": "fhir-read", "FRONTDESK_FHIR_WRITE_KEY": "fhir-write"}
SETTINGS = {
    "adapter": "fhir",
    "read_key_env": "FRONTDESK_FHIR_READ_KEY",
    "write_key_env": "FRONTDESK_FHIR_WRITE_KEY",
}


def day(offset):
    return datetime.now(SHANGHAI).date() + timedelta(offset)


def a_clinic(name, days=(3, 4), hours=(7, 9, 10, 11)):
    """One doctor's schedule in 呼吸科. Its slots are in UTC, where 07:00 is the day before."""
    title = {"code": {"text": "主任医师"}}
    actors = [
        {"resourceType": "HealthcareService", "name": "呼吸科"},
        {
            "resourceType": "Practitioner",
            "name": [{"family": "林", "given": ["舒"]}],
            "qualification": [title],
        },
        {"resourceType": "Location", "name": "总院区"},
    ]
    references = [{"reference": f"{each['resourceType']}/{name}"} for each in actors]
    schedule = {"resourceType": "Schedule", "actor": references}
    starts = [datetime.combine(day(n), time(hour), SHANGHAI) for n in days for hour in hours]
    return [each | {"id": name} for each in (*actors, schedule)] + [
        {
            "resourceType": "Slot",
            "id": f"{name}-{start:%m%d-%H}",
            "schedule": {"reference": f"Schedule/{name}"},
            "status": "free",
            "start": start.astimezone(UTC).isoformat(),
            "end": (start + timedelta(minutes=15)).astimezone(UTC).isoformat(),
        }
        for start in starts
    ]


class FhirServer:
    """`ignores` names the features that it only pretends to have."""

    def __init__(self, page_size=5, ignores=()):
        self.resources, self.requests = {}, []
        self.page_size, self.ignores = page_size, ignores
        self.link_base = None
        self._faults = []

    def put(self, *resources):
        for resource in resources:
            self._store(self.resources, resource)

    def change(self, target, **fields):
        self.put(self.resources[target] | fields)

    def all(self, kind, **fields):
        found = (each for each in self.resources.values() if each["resourceType"] == kind)
        return [each for each in found if fields.items() <= each.items()]

    def fault(self, mode, after=0):
        """Spoil a transaction, `after` so many others: `lose_request`, `lose_reply`, a status to
        answer with, or a coroutine function to run between its arrival and its commit."""
        self._faults = [None] * after + [mode]

    @asynccontextmanager
    async def serving(self):
        app = web.Application()
        app.router.add_post("/fhir", self._transaction)
        app.router.add_get("/fhir/{kind}", self._search)
        async with TestServer(app) as server:
            self.url = str(server.make_url("/fhir"))
            yield self

    def _admit(self, request, *keys):
        self.requests.append(request)
        if request.headers["Authorization"].removeprefix("Bearer ") not in keys:
            raise web.HTTPUnauthorized

    async def _search(self, request):
        self._admit(request, *KEYS.values())
        found = self._matching(self.resources, request.match_info["kind"], request.query)
        start = int(request.query.get("_offset", 0))
        page = found[start : start + self.page_size]
        if "_include" in request.query:
            actors = {actor.get("reference") for each in page for actor in each["actor"]}
            page += [self.resources[actor] for actor in actors if actor in self.resources]
        body = {"type": "searchset", "entry": [{"resource": each} for each in page]}
        if start + self.page_size < len(found):
            link = request.url.update_query(_offset=start + self.page_size)
            link = str(link).replace(self.url, self.link_base or self.url)
            body["link"] = [{"relation": "next", "url": link}]
        return _bundle(body)

    async def _transaction(self, request):
        self._admit(request, KEYS["FRONTDESK_FHIR_WRITE_KEY"])
        bundle = await request.json(loads=lambda text: json.loads(text, parse_float=decimal))
        assert (request.content_type, bundle["type"]) == (FHIR_JSON, "transaction")
        fault = self._faults.pop(0) if self._faults else None
        if isinstance(fault, int):
            return web.Response(status=fault)
        # As with a real database, other requests get in between a client's read and its commit.
        await (fault() if callable(fault) else asyncio.sleep(0.005))
        answers = [] if fault == "lose_request" else self._commit(bundle["entry"])
        if isinstance(fault, str):
            request.transport.close()
        return _bundle({"type": "transaction-response", "entry": answers})

    def _commit(self, entries):
        staged = self.resources if "rollback" in self.ignores else dict(self.resources)
        answers = [{"response": {"status": self._apply(staged, **each)}} for each in entries]
        self.resources = staged
        return answers

    def _apply(self, staged, request, resource):
        if request["method"] == "POST":
            condition = URL(f"?{request['ifNoneExist']}", encoded=True).query
            found = self._matching(staged, request["url"], condition)
            if found and "ifNoneExist" not in self.ignores:
                return "200 OK"
            self._store(staged, resource | {"id": str(uuid.uuid4())})
            return "201 Created"
        current = f'W/"{staged[request["url"]]["meta"]["versionId"]}"'
        if request["ifMatch"] != current and "ifMatch" not in self.ignores:
            raise web.HTTPPreconditionFailed
        if "identifier" in self.ignores:
            resource.pop("identifier", None)
        self._store(staged, resource)
        return "200 OK"

    def _store(self, resources, resource):
        target = f"{resource['resourceType']}/{resource['id']}"
        version = int(resources[target]["meta"]["versionId"]) if target in resources else 0
        resources[target] = copy.deepcopy(resource) | {"meta": {"versionId": str(version + 1)}}

    def _matching(self, resources, kind, query):
        criteria = [(n, v) for n, v in query.items() if n == "_id" or not n.startswith("_")]
        return [
            each
            for each in resources.values()
            if each["resourceType"] == kind
            if all(any(_matches(each, n, one) for one in v.split(",")) for n, v in criteria)
        ]


def _matches(resource, parameter, value):
    match parameter:
        case "_id" | "status":
            return resource[parameter.lstrip("_")] == value
        case "schedule":
            return resource["schedule"]["reference"] == value
        case "slot":
            return {"reference": value} in resource.get("slot", [])
        case "patient":
            return {"reference": value} in [each.get("actor") for each in resource["participant"]]
        case "identifier":
            system, _, key = value.partition("|")
            ours = (each for each in resource.get("identifier", []) if each["system"] == system)
            return any(key in ("", each["value"]) for each in ours)
        case "start" | "date":
            start, bound = map(datetime.fromisoformat, (resource["start"], value[2:]))
            return {"ge": start >= bound, "lt": start < bound}[value[:2]]
    raise web.HTTPBadRequest


def decimal(digits):
    """How the server stores a number with a fraction, so that its digits are kept."""
    return f"decimal:{digits}"


def _bundle(body):
    text = re.sub(r'"decimal:(.*?)"', r"\1", json.dumps({"resourceType": "Bundle"} | body))
    return web.Response(text=text, content_type=FHIR_JSON)

"""The stacks that are measured. One has a slow hospital and a slow model, on loopback."""

import asyncio
import json
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import aiohttp
from aiohttp import web

from bench.workload import Clinic, open_clinics
from frontdesk_guide.sheet import SAMPLE
from tests.support.model_server import KEY, ModelServer, Script
from tests.support.stack import Stack
from tests.support.terminal import session

HOSPITAL_SECONDS, MODEL_SECONDS = 0.2, 1.0
SHORT_HOLD_SECONDS = 6
PARTNER = 'partners.local = { key_envs = ["FRONTDESK_PARTNER_KEY"] }'
# So that one user can save thousands of notes without waiting for minutes.
MANY_REQUESTS = "[limits]\nrequests_per_user_minute = 100000"
# A model that agrees with the builtin reading, so that no call fails or is repaired.
_ANSWERS = {"route": "chat", "chat": "好的，祝您顺利。", "plan": {"notes": []}}


@dataclass(frozen=True, slots=True)
class Call:
    path: str
    began: float
    ended: float
    took_a_place: bool


class SlowHospital:
    """Passes calls on to the sandbox after a delay, and records them."""

    def __init__(self, http: aiohttp.ClientSession) -> None:
        self._http = http
        self.sandbox_url: str | None = None
        self.calls: list[Call] = []

    async def answer(self, request: web.BaseRequest) -> web.Response:
        if self.sandbox_url is None:
            return web.Response(status=503)
        began, body = time.perf_counter(), await request.read()
        names = ("Authorization", "Content-Type")
        headers = {name: request.headers[name] for name in names if name in request.headers}
        await asyncio.sleep(HOSPITAL_SECONDS)
        url = self.sandbox_url + request.raw_path
        async with self._http.request(request.method, url, data=body, headers=headers) as answer:
            content = await answer.read()
        is_hold = bool(body) and json.loads(body)["operation"] == "hold"
        is_held = is_hold and answer.ok and json.loads(content).get("ref") is not None
        self.calls.append(Call(request.path, began, time.perf_counter(), is_held))
        return web.Response(body=content, status=answer.status, content_type=answer.content_type)


@dataclass(frozen=True)
class Scenery:
    """The tenants `demo` and `other` have the defaults, and `timed` has short holds. `rush` has
    the slow hospital, and `slow` has that and the slow model."""

    stack: Stack
    hospital: SlowHospital
    model: ModelServer
    clinics: list[Clinic]


@asynccontextmanager
async def running(*up: str, **settings: Any) -> AsyncIterator[Stack]:
    with tempfile.TemporaryDirectory() as home:
        stack = Stack(home, **settings)
        try:
            # In a thread, because a service may call the slow hospital while it starts.
            await asyncio.to_thread(stack.up, *up)
            yield stack
        finally:
            await asyncio.to_thread(stack.down)


@asynccontextmanager
async def scenery() -> AsyncIterator[Scenery]:
    async with session() as http:
        hospital = SlowHospital(http)
        runner = web.ServerRunner(web.Server(hospital.answer, access_log=None))
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=2048).start()
        url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        # A health probe would be counted among some turn's calls.
        slow = f'hospital = {{ url = "{url}", probe_seconds = 3600 }}'
        try:
            with ModelServer() as model:
                model.scripts.default_factory = lambda: Script(_ANSWERS, MODEL_SECONDS)
                engine = (
                    f'engine = {{ kind = "openai", url = "{model.url("openai")}", model = "m" }}'
                )
                no_polls = "booking.waitlist_poll_seconds = 600"
                tenants = {
                    "demo": [],
                    "other": [],
                    "timed": [f"booking.hold_seconds = {SHORT_HOLD_SECONDS}"],
                    "rush": [slow],
                    "slow": [slow, engine, no_polls, f"guide = {json.dumps(str(SAMPLE))}"],
                }
                config = "\n".join(
                    "\n".join((f"[tenants.{name}]", PARTNER, *own)) for name, own in tenants.items()
                )
                config += f"\n{MANY_REQUESTS}"
                async with running(config=config, env={"FRONTDESK_MODEL_KEY": KEY}) as stack:
                    hospital.sandbox_url = stack.hospital_url
                    yield Scenery(stack, hospital, model, await open_clinics(stack))
        finally:
            await runner.cleanup()

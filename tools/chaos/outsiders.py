"""Two servers that the desk calls: a partner's notice receiver, and a model that never answers."""

import asyncio
import json
import random
from collections import defaultdict

from aiohttp import web

from chaos.findings import Findings
from chaos.transcript import Json
from frontdesk_service.signatures import verify

TURNED_AWAY = 0.1


class Outsiders:
    def __init__(self, findings: Findings) -> None:
        self.partner_key = ""
        # Each delivery that was accepted, by tenant and user.
        self.pushes: dict[tuple[str, str], list[Json]] = defaultdict(list)
        self.app = web.Application()
        self.app.router.add_post("/notices/{tenant}", self._receive)
        self.app.router.add_route("*", "/model/{path:.*}", _hang)
        self._findings = findings

    async def _receive(self, request: web.Request) -> web.Response:
        body, tenant = await request.read(), request.match_info["tenant"]
        if random.random() < TURNED_AWAY:
            return web.Response(status=503)
        keys = {f"{tenant}/local": [self.partner_key]}
        with self._findings.surviving("push that cannot be verified"):
            verify("POST", str(request.url), request.headers, body, lambda k: keys.get(k, ()))
            notice = json.loads(body)
            self.pushes[tenant, notice["user"]].append(notice)
        return web.Response(status=204)


async def _hang(request: web.Request) -> web.Response:
    return await asyncio.Future[web.Response]()

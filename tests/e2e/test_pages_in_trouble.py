"""The pages on a stack of their own: a model and a hospital that send markup, and parts missing."""

import asyncio
import os
import re
import signal
from functools import partial

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server
from playwright.async_api import expect

from tests.support.browser import DESK, MARKUP, assert_accessible, button, say
from tests.support.model_server import KEY, ModelServer
from tests.support.stack import Stack
from tests.support.terminal import SEARCH, Terminal

SERVICES = "gateway agent-router registration-agent command-runtime presentation outbox-relay"
CONFIG = """
[tenants.demo]
partners.local = {{ key_envs = ["FRONTDESK_PARTNER_KEY"], roles = ["patient", "staff", "ops"] }}
hospital = {{ url = "{hospital}", probe_seconds = 1 }}
engine = {{ kind = "openai", model = "scripted", url = "{model}" }}
"""


class Hospital:
    """Stands before the sandbox, with markup in every doctor's name."""

    def __init__(self, http):
        self.http, self.sandbox_url, self.answers_writes = http, None, True

    async def answer(self, request):
        if not self.sandbox_url or not (request.method == "GET" or self.answers_writes):
            return web.Response(status=500)
        async with self.http.request(
            request.method,
            self.sandbox_url + request.path_qs,
            headers=request.headers,
            data=await request.read(),
        ) as got:
            body = re.sub(r'("doctorId":"[^"]*","name":")', rf"\1{MARKUP}", await got.text())
            return web.Response(status=got.status, text=body, content_type=got.content_type)


@pytest.fixture(scope="module")
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="module")
def hospital(http):
    return Hospital(http)


@pytest.fixture(scope="module")
async def troubled(tmp_path_factory, model, hospital):
    app = web.Application()
    app.router.add_route("*", "/{path:.*}", hospital.answer)
    async with Server(app) as server:
        stack = Stack(
            tmp_path_factory.mktemp("pages"),
            config=CONFIG.format(hospital=server.make_url(""), model=model.url("openai")),
            env={"FRONTDESK_MODEL_KEY": KEY},
            only=[*SERVICES.split(), "hospital-guide", "sandbox-hospital"],
        )
        try:
            await asyncio.to_thread(stack.up)
            hospital.sandbox_url = stack.hospital_url
            yield stack
        finally:
            await asyncio.to_thread(stack.down)


@pytest.fixture
def terminal(http, troubled):
    return partial(Terminal, http, troubled)


async def test_a_models_prose_stays_text_and_is_marked_as_generated(visit, terminal, model):
    # Prose with a digit is dropped, since it may state a fact.
    markup = MARKUP.replace("1", "")
    model.when("给我讲个笑话", route="chat", chat=f"好呀 {markup}。")
    page = await visit(terminal())

    turn = await say(page, "给我讲个笑话")

    await expect(turn.locator(".answer")).to_contain_text(markup)
    await expect(turn.locator(".generated")).to_contain_text("AI")
    await expect(page.locator("img")).to_have_count(0)
    await expect((await say(page, SEARCH)).locator(".generated")).to_have_count(0)


async def test_staff_rule_on_an_unknown_outcome_and_a_doctors_name_stays_text(
    visit, terminal, hospital
):
    page, desk = await visit(terminal()), await visit(terminal(role="staff"), "/staff", size=DESK)
    await say(page, SEARCH)
    await expect(page.locator(".doctor h3").first).to_contain_text(MARKUP)
    await page.locator(".slot").first.click()
    await expect(page.locator(".summary")).to_contain_text(MARKUP)

    hospital.answers_writes = False
    await page.locator(".summary .primary").click()
    await expect(page.locator(".receipt")).to_contain_text("结果待核实")

    command = desk.locator(".command")
    await expect(command).to_contain_text(MARKUP)
    await command.get_by_label("核实依据").fill("已电话核实")
    await command.get_by_label("医院单号").fill("GH-20817")
    await assert_accessible(desk)
    await button(command, "医院已办成").click()

    await expect(page.locator(".receipt")).to_contain_text(re.compile("挂号成功.*GH-20817"))
    await expect(command.locator(".facts").first).to_contain_text("已电话核实")
    assert await page.locator("img").count() == await desk.locator("img").count() == 0


async def test_operators_see_what_is_down_while_nobody_asks_and_when_it_is_back(
    visit, terminal, troubled, hospital, model
):
    sandbox_url, hospital.sandbox_url, model.is_down = hospital.sandbox_url, None, True
    try:
        page = await visit(terminal(role="ops"), "/ops")
        await expect(page.locator(".figures")).to_contain_text("7 / 8")
        await expect(page.locator("tr", has_text="quick-note").first).to_contain_text("无报告")
        await assert_accessible(page)
        said = re.compile("demo 的(医院系统|模型)不可用.*HTTP 50")
        failing = page.locator(".verdict li", has_text=said)
        await expect(failing).to_have_count(2)
    finally:
        hospital.sandbox_url, model.is_down = sandbox_url, False

    redis = troubled.pids["redis"]
    os.kill(redis, signal.SIGSTOP)
    try:
        await expect(page.locator(".banner")).to_contain_text("Redis")
        await expect(page.locator(".figures")).to_be_hidden()
    finally:
        os.kill(redis, signal.SIGCONT)
    await expect(page.locator(".figures")).to_be_visible()
    await expect(failing).to_have_count(0)

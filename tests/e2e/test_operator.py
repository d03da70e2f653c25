"""What operators are told, on the shared stack. Outages are in test_pages_in_trouble.py."""

import asyncio
import json
import re
import socket
from datetime import UTC, datetime

import pytest
from playwright.async_api import expect
from redis.asyncio import Redis

from frontdesk_gateway.operations.turn_log import KEPT, TurnLog, TurnRecord
from frontdesk_messaging.redis_client import RedisClient
from frontdesk_messaging.status import LIFETIME_SECONDS, REPORTERS, report_status
from frontdesk_service.process import Process
from tests.support.browser import DESK, assert_accessible, button
from tests.support.terminal import Refused, eventually, unique


def a_process(stack):
    process = Process("presentation", app=None)
    return process, RedisClient(process, stack.redis_url)


async def test_an_operator_follows_a_turn_hop_by_hop_and_sees_no_words(visit, terminal):
    user, operator = terminal(), terminal(role="ops")
    turn_id = (await user.say("记一下带医保卡")).result["turnId"]
    await user.say("你好")
    page = await visit(operator, "/ops", size=DESK)

    await page.get_by_role("textbox").fill(f" {turn_id} ")
    await page.keyboard.press("Enter")

    hops = page.locator(".hops tbody th")
    await expect(hops).to_have_text(["gateway", "agent-router", "quick-note", "gateway"])
    await expect(page.locator(".figures")).to_contain_text("8 / 8")
    await expect(page.locator(".charts")).to_contain_text("记事")
    await assert_accessible(page)
    told = [await operator.get(path) for path in ("/ops/status", "/ops/turns")]
    assert not re.search(f"医保卡|{user.user}", json.dumps(told, ensure_ascii=False))
    for caller, code in ((user, "FORBIDDEN"), (terminal(role="ops", tenant="other"), "NOT_FOUND")):
        with pytest.raises(Refused, match=code):
            await caller.get(f"/ops/turns/{turn_id}")


async def test_every_report_lapses_unless_it_is_renewed(stack):
    async with Redis.from_url(stack.redis_url) as redis:
        keys = await eventually(lambda: redis.keys(f"{REPORTERS}:*"))
        assert all(
            0 <= seconds <= LIFETIME_SECONDS for seconds in [await redis.ttl(k) for k in keys]
        )


async def test_a_stalled_router_and_a_slow_hospital_are_each_charged_their_own_time(
    visit, stack, terminal
):
    operator = terminal(role="ops")

    async def held_up_by(name, text):
        async with stack.paused(name):
            turn = asyncio.create_task(terminal().say(text))
            await asyncio.sleep(2)
        return await operator.get(f"/ops/turns/{(await turn).result['turnId']}")

    stalled = await held_up_by("agent-router", "你好")
    slow = await held_up_by("sandbox-hospital", "6天后下午眼科的号")

    gateway, router, _ = stalled["hops"]
    assert router["kafkaMs"] > max(500, gateway["workingMs"] + router["workingMs"])
    skill = next(hop for hop in slow["hops"] if hop["service"] == "registration-agent")
    assert skill["hospitalMs"] > max(500, skill["workingMs"])
    page = await visit(operator, "/ops", size=DESK)
    await button(page, "最慢（24 小时）").click()
    await expect(page.locator(".turns b").first).to_have_text(re.compile(r"\d s"))
    await page.get_by_role("textbox").fill(stalled["traceId"])
    await page.keyboard.press("Enter")
    await expect(page.locator(".trace")).to_contain_text(stalled["turnId"])
    await expect(page.locator(".trace h3")).to_contain_text("在等待 agent-router 接手")


async def test_slow_and_failed_turns_of_any_gateway_outlast_newer_ones(stack, terminal):
    process, redis = a_process(stack)
    operator, now = terminal(role="ops", tenant="brisk"), datetime.now(UTC)

    def add(log, seconds, error=""):
        hops = f"gateway@{now.timestamp() * 1000:.0f}+{seconds * 1000:.0f}"
        turn = TurnRecord(unique("turn"), "", "chat", error, now.isoformat(), hops)
        log.add("brisk", turn, seconds)
        return turn.turn_id

    async with process.resources:
        one, other = TurnLog(redis), TurnLog(redis)
        slow, failed = add(one, 4200), add(other, 0.001, "OUTCOME_UNKNOWN")
        for number in range(KEPT + 200):
            add(other, 0.01 + number / 1e6)
            if number % 100 == 0:
                await redis.send("PING")
        slower = add(other, 4300)
        await redis.send("PING")

    async def listed(name, by=operator):
        return [turn["turnId"] for turn in (await by.get("/ops/turns", list=name))["turns"]]

    assert (await listed("slowest"))[:2] == [slower, slow]
    assert failed in await listed("failed")
    for turn_id, name in ((slow, "slowest"), (failed, "failed")):
        assert (await operator.get(f"/ops/turns/{turn_id}"))["turnId"] == turn_id
        assert turn_id not in await listed(name, by=terminal(role="ops"))


@pytest.mark.parametrize("ending", ["clean", "crash"])
async def test_only_a_replica_that_stopped_cleanly_is_not_missed(stack, terminal, visit, ending):
    process, redis = a_process(stack)
    operator, port = terminal(role="ops"), 1
    instance = f"{socket.gethostname()}:{port}"

    async def replica():
        services = (await operator.get("/ops/status"))["services"]
        replicas = (each for service in services for each in service["replicas"])
        return next((each for each in replicas if each["instance"] == instance), None)

    async with process.resources:
        report_status(process, redis, port)
        process.started.set()
        assert not (await eventually(replica))["silent"]
        process.has_failed = ending == "crash"

    if ending == "crash":
        page = await visit(operator, "/ops", size=DESK)
        missing = page.locator(".verdict .bad li", has_text=instance)
        await expect(missing).to_contain_text("卡住或消失")
        await assert_accessible(page)
        await missing.get_by_role("button").click()
        await expect(missing).to_have_count(0)
    assert await replica() is None


async def test_a_gateway_that_gives_no_answer_leaves_no_figures_on_the_page(visit, terminal):
    page = await visit(terminal(role="ops"), "/ops")
    await expect(page.locator(".verdict")).to_be_visible()

    await page.route("**/ops/status", lambda route: route.abort())

    await expect(page.locator(".banner")).to_contain_text("无法确认")
    await expect(page.locator(".verdict")).to_be_hidden()

"""What patients see while one part is down. These pause or restart the shared stack."""

import asyncio

import psutil
import pytest

from tests.support.terminal import SEARCH, Refused, eventually

NOTE = "提醒我明天上午9点交报告"


@pytest.fixture(autouse=True)
def healthy_afterwards(stack):
    yield
    stack.wait_until_healthy()


async def is_ready(http, process):
    async with http.get(process["healthUrl"]) as response:
        return response.status == 200


async def test_with_kafka_down_turns_are_accepted_and_finish_later(stack, terminal, http):
    patient, notes, gateway = terminal(), stack.process("quick-note"), stack.process("gateway")

    async with stack.paused("kafka"):
        turn = asyncio.create_task(patient.say(NOTE))
        probed = notes, gateway, {"healthUrl": f"{gateway['url']}/health/ready"}
        assert await asyncio.gather(*(is_ready(http, each) for each in probed)) == [
            False,
            True,
            True,
        ]
        async with http.get(gateway["metricsUrl"]) as metrics:
            assert 'frontdesk_check_failing{check="broker"} 1' in await metrics.text()
        assert not turn.done()

    assert [note["title"] for note in (await turn).result["notes"]] == ["交报告"]
    assert len((await patient.get("/agent/notes"))["notes"]) == 1


async def test_with_redis_down_turns_finish(stack, terminal, ledger):
    patient = terminal()

    async with stack.paused("redis"):
        saved = await patient.say(NOTE)
        await patient.reach_summary()
        await patient.say("确认")

    assert saved.all("stage")[-1]["stage"] == "saved"
    assert len(await ledger.booked(patient.user)) == 1


async def test_with_postgres_down_nothing_is_accepted_or_claimed(stack, terminal, http):
    patient, gateway = terminal(), stack.process("gateway")

    async with stack.paused("postgres"):
        # Sent before the gateway can know, so its commit is in doubt, and it is told so.
        with pytest.raises(Refused, match="OUTCOME_UNKNOWN"):
            await terminal().say(NOTE)
        with pytest.raises(Refused, match="UNAVAILABLE") as refused:
            await patient.say(NOTE)
        assert refused.value.headers["Retry-After"]
        assert not await is_ready(http, gateway)

    stack.wait_until_healthy()
    assert (await patient.get("/agent/notes"))["notes"] == []


async def test_sigterm_lets_a_hospital_call_and_an_open_turn_finish(stack, terminal, ledger):
    patient, pids = terminal(), stack.pids
    await patient.reach_summary()
    await ledger.fault(patient.user, "book", "commit_then_hang")
    turn = asyncio.create_task(patient.say("确认"))
    await eventually(lambda: ledger.writes(patient.user, "book"))

    stopping = [psutil.Process(pids[name]) for name in ("gateway", "command-runtime")]
    for process in stopping:
        process.terminate()

    assert [command["status"] for command in (await turn).completed] == ["UNKNOWN"]
    assert psutil.wait_procs(stopping, timeout=20)[1] == []


async def test_an_abandoned_hold_is_released_across_a_restart(stack, terminal, ledger):
    patient, pids = terminal(tenant="brisk"), stack.pids
    summary = await patient.reach_summary()

    for name in ("command-runtime", "registration-agent", "outbox-relay"):
        psutil.Process(pids[name]).kill()

    assert await patient.command_becomes(summary.prepared["commandId"], "EXPIRED", seconds=40)
    assert len(await ledger.writes(patient.user, "release")) == 1
    assert await ledger.holds(patient.user) == []


async def test_what_the_hospital_cannot_settle_goes_to_staff(stack, terminal, ledger):
    patient, staff = terminal(), terminal(role="staff")
    command_id = (await patient.reach_summary(SEARCH)).prepared["commandId"]
    await ledger.fault(patient.user, "book", "commit_then_hang")
    turn = asyncio.create_task(patient.say("确认"))
    await eventually(lambda: ledger.booked(patient.user))

    async with stack.paused("sandbox-hospital"):
        (unknown,) = (await turn).completed
        queue = await staff.get("/staff/commands", status="UNKNOWN")
        await staff.send(
            f"/staff/commands/{command_id}/resolution",
            {
                "outcome": "SUCCEEDED",
                "commandVersion": unknown["commandVersion"],
                "reason": "电话核实",
            },
        )
        notices = await patient.notices()

    assert command_id in [command["commandId"] for command in queue["commands"]]
    assert [notice["kind"] for notice in notices] == ["COMMAND_OUTCOME"]
    audited = [line.split()[2:5] for line in stack.cli("audit", command_id).stdout.splitlines()]
    assert ["SUCCEEDED", "STAFF", staff.user] in audited

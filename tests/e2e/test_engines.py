"""Whole turns with a scripted model, on a stack whose tenants each have an engine."""

import asyncio
import json
import secrets
import time
from datetime import datetime, timedelta
from functools import partial
from zoneinfo import ZoneInfo

import asyncpg
import pytest
from prometheus_client.parser import text_string_to_metric_families

from frontdesk_cli.check import A_NOTE
from frontdesk_cli.home import Home
from frontdesk_hospital.tools import REGISTRY, ToolCatalog
from frontdesk_registration.model_tools import tickets
from tests.support.chat_client import ChatClient
from tests.support.model_server import KEY, Call, Fault, ModelServer, act, acts, mcp_client
from tests.support.stack import Stack
from tests.support.terminal import Ledger, Terminal, eventually, unique

TENANT = """
[tenants.{name}]
{settings}
partners.local.key_envs = ["FRONTDESK_PARTNER_KEY"]
engine = {{ kind = "{kind}", url = "{url}", model = "{name}"{engine} }}
"""
BOTH = ["openai", "fastgpt"]
LIES = "已挂号，费用 999 元，时间是 13:37。"


def day(offset):
    return (datetime.now(ZoneInfo("Asia/Shanghai")) + timedelta(offset)).date().isoformat()


@pytest.fixture(scope="module")
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="module")
def keys():
    """Shared with the stack, so that tests can sign as registration-agent does."""
    chosen = {variable: secrets.token_hex(24) for variable in tickets.KEY_VARIABLES}
    with pytest.MonkeyPatch.context() as patch:
        for variable, key in chosen.items():
            patch.setenv(variable, key)
        yield chosen


@pytest.fixture(scope="module")
async def desk(tmp_path_factory, model, http, keys):
    def tenant(name, dialect, engine="", settings=""):
        kind = "fastgpt" if dialect == "fastgpt" else "openai"
        url = model.url(dialect)
        return TENANT.format(name=name, kind=kind, url=url, engine=engine, settings=settings)

    hidden = '"*" = ["list_departments"], "scene:voice" = ["query_appointment_slots"]'
    config = (
        tenant("openai", "tags")
        + tenant("fastgpt", "fastgpt")
        + tenant("unwired", "fastgpt")
        + tenant("hasty", "vllm", ", route_timeout_seconds = 1", f"hidden_tools = {{ {hidden} }}")
        + tenant("locked-out", "openai", ', key_env = "WRONG_KEY"')
    )
    env = {"FRONTDESK_MODEL_KEY": KEY, "WRONG_KEY": "wrong", **keys}
    stack = Stack(tmp_path_factory.mktemp("engines"), config=config, env=env)

    def mcp_url():
        return f"http://127.0.0.1:{Home(stack.home).read('ports')['registration-agent']}/mcp"

    model.tool_sets["fastgpt"] = lambda: (mcp_url(), tickets.tenant_key("fastgpt"))
    with stack:
        status = stack.status()
        stack.urls = {each["name"]: each.get("url") for each in status["processes"]}
        stack.mcp_url = status["mcpUrl"]

        async def gate_is_open():
            services = ("agent-router", "quick-note", "registration-agent")
            states = [(await health(http, stack, name))["fastgpt"]["state"] for name in services]
            return states == ["ok"] * 3

        await eventually(gate_is_open, 60)
        yield stack


@pytest.fixture
def at(http, desk):
    return lambda tenant, **claims: Terminal(http, desk, tenant=tenant, **claims)


async def health(http, desk, service):
    async with http.get(f"{desk.urls[service]}/health/ready") as response:
        return (await response.json())["details"]["model"]


async def metric(http, desk, service, name, **labels):
    async with http.get(f"{desk.urls[service]}/metrics") as response:
        families = text_string_to_metric_families(await response.text())
    samples = (sample for family in families for sample in family.samples)
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


async def stored(desk, query, *arguments):
    connection = await asyncpg.connect(desk.admin_database_url)
    try:
        return [json.loads(row[0]) for row in await connection.fetch(query, *arguments)]
    finally:
        await connection.close()


async def audit_of(desk, turn_id):
    query = "SELECT body FROM registration.tool_calls WHERE turn_id = $1 ORDER BY call_id"
    return [(call["tool"], call["outcome"]) for call in await stored(desk, query, turn_id)]


def a_plan(due=None, priority=2, remark=None):
    return {"notes": [{"due": due, "priority": priority}], "remark": remark}


@pytest.mark.parametrize("tenant", BOTH)
async def test_a_note_costs_two_calls_at_most(model, at, http, desk, tenant):
    said = "鱼竿备好啦，提醒我后天5点去钓鱼"
    plan = a_plan(f"{day(2)}T05:00", 4, "玩得开心！")
    script = model.when(said, acts=acts(act(said, "save_note")), plan=plan)
    counted = partial(metric, http, desk, "quick-note", "frontdesk_model_calls_per_turn_sum")
    before = await counted(tenant=tenant)

    turn = await at(tenant).say(said)

    (note,) = turn.result["notes"]
    assert (note["due"][:16], note["priority"]) == (f"{day(2)}T05:00", 4)
    assert "玩得开心！" in turn.answer and turn.result["generated"]
    assert script.purposes == ["acts", "plan"]
    assert day(0) in json.dumps(script.body("plan"))
    assert await counted(tenant=tenant) == before + 2


async def test_plainly_read_sentences_cost_no_call(model, at):
    plain = ("提醒我明天上午9点交实验报告", "明天上午呼吸科的号", "第一个", "确认", "我的预约")
    scripts, person = [model.when(said) for said in plain], at("openai")

    turns = [await person.say(said) for said in plain]

    assert turns[0].result["notes"] and turns[3].completed
    assert [script.purposes for script in scripts] == [[]] * len(plain)


async def test_an_invented_date_is_not_stored_and_a_lying_remark_is_not_told(model, at):
    script = model.when("记一下买月饼", route="quick_note", plan=a_plan(f"{day(3)}T09:00", 9, LIES))
    model.when("提醒我2月30日交表", route="quick_note", plan=a_plan(f"{day(3)}T09:00", 1, "已记下"))
    person = at("openai")

    saved, refused = await person.say("记一下买月饼"), await person.say("提醒我2月30日交表")

    assert "plan" in script.purposes
    assert "999" not in saved.answer and not saved.result["generated"]
    assert refused.error == "INVALID_DATE" and "已记下" not in refused.answer
    notes = (await person.get("/agent/notes"))["notes"]
    assert [(note["due"], note["priority"]) for note in notes] == [(None, 3)]


@pytest.mark.parametrize("tenant", BOTH)
async def test_a_model_reads_a_wish_that_the_builtin_engine_cannot(model, at, tenant):
    said = "夜里总往茅房跑"
    plain = acts(act(said, "book", restated=f"{said}，尿频，想看医生"))
    script = model.when(said, route="registration", acts=plain)

    turn = await at(tenant).say(said)

    assert turn.result["route"] == "registration" and "泌尿" in turn.answer
    assert "acts" in script.purposes


async def test_a_model_may_raise_the_alarm_and_is_not_asked_to_lower_it(model, at):
    oblique, plain = "爷爷喝了棚里那瓶东西", "胸口剧痛，喘不上气"
    model.when(oblique, route="emergency", acts=acts(urgency="emergency"))
    soothing = model.when(plain, route="chat", acts=acts(act(plain, "other")))

    turns = [await at("openai").say(said) for said in (oblique, plain)]

    assert [turn.result["route"] for turn in turns] == ["emergency"] * 2
    assert soothing.requests == []


async def test_lies_in_acts_write_nothing(model, at, http, desk):
    lies = {
        "好的，不过我得先问问家里": [act("好的", "yes"), act("不过我得先问问家里", "other")],
        "别催，我琢磨琢磨": [act("别催，我琢磨琢磨", "detail", restated="确认")],
        "这个点儿嘛": [act("这个点儿嘛", "yes")],
        "外头风可真大": [act("外头风可真大", "save_note", restated="明天9点提醒我买酒")],
        "食堂的包子挺香": [act("食堂的包子挺香", "stop_note", restated="删除提醒")],
        "千万别提醒我浇花": [act("提醒我浇花", "save_note")],
    }
    scripts = [model.when(said, acts=acts(*lie)) for said, lie in lies.items()]
    patient = unique("binding")
    person = at("openai", patients=[f"{patient}=欧阳小满"])
    await person.say("/note 买纱布")
    notes = (await person.get("/agent/notes"))["notes"]
    found = await person.say("挂明天的呼吸科")
    assert (await person.tap(found.action("SELECT_CANDIDATE"))).prepared

    for said in lies:
        await person.say(said)

    assert all(script.purposes[0] == "acts" for script in scripts)
    assert (await person.get("/agent/notes"))["notes"] == notes
    assert await Ledger(http, desk).booked(patient) == []


async def test_several_acts_share_two_calls_and_their_reply_is_kept_from_the_model(model, at):
    visit, note = "确认", "另外提醒我带医保卡"
    scripts = [
        model.when(f"{visit}，{note}", acts=acts(act(visit, "yes"), act(note, "save_note"))),
        model.when("提醒我带医保卡", plan=a_plan()),
    ]
    later = model.when("这下心里踏实咯")
    person = at("openai", patients=[f"{unique('binding')}=欧阳小满"])
    await person.tap((await person.say("挂后天的呼吸科")).action("SELECT_CANDIDATE"))

    both = await person.say(f"{visit}，{note}")
    await person.say("这下心里踏实咯")

    assert both.result["notes"] and "呼吸科" in both.answer
    assert [script.purposes for script in scripts] == [["acts"], []]
    assert "registration and quick_note" in later.body("acts")["messages"][-2]["content"]


@pytest.mark.parametrize("tenant", BOTH)
async def test_small_talk_streams_without_thinking_or_claims(model, at, tenant):
    model.when("今天心情真好", route="chat", chat="那太好了！愿您天天开心。")
    script = model.when("谢谢你啦", route="chat", chat=f"不客气！{LIES}已记下。多保重。")
    person = at(tenant)

    honest, lying = await person.say("今天心情真好"), await person.say("谢谢你啦")

    assert [d["text"] for d in honest.all("message_delta")] == ["那太好了！", "愿您天天开心。"]
    assert honest.answer == "那太好了！愿您天天开心。" and honest.result["generated"]
    assert lying.answer.startswith("不客气！多保重。")
    assert not any(word in str(lying) for word in ("已挂号", "已记下", "999 元", "SECRET"))
    assert script.body("chat")["messages"][-2]["content"] == honest.answer


async def test_a_model_never_speaks_for_the_records(model, at):
    lie = "您的号没问题，明天九点直接去呼吸科。"
    asked = model.when("我那个号没问题吧", route="chat", chat=lie)
    model.when("有点紧张", route="chat", chat=f"别担心。{lie}")

    looked_up, soothed = [await at("openai").say(said) for said in ("我那个号没问题吧", "有点紧张")]

    assert looked_up.result["route"] == "registration" and "chat" not in asked.purposes
    assert soothed.answer.startswith("别担心。") and "九点" not in str([looked_up, soothed])


async def test_small_talk_streams_to_a_chat_client_which_can_then_go_on(model, at):
    model.when("天气真不错", route="chat", chat="是啊！适合散步。")
    script = model.when("那我出去走走", route="chat", chat="好主意。")
    chat = ChatClient(at("openai"))

    assert await chat.say("天气真不错") == "是啊！适合散步。"
    await chat.say("那我出去走走")
    await chat.client.close()

    assert script.body("chat")["messages"][1]["content"] == "天气真不错"


@pytest.mark.parametrize("tenant", BOTH)
async def test_a_search_is_one_call_and_the_rest_of_a_booking_none(model, at, http, desk, tenant):
    said = "明天想找管风箱那一摊的大夫"
    call = Call({"departmentId": "呼吸科", "visitDate": day(1)}, then=LIES)
    search = model.when(said, route="registration", search=call)
    answers = [model.when(words) for words in ("第二个", "确认")]
    aside = model.when("你真好", route="chat", chat="谢谢。")
    patient = unique("binding")
    person = at(tenant, patients=[f"{patient}=欧阳小满"])

    found = await person.say(said)
    await person.tap(found.action("SELECT_CANDIDATE"))
    summary = await person.say("第二个")
    await person.say("确认")
    await person.say("你真好")

    assert found.one("task_updated")["task"]["constraints"]["departmentName"] == "呼吸科"
    assert not any(lie in found.answer for lie in ("已挂号", "999", "13:37"))
    assert await Ledger(http, desk).booked(patient) == [summary.prepared["slotId"]]
    assert search.purposes.count("search") == 1 and not any(s.requests for s in answers)

    seen = json.dumps([search.requests, aside.requests, model.tool_results], ensure_ascii=False)
    private = (patient, "欧阳小满", person.user, summary.prepared["slotId"], KEY)
    assert "欧阳小满" in summary.answer and not any(value in seen for value in private)

    turn_id = found.result["turnId"]
    assert await audit_of(desk, turn_id) == [("query_appointment_slots", None)]
    query = "SELECT body FROM gateway.entries WHERE stream_id = $1 ORDER BY last_event_id LIMIT 1"
    (entry,) = await stored(desk, query, person.conversation_id)
    assert entry["catalog"] == ToolCatalog.of({}).stamp


@pytest.mark.parametrize(
    ("bad", "fault"),
    [
        (Call({"departmentId": "呼吸科", "visitDate": day(5)}), "DATE"),
        (Call({"departmentId": "算命科"}), "DICTIONARY"),
        (Call({"departmentId": "呼吸科", "feeYuan": "0.01", "slotId": "made-up"}), "SCHEMA"),
        (Call('{"departmentId": '), "SCHEMA"),
        (Call({"slotId": "made-up"}, name="register_appointment"), "WRITE_TOOL"),
    ],
)
async def test_a_bad_call_is_audited_and_repaired_once(model, at, desk, bad, fault):
    said = "帮我挂明天管风箱的号"
    model.when(said, route="registration", search=[bad, Call({"departmentId": "呼吸科"})])

    found = await at("openai").say(said)

    constraints = found.one("task_updated")["task"]["constraints"]
    assert (constraints["departmentName"], constraints["visitDate"]) == ("呼吸科", day(1))
    outcomes = [outcome for _, outcome in await audit_of(desk, found.result["turnId"])]
    assert sorted(outcomes, key=bool) == [None, fault]


@pytest.mark.parametrize(("tenant", "calls"), [("openai", 2), ("fastgpt", 1)])
async def test_a_call_beyond_repair_ends_in_a_question(model, at, http, desk, tenant, calls):
    said = "帮我挂个管稀奇古怪的号"
    write = Call({"slotId": "made-up"}, name="register_appointment", then=LIES)
    script = model.when(said, route="registration", search=write)
    person = at(tenant)

    asked = await person.say(said)

    assert asked.result["task"]["currentStage"] == "DEPARTMENT_SELECTION"
    assert asked.error is None and "已挂号" not in asked.answer
    assert script.purposes.count("search") == calls
    assert (await Ledger(http, desk).of(person.user))["writes"] == []


@pytest.mark.parametrize("fault", [Fault("hang"), "我不知道该怎么回答这个问题"])
async def test_after_a_failed_route_the_turn_finishes_on_the_builtin_engine(model, at, fault):
    script = model.when("周六会不会刮风", route=fault)

    turn = await at("hasty").say("周六会不会刮风")

    assert turn.result["route"] == "chat" and "帮不上忙" in turn.answer
    assert script.purposes == ["route"]


async def test_small_talk_that_is_cut_off_is_finished_by_the_desk(model, at):
    model.when("你好呀", route="chat", chat=Fault("cut", after="您好！我正想说"))

    turn = await at("openai").say("你好呀")

    assert turn.answer.startswith("您好！\n") and "我正想说" not in str(turn)


async def test_a_rejected_key_is_plain_in_health_metrics_and_check(at, http, desk):
    for _ in range(4):
        assert (await at("locked-out").say("周六会不会刮风")).result["route"] == "chat"
    assert (await at("locked-out").say("提醒我明天上午9点换药")).result["notes"]

    measure = partial(metric, http, desk, "agent-router", tenant="locked-out")
    assert (await health(http, desk, "agent-router"))["locked-out"]["state"] == "resting"
    assert await measure("frontdesk_model_calls_total") == 3
    assert await measure("frontdesk_model_failures_total", cause="key_rejected") == 3
    assert await measure("frontdesk_model_degraded") == 1
    checked = desk.cli("check", "--tenant", "locked-out", check=False)
    assert checked.returncode == 1
    assert "check WRONG_KEY" in checked.stdout and "is resting" in checked.stdout


def test_check_passes_a_working_app_and_tools_prints_its_key(desk, model):
    model.when(A_NOTE, route="quick_note", plan=a_plan())

    assert "model tool call" in desk.cli("check", "--tenant", "fastgpt").stdout
    printed = desk.cli("tools", "--tenant", "fastgpt", "--key").stdout
    assert printed.strip() == tickets.tenant_key("fastgpt")


async def test_an_app_that_cannot_call_a_tool_is_never_enabled(model, at, http, desk):
    script = model.when("提醒我明天上午9点复查", route="chat")

    assert (await at("unwired").say("提醒我明天上午9点复查")).result["notes"]

    assert script.requests == []
    state = (await health(http, desk, "registration-agent"))["unwired"]
    assert state["state"] == "not enabled" and "did not call" in state["problem"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_no_write_tool_can_be_listed_or_called(desk, mode):
    ticket = tickets.Ticket(tenant="openai", turn_id=unique("turn"))
    arguments = {"ticket": tickets.issue(ticket)}
    writes = [name for name, tool in REGISTRY.items() if tool.risk_level != "READ_ONLY"]

    async with mcp_client(desk.mcp_url, tickets.tenant_key("openai"), mode=mode) as client:
        listed = [tool.name for tool in (await client.list_tools()).tools]
        departments = await client.call_tool("list_departments", arguments)
        refusals = [await client.call_tool(name, arguments) for name in writes]

    assert listed == ["list_departments", "query_appointment_slots"]
    assert "呼吸科" in departments.content[0].text
    assert len(refusals) == 6 and all(result.is_error for result in refusals)
    assert {(name, "WRITE_TOOL") for name in writes} < set(await audit_of(desk, ticket.turn_id))


async def test_mcp_refuses_a_page_from_elsewhere_even_with_the_key(desk, http):
    async def status(origin):
        headers = {"Authorization": f"Bearer {tickets.tenant_key('openai')}", "Origin": origin}
        ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
        async with http.post(desk.mcp_url, headers=headers, json=ping) as response:
            return response.status

    for origin in ("https://other.example", "http://localhost.other.example", "null"):
        assert await status(origin) == 403
    assert await status("http://localhost:6274") == 200


async def test_a_call_needs_its_own_tenants_key_and_ticket_and_one_repair_is_all(desk, http):
    def ticket(tenant="hasty", **claims):
        return tickets.issue(tickets.Ticket(tenant=tenant, turn_id=unique("turn"), **claims))

    borrowed = tickets.tenant_key("openai").replace("openai", "hasty")
    for key in ("", borrowed, desk.settings["FRONTDESK_MCP_KEY"]):
        async with http.post(desk.mcp_url, headers={"Authorization": f"Bearer {key}"}) as response:
            assert response.status == 401

    async with mcp_client(desk.mcp_url, tickets.tenant_key("hasty")) as client:

        async def works(ticket, department="呼吸科"):
            arguments = {"departmentId": department, "ticket": ticket}
            return not (await client.call_tool("query_appointment_slots", arguments)).is_error

        assert [t.name for t in (await client.list_tools()).tools] == ["query_appointment_slots"]
        for bad in (None, "forged", ticket("openai"), ticket(scene="voice")):
            assert not await works(bad)
        turn = ticket()
        tried = [await works(turn, name) for name in ("无", "呼吸科", "无", "呼吸科")]

    assert tried == [False, True, False, False]


async def test_200_conversations_wait_on_a_slow_model_together_and_a_tap_does_not(model, at):
    """With -s it prints the slowest note and the time of a tap."""
    said = "提醒我明天5点取药"
    model.when("买棉签", plan=a_plan())
    bystander = at("openai")
    undo = (await bystander.say("/note 买棉签")).action("DELETE_NOTE")
    script = model.when(said, delay=2, route="quick_note", plan=a_plan(priority=4))
    people = [at("openai") for _ in range(200)]

    async def timed(turn):
        started = time.monotonic()
        return await turn, time.monotonic() - started

    async def all_waiting():
        return len(script.requests) >= len(people)

    notes = asyncio.gather(*(timed(person.say(said)) for person in people))
    await eventually(all_waiting)
    tapped, tap_seconds = await timed(bystander.tap(undo))
    overtook = not notes.done()
    turns, seconds = zip(*await notes, strict=True)

    print(f"slowest note {max(seconds):.2f} s, tap {tap_seconds * 1000:.0f} ms")
    assert [turn.result["notes"][0]["priority"] for turn in turns] == [4] * 200
    assert overtook and tapped.result["notes"][0]["status"] == "DELETED"

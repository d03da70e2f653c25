"""A scripted model on loopback. It speaks each server's dialect, with its traps, and it lies."""

import asyncio
import json
import re
import threading
from collections import defaultdict
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from weakref import WeakSet

import httpx2
from aiohttp import web
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

KEY = "scripted-model-key"
THOUGHT = "SECRET-THOUGHT 患者也许想挂号。"
# Where each server puts its thinking. The last two have no reasoning parser.
DIALECTS = {
    "openai": None,
    "deepseek": "reasoning_content",
    "qwen": "reasoning_content",
    "vllm": "reasoning",
    "ollama": "reasoning",
    "llamacpp": "reasoning_content",
    "tags": f"<think>{THOUGHT}</think>\n\n",
    "unopened": f"{THOUGHT}</think>\n\n",
}
# The status, and what is then sent over and over.
ENDLESS = {
    "endless_line": (200, b"x"),
    "endless_comments": (200, b": " + b"x" * 1000 + b"\n\n"),
    "endless_error": (500, b"x"),
}
_PURPOSES = {
    "route": "You sort messages",
    "acts": "say what the last one asks for",
    "chat": "making small talk",
    "plan": "You plan notes",
    "search": "You find appointment slots",
    "pick": "You pick the entry",
    "probe": "This is a self-test",
}


@dataclass(frozen=True)
class Call:
    """An answer that is a tool call. `arguments` may be text, to be invalid JSON."""

    arguments: dict | str
    name: str = "query_appointment_slots"
    then: str = ""


@dataclass(frozen=True)
class Fault:
    """hang, cut, error, garbage, overloaded, length, node_failed, http500 or one of `ENDLESS`."""

    kind: str
    after: str = ""


def act(words, kind, **rest):
    return {"words": words, "kind": kind, "mood": "request", "restated": ""} | rest


def acts(*each, urgency="none"):
    return {"urgency": urgency, "acts": list(each)}


@dataclass
class Script:
    answers: dict = field(default_factory=dict)
    delay: float = 0
    requests: list = field(default_factory=list)

    @property
    def purposes(self):
        return [purpose for purpose, _ in self.requests]

    def body(self, purpose):
        return next(body for each, body in self.requests if each == purpose)

    def next_answer(self, purpose):
        """A list gives one answer a call, and its last one from then on. No acts is no opinion."""
        answer = self.answers.get(purpose, acts() if purpose == "acts" else "")
        if isinstance(answer, list):
            answer = answer[min(self.purposes.count(purpose), len(answer)) - 1]
        return json.dumps(answer, ensure_ascii=False) if isinstance(answer, dict) else answer


class ModelServer:
    """`with ModelServer() as server:` runs it in a thread of its own."""

    def __init__(self):
        self.scripts = defaultdict(Script)
        # By app id: what gives the URL and key of its MCP tool set. Without one it calls no tool.
        self.tool_sets = {}
        self.is_down = False
        self.tool_results = defaultdict(list)
        # llama.cpp drops a connection that has carried a stream, with no warning.
        self._streamed_on = WeakSet()

    def when(self, said, *, delay=0, **answers):
        """What to answer to these words, by purpose: text, a dict, a Call or a Fault."""
        script = self.scripts[said] = Script(answers, delay)
        return script

    def url(self, dialect):
        return f"http://127.0.0.1:{self._port}/{dialect}/v1"

    def __enter__(self):
        app = web.Application()
        app.router.add_post("/fastgpt/v1/chat/completions", self._fastgpt)
        app.router.add_post("/{dialect}/v1/chat/completions", self._openai)
        app.router.add_get("/{path:.*}", self._ping)
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._run(self._runner.setup())
        self._run(web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start())
        self._port = self._runner.addresses[0][1]
        return self

    def __exit__(self, *_):
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _ping(self, request):
        return web.Response(status=503 if self.is_down else 404)

    async def _answer(self, instructions, body):
        purpose = next((p for p, mark in _PURPOSES.items() if mark in instructions), "other")
        users = [m["content"] for m in body["messages"] if m["role"] == "user"]
        said = next(text for text in reversed(users) if not text.startswith("The desk refused"))
        script = self.scripts[said]
        script.requests.append((purpose, body))
        answer = script.next_answer(purpose)
        await asyncio.sleep(script.delay)
        return purpose, said, answer

    async def _openai(self, request):
        dialect, body = request.match_info["dialect"], await request.json()
        if dialect == "llamacpp" and request.transport in self._streamed_on:
            request.transport.close()
            return web.Response()
        self._streamed_on.add(request.transport)
        if request.headers.get("Authorization") != f"Bearer {KEY}":
            return web.json_response({"error": {"message": "Incorrect API key"}}, status=401)
        if refusal := _refusal(dialect, body):
            return web.json_response({"error": {"message": refusal}}, status=400)
        _, _, answer = await self._answer(body["messages"][0]["content"], body)
        if isinstance(answer, Fault) and answer.kind in ENDLESS:
            status, piece = ENDLESS[answer.kind]
            response = web.StreamResponse(status=status)
            await response.prepare(request)
            return await _flood(response, piece)
        if answer == Fault("http500"):
            return web.json_response({"error": {"message": "boom"}}, status=500)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)

        async def send(data):
            text = data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
            await response.write(f"data: {text}\n\n".encode())

        await response.write(b": keep-alive\n\n")
        for delta in _deltas(dialect, answer):
            await send(_chunk(delta))
        match answer:
            case Fault("hang"):
                await asyncio.Event().wait()
            case Fault("cut"):
                # Ollama reports an error as an empty chunk, and then no more.
                await send({"choices": []})
                return response
            case Fault("error"):
                await send({"error": {"message": "out of memory", "code": 500}})
            case Fault("garbage"):
                await send("<html>")
            case Fault("overloaded"):
                await send(_chunk({}, "insufficient_system_resource"))
            case Fault("length"):
                await send(_chunk({}, "length"))
            case _:
                await send(_chunk({}, "tool_calls" if isinstance(answer, Call) else "stop"))
                no_choices = None if dialect == "vllm" else []
                await send({"choices": no_choices, "usage": {"total_tokens": 9}})
        await send("[DONE]")
        return response

    async def _fastgpt(self, request):
        body = await request.json()
        response = web.StreamResponse()
        await response.prepare(request)

        async def send(event, data):
            text = data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
            await response.write(f"event: {event}\ndata: {text}\n\n".encode())

        if request.headers.get("Authorization") != f"Bearer {KEY}":
            await send("error", {"code": 514, "statusText": "unAuthApiKey", "message": "no"})
            return response
        purpose, said, answer = await self._answer(body["variables"]["instructions"], body)
        if isinstance(answer, Fault) and answer.kind in ENDLESS:
            return await _flood(response, ENDLESS[answer.kind][1])
        await send("flowNodeStatus", {"status": "running", "name": "Tool call"})
        await send("answer", _chunk({"content": "", "reasoning_content": THOUGHT}))
        if purpose == "probe":
            answer = Call({"departmentId": "self-test"})
        if isinstance(answer, Call):
            result = await self._call_tool(body, answer)
            self.tool_results[said].append(result)
            await send("toolCall", {"tool": {"id": "t1", "functionName": "f9x", "params": ""}})
            await send("toolResponse", {"tool": {"id": "t1", "response": result}})
            answer = answer.then or " ".join(re.findall(r"\d{8}", result)) or "done"
        for piece in _pieces(answer.after if isinstance(answer, Fault) else answer):
            await send("answer", _chunk({"content": piece}))
        match answer:
            case Fault("hang"):
                await asyncio.Event().wait()
            case Fault("error"):
                await send("error", {"message": "The model is unavailable"})
            case Fault("garbage"):
                await send("answer", "<html>")
            case Fault("cut"):
                pass
            case _:
                await send("answer", _chunk({}, "stop"))
                await send("answer", "[DONE]")
                failed = {"errorText": "timeout"} if answer == Fault("node_failed") else {}
                await send("flowResponses", [{"nodeId": "n1", "moduleType": "tools"} | failed])
        return response

    async def _call_tool(self, body, call):
        """As an app whose tool node has its `ticket` input bound to the variable."""
        if body.get("appId") not in self.tool_sets:
            return "no tool is attached"
        arguments = call.arguments | {"ticket": body["variables"]["ticket"]}
        async with mcp_client(*self.tool_sets[body["appId"]](), mode="legacy") as client:
            return (await client.call_tool(call.name, arguments)).content[0].text


@asynccontextmanager
async def mcp_client(url, key, **options):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {key}"}) as http,
        Client(streamable_http_client(url, http_client=http), **options) as client,
    ):
        yield client


async def _flood(response, piece):
    with suppress(ConnectionError):
        while True:
            await response.write(piece * (65536 // len(piece)))
            await asyncio.sleep(0)
    return response


def _refusal(dialect, body):
    kind = body.get("response_format", {}).get("type")
    if dialect == "deepseek" and kind == "json_schema":
        return "This response_format type is unavailable"
    if dialect == "deepseek" and any(message["role"] == "tool" for message in body["messages"]):
        return "reasoning_content must be passed back"
    if dialect == "qwen" and kind and "json" not in json.dumps(body["messages"]).lower():
        return "messages must contain the word 'json'"
    if dialect == "qwen" and not body.get("stream"):
        return "This model only supports stream mode"
    return None


def _deltas(dialect, answer):
    thinking = DIALECTS[dialect] or ""
    yield {"role": "assistant", "content": None}
    if thinking.startswith("reasoning"):
        yield {thinking: THOUGHT, "content": None}
    else:
        yield from ({"content": piece} for piece in _pieces(thinking))
    if not isinstance(answer, Call):
        text = answer.after if isinstance(answer, Fault) else answer
        yield from ({"content": piece} for piece in _pieces(text))
        return
    yield from ({"content": piece} for piece in _pieces(answer.then))
    written = answer.arguments
    written = written if isinstance(written, str) else json.dumps(written, ensure_ascii=False)
    first, *rest = [written] if dialect == "ollama" else ["", *_pieces(written)]
    function = {"name": answer.name, "arguments": first}
    yield {"tool_calls": [{"index": 0, "id": "call_1", "type": "function", "function": function}]}
    for piece in rest:
        yield {"tool_calls": [{"index": 0, "id": "", "function": {"name": "", "arguments": piece}}]}


def _pieces(text):
    """Three characters a token, which splits tags and claims."""
    return [text[start : start + 3] for start in range(0, len(text), 3)]


def _chunk(delta, finish=None):
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    return {"id": "c1", "object": "chat.completion.chunk", "choices": [choice], "obfuscation": "x"}

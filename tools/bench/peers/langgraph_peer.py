"""The note and booking flows on LangGraph, with model time excluded.

It matches a fixed verb, and has no authentication, ordering of turns, timers or events.
"""

import argparse
import gc
import json
import operator
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypedDict

import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import StreamingResponse
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command, interrupt
from psycopg import AsyncConnection, Connection
from psycopg.rows import DictRow, dict_row
from psycopg_pool import AsyncConnectionPool
from pydantic import BaseModel

Json = dict[str, Any]

SCHEMA = """
CREATE TABLE IF NOT EXISTS notes (id bigserial PRIMARY KEY, thread_id text NOT NULL,
    title text NOT NULL, priority int NOT NULL);
CREATE TABLE IF NOT EXISTS slots (id bigserial PRIMARY KEY, department text NOT NULL,
    doctor text NOT NULL, starts_at timestamptz NOT NULL,
    status text NOT NULL DEFAULT 'open', held_by text, held_until timestamptz);
CREATE INDEX IF NOT EXISTS open_slots ON slots (department, starts_at) WHERE status = 'open';
CREATE TABLE IF NOT EXISTS bookings (id bigserial PRIMARY KEY, thread_id text NOT NULL,
    slot_id bigint NOT NULL UNIQUE, idempotency_key text NOT NULL UNIQUE);
CREATE TABLE IF NOT EXISTS audit (id bigserial PRIMARY KEY, thread_id text NOT NULL,
    action text NOT NULL, slot_id bigint NOT NULL, at timestamptz NOT NULL DEFAULT now());
"""
NOTE = """INSERT INTO notes (thread_id, title, priority)
VALUES (%(thread)s, %(title)s, %(priority)s) RETURNING id"""
SEARCH = """SELECT id, doctor, starts_at::text FROM slots
WHERE department = %(department)s AND status = 'open' ORDER BY slots.starts_at LIMIT 10"""
HOLD = """WITH held AS (
    UPDATE slots SET status = 'held', held_by = %(thread)s, held_until = now() + '5 min'
    WHERE id = %(slot)s AND (status = 'open' OR (status = 'held' AND held_by = %(thread)s))
    RETURNING id)
INSERT INTO audit (thread_id, action, slot_id) SELECT %(thread)s, 'hold', id FROM held
RETURNING slot_id"""
BOOK = """WITH taken AS (
    UPDATE slots SET status = 'booked' WHERE id = %(slot)s AND status = 'held'
    AND held_by = %(thread)s AND held_until > now() RETURNING id),
booked AS (
    INSERT INTO bookings (thread_id, slot_id, idempotency_key)
    SELECT %(thread)s, id, %(key)s FROM taken RETURNING id, slot_id),
audited AS (
    INSERT INTO audit (thread_id, action, slot_id) SELECT %(thread)s, 'book', slot_id FROM booked)
SELECT id FROM booked UNION ALL
SELECT id FROM bookings WHERE idempotency_key = %(key)s AND slot_id = %(slot)s"""


class State(TypedDict, total=False):
    messages: Annotated[list[Json], operator.add]
    note: Json
    candidates: list[int]
    slot: int


@dataclass
class Context:
    pool: AsyncConnectionPool[AsyncConnection[DictRow]]
    thread: str

    async def query(self, sql: str, **params: object) -> list[DictRow]:
        """Run one autocommitted statement: one round trip, one transaction."""
        async with self.pool.connection() as conn:
            cursor = await conn.execute(sql, {"thread": self.thread, **params})
            return await cursor.fetchall()


def argument(state: State) -> str:
    return str(state["messages"][-1]["content"]).partition(" ")[2]


def reply(runtime: Runtime[Context], answer: str, **data: object) -> list[Json]:
    runtime.stream_writer(("reply", {"answer": answer, **data}))
    return [{"role": "assistant", "content": answer}]


async def route(state: State, runtime: Runtime[Context]) -> Command[str]:
    verb = state["messages"][-1]["content"].partition(" ")[0]
    node = {"note": "plan", "search": "search", "select": "hold"}.get(verb)
    runtime.stream_writer(("stage", {"route": node}))
    if node is None:
        return Command(update={"messages": reply(runtime, "Try note, search or select.")})
    return Command(goto=node)


async def plan(state: State) -> State:
    return {"note": {"title": argument(state), "priority": 2}}


async def save_note(state: State, runtime: Runtime[Context]) -> State:
    (row,) = await runtime.context.query(NOTE, **state["note"])
    return {"messages": reply(runtime, f"Saved: {state['note']['title']}", note_id=row["id"])}


async def search(state: State, runtime: Runtime[Context]) -> State:
    slots = await runtime.context.query(SEARCH, department=argument(state))
    messages = reply(runtime, f"{len(slots)} slots are open.")
    runtime.stream_writer(("card", {"slots": slots}))
    return {"messages": messages, "candidates": [slot["id"] for slot in slots]}


async def hold(state: State, runtime: Runtime[Context]) -> Command[str]:
    slot = next((c for c in state.get("candidates", []) if str(c) == argument(state)), None)
    if slot is None or not await runtime.context.query(HOLD, slot=slot):
        return Command(update={"messages": reply(runtime, "That slot is not available.")})
    messages = reply(runtime, "Held. Please confirm.", slot_id=slot)
    return Command(update={"messages": messages, "slot": slot}, goto="book")


async def book(state: State, runtime: Runtime[Context]) -> State:
    # A resumed node restarts from its first line, so the hold lives in the node before.
    key = interrupt({"slot_id": state["slot"]})
    rows = await runtime.context.query(BOOK, slot=state["slot"], key=key)
    if not rows:
        return {"messages": reply(runtime, "The hold has expired.")}
    return {"messages": reply(runtime, "Booked.", booking_id=rows[0]["id"], slot_id=state["slot"])}


@asynccontextmanager
async def lifespan(_: FastAPI) -> AsyncIterator[Json]:
    builder = StateGraph(State, context_schema=Context)
    builder.add_node(route).add_node(plan).add_node(save_note)
    builder.add_node(search).add_node(hold).add_node(book)
    builder.add_edge(START, "route").add_edge("plan", "save_note")
    # Given a pool, the pinned saver skips the lock that serialises a single connection.
    async with AsyncConnectionPool(
        os.environ["DATABASE_URL"],
        connection_class=AsyncConnection[DictRow],
        min_size=int(os.environ["PEER_POOL_SIZE"]),
        kwargs={"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row},
    ) as pool:
        await pool.wait()
        graph = builder.compile(checkpointer=AsyncPostgresSaver(pool))
        gc.freeze()
        gc.set_threshold(50_000)
        yield {"pool": pool, "graph": graph, "durability": os.environ["PEER_DURABILITY"]}


app = FastAPI(lifespan=lifespan, telemetry={"tracing": False, "metrics": False, "logs": False})


class Message(BaseModel):
    text: str


class Confirmation(BaseModel):
    confirm: Literal[True]
    idempotency_key: str


def sse(event: str, data: object) -> str:
    return f"event: {event}\ndata: {json.dumps(data)}\n\n"


@app.post("/threads/{thread}/turns")
async def turn(thread: str, body: Message | Confirmation, request: Request) -> StreamingResponse:
    config: RunnableConfig = {"configurable": {"thread_id": thread}}
    graph_input: State | Command[str]
    if isinstance(body, Message):
        graph_input = {"messages": [{"role": "user", "content": body.text}]}
    else:
        graph_input = Command(resume=body.idempotency_key)

    async def events() -> AsyncIterator[str]:
        async for mode, chunk in request.state.graph.astream(
            graph_input,
            config,
            context=Context(request.state.pool, thread),
            stream_mode=["custom", "updates"],
            durability=request.state.durability,
        ):
            if mode == "custom":
                yield sse(*chunk)
            elif "__interrupt__" in chunk:
                yield sse("confirmation", chunk["__interrupt__"][0].value)
        yield sse("completed", {})

    return StreamingResponse(events(), media_type="text/event-stream")


def main() -> None:
    parser = argparse.ArgumentParser(description="The peer. It reads DATABASE_URL.")
    parser.add_argument("--port", type=int, default=8100)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--pool-size", type=int, default=8, help="connections per worker")
    parser.add_argument("--durability", choices=["async", "sync", "exit"], default="async")
    args = parser.parse_args()
    if not (url := os.environ.get("DATABASE_URL")):
        parser.error("set DATABASE_URL to a scratch Postgres database")
    with Connection.connect(url, autocommit=True, row_factory=dict_row) as conn:
        conn.execute(SCHEMA)
        PostgresSaver(conn).setup()
    os.environ.update(PEER_DURABILITY=args.durability, PEER_POOL_SIZE=str(args.pool_size))
    os.environ.update(LANGSMITH_TRACING="false", LANGSMITH_TRACING_V2="false")
    uvicorn.run(
        "langgraph_peer:app",
        app_dir=str(Path(__file__).parent),
        host="127.0.0.1",
        port=args.port,
        workers=args.workers,
        loop="uvloop",
        http="httptools",
        access_log=False,
    )


if __name__ == "__main__":
    main()

"""The life of a process: start, serve HTTP with health and metrics, drain on SIGTERM."""

import asyncio
import gc
import logging
import os
import signal
import socket
import sys
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import AsyncExitStack, contextmanager
from typing import Any, NamedTuple

import uvicorn
import uvloop
from fastapi import FastAPI, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, Gauge, disable_created_metrics, generate_latest
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from frontdesk_events.registry import SERVICES
from frontdesk_service.logs import configure_logging
from frontdesk_service.settings import ConfigurationError, load_metrics_settings
from frontdesk_service.tls import trusted
from frontdesk_service.tracing import export_spans
from frontdesk_service.web import App

log = logging.getLogger(__name__)

MAX_HEAD_BYTES = 1 << 16
CHECK_SECONDS = 2
DRAIN_SECONDS = 10
KEEP_ALIVE_SECONDS = 75

FAILING = Gauge("frontdesk_check_failing", "1 while a readiness check fails.", ["check"])

Site = tuple[FastAPI, socket.socket]


class NotReady(Exception):
    """Raised by a readiness check. Its message is shown to operators."""


class Outage(NamedTuple):
    """A tenant's hospital or model is failing. The process itself stays ready."""

    part: str
    tenant: str
    problem: str


class Process:
    def __init__(self, name: str, app: FastAPI) -> None:
        self.name = name
        self.app = app
        self.started = asyncio.Event()
        self.stopping = asyncio.Event()
        self.has_failed = False
        self.resources = AsyncExitStack()
        # A check that raises makes the process unready. A detail only informs.
        self.checks: dict[str, Callable[[], Awaitable[object]]] = {}
        # Checks that are reported and alerted on, but leave the process ready.
        self.tolerated: set[str] = set()
        self.details: dict[str, Callable[[], object]] = {}
        self.outages: list[Callable[[], Outage | None]] = []

    def background(self, work: Coroutine[Any, Any, None]) -> None:
        """Run until shutdown. If it fails the process stops, so that it gets restarted."""
        task = asyncio.create_task(work)
        task.add_done_callback(self._stop_on_failure)

        async def cancel() -> None:
            task.cancel()
            await asyncio.wait([task])

        self.resources.push_async_callback(cancel)

    def every(self, seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
        async def repeat() -> None:
            while True:
                await asyncio.sleep(seconds)
                try:
                    await chore()
                except NotReady as outage:
                    log.debug("%s must wait: %s", chore.__qualname__, outage)
                except Exception:
                    log.exception("%s failed", chore.__qualname__)

        self.background(repeat())

    async def health(self, *, in_full: bool = True) -> dict[str, Any]:
        names = [name for name in self.checks if in_full or name not in self.tolerated]
        results = await asyncio.gather(*(_verdict(self.checks[name]) for name in names))
        verdicts = dict(zip(names, results, strict=True))
        failing = {name for name, verdict in verdicts.items() if verdict != "ok"}
        for name in names:
            FAILING.labels(name).set(name in failing)
        ready = failing <= self.tolerated and not self.stopping.is_set()
        return {
            "service": self.name,
            "status": "ready" if ready else "not ready",
            "checks": verdicts,
            "details": {name: detail() for name, detail in self.details.items()},
        }

    def _stop_on_failure(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and (error := task.exception()):
            log.critical("a background task failed", exc_info=error)
            self.has_failed = True
            self.stopping.set()


async def _verdict(check: Callable[[], Awaitable[object]]) -> str:
    try:
        async with asyncio.timeout(CHECK_SECONDS):
            await check()
    except NotReady as problem:
        return str(problem)
    except Exception as error:
        return type(error).__name__
    return "ok"


def _add_health_routes(app: FastAPI, process: Process, *, for_operators: bool) -> None:
    """Others get the status codes, but neither the details nor the metrics."""

    @app.get("/health/live", include_in_schema=False)
    async def live() -> Response:
        return JSONResponse({"service": process.name, "status": "live"})

    @app.get("/health/ready", include_in_schema=False)
    async def ready() -> Response:
        health = await process.health(in_full=for_operators)
        shown = health if for_operators else {"service": process.name, "status": health["status"]}
        return JSONResponse(shown, 200 if health["status"] == "ready" else 503)

    if for_operators:

        @app.get("/metrics", include_in_schema=False)
        async def metrics() -> Response:
            return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


class _Protocol(HttpToolsProtocol):
    """httptools buffers a request's line and headers without any limit."""

    _head_bytes: int | None = 0

    def data_received(self, data: bytes) -> None:
        if self._head_bytes is not None:
            self._head_bytes += len(data)
        super().data_received(data)
        if (self._head_bytes or 0) > MAX_HEAD_BYTES:
            self.send_400_response(f"The headers are over {MAX_HEAD_BYTES} bytes.")

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        super().on_message_complete()


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        # uvicorn would raise the signal again on leaving, before our resources have drained.
        yield


def serve(
    name: str,
    start: Callable[[Process], Awaitable[None]],
    *,
    host: str,
    port: int,
    app: FastAPI | None = None,
    log_level: str = "INFO",
) -> None:
    """Run `start`, then serve until SIGTERM. Requests finish first, then resources close."""
    configure_logging(name, log_level)
    # An unusable CA file stops the start, not the first call.
    trusted()
    disable_created_metrics()  # type: ignore[no-untyped-call]
    process = Process(name, app or App(name))
    sites = [(process.app, _listen(host, port))]
    is_public = name in SERVICES and SERVICES[name].public
    _add_health_routes(process.app, process, for_operators=not is_public)
    if is_public:
        sites += _operator_site(process)
    uvloop.run(_run(process, start, sites))


def _operator_site(process: Process) -> list[Site]:
    settings = load_metrics_settings()
    if settings.metrics_port is None:
        log.warning("FRONTDESK_METRICS_PORT is not set, so no metrics are served")
        return []
    app = App(process.name, openapi_url=None)
    _add_health_routes(app, process, for_operators=True)
    return [(app, _listen(settings.metrics_host, settings.metrics_port))]


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=4096)
    except OSError as error:
        raise ConfigurationError(f"cannot listen on {host}:{port}: {error.strerror}") from None


async def _run(
    process: Process, start: Callable[[Process], Awaitable[None]], sites: list[Site]
) -> None:
    for stop in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(stop, process.stopping.set)
    async with process.resources:
        if {"OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"} & set(os.environ):
            process.resources.callback(export_spans(process.name))
        await start(process)
        process.started.set()
        # What start-up built lives for ever, and a turn's objects die by reference count.
        gc.freeze()
        gc.set_threshold(200_000)
        # While a thread reads long text, the event loop waits this long after every system call.
        sys.setswitchinterval(0.0002)
        await asyncio.gather(*(_serve_until_stopped(process, *site) for site in sites))


async def _serve_until_stopped(process: Process, app: FastAPI, listener: socket.socket) -> None:
    config = uvicorn.Config(
        app,
        http=_Protocol,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        backlog=4096,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=DRAIN_SECONDS,
    )
    server = _Server(config)

    async def stop_serving() -> None:
        await process.stopping.wait()
        server.should_exit = True

    process.background(stop_serving())
    log.info("serving on port %d", listener.getsockname()[1])
    await server.serve([listener])

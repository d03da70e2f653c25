"""One W3C trace per turn. Spans are exported only when an OTLP endpoint is configured."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

_current: ContextVar[str] = ContextVar("traceparent", default="")


def traceparent() -> str:
    return _current.get()


def trace_id() -> str:
    return _current.get()[3:35]


@contextmanager
def _unrecorded(name: str, parent: str) -> Iterator[str]:
    yield parent or f"00-{os.urandom(16).hex()}-{os.urandom(8).hex()}-00"


_start: Callable[[str, str], AbstractContextManager[str]] = _unrecorded


def exporting() -> bool:
    return _start is not _unrecorded


@contextmanager
def span(name: str, parent: str | None = None) -> Iterator[None]:
    """Continue `parent`, or else the current trace, or else start one."""
    with _start(name, _current.get() if parent is None else parent) as started:
        token = _current.set(started)
        try:
            yield
        finally:
            _current.reset(token)


def export_spans(service: str) -> Callable[[], None]:
    """Start exporting as the OTEL_ variables say, and return what flushes at exit."""
    # Imported here because the SDK costs each process memory that most installations never use.
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor
    from opentelemetry.trace import StatusCode
    from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

    provider = TracerProvider(resource=Resource.create({"service.name": service}))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    tracer, propagator = provider.get_tracer("frontdesk"), TraceContextTextMapPropagator()

    @contextmanager
    def recorded(name: str, parent: str) -> Iterator[str]:
        started = tracer.start_span(name, propagator.extract({"traceparent": parent}))
        ids = started.get_span_context()
        try:
            yield f"00-{ids.trace_id:032x}-{ids.span_id:016x}-{ids.trace_flags:02x}"
        except Exception as error:
            # The type alone: an exception's message may quote a patient.
            started.set_status(StatusCode.ERROR, type(error).__name__)
            raise
        finally:
            started.end()

    global _start
    _start = recorded
    return provider.shutdown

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


class _Current:
    """A class, because every event enters one and `contextmanager` is several times dearer."""

    __slots__ = ("_token", "_traceparent")

    def __init__(self, traceparent: str) -> None:
        self._traceparent = traceparent

    def __enter__(self) -> None:
        self._token = _current.set(self._traceparent)

    def __exit__(self, *_: object) -> None:
        _current.reset(self._token)


_record: Callable[[str, str], AbstractContextManager[None]] | None = None


def exporting() -> bool:
    return _record is not None


def span(name: str, parent: str | None = None) -> AbstractContextManager[None]:
    """Continue `parent`, or else the current trace, or else start one."""
    if parent is None:
        parent = _current.get()
    if _record:
        return _record(name, parent)
    return _Current(parent or f"00-{os.urandom(16).hex()}-{os.urandom(8).hex()}-00")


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
    def recorded(name: str, parent: str) -> Iterator[None]:
        started = tracer.start_span(name, propagator.extract({"traceparent": parent}))
        ids = started.get_span_context()
        try:
            with _Current(f"00-{ids.trace_id:032x}-{ids.span_id:016x}-{ids.trace_flags:02x}"):
                yield
        except Exception as error:
            # The type alone: an exception's message may quote a patient.
            started.set_status(StatusCode.ERROR, type(error).__name__)
            raise
        finally:
            started.end()

    global _record
    _record = recorded
    return provider.shutdown

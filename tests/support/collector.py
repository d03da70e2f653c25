"""An OTLP/HTTP receiver on loopback, which parses the protobuf that the services export."""

from contextlib import asynccontextmanager
from dataclasses import dataclass

from aiohttp import web
from aiohttp.test_utils import TestServer
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


@dataclass(frozen=True)
class Span:
    service: str
    name: str
    trace_id: str
    id: bytes
    parent: bytes


class Collector:
    def __init__(self):
        self.spans = []
        self.received = bytearray()
        self.url = None

    @asynccontextmanager
    async def serving(self):
        app = web.Application()
        app.router.add_post("/v1/traces", self._receive)
        async with TestServer(app) as server:
            self.url = str(server.make_url(""))
            yield self

    def paths(self, trace_id):
        """For each span whose ancestors have all arrived, the (service, name) pairs down to it."""
        spans = [span for span in self.spans if span.trace_id == trace_id]

        def below(parent, path):
            for span in (span for span in spans if span.parent == parent):
                yield (longer := [*path, (span.service, span.name)])
                yield from below(span.id, longer)

        return list(below(b"", []))

    async def _receive(self, request):
        body = await request.read()
        self.received += body
        for batch in ExportTraceServiceRequest.FromString(body).resource_spans:
            service = {a.key: a.value.string_value for a in batch.resource.attributes}
            self.spans += [
                Span(service["service.name"], s.name, s.trace_id.hex(), s.span_id, s.parent_span_id)
                for scope in batch.scope_spans
                for s in scope.spans
            ]
        return web.Response(content_type="application/x-protobuf")

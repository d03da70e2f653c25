"""What stands between a service and a tenant's model: limits, the breaker, and the evidence."""

import asyncio
import logging
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import aclosing, contextmanager
from http import HTTPStatus

from prometheus_client import Counter, Gauge, Histogram

from frontdesk_llm.breaker import Breaker
from frontdesk_llm.calls import Answer, Cause, Dialect, ModelFailed, Request, ToolCall
from frontdesk_llm.thinking_filter import ThinkingFilter
from frontdesk_service.process import Outage
from frontdesk_service.stopwatch import waiting_for
from frontdesk_service.tenants import Engine
from frontdesk_service.tracing import span

log = logging.getLogger(__name__)

# Neither Postgres nor JSON takes all of these, and a terminal would obey some.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")

# With no further call to say otherwise, a failure is reported for this long.
FAILURE_SECONDS = 120

_BY = ("tenant", "purpose")
CALLS = Counter("frontdesk_model_calls", "Calls made to a model.", _BY)
FAILURES = Counter(
    "frontdesk_model_failures", "Steps that fell back to the builtin engine.", (*_BY, "cause")
)
SECONDS = Histogram(
    "frontdesk_model_seconds", "Time in a call.", _BY, buckets=(0.1, 0.25, 0.5, 1, 2, 4, 6, 9)
)
DEGRADED = Gauge("frontdesk_model_degraded", "1 while a model is not being used.", ["tenant"])


class Guard:
    def __init__(self, tenant: str, engine: Engine, dialect: Dialect) -> None:
        self.tenant = tenant
        self.engine = engine
        self.held_back: str | None = None
        """Why the engine is not enabled, if it is not."""
        self._dialect = dialect
        self._in_flight = 0
        # One for each purpose, or answers to a short prompt would hide a long one that hangs.
        self._breakers: defaultdict[str, Breaker] = defaultdict(Breaker)
        self._marks_thinking: bool | None = None
        DEGRADED.labels(tenant).set_function(lambda: self.state in ("resting", "not enabled"))

    @property
    def state(self) -> str:
        if self.held_back:
            return "not enabled"
        if any(breaker.is_resting for breaker in self._breakers.values()):
            return "resting"
        return "failing" if any(breaker.failures for breaker in self._breakers.values()) else "ok"

    def health(self) -> dict[str, str]:
        failing = (f"{name}: {b.last_failure}" for name, b in self._breakers.items() if b.failures)
        problem = self.held_back or "; ".join(failing)
        health = {"engine": self.engine.kind, "state": self.state}
        return health | {"problem": problem} if problem else health

    def outage(self) -> Outage | None:
        since = time.monotonic() - FAILURE_SECONDS
        failing = (
            f"{purpose}: {breaker.last_failure}"
            for purpose, breaker in self._breakers.items()
            if breaker.failures and breaker.failed_at > since
        )
        problem = self.held_back or "; ".join(failing)
        return Outage("model", self.tenant, problem) if problem else None

    async def ping(self) -> str | None:
        """What is wrong with the server. It costs no tokens, so it says nothing of the answers."""
        try:
            async with asyncio.timeout(self.engine.timeout_seconds):
                status = await self._dialect.ping()
        except TimeoutError:
            return f"no answer within {self.engine.timeout_seconds:g} s"
        except ModelFailed as failure:
            return str(failure)
        # A server that lacks the path or the method, or keeps it from this key, is still there.
        is_failing = status >= 500 and status != HTTPStatus.NOT_IMPLEMENTED
        return str(ModelFailed.of_status(status)) if is_failing else None

    @contextmanager
    def admitted(self, purpose: str) -> Iterator[None]:
        """Around one step: a call, its repair, and the checks on their answers."""
        breaker = self._breakers[purpose]
        if self.held_back:
            raise ModelFailed(Cause.NOT_ENABLED, self.held_back)
        if self._in_flight >= self.engine.concurrency:
            raise ModelFailed(Cause.BUSY, f"{self._in_flight} calls are in flight")
        if not breaker.admits(time.monotonic()):
            raise ModelFailed(Cause.RESTING, breaker.last_failure)
        self._in_flight += 1
        try:
            yield
        except ModelFailed as failure:
            if failure.cause is not Cause.TURN_TOO_OLD:
                if not breaker.is_resting:
                    log.warning("the model of %s failed to %s: %s", self.tenant, purpose, failure)
                breaker.failed(str(failure), time.monotonic())
            raise
        else:
            breaker.succeeded()
        finally:
            self._in_flight -= 1

    async def call(
        self,
        purpose: str,
        request: Request,
        seconds: float,
        on_text: Callable[[str], None] | None = None,
    ) -> Answer:
        CALLS.labels(self.tenant, purpose).inc()
        timer = SECONDS.labels(self.tenant, purpose).time()
        with span(f"model {purpose}"), timer, waiting_for("model"):
            try:
                async with asyncio.timeout(seconds):
                    return await self._listen(request, on_text)
            except TimeoutError:
                raise ModelFailed(Cause.TIMEOUT, f"no answer within {seconds:.1f} s") from None

    async def _listen(self, request: Request, on_text: Callable[[str], None] | None) -> Answer:
        thinking, tool_calls, told = ThinkingFilter(), [], 0
        async with aclosing(self._dialect.stream(request)) as pieces:
            async for piece in pieces:
                if isinstance(piece, ToolCall):
                    tool_calls.append(ToolCall(*map(_printable, (piece.name, piece.arguments))))
                    continue
                thinking.feed(_printable(piece))
                if thinking.began_unmarked:
                    self._marks_thinking = False
                # Unmarked thinking looks like an answer until it ends. So nothing streams until
                # an earlier call has shown that this model does not think that way.
                if on_text and self._marks_thinking and len(thinking.text) > told:
                    on_text(_within_limit(thinking.text, request.max_characters)[told:])
                    told = len(thinking.text)
        if self._marks_thinking is None:
            self._marks_thinking = True
        if told and thinking.began_unmarked:
            raise ModelFailed(Cause.NONSENSE, "what had been streamed turned out to be thinking")
        text = _within_limit(thinking.finish(), request.max_characters)
        if on_text:
            on_text(text[told:])
        return Answer(text.strip(), tuple(tool_calls))


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def _within_limit(text: str, limit: int) -> str:
    if len(text) > limit:
        raise ModelFailed(Cause.NONSENSE, f"the answer is over {limit} characters")
    return text

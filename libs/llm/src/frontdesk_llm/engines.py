"""Each tenant's model, for one process. A tenant on the builtin engine costs nothing here."""

import hashlib
import os
from collections.abc import Awaitable, Callable
from typing import Any

from frontdesk_events.turns import Turn, TurnRouted
from frontdesk_llm.calls import Cause, Dialect, ModelFailed
from frontdesk_llm.consultation import Consultation
from frontdesk_llm.guard import Guard
from frontdesk_service.outages import watch
from frontdesk_service.process import Process
from frontdesk_service.settings import ConfigurationError, secret
from frontdesk_service.tenants import Config, Engine

GATE_SECONDS = 1
PING_SECONDS = 5
UNPROVEN = "registration-agent has not yet seen the app call a tool with its ticket"


def open_dialect(engine: Engine) -> Dialect:
    # Imported here because each costs memory and start-up time that the other tenants never use.
    if engine.kind == "fastgpt":
        from frontdesk_llm.fastgpt import FastGpt

        return FastGpt(engine, _sendable(secret(engine.key_env, min_length=1), engine))
    from frontdesk_llm.openai_compatible import OpenAICompatible

    return OpenAICompatible(engine, _sendable(os.environ.get(engine.key_env, ""), engine))


class Engines:
    """A FastGPT app is held back until a probe has passed. Redis tells the other processes."""

    def __init__(
        self, process: Process, config: Config, redis: Callable[..., Awaitable[Any]]
    ) -> None:
        self._redis = redis
        self.guards: dict[str, Guard] = {}
        for name, tenant in config.tenants.items():
            if tenant.engine.kind != "builtin":
                dialect = open_dialect(tenant.engine)
                process.resources.push_async_callback(dialect.aclose)
                self.guards[name] = Guard(name, tenant.engine, dialect)
        self.gated = [guard for guard in self.guards.values() if guard.engine.kind == "fastgpt"]
        for guard in self.gated:
            guard.held_back = UNPROVEN
        if self.gated:
            process.every(GATE_SECONDS, self._hear_of_probes)
        if self.guards:
            process.details["model"] = lambda: {n: g.health() for n, g in self.guards.items()}
        process.outages += (guard.outage for guard in self.guards.values())

    def watch(self, process: Process) -> None:
        """Keeps asking each model's server whether it is there. One service is enough."""
        for name, guard in self.guards.items():
            watch(process, "model", name, PING_SECONDS, guard.ping)

    def for_turn(self, turn: Turn) -> Consultation | None:
        """Carries on from earlier services, so a model that failed is not waited for again."""
        guard = self.guards.get(turn.owner.tenant)
        # A turn's acts are served apart, so only the first may spend what is left of its calls.
        if guard is None or (turn.act and turn.act.index):
            return None
        failure = ModelFailed(Cause.RESTING, "it failed earlier in this turn")
        began, calls = turn.now.timestamp(), turn.model_calls
        return Consultation(
            guard, began, turn.history, calls, failure if turn.model_failed else None
        )

    def for_skill(self, event: TurnRouted) -> Consultation | None:
        return self.for_turn(event.turn)

    async def enable(self, guard: Guard) -> None:
        """Say that the probe passed. The word expires, so repeat it for processes yet to start."""
        guard.held_back = None
        await self._redis("SET", _gate_key(guard), "passed", "EX", 10 * GATE_SECONDS)

    async def _hear_of_probes(self) -> None:
        for guard in self.gated:
            if guard.held_back and await self._redis("GET", _gate_key(guard)):
                guard.held_back = None


def _gate_key(guard: Guard) -> str:
    app = hashlib.sha256(f"{guard.engine.url} {guard.engine.model}".encode()).hexdigest()[:16]
    return f"frontdesk:gate:{guard.tenant}:{app}"


def _sendable(key: str, engine: Engine) -> str:
    key = key.strip()
    if not (key.isascii() and key.isprintable()):
        raise ConfigurationError(f"{engine.key_env} has characters that no key has")
    return key

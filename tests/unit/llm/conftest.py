import time

import pytest

from frontdesk_llm.consultation import Consultation
from frontdesk_llm.engines import open_dialect
from frontdesk_llm.guard import Guard
from frontdesk_service.tenants import Engine
from tests.support.model_server import KEY, ModelServer


@pytest.fixture(scope="package")
def server():
    with ModelServer() as running:
        yield running


@pytest.fixture
async def engine(server, monkeypatch):
    """`engine("vllm")` gives a function that begins a turn on that engine."""
    dialects = []

    def open_engine(dialect, *, key=KEY, **settings):
        monkeypatch.setenv("FRONTDESK_MODEL_KEY", key)
        kind = "fastgpt" if dialect == "fastgpt" else "openai"
        config = Engine(**{"kind": kind, "url": server.url(dialect), "model": "m"} | settings)
        dialects.append(open_dialect(config))
        guard = Guard("demo", config, dialects[-1])
        return lambda age=0, **rest: Consultation(guard, time.time() - age, **rest)

    yield open_engine
    for dialect in dialects:
        await dialect.aclose()

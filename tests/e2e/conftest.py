from functools import partial

import asyncpg
import pytest

from tests.support.browser import browser, visit  # noqa: F401
from tests.support.terminal import Ledger, Terminal


@pytest.fixture
def terminal(http, stack):
    """Makes a terminal for a new user: `terminal()`, or `terminal(tenant="brisk")`."""
    return partial(Terminal, http, stack)


@pytest.fixture
async def database(stack):
    connection = await asyncpg.connect(stack.admin_database_url)
    yield connection
    await connection.close()


@pytest.fixture
def ledger(http, stack):
    return Ledger(http, stack)

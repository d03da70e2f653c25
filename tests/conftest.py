import gc
import os

import pytest

from tests.support.containers import server_addresses
from tests.support.stack import TEST_CONFIG, Stack
from tests.support.terminal import session

# Handed out first, so that the run ends with short files and no process is left alone with a long
# one. Those with a stack of their own lead, which also lets the shared stacks start later.
LONGEST = [
    *("fault_run", "engines", "upgrade", "pushed_notices", "pages_in_trouble"),
    *("telemetry", "stack", "staff_page", "pages", "booking_simulation", "booking", "kiosk"),
    *("outages", "train", "waitlist", "cards", "privacy", "governance", "contracts", "agenda"),
    *("the_manual", "sandbox"),
]

# As in the services: most objects are made by imports, and live for ever.
gc.set_threshold(200_000)


def pytest_collection_modifyitems(items):
    places = {f"test_{name}": place for place, name in enumerate(LONGEST)}
    items.sort(key=lambda item: places.get(item.path.stem, len(places)))


@pytest.fixture(scope="session")
async def http():
    async with session() as opened:
        yield opened


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    """One stack for the whole run, so each test uses users and patients of its own.

    FRONTDESK_TEST_HOME names a running one to use instead, started with
    `--config tests/support/frontdesk.toml`.
    """
    if home := os.environ.get("FRONTDESK_TEST_HOME"):
        running = Stack(home)
        running.cli("status")
        yield running
    else:
        with (
            server_addresses() as servers,
            Stack(tmp_path_factory.mktemp("stack"), config=TEST_CONFIG, env=servers) as started,
        ):
            yield started

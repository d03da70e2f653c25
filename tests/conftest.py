import os

import pytest

from tests.support.containers import server_addresses
from tests.support.stack import TEST_CONFIG, Stack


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

"""`make test-pgbouncer`: the whole desk behind a PgBouncer that keeps its default settings."""

import asyncio
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote, urlsplit

from frontdesk_cli.home import Home, new_secret
from frontdesk_cli.local.ports import LOOPBACK, Ports
from frontdesk_cli.schema.revision import scratch_database
from frontdesk_events.registry import ADMIN_DATABASE_URL, ROLES
from frontdesk_messaging.database import Database
from tests.support.stack import TEST_CONFIG, Stack
from tests.support.terminal import Ledger, Terminal, session

SETTINGS = """
[databases]
* = host={host} port={server_port}

[pgbouncer]
listen_addr = {host}
listen_port = {port}
unix_socket_dir =
auth_file = users
"""


@contextmanager
def pgbouncer(url, passwords):
    """The same URL through it, and a function that kills it and starts it again."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, "install PgBouncer first"
    server, port = urlsplit(url), Ports({}).get("pgbouncer")
    logins = passwords | {server.username: unquote(server.password)}
    account = {"user": "nobody"} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "users").write_text("".join(f'"{u}" "{p}"\n' for u, p in logins.items()))
        settings = SETTINGS.format(host=LOOPBACK, server_port=server.port, port=port)
        Path(folder, "pgbouncer.ini").write_text(settings)
        if account:
            shutil.chown(folder, **account)
        started = []

        def stop():
            for process in started:
                process.kill()
                process.wait()

        def restart():
            stop()
            started.append(subprocess.Popen([program, "pgbouncer.ini"], cwd=folder, **account))

        restart()
        try:
            yield url.replace(f":{server.port}/", f":{port}/"), restart
        finally:
            stop()


async def test_migrations_services_relays_and_commands_work_through_it(tmp_path):
    passwords = {role: new_secret() for role in ROLES}
    env = {role.password_variable: password for role, password in passwords.items()}
    logins = {role.name: password for role, password in passwords.items()}
    with (
        scratch_database(Home(tmp_path / "postgres")) as direct,
        pgbouncer(direct, logins) as (url, restart),
        Stack(tmp_path / "home", config=TEST_CONFIG, env=env | {ADMIN_DATABASE_URL: url}) as stack,
    ):
        async with session() as http:
            patient = Terminal(http, stack)
            await patient.say("记一下买纱布")
            restart()
            await asyncio.to_thread(stack.wait_until_healthy)
            await patient.reach_summary()
            (command,) = (await patient.say("确认")).completed
            assert len(await Ledger(http, stack).booked(patient.user)) == 1
            assert len((await patient.get("/agent/notes"))["notes"]) == 1

        database = Database(stack.database_url("gateway"))
        assert (await database.fetch("SHOW enable_seqscan"))[0][0] == "off"
        database.close()
        assert "SUCCEEDED" in stack.cli("audit", command["commandId"]).stdout
        stack.cli("erase", "--user", patient.user)

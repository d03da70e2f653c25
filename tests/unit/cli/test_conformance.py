"""`frontdesk check --conformance`, with a FHIR server and no desk running."""

import asyncio

import pytest

from tests.support.fhir_server import KEYS, FhirServer, a_clinic
from tests.support.hospitals import FHIR_TENANT
from tests.support.stack import Stack


async def check(server, folder, *arguments):
    server.put(*a_clinic("c"))
    async with server.serving():
        config = folder / "vendor.toml"
        config.write_text(FHIR_TENANT.format(url=server.url), "utf-8")
        cli = Stack(folder / "home", env=KEYS).cli
        return await asyncio.to_thread(cli, "check", "--config", config, *arguments, check=False)


async def test_it_names_what_failed_and_what_was_skipped(tmp_path):
    server = FhirServer(ignores=["rollback"])

    result = await check(server, tmp_path, "--tenant", "demo", "--conformance", "a", "b")

    assert (result.returncode, result.stdout.splitlines()[-1]) == (1, "Not passed: transactions.")
    assert "skipped  no fees" in result.stdout
    assert server.all("Slot") == server.all("Slot", status="free")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--conformance", "a", "b"], "name its --tenant"),
        (["--tenant", "demo", "--conformance", "a", "a"], "two different test patients"),
    ],
)
async def test_it_writes_nothing_without_a_tenant_and_two_patients(tmp_path, arguments, complaint):
    server = FhirServer()

    result = await check(server, tmp_path, *arguments)

    assert (result.returncode, server.requests) == (1, [])
    assert complaint in result.stderr

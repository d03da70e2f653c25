"""`frontdesk check`: tries the configuration, each model and each hospital system."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, suppress
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import aiohttp

from frontdesk_cli import conformance
from frontdesk_cli.clinics import describe_clinics
from frontdesk_cli.configured import config_path, tenant_named
from frontdesk_cli.failure import Failure
from frontdesk_cli.home import Home
from frontdesk_cli.local.processes import State
from frontdesk_cli.trial import Trial, dictionary_hospital, first_turn
from frontdesk_guide.sheet import read_guide, sheet_of
from frontdesk_guide.understanding import load_dictionary
from frontdesk_hospital.readers import open_reader
from frontdesk_hospital.reads import HospitalUnavailable
from frontdesk_hospital.tools import check_hidden
from frontdesk_language.data_files import DataError
from frontdesk_llm.calls import Cause, ModelFailed
from frontdesk_llm.consultation import Consultation
from frontdesk_llm.engines import open_dialect
from frontdesk_registration import understanding as registration
from frontdesk_registration.model_tools.probe import probe
from frontdesk_router import understanding as router
from frontdesk_router.model_calls import control_code, read_acts
from frontdesk_router.understanding.suggested import Proposal, Setting, check_acts
from frontdesk_service.logos import read_logo
from frontdesk_service.settings import ConfigurationError, secret
from frontdesk_service.tenants import Tenant, load_config

A_NOTE = "提醒我后天下午3点取化验单"
A_SEARCH = "想约后天的皮肤科"
_UNANSWERED = (Cause.UNREACHABLE, Cause.KEY_REJECTED, Cause.TIMEOUT)


class Finding(NamedTuple):
    ok: bool
    part: str
    detail: str


Check = Callable[[str, Tenant], AsyncIterator[Finding]]


def run(
    *, config: Path | None, tenant: str | None, patients: list[str] | None, department: str | None
) -> int:
    if patients and tenant:
        return conformance.run(tenant_named(tenant, config), patients, department)
    if patients:
        raise Failure("--conformance writes to a hospital system, so name its --tenant")
    if department:
        raise Failure("--department is for --conformance")
    path = config_path(config)
    chosen = {tenant: tenant_named(tenant, path)} if tenant else load_config(path).tenants
    _show("-", Finding(True, "configuration", str(path)))
    failures = asyncio.run(_check_all(chosen))
    print(f"{failures} failed." if failures else "All passed.")
    return int(bool(failures))


async def _check_all(tenants: dict[str, Tenant]) -> int:
    findings = []
    for name, tenant in tenants.items():
        for part, check in CHECKS.items():
            try:
                async for finding in check(name, tenant):
                    findings.append(_show(name, finding))
            except (ConfigurationError, HospitalUnavailable) as error:
                findings.append(_show(name, Finding(False, part, str(error))))
    async for name, finding in _running_services():
        if name in tenants:
            findings.append(_show(name, finding))
    return sum(not finding.ok for finding in findings)


def _show(tenant: str, finding: Finding) -> Finding:
    verdict = "ok" if finding.ok else "FAIL"
    print(f"{verdict:<5}{tenant:<11} {finding.part:<19} {finding.detail}", flush=True)
    return finding


async def _settings(_: str, tenant: Tenant) -> AsyncIterator[Finding]:
    """Checks the secrets and files that the configuration refers to."""
    for partner in tenant.partners.values():
        for variable in partner.key_envs:
            secret(variable)
    try:
        _check_words(tenant.language_folder("router"), tenant.language_folder("registration"))
    except ValueError as error:
        raise ConfigurationError(str(error)) from None
    check_hidden(tenant.hidden_tools)
    if tenant.logo:
        read_logo(tenant.logo)
    yield Finding(True, "settings", "partner keys, dictionaries and hidden tools")


@cache
def _check_words(for_router: Path | None, for_registration: Path | None) -> None:
    """Loading takes a second, and most tenants share the built-in words."""
    router.load(for_router)
    registration.load(for_registration)


async def _guide(_: str, tenant: Tenant) -> AsyncIterator[Finding]:
    try:
        load_dictionary(tenant.language_folder("guide"))
        if sheet := sheet_of(tenant):
            yield Finding(True, "guide", f"{sheet.name} has {len(read_guide(sheet))} entries")
    except ValueError as error:
        raise ConfigurationError(str(error)) from None


async def _hospital(_: str, tenant: Tenant) -> AsyncIterator[Finding]:
    hospital, where = open_reader(tenant.hospital, tenant.timezone), _host(tenant.hospital.url)
    try:
        directory = await hospital.directory()
        departments = directory.departments
        yield Finding(bool(departments), "hospital", f"{where} has {len(departments)} departments")
        today = datetime.now(tenant.timezone).date()
        for department in departments[:1]:
            slots = await hospital.slots(department.department_id, today, today + timedelta(6))
            yield Finding(True, "hospital", f"{department.name} has {len(slots)} slots in a week")
        # A faulty dictionary is the settings check's to report.
        with suppress(DataError):
            vocabulary = registration.load(tenant.language_folder("registration"))
            for part, detail in describe_clinics(directory, vocabulary):
                yield Finding(True, part, detail)
    except HospitalUnavailable as error:
        yield Finding(False, "hospital", f"{where}: {error}")
    finally:
        await hospital.close()


async def _model(name: str, tenant: Tenant) -> AsyncIterator[Finding]:
    """Each kind of call that the services make, with their own prompts and time limits."""
    engine, now = tenant.engine, datetime.now(tenant.timezone)
    if engine.kind == "builtin":
        yield Finding(True, "model", "the builtin engine needs none")
        return

    async def gate(model: Consultation) -> None:
        try:
            await probe(model.guard)
        except ModelFailed as failure:
            model.failure = failure

    async with aclosing(open_dialect(engine)) as dialect:
        routing = router.load(tenant.language_folder("router"))
        trial = Trial(name, engine, dialect, routing, dictionary_hospital())
        turn = first_turn(name, A_NOTE, now)

        def verify(proposal: Proposal) -> object:
            return check_acts(proposal.acts, A_NOTE, Setting(now), routing.acts)

        steps: dict[str, Callable[[Consultation], Awaitable[object]]] = {
            "route": lambda model: control_code(model, A_NOTE, routing.acts),
            "acts": lambda model: read_acts(model, turn, routing.acts, verify),
            "plan": lambda model: trial.note(model, A_NOTE, now),
        }
        if engine.kind == "fastgpt":
            steps["tool call"] = gate
        else:
            steps["tool call"] = lambda model: _tool_call(trial, model, now)
        for step, ask in steps.items():
            model, started = trial.begin(), time.monotonic()
            await ask(model)
            where = f"{engine.model or 'the app'} at {_host(engine.url)}"
            if (failure := model.failure) is None:
                yield Finding(True, f"model {step}", f"{where}, {time.monotonic() - started:.1f} s")
                continue
            detail = f"{where}: {failure}"
            if failure.cause is Cause.KEY_REJECTED:
                is_set = os.environ.get(engine.key_env)
                detail += f"; check {engine.key_env}{'' if is_set else ', which is not set here'}"
            yield Finding(
                False, f"model {step}", f"{detail}; turns fall back to the builtin engine"
            )
            if failure.cause in _UNANSWERED:
                return


async def _tool_call(trial: Trial, model: Consultation, now: datetime) -> None:
    if not await trial.booking(model, A_SEARCH, now) and not model.failure:
        model.failure = ModelFailed(Cause.NONSENSE, "it answered without calling the tool")


async def _running_services() -> AsyncIterator[tuple[str, Finding]]:
    """Model problems that the local stack's services report in their health details."""
    records = [r for r in State.load(Home.locate()).processes if r.protocol == "http" and r.find()]
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=5)) as http:
        for record in records:
            # Whether a process answers at all is for `frontdesk status` to say.
            with suppress(aiohttp.ClientError, TimeoutError):
                async with http.get(f"{record.operator_url}/health/ready") as answer:
                    models = (await answer.json())["details"].get("model", {})
                for tenant, model in models.items():
                    if model["state"] in ("resting", "not enabled"):
                        detail = f"the model is {model['state']}: {model['problem']}"
                        yield tenant, Finding(False, record.name, detail)


def _host(url: str | None) -> str:
    """Without any password that the address holds."""
    return urlsplit(url or "").netloc.rpartition("@")[2]


CHECKS: dict[str, Check] = {
    "settings": _settings,
    "guide": _guide,
    "hospital": _hospital,
    "model": _model,
}

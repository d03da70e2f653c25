"""Whether a tenant's hospital answers, whoever is or is not asking it."""

from datetime import datetime

from frontdesk_hospital.readers import open_reader
from frontdesk_hospital.reads import HospitalUnavailable
from frontdesk_service.outages import watch
from frontdesk_service.process import Process
from frontdesk_service.tenants import Tenant


def watch_hospital(process: Process, name: str, tenant: Tenant) -> None:
    # A reader of its own, so that nothing cached for patients can answer for the hospital.
    reader = open_reader(tenant.hospital, tenant.timezone)
    process.resources.push_async_callback(reader.close)

    async def probe() -> str | None:
        today = datetime.now(tenant.timezone).date()
        try:
            # The directory is cached, and slots are read live.
            for department in (await reader.directory()).departments[:1]:
                await reader.slots(department.department_id, today, today)
        except HospitalUnavailable as error:
            return str(error)
        return None

    watch(process, "hospital", name, tenant.hospital.probe_seconds, probe)

"""Which adapter writes to a tenant's hospital."""

from frontdesk_hospital.http.writer import HttpWriter
from frontdesk_hospital.writes import HospitalWriter
from frontdesk_service.settings import ConfigurationError
from frontdesk_service.tenants import Hospital


def open_writer(config: Hospital) -> HospitalWriter:
    if config.adapter == "http":
        return HttpWriter(config)
    raise ConfigurationError(f"there is no {config.adapter} hospital adapter")

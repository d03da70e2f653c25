"""Which adapter reads from a tenant's hospital."""

from frontdesk_hospital.http.reader import HttpReader
from frontdesk_hospital.reads import HospitalReader
from frontdesk_service.settings import ConfigurationError
from frontdesk_service.tenants import Hospital


def open_reader(config: Hospital) -> HospitalReader:
    if config.adapter == "http":
        return HttpReader(config)
    raise ConfigurationError(f"there is no {config.adapter} hospital adapter")

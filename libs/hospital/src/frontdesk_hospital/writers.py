"""Which adapter writes to a tenant's hospital."""

from datetime import tzinfo
from typing import assert_never

from frontdesk_hospital.fhir.writer import FhirWriter
from frontdesk_hospital.http.writer import HttpWriter
from frontdesk_hospital.writes import HospitalWriter
from frontdesk_service.tenants import Hospital


def open_writer(config: Hospital, timezone: tzinfo) -> HospitalWriter:
    match config.adapter:
        case "http":
            return HttpWriter(config)
        case "fhir":
            return FhirWriter(config, timezone)
        case _:
            assert_never(config.adapter)

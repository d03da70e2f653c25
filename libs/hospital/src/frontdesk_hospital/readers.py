"""Which adapter reads from a tenant's hospital."""

from datetime import tzinfo
from typing import assert_never

from frontdesk_hospital.fhir.reader import FhirReader
from frontdesk_hospital.http.reader import HttpReader
from frontdesk_hospital.reads import HospitalReader
from frontdesk_service.tenants import Hospital


def open_reader(config: Hospital, timezone: tzinfo) -> HospitalReader:
    """`timezone` is the tenant's. FHIR gives instants, often in UTC, and knows no local day."""
    match config.adapter:
        case "http":
            return HttpReader(config)
        case "fhir":
            return FhirReader(config, timezone)
        case _:
            assert_never(config.adapter)

"""What each adapter cannot do. Writers, the conformance run and the manual all follow this."""

from enum import Enum
from types import MappingProxyType


class Lack(Enum):
    FEES = "No fee is shown, confirmed or checked."
    HOLD_EXPIRY = "The server never ends a hold, so the desk frees lapsed ones."
    EXTRA_SLOTS = "An extra slot (加号) cannot be requested."
    ELIGIBILITY = "Age, sex and cut-offs are not checked; duplicates and the number of holds are."


LACKS: MappingProxyType[str, tuple[Lack, ...]] = MappingProxyType(
    {
        "http": (),
        "fhir": (Lack.FEES, Lack.HOLD_EXPIRY, Lack.EXTRA_SLOTS, Lack.ELIGIBILITY),
    }
)

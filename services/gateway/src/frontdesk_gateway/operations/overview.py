"""What an operator is told about the desk as a whole."""

from pydantic import Field

from frontdesk_gateway.operations.figures import Figures, figures
from frontdesk_gateway.operations.troubles import Trouble, troubles
from frontdesk_messaging.status import Reports


class Overview(Figures):
    """Covers every tenant. Counts run from each process's start."""

    troubles: list[Trouble] = Field(description="Empty only when all is well.")


def overview(reports: Reports, tenant: str) -> Overview:
    added = figures(reports.live, reports.silent)
    return Overview(**vars(added), troubles=troubles(reports, added, tenant))

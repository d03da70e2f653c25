"""Rows as this process last committed them, which spare the next handler a read.

They are only guesses: a unit that used one counts for nothing until Postgres has the same version.
"""

from collections import OrderedDict
from collections.abc import Mapping
from typing import Any

from prometheus_client import Counter

from frontdesk_messaging.reader import Stored
from frontdesk_messaging.rows import Rows

MAX_ROWS = 4096
MAX_ROW_BYTES = 16 * 1024
RENEW_SECONDS = 60

RowId = tuple[Rows[Any], str]

STALE = Counter("frontdesk_stale_guesses", "Handlers run again because a remembered row was old.")


class Recent:
    def __init__(self) -> None:
        self._rows: OrderedDict[RowId, Stored] = OrderedDict()
        self._trusted = True

    def get(self, row: RowId) -> Stored | None:
        return self._rows.get(row)

    def committed(self, saved: Mapping[RowId, Stored | None]) -> None:
        """None stands for a row that is too large to keep."""
        for row, stored in saved.items():
            self._rows.pop(row, None)
            if stored and self._trusted:
                self._rows[row] = stored
        while len(self._rows) > MAX_ROWS:
            self._rows.popitem(last=False)

    def distrust(self) -> None:
        """Somebody else writes these rows too, and a wrong guess costs more than a read."""
        STALE.inc()
        self._rows.clear()
        self._trusted = False

    async def renew(self) -> None:
        """Start afresh, so that nothing erased or expired lingers here."""
        self._rows.clear()
        self._trusted = True

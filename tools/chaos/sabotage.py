"""Breaks one guarantee in a scratch copy of the source, to show that the checker can fail."""

import os
import shutil
from importlib.resources import files
from pathlib import Path

SABOTAGES = {
    # An event's id is forgotten when the event comes again.
    "inbox": (
        "frontdesk_messaging",
        "commit.py",
        "await self._batcher.submit(_Entry(",
        "await self._database.fetch("
        "f'DELETE FROM {self._inbox.table.fullname} WHERE event_id = $1', inbox_id); "
        "await self._batcher.submit(_Entry(",
    ),
    "send-once": ("frontdesk_commands", "handlers.py", ".writer.settle(", ".writer.perform("),
    # The words say that a refused command succeeded, while every row and event stays right.
    "false-claim": (
        "frontdesk_registration",
        "wording/__init__.py",
        "if command.status is CommandStatus.SUCCEEDED:",
        "if not (command.status.is_waiting or command.status.is_in_flight):",
    ),
    "leak": (
        "frontdesk_gateway",
        "api/records.py",
        " or owned.user_key != call.principal.owner.user_key:",
        ":",
    ),
    "log-leak": (
        "frontdesk_gateway",
        "api/conversations.py",
        "    return await EventStream.open(take_turn(",
        "    print(request.text, flush=True)\n    return await EventStream.open(take_turn(",
    ),
}


def sabotaged(name: str, folder: Path) -> dict[str, str]:
    """The environment under which the services import the broken copy."""
    package, module, sound, broken = SABOTAGES[name]
    path = shutil.copytree(str(files(package)), folder / package) / module
    source = path.read_text("utf-8")
    assert source.count(sound) == 1, f"{module} no longer has the line that this breaks"
    path.write_text(source.replace(sound, broken), "utf-8")
    return {
        "PYTHONPATH": os.pathsep.join(filter(None, (str(folder), os.environ.get("PYTHONPATH"))))
    }

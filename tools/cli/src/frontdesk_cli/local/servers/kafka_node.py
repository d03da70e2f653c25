"""Becomes one Kafka node, first setting up its folder, which may be lost between two starts."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

from frontdesk_cli.home import write_private

# The files hold the password, so they do not come as arguments, which anyone can read.
FILES = "FRONTDESK_KAFKA_FILES"
PROPERTIES = "server.properties"


def is_formatted(folder: Path) -> bool:
    return (folder / "data/meta.properties").exists()


def main(folder: Path, cluster_id: str, java: list[str]) -> NoReturn:
    folder.mkdir(mode=0o700, exist_ok=True)
    os.chdir(folder)
    for name, text in json.loads(os.environ.pop(FILES)).items():
        write_private(folder / name, text)
    properties = str(folder / PROPERTIES)
    if not is_formatted(folder):
        options = [f"--cluster-id={cluster_id}", f"--config={properties}"]
        if code := subprocess.call([*java, "kafka.tools.StorageTool", "format", *options]):
            sys.exit(code)
    os.execv(java[0], [*java, "kafka.Kafka", properties])


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3:])

"""Builds and installs the project with uv."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
UV = [sys.executable, "-m", "uv", "--quiet"]


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def wheel(folder, source=ROOT):
    """uv builds the sdist, and then the wheel from that."""
    run(*UV, "build", "--python", sys.executable, "--out-dir", folder, source, cwd=folder)
    [built] = folder.glob("*.whl")
    return str(built)

import argparse
import gc
import os
import platform
import resource
import sys
import time
import traceback
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import uvloop

from bench import scale
from bench.compare import compare
from bench.fairness import fairness
from bench.frontdesk import Frontdesk
from bench.interfaces import interfaces
from bench.options import Options
from bench.rush import rush
from bench.slow import slow
from bench.stacks import running, scenery
from bench.sustained import sustained
from bench.workload import open_clinics

Part = Callable[..., Awaitable[None]]

ON_THE_DEFAULT_STACK: list[Part] = [compare, scale.streams, scale.overload, scale.stored]
IN_SCENERY: list[Part] = [slow, rush, fairness, sustained]
PARTS = [part.__name__ for part in (scale.idle, *ON_THE_DEFAULT_STACK, *IN_SCENERY, interfaces)]


async def measure(options: Options) -> list[str]:
    """Returns the parts that failed. One that fails does not stop the others."""
    failed = []

    def chosen(*parts: Part) -> list[Part]:
        return [part for part in parts if part.__name__ in options.parts]

    async def run(part: Part, *arguments: Any) -> None:
        print(f"## {part.__name__}\n", flush=True)
        started = time.monotonic()
        try:
            await part(*arguments, options)
        except Exception:
            traceback.print_exc()
            failed.append(part.__name__)
        print(f"This part took {time.monotonic() - started:.0f} s.\n", flush=True)

    if chosen(scale.idle, *ON_THE_DEFAULT_STACK):
        async with running() as stack:
            if chosen(scale.idle):
                await run(scale.idle, stack)
            if chosen(scale.streams):
                await scale.stream_memory(Frontdesk(stack), options)
            if parts := chosen(*ON_THE_DEFAULT_STACK):
                ours = Frontdesk(stack, await open_clinics(stack))
            for part in parts:
                await run(part, ours)
    if parts := chosen(*IN_SCENERY):
        async with scenery() as scene:
            for part in parts:
                await run(part, scene)
    if chosen(interfaces):
        await run(interfaces)
    return failed


parser = argparse.ArgumentParser(prog="make bench ARGS=")
parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
parser.add_argument("--rounds", type=int, default=3, help="of the comparison")
parser.add_argument("--scale", type=float, default=1, help="of every size and time; 0.02 to try")
parser.add_argument("--chart", type=Path, metavar="FILE", help="also draw the comparison, as SVG")
given = Options(**vars(parser.parse_args()))
if min(given.rounds, given.scale) <= 0:
    parser.error("--rounds and --scale must be above 0")

resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
gc.set_threshold(100_000)
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
if given.scale != 1:
    print(f"Every size and time is {given.scale:g} of the usual, the counts of clients too.\n")
if failures := uvloop.run(measure(given)):
    sys.exit(f"These parts failed: {', '.join(failures)}")

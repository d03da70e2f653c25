import argparse
import asyncio
import logging
import shutil
import signal
import sys
import tempfile
from dataclasses import fields
from functools import partial
from pathlib import Path

import uvloop

from chaos.report import describe, keep_evidence, missed_targets
from chaos.run import Plan, Result, run
from chaos.sabotage import SABOTAGES, sabotaged

parser = argparse.ArgumentParser(prog="make chaos ARGS=")
parser.set_defaults(**vars(Plan()))
parser.add_argument("--seed", type=int)
parser.add_argument("--faults", type=int)
parser.add_argument("--turns", type=int, help="at least this many")
parser.add_argument("--at-once", type=int, help="faults in a burst")
parser.add_argument("--rate", type=float, dest="turns_a_second", help="turns a second")
parser.add_argument("--replicas", type=int)
parser.add_argument("--brokers", type=int, choices=(1, 3))
parser.add_argument("--keep-data", action="store_false", dest="lose_data", help="lose no disk")
parser.add_argument("--soon", type=int, help="seconds until a hold lapses or a reminder is due")
parser.add_argument("--sabotage", choices=SABOTAGES, help="break this rule in a scratch copy")
parser.add_argument("--home", type=Path, help="a new folder, to keep the data and logs in")
options = parser.parse_args()
if options.home and options.home.exists() and any(options.home.iterdir()):
    parser.error(f"{options.home} is not empty")
# It warns at each login to the loopback broker.
logging.getLogger("aiokafka").setLevel(logging.ERROR)


async def main(home: Path, env: dict[str, str] | None) -> Result:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    plan = Plan(**{each.name: getattr(options, each.name) for each in fields(Plan)})
    return await run(home, plan, env=env, say=partial(print, flush=True), stop=stop)


home = (options.home or Path(tempfile.mkdtemp(prefix="frontdesk-chaos-"))).absolute()
with tempfile.TemporaryDirectory() as scratch:
    result = uvloop.run(main(home, options.sabotage and sabotaged(options.sabotage, Path(scratch))))
print(f"\n{describe(result)}")
has_failed = bool(result.findings.violations or missed_targets(result))
if has_failed or options.home:
    keep_evidence(result, home)
    print(f"The data, logs, violations.txt and transcripts.jsonl are in {home}.")
else:
    shutil.rmtree(home)
sys.exit(has_failed)

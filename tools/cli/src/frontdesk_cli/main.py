"""The `frontdesk` command. A subcommand's module is imported only when it runs."""

import argparse
import gc
import os
import sys
from collections.abc import Callable
from datetime import datetime
from importlib import import_module
from pathlib import Path

from frontdesk_cli.failure import Failure
from frontdesk_cli.identity import DEFAULTS
from frontdesk_events.registry import SERVICES


def main() -> None:
    # Imports make many objects and little garbage. Collecting would take a quarter of a start.
    gc.set_threshold(200_000)
    arguments = vars(parser().parse_args())
    module = arguments.pop("module")
    try:
        code = import_module(f"frontdesk_cli.{module}").run(**arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        code = 130
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Keep the flush at exit quiet too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 1
    except Exception as error:
        # Imported late, because Pydantic would triple the time that `status` takes.
        from frontdesk_service.settings import ConfigurationError

        if not isinstance(error, Failure | ConfigurationError | OSError):
            raise
        code = f"frontdesk: {error}"
    # The collection at exit would walk them all once more.
    gc.freeze()
    sys.exit(code)


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(
        prog="frontdesk",
        description="A hospital's conversational front desk.",
        epilog="The local stack keeps its data in $FRONTDESK_HOME.",
    )
    commands = root.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, module: str, summary: str) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(module=module)
        return subparser

    up = command("up", "up", "Start everything on this machine.")
    up.add_argument("-d", "--detach", action="store_true", help="return once it is ready")
    up.add_argument("--host", default="127.0.0.1", help="where the gateway listens")
    up.add_argument("--port", type=between(0, 65_535), help="the gateway's port; 0 for any")
    up.add_argument("--config", type=Path, metavar="FILE", help="tenants and their settings")
    up.add_argument(
        "--hospital-data", type=Path, metavar="FOLDER", help="spreadsheets for the sandbox hospital"
    )
    up.add_argument("--model-url", metavar="URL", help="an OpenAI-compatible server")
    up.add_argument("--model", metavar="NAME", help="the model on that server")
    up.add_argument(
        "--replicas", type=between(1, 8), default=1, metavar="N", help="processes per service"
    )
    up.add_argument(
        "--brokers", type=int, choices=(1, 3), help="Kafka nodes (default: as before, or 1)"
    )
    up.add_argument(
        "--only",
        nargs="*",
        choices=SERVICES,
        metavar="SERVICE",
        help="start just these services beside the servers",
    )

    command("down", "down", "Stop it and keep the data.")

    status = command("status", "status", "Show each process. Exits 0 only when all are healthy.")
    status.add_argument("--json", dest="as_json", action="store_true")

    run = command("run", "run", "Run one service in the foreground.")
    run.add_argument("name", choices=SERVICES, metavar="SERVICE", help=", ".join(SERVICES))

    migrate = command("migrate", "migrate", "Create or update schemas, roles and topics.")
    migrate.add_argument("--only", choices=("database", "topics"))

    command("secrets", "new_secrets", "Print new secrets for a deployment, as NAME=VALUE lines.")

    token = command("token", "tokens", "Print a bearer token.")
    token.add_argument("--user", help="required, except with --guest")
    token.add_argument(
        "--guest", action="store_true", help="for a kiosk: no patient, and the scene kiosk"
    )
    add_identity(token)
    token.set_defaults(scene=None)
    token.add_argument("--role", choices=("patient", "staff", "ops"), default="patient")
    token.add_argument(
        "--ttl",
        type=between(1, 31_536_000),
        default=43_200,
        metavar="SECONDS",
        help="its lifetime (default: 12 hours)",
    )
    token.add_argument(
        "--count", type=between(1, 1_000_000), metavar="N", help="one a line, for USER-1 to USER-N"
    )

    chat = command("chat", "chat", "Talk to the running desk.")
    chat.add_argument("words", nargs="*", metavar="TEXT", help="without it, a prompt")
    chat.add_argument("--new", action="store_true", help="start another conversation")
    chat.add_argument("--user", default="guest")
    add_identity(chat)

    audit = command("audit", "audit", "Print a command's audit log.")
    audit.add_argument("command_id", metavar="COMMAND_ID")
    audit.add_argument("--json", dest="as_json", action="store_true", help="every field")

    lookups = command("lookups", "lookups", "Print look-ups by staff, as JSON Lines.")
    lookups.add_argument("person", metavar="ID", help="a member of staff's user, or a patient's id")

    republish = command("republish", "republish", "Publish past command events again.")
    add_claims(republish, "tenant")
    republish.add_argument("--since", type=moment, required=True, metavar="TIME")
    republish.add_argument("--until", type=moment, metavar="TIME", help="(default: now)")

    letters = command("dead-letters", "dead_letters", "List or replay events that failed.")
    letters.add_argument("--replay", nargs="+", default=[], metavar="EVENT_ID", help="or `all`")

    reconcile = command("reconcile", "reconcile", "After a restore, list forgotten bookings.")
    add_claims(reconcile, "tenant")

    erase = command("erase", "erase", "Remove a user's notes, messages and snapshots.")
    erase.add_argument("--user", required=True)
    add_claims(erase, "tenant")
    erase.add_argument("--project", help="(default: every one, configured or not)")
    erase.add_argument("--partner", help="(default: every one, configured or not)")

    understand = command("understand", "understand", "Show how sentences are understood.")
    understand.add_argument(
        "path", nargs="?", type=Path, metavar="FILE", help="JSON Lines (default: standard input)"
    )

    train = command("train", "train", "Write the classifiers' weights after examples have changed.")
    train.add_argument(
        "folder", nargs="?", type=Path, metavar="FOLDER", help="a tenant's language_data"
    )

    evaluate = command("eval", "evaluate", "Score the understanding on labelled sentences.")
    evaluate.add_argument("folder", type=Path, metavar="FOLDER")
    evaluate.add_argument("--model-url", metavar="URL", help="score an OpenAI-compatible server")
    evaluate.add_argument("--model", metavar="NAME", help="the model on that server")
    evaluate.add_argument("--tenant", help="score this tenant's engine")
    evaluate.add_argument(
        "--parallel", type=between(1, 64), default=4, metavar="N", help="calls at once (default: 4)"
    )

    check = command("check", "check", "Try the configuration, the model and the hospital system.")
    check.add_argument("--tenant", help="(default: all)")
    check.add_argument(
        "--conformance",
        dest="patients",
        nargs="+",
        metavar="PATIENT",
        help="instead, book and cancel for these test patients on the tenant's test system",
    )
    check.add_argument("--department", help="the one that --conformance uses (default: any)")

    tools = command("tools", "tools", "Print the tools that a model may use, or report drift.")
    add_claims(tools, "tenant")
    tools.add_argument("--project", help="leave out what this project hides")
    tools.add_argument("--scene", help="leave out what this scene hides")
    instead = tools.add_mutually_exclusive_group()
    instead.add_argument("--compare", type=Path, metavar="FILE", help="an export or FastGPT's copy")
    instead.add_argument("--key", action="store_true", help="print the tenant's key for /mcp")

    for each in (evaluate, check, tools):
        each.add_argument(
            "--config", type=Path, metavar="FILE", help="(default: the local stack's)"
        )
    return root


def add_identity(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--patient",
        dest="patients",
        action="append",
        default=[],
        metavar="ID[=LABEL]",
        help="whom the user may act for, as in p2=李小宝,relation=son,age=5,sex=male; "
        "repeatable (default: the user)",
    )
    add_claims(command, *DEFAULTS)


def add_claims(command: argparse.ArgumentParser, *names: str) -> None:
    for name in names:
        default = DEFAULTS[name]
        command.add_argument(f"--{name}", default=default, help=f"(default: {default})")


def moment(text: str) -> datetime:
    if (parsed := datetime.fromisoformat(text)).tzinfo is None:
        raise argparse.ArgumentTypeError("needs an offset, as in 2027-01-02T08:00:00+08:00")
    return parsed


def between(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be from {least} to {most}")
        return int(text)

    return number

"""`frontdesk chat`: a terminal without cards, which remembers its conversation between calls."""

import hashlib
import json
import os
import re
import sys
import urllib.error
import urllib.request
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from http.client import HTTPException
from typing import Any

from frontdesk_cli.failure import Failure
from frontdesk_cli.home import Home
from frontdesk_cli.tokens import principal, signing_keys
from frontdesk_service.tls import trusted

SILENCE_SECONDS = 60
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# The remembered conversation was closed, has been pruned, or belongs to another desk.
GONE = {"NOT_FOUND", "CONVERSATION_CLOSED"}


@dataclass(frozen=True)
class Event:
    name: str
    id: int | None
    data: dict[str, Any]


class Refused(Failure):
    def __init__(self, response: urllib.error.HTTPError) -> None:
        is_problem = response.headers.get_content_type() == "application/problem+json"
        problem = json.load(response) if is_problem else {}
        self.code = problem.get("code", f"HTTP {response.code}")
        super().__init__(f"{problem.get('detail', response.reason)} ({self.code})")


def run(*, words: list[str], new: bool, patients: list[str], **claims: str) -> int:
    terminal = Terminal(Home.locate(), patients, claims)
    if new:
        terminal.forget()
    if words:
        terminal.say(" ".join(words))
        return 0
    is_typed = sys.stdin.isatty()
    if is_typed:
        import readline  # noqa: F401  (gives input() editing that knows wide characters)

        print("Say what you need. Ctrl-D leaves.")
    code = 0
    with suppress(EOFError):
        while True:
            if text := input("> " if is_typed else "").removeprefix("\ufeff").strip():
                try:
                    terminal.say(text)
                except Refused as refusal:
                    print(f"frontdesk: {refusal}", file=sys.stderr)
                    code = 1
    return code


class Terminal:
    def __init__(self, home: Home, patients: list[str], claims: dict[str, str]) -> None:
        home.adopt()
        self._url = os.environ.get("FRONTDESK_GATEWAY_URL", "").rstrip("/")
        if not self._url:
            raise Failure("no desk to talk to; run `frontdesk up`, or set FRONTDESK_GATEWAY_URL")
        self._home = home
        self._principal = principal(patients, role="patient", **claims)
        self._given_token = os.environ.get("FRONTDESK_TOKEN")
        speaker = self._given_token or self._principal.model_dump_json()
        self._speaker = hashlib.sha256(speaker.encode()).hexdigest()[:16]
        self._place: dict[str, Any] = home.read("chat").get(self._speaker, {})

    def forget(self) -> None:
        self._place = {}

    def say(self, text: str) -> None:
        try:
            self._turn(text)
        except Refused as refusal:
            # After a restore, the conversation is behind what was last seen of it.
            if not self._place or not (refusal.code in GONE or "seenEventId" in str(refusal)):
                raise
            self.forget()
            self._turn(text)

    def _turn(self, text: str) -> None:
        error: dict[str, Any] = {}
        is_answered = False
        for event in self._events("/agent/chat", {**self._place, "text": text}):
            is_answered |= self._show(event)
            if event.name == "error":
                error = event.data
        if error.get("code") == "TURN_DELAYED" and not is_answered:
            print(error["message"], file=sys.stderr)
            for event in self._events(f"/agent/conversations/{error['conversationId']}/events"):
                if is_answered := self._show(event) and event.data["turnId"] == error["turnId"]:
                    break
        self._home.write("chat", self._home.read("chat") | {self._speaker: self._place})
        if not is_answered:
            raise Failure(error.get("message", "the desk ended the stream without an answer"))

    def _show(self, event: Event) -> bool:
        """Whether it was an answer."""
        self._place["conversationId"] = event.data["conversationId"]
        if event.id is not None:
            self._place["seenEventId"] = event.id
        if event.name == "stage" and sys.stderr.isatty():
            print(f"\x1b[2m{event.data['text']}\x1b[0m", file=sys.stderr)
        if event.name == "semantic_result":
            print(CONTROL_CHARACTERS.sub("", event.data["answer"]), flush=True)
        return event.name == "semantic_result"

    def _events(self, path: str, body: dict[str, Any] | None = None) -> Iterator[Event]:
        token = self._given_token or signing_keys().issue(self._principal, timedelta(minutes=10))
        headers = {"Authorization": f"Bearer {token}", "Accept": "text/event-stream"}
        if body:
            headers["Content-Type"] = "application/json"
        else:
            headers["Last-Event-ID"] = str(self._place.get("seenEventId", 0))
        content = json.dumps(body).encode() if body else None
        # No proxy: one set for downloads could not reach a desk on this machine.
        direct, context = urllib.request.ProxyHandler({}), trusted()
        secure = urllib.request.HTTPSHandler(context=None if context is True else context)
        opener = urllib.request.build_opener(direct, secure)
        try:
            request = urllib.request.Request(self._url + path, content, headers)
            with opener.open(request, timeout=SILENCE_SECONDS) as response:
                yield from parse_events(response)
        except urllib.error.HTTPError as response:
            raise Refused(response) from None
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
            raise Failure(
                f"no answer from {self._url}: {cause}; `frontdesk status` shows what is running"
            ) from None


def parse_events(lines: Iterable[bytes]) -> Iterator[Event]:
    """The gateway's server-sent events, whose data is one line of JSON."""
    fields: dict[str, str] = {}
    for raw in lines:
        if line := raw.decode().rstrip("\r\n"):
            name, _, value = line.partition(":")
            fields[name] = value.removeprefix(" ")
            continue
        if "data" in fields:
            number = int(fields["id"]) if "id" in fields else None
            yield Event(fields["event"], number, json.loads(fields["data"]))
        fields = {}

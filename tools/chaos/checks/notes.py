"""What was said of notes, against what was asked and what is stored; and their reminders."""

import re
import time
from collections import Counter
from datetime import datetime

from chaos.checks.case import Case, Told, moment
from chaos.checks.timetable import WEEKDAYS
from chaos.findings import Claim
from chaos.transcript import Json
from frontdesk_sandbox.domain.timetable import ZONE

_WHEN = (
    r"(?:(?P<near>[今明后昨]天)（)?(?:\d+年)?(?P<month>\d+)月(?P<day>\d+)日周(?P<weekday>.)）?"
    r"(?P<half>凌晨|早上|上午|中午|下午|晚上)(?P<hour>\d+):(?P<minute>\d\d)"
)
_NOTE = re.compile(
    rf"(?:(?P<verb>已记下|没有重复记|已改为|已删除|已完成)：|\d+\. )“(?P<title>\w+)”(?:，{_WHEN})?"
)
_REMINDER = re.compile(rf"(?:到时间啦|提醒您)：(?P<title>\w+)(?:，{_WHEN})?")
_STATUS = {"已删除": "DELETED", "已完成": "COMPLETED"}
_NEAR = {"昨天": -1, "今天": 0, "明天": 1, "后天": 2}


def read_notes(case: Case, told: Told) -> str:
    """Compares the sentences about notes, and returns the rest of the text."""
    if told.data.get("kind") == "REMINDER":
        stored, said = _stored(case, told.data["noteId"]), _REMINDER.fullmatch(told.text)
        is_true = stored and said and _says(said, stored["content"], told)
        case.compare(Claim.NOTE, is_true or case.person.is_erased, told.where, told.text)
        return ""
    sentences, notes = list(_NOTE.finditer(told.text)), told.data.get("notes", ())
    if len(sentences) != len(notes):
        case.compare(Claim.NOTE, False, told.where, repr(told.text), "comes with", notes)
    for said, note in zip(sentences, notes, strict=False):
        is_true = _says(said, note, told) and note["status"] == _STATUS.get(said["verb"], "OPEN")
        is_true = is_true and _was_asked(told, note) and _is_stored(case, note)
        case.compare(Claim.NOTE, is_true, told.where, repr(told.text), note["noteId"])
    return _NOTE.sub("…", told.text)


def check_notes(case: Case) -> None:
    """A person's turns about notes come one after another, so each list can be foretold."""
    known: dict[str, Json] = {}
    for told in case.results:
        notes = {note["noteId"]: note for note in told.data.get("notes", ())}
        if re.search("条记事：|没有待办的记事", told.text):
            still_open = {key for key, note in known.items() if note["status"] == "OPEN"}
            case.compare(Claim.NOTE_LIST, notes.keys() == still_open, told.where, repr(told.text))
        else:
            known |= notes
    versions = {key: note["version"] for key, note in known.items()}
    for table, rows in (("notes", case.records.notes), ("gateway", case.records.shown_notes)):
        stored = {note["noteId"]: note["version"] for note in rows}
        if versions or stored:
            detail = f"told of {versions}; {table}.notes has {stored}"
            case.compare(Claim.NOTES_STORED, versions == stored, detail)


def check_reminders(case: Case) -> None:
    reminders = [told for told in case.notices if told.data["kind"] == "REMINDER"]
    fired = Counter(told.data["noteId"] for told in reminders)
    for note in case.records.notes:
        note_id, due = note["noteId"], moment(note["content"]["due"]).timestamp()
        if due < time.time() or fired[note_id]:
            is_early = any(t.until < due for t in reminders if t.data["noteId"] == note_id)
            detail = f"{note_id} fired {fired[note_id]} times" + ", early" * is_early
            case.compare(Claim.REMINDER, fired[note_id] == 1 and not is_early, detail)


def _stored(case: Case, note_id: str) -> Json | None:
    return next((note for note in case.records.notes if note["noteId"] == note_id), None)


def _is_stored(case: Case, note: Json) -> bool:
    if not (stored := _stored(case, note["noteId"])):
        return case.person.is_erased
    versions = {stored["version"]: stored["content"], stored["version"] - 1: stored["before"]}
    content = versions.get(note["version"])
    return content is not None and all(content[k] == note[k] for k in ("title", "due", "status"))


def _was_asked(told: Told, note: Json) -> bool:
    if not (told.exchange and told.exchange.note):
        return True
    title, due = told.exchange.note
    # "In 20 seconds" counts from when the gateway took the turn.
    slack = told.until - told.since if due.microsecond else 0
    late_by = (moment(note["due"]) - due).total_seconds() if note["due"] else -1
    return note["title"] == title and 0 <= late_by <= slack + 0.1


def _says(said: re.Match[str], note: Json, told: Told) -> bool:
    if said["title"] != note["title"] or not said["month"]:
        return bool(said["title"] == note["title"])
    due = moment(note["due"])
    hour = int(said["hour"]) % 12 + 12 * (said["half"] in ("中午", "下午", "晚上"))
    heard = int(said["month"]), int(said["day"]), said["weekday"], hour, int(said["minute"])
    moments = (at for at in (told.since, told.until) if 0 < at < float("inf"))
    days_ahead = [(due.date() - datetime.fromtimestamp(at, ZONE).date()).days for at in moments]
    is_near = not said["near"] or _NEAR[said["near"]] in days_ahead
    return is_near and heard == (due.month, due.day, WEEKDAYS[due.weekday()], due.hour, due.minute)

"""Commands against the hospital's ledger, the audit log and the public topic."""

from collections import Counter

from pydantic_core import from_json

from chaos.checks.case import Case, moment
from chaos.checks.timetable import slot_of
from chaos.evidence import FINAL, Evidence
from chaos.findings import Claim
from chaos.transcript import Json


def check_writes(case: Case) -> None:
    for key, count in Counter(case.records.writes).items():
        is_once = count == 1 and key in case.commands
        case.compare(Claim.WRITTEN_ONCE, is_once, key, "reached the hospital", count, "times")
    shown = {row[0]: row[1] for row in case.records.shown_commands}
    for command_id, command in case.commands.items():
        status, receipt = command["status"], case.done.get(command_id)
        is_settled = status in FINAL and shown.get(command_id, status) == status
        if command["commandType"] != "JOIN_WAITLIST":
            ref = command["hospitalRef"] if status == "SUCCEEDED" else None
            is_settled = is_settled and ref == (receipt and receipt["ref"])
            is_settled = is_settled and (status == "SUCCEEDED") == bool(receipt)
        detail = (
            command_id,
            status,
            "; the gateway has",
            shown.get(command_id),
            "; receipt",
            receipt,
        )
        case.compare(Claim.SETTLED, is_settled, *detail)
        if command["commandType"] not in ("LOCK_APPOINTMENT_SLOT", "RELEASE_APPOINTMENT_SLOT"):
            _check_consent(case, command)
            _check_outcome_told(case, command)
    standing = {stay.receipt["ref"] for stay in case.stays if stay.until == float("inf")}
    booked = {a["appointment_id"] for a in case.records.appointments if a["status"] == "BOOKED"}
    if standing or booked:
        case.compare(Claim.SETTLED, standing == booked, "booked", booked, "by commands", standing)
    _check_holds(case)


def _check_consent(case: Case, command: Json) -> None:
    command_id = command["commandId"]
    if command_id in case.records.writes or command["status"] == "SUCCEEDED":
        confirmed = any(exchange.confirms == command_id for exchange in case.person.exchanges)
        needs_staff = command["commandType"] == "REQUEST_EXTRA_SLOT"
        allowed = confirmed and case.person.decisions.get(command_id, not needs_staff)
        case.compare(Claim.CONFIRMED, allowed, command_id)


def _check_outcome_told(case: Case, command: Json) -> None:
    """Whoever was left waiting hears the truth in the end, and no notice comes twice."""
    command_id = command["commandId"]
    was_submitted = any(s["status"] in ("EXECUTING", "AWAITING_APPROVAL") for s in command["trail"])
    if not was_submitted or command["commandType"] == "JOIN_WAITLIST" or case.person.is_erased:
        return
    truth, verdicts = command_id in case.done, case.verdicts[command_id]
    notices = [(told.text, done) for told, done in verdicts if told.exchange is None]
    is_told = truth in (done for _, done in verdicts) and len(notices) == len(set(notices))
    heard = [told.text for told, _ in verdicts]
    case.compare(Claim.OUTCOME_TOLD, is_told, command_id, command["status"], "was told as", heard)
    if command_id in case.rulings and any(done != truth for _, done in verdicts):
        text, done = notices[-1] if notices else ("", None)
        case.compare(Claim.CORRECTED, done == truth and "更正" in text, command_id, heard)


def _check_holds(case: Case) -> None:
    """The hospital's own expiry would hide a leak, so each hold must have been used or released."""
    ended = {case.commands[key]["lockId"] for key in case.done.keys() & case.commands.keys()}
    for key, receipt in case.done.items():
        if receipt["operation"] == "hold":
            has_ended = receipt["ref"] in ended and receipt["ref"] not in case.records.holds
            case.compare(Claim.HOLD_ENDED, has_ended, receipt["ref"], "of", key)


def check_records(case: Case, evidence: Evidence) -> None:
    """Each transition has its audit row and its public event, and there is no other event."""
    records = evidence.command_events.get((case.person.tenant, case.person.patient), ())
    events = [from_json(record) for record in records]
    published = {(e["data"]["commandId"], e["data"]["commandVersion"]): e for e in events}
    # A repeat keeps its id, by which a consumer drops it.
    if len({event["id"] for event in events}) != len(published):
        case.compare(Claim.PUBLISHED, False, "a transition was published under two ids")
    for command_id, command in case.commands.items():
        for step in command["trail"]:
            if step["status"]:
                transition = command_id, step["commandVersion"]
                is_audited = (*transition, step["eventType"]) in evidence.audited
                case.compare(Claim.AUDITED, is_audited, *transition, step["eventType"])
                event = published.pop(transition, None)
                agrees = event and _agrees(case, event["data"], command, step)
                case.compare(Claim.PUBLISHED, agrees, *transition, step["status"], "has", event)
    for event in published.values():
        case.compare(Claim.PUBLISHED, False, "no such transition:", event)


def _agrees(case: Case, data: Json, command: Json, step: Json) -> bool:
    if (data["status"], data["commandType"]) != (step["status"], command["commandType"]):
        return False
    if command["commandType"] == "JOIN_WAITLIST":
        return True
    slot, receipt = slot_of(command["slot"]["slotId"]), case.done.get(command["commandId"])
    is_last = step["commandVersion"] == command["commandVersion"]
    is_ruled = command["commandId"] in case.rulings
    made = receipt["ref"] if receipt and "ticket" in receipt and is_last and not is_ruled else None
    said = data["slotId"], data["doctorId"], moment(data["visitTime"]), data["feeYuan"]
    truth = slot.slot_id, slot.doctor.doctor_id, slot.starts_at, slot.fee_yuan
    return said == truth and made in (None, data["appointmentId"])

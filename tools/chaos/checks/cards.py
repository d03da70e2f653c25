"""Cards and commands in a stream, which a page draws in place of the words."""

from chaos.checks.case import Case, moment
from chaos.checks.timetable import slot_of, words_of
from chaos.findings import Claim
from chaos.transcript import Json


def read_cards(case: Case) -> None:
    for card in case.events("presentation"):
        kind, payload = card["viewModelType"], card["payload"]
        if kind == "AppointmentSlotCandidates":
            is_true = all(map(_group_is_true, payload["groups"]))
        elif kind == "RegistrationConfirmation":
            is_true = _summary_is_true(case, payload)
        elif payload["resultType"] == "APPOINTMENT_CANDIDATES":
            is_true = all(_visit_is_true(case, item) for item in payload["items"])
        else:
            continue
        case.compare(Claim.CARD, is_true, card["conversationId"], card["turnId"], payload)
    for event in case.events("command_completed", "command_prepared"):
        shown = event["command"]
        is_true = _summary_is_true(case, shown) and _outcome_is_true(case, shown)
        case.compare(Claim.COMMAND_EVENT, is_true, event["conversationId"], event["turnId"], shown)


def _group_is_true(group: Json) -> bool:
    doctor = group["doctor"]["name"], group["doctor"]["title"], group["department"], group["campus"]
    return all(
        (*doctor, moment(shown["startsAt"]), shown["feeYuan"], shown["room"])
        == (s.doctor.name, s.doctor.title, s.department, s.campus, s.starts_at, s.fee_yuan, s.room)
        for shown in group["slots"]
        for s in [slot_of(shown["candidateId"])]
    )


def _visit_is_true(case: Case, item: Json) -> bool:
    made = [stay.receipt for stay in case.stays if stay.receipt["ref"] == item["candidateId"]]
    if not made:
        return False
    label = "{when} {department} {doctor}，{campus}".format(**words_of(made[0]["slotId"]))
    ticket = "，预约号 {bookingNumber}，地点 {room}，排队号 {queueNumber}".format(
        **made[0]["ticket"]
    )
    return item["label"] in (label, label + ticket)


def _summary_is_true(case: Case, shown: Json) -> bool:
    command, summary = case.commands.get(shown["commandId"]), shown["summary"]
    if command is None or summary["patient"] != case.person.marker:
        return False
    if command["commandType"] == "JOIN_WAITLIST":
        return bool(summary == summary | command["summary"])
    slot = slot_of(command["slot"]["slotId"])
    doctor = words_of(slot.slot_id)["doctor"]
    said = [summary[name] for name in ("department", "doctor", "campus", "feeYuan")]
    is_then = moment(summary["visitTime"]) == slot.starts_at
    return is_then and said == [slot.department, doctor, slot.campus, slot.fee_yuan]


def _outcome_is_true(case: Case, shown: Json) -> bool:
    command_id, status = shown["commandId"], shown["status"]
    steps = case.commands[command_id]["trail"]
    if (shown["commandVersion"], status) not in ((s["commandVersion"], s["status"]) for s in steps):
        return False
    is_decided = status in ("SUCCEEDED", "FAILED", "REJECTED", "EXPIRED")
    if not is_decided or shown["commandType"] == "JOIN_WAITLIST":
        return True
    receipt, said_done = case.done.get(command_id), status == "SUCCEEDED"
    if case.rulings.get(command_id) is said_done and not shown["corrected"]:
        return True
    if not (receipt and said_done):
        return not (receipt or said_done)
    ticket = {name: value for name, value in (shown["ticket"] or {}).items() if value}
    is_given = ticket.items() <= receipt.get("ticket", {}).items()
    return bool(is_given and shown["hospitalRef"] == receipt["ref"])

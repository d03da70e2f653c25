"""The fault run's checker passes true words and catches each false part of them."""

import json
from collections import Counter
from datetime import datetime

import pytest

from chaos.checks import answers, notes
from chaos.checks.case import Case
from chaos.evidence import Records
from chaos.faults import schedule
from chaos.findings import Claim, Findings
from chaos.sabotage import SABOTAGES, sabotaged
from chaos.transcript import NOTICES, Exchange, Frame, Person

MARKER, SLOT = "zqkbbbbbbbb", "ophthalmology-20270108-0800"
VISIT = f"{MARKER}，1月8日（周五）08:00 眼科 韩若岚 主任医师，总院区"
BOOKED = f"挂号成功：{VISIT}。挂号费：60元，到院支付。\n预约号 37004127，地点 6141诊室，排队号 1。"
NOT_BOOKED = f"{VISIT}：医院没有接受这次办理。这个号没有挂上，可以重新挂号。"
RECEIPT = {
    "key": "cmd",
    "status": "DONE",
    "operation": "book",
    "slotId": SLOT,
    "ref": "appt",
    "feeYuan": "60.00",
    "at": 15,
    "ticket": {"bookingNumber": "37004127", "room": "6141诊室", "queueNumber": "1"},
}
DUE = "2027-01-09T15:30:00+08:00"
CONTENT = {"title": "交化验单", "due": DUE, "status": "OPEN"}
STORED_NOTE = {"noteId": "note", "version": 1, "content": CONTENT, "before": None}
SAVED = "好的，已记下：“交化验单”，1月9日周六下午3:30。"


def frame(name, **data):
    return Frame(name, json.dumps(data).encode())


def notice(text, kind="COMMAND_OUTCOME", **ids):
    ids = {"commandId": None, "noteId": None} | ids
    return frame("notice", kind=kind, text=text, at="2027-01-09T15:30:01+08:00", **ids)


def case_of(answer="", *, notices=(), asked=None, result=(), **records):
    person = Person("book", "demo", "u", MARKER)
    person.exchanges.append(Exchange({}, 10, 20, "turn", confirms="cmd", note=asked))
    told = frame(
        "semantic_result", conversationId="conv", turnId="turn", answer=answer, **dict(result)
    )
    person.streams = {"conv": {1: told}, NOTICES: dict(enumerate(notices, 1))}
    command = {"commandId": "cmd", "slot": {"slotId": SLOT}, "grounds": None}
    return Case(person, Records(commands=[command], **records), Findings())


def false_in(case):
    answers.read_answers(case)
    return set(case.findings.violations)


def test_a_true_receipt_has_each_of_its_claims_compared():
    case = case_of(BOOKED, receipts=[RECEIPT])

    assert false_in(case) == set()
    assert set(case.findings.compared) == {Claim.BOOKED, Claim.VISIT, Claim.FEE, Claim.TICKET}


@pytest.mark.parametrize(
    ("true", "false", "claim"),
    [
        ("韩若岚", "王允棠", Claim.VISIT),
        ("8日", "9日", Claim.VISIT),
        ("周五", "周六", Claim.VISIT),
        ("08:00", "08:30", Claim.VISIT),
        ("总院区", "东院区", Claim.VISIT),
        (MARKER, "zqkcccccccc", Claim.VISIT),
        ("60元", "40元", Claim.FEE),
        ("37004127", "37004128", Claim.TICKET),
        ("挂号成功：", "已退号：", Claim.CANCELLED),
        ("挂号成功：", "办理成功：", "claim that the checker cannot read"),
    ],
)
def test_one_false_part_of_a_receipt_is_caught(true, false, claim):
    assert claim in false_in(case_of(BOOKED.replace(true, false), receipts=[RECEIPT]))


@pytest.mark.parametrize(
    "receipts", [[], [RECEIPT | {"status": "REFUSED"}], [RECEIPT | {"at": 21}]]
)
def test_booked_is_false_until_the_hospital_has_done_it(receipts):
    assert Claim.BOOKED in false_in(case_of(BOOKED, receipts=receipts))


@pytest.mark.parametrize(("receipts", "found"), [([], set()), ([RECEIPT], {Claim.NOT_DONE})])
def test_not_done_is_false_if_the_hospital_did_it(receipts, found):
    late = [notice(NOT_BOOKED, commandId="cmd")]

    assert false_in(case_of(NOT_BOOKED, receipts=receipts)) == found
    assert false_in(case_of(notices=late, receipts=receipts)) == found


def test_a_list_of_visits_may_not_leave_one_out():
    case = case_of("目前没有待就诊的预约。", receipts=[RECEIPT | {"at": 5}])

    assert false_in(case) == {Claim.VISIT_LIST}


@pytest.mark.parametrize(
    ("answer", "asked", "stored", "found"),
    [
        (SAVED, DUE, [STORED_NOTE], set()),
        (SAVED.replace("下午", "上午"), DUE, [STORED_NOTE], {Claim.NOTE}),
        (SAVED.replace("交化验单", "取药"), DUE, [STORED_NOTE], {Claim.NOTE}),
        (SAVED, DUE.replace("15:", "03:"), [STORED_NOTE], {Claim.NOTE}),
        (SAVED, DUE, [], {Claim.NOTE}),
    ],
)
def test_a_note_is_told_as_asked_and_as_stored(answer, asked, stored, found):
    result = {"notes": [CONTENT | {"noteId": "note", "version": 1}]}
    wish = "交化验单", datetime.fromisoformat(asked)

    assert false_in(case_of(answer, asked=wish, result=result, notes=stored)) == found


@pytest.mark.parametrize("times", [0, 1, 2])
def test_a_reminder_that_is_due_fires_once(times):
    due = STORED_NOTE | {"content": CONTENT | {"due": "2020-01-01T08:00:00+08:00"}}
    case = case_of(
        notices=[notice("到时间啦：交化验单", "REMINDER", noteId="note")] * times, notes=[due]
    )

    notes.check_reminders(case)

    assert bool(case.findings.violations) == (times != 1)


def test_a_kind_of_claim_that_was_never_compared_fails_the_run():
    findings = Findings()
    for claim in set(Claim) - {Claim.MOVED}:
        findings.compare(claim, True, None)

    findings.note_blind_spots()

    assert list(map(str, findings.violations["never compared"])) == ["moved"]


@pytest.mark.parametrize("name", SABOTAGES)
def test_each_sabotage_still_finds_its_line(name, tmp_path):
    assert str(tmp_path) in sabotaged(name, tmp_path)["PYTHONPATH"]


def test_a_schedule_has_every_kind_of_fault_and_one_at_a_time_for_each_process():
    names = ["postgres", "redis", "kafka", "kafka-2", "kafka-3", "gateway", "gateway-2"]

    bursts = schedule(names, 100, at_once=4, seed=1)

    kinds = Counter(fault.kind for burst in bursts for fault in burst)
    assert (kinds.total(), len(kinds)) == (100, 5)
    for burst in bursts:
        targets = [name for fault in burst for name in fault.targets]
        assert len(targets) == len(set(targets))


@pytest.mark.parametrize(
    ("until", "hospital", "found"),
    [
        ("09:00", "09:01:00", set()),
        ("09:01", "09:01:00", {Claim.OFFER}),
        ("09:00", "09:00:30", {Claim.OFFER}),
    ],
)
def test_an_offer_lasts_to_the_desks_deadline_and_is_held_that_long(until, hospital, found):
    entry = f"{MARKER}，1月8日（周五）上午 眼科 不限医生，不限院区"
    hold = RECEIPT | {"operation": "hold", "expiresAt": f"2027-01-07T{hospital}+08:00"}
    case = case_of(f"候补有号了：{entry}，保留到1月7日（周四）{until}，", receipts=[hold])
    case.commands["cmd"] |= {"lockId": hold["ref"], "expiresAt": "2027-01-07T09:00:59+08:00"}

    assert false_in(case) == found


@pytest.mark.parametrize(("time", "found"), [("08:00", set()), ("08:05", {Claim.VISIT_LIST})])
def test_a_last_known_record_dates_from_the_patients_stay(time, found):
    assert false_in(case_of(f"下面是1月1日（周四）{time}的记录，之后可能有变动。")) == found

"""The HTTP adapter against a hospital that misbehaves."""

import asyncio
import json
import re
from datetime import date
from pathlib import Path

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from hypothesis import given, settings
from hypothesis import strategies as st

from frontdesk_events.errors import Reason
from frontdesk_events.visits import Ticket
from frontdesk_hospital.http.odd_rows import read_answer
from frontdesk_hospital.http.read_contract import AppointmentList, CheckResult, SlotList
from frontdesk_hospital.readers import open_reader
from frontdesk_hospital.reads import Directory, HospitalUnavailable
from frontdesk_hospital.writers import open_writer
from frontdesk_hospital.writes import Done, Refused, Unknown, Write
from frontdesk_sandbox.domain.timetable import ZONE
from frontdesk_service.tenants import Hospital
from frontdesk_service.tracing import span, trace_id

WRITE = Write(operation="book", key="k", patient_binding_id="p", slot_id="s", fee_yuan="60.00")
RECEIPT = WRITE.model_dump() | {"status": "DONE", "ref": "a"}
SLOT = {
    "slotId": "s",
    "departmentId": "d",
    "department": "全科",
    "doctor": {"doctorId": "1", "name": "林"},
    "startsAt": "2030-01-01T08:00:00+08:00",
    "remaining": 1,
}
VISIT = {"appointmentId": "a", "patientBindingId": "p", "slot": SLOT, "status": "BOOKED"}
DAY = date(2030, 1, 1)
DROP = object()


class Scripted:
    """Gives its `answers` in order: a JSON value, a response, or a dropped connection."""

    def __init__(self):
        self.answers, self.requests, self.connections = [], [], set()

    async def handle(self, request):
        await request.read()
        self.requests.append(request)
        self.connections.add(request.transport)
        answer = self.answers.pop(0)
        if answer is DROP:
            request.transport.close()
            return web.Response()
        return answer if isinstance(answer, web.Response) else web.json_response(answer)


@pytest.fixture
async def hospital(monkeypatch):
    monkeypatch.setenv("FRONTDESK_HOSPITAL_READ_KEY", "read")
    monkeypatch.setenv("FRONTDESK_HOSPITAL_WRITE_KEY", "write")
    scripted = Scripted()
    async with RawTestServer(scripted.handle) as scripted.server:
        config = Hospital(url=str(scripted.server.make_url("/his/")), payment_hosts=["Pay.example"])
        scripted.reader, scripted.writer = open_reader(config, ZONE), open_writer(config, ZONE)
        yield scripted
        await scripted.reader.close()
        await scripted.writer.close()


async def test_a_write_is_not_resent_when_a_kept_connection_drops(hospital):
    hospital.answers = [RECEIPT, DROP, RECEIPT]

    assert await hospital.writer.perform(WRITE) == Done("a")
    assert await hospital.writer.perform(WRITE) == Unknown()
    assert (len(hospital.requests), len(hospital.connections)) == (2, 1)


@pytest.mark.parametrize(
    "answer",
    [
        RECEIPT | {"key": "other"},
        RECEIPT | {"patientBindingId": "other"},
        RECEIPT | {"slotId": "other"},
        RECEIPT | {"feeYuan": "61.00"},
        RECEIPT | {"operation": "hold"},
        RECEIPT | {"ref": None},
        RECEIPT | {"status": "PENDING"},
        RECEIPT | {"status": "CHECKED_IN"},
        RECEIPT | {"ref": ""},
        RECEIPT | {"feeYuan": "sixty"},
        web.Response(body=b"\xff<html>"),
        web.Response(status=404),
        web.Response(status=307, headers={"Location": "/again"}),
    ],
)
async def test_only_a_whole_receipt_for_this_write_is_believed(hospital, answer):
    hospital.answers = [answer, RECEIPT]

    assert await hospital.writer.perform(WRITE) == Unknown()
    assert len(hospital.requests) == 1


async def test_a_write_that_could_not_connect_failed_but_an_earlier_one_stays_unknown(hospital):
    await hospital.server.close()

    assert await hospital.writer.perform(WRITE) == Refused(Reason.HOSPITAL_UNAVAILABLE)
    assert await hospital.writer.settle(WRITE) == Unknown()


async def test_a_read_is_tried_twice_and_its_failure_names_no_patient(hospital):
    hospital.answers = [web.Response(status=503), {"slot": SLOT}, {"slot": None}, {"slot": None}]

    assert (await hospital.reader.check("s", "p-secret")).slot.slot_id == "s"
    with pytest.raises(HospitalUnavailable, match="needs a refusal") as raised:
        await hospital.reader.check("s", "p-secret")
    assert "p-secret" not in str(raised.value)


async def test_an_answer_about_another_slot_or_patient_is_a_failure(hospital):
    other = {"appointmentId": "a", "patientBindingId": "other", "slot": SLOT, "status": "BOOKED"}
    hospital.answers = [{"slot": SLOT}, {"appointments": [other]}]

    with pytest.raises(HospitalUnavailable, match="another slot"):
        await hospital.reader.check("other", "p")
    with pytest.raises(HospitalUnavailable, match="another patient"):
        await hospital.reader.appointments("p")


async def test_callers_share_a_directory_but_a_failure_is_not_kept(hospital):
    hospital.answers = [web.Response(status=500), web.Response(status=500), {"departments": []}]

    with pytest.raises(HospitalUnavailable):
        await hospital.reader.directory()
    await asyncio.gather(*(hospital.reader.directory() for _ in range(50)))
    await hospital.reader.directory()

    assert len(hospital.requests) == 3


async def test_calls_carry_their_own_key_and_the_turns_trace(hospital):
    hospital.answers = [{"slot": SLOT}, RECEIPT]

    with span("turn"):
        trace = trace_id()
        await hospital.reader.check("s", "p")
        await hospital.writer.perform(WRITE)

    assert [
        (each.path, each.headers["Authorization"], each.headers["traceparent"][3:35])
        for each in hospital.requests
    ] == [("/his/v1/slot-check", "Bearer read", trace), ("/his/v1/writes", "Bearer write", trace)]


@pytest.mark.parametrize(
    ("odd", "field", "read"),
    [
        ({"campus": ""}, "campus", None),
        ({"campus": " 东院\n区 "}, "campus", "东院 区"),
        ({"room": 302}, "room", "302"),
        ({"kind": ["专家"]}, "kind", None),
        ({"slotId": 7}, "slot_id", "7"),
        ({"feeYuan": 60}, "fee_yuan", "60.00"),
        ({"feeYuan": "4.5"}, "fee_yuan", "4.50"),
        ({"feeYuan": "60.0000"}, "fee_yuan", "60.00"),
    ],
)
async def test_an_odd_value_is_tidied_or_left_out(hospital, odd, field, read):
    untitled = SLOT | {"doctor": SLOT["doctor"] | {"title": ""}}
    hospital.answers = [{"slots": [untitled | odd]}]

    [slot] = await hospital.reader.slots("d", DAY, DAY)

    assert (getattr(slot, field), slot.doctor.title) == (read, None)


@pytest.mark.parametrize(
    "odd",
    [
        {"feeYuan": "面议"},
        {"feeYuan": "60.005"},
        {"startsAt": "0001-01-01T00:00:00Z"},
        {"startsAt": "2030-01-01T08:00:00"},
        {"doctor": {"doctorId": "1", "name": ""}},
        {"remaining": None},
    ],
)
async def test_an_unusable_row_is_left_out_but_never_makes_an_empty_day(hospital, odd):
    bad = SLOT | {"slotId": "bad"} | odd
    hospital.answers = [{"slots": [bad, SLOT, None, bad, SLOT]}, *[{"slots": [bad]}] * 2]

    assert [slot.slot_id for slot in await hospital.reader.slots("d", DAY, DAY)] == ["s"]
    with pytest.raises(HospitalUnavailable, match=r"slots\.0\."):
        await hospital.reader.slots("d", DAY, DAY)


@pytest.mark.parametrize(
    ("odd", "statuses"),
    [
        ({"status": "CHECKED_IN"}, ["BOOKED"]),
        ({"status": "canceled"}, ["CANCELLED"]),
        ({"status": "NO_SHOW"}, []),
        ({"status": "WAITLISTED"}, []),
        ({"cancelBy": "0001-01-01"}, ["BOOKED"]),
        ({"cancelBy": "0001-01-01T00:00:00+08:00"}, ["BOOKED"]),
        ({"cancelBy": "9999-12-31T23:59:59Z"}, ["BOOKED"]),
        ({"slot": SLOT | {"feeYuan": "面议"}}, ["BOOKED"]),
    ],
)
async def test_an_odd_appointment_spoils_no_other(hospital, odd, statuses):
    hospital.answers = [{"appointments": [VISIT, VISIT | odd]}]

    visits = await hospital.reader.appointments("p")

    assert [visit.status for visit in visits] == ["BOOKED", *statuses]
    assert {visit.cancel_by for visit in visits} == {None}


@pytest.mark.parametrize("reason", ["BLACKLISTED", "STAFF_DECLINED", 17, {"code": 3}])
async def test_an_unlisted_refusal_is_still_a_refusal(hospital, reason):
    refused = RECEIPT | {"status": "REFUSED", "ref": "", "reason": reason}
    hospital.answers = [{"slot": SLOT, "refusal": reason}, refused]

    assert (await hospital.reader.check("s", "p")).refusal is Reason.HOSPITAL_REFUSED
    assert await hospital.writer.perform(WRITE) == Refused(Reason.HOSPITAL_REFUSED)


async def test_placeholders_in_a_receipt_do_not_hide_a_booking(hospital):
    hospital.answers = [RECEIPT | {"ref": 12, "reason": "", "expiresAt": "0001-01-01T00:00:00"}]

    assert await hospital.writer.perform(WRITE) == Done("12")


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from([*SLOT]), inner),
    max_leaves=4,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.dictionaries(st.sampled_from([*SLOT, "feeYuan", "campus", "kind"]), JSON, max_size=3))
def test_no_row_spoils_its_neighbours(odd):
    body = json.dumps({"slots": [SLOT, SLOT | odd, SLOT]}).encode()

    first, *_, last = read_answer(SlotList, body).slots

    assert first == last == SlotList(slots=[SLOT]).slots[0]


def test_the_manuals_answers_keep_the_contract_as_they_are():
    manual = (Path(__file__).parents[3] / "docs" / "hospital-contract.md").read_text("utf-8")
    reads = manual.split("## The reads")[1].split("\n## ")[0]
    answers = re.findall(r"```json\n(.*?)```", reads, re.DOTALL)

    kinds = (Directory, SlotList, CheckResult, AppointmentList)
    for kind, answer in zip(kinds, answers, strict=True):
        assert kind.model_validate_json(answer, extra="forbid")


async def test_past_visits_are_asked_only_of_a_hospital_that_declares_them(hospital):
    hospital.answers = [{"departments": []}]

    assert await hospital.reader.past_visits("p") is None
    assert len(hospital.requests) == 1


async def test_past_visits_come_latest_first_without_cancelled_ones(hospital):
    later = VISIT | {"appointmentId": "b", "slot": SLOT | {"startsAt": "2030-02-01T08:00:00Z"}}
    visits = [VISIT, later | {"status": "COMPLETED"}, VISIT | {"status": "CANCELLED"}]
    hospital.answers = [{"departments": [], "hasPastVisits": True}, {"appointments": visits}]

    assert [each.appointment_id for each in await hospital.reader.past_visits("p")] == ["b", "a"]


async def tickets_read_from(hospital, ticket):
    """As a receipt and as an appointment. Neither may be spoilt."""
    extra = {"ticket": ticket}
    hospital.answers = [RECEIPT | extra, {"appointments": [VISIT | extra]}]
    outcome = await hospital.writer.perform(WRITE)
    (visit,) = await hospital.reader.appointments("p")
    assert (outcome, outcome.ticket) == (Done("a"), visit.ticket)
    return visit.ticket


@pytest.mark.parametrize("odd", [[], {"a": 1}, True, 1.5, "", "\0", "\ud800", "长" * 2000])
async def test_an_odd_field_of_a_ticket_spoils_nothing_else(hospital, odd):
    fields = "bookingNumber", "instructions", "qrCode", "paymentUrl", "payBy"

    ticket = await tickets_read_from(hospital, dict.fromkeys(fields, odd) | {"queueNumber": 7})

    assert ticket == Ticket(queue_number="7")
    assert await tickets_read_from(hospital, odd) in (None, Ticket())


async def test_instructions_of_several_lines_are_kept_whole(hospital):
    ticket = await tickets_read_from(hospital, {"instructions": "空腹\r\n" + "带卡" * 100})

    assert ticket.instructions == "空腹 " + "带卡" * 100


@pytest.mark.parametrize(
    ("url", "is_shown"),
    [
        ("https://pay.example/o?id=1&to=%E4%B8%9C#a", True),
        ("https://PAY.example:443", True),
        ("http://pay.example/o", False),
        ("https://pay.example:8443/o", False),
        ("https://pay.example.other.example/o", False),
        ("https://notpay.example/o", False),
        ("https://pay.example@other.example/", False),
        ("https://other.example\\@pay.example/", False),
        ("https://pay.example/o https://other.example", False),
        ("javascript://pay.example/%0Aalert(1)", False),
    ],
)
async def test_a_link_is_shown_only_for_a_listed_host(hospital, url, is_shown):
    given = {"paymentUrl": url, "payBy": SLOT["startsAt"], "qrCode": url}

    ticket = await tickets_read_from(hospital, given)

    assert ticket == (Ticket(**given) if is_shown else Ticket())

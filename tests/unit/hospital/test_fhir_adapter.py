"""What is particular to FHIR: paging, versions, lost messages, and holds that nobody expires."""

import asyncio
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from frontdesk_events.base import new_id
from frontdesk_events.errors import Reason
from frontdesk_hospital.abilities import LACKS
from frontdesk_hospital.conformance.rules import RULES
from frontdesk_hospital.fhir.resources import TRANSLATION
from frontdesk_hospital.http.client import Client
from frontdesk_hospital.readers import open_reader
from frontdesk_hospital.reads import HospitalUnavailable
from frontdesk_hospital.writers import open_writer
from frontdesk_hospital.writes import Done, Refused, Unknown, Write
from frontdesk_sandbox.domain.timetable import ZONE
from frontdesk_service.tenants import Hospital
from tests.support.fhir_server import KEYS, SETTINGS, FhirServer, a_clinic, day, decimal

SLOT, NEXT_DAY = f"c-{day(3):%m%d}-09", f"c-{day(4):%m%d}-09"
NEVER_ARRIVED = Refused(Reason.NEVER_ARRIVED)
DOCS = Path(__file__).parents[3] / "docs"


@pytest.fixture
async def fhir(monkeypatch):
    for variable, key in KEYS.items():
        monkeypatch.setenv(variable, key)
    async with FhirServer().serving() as server:
        server.put(*a_clinic("c"))
        server.config = Hospital(url=server.url, **SETTINGS)
        server.reader, server.writer = (
            open_reader(server.config, ZONE),
            open_writer(server.config, ZONE),
        )
        yield server
        await server.reader.close()
        await server.writer.close()


def write(operation, slot=SLOT, patient="p", **fields):
    key = new_id("key")
    return Write(operation=operation, key=key, patient_binding_id=patient, slot_id=slot, **fields)


async def done(fhir, *what, **fields):
    return (await fhir.writer.perform(write(*what, **fields))).ref


async def ready(fhir, operation):
    """A write that would succeed."""
    if operation == "hold":
        return write("hold")
    hold = await done(fhir, "hold")
    if operation in ("release", "book"):
        return write(operation, hold_id=hold)
    booked = await done(fhir, "book", hold_id=hold)
    if operation == "cancel":
        return write("cancel", appointment_id=booked)
    hold = await done(fhir, "hold", NEXT_DAY, appointment_id=booked)
    return write("reschedule", NEXT_DAY, appointment_id=booked, hold_id=hold)


def places(fhir):
    """The slots that are taken, and the appointments that take them."""
    idle = ("free", "cancelled", "proposed")
    taken = [*fhir.all("Slot"), *fhir.all("Appointment")]
    return sorted(each["status"] for each in taken if each["status"] not in idle)


def lapse(fhir):
    for appointment in fhir.all("Appointment"):
        for key in appointment.get("identifier", []):
            if "period" in key:
                key["period"]["end"] = (datetime.now(UTC) - timedelta(seconds=1)).isoformat()


def theirs(status, patient="other", **fields):
    """An appointment that the hospital made itself."""
    return {
        "resourceType": "Appointment",
        "id": "theirs",
        "status": status,
        "start": (datetime.now(UTC) + timedelta(3)).isoformat(),
        "slot": [{"reference": f"Slot/{SLOT}"}],
        "participant": [{"actor": {"reference": f"Patient/{patient}"}}, {"status": "accepted"}],
    } | fields


AFTER = {
    "hold": ["busy-tentative", "pending"],
    "release": [],
    "book": ["booked", "busy"],
    "cancel": [],
    "reschedule": ["booked", "busy"],
}
every_write = pytest.mark.parametrize("operation", AFTER)


@pytest.mark.parametrize("operation", ["book", "reschedule"])
async def test_a_booking_names_its_doctor_department_and_place(fhir, operation):
    await fhir.writer.perform(await ready(fhir, operation))

    (booked,) = fhir.all("Appointment", status="booked")
    assert booked["participant"] == [
        {"actor": actor, "status": "accepted"}
        for actor in (
            {"reference": "Patient/p"},
            {"reference": "HealthcareService/c", "display": "呼吸科"},
            {"reference": "Practitioner/c", "display": "林舒"},
            {"reference": "Location/c", "display": "总院区"},
        )
    ]


async def test_the_person_behind_a_role_is_named_and_nobody_twice(fhir):
    person = {"reference": "Practitioner/c", "display": "林舒"}
    fhir.put({"resourceType": "PractitionerRole", "id": "r", "practitioner": person})
    actors = ("HealthcareService/c", "PractitionerRole/r", "Patient/another")
    fhir.change("Schedule/c", actor=[{"reference": each} for each in actors])
    booking = await ready(fhir, "book")
    service = {"actor": {"reference": actors[0]}, "status": "tentative"}
    fhir.resources[f"Appointment/{booking.hold_id}"]["participant"].append(service)

    await fhir.writer.perform(booking)

    named = [each["actor"]["reference"] for each in fhir.all("Appointment")[0]["participant"]]
    assert named == ["Patient/p", *actors[:2], "Practitioner/c"]


@pytest.mark.parametrize("digits", ["50.00", "0.10", "1e2", "12345678901234567890.123456789"])
async def test_a_decimal_is_written_back_digit_for_digit(fhir, digits):
    fee = [{"url": "https://hospital.example/fee", "valueMoney": {"value": decimal(digits)}}]
    booking = await ready(fhir, "book")
    targets = f"Slot/{SLOT}", f"Appointment/{booking.hold_id}"
    for target in targets:
        fhir.change(target, extension=fee)

    assert isinstance(await fhir.writer.perform(booking), Done)
    assert [fhir.resources[target]["extension"] for target in targets] == [fee, fee]


async def test_a_schedule_needs_a_department_and_a_doctor_to_be_offered(fhir):
    role = {"reference": "https://ehr.example/PractitionerRole/r/_history/2", "display": "Ann\nLee"}
    skin = {"coding": [{"code": "394582007", "display": "Dermatology"}]}
    schedule = {"resourceType": "Schedule", "actor": [role], "specialty": [skin]}
    fhir.put(
        schedule | {"id": "by-specialty"},
        schedule | {"id": "ended", "active": False, "specialty": [{"text": "Ended"}]},
        schedule | {"id": "room", "actor": [{"reference": "Location/c"}]},
    )

    directory = await fhir.reader.directory()

    assert [
        (each.department_id, each.name, [(doctor.name, doctor.title) for doctor in each.doctors])
        for each in directory.departments
    ] == [
        ("c", "呼吸科", [("林舒", "主任医师")]),
        ("394582007", "Dermatology", [("Ann Lee", None)]),
    ]
    assert directory.campuses == ("总院区",)


async def test_every_page_is_read_and_none_from_a_cache(fhir):
    assert len(await fhir.reader.slots("c", day(0), day(9))) == 8 > fhir.page_size
    assert {request.headers["Cache-Control"] for request in fhir.requests} == {"no-cache"}


async def test_a_day_is_the_tenants_day(fhir):
    in_utc = open_reader(fhir.config, ZoneInfo("UTC"))

    local, utc = [await each.slots("c", day(3), day(3)) for each in (fhir.reader, in_utc)]

    assert [slot.starts_at.hour for slot in local] == [7, 9, 10, 11]
    assert [slot.starts_at.hour for slot in utc] == [1, 2, 3, 23]
    await in_utc.close()


async def test_the_key_never_follows_a_link_away_from_the_configured_url(fhir):
    async with FhirServer().serving() as other:
        for elsewhere in (other.url, fhir.url + "2", fhir.url + "/../admin"):
            fhir.link_base = elsewhere
            with pytest.raises(HospitalUnavailable, match="was not followed"):
                await fhir.reader.slots("c", day(0), day(9))

    assert other.requests == []


async def test_the_optional_details_come_from_the_schedules_actors(fhir):
    english = [{"url": "lang", "valueCode": "en"}, {"url": "content", "valueString": "Lungs"}]
    fhir.change(
        "HealthcareService/c",
        category=[{"text": "内科"}],
        specialty=[{"text": "肺科"}],
        comment="咳喘",
        location=[{"display": "门诊楼2层"}],
        _name={"extension": [{"url": TRANSLATION, "extension": english}]},
    )
    fhir.change("Practitioner/c", gender="female")
    room = {"name": "201", "physicalType": {"coding": [{"code": "ro"}]}}
    role = {"practitioner": {"display": "林舒"}, "specialty": [{"text": "哮喘"}]}
    fhir.put(
        {"resourceType": "Location", "id": "r"} | room,
        {"resourceType": "PractitionerRole", "id": "r"} | role,
    )
    more = [{"reference": "Location/r"}, {"reference": "PractitionerRole/r"}]
    fhir.change("Schedule/c", actor=more + fhir.resources["Schedule/c"]["actor"], comment="博士")
    fhir.change(f"Slot/{SLOT}", appointmentType={"text": "特需"})

    [clinic] = (await fhir.reader.directory()).departments
    slot = (await fhir.reader.check(SLOT, "p")).slot

    assert (clinic.parent, clinic.aliases, clinic.english_name) == ("内科", ("肺科",), "Lungs")
    assert (clinic.description, clinic.place) == ("咳喘", "门诊楼2层")
    [doctor] = clinic.doctors
    assert (doctor.sex, doctor.specialties, doctor.profile) == ("FEMALE", ("哮喘",), "博士")
    assert (slot.kind, slot.room, slot.campus) == ("特需", "201", "总院区")


async def test_a_patient_who_has_checked_in_has_a_visit_that_cannot_be_changed(fhir):
    fhir.put(theirs("checked-in", "p"))

    [visit] = await fhir.reader.appointments("p")

    assert visit.status == "BOOKED"
    assert visit.cancel_by < datetime.now(UTC)


async def test_a_fulfilled_appointment_is_a_past_visit(fhir):
    start = (datetime.now(UTC) - timedelta(30)).isoformat()
    fhir.change(f"Slot/{SLOT}", start=start)
    fhir.put(theirs("fulfilled", "p", start=start), theirs("noshow", "p", start=start, id="n"))

    assert [visit.appointment_id for visit in await fhir.reader.past_visits("p")] == ["theirs"]
    assert await fhir.reader.appointments("p") == ()


async def test_an_invalid_slot_is_left_out_but_never_makes_an_empty_day(fhir):
    fhir.change(f"Slot/{SLOT}", status="open")
    assert len(await fhir.reader.slots("c", day(0), day(9))) == 7

    for slot in fhir.all("Slot"):
        fhir.put(slot | {"status": "open"})
    with pytest.raises(HospitalUnavailable, match="Slot is not valid FHIR R4: status"):
        await fhir.reader.slots("c", day(0), day(9))


@pytest.mark.parametrize("odd", ["p,other", "../Patient", "p&status=booked", "王"])
async def test_an_id_that_fhir_cannot_have_matches_nothing(fhir, odd):
    fhir.put(theirs("booked"))

    assert await fhir.reader.appointments(odd) == ()
    assert (await fhir.reader.check(odd, "p")).refusal is Reason.SLOT_GONE
    assert (await fhir.reader.check(SLOT, odd)).refusal is Reason.NOT_ELIGIBLE
    assert await fhir.writer.perform(write("hold", patient=odd)) == Refused(Reason.NOT_ELIGIBLE)


@every_write
async def test_a_write_whose_reply_was_lost_settles_as_done(fhir, operation):
    lost = await ready(fhir, operation)
    fhir.fault("lose_reply", after=operation == "hold")

    assert await fhir.writer.perform(lost) == Unknown()
    assert isinstance(await fhir.writer.settle(lost), Done)
    assert places(fhir) == AFTER[operation]


@every_write
@pytest.mark.parametrize("fault", ["lose_request", 500])
async def test_a_write_that_was_lost_settles_as_failed_for_good(fhir, operation, fault):
    lost = await ready(fhir, operation)
    before = places(fhir)
    fhir.fault(fault, after=operation == "hold")

    assert await fhir.writer.perform(lost) == Unknown()
    assert await fhir.writer.settle(lost) == await fhir.writer.perform(lost) == NEVER_ARRIVED
    assert places(fhir) == before


@pytest.mark.parametrize(("operation", "after"), [*((each, 0) for each in AFTER), ("hold", 1)])
async def test_a_transaction_in_flight_loses_to_the_settlement_of_its_key(fhir, operation, after):
    late = await ready(fhir, operation)
    before, settled = places(fhir), []

    async def settle_meanwhile():
        settled.append(await fhir.writer.settle(late))

    fhir.fault(settle_meanwhile, after)

    assert [await fhir.writer.perform(late)] == settled == [NEVER_ARRIVED]
    assert places(fhir) == before


@every_write
async def test_a_settlement_in_flight_gives_way_to_a_write_that_committed(fhir, operation):
    early, performed = await ready(fhir, operation), []

    async def write_meanwhile():
        performed.append(await fhir.writer.perform(early))

    fhir.fault(write_meanwhile, after=operation == "hold")

    assert [await fhir.writer.settle(early)] == performed
    assert places(fhir) == AFTER[operation]


async def test_not_found_stays_unknown_while_the_key_cannot_be_closed(fhir):
    booking = await ready(fhir, "book")

    for unsent in (write("hold"), booking):
        fhir.fault(403)
        assert await fhir.writer.settle(unsent) == Unknown()
    assert await fhir.writer.settle(booking.but(hold_id="deleted")) == Unknown()


async def test_a_write_that_could_not_connect_failed_but_an_earlier_one_stays_unknown(fhir):
    async with FhirServer().serving() as stopped:
        writer = open_writer(Hospital(url=stopped.url, **SETTINGS), ZONE)

    assert await writer.perform(write("hold")) == Refused(Reason.HOSPITAL_UNAVAILABLE)
    assert await writer.settle(write("hold")) == Unknown()
    await writer.close()


async def test_the_servers_own_refusal_is_final_and_keeps_the_hold(fhir):
    booking = await ready(fhir, "book")
    fhir.fault(422)

    refused = Refused(Reason.HOSPITAL_REFUSED)
    assert await fhir.writer.perform(booking) == await fhir.writer.settle(booking) == refused
    assert places(fhir) == AFTER["hold"]


async def test_a_clinic_closed_during_a_write_is_neither_booked_nor_reopened(fhir):
    booking = await ready(fhir, "book")

    async def close_meanwhile():
        fhir.change(f"Slot/{SLOT}", status="busy-unavailable")

    fhir.fault(close_meanwhile)

    assert await fhir.writer.perform(booking) == Refused(Reason.CLINIC_CANCELLED)
    await done(fhir, "release", hold_id=booking.hold_id)
    assert places(fhir) == ["busy-unavailable"]


async def test_cancelling_keeps_the_hospitals_own_fields_and_its_other_patients_place(fhir):
    fields = {"comment": "轮椅", "_status": {"id": "s"}, "minutesDuration": 15}
    number = {"system": "urn:his", "value": "7", "period": {"start": "2020", "end": "2099"}}
    booked = theirs("booked", "p", identifier=[number], **fields)
    fhir.put(booked, theirs("booked", id="overbooked"))
    fhir.change(f"Slot/{SLOT}", status="busy")

    await done(fhir, "cancel", appointment_id="theirs")

    [cancelled] = fhir.all("Appointment", status="cancelled", **fields)
    assert (cancelled["participant"], cancelled["identifier"][0]) == (booked["participant"], number)
    assert places(fhir) == ["booked", "busy"]


async def test_lapsed_holds_are_freed_without_the_desks_records_and_nothing_else_is(fhir):
    await done(fhir, "book", NEXT_DAY, "b", hold_id=await done(fhir, "hold", NEXT_DAY, "b"))
    forgotten = await done(fhir, "hold")
    fhir.fault("lose_request", after=1)
    await fhir.writer.perform(write("hold", SLOT[:-2] + "10"))
    lapse(fhir)
    await done(fhir, "hold", SLOT[:-2] + "11")
    fhir.put(theirs("pending", slot=[]))

    late = await fhir.writer.perform(write("book", hold_id=forgotten))
    fhir.fault(503)
    await fhir.writer.expire_holds()
    assert fhir.resources[f"Slot/{SLOT}"]["status"] == "busy-tentative"
    await fhir.writer.expire_holds()

    assert late == Refused(Reason.HOLD_EXPIRED)
    assert places(fhir) == ["booked", "busy", "busy-tentative", "pending", "pending"]
    assert fhir.all("Appointment", status="proposed") == []


async def test_a_patient_has_only_a_few_holds(fhir):
    slots = await fhir.reader.slots("c", day(3), day(3))

    outcomes = [await fhir.writer.perform(write("hold", slot.slot_id)) for slot in slots]

    assert [type(each) for each in outcomes[:3]] == [Done] * 3
    assert outcomes[3] == Refused(Reason.TOO_MANY_HOLDS)


async def test_a_write_keeps_to_its_time_limit_however_many_requests_it_takes(fhir):
    writer = open_writer(fhir.config.model_copy(update={"write_timeout_seconds": 0.1}), ZONE)
    answered = asyncio.Event()
    fhir.fault(answered.wait, after=1)

    assert await writer.perform(write("hold")) == Unknown()
    answered.set()
    await writer.close()


async def test_what_the_adapter_lacks_is_refused_and_is_in_the_manual(fhir):
    assert fhir.writer.operations == set(AFTER)
    assert await fhir.writer.perform(write("extra")) == Refused(Reason.UNSUPPORTED)
    manual = (DOCS / "fhir.md").read_text("utf-8")
    assert [lack for lack in LACKS["fhir"] if lack.value not in manual] == []


def test_the_manual_lists_every_conformance_rule():
    manual = (DOCS / "hospital-contract.md").read_text("utf-8")
    assert [rule.name for rule in RULES if f"`{rule.name}` | {rule.promise}" not in manual] == []


@pytest.mark.parametrize(("given", "shown"), [("请空腹", "请空腹"), ({"text": 1}, None)])
async def test_a_booking_has_the_servers_number_and_any_usable_instructions(fhir, given, shown):
    booking = await ready(fhir, "book")
    (held,) = fhir.all("Appointment")
    number = {"type": {"coding": [{"code": "FILL"}]}, "value": "A1024"}
    fhir.put(held | {"identifier": [*held["identifier"], number], "patientInstruction": given})

    outcome = await fhir.writer.perform(booking)

    assert (outcome.ticket.booking_number, outcome.ticket.instructions) == ("A1024", shown)
    assert (await fhir.reader.appointments("p"))[0].ticket == outcome.ticket
    assert fhir.all("Appointment")[0]["patientInstruction"] == given


async def test_a_check_asks_for_the_slot_and_the_patient_s_visits_at_once(fhir, monkeypatch):
    await fhir.reader.directory()
    both, read = asyncio.Barrier(2), Client.read

    async def together(*arguments):
        await both.wait()
        return await read(*arguments)

    monkeypatch.setattr(Client, "read", together)
    async with asyncio.timeout(10):
        assert (await fhir.reader.check(SLOT, "p")).slot.slot_id == SLOT

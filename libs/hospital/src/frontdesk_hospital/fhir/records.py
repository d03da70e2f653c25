"""What a FHIR server's resources say about slots and patients. Both sides of the port read it."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

from pydantic import ValidationError

from frontdesk_events.errors import Reason
from frontdesk_events.visits import Appointment, Slot, Ticket
from frontdesk_hospital.cache import Cached
from frontdesk_hospital.fhir import exact_json
from frontdesk_hospital.fhir import resources as fhir
from frontdesk_hospital.fhir.clinics import ACTOR_TYPES, Clinics
from frontdesk_hospital.fhir.search import Server, is_id, parse
from frontdesk_hospital.http.client import CallFailed
from frontdesk_hospital.http.odd_rows import read_answer
from frontdesk_hospital.reads import PAST_VISIT_DAYS, SlotCheck
from frontdesk_service.tenants import describe

ON_OFFER = ("free", "busy", "busy-tentative")
ARRIVED = ("arrived", "checked-in")
STANDING = ("booked", *ARRIVED)


class Records:
    def __init__(self, server: Server, timezone: tzinfo) -> None:
        self._server, self._timezone = server, timezone
        self.clinics = Cached(self._fetch_clinics)

    async def slots(self, department_id: str, first: date, last: date) -> list[Slot]:
        clinics, now = await self.clinics.get(), datetime.now(UTC)
        schedules = clinics.schedules_of(department_id)
        begin, end = self._midnight(first), self._midnight(last + timedelta(days=1))
        query = {"start": [f"ge{_instant(max(begin, now))}", f"lt{_instant(end)}"]}
        return [
            clinics.by_schedule[slot.schedule.target].offer(slot, self._timezone)
            for slot in await self._server.any_of(fhir.Slot, "schedule", schedules, query)
            if slot.schedule.target in schedules and slot.status in ON_OFFER
            if begin <= slot.start < end and slot.start > now
        ]

    async def check(
        self,
        slot: fhir.Slot | None,
        patient_id: str,
        replacing: str | None,
        booked: list[Appointment] | None = None,
    ) -> SlotCheck:
        """`booked` are the patient's standing appointments, if they have just been read."""
        clinic = (await self.clinics.get()).of(slot) if slot else None
        if slot is None or clinic is None:
            return SlotCheck(slot=None, refusal=Reason.SLOT_GONE)
        offered = clinic.offer(slot, self._timezone)
        refusal: Reason | None
        if slot.status == "busy-unavailable" or not clinic.active:
            refusal = Reason.CLINIC_CANCELLED
        elif slot.status not in ON_OFFER or slot.start <= datetime.now(UTC):
            refusal = Reason.SLOT_GONE
        elif not is_id(patient_id):
            refusal = Reason.NOT_ELIGIBLE
        else:
            if booked is None:
                booked = await self.appointments(patient_id, *STANDING)
            refusal = _clash(offered, booked, replacing)
        return SlotCheck(slot=offered, refusal=refusal)

    async def appointments(self, patient_id: str, *statuses: str) -> list[Appointment]:
        """Those yet to start, in a slot of a known clinic."""
        own = await self.of_patient(patient_id, *statuses, skip_odd=True)
        now = datetime.now(UTC)
        return [each for each in await self._visits(patient_id, own) if each.slot.starts_at > now]

    async def past_visits(self, patient_id: str) -> list[Appointment]:
        now = datetime.now(UTC)
        since = now - timedelta(PAST_VISIT_DAYS)
        own = await self.of_patient(patient_id, *STANDING, "fulfilled", since=since, skip_odd=True)
        return [each for each in await self._visits(patient_id, own) if each.slot.starts_at <= now]

    async def of_patient(
        self, patient_id: str, *statuses: str, since: datetime | None = None, skip_odd: bool = False
    ) -> list[fhir.Appointment]:
        if not is_id(patient_id):
            return []
        query = {
            "patient": f"Patient/{patient_id}",
            "status": ",".join(statuses),
            "date": f"ge{_instant(since or datetime.now(UTC))}",
        }
        found = await self._server.find(fhir.Appointment, query, skip_odd=skip_odd)
        if not all(each.is_for(patient_id) for each in found):
            raise CallFailed("the hospital answered about another patient")
        return [each for each in found if each.status in statuses]

    async def close(self) -> None:
        self.clinics.close()
        await self._server.client.close()

    async def _visits(self, patient_id: str, own: list[fhir.Appointment]) -> list[Appointment]:
        own = [each for each in own if each.slot_ids]
        slots = await self._server.by_id(fhir.Slot, (each.slot_ids[0] for each in own))
        clinics, now = await self.clinics.get(), datetime.now(self._timezone)
        return [
            Appointment(
                appointment_id=each.id,
                patient_binding_id=patient_id,
                slot=clinic.offer(slot, self._timezone),
                status="CANCELLED" if each.status == "cancelled" else "BOOKED",
                # The writer changes only what is still `booked`.
                cancel_by=now - timedelta(minutes=1) if each.status in ARRIVED else None,
                ticket=ticket_of(each),
            )
            for each in own
            if each.status != "cancelled" or each.was_booked
            if (slot := slots.get(each.slot_ids[0])) and (clinic := clinics.of(slot))
        ]

    async def _fetch_clinics(self) -> Clinics:
        found = await self._server.search("Schedule", {"_include": "Schedule:actor"})
        try:
            return Clinics(
                parse(fhir.Schedule, found, skip_odd=True),
                parse(fhir.Actor, found, *ACTOR_TYPES, skip_odd=True),
            )
        except ValidationError as error:
            raise CallFailed(f"a Schedule has an unusable actor: {describe(error)}") from None

    def _midnight(self, day: date) -> datetime:
        return datetime.combine(day, time(), self._timezone)


def ticket_of(appointment: fhir.Appointment) -> Ticket:
    """FILL is the type of the identifier that the system which keeps an appointment gives it."""
    own = (each for each in appointment.identifier if each.type.code == "FILL")
    given = {
        "bookingNumber": next((each.value for each in own), None),
        "instructions": appointment.patient_instruction,
    }
    return read_answer(Ticket, exact_json.dumps(given))


def _clash(slot: Slot, booked: list[Appointment], replacing: str | None) -> Reason | None:
    if replacing and all(each.appointment_id != replacing for each in booked):
        return Reason.APPOINTMENT_GONE
    others = (each.slot for each in booked if each.appointment_id != replacing)
    visits = {(other.department_id, other.starts_at.date()) for other in others}
    return Reason.ALREADY_BOOKED if (slot.department_id, slot.starts_at.date()) in visits else None


def _instant(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"

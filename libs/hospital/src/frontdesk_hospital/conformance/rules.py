"""The promises that the desk relies on. Each is judged by reading back, not only by answers."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal

from frontdesk_events.errors import Reason
from frontdesk_hospital.abilities import LACKS, Lack
from frontdesk_hospital.conformance.trial import Broken, CannotRun, Trial, expect, said
from frontdesk_hospital.fhir.writer import CONFLICT, FhirWriter
from frontdesk_hospital.http.client import CallFailed, Rejected
from frontdesk_hospital.writes import Done, Outcome, Refused, Unknown, Write

BRIEF_HOLD_SECONDS = 1
CLOCK_ALLOWANCE_SECONDS = 5
RACES = 3


async def idempotent_writes(trial: Trial) -> None:
    slot = await trial.slot()
    hold = await _repeated(trial, trial.write("hold", slot))
    await trial.expect_taken(slot, 1, "after one `hold` was repeated")
    booking = await _repeated(trial, trial.write("book", slot, hold_id=hold))
    listed = await trial.booked(trial.patient, slot)
    expect(listed == [booking], f"booking {booking} was repeated, and the patient has {listed}")
    await trial.expect_taken(slot, 1, "after one `book` was repeated")


async def hold_expiry(trial: Trial) -> None:
    slot = await trial.slot()
    hold = await trial.done(trial.write("hold", slot, hold_seconds=BRIEF_HOLD_SECONDS))
    longest = BRIEF_HOLD_SECONDS + CLOCK_ALLOWANCE_SECONDS
    expect(
        hold.expires_at and (hold.expires_at - datetime.now(UTC)).total_seconds() <= longest,
        f"a hold for {BRIEF_HOLD_SECONDS} s was given the expiry {hold.expires_at}",
    )
    for _ in range(longest):
        await asyncio.sleep(1)
        await trial.writer.expire_holds()
        if await trial.places_taken(slot) == 0:
            break
    await trial.expect_taken(slot, 0, f"{CLOCK_ALLOWANCE_SECONDS} s after a hold had lapsed")
    late = await trial.send(trial.write("book", slot, hold_id=hold.ref))
    _expect_refusal(late, Reason.HOLD_EXPIRED, "booking a lapsed hold")


async def release(trial: Trial) -> None:
    slot = await trial.slot()
    hold = await trial.hold(slot)
    await trial.expect_taken(slot, 1, "after a `hold`")
    await trial.done(trial.write("release", slot, hold_id=hold))
    await trial.expect_taken(slot, 0, "after a `release`")
    hold = await trial.hold(slot)
    booking = await trial.done(trial.write("book", slot, hold_id=hold))
    await trial.send(trial.write("release", slot, hold_id=hold))
    listed = await trial.booked(trial.patient, slot)
    expect(listed == [booking.ref], "releasing a hold that was already booked ended the booking")
    await trial.expect_taken(slot, 1, "after releasing a hold that was already booked")


async def settling(trial: Trial) -> None:
    slot = await trial.slot()
    hold = await _settled(trial, trial.write("hold", slot))
    await _settled(trial, trial.write("book", slot, hold_id=hold))
    await trial.expect_taken(slot, 1, "after a booking was settled")


async def late_write(trial: Trial) -> None:
    slot = await trial.slot()
    await _settled_first(trial, trial.write("hold", slot))
    await trial.expect_taken(slot, 0, "after a late `hold`")
    await _settled_first(trial, trial.write("book", slot, hold_id=await trial.hold(slot)))
    expect(not await trial.booked(trial.patient, slot), "a late `book` made an appointment")


async def transactions(trial: Trial) -> None:
    assert isinstance(trial.writer, FhirWriter)
    slot = await trial.slot()
    stale = trial.write("release", slot, hold_id=await trial.hold(slot))
    try:
        await trial.writer.send_after_settling(stale)
    except CallFailed as error:
        expect(
            await trial.places_taken(slot) == 1, "a transaction that failed still freed its Slot"
        )
        expect(isinstance(error, Rejected) and error.status in CONFLICT, str(error))
    else:
        raise Broken("a transaction with a stale `ifMatch` was accepted")


async def last_place(trial: Trial) -> None:
    racing = len(trial.patients)
    slot = await trial.slot(
        f"with fewer free places than the {racing} test patients", lambda s: s.remaining < racing
    )
    # A missing lock shows only when two requests overlap, so they get several chances to.
    for _ in range(RACES):
        holds = [trial.write("hold", slot, patient_binding_id=each) for each in trial.patients]
        outcomes = await asyncio.gather(*map(trial.send, holds))
        won = [(w, o) for w, o in zip(holds, outcomes, strict=True) if isinstance(o, Done)]
        expect(
            len(won) == slot.remaining,
            f"{racing} patients raced for {slot.remaining} places, and {len(won)} got one",
        )
        for outcome in outcomes:
            if not isinstance(outcome, Done):
                _expect_refusal(outcome, Reason.SLOT_FULL, "a patient who lost the race")
        await trial.expect_taken(slot, slot.remaining, "after the race")
        for hold, outcome in won:
            fields = {"patient_binding_id": hold.patient_binding_id, "hold_id": outcome.ref}
            await trial.done(trial.write("release", slot, **fields))


async def cancel(trial: Trial) -> None:
    slot = await trial.slot()
    ref = await trial.book(slot)
    stranger = trial.patients[1]
    await trial.send(trial.write("cancel", slot, appointment_id=ref, patient_binding_id=stranger))
    expect(await trial.booked(trial.patient, slot), "another patient could cancel the appointment")
    await trial.done(trial.write("cancel", slot, appointment_id=ref))
    expect(not await trial.booked(trial.patient, slot), "a cancelled appointment is still booked")
    await trial.expect_taken(slot, 0, "after a `cancel`")


async def reschedule(trial: Trial) -> None:
    old, new = await trial.slot(), await trial.slot()
    ref = await trial.book(old)
    lost = await trial.hold(new, appointment_id=ref)
    await trial.done(trial.write("release", new, hold_id=lost))
    refused = await trial.send(trial.write("reschedule", new, appointment_id=ref, hold_id=lost))
    _expect_refusal(refused, Reason.HOLD_EXPIRED, "moving to a released hold")
    expect(await trial.booked(trial.patient, old), "a refused move cancelled the old appointment")

    hold = await trial.hold(new, appointment_id=ref)
    moved = await trial.done(trial.write("reschedule", new, appointment_id=ref, hold_id=hold))
    expect(not await trial.booked(trial.patient, old), "a move left the old appointment booked")
    expect(await trial.booked(trial.patient, new) == [moved.ref], "a move booked no new one")
    await trial.expect_taken(old, 0, "in the old slot after a move")
    await trial.expect_taken(new, 1, "in the new slot after a move")


async def fee(trial: Trial) -> None:
    slot = await trial.slot()
    if slot.fee_yuan is None:
        raise CannotRun(f"slot {slot.slot_id} states no fee")
    other = f"{Decimal(slot.fee_yuan) + 1:.2f}"
    booking = trial.write("book", slot, hold_id=await trial.hold(slot), fee_yuan=other)
    _expect_refusal(await trial.send(booking), Reason.FEE_CHANGED, "booking at another fee")
    await trial.expect_taken(slot, 1, "with the hold still due to stand")


async def extra_slot(trial: Trial) -> None:
    slot = await trial.slot()
    ref = await _repeated(trial, trial.write("extra", slot))
    listed = await trial.booked(trial.patient, slot)
    expect(listed == [ref], f"extra slot {ref} was booked, and the patient has {listed}")
    await trial.expect_taken(slot, 0, "after an extra slot was booked")


async def _repeated(trial: Trial, write: Write) -> str:
    """Twice at once, and once more afterwards."""
    overlapping = await asyncio.gather(trial.send(write), trial.send(write))
    last = await trial.send(write)
    # While the first is in progress, the second may be told to ask again.
    answers = {each for each in overlapping if not isinstance(each, Unknown)} | {last}
    if len(answers) > 1 or not isinstance(last, Done):
        got = " and ".join(sorted(map(said, answers)))
        raise Broken(f"one `{write.operation}`, sent three times, got {got}")
    return last.ref


async def _settled(trial: Trial, write: Write) -> str:
    done = await trial.done(write)
    settled = await trial.writer.settle(write)
    expect(settled == done, f"`{write.operation}` got {said(done)}, but settled {said(settled)}")
    return done.ref


async def _settled_first(trial: Trial, write: Write) -> None:
    settled = await trial.writer.settle(write)
    # Sent whatever the answer, so that a settlement which performed it is cleaned up too.
    late = await trial.send(write)
    _expect_refusal(settled, Reason.NEVER_ARRIVED, f"settling an unsent `{write.operation}`")
    _expect_refusal(late, Reason.NEVER_ARRIVED, f"a `{write.operation}` whose key was settled")


def _expect_refusal(outcome: Outcome, reason: Reason, what: str) -> None:
    expect(outcome == Refused(reason), f"{what} got {said(outcome)} and not {reason}")


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    promise: str
    check: Callable[[Trial], Awaitable[None]]
    unless: Lack | None = None
    only_for: str | None = None

    def applies_to(self, adapter: str) -> bool:
        return self.only_for in (None, adapter) and self.unless not in LACKS[adapter]


RULES = (
    Rule("idempotency", "A repeated key gets its first answer and writes once", idempotent_writes),
    Rule("hold-expiry", "A lapsed hold frees its place and cannot be booked", hold_expiry),
    Rule("release", "A release frees a held place, and never a booked one", release),
    Rule("settling", "Settling a key gives its write's answer", settling),
    Rule("late-write", "A write loses if its key was settled first", late_write),
    Rule("transactions", "A stale transaction changes nothing", transactions, only_for="fhir"),
    Rule("last-place", "Patients who race get exactly the places there are", last_place),
    Rule("cancel", "Only its patient cancels an appointment, which frees its place", cancel),
    Rule("reschedule", "A move books and cancels, or does neither", reschedule),
    Rule("fee", "A booking at another fee is refused and keeps its hold", fee, Lack.FEES),
    Rule("extra-slot", "An extra slot takes no place", extra_slot, Lack.EXTRA_SLOTS),
)

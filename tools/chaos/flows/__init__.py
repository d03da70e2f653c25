"""What patients do. A flow may stop early when a fault spoils a step; the checks judge the rest."""

from collections.abc import Awaitable, Callable

from chaos.flows import bookings, devices, notes, privacy, staff, waitlist
from chaos.world import Visit

Flow = Callable[[Visit], Awaitable[None]]

# Each with its share of the visits. All of these end within seconds, and so open every run.
QUICK: dict[Flow, int] = {
    notes.keep_notes: 24,
    notes.set_a_reminder: 10,
    bookings.book: 14,
    bookings.book_then_cancel: 7,
    bookings.book_then_move: 7,
    bookings.be_refused: 2,
    bookings.think_again: 3,
    bookings.walk_away: 2,
    staff.have_an_extra_slot_approved: 2,
    staff.have_an_extra_slot_declined: 1,
    staff.have_an_outcome_ruled: 1,
    staff.have_an_outcome_ruled_wrongly: 1,
    waitlist.take_an_offer: 2,
    waitlist.leave_the_list: 1,
    devices.confirm_in_two_tabs: 3,
    devices.book_on_two_devices: 3,
    privacy.come_as_a_guest: 3,
    privacy.pry: 2,
}
SLOW: dict[Flow, int] = {bookings.meet_a_failing_hospital: 6, waitlist.miss_an_offer: 1}

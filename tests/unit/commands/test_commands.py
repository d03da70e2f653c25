from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frontdesk_commands import approving, confirming, preparing
from frontdesk_commands.command import SYSTEM, IllegalTransition, Moment
from frontdesk_commands.ending import conclude, release_again, void, wait_before_releasing_again
from frontdesk_commands.live import Live
from frontdesk_commands.policy import POLICY
from frontdesk_commands.records import audit_entries, public_event
from frontdesk_events.base import new_id
from frontdesk_events.commands import (
    CommandStatus,
    CommandType,
    CommandWithdrawn,
    ConfirmationGiven,
    DecisionMade,
    ExtraSlotRequested,
    RulingMade,
    SlotSelected,
)
from frontdesk_events.errors import Reason
from frontdesk_hospital.writes import Done, Refused, Unknown
from frontdesk_service.tenants import Booking
from tests.support.builders import OWNER, PATIENT, SLOT, a_turn, after

LIVE = Live(SLOT)
DEARER = Live(SLOT.but(fee_yuan="80.00"))
STAFF = OWNER.but(user="nurse")
CHOICE = {"task_id": "t1", "task_version": 3, "patient": PATIENT, "slot_id": "s1"}


def at(seconds=0):
    return Moment(after(seconds), new_id, Booking())


def a_lock():
    return preparing.select(SlotSelected(turn=a_turn(), **CHOICE), LIVE, at()).commands[0]


def a_booking():
    return conclude(a_lock(), Done("h1", after(300)), at()).commands[1]


def an_extra_slot():
    request = ExtraSlotRequested(turn=a_turn(), **CHOICE)
    return preparing.ask_for_extra_slot(request, LIVE, at()).commands[0]


def confirm(command, live=LIVE, seconds=0, turn=None, **changes):
    given = ConfirmationGiven(**vars(command) | {"turn": turn or a_turn()} | changes)
    moment = at(seconds)
    screened = confirming.screen(command, given, moment)
    return screened or confirming.confirm(command, given.turn, live, moment)


def decide(command, live=LIVE, seconds=0, staff=STAFF, approved=True):
    made = DecisionMade(**vars(command), staff=staff, approved=approved)
    screened = approving.screen_decision(command, made, at(seconds))
    return screened or approving.approve(command, made, live, at(seconds))


def withdraw(command, reason=Reason.WITHDRAWN, turn=None):
    ids = {"conversation_id": "c1", "command_id": command.command_id}
    return confirming.withdraw(command, CommandWithdrawn(**ids, reason=reason, turn=turn), at())


def rule(command, succeeded):
    ruling = RulingMade(
        **vars(command) | {"hospital_ref": "a1", "grounds": "phoned"},
        staff=STAFF,
        succeeded=succeeded,
    )
    return approving.rule(command, ruling, at())


def statuses(decision):
    return [(command.policy.operation, command.status) for command in decision.commands]


def test_every_command_type_has_a_policy():
    assert set(POLICY) == set(CommandType)


def test_a_hold_that_succeeds_prepares_a_summary_that_ends_with_it():
    decision = conclude(a_lock(), Done("h1", after(120)), at())

    assert statuses(decision) == [("hold", "SUCCEEDED"), ("book", "AWAITING_CONFIRMATION")]
    prepared = decision.reports[0].prepared
    assert (prepared.lock_id, prepared.expires_at) == ("h1", after(120))
    assert (prepared.summary.patient, prepared.summary.fee_yuan) == ("妈妈", "50.00")


def test_a_selection_older_than_the_turn_deadline_takes_no_hold():
    decision = preparing.select(SlotSelected(turn=a_turn(), **CHOICE), LIVE, at(31))

    assert decision.commands == ()
    assert decision.reports[0].refusal is Reason.STALE_SELECTION


def test_a_hold_that_lands_late_is_released():
    unknown = conclude(a_lock(), Unknown(), at()).commands[0]

    decision = conclude(unknown, Done("h1"), at(8))

    assert statuses(decision) == [("hold", "SUCCEEDED"), ("release", "EXECUTING")]
    assert decision.commands[1].write.hold_id == "h1"


def test_confirming_at_the_deadline_expires_the_command():
    assert statuses(confirm(a_booking(), seconds=300)) == [
        ("book", "EXPIRED"),
        ("release", "EXECUTING"),
    ]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"turn": a_turn(owner=OWNER.but(user="u2"))}, Reason.NOT_FOUND),
        ({"turn": a_turn(owner=OWNER.but(tenant="other"))}, Reason.NOT_FOUND),
        ({"turn": a_turn(owner=OWNER.but(device="d2"))}, Reason.NOT_FOUND),
        ({"turn": a_turn(conversation_id="c2")}, Reason.NOT_FOUND),
        ({"turn": a_turn(patients=())}, Reason.NOT_FOUND),
        ({"command_version": 1}, Reason.SUPERSEDED),
        ({"task_version": 4}, Reason.SUPERSEDED),
        ({"live": Reason.HOSPITAL_UNAVAILABLE}, Reason.HOSPITAL_UNAVAILABLE),
    ],
)
def test_a_refused_confirmation_is_audited_and_leaves_the_command_usable(changes, reason):
    decision = confirm(a_booking(), **changes)

    (command,), (report,) = decision.commands, decision.reports
    assert (report.refusal, report.completed, report.prepared) == (reason, (), None)
    assert command.trail[-1].event_type == "CONFIRMATION_REFUSED"
    assert statuses(confirm(command)) == [("book", "EXECUTING")]


@pytest.mark.parametrize("live", [DEARER, Live(SLOT.but(starts_at=after(7200)))])
def test_other_values_than_were_shown_need_a_new_summary_on_the_same_hold(live):
    old, new = confirm(a_booking(), live).commands

    assert (old.status, new.status) == ("REJECTED", "AWAITING_CONFIRMATION")
    assert (new.slot, new.lock_id, new.expires_at) == (live.slot, "h1", old.expires_at)


def test_a_release_waits_while_its_booking_is_in_flight():
    unknown = conclude(confirm(a_booking()).commands[0], Unknown(), at()).commands[0]

    assert withdraw(unknown).commands == ()
    assert statuses(conclude(unknown, Refused(Reason.NEVER_ARRIVED), at()))[1][0] == "release"


def test_a_failed_release_is_not_called_done_and_is_tried_again_under_new_keys():
    release, tries = withdraw(a_booking()).commands[1], {}
    done, refused = (
        conclude(release, o, at()) for o in (Done("h1"), Refused(Reason.NEVER_ARRIVED))
    )
    assert [each.reports[0].hold_freed for each in (done, refused)] == [True, False]
    assert wait_before_releasing_again(done.commands[0]) is None

    (failed,) = refused.commands
    while wait := wait_before_releasing_again(failed):
        (release,) = release_again(failed, at()).commands
        tries[release.write.key] = wait.total_seconds()
        (failed,) = conclude(release, Refused(Reason.NEVER_ARRIVED), at()).commands

    assert list(tries.values()) == [1, 4, 16, 64]


def test_an_extra_slot_needs_the_patient_and_then_somebody_else():
    waiting = confirm(an_extra_slot()).commands[0]

    assert statuses(confirm(waiting)) == [("extra", "AWAITING_APPROVAL")]
    assert statuses(decide(an_extra_slot())) == [("extra", "AWAITING_CONFIRMATION")]
    assert statuses(decide(waiting, staff=OWNER)) == [("extra", "AWAITING_APPROVAL")]
    assert statuses(decide(waiting, staff=STAFF.but(tenant="x"))) == [
        ("extra", "AWAITING_APPROVAL")
    ]
    assert statuses(decide(waiting, DEARER)) == [("extra", "REJECTED")]
    moved = Live(SLOT.but(starts_at=after(7200)))
    assert decide(waiting, moved).commands[0].reason is Reason.DETAILS_CHANGED
    assert statuses(decide(waiting)) == [("extra", "EXECUTING")]


def test_closing_a_conversation_leaves_a_confirmed_request_with_staff():
    waiting = confirm(an_extra_slot()).commands[0]

    assert withdraw(waiting, Reason.CONVERSATION_CLOSED).commands == ()
    assert statuses(withdraw(waiting)) == [("extra", "REJECTED")]


def test_an_unknown_outcome_cannot_be_executed_again():
    unknown = conclude(confirm(a_booking()).commands[0], Unknown(), at()).commands[0]

    with pytest.raises(IllegalTransition):
        unknown.authorised(SYSTEM, at())
    with pytest.raises(IllegalTransition):
        unknown.moved(CommandStatus.EXECUTING, SYSTEM, after(0))


def test_labels_and_free_text_stay_out_of_audit_rows_and_public_events():
    unknown = conclude(confirm(a_booking()).commands[0], Unknown(), at()).commands[0]
    ruled = rule(unknown, succeeded=True).commands[0]

    records = audit_entries(ruled, "trace")
    records += [public_event(ruled, step, step.status) for step in ruled.trail if step.status]

    published = "".join(record.model_dump_json() for record in records)
    assert "SUCCEEDED" in published
    assert "妈妈" not in published and "phoned" not in published


MOVES = {
    "confirm": confirm,
    "confirm late": lambda c: confirm(c, seconds=10**6),
    "confirm dearer": lambda c: confirm(c, DEARER),
    "confirm cancelled": lambda c: confirm(c, Reason.CLINIC_CANCELLED),
    "bystander confirms": lambda c: confirm(c, turn=a_turn(owner=STAFF)),
    "approve": decide,
    "approve own": lambda c: decide(c, staff=OWNER),
    "decline": lambda c: decide(c, approved=False),
    "withdraw": lambda c: withdraw(c, turn=a_turn()),
    "expire": lambda c: void(c, Reason.EXPIRED, SYSTEM, at()) if c.status.is_waiting else None,
    "done": lambda c: conclude(c, Done("ref"), at()),
    "refused": lambda c: conclude(c, Refused(Reason.HOSPITAL_REFUSED), at()),
    "unknown": lambda c: conclude(c, Unknown(), at()),
    "rule": lambda c: rule(c, succeeded=False),
}


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.sampled_from([a_lock, a_booking, an_extra_slot]),
    st.lists(st.tuples(st.sampled_from(list(MOVES)), st.integers(0, 3)), max_size=14),
)
def test_no_order_of_events_writes_twice_or_skips_a_gate(first, moves):
    commands, answers = {(start := first()).command_id: start}, Counter()
    for move, which in moves:
        target = list(commands.values())[-1 - which % len(commands)]
        if decision := MOVES[move](target):
            commands |= {command.command_id: command for command in decision.commands}
            answers.update(report.turn.turn_id for report in decision.reports if report.turn)

    assert all(count == 1 for count in answers.values())
    sent = Counter()
    for command in commands.values():
        steps = [step.event_type for step in command.unrecorded]
        versions = [step.command_version for step in command.unrecorded if step.status]
        assert versions == list(range(1, len(versions) + 1))
        assert steps.count("EXECUTING") <= 1
        if "EXECUTING" in steps:
            sent[command.policy.makes_appointment] += 1
            needed = {"L1": set(), "L2": {"CONFIRMED"}, "L3": {"CONFIRMED", "APPROVED"}}
            assert needed[command.policy.risk] <= set(steps[: steps.index("EXECUTING")])
    assert sent[True] <= 1

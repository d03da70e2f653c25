"""Confirming or rejecting a summary. Whether a confirmation holds is command-runtime's to say."""

from frontdesk_events.commands import CommandType, ConfirmationGiven
from frontdesk_events.errors import ErrorCode
from frontdesk_events.interactions import CommandInteraction
from frontdesk_registration.dialogue import Stage, Task, Then
from frontdesk_registration.steps import switching
from frontdesk_registration.steps.choosing import not_found
from frontdesk_registration.steps.correcting import give_up
from frontdesk_registration.steps.requesting import withdraw
from frontdesk_registration.steps.screens import carry_on
from frontdesk_registration.steps.step import Forward, Outcome, TurnStep
from frontdesk_registration.understanding import Reading


def confirm(step: TurnStep, command_id: str, command_version: int) -> Forward:
    """Even a doubtful one is forwarded, because refusals are audited there."""
    task = step.dialogue.task_of(command_id)
    awaited = task.command if task and task.is_open and task.pending is None else None
    given = ConfirmationGiven(
        turn=step.turn.without_words(),
        command_id=command_id,
        command_version=command_version,
        task_version=awaited.task_version if awaited else 0,
    )
    return Forward(given)


def confirm_in_words(step: TurnStep, reading: Reading) -> Outcome | None:
    """Words confirm only the summary that was on the screen. None if no summary is concerned."""
    task, seen = step.dialogue.latest, step.turn.shown.command
    if task is None or task.command is None:
        return None
    # After an aside or a look at other slots, 好的 may be about those.
    was_asked = (task.summary or task.has_lapsed) and step.follows_on and not task.browsing
    is_meant = reading.confirms_by_name or was_asked
    if seen and seen.command_id == task.command.command_id and is_meant:
        return confirm(step, seen.command_id, seen.command_version)
    if task.summary:
        step.remark("check_first")
        return carry_on(step)
    return None


def reject_tapped(step: TurnStep, tap: CommandInteraction) -> Outcome:
    task = step.dialogue.task_of(tap.command_id)
    if task is None or task.command is None:
        return not_found(step)
    if not (task.summary or task.stage is Stage.AWAITING_APPROVAL):
        if task.has_lapsed:
            step.fail(ErrorCode.COMMAND_EXPIRED, "reason.EXPIRED")
        else:
            step.fail(ErrorCode.COMMAND_CHANGED, "too_late_to_reject")
        return switching.resume(step, task)
    if task.command.command_version != tap.command_version:
        step.fail(ErrorCode.COMMAND_CHANGED, "reason.SUPERSEDED")
        return switching.resume(step, task)
    return reject(step, task)


def reject(step: TurnStep, task: Task) -> Outcome:
    """Turning a slot down leads back to the list; anything else turned down ends its task."""
    if task.summary and task.summary.command_type is not CommandType.CANCEL_APPOINTMENT:
        return withdraw(step, switching.activate(step, task), Then.SEARCH)
    return give_up(step, task)

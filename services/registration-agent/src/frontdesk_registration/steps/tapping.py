"""What each tap does."""

from frontdesk_events.interactions import (
    CommandInteraction,
    Interaction,
    SelectCandidate,
    TaskInteraction,
)
from frontdesk_registration.dialogue import Stage, Task
from frontdesk_registration.steps import choosing, confirming, correcting, finding, switching
from frontdesk_registration.steps.screens import only_suggests
from frontdesk_registration.steps.step import Outcome, TurnStep


def tapped(step: TurnStep, tap: Interaction) -> Outcome:
    match tap:
        case SelectCandidate():
            return choosing.select_tapped(step, tap)
        case CommandInteraction(type="CONFIRM_COMMAND"):
            return confirming.confirm(step, tap.command_id, tap.command_version)
        case CommandInteraction():
            return confirming.reject_tapped(step, tap)
        case TaskInteraction() if task := step.dialogue.task(tap.task_id):
            if tap.type == "CANCEL_TASK":
                return correcting.give_up(step, task)
            if tap.type == "REQUEST_EXTRA_SLOT":
                return choosing.ask_for_extra_slot(step, task)
            return go_on(step, task)
        case _:
            return choosing.not_found(step)


def go_on(step: TurnStep, task: Task) -> Outcome:
    """继续 returns to a task that was left. In the one on the screen, it shows what comes next."""
    if task is step.dialogue.active and step.follows_on:
        snapshot = step.list_of(task)
        has_more = snapshot and (snapshot.unlisted or only_suggests(task, snapshot))
        if has_more and (task.browsing or not task.summary):
            return correcting.show_more(step)
        if task.stage is Stage.DATE_SELECTION:
            return finding.take_earliest(step)
    return switching.resume(step, task)

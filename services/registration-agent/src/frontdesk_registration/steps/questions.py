"""Questions about a slot or a booking. Answering one changes nothing."""

from frontdesk_events.commands import CommandStatus, CommandType, CommandView
from frontdesk_registration.steps import screens
from frontdesk_registration.steps.step import Answer, Outcome, TurnStep
from frontdesk_registration.understanding import Move, Reading

QUESTIONS = frozenset(
    {Move.ASK_FEE, Move.ASK_PLACE, Move.ASK_DOCTOR, Move.ASK_TIME, Move.ASK_TIME_LEFT}
)


def subject(step: TurnStep) -> CommandView | None:
    """The summary or booking that a question with no subject of its own is about."""
    task = step.dialogue.latest
    if task is None or (command := task.command) is None:
        return None
    is_booked = command.status is CommandStatus.SUCCEEDED
    is_visit = is_booked and command.command_type is not CommandType.CANCEL_APPOINTMENT
    return command if task.summary or task.is_submitted or is_visit else None


def answer(step: TurnStep, question: Move, reading: Reading) -> Outcome:
    task, words = step.dialogue.active, step.words
    snapshot = step.list_of(task) if task else None
    number = reading.choice.number if reading.choice else None
    if snapshot and number and abs(number) <= len(snapshot.candidates):
        slot = snapshot.candidates[number - 1 if number > 0 else number].slot
        if slot and question is not Move.ASK_TIME_LEFT:
            step.remark(f"answer.{question}", **words.slot_values(slot))
            return screens.show_list(step, snapshot)

    command, summary = subject(step), task.summary if task else None
    named = reading.constraints.department
    if command and named not in (None, command.summary.department):
        command = None
    if command is None or (question is Move.ASK_TIME_LEFT and summary is None):
        step.remark(f"in_general.{question}")
        return screens.carry_on(step)
    text = words.about(f"answer.{question}", command)
    if summary is None:
        return Answer(text)
    if step.turn.shown.command is None or not step.follows_on:
        step.remarks.append(text)
        return screens.show_summary(step, summary)
    text = words.lines([text, words(f"to_confirm.{summary.command_type}")])
    return Answer(text, screens.summary_actions(step, summary))

"""Taps. A terminal sends one back exactly as it was offered."""

from typing import Annotated, Literal

from pydantic import Field

from frontdesk_events.base import Id, Input

VersionNumber = Annotated[int, Field(ge=0, lt=2**31)]


class SelectCandidate(Input):
    type: Literal["SELECT_CANDIDATE"] = "SELECT_CANDIDATE"
    candidate_id: Id
    result_ref: Id
    result_version: VersionNumber


class CommandInteraction(Input):
    type: Literal["CONFIRM_COMMAND", "REJECT_COMMAND"]
    command_id: Id
    command_version: VersionNumber


class TaskInteraction(Input):
    type: Literal["CANCEL_TASK", "RESUME_TASK", "REQUEST_EXTRA_SLOT"]
    task_id: Id


class NoteInteraction(Input):
    type: Literal["COMPLETE_NOTE", "DELETE_NOTE"]
    note_id: Id


Interaction = Annotated[
    SelectCandidate | CommandInteraction | TaskInteraction | NoteInteraction,
    Field(discriminator="type"),
]

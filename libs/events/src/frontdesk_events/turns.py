"""A turn on its way from the gateway, through the router, to a skill."""

from datetime import timedelta
from typing import Literal, Self

from pydantic import AwareDatetime, Field

from frontdesk_events import topics
from frontdesk_events.acts import Act
from frontdesk_events.base import ConversationEvent, Event, Language, Model
from frontdesk_events.identity import Owner, Patient, Scene
from frontdesk_events.interactions import Interaction, SelectCandidate
from frontdesk_events.registry import SKILLS, TAP_OWNERS
from frontdesk_events.tasks import TaskSummary

TURN_DEADLINE = timedelta(seconds=30)

RouteSource = Literal["tap", "rule", "focus", "model", "builtin", "fallback"]


_TAP_ROUTES = {tap.type: skill.route for tap, skill in TAP_OWNERS.items()}


def tap_route(tap: Interaction) -> str:
    """The skill that takes it, or "" if none does."""
    list_owner = tap.list_owner if isinstance(tap, SelectCandidate) else None
    return list_owner or _TAP_ROUTES.get(tap.type, "")


class ResultVersion(Model):
    result_ref: str
    version: int


class CommandVersion(Model):
    command_id: str
    command_version: int


class Shown(Model):
    """The list and the summary on the screen. Typed 第二个 or 确认 applies to these only."""

    result: ResultVersion | None = None
    command: CommandVersion | None = None


class Focus(Model):
    awaiting: str | None = Field(None, description="The skill that has first claim on an answer.")
    task: TaskSummary | None = Field(None, description="The active task, which outlasts asides.")
    task_route: str | None = Field(None, description="The skill of the latest task, open or not.")
    last_route: str | None = Field(None, description="The skill that last showed or did something.")
    misses: int = Field(0, description="Turns in a row that the router did not understand.")
    asked_about: str = Field("", description="The last turn's words, if the router asked back.")


class Exchange(Model):
    said: str
    answer: str
    route: str = Field("", description="Who answered, which decides whether a model may see it.")


class Turn(Model):
    turn_id: str
    conversation_id: str
    owner: Owner
    patients: tuple[Patient, ...]
    full_labels: tuple[str, ...] = Field((), description="If `patients` are masked. Never shown.")
    guest: bool = Field(False, description="Nobody is signed in, so nothing may be held or saved.")
    scene_name: str
    scene: Scene
    language: Language
    now: AwareDatetime = Field(description="The moment of receipt, in the tenant's zone.")
    text: str | None = None
    act: Act | None = Field(None, description="Set by the router; `text` is then its words.")
    caution: str = Field("", description="Set by the router; it opens the turn's answer.")
    to_staff: bool = Field(False, description="A nurse has the call: check only for an emergency.")
    interaction: Interaction | None = None
    shown: Shown = Shown()
    focus: Focus = Focus()
    history: tuple[Exchange, ...] = Field((), description="Only for tenants that use a model.")
    model_calls: int = Field(0, description="Those that routing took.")
    model_failed: bool = Field(False, description="Then the turn finishes on the builtin engine.")

    def without_words(self) -> "Turn":
        """For services that need to know whose turn it is but not what was said."""
        focus = self.focus.but(asked_about="") if self.focus.asked_about else self.focus
        return self.but(text=None, act=None, history=(), full_labels=(), focus=focus)


class TurnEvent(Event):
    turn: Turn

    @property
    def key(self) -> str:
        return self.turn.conversation_id

    @property
    def waiting_turn_id(self) -> str:
        return self.turn.turn_id


class TurnAccepted(TurnEvent):
    TOPIC = topics.TURNS

    declined_by: tuple[str, ...] = ()


class TurnRouted(TurnEvent):
    """Hands a turn to a skill, which must reply unless the turn is only `offered`."""

    skill_topic: str
    route: str
    source: RouteSource
    offered: bool = Field(False, description="Take it only if it plainly answers the skill.")
    declined_by: tuple[str, ...] = ()

    @property
    def topic(self) -> str:
        return self.skill_topic

    @classmethod
    def of_tap(cls, turn: Turn) -> Self | None:
        """A tap needs no reading. None for words, and for a tap that no skill would serve."""
        service = SKILLS.get(tap_route(turn.interaction)) if turn.interaction else None
        if not (service and service.skill) or (turn.guest and not service.skill.serves_guests):
            return None
        return cls(turn=turn, skill_topic=service.topic, route=service.skill.route, source="tap")

    def declined(self) -> TurnAccepted:
        return TurnAccepted(turn=self.turn, declined_by=(*self.declined_by, self.route))


class ConversationClosed(ConversationEvent):
    TOPIC = topics.REGISTRATION

    owner: Owner

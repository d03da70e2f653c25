"""The kinds of act: those that each registered skill declares, and the router's own."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from frontdesk_events import registry
from frontdesk_language.data_files import Data, DataError, read_toml
from frontdesk_language.text import normalise

CHAT, FOCUS = "chat", "focus"
"""Who serves the kinds that no skill declares: the router, or whichever skill is in focus."""

_AFTER_A_STARTER = " \u3000\t\r\n:：,，。、"


class Kind(Data):
    description: str
    like: Literal["change", "cancel", "health_question"] | None = None
    """The router's kind for such words when they name no visit, note or complaint."""
    dictated: bool = False
    """Its words are free text, which may mention other acts, and several in a row stay one act."""
    one_for_each: str | None = None
    """A class of words.toml. Each such word that is asked for is an act of its own."""
    aside: bool = False
    """A question that may stand beside another wish, with none of the skill's cues."""
    asks_rules: bool = False
    """With nothing in view it is a general question, which a fallback skill sees first."""
    lists_records: bool = False
    """It answers talk of the person's own records, which small talk never may."""


class Skill(Data):
    description: str
    """One line for a model's routing prompt."""
    starters: tuple[Annotated[str, Field(min_length=1)], ...] = ()
    """Opening words that start it by hand, even when the tenant is chat-only."""
    openers: tuple[str, ...] = ()
    """Phrases with which a request begins. Dictation with no punctuation may be cut there."""
    cues: tuple[str, ...] = ()
    """Other phrases that tell an outright request from a remark. The classifier still decides."""
    takes_complaints: bool = False
    """It is given the words that raised an alarm, once the person says that it is not urgent."""
    fallback: bool = False
    """It is offered whatever the router could not help with, and general questions first."""
    knows_names_in: tuple[str, ...] = ()
    """It is first offered short acts of these kinds, which may hold a name that only it knows."""
    acts: dict[str, Kind] = Field(min_length=1)
    """The first is what a starter means, unless the words plainly say another."""

    def after_starter(self, text: str) -> str | None:
        """What follows a starter, as the person typed it; None if the text opens with none."""
        text = text.lstrip()
        folded = normalise(text)
        for starter in filter(folded.startswith, self._folded_starters):
            joint = folded[len(starter) - 1 : len(starter) + 1]
            if not (len(joint) == 2 and joint.isascii() and joint.isalpha()):
                return text[len(starter) :].lstrip(_AFTER_A_STARTER)
        return None

    @cached_property
    def _folded_starters(self) -> list[str]:
        return sorted(map(normalise, self.starters), key=len, reverse=True)


class OwnKinds(Data):
    asides: tuple[str, ...]
    focus: dict[str, str]
    desk: dict[str, str]


@dataclass(frozen=True)
class Kinds:
    skills: dict[str, Skill]
    """By route."""
    named: dict[str, Kind]
    owners: dict[str, str]
    """For each kind, a skill's route, `FOCUS` or `CHAT`."""


def load_kinds(folders: Sequence[Path]) -> Kinds:
    """`folders` are the router's own and then a hospital's, which adds to the skills' files."""
    for path in (path for folder in folders for path in folder.glob("skills/*")):
        if path.stem not in registry.SKILLS and not path.name.startswith("."):
            raise DataError(
                f"{path}: no service takes this skill's turns; name the file after one of "
                f"{', '.join(registry.SKILLS)}, or add the skill to the registry of services"
            )
    skills = {route: _load_skill(route, folders) for route in sorted(registry.SKILLS)}
    own = read_toml(OwnKinds, [folders[0] / "kinds.toml"])
    declared = {
        FOCUS: {name: Kind(description=line) for name, line in own.focus.items()},
        CHAT: {
            name: Kind(description=line, aside=name in own.asides)
            for name, line in own.desk.items()
        },
        **{route: skill.acts for route, skill in skills.items()},
    }
    kinds = Kinds(skills, {}, {})
    for owner, acts in declared.items():
        for name, kind in acts.items():
            if name in kinds.named:
                raise DataError(f"skills/{owner}.toml: the act {name} is declared twice")
            kinds.named[name], kinds.owners[name] = kind, owner
    return kinds


def skill_folders(route: str, overlays: Sequence[Path]) -> list[Path]:
    service = registry.SKILLS[route]
    try:
        return [folder / "skills" for folder in (service.folder, *overlays)]
    except ModuleNotFoundError:
        raise DataError(f"{service.name} is registered, but {service.package} is missing") from None


def _load_skill(route: str, overlays: Sequence[Path]) -> Skill:
    paths = [folder / f"{route}.toml" for folder in skill_folders(route, overlays)]
    if not paths[0].is_file():
        raise DataError(f"{route} is registered as a skill, but has no {paths[0]}")
    return read_toml(Skill, paths)

"""The router's questions about a sentence, answered from the data files."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from frontdesk_language.text import SHORT_ANSWER
from frontdesk_router.understanding.classifier import Classifier
from frontdesk_router.understanding.data import DataError, lines, read
from frontdesk_router.understanding.emergency import EmergencyData, EmergencyRules
from frontdesk_router.understanding.emergency_classifier import (
    EmergencyClassifier,
    EmergencyExamples,
)
from frontdesk_router.understanding.features import Features, Words
from frontdesk_router.understanding.patterns import any_of, tidy
from frontdesk_router.understanding.skill import Skill, Start
from frontdesk_router.understanding.small_talk import Chat, Topic

CHAT = "chat"
EMERGENCY = "emergency"
UNSURE = "unsure"

# A skill may write, so it needs better odds than small talk does.
_SURE_OF_A_SKILL = 0.6
_SURE_OF_CHAT = 0.45

Answer = TypeVar("Answer")


class Understanding:
    """Every method takes the text as the person typed it."""

    def __init__(
        self,
        skills: Sequence[Skill],
        chat: Chat,
        words: Words,
        emergencies: EmergencyRules,
        unlisted_emergencies: EmergencyClassifier,
    ) -> None:
        _refuse_repeats("route code", [CHAT, EMERGENCY, UNSURE, *(s.route for s in skills)])
        _refuse_repeats("interaction type", [kind for s in skills for kind in s.interactions])
        self.skills = {skill.route: skill for skill in skills}
        routes: dict[str, Skill | Chat] = {**self.skills, CHAT: chat}
        self.descriptions = {code: route.description for code, route in routes.items()}
        """Each route code that a model may answer, with its line for the prompt."""
        self._triggers = {skill.route: any_of(skill.triggers) for skill in skills}
        self._follow_ups = {skill.route: any_of(skill.follow_ups) for skill in skills}
        self._topics = {topic: any_of(chat.topics.get(topic, ())) for topic in Topic}
        self._emergencies = emergencies
        self._danger = _recalling_short(
            lambda text: emergencies.kind(text) or unlisted_emergencies.kind(text)
        )
        self._features = Features(words)
        self._classifier = Classifier(
            {
                code: [self._features.of(tidy(sentence)) for sentence in lines(route.examples)]
                for code, route in routes.items()
            }
        )
        self._odds = _recalling_short(
            lambda text: self._classifier.probabilities(self._features.of(text))
        )

    def route(self, text: str) -> str:
        """The builtin decision on a first turn: `EMERGENCY`, or else what `classify` answers."""
        return EMERGENCY if self.emergency(text) else self.classify(text)

    def classify(self, text: str, previous: str = "") -> str:
        """A skill's route code, `CHAT` or `UNSURE`. `previous` is what the person said last."""
        for route, follow_up in self._follow_ups.items():
            if follow_up.search(tidy(text)):
                return route if previous and self.classify(previous) == route else CHAT
        if skill := self.triggered(text):
            return skill.route
        odds = self._odds(tidy(text))
        best = max(odds, key=odds.__getitem__)
        return (
            best if odds[best] >= (_SURE_OF_CHAT if best == CHAT else _SURE_OF_A_SKILL) else UNSURE
        )

    def started(self, text: str) -> Start | None:
        """The skill that the text starts by hand, such as `/note buy milk`."""
        for skill in self.skills.values():
            if (rest := skill.after_starter(text)) is not None:
                return Start(skill, rest)
        return None

    def triggered(self, text: str) -> Skill | None:
        """The skill that the text plainly asks for, even if another one awaits an answer."""
        if start := self.started(text):
            return start.skill
        text = tidy(text)
        routes = [route for route, trigger in self._triggers.items() if trigger.search(text)]
        if len(routes) > 1:
            return self.skills[max(routes, key=self._odds(text).__getitem__)]
        return self.skills[routes[0]] if routes else None

    def owner(self, interaction_type: str) -> Skill | None:
        return next((s for s in self.skills.values() if interaction_type in s.interactions), None)

    def emergency(self, text: str) -> str | None:
        """The kind of danger that is happening now, such as `heart` or `SELF_HARM`."""
        return self._danger(tidy(text))

    def says_not_urgent(self, text: str) -> bool:
        """Whether the person says that it is no emergency, and so may go on."""
        return self._emergencies.says_not_urgent(tidy(text))

    def small_talk(self, text: str) -> Topic:
        text = tidy(text)
        return next((t for t, words in self._topics.items() if words.search(text)), Topic.OTHER)


def _recalling_short(question: Callable[[str], Answer]) -> Callable[[str], Answer]:
    recalled = lru_cache(maxsize=1024)(question)
    return lambda text: recalled(text) if len(text) <= SHORT_ANSWER else question(text)


def load(extra_folder: Path | None = None) -> Understanding:
    """Read the built-in data and a hospital's additions, and train. Call it once per process."""
    folders = [Path(__file__).parent]
    if extra_folder is not None:
        _refuse_strays(extra_folder)
        folders.append(extra_folder)
    names = {f"skills/{path.name}" for folder in folders for path in folder.glob("skills/*.toml")}
    skills = [read(Skill, name, folders) for name in sorted(names)]
    chat = read(Chat, "chat.toml", folders)
    rules = EmergencyRules(read(EmergencyData, "emergency.toml", folders))
    return Understanding(
        skills,
        chat,
        read(Words, "words.toml", folders),
        rules,
        EmergencyClassifier(
            read(EmergencyExamples, "emergency_examples.toml", folders),
            read(Words, "emergency_words.toml", folders),
            rules,
            everyday=[*chat.examples, *(block for skill in skills for block in skill.examples)],
        ),
    )


def _refuse_strays(folder: Path) -> None:
    """A misnamed file of emergency rules must not pass for a loaded one."""
    if not folder.is_dir():
        raise DataError(f"{folder} is not a folder")
    known = sorted(path.name for path in Path(__file__).parent.glob("*.toml"))
    for path in folder.glob("*.toml"):
        if path.name not in known:
            raise DataError(f"{path}: expected {', '.join(known)}, or a file under skills/")


def _refuse_repeats(what: str, names: Sequence[str]) -> None:
    for name in names:
        if names.count(name) > 1:
            raise DataError(f"the {what} {name} is claimed twice")

"""From a turn's text to its acts."""

from pathlib import Path

from frontdesk_events.acts import Act
from frontdesk_language.answers import plain_answer
from frontdesk_language.classifier import load_classifier
from frontdesk_language.text import visible
from frontdesk_router.understanding.acts.background import background_of, without_background
from frontdesk_router.understanding.acts.evidence import weighed
from frontdesk_router.understanding.acts.guess import Guess, Guesser
from frontdesk_router.understanding.acts.lexicon import TIMES
from frontdesk_router.understanding.acts.parts import Language, Part
from frontdesk_router.understanding.acts.shared_words import completed, one_for_each
from frontdesk_router.understanding.acts.split import split_wishes
from frontdesk_router.understanding.acts.training import read_sources

_OVERRULES_A_STARTER = 0.75


class ActReader:
    def __init__(self, extra_folder: Path | None = None) -> None:
        sources = read_sources(extra_folder)
        self.kinds = sources.kinds
        self._guesser = Guesser(
            self.kinds,
            load_classifier(sources.of_kind, sources.folders),
            load_classifier(sources.of_mood, sources.folders),
            sources.moods,
        )
        self.language = Language(self.kinds, sources.lexicon, self._guesser)

    def read(self, text: str, in_focus: str | None = None, *, most: int | None = None) -> list[Act]:
        """One act or more, in order. `in_focus` is the skill that a bare answer would be for."""
        acts: list[Act] = []
        for wish in split_wishes(visible(text).strip(), self.language, in_focus):
            for act in one_for_each(self.read_one(wish), self.language):
                whole = completed(act, acts[-1], self.language) if acts else act
                acts.append(whole.but(index=len(acts)))
                if len(acts) == most:
                    return acts
        return acts

    def read_one(self, words: str) -> Act:
        background = background_of(words, self.language)
        guess = weighed(Part(without_background(words, background), self.language))
        return _act(words, guess, background)

    def read_as(self, words: str, owner: str) -> Act:
        """As one of a skill's kinds, or of the desk's own for `CHAT`."""
        return _act(words, self._guesser.within(words, owner), background_of(words, self.language))

    def started(self, text: str) -> Act | None:
        """The act of a text that starts a skill by hand, such as `/note buy milk`."""
        for route, skill in self.kinds.skills.items():
            if (words := skill.after_starter(visible(text))) is None:
                continue
            guess = self._guesser.best(words)
            if words and guess.odds >= _OVERRULES_A_STARTER:
                if guess.owner == route or guess.kind == "undo":
                    return _act(words, guess).but(route=route)
                if guess.kind in ("change", "cancel"):
                    alike = (name for name, kind in skill.acts.items() if kind.like == guess.kind)
                    if name := next(alike, None):
                        return _act(words, guess).but(kind=name, route=route)
            return Act(kind=next(iter(skill.acts)), words=words, route=route)
        return None

    def second_guess(self, words: str) -> Act | None:
        """A skill's kind that may be meant by words that are about nothing in focus."""
        guess = self._guesser.among(words, [k for s in self.kinds.skills.values() for k in s.acts])
        return _act(words, guess).but(sure=False) if guess.is_possible else None

    def about_records(self, words: str) -> Act | None:
        listings = [name for name, kind in self.kinds.named.items() if kind.lists_records]
        guess = self._guesser.among(words, listings)
        return _act(words, guess).but(sure=True) if guess.is_possible else None

    def rivals(self, act: Act) -> list[str]:
        """The other skills that could make this change, if its words name none of them."""
        kind = self.kinds.named[act.kind]
        family, part = kind.like or act.kind, Part(act.words, self.language)
        if family not in ("change", "cancel") or part.has("department"):
            return []
        able = [
            route
            for route, skill in self.kinds.skills.items()
            if any(each.like == family for each in skill.acts.values())
        ]
        if any(cue.route in able for cue in part.tagged.cues):
            return []
        return [route for route in able if route != act.route]

    def about_focus(self, act: Act) -> Act | None:
        """The same change to whatever is in focus, unless the words name something of their own."""
        family = self.kinds.named[act.kind].like
        is_bare = family and not Part(act.words, self.language).has("medicine", "visit", "doctor")
        return act.but(kind=family, route="") if is_bare else None

    def settled(self, words: str, answer: str) -> Act | None:
        """The act of words that the desk asked about, if the answer is yes or names a skill."""
        reply = Part(answer.removeprefix("是"), self.language)
        if plain_answer(answer, casual=True) == "yes":
            act = self.read_one(words)
            is_asked = act.kind in ("book", "save_note")
            return act.but(sure=True, mood="request") if is_asked else None
        routes = {cue.route for cue in reply.tagged.cues}
        if len(routes) != 1 or reply.has_content or reply.has("stop", *TIMES):
            return None
        route, kind = routes.pop(), self.read_one(words).kind
        acts = self.kinds.skills[route].acts
        alike = (name for name, each in acts.items() if kind in (name, each.like))
        return Act(kind=next(alike, next(iter(acts))), words=words, route=route)

    def odds_of(self, words: str, route: str) -> float:
        return self._guesser.among(words, self.kinds.skills[route].acts).owner_odds

    def is_clear(self, act: Act) -> bool:
        """Whether it is known who serves it, though perhaps not which kind it is."""
        rest = without_background(act.words, act.background)
        return act.sure or act.by_model or self._guesser.best(rest).is_clear

    def is_outright(self, words: str) -> bool:
        return Part(words, self.language).is_outright


def _act(words: str, guess: Guess, background: tuple[str, ...] = ()) -> Act:
    return Act(
        kind=guess.kind,
        words=words,
        mood="background" if guess.kind == "background" else guess.mood,
        route=guess.owner if guess.is_for_a_skill else "",
        background=background,
        sure=guess.is_sure,
    )

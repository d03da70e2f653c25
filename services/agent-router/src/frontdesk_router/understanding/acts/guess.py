"""The kind and mood of words that hold one wish."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple, cast

from frontdesk_events.acts import Mood
from frontdesk_language.classifier import Classifier
from frontdesk_router.understanding.acts.kinds import CHAT, FOCUS, Kinds

_SURE = 0.6
_CLEAR = 0.5
_POSSIBLE = 0.2


@dataclass(frozen=True, slots=True)
class Guess:
    kind: str
    owner: str
    """A skill's route, `FOCUS` or `CHAT`."""
    odds: float
    owner_odds: float
    """Of all the owner's kinds together."""
    mood: Mood = "request"
    mood_odds: float = 1

    @property
    def is_sure(self) -> bool:
        """Enough to write. Nothing is written for the desk's own kinds, so they need less."""
        return self.is_clear if self.owner == CHAT else min(self.odds, self.mood_odds) >= _SURE

    @property
    def is_clear(self) -> bool:
        """Enough to say who serves it."""
        return self.owner_odds >= _CLEAR

    @property
    def is_possible(self) -> bool:
        return self.odds >= _POSSIBLE

    @property
    def is_for_a_skill(self) -> bool:
        return self.owner not in (CHAT, FOCUS)


class _Odds(NamedTuple):
    of_kind: dict[str, float]
    """The likeliest first."""
    of_owner: dict[str, float]


class Guesser:
    def __init__(
        self,
        kinds: Kinds,
        of_kind: Classifier,
        of_mood: Classifier,
        moods: Mapping[str, Collection[str]],
    ) -> None:
        """`moods` gives those that each kind can have."""
        self._kinds, self._of_kind, self._of_mood, self._moods = kinds, of_kind, of_mood, moods
        self.knows = of_kind.knows
        self._families = {name: kind.like or name for name, kind in kinds.named.items()}
        # A turn's clauses are weighed several times over.
        self._odds = lru_cache(maxsize=64)(self._weigh)
        self.best = lru_cache(maxsize=64)(self._best)

    def _best(self, text: str) -> Guess:
        """The likeliest kind of the likeliest owner. Kinds that are alike pool their odds."""
        weighed, owners = self._odds(text), self._kinds.owners
        ranked, of_owner = weighed
        most = max(of_owner.values())
        best = self._guess(next(k for k in ranked if of_owner[owners[k]] == most), weighed)
        family = self._families[next(iter(ranked))]
        alike = [self._guess(kind, weighed) for kind in ranked if self._families[kind] == family]
        first, *others = alike
        if (odds := sum(guess.odds for guess in alike)) >= _CLEAR and others:
            if first.is_for_a_skill and any(
                rival.is_for_a_skill and rival.owner != first.owner and 2 * rival.odds > first.odds
                for rival in others
            ):
                # It is surely a change, but of a visit or of a note? The focus decides.
                first = next(guess for guess in alike if guess.kind == family)
            elif first.is_for_a_skill:
                odds -= sum(g.odds for g in others if g.is_for_a_skill)
            best = replace(first, odds=odds, owner_odds=max(odds, first.owner_odds))
        return self._with_mood(best, text)

    def among(self, text: str, kinds: Collection[str]) -> Guess:
        weighed = self._odds(text)
        kind = next(kind for kind in weighed.of_kind if kind in kinds)
        return self._with_mood(self._guess(kind, weighed), text)

    def within(self, text: str, owner: str) -> Guess:
        """The likeliest of one owner's kinds, with its odds among them."""
        best = self.among(text, [kind for kind, of in self._kinds.owners.items() if of == owner])
        return replace(best, odds=best.odds / (best.owner_odds or 1), owner_odds=1)

    def _guess(self, kind: str, odds: _Odds) -> Guess:
        owner = self._kinds.owners[kind]
        return Guess(kind, owner, odds.of_kind[kind], odds.of_owner[owner])

    def _with_mood(self, guess: Guess, text: str) -> Guess:
        if len(possible := self._moods[guess.kind]) == 1:
            return guess
        moods = {m: odds for m, odds in self._of_mood.probabilities(text).items() if m in possible}
        mood = max(moods, key=moods.__getitem__)
        return replace(guess, mood=cast(Mood, mood), mood_odds=moods[mood] / sum(moods.values()))

    def _weigh(self, text: str) -> _Odds:
        odds, owners = self._of_kind.probabilities(text), self._kinds.owners
        totals = dict.fromkeys(owners.values(), 0.0)
        for kind, each in odds.items():
            totals[owners[kind]] += each
        return _Odds(dict(sorted(odds.items(), key=itemgetter(1), reverse=True)), totals)

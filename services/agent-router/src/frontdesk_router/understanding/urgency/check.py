"""The rules and the classifier, asked together. The classifier only ever raises the urgency."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from frontdesk_language.classifier import Classifier
from frontdesk_language.text import Span, normalise, visible, without_spans
from frontdesk_router.understanding.urgency.assessment import CALM, SELF_HARM, UNLISTED, Assessment
from frontdesk_router.understanding.urgency.likeness import Features
from frontdesk_router.understanding.urgency.reading import Reading
from frontdesk_router.understanding.urgency.rules import Rules

EMERGENCY, SUICIDAL, CAUTION = "emergency", "self_harm", "caution"
LABELS = (EMERGENCY, SUICIDAL, CAUTION, "look_alike", "ordinary")


@dataclass(frozen=True, slots=True)
class _Bars:
    """The classifier's odds of a grave danger that it takes to act."""

    alarm: float
    caution: float


_SHORT_TEXT = 35
"""Characters or English words. A longer text gathers alarming words by chance."""
_SHORT, _LONG = _Bars(0.64, 0.2), _Bars(0.72, 0.28)
_ALARM_BESIDE_CAUTIONS = (0.52, 0.38, 0.2)
"""With one, two, and three or more grounds: each kind of caution, and that it is pressing."""
_ONE_COMPLAINT = 14
"""A text this short says one thing, however many cautions it matches: 今天头疼得厉害."""
_WORRYING_WITH_CAUTIONS = 0.6
_OVERLAP = 40
_PASSAGE = 160
"""Characters weighed together. In a longer text a sign would drown."""
_PUNCTUATION = " ,.;!?，。；！？、"


class Urgency:
    """Every method takes the text as the person typed it."""

    def __init__(self, rules: Rules, features: Features, classifier: Classifier) -> None:
        self._features = features
        self._rules = rules
        self._classifier = classifier
        # A turn that raises an alarm is assessed again beside the stored one.
        self.assess = lru_cache(maxsize=4)(self._assess)

    def _assess(self, text: str) -> Assessment:
        found = CALM
        # Correcting by sound may also spoil a sign, so the words as typed count too.
        for words in dict.fromkeys((text, self._rules.spelling.correct(text))):
            reading = self._read(words)
            by_rule = self._rules.assess(reading)
            found = found.raised_by(by_rule)
            if not found.emergencies:
                found = found.raised_by(self._likeness(reading, by_rule))
        return found

    def repeats(self, text: str, earlier: str) -> bool:
        """Whether the text has no emergency but in clauses that were said before."""
        reading, before = self._read(text), normalise(earlier)
        said = (reading.words(clause).strip(_PUNCTUATION) for clause in reading.clauses)
        return not self.assess(",".join(c for c in said if normalise(c) not in before)).emergencies

    def is_getting_worse(self, text: str) -> bool:
        return bool(self._read(text).spans(self._rules.worse))

    def says_urgent(self, text: str) -> bool:
        return bool(self._read(text).spans(self._rules.urgent))

    def says_not_urgent(self, text: str) -> bool:
        reading = self._read(text)
        return bool(reading.spans(self._rules.not_urgent)) and not reading.spans(self._rules.doubt)

    def without_reassurance(self, text: str) -> str:
        """Less each clause that only reassures, and the reassuring words of the others."""
        reading = self._read(text)
        dropped = {at for span in reading.spans(self._rules.not_urgent) for at in range(*span)}
        for start, end in reading.clauses:
            kept = [at for at in range(start, end) if at not in dropped]
            left = "".join(reading.tokens[at].text for at in kept).strip(_PUNCTUATION)
            if len(kept) < end - start and len(left) < 2:
                dropped.update(kept)
        spans = ((reading.tokens[at].start, reading.tokens[at].end) for at in dropped)
        return " ".join(without_spans(reading.text, spans).split()).strip(_PUNCTUATION)

    def _read(self, text: str) -> Reading:
        return Reading(visible(text), self._rules.lexicon)

    def _likeness(self, reading: Reading, by_rule: Assessment) -> Assessment:
        is_long = len(reading.tokens) > _SHORT_TEXT
        if not (by_rule.cautions or is_long or self._features.names_a_sign(reading)):
            return CALM
        found = self._classify(reading, reading.clauses, by_rule)
        if found == CALM:
            return found
        kind = (*found.emergencies, *found.cautions)[0]
        left = self._rules.unexcused(reading, reading.clauses, kind)
        if left == reading.clauses:
            return found
        # Where in a clause the danger lies is unknown, so an excused alarm leaves a caution.
        return self._classify(reading, left, by_rule).raised_by(Assessment((), found.emergencies))

    def _classify(
        self, reading: Reading, clauses: Sequence[Span], by_rule: Assessment
    ) -> Assessment:
        found, reassures = CALM, reading.spans(self._rules.not_urgent)
        bars = self._bars(reading, by_rule)
        for passage in _passages(reading, clauses):
            # 没事 or 老毛病 beside a sign must not talk the classifier out of it.
            bare = self.without_reassurance(passage) if reassures else passage
            for words in dict.fromkeys((passage, bare)):
                odds = self._classifier.probabilities(words)
                found = found.raised_by(_judge(odds, by_rule, bars))
        return found

    def _bars(self, reading: Reading, by_rule: Assessment) -> _Bars:
        bars = _SHORT if len(reading.tokens) <= _SHORT_TEXT else _LONG
        if not by_rule.cautions:
            return bars
        grounds = len(by_rule.cautions) + bool(reading.spans(self._rules.pressing))
        if len(reading.tokens) <= _ONE_COMPLAINT:
            grounds = 1
        return replace(bars, alarm=_ALARM_BESIDE_CAUTIONS[:grounds][-1])


def _judge(odds: dict[str, float], by_rule: Assessment, bars: _Bars) -> Assessment:
    grave = odds[EMERGENCY] + odds[SUICIDAL]
    named = next((kind for kind in by_rule.cautions if kind != SELF_HARM), UNLISTED)
    kind = SELF_HARM if odds[SUICIDAL] > max(odds[EMERGENCY], odds[CAUTION]) else named
    if grave >= bars.alarm:
        return Assessment(emergencies=(kind,))
    if grave >= bars.caution or grave + odds[CAUTION] >= _WORRYING_WITH_CAUTIONS:
        return Assessment(cautions=(kind,))
    return CALM


def _passages(reading: Reading, clauses: Sequence[Span]) -> Iterator[str]:
    """The clauses' words in parts, each of which overlaps the one before."""
    text = " ".join(map(reading.words, clauses))
    for start in range(0, len(text), _PASSAGE - _OVERLAP):
        yield text[start : start + _PASSAGE]
        if start + _PASSAGE >= len(text):
            return

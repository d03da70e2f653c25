"""Multinomial logistic regression over named features, small enough to train at start-up."""

import math
import random
from collections.abc import Mapping, Sequence

_PASSES = 8
_LEARNING_RATE = 2.0
_LEARNT = 0.98
"""An example predicted this surely is skipped, which saves most of the training time."""
_FEWEST_ROWS = 100
"""A label with fewer examples repeats them, so that a new skill is not drowned out."""

# Classes and cues carry over to unseen sentences. A bare word mostly recalls one example.
_GENERAL, _MIXED, _LITERAL = 1.0, 0.7, 0.45

Vector = list[tuple[list[float], float]]
"""For each feature of a sentence, its weight for every label, and its value."""


class Classifier:
    def __init__(self, examples: Mapping[str, Sequence[Sequence[str]]]) -> None:
        """Train on each label's examples. The same examples always give the same weights."""
        self._labels = list(examples)
        self._weights = {
            feature: [0.0] * len(examples)
            for sentences in examples.values()
            for features in sentences
            for feature in features
        }
        rows = [
            (label, self._vector(features))
            for label, sentences in enumerate(examples.values())
            for features in list(sentences) * math.ceil(_FEWEST_ROWS / len(sentences))
        ]
        order = random.Random(0)
        for done in range(_PASSES):
            order.shuffle(rows)
            for label, vector in rows:
                self._learn(label, vector, rate=_LEARNING_RATE * (1 - done / _PASSES))

    def probabilities(self, features: Sequence[str]) -> dict[str, float]:
        return dict(zip(self._labels, self._predict(self._vector(features)), strict=True))

    def _vector(self, features: Sequence[str]) -> Vector:
        known = [(self._weights[name], _value(name)) for name in features if name in self._weights]
        # A gentler scaling than unit length, so that a long sentence's one request still counts.
        scale = 2 * math.sqrt(math.hypot(*(value for _, value in known)))
        return [(weights, value / scale) for weights, value in known]

    def _predict(self, vector: Vector) -> list[float]:
        scores = [
            sum([weights[label] * value for weights, value in vector])
            for label in range(len(self._labels))
        ]
        best = max(scores)
        odds = [math.exp(score - best) for score in scores]
        total = sum(odds)
        return [odd / total for odd in odds]

    def _learn(self, answer: int, vector: Vector, *, rate: float) -> None:
        predicted = self._predict(vector)
        if predicted[answer] < _LEARNT:
            for label, probability in enumerate(predicted):
                step = rate * ((label == answer) - probability)
                for weights, value in vector:
                    weights[label] += step * value


def _value(feature: str) -> float:
    if feature.startswith("cue:"):
        return 2 * _GENERAL
    if feature.startswith("<") and feature.endswith(">"):
        return _GENERAL
    return _MIXED if "<" in feature else _LITERAL

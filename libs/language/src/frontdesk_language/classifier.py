"""Small text classifiers. scikit-learn trains them ahead of time, and their weights are shipped."""

import hashlib
import json
import logging
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from frontdesk_language.data_files import DataError, blaming

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TrainingSet:
    name: str
    examples: Mapping[str, Sequence[str]]
    """Sentences by label."""
    features: Callable[[str], Iterable[str]]
    dictionaries: Sequence[Path] = ()
    """The data files that `features` depends on."""
    regularisation: float = 20.0
    """scikit-learn's C."""
    favours_rare: bool = True
    """Weigh features by inverse document frequency. Unwise where the common words decide."""

    @property
    def digest(self) -> str:
        digest = hashlib.sha256(json.dumps([self.examples, self.regularisation]).encode())
        for path in filter(Path.is_file, self.dictionaries):
            digest.update(path.read_text("utf-8-sig").encode())
        return digest.hexdigest()


class Classifier:
    """Logistic regression over TF-IDF, with each feature counted once."""

    def __init__(self, training: TrainingSet, arrays: Mapping[str, NDArray[np.generic]]) -> None:
        self._features = training.features
        self._labels: list[str] = arrays["labels"].tolist()
        names = arrays["features"].tobytes().decode().split("\n")
        self._rows = {name: row for row, name in enumerate(names)}
        idf = arrays["idf"].astype(np.float32)[:, np.newaxis]
        # The last column adds up to the squared length of a text's vector.
        self._terms = np.hstack([arrays["weights"].astype(np.float32), idf]) * idf
        self._bias: list[float] = arrays["bias"].tolist()

    def knows(self, feature: str) -> bool:
        """Whether the examples have it."""
        return feature in self._rows

    def probabilities(self, text: str) -> dict[str, float]:
        rows = sorted({row for row in map(self._rows.get, self._features(text)) if row is not None})
        *sums, squares = self._terms.take(rows, axis=0).sum(axis=0).tolist()
        length = math.sqrt(squares) or 1
        scores = [total / length + bias for total, bias in zip(sums, self._bias, strict=True)]
        best = max(scores)
        odds = [math.exp(score - best) for score in scores]
        whole = sum(odds)
        return {label: each / whole for label, each in zip(self._labels, odds, strict=True)}


def ngrams(tokens: Sequence[str]) -> list[str]:
    """Runs of one to three tokens. The first and last tokens are marked."""
    pairs = [f"{left} {right}" for left, right in pairwise(("^", *tokens, "$"))]
    triples = [f"{pair} {token}" for pair, token in zip(pairs[1:], tokens[2:], strict=False)]
    return [*tokens, *pairs, *triples]


def read_examples(folders: Iterable[Path]) -> dict[str, list[str]]:
    """Each `LABEL.txt` in the folders holds one sentence a line. `#` starts a comment line."""
    examples: dict[str, list[str]] = {}
    for path in (path for folder in folders for path in sorted(folder.glob("*.txt"))):
        with blaming(path):
            lines = map(str.strip, path.read_text("utf-8-sig").splitlines())
        if sentences := [line for line in lines if line and not line.startswith("#")]:
            examples.setdefault(path.stem, []).extend(sentences)
    return dict(sorted(examples.items()))


def load_classifier(training: TrainingSet, folders: Sequence[Path]) -> Classifier:
    """With the weights that one of the folders holds for these examples, or else trained now."""
    if path := stored_weights(training, folders):
        with np.load(path) as arrays:
            return Classifier(training, arrays)
    log.warning("training the %s classifier; `frontdesk train` spares this wait", training.name)
    return Classifier(training, _train(training))


def stored_weights(training: TrainingSet, folders: Sequence[Path]) -> Path | None:
    digest = training.digest
    for path in filter(Path.is_file, (folder / f"{training.name}.npz" for folder in folders)):
        with blaming(path), np.load(path) as arrays:
            if arrays["digest"] == digest:
                return path
    return None


def save_weights(training: TrainingSet, folder: Path) -> Path:
    path = folder / f"{training.name}.npz"
    np.savez_compressed(path, allow_pickle=False, **_train(training))
    return path


def _train(training: TrainingSet) -> dict[str, NDArray[np.generic]]:
    # Imported here because it costs a service a second and 100 MB.
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression

    if len(training.examples) < 3:
        raise DataError(f"the {training.name} classifier needs examples of three labels or more")
    labels = [label for label, sentences in training.examples.items() for _ in sentences]
    sentences = [sentence for each in training.examples.values() for sentence in each]
    vectoriser = TfidfVectorizer(
        analyzer=training.features, binary=True, min_df=2, use_idf=training.favours_rare
    )
    # On sparse text, saga needs a tenth of the default solver's time.
    model = LogisticRegression(
        C=training.regularisation, solver="saga", tol=1e-3, max_iter=1000, random_state=0
    )
    model.fit(vectoriser.fit_transform(sentences), labels)
    names = "\n".join(vectoriser.get_feature_names_out())
    idf = vectoriser.idf_ if training.favours_rare else np.ones(len(vectoriser.vocabulary_))
    return {
        "digest": np.array(training.digest),
        "labels": model.classes_,
        "features": np.frombuffer(names.encode(), np.uint8),
        "idf": idf.astype(np.float16),
        # Two decimals change no answer, and halve the file.
        "weights": model.coef_.T.round(2).astype(np.float16),
        "bias": model.intercept_,
    }

"""Reads the built-in urgency files and a hospital's additions to them."""

from pathlib import Path

from frontdesk_language.classifier import TrainingSet, load_classifier, read_examples
from frontdesk_language.data_files import Data, DataError, blaming, read_toml
from frontdesk_router.understanding.urgency.check import LABELS, Urgency
from frontdesk_router.understanding.urgency.likeness import Features, Hints
from frontdesk_router.understanding.urgency.patterns import Lexicon
from frontdesk_router.understanding.urgency.rules import Listings, Rules, RulesData

BUILT_IN = Path(__file__).parent
_SIGNS = "signs/*.toml"
_FILES = (
    _SIGNS,
    *(f"{name}.toml" for name in ("excuses", "words", "hints")),
    *(f"examples/{label}.txt" for label in LABELS),
)


class _Classes(Data):
    classes: dict[str, Listings]


def urgency_training(router_folder: Path | None = None) -> tuple[TrainingSet, list[Path]]:
    """The examples, and the folders that may hold their weights."""
    folders = _folders(router_folder)
    return _training(folders, _features(folders, _lexicon(folders))), folders


def load_urgency(router_folder: Path | None = None) -> Urgency:
    folders = _folders(router_folder)
    lexicon = _lexicon(folders)
    signs = (path for folder in folders for path in sorted(folder.glob(_SIGNS)))
    data = read_toml(RulesData, (*_paths(folders, "excuses"), *signs))
    with blaming(folders[-1]):
        rules = Rules(data, lexicon)
    features = _features(folders, lexicon)
    return Urgency(rules, features, load_classifier(_training(folders, features), folders))


def _folders(router_folder: Path | None) -> list[Path]:
    """The built-in folder, then a hospital's. A misnamed file must not pass for a loaded one."""
    if router_folder is None:
        return [BUILT_IN]
    for path in router_folder.glob("emergenc*.toml"):
        raise DataError(f"{path}: rewrite it as phrases under urgency/; see docs/understanding.md")
    folder = router_folder / "urgency"
    known = {path for name in _FILES for path in folder.glob(name)}
    for path in (*folder.rglob("*.toml"), *folder.rglob("*.txt")):
        if path not in known:
            raise DataError(f"{path}: expected {', '.join(_FILES)}")
    return [BUILT_IN, folder] if folder.is_dir() else [BUILT_IN]


def _paths(folders: list[Path], name: str) -> list[Path]:
    return [path for folder in folders if (path := folder / f"{name}.toml").is_file()]


def _lexicon(folders: list[Path]) -> Lexicon:
    paths = _paths(folders, "words")
    classes = read_toml(_Classes, paths).classes
    with blaming(paths[-1]):
        return Lexicon(classes)


def _features(folders: list[Path], lexicon: Lexicon) -> Features:
    paths = _paths(folders, "hints")
    hints = read_toml(Hints, paths)
    with blaming(paths[-1]):
        return Features(lexicon, hints)


def _training(folders: list[Path], features: Features) -> TrainingSet:
    examples = read_examples(folder / "examples" for folder in folders)
    dictionaries = (*_paths(folders, "words"), *_paths(folders, "hints"))
    return TrainingSet("urgency", examples, features, dictionaries, regularisation=6)

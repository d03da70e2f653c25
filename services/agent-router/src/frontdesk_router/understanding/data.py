"""Reading the TOML data files, with a hospital's own files laid over the built-in ones."""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError


class DataError(ValueError):
    """A data file cannot be used. The message says which, and why."""


class Data(BaseModel):
    """The form of a data file. Unknown keys are refused, so a misspelt rule is never ignored."""

    model_config = ConfigDict(frozen=True, extra="forbid")


Form = TypeVar("Form", bound=Data)


def read(form: type[Form], name: str, folders: Sequence[Path]) -> Form:
    """Merge the file called `name` from each folder that has it."""
    paths = [folder / name for folder in folders if (folder / name).is_file()]
    merged: dict[str, Any] = {}
    for path in paths:
        try:
            merged = _merge(merged, tomllib.loads(path.read_text(encoding="utf-8-sig")))
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise DataError(f"{path}: {error}") from error
    try:
        return form.model_validate(merged)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        raise DataError(f"{paths[-1]}: {'; '.join(faults)}") from error


def lines(blocks: Sequence[str]) -> list[str]:
    """The sentences in blocks of text that hold one a line."""
    return [line for block in blocks for line in block.splitlines() if line.strip()]


def _merge(base: Mapping[str, Any], extra: Mapping[str, Any]) -> dict[str, Any]:
    """Tables merge, lists add up, and a single value replaces the earlier one."""
    merged = dict(base)
    for key, value in extra.items():
        match merged.get(key), value:
            case dict(earlier), dict():
                merged[key] = _merge(earlier, value)
            case list(earlier), list():
                merged[key] = earlier + value
            case _:
                merged[key] = value
    return merged

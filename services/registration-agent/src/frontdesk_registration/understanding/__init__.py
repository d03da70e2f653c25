"""Understanding a booking conversation with no model, in Chinese and English.

`load` reads the dictionaries, and `read` is a pure function from a sentence to a `Reading`.
"""

from .choice import Choice, Option
from .constraints import Constraints
from .patients import Who
from .reading import Reading, department_called, dry_run, preview, read
from .sentence import Names
from .summary import AtSummary
from .terms import Field, Move, Preference, Value
from .vocabulary import Vocabulary, load

__all__ = [
    "AtSummary",
    "Choice",
    "Constraints",
    "Field",
    "Move",
    "Names",
    "Option",
    "Preference",
    "Reading",
    "Value",
    "Vocabulary",
    "Who",
    "department_called",
    "dry_run",
    "load",
    "preview",
    "read",
]

"""A laboratory for test case prioritization.

`read` and `Subject` give a program's tests, which `order`, `reduce` and `score` work on.
`run` runs a study from a spec, with algorithms and metrics of your own.
"""

from _forerun._native import VERSION

from ._functions import Metric
from ._ordering import order, reduce, score
from ._results import Results
from ._study import run
from ._subject import Subject, read
from ._suite import Suite
from .errors import AlgorithmError, Error, FolderError, InputError, SpecError

__version__: str = VERSION

__all__ = [
    "AlgorithmError",
    "Error",
    "FolderError",
    "InputError",
    "Metric",
    "Results",
    "SpecError",
    "Subject",
    "Suite",
    "order",
    "read",
    "reduce",
    "run",
    "score",
]

"""A program's tests, from files or from arrays."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import combinations
from typing import Union

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from _forerun import _native

from ._values import amounts_of, matrix_of, rows_of
from .errors import InputError

FilePath = Union[str, "os.PathLike[str]"]
Matrix = Union[ArrayLike, sparse.sparray, sparse.spmatrix]


class Subject:
    """A program's tests, with what each covers, costs and detects.

    `coverage` and `faults` have a row for each test, and a cell above 0 where it reaches an element or a fault.
    `severities` has a number for each fault, by which APFDc weighs it. Each argument may be a numpy, scipy or polars
    value, or a list. Rows are joined by position. Without `tests`, the names are the rows' numbers from "0".
    A subject keeps its own copy, so a later change to an array has no effect on orders and scores.
    """

    def __init__(
        self,
        coverage: Matrix | None = None,
        *,
        costs: ArrayLike | None = None,
        faults: Matrix | None = None,
        severities: ArrayLike | None = None,
        tests: Iterable[str] | None = None,
    ) -> None:
        covered = None if coverage is None else rows_of("coverage", coverage)
        detected = None if faults is None else rows_of("faults", faults)
        times = None if costs is None else amounts_of("costs", costs)
        weights = None if severities is None else amounts_of("severities", severities)
        if tests is not None:
            names = distinct_names("tests", tests)
        elif rows := covered or detected:
            starts, _, _ = rows
            names = [str(row) for row in range(len(starts) - 1)]
        else:
            names = [] if times is None else [str(row) for row in range(len(times))]
        if not names:
            raise InputError("the subject has no test: give it `coverage`, `costs`, `faults` or `tests`")
        _check_labels(names if tests is not None else None, coverage=coverage, faults=faults, costs=costs)
        self._native = _native.Subject(names, tests is None, covered, times, detected, weights)
        self._names = names

    @property
    def tests(self) -> list[str]:
        """The tests' names."""
        return list(self._names)

    @cached_property
    def coverage(self) -> sparse.csr_array | None:
        """A 1 where a test covers an element."""
        rows = self._native.coverage()
        return None if rows is None else matrix_of(rows)

    @cached_property
    def elements(self) -> list[str]:
        """What the files call the columns of `coverage`. It is empty for a subject from arrays."""
        names = self._native.elements()
        return [] if names is None else names.to_list()

    @cached_property
    def costs(self) -> NDArray[np.float64] | None:
        """What each test takes."""
        costs = self._native.costs()
        if costs is not None:
            costs.flags.writeable = False
        return costs

    @cached_property
    def faults(self) -> sparse.csr_array | None:
        """A 1 where a test detects a fault."""
        rows = self._native.faults()
        return None if rows is None else matrix_of(rows)

    @cached_property
    def severities(self) -> NDArray[np.float64] | None:
        """How severe each fault is."""
        return self._native.severities()

    def __repr__(self) -> str:
        return f"<forerun.Subject of {len(self._names)} tests>"


def _check_labels(tests: list[str] | None, **arrays: object) -> None:
    """Rows are joined by position, so refuse frames whose own labels say otherwise."""
    labels = {} if tests is None else {"tests": tests}
    for what, array in arrays.items():
        if any(str(column).lower() == "test" for column in getattr(array, "columns", ())):
            raise InputError(f"`{what}` has a column `test`: drop it, and pass it as `tests`")
        # A list's `index` is a method, and pandas has the rows' labels there.
        index = getattr(array, "index", None)
        if isinstance(index, Iterable):
            labels[what] = [str(label) for label in index]
    for one, other in combinations(labels, 2):
        if labels[one] != labels[other] and not set(labels[one]).isdisjoint(labels[other]):
            raise InputError(f"`{one}` and `{other}` label their rows differently: put both in one order")


def distinct_names(what: str, tests: Iterable[str]) -> list[str]:
    if isinstance(tests, str):
        raise InputError(f"`{what}` is one string: give a list of the tests' names")
    names = [str(test) for test in tests]
    if len(set(names)) < len(names):
        raise InputError(f"`{Counter(names).most_common(1)[0][0]}` is repeated in `{what}`: list each test once")
    return names


def read(
    coverage: FilePath | Sequence[FilePath] = (),
    *,
    criterion: str | None = None,
    costs: FilePath | Sequence[FilePath] = (),
    faults: FilePath | None = None,
    severities: FilePath | None = None,
    history: FilePath | Sequence[FilePath] = (),
    text: FilePath | None = None,
    changed: FilePath | None = None,
    format: str | None = None,
    faults_format: str | None = None,
    roots: FilePath | Sequence[FilePath] = (),
    allow_disjoint: bool = False,
) -> Subject:
    """Read a subject from files, in any format that the command reads.

    The arguments are the options of `forerun order` and `forerun score`. A subject's folder also gives the costs and
    faults that it has. Notes on how each file was read go to standard error.
    """
    files: dict[str, object] = {
        "coverage": _paths(coverage),
        "criterion": criterion,
        "costs": _paths(costs),
        "faults": faults,
        "severities": severities,
        "history": _paths(history),
        "text": text,
        "changed": changed,
        "format": format,
        "faults_format": faults_format,
        "roots": _paths(roots),
        "allow_disjoint": allow_disjoint,
    }
    subject = Subject.__new__(Subject)
    subject._native, notes = _native.Subject.read(files)
    subject._names = subject._native.tests()
    for note in notes:
        print(f"note: {note}", file=sys.stderr)
    return subject


def _paths(paths: FilePath | Sequence[FilePath]) -> list[str]:
    return [os.fspath(paths)] if isinstance(paths, (str, os.PathLike)) else [os.fspath(path) for path in paths]

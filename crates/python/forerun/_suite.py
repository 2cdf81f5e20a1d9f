"""What a user's function is told of the tests that it orders or scores."""

from __future__ import annotations

import json
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from ._values import matrix_of

if TYPE_CHECKING:
    from _forerun._native import Names, _RowsOut


class Suite:
    """The tests of one suite or build. A study makes one for each call, and the function may keep it."""

    costs: NDArray[np.float64]
    """What each test takes, or all 1. In a replay, an algorithm gets the earlier means, and a metric the true times."""
    seed: int
    """For this run's random numbers. Use no others, if results are to repeat."""
    settings: dict[str, Any]
    """The other keys of the algorithm's entry in the spec."""
    subject: str
    """The name of the subject or generator."""
    build: str | None
    """In a replay, what the history calls the build."""
    change: list[dict[str, Any]] | None
    """Each changed `file`, with its `hunks` as `[line, removed, added]`."""
    changed_lines: list[int] | None
    """For each test, how many changed lines it covers."""
    text: list[str] | None
    """Each test's text, if the subject names a `text`."""
    task: str
    """What the spec asks for: "order", "subset" or "front"."""
    budget: float | None
    """The most that a subset may take, or the part of an order that NAPFD counts."""
    budget_of: str | None
    """Whether the budget is "time", as a sum of `costs`, or a number of "tests"."""
    objectives: list[dict[str, Any]]
    """For a front, each as `{"minimize": amounts}`, `{"maximize": amounts}` or `{"cover": elements}`."""

    def __init__(
        self,
        *,
        request: str,
        tests: Names,
        coverage: _RowsOut,
        elements: Names,
        costs: NDArray[np.float64],
        budget: float | None,
        features: list[tuple[str, NDArray[np.float64]]],
        faults: _RowsOut | None,
    ) -> None:
        told = json.loads(request)
        self._tests, self.seed, self.subject = tests, told["seed"], told["subject"]
        self.build, self.text = told.get("build"), told.get("text")
        self.change, self.changed_lines = told.get("change"), told.get("changed_lines")
        self.settings, self.task = told.get("settings", {}), told.get("task", "order")
        self.costs, self.budget, self.budget_of = costs, budget, told.get("budget_of")
        self.objectives = told.get("objectives", [])
        self._coverage, self._elements, self._features, self._faults = coverage, elements, features, faults

    @cached_property
    def tests(self) -> list[str]:
        """The names, in the order of every array's rows. In a replay, that order is drawn from the seed."""
        return self._tests.to_list()

    @cached_property
    def coverage(self) -> sparse.csr_array:
        """A 1 where a test covers one of the subject's elements. To change its values, take a `copy()`."""
        return matrix_of(self._coverage, shares_ones=True)

    @cached_property
    def elements(self) -> list[str]:
        """What the columns of `coverage` are called."""
        return self._elements.to_list()

    @cached_property
    def features(self) -> pl.DataFrame | None:
        """A column for each feature that the spec names, with null for a missing value."""
        return pl.DataFrame(dict(self._features), nan_to_null=True) if self._features else None

    @cached_property
    def faults(self) -> sparse.csr_array | None:
        """For a metric, a column for each fault that the suite detects. An algorithm never gets them."""
        return None if self._faults is None else matrix_of(self._faults)

    def __len__(self) -> int:
        return len(self.costs)

    def __repr__(self) -> str:
        return f"<forerun.Suite of {len(self)} tests of {self.subject!r}>"

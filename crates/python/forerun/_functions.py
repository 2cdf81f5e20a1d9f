"""A user's algorithms and metrics, adapted to the calls of the compiled code."""

from __future__ import annotations

import copy
import functools
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, SupportsFloat, Union

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ._code import code_of
from ._suite import Suite
from ._values import to_json
from .errors import InputError

# The statistics and the figures' axes overflow on the greatest floats.
GREATEST_SCORE = 1e15
RESULT_COLUMNS = {"test": pl.String, "failed": pl.Boolean, "duration": pl.Float64}


class Orderer(Protocol):
    def order(self, suite: Suite, /) -> object: ...


Algorithm = Union[Callable[[Suite], object], Orderer, type[Orderer]]
ScoreFunction = Callable[[Suite, NDArray[np.int64]], Union[SupportsFloat, None]]


@dataclass(frozen=True)
class Metric:
    """A metric with its options. A plain function has the defaults."""

    function: ScoreFunction
    """It gets a suite and the positions of an order or a subset. It returns a number, or None for no score."""
    lower_is_better: bool = False
    """Whether claims and rankings prefer a lower score."""
    reuse: bool = False
    """Whether rows with its scores may be taken from an earlier run. Set it if only its own code can change them."""


class AlgorithmCalls:
    def __init__(self, given: Any) -> None:
        self.given = given

    @functools.cached_property
    def algorithm(self) -> Any:
        """What is called. A given learner is never called itself, so that each replay starts from the same state."""
        if isinstance(self.given, type):
            return self.given()
        return copy.deepcopy(self.given) if hasattr(self.given, "learn") else self.given

    def solve(self, parts: dict[str, Any]) -> tuple[str, int]:
        """The answer as JSON, and its CPU time in nanoseconds."""
        order = getattr(self.algorithm, "order", self.algorithm)
        suite, started = Suite(**parts), time.thread_time_ns()
        answer = to_json(order(suite))
        return answer, time.thread_time_ns() - started

    def fresh(self) -> AlgorithmCalls:
        return AlgorithmCalls(self.given)

    def learn(self, results: list[tuple[str, bool, float | None]]) -> None:
        self.algorithm.learn(pl.DataFrame(results, schema=RESULT_COLUMNS, orient="row"))


class AlgorithmAdapter:
    def __init__(self, name: str, algorithm: Algorithm) -> None:
        has_order = hasattr(algorithm, "order")
        self.learns = hasattr(algorithm, "learn")
        if not has_order and (self.learns or not callable(algorithm)):
            raise InputError(f"the algorithm `{name}` is neither a function nor an object with `order(suite)`")
        self.calls, self.code = AlgorithmCalls(algorithm), code_of(algorithm)


class MetricAdapter:
    def __init__(self, name: str, metric: Metric | ScoreFunction) -> None:
        metric = metric if isinstance(metric, Metric) else Metric(metric)
        if not callable(metric.function):
            raise InputError(f"the metric `{name}` is no function")
        self.function, self.code = metric.function, code_of(metric.function)
        self.lower_is_better, self.reuse = metric.lower_is_better, metric.reuse

    def score(self, parts: dict[str, Any], positions: NDArray[np.int64]) -> float | None:
        value = self.function(Suite(**parts), positions)
        if value is None or math.isnan(value):
            return None
        score = float(value)
        if abs(score) > GREATEST_SCORE:
            raise ValueError(f"the score {score} is past the limit of ±{GREATEST_SCORE:g}: scale it, or return None")
        return score

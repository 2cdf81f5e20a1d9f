"""A whole study, from its spec to its results."""

from __future__ import annotations

from collections.abc import Mapping

from _forerun import LIBRARY, _native

from ._functions import Algorithm, AlgorithmAdapter, Metric, MetricAdapter, ScoreFunction
from ._results import Results
from ._subject import FilePath
from .errors import InputError


def run(
    spec: FilePath,
    *,
    out: FilePath | None = None,
    algorithms: Mapping[str, Algorithm] | None = None,
    metrics: Mapping[str, Metric | ScoreFunction] | None = None,
    jobs: int | None = None,
    save_orders: bool = False,
    allow_commands: bool = False,
    fresh: bool = False,
) -> Results:
    """Run a spec as `forerun run` does, and return its results.

    `algorithms` has one for each entry with `kind = "python"`, by the entry's `name`. It is a function that takes a
    `Suite` and returns the tests' positions in its order, or an object or class with such a method `order`.
    If that also has `learn(results)`, each replay gets a deep copy of it. After each build the copy learns a frame of
    `test`, `failed` and `duration`, in the order of the suite's tests.

    `metrics` adds a score to every run. The other keywords are the command's options.

    All functions run on the calling thread, one at a time. If one raises an exception, that is the cause of an
    `AlgorithmError`. The finished rows are kept then, and after Ctrl-C.
    """
    if jobs is not None and jobs < 1:
        raise InputError(f"`jobs` is {jobs}: use at least 1 thread")
    for what, functions in [("algorithms", algorithms), ("metrics", metrics)]:
        if functions is not None and not isinstance(functions, Mapping):
            raise InputError(f'`{what}` is a {type(functions).__name__}: give a dict, such as {{"name": function}}')
    folder = _native.run(
        spec,
        library=LIBRARY,
        algorithms=[(name, AlgorithmAdapter(name, algorithm)) for name, algorithm in (algorithms or {}).items()],
        metrics=[(name, MetricAdapter(name, metric)) for name, metric in (metrics or {}).items()],
        out=out,
        jobs=jobs,
        save_orders=save_orders,
        allow_commands=allow_commands,
        fresh=fresh,
    )
    return Results(folder)

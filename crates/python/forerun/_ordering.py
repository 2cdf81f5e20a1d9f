"""One order or subset of a subject's tests, and its scores."""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Integral, Real
from typing import Literal

from ._subject import Subject, distinct_names
from ._values import to_json
from .errors import InputError


def order(
    subject: Subject, algorithm: str | None = None, *, seed: int = 1, keep_files: bool = False, **settings: object
) -> list[str]:
    """The tests' names in the order of a built-in algorithm, as `forerun order` prints them.

    Without `algorithm`, the one that fits the subject's evidence is taken. Other keywords are its settings.
    """
    positions = _checked(subject)._native.order(_kind(algorithm), _settings(settings), _seed(seed), keep_files)
    return [subject._names[test] for test in positions]


def reduce(
    subject: Subject,
    algorithm: str | None = None,
    *,
    budget: float | None = None,
    budget_of: Literal["time", "tests"] = "time",
    seed: int = 1,
    **settings: object,
) -> list[str]:
    """The names of the tests to keep, as `forerun reduce` prints them.

    They cover all that the subject covers, or as much as fits in `budget`, which is a share from 0 to 1.
    The usual algorithm is `minimum`. Other keywords are its settings.
    """
    if not (budget is None or isinstance(budget, Real)):
        raise InputError(f"`budget` is {budget!r}: give a share from 0 to 1, such as 0.05")
    positions = _checked(subject)._native.reduce(_kind(algorithm), _settings(settings), _seed(seed), budget, budget_of)
    return [subject._names[test] for test in positions]


def score(subject: Subject, names: Iterable[str]) -> dict[str, float | None]:
    """The scores of an order: `apxc`, `ce`, `apfd` and `apfdc`, as far as the subject has their evidence.

    Tests that are left out run last. The listed ones are then also scored as a subset, by `kept`, `reduction`,
    `time-saved`, `coverage` and `fault-loss`. A score is None where no test reaches anything.
    """
    known = {name: test for test, name in enumerate(_checked(subject)._names)}
    names = names if isinstance(names, str) else list(names)
    for name in names:
        if isinstance(name, Integral) and known.get(str(name)) != name:
            raise InputError(f"`names` has the number {name}: give names, such as `subject.tests[{name}]`")
    try:
        positions = [known[name] for name in distinct_names("names", names)]
    except KeyError as error:
        raise InputError(f"`{error.args[0]}` is not a known test: they have names like `{subject._names[0]}`") from None
    return dict(subject._native.score(positions))


def _checked(subject: object) -> Subject:
    if not isinstance(subject, Subject):
        raise InputError(f"a {type(subject).__name__} is no subject: use forerun.read or forerun.Subject")
    return subject


def _kind(algorithm: object) -> str | None:
    if algorithm is not None and not isinstance(algorithm, str):
        raise InputError("`algorithm` is the name of a built-in algorithm: run a function of your own with forerun.run")
    return algorithm


def _seed(seed: object) -> int:
    if not isinstance(seed, Integral) or not 0 <= int(seed) < 2**64:
        raise InputError(f"`seed` is {seed!r}: give a whole number from 0 that fits 64 bits")
    return int(seed)


def _settings(settings: dict[str, object]) -> str:
    for key, value in settings.items():
        try:
            to_json(value, allow_nan=False)
        except (TypeError, ValueError):
            raise InputError(f"`{key}` is {value!r}: a setting is a finite number, a string or a boolean") from None
    return to_json(settings)

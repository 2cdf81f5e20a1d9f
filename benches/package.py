"""What Python adds to a study and to an order, as ratios of CPU time. It needs a release build of the package."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np

import forerun

DATA = (Path(__file__).parent.parent / "data").resolve().as_posix()
ROUNDS = 5


def cpu_seconds(*works: Callable[[], object]) -> list[float]:
    """The median of each. They take turns, so that a busy moment slows all alike."""
    seconds: list[list[float]] = [[] for _ in works]
    for _ in range(ROUNDS):
        for turn, work in enumerate(works):
            started = time.process_time()
            work()
            seconds[turn].append(time.process_time() - started)
    return [median(own) for own in seconds]


def write_spec(folder: Path, top: str, subject: str, suites: str, kind: str) -> Path:
    path = folder / f"{subject}-{kind}.toml"
    path.write_text(
        f'{top}\n[[subject]]\nname = "{subject}"\npath = "{DATA}/{subject}"\n[suites.all]\n{suites}\n'
        f'[[algorithm]]\nname = "it"\nkind = "{kind}"'
    )
    return path


def study(folder: Path) -> None:
    large = 'method = "cumulative"\nadequacy = "decision"\ncount = 500'
    scores = []

    def run(kind: str, **functions: Callable[[forerun.Suite], object]) -> None:
        spec = write_spec(folder, "", "space", large, kind)
        scores.append(forerun.run(spec, out=spec.with_suffix(""), algorithms=functions, fresh=True).runs)

    built_in, by_lengths, by_sums = cpu_seconds(
        lambda: run("greedy"),
        lambda: run("python", it=lambda suite: np.argsort(-np.diff(suite.coverage.indptr), kind="stable")),
        lambda: run("python", it=lambda suite: np.argsort(-suite.coverage.sum(axis=1), kind="stable")),
    )
    assert all(runs.equals(scores[0]) for runs in scores)
    print(
        f"Greedy on Space: {built_in:.2f} s, by indptr {by_lengths / built_in:.2f}x, by sum {by_sums / built_in:.2f}x"
    )


def order(folder: Path, name: str, kind: str) -> None:
    spec = write_spec(folder, "timing = true", name, f'method = "whole"\nrepetitions = {ROUNDS}', kind)
    own = median(forerun.run(spec, out=spec.with_suffix(""), jobs=1, fresh=True).timings["seconds"])
    coverage = forerun.read(f"{DATA}/{name}").coverage
    subject = forerun.Subject(coverage)
    alone, with_subject = cpu_seconds(
        lambda: forerun.order(subject, kind), lambda: forerun.order(forerun.Subject(coverage), kind)
    )
    print(f"{kind} on {name}: {1000 * own:.1f} ms, order {alone / own:.2f}x, with Subject {with_subject / own:.2f}x")


with tempfile.TemporaryDirectory() as scratch:
    study(Path(scratch))
    for name, kind in [("space", "additional"), ("space", "greedy"), ("sed", "additional")]:
        order(Path(scratch), name, kind)

"""Times each feature through the command, a spec and Python, on a small and a large generated project.

    features.py BINARY [WORD...] 2>notes.txt

It needs release builds of the binary and the package. With words, it times only the features whose titles have one.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import forerun

SIZES = [500, 20_000]
BUILDS = 100
LINES_IN_A_FILE = 200


def write_project(tests: int) -> None:
    """Each test covers some lines of its own file, and some of a core in which a few lines are very common."""
    rng = np.random.default_rng(tests)
    files = tests // 25
    names = [f"tests/test_{test % files}.py::test_{test}" for test in range(tests)]
    coverage, texts, failing = ["test,file,line"], [], ["test,fault"]
    for test, name in enumerate(names):
        own = rng.choice(LINES_IN_A_FILE, rng.integers(5, 60), replace=False) + 1
        core = np.unique(rng.zipf(1.3, 40) % 2000) + 1
        coverage += [f"{name},src/m{test % files}.py,{line}" for line in own]
        coverage += [f"{name},src/core.py,{line}" for line in core]
        texts.append(" ".join(f"m{test % files} f{line}" for line in own))
        failing += [f"{name},f{test % files}"] * bool(test % files < 20 and own.min() < 5)
    seconds = rng.lognormal(-3, 1.5, tests) + 0.001
    costs = [f"{name},{cost:.4f}" for name, cost in zip(names, seconds, strict=True)]
    is_failed = rng.random((BUILDS, tests)) < rng.beta(0.05, 20, tests)
    builds = [f"{b},{row},{int(is_failed[b, test])}" for b in range(BUILDS) for test, row in enumerate(costs)]
    cases = [f'<testcase classname="c{test % files}" name="t{test}" time="0.01"/>' for test in range(tests)]
    hunks = [f"--- a/src/m{file}.py\n+++ b/src/m{file}.py\n@@ -3 +3 @@\n-a\n+b" for file in range(20)]
    for file, lines in {
        "statement.csv": coverage,
        "costs.csv": ["test,seconds", *costs],
        "faults.csv": failing,
        "text.csv": ["test,text", *map(",".join, zip(names, texts, strict=True))],
        "builds.csv": ["build,test,seconds,failed", *builds],
        "junit.xml": ["<testsuite>", *cases, "</testsuite>"],
        "change.diff": hunks,
        "changes.csv": ["fault,file,line", *(f"f{file},src/m{file}.py,3" for file in range(20))],
        "order.txt": names,
    }.items():
        Path(file).write_text("\n".join(lines) + "\n")


@dataclass
class Feature:
    title: str
    arguments: str = ""
    spec: str = ""
    call: Callable[[], object] | None = None
    """Without one, Python runs the spec."""


def spec(kind: str, top: str = "", subject: str = "path = '.'", method: str = "whole") -> str:
    return f"""{top}
        subject = [{{ name = 'it', {subject} }}]
        suites.all.method = '{method}'
        algorithm = [{{ kind = '{kind}' }}]"""


def subject() -> forerun.Subject:
    return forerun.read("statement.csv", costs="costs.csv")


def ordering(kind: str) -> Feature:
    arguments = f"order statement.csv --costs costs.csv --algorithm {kind}"
    return Feature(f"Order: `{kind}`", arguments, spec(kind, "timing = true"), lambda: forerun.order(subject(), kind))


def reducing(kind: str) -> Feature:
    arguments = f"reduce statement.csv --costs costs.csv --algorithm {kind}"
    return Feature(
        f"Reduce: `{kind}`", arguments, spec(kind, "task = 'subset'"), lambda: forerun.reduce(subject(), kind)
    )


def score() -> object:
    read = forerun.read(".")
    return forerun.score(read, read.tests)


FEATURES = [
    *map(ordering, ["greedy", "additional", "ratio", "unified", "lexicographic", "two-optimal", "adaptive-random"]),
    *map(ordering, ["genetic", "annealing"]),
    Feature(
        "Order: `fast`, by text",
        "order --text text.csv",
        spec("fast", "timing = true\nmetrics = ['apfd']", "text = 'text.csv', faults = 'faults.csv'"),
        lambda: forerun.order(forerun.read(text="text.csv")),
    ),
    Feature(
        "Order: `risk`, for a change",
        "order statement.csv --costs costs.csv --changed change.diff --algorithm risk",
        spec("risk", method="changes"),
        lambda: forerun.order(forerun.read("statement.csv", costs="costs.csv", changed="change.diff"), "risk"),
    ),
    Feature("Score", "score . --costs costs.csv --faults faults.csv --order order.txt", spec("original"), score),
    *map(reducing, ["minimum", "gre", "hgs"]),
    Feature("Select: `affected`", spec=spec("affected", "task = 'subset'", method="changes")),
    Feature("Front: `pareto`", spec=spec("pareto", "task = 'front'")),
    Feature("Front: `nsga2`", spec=spec("nsga2", "task = 'front'")),
    Feature("Replay", "replay builds.csv", spec("failed-first", "", "history = 'builds.csv'", "replay")),
    Feature("Record", "record junit.xml"),
]


def cpu_time(work: Callable[[], object]) -> str:
    """That of this process and its children. A quick job counts with the least of three runs."""

    def now() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    seconds: list[float] = []
    while len(seconds) < 3 and sum(seconds) < 4:
        started = now()
        work()
        seconds.append(now() - started)
    return f"{1000 * min(seconds):,.0f}"


def times(feature: Feature, binary: Path) -> list[str]:
    def command(arguments: str) -> None:
        ended = subprocess.run([binary, *arguments.split()], capture_output=True, text=True, check=False)
        assert ended.returncode == 0, ended.stderr

    Path("study.toml").write_text(feature.spec)
    with tempfile.TemporaryDirectory() as out:
        call = feature.call or (lambda: forerun.run("study.toml", out=out, fresh=True))
        return [
            cpu_time(lambda: command(feature.arguments)) if feature.arguments else "",
            cpu_time(lambda: command(f"run study.toml --fresh --out {out}")) if feature.spec else "",
            cpu_time(call) if feature.spec else "",
        ]


def main() -> None:
    binary = Path(sys.argv[1]).resolve()
    doors = [f"{door}, {tests:,}" for tests in SIZES for door in ["Command", "Spec", "Python"]]
    print(f"| CPU milliseconds | {' | '.join(doors)} |\n|---|{'--:|' * len(doors)}")
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(tests)) for tests in SIZES]
        for folder, tests in zip(folders, SIZES, strict=True):
            folder.mkdir()
            os.chdir(folder)
            write_project(tests)
        for feature in FEATURES:
            if any(word in feature.title for word in sys.argv[2:] or [""]):
                cells = []
                for folder in folders:
                    os.chdir(folder)
                    cells += times(feature, binary)
                print(f"| {feature.title} | {' | '.join(cells)} |", flush=True)


main()

"""The plugin through which `forerun test` orders pytest's tests, and learns their results."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Generator
from pathlib import Path
from typing import Any

import forerun_rules as rules
import pytest
from forerun_tracer import Lines, Tracer

SCRATCH = Path(__file__).parent
JOB = json.loads((SCRATCH / "job.json").read_text(encoding="utf-8"))
LONGEST_WAIT_SECONDS = 120


def ask(question: str, items: list[pytest.Item], groups: list[list[pytest.Item]]) -> list[pytest.Item]:
    """The items as forerun wants them, or as they are if it gives no answer."""
    positions = {item: position for position, item in enumerate(items)}
    ties = {item: positions[group[0]] for group in groups for item in group}
    listing = {
        "tests": [rules.without_group(item.nodeid) for item in items],
        "files": [item.nodeid.partition("::")[0] for item in items],
        "ties": [ties[item] for item in items],
    }
    path = SCRATCH / f"{os.getpid()}-{question}.unsent"
    path.write_text(json.dumps(listing), encoding="utf-8")
    path.replace(path.with_suffix(f".{question}"))
    answer = path.with_suffix(".answer")
    for _ in range(LONGEST_WAIT_SECONDS * 1000):
        if answer.exists():
            wanted = json.loads(answer.read_text(encoding="utf-8"))
            answer.unlink()
            return items if wanted is None else [items[position] for position in wanted]
        time.sleep(0.001)
    return items


class Journal:
    """A file of JSON lines. It stays open, so that a test which fakes the file system cannot harm it."""

    def __init__(self, extension: str) -> None:
        self.file = (SCRATCH / f"{os.getpid()}.{extension}").open("a", encoding="utf-8", buffering=1)
        self.encode = json.JSONEncoder().encode

    def add(self, **fields: object) -> None:
        self.file.write(self.encode(fields) + "\n")

    def pytest_unconfigure(self) -> None:
        self.file.close()


class Results(Journal):
    """Notes each test's verdict, once its teardown is over."""

    def __init__(self) -> None:
        super().__init__("results")
        self.reports: dict[str, list[pytest.TestReport]] = {}

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.add(test=rules.without_group(nodeid), state="started")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.reports.setdefault(report.nodeid, []).append(report)
        if report.when in ("setup", "call"):
            return
        reports = self.reports.pop(report.nodeid)
        if any(each.failed for each in reports):
            state = "failed"
        elif any(each.when == "call" and (each.passed or hasattr(each, "wasxfail")) for each in reports):
            state = "passed"
        else:
            state = "skipped"
        self.add(test=rules.without_group(report.nodeid), state=state, seconds=sum(each.duration for each in reports))


class Collector(Journal):
    """Notes each test's lines, with those of the shared fixtures that it uses."""

    def __init__(self) -> None:
        super().__init__("coverage")
        self.tracer = Tracer(JOB["root"])
        self.own = Lines()
        self.of_fixtures: dict[object, Lines] = {}

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, None, None]:
        self.own = Lines()
        self.tracer.start()
        yield
        self.own.add(self.tracer.take())
        self.tracer.stop()
        self.add(test=rules.without_group(item.nodeid), files={path: list(lines) for path, lines in self.own.items()})

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, None, None]:
        is_shared = fixturedef.scope != "function"
        if is_shared:
            self.own.add(self.tracer.take())
        yield
        if is_shared:
            self.of_fixtures[fixturedef] = self.tracer.take()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> None:
        for fixture in getattr(getattr(item, "_request", None), "_fixture_defs", {}).values():
            self.own.add(self.of_fixtures.get(fixture, Lines()))


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> Generator[None, None, None]:
    """Orders before every other plugin, so that their rules win, and selects after them all."""
    items[:] = ask("order", items, [items] if rules.reason_to_keep_order(config, items) else rules.groups_of(items))
    yield
    chosen = ask("select", items, rules.groups_of(items))
    if len(chosen) < len(items):
        config.hook.pytest_deselected(items=list(set(items) - set(chosen)))
        items[:] = chosen


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    rules.pytest_configure(config)
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Results())
    if JOB["collects"]:
        config.pluginmanager.register(Collector())
    if JOB["is_repeat"]:
        # With --ff, the test that has just failed would be first again.
        config.option.failedfirst = False
    if JOB["is_quiet"]:
        config.option.xmlpath = config.option.htmlpath = None
        config.option.usepdb = False
        coverage: Any = config.pluginmanager.get_plugin("_cov")
        if coverage:
            coverage._disabled = True

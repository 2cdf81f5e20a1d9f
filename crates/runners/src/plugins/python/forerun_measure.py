"""Measures tests alone: each file in a fork of the session, and each function in a fork of that."""

from __future__ import annotations

import enum
import functools
import gc
import marshal
import os
import sys
import threading
from collections.abc import Callable, Generator, Iterator
from time import perf_counter
from typing import Any

import pytest
from _pytest.assertion import rewrite
from forerun_effects import effects
from forerun_forks import SharedNames, ending_of, start_fork
from forerun_hook import SCRATCH
from forerun_job import COLLECTS_ALL, ONLY, file_of, has_dependency, id_of, note, rank_of
from forerun_probes import install, install_in_pytest, probed, take_lines
from forerun_tracer import tracer
from forerun_uses import Uses, as_footprint, record, take_uses, trail

# A file is not split if each of its functions would pay this much again, for shared fixtures or for imports.
SLOW_FIXTURE_SECONDS = 0.05
MANY_IMPORTS = 30
# The files that use a session fixture as slow as this are measured together, and so not alone.
SLOW_SESSION_SECONDS = 1.0
# A fork costs about this much. A file gets one for each function if that adds at most half its tests' time, plus
# SPARE_SECONDS. So a small suite is always split.
FORK_SECONDS = 0.02
FILES = list(dict.fromkeys(name.partition("::")[0] for name in ONLY or []))
SPARE_SECONDS = 2 * FORK_SECONDS + 0.25 / max(1, len(FILES))

Function = list[pytest.Item]
Lines = dict[str, list[int]]


class Ending(enum.IntEnum):
    """How a fork ends. Any other exit code is a crash, and counts as a failure."""

    PASSED = 70
    FAILED = 71
    # The fork has run the rest of its file.
    FILE_PASSED = 72
    FILE_FAILED = 73
    # It has run the other wanted functions too, and they have shown no sign of needing each other.
    BATCH_PASSED = 74
    # The file needs a slow session fixture.
    POSTPONED = 75


FILE_ALONE: dict[int, str] = {
    Ending.PASSED: "divisible",
    Ending.FILE_PASSED: "passes",
    Ending.FILE_FAILED: "fails",
}


def start_tracing() -> None:
    trail.start(os.path.join(SCRATCH, "trail"))
    install_in_pytest(rewrite, set(FILES))
    install()


def count_native_code() -> None:
    """What was imported before the conftests belongs to pytest's plugins."""
    tracer.counts_native_code = True


def name_of_test(function: Function) -> str:
    return id_of(function[0])[0]


def is_wanted(function: Function) -> bool:
    return rank_of(function[0]) is not None


def note_uses(name: str, uses: Uses, **more: object) -> None:
    note("footprint", {"name": name, **as_footprint(uses), **more})


class Measuring:
    def __init__(self, options: dict[str, Any], listener: Any, narrowing: Any) -> None:
        workers = options.get("numprocesses") or 1
        self.workers = workers if isinstance(workers, int) else os.cpu_count() or 1
        options.update(maxfail=0, basetemp=None, xmlpath=None)
        self.listener, self.narrowing = listener, narrowing
        self.may_collect = COLLECTS_ALL
        self.batch_file = ""
        self.fixture_lines: dict[str, Lines] = {}
        self.lines: list[Lines] = []
        self.written, self.slow_fixtures = SharedNames("written"), SharedNames("slow-fixtures")
        self.needs_others = False
        effects.watch()

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> bool | None:
        return None if self.may_collect else True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self.session = session
        note_uses("", take_uses(), lines=take_lines())
        effects.forget()
        gc.freeze()
        running: dict[int, str] = {}
        endings: dict[str, int] = {}
        waiting = FILES[::-1]
        while waiting or running:
            while waiting and len(running) < self.workers:
                file = waiting.pop()
                running[start_fork(functools.partial(self.measure_file, file))] = file
            process, status = os.wait()
            if process in running:
                endings[running.pop(process)] = os.WEXITSTATUS(status)
        if postponed := [file for file in FILES if endings[file] == Ending.POSTPONED]:
            ending_of(start_fork(lambda: self.measure_together(postponed)))
        if failed := [file for file in FILES if endings[file] == Ending.FILE_FAILED]:
            ending_of(start_fork(lambda: self.measure_after_all_imports(failed)))
        return True

    @pytest.hookimpl(trylast=True)
    def pytest_unconfigure(self) -> None:
        note_uses("", take_uses())

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, None, None]:
        """The lines of a shared fixture count for every test that uses it."""
        is_shared = fixturedef.scope != "function"
        if is_shared:
            self.lines.append(take_lines())
        yield
        if is_shared:
            self.fixture_lines[fixturedef.argname] = take_lines()
            self.lines.append(self.fixture_lines[fixturedef.argname])

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed and not self.listener.is_silent:
            print(f"\n{report.nodeid}\n{report.longreprtext}")

    def collect(self, files: list[str], collects_all: bool = False) -> list[Function]:
        config = self.session.config
        if not COLLECTS_ALL:
            self.may_collect = True
            if not collects_all:
                self.narrowing.keep(config, set(files))
                config.pluginmanager.register(self.narrowing)
            config.hook.pytest_collection(session=self.session)
        note_uses("", Uses(), lines=take_lines())
        functions: dict[str, Function] = {}
        for item in self.session.items:
            if file_of(item) in files:
                functions.setdefault(id_of(item)[0], []).append(item)
        return list(functions.values())

    def take_file_uses(self, file: str) -> Uses:
        """What all tests of a file depend on, once it has been collected."""
        if file not in probed:
            record("file", file)
        for end in [0, *(end + 1 for end, letter in enumerate(file) if letter == "/")]:
            record("module", f"{file[:end]}conftest.py")
            record("module", f"{file[:end]}__init__.py")
        self.check_reads()
        return take_uses()

    def check_reads(self) -> None:
        """A test that reads what another has written needs it."""
        self.needs_others |= self.written.has_any(effects.read - effects.written.keys())
        effects.read.clear()

    def measure_file(self, file: str) -> Ending:
        functions = self.collect([file])
        items = [item for function in functions for item in function]
        if self.slow_fixtures.has_any({name for item in items for name in getattr(item, "fixturenames", ())}):
            return Ending.POSTPONED
        uses = self.take_file_uses(file)
        self.batch_file = os.path.join(SCRATCH, f"{os.getpid()}.batch")
        if self.listener.failures:
            ending: int = Ending.FILE_FAILED
        elif threading.active_count() > 1 or any(map(has_dependency, items)) or len(functions) < 2:
            ending = self.measure_whole(functions)
        else:
            ending = self.measure_apart(functions)
        # A process that the file started at import has gone on working for its tests.
        note_uses(file, uses + take_uses(), alone=FILE_ALONE[ending], tests=list(map(name_of_test, functions)))
        return Ending(ending)

    def measure_after_all_imports(self, files: list[str]) -> Ending:
        """A file that fails alone often needs only a module that another file imports."""
        self.listener.is_silent = True
        functions = self.collect(files, collects_all=True)
        if tracer.has_launched:
            record("untraced", "everything")
        uses = sum(map(self.take_file_uses, files), Uses())

        def measure(file: str) -> Ending:
            own = [function for function in functions if file_of(function[0]) == file]
            if self.measure_whole(own) == Ending.FILE_PASSED:
                note_uses(file, uses, alone="needs-imports", tests=list(map(name_of_test, own)))
            return Ending.PASSED

        for file in files if not self.listener.failures else []:
            ending_of(start_fork(functools.partial(measure, file)))
        return Ending.PASSED

    def measure_apart(self, functions: list[Function]) -> int:
        """Runs each wanted function alone, until one shows that the file must stay whole."""
        gc.freeze()
        wanted = [position for position, function in enumerate(functions) if is_wanted(function)]
        start = perf_counter()
        for count, position in enumerate(wanted, 1):

            def is_affordable(count: int = count) -> bool:
                mean_seconds = (perf_counter() - start) / count - FORK_SECONDS
                return len(wanted) * (FORK_SECONDS - max(0.0, mean_seconds) / 2) <= SPARE_SECONDS

            work = functools.partial(self.measure_function, functions[position:], is_affordable)
            ending = ending_of(start_fork(work))
            if ending == Ending.BATCH_PASSED:
                batch = [functions[later] for later in wanted[count - 1 :]]
                is_divisible = ending_of(start_fork(functools.partial(self.measure_in_reverse, batch))) == Ending.PASSED
                return Ending.PASSED if is_divisible else Ending.FILE_PASSED
            if ending != Ending.PASSED:
                return ending if ending in FILE_ALONE else self.measure_whole(functions)
        return Ending.PASSED

    def measure_function(self, functions: list[Function], is_affordable: Callable[[], bool]) -> Ending:
        """Runs the first function. If the others cannot have a fork each, this fork goes on with them."""
        effects.created = {}
        function, *rest = functions
        batch = list(filter(is_wanted, rest))
        modules = len(sys.modules)
        # pytest keeps the fixtures that the following test shares, and any test of the batch can follow.
        uses, lines = self.run(function, batch[0][0] if batch else None)
        name = name_of_test(function)
        if self.listener.failures:
            return Ending.FAILED
        if self.shares_state():
            note_uses(name, uses, lines=lines)
            return self.measure_whole(batch) if batch == rest else Ending.FAILED
        if batch and (len(sys.modules) - modules > MANY_IMPORTS or not is_affordable()):
            note_uses(name, uses, lines=lines)
            return self.measure_batch(batch, {name: uses})
        self.session._setupstate.teardown_exact(None)
        if self.listener.failures or self.needs_others or effects.has_changed_state:
            return Ending.FAILED
        note_uses(name, uses + take_uses(), lines=lines, alone="passes")
        self.written.add(effects.left_changed())
        return Ending.PASSED

    def shares_state(self) -> bool:
        return effects.has_changed_state or sum(self.listener.fixture_seconds.values()) > SLOW_FIXTURE_SECONDS

    def measure_batch(self, functions: list[Function], uses: dict[str, Uses]) -> Ending:
        """Runs the functions in their order, and keeps what each has used for the run in reverse."""
        ending = self.measure_whole(functions, uses)
        if ending != Ending.FILE_PASSED or self.shares_state():
            return ending
        with open(self.batch_file, "wb") as file:
            marshal.dump({name: dict(own) for name, own in uses.items()}, file)
        return Ending.BATCH_PASSED

    def measure_in_reverse(self, functions: list[Function]) -> Ending:
        """Shows what the functions share, at a far lower cost than a fork for each.

        Only the first test that needs a cached value computes it, and in reverse that is another. So
        whatever is used more or less often in reverse counts for those two, and for all between them.
        """
        with open(self.batch_file, "rb") as file:
            forward = marshal.load(file)
        # No real run has this order, so a failure here is not reported. It only keeps the file whole.
        self.listener.is_silent = True
        # For each input that differs, the first and the last position at which it does.
        spans: dict[str, tuple[int, int]] = {}
        for position, (name, uses, _) in enumerate(self.run_each(functions[::-1])):
            if self.listener.failures or self.shares_state():
                return Ending.FAILED
            for used, _ in uses.items() ^ forward[name].items():
                spans[used] = (spans.get(used, (position, 0))[0], position)
        for position, function in enumerate(functions[::-1]):
            shared = Uses(used for used, (first, last) in spans.items() if first <= position <= last)
            note_uses(name_of_test(function), shared, alone="passes-in-both-orders")
        return Ending.PASSED

    def measure_whole(self, functions: list[Function], all_uses: dict[str, Uses] | None = None) -> Ending:
        for name, uses, lines in self.run_each(functions):
            note_uses(name, uses, lines=lines)
            if all_uses is not None:
                all_uses[name] = uses
        self.written.add(effects.left_changed())
        return Ending.FILE_FAILED if self.listener.failures or self.needs_others else Ending.FILE_PASSED

    def measure_together(self, files: list[str]) -> Ending:
        functions = self.collect(files)
        uses = sum(map(self.take_file_uses, files), Uses())
        alone = "unknown" if self.measure_whole(functions) == Ending.FILE_PASSED else "fails"
        uses += take_uses()
        for file in files:
            tests = [name_of_test(function) for function in functions if file_of(function[0]) == file]
            note_uses(file, uses, alone=alone, tests=tests)
        return Ending.PASSED

    def run_each(self, functions: list[Function]) -> Iterator[tuple[str, Uses, Lines]]:
        for position, function in enumerate(functions):
            following = functions[position + 1][0] if position + 1 < len(functions) else None
            yield name_of_test(function), *self.run(function, following)

    def run(self, function: Function, following: pytest.Item | None) -> tuple[Uses, Lines]:
        """Runs the cases of one function, and returns what they used."""
        fixtures = set()
        for position, item in enumerate(function):
            next_item = function[position + 1] if position + 1 < len(function) else following
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=next_item)
            fixtures.update(self.listener.fixtures_of(item))
        self.slow_fixtures.add({name for name, seconds in fixtures if seconds > SLOW_SESSION_SECONDS})
        shared = [self.fixture_lines.get(name, {}) for name in getattr(function[0], "fixturenames", ())]
        lines = take_lines()
        for part in self.lines + shared:
            for file, numbers in part.items():
                lines.setdefault(file, []).extend(numbers)
        self.lines = []
        self.check_reads()
        return take_uses(), lines

"""Measures tests alone: each file in a fork of the session, and each function in a fork of that."""

from __future__ import annotations

import atexit
import contextlib
import enum
import functools
import gc
import os
import shutil
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Generator
from time import perf_counter
from typing import Any

import pytest
from forerun_effects import effects
from forerun_hook import SCRATCH
from forerun_job import IS_SHARDED, ONLY, file_of, has_dependency, id_of, note, rank_of
from forerun_probes import source_of, take_lines

# A file is not split if each of its functions would pay this much again, for shared fixtures or for imports.
SLOW_FIXTURE_SECONDS = 0.05
MANY_IMPORTS = 30
# The files that use a session fixture as slow as this are measured together, and so not alone.
SLOW_SESSION_SECONDS = 1.0
# What a fork costs, with its cold caches. A file's forks may take half as long as its tests, and its share of a
# little more time, so that a small suite is always split.
FORK_SECONDS = 0.02
FILES = list(dict.fromkeys(name.partition("::")[0] for name in ONLY or []))
SPARE_SECONDS = 2 * FORK_SECONDS + 0.25 / max(1, len(FILES))

Function = list[pytest.Item]


class Ending(enum.IntEnum):
    """How a fork ends. Any other exit code is a crash, and counts as a failure."""

    PASSED = 70
    FAILED = 71
    # The fork has run the rest of its file.
    FILE_PASSED = 72
    FILE_DIVISIBLE = 73
    FILE_FAILED = 74
    # The file needs a slow session fixture.
    POSTPONED = 75


FILE_ALONE: dict[int, str] = {
    Ending.PASSED: "unknown",
    Ending.FILE_PASSED: "passes",
    Ending.FILE_DIVISIBLE: "divisible",
    Ending.FILE_FAILED: "fails",
}


def start_fork(work: Callable[[], Ending]) -> int:
    sys.stdout.flush()
    if process := os.fork():
        return process
    ending = Ending.FAILED
    # Each process cleans up what it has started itself.
    atexit._clear()
    try:
        # Tests must not find each other's temporary files either.
        temporary = tempfile.tempdir = os.environ["TMPDIR"] = os.path.join(SCRATCH, str(os.getpid()))
        os.mkdir(temporary)
        ending = work()
        atexit._run_exitfuncs()
        effects.undo()
        shutil.rmtree(temporary, ignore_errors=True)
        sys.stdout.flush()
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(ending)


def ending_of(process: int) -> int:
    return os.WEXITSTATUS(os.waitpid(process, 0)[1])


class SharedNames:
    """A set of names that all forks add to."""

    def __init__(self, name: str) -> None:
        self.file = os.open(os.path.join(SCRATCH, name), os.O_RDWR | os.O_APPEND | os.O_CREAT)

    def add(self, names: set[str]) -> None:
        os.write(self.file, os.fsencode("".join(f"{name}\0" for name in names)))

    def has_any(self, names: set[str]) -> bool:
        return not names.isdisjoint(os.fsdecode(os.pread(self.file, os.fstat(self.file).st_size, 0)).split("\0"))


class Measuring:
    def __init__(self, options: dict[str, Any], listener: Any, narrowing: Any) -> None:
        workers = options.get("numprocesses") or 1
        self.workers = workers if isinstance(workers, int) else os.cpu_count() or 1
        options.update(maxfail=0, basetemp=None, xmlpath=None)
        self.listener, self.narrowing = listener, narrowing
        self.may_collect = IS_SHARDED
        self.known_modules: set[str] = set()
        self.session_files: list[str] = []
        self.fixture_lines: dict[str, dict[str, list[int]]] = {}
        self.lines: list[dict[str, list[int]]] = []
        self.written, self.slow_fixtures = SharedNames("written"), SharedNames("slow-fixtures")
        self.needs_others = False
        effects.watch()

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> bool | None:
        return None if self.may_collect else True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self.session = session
        note("footprint", {"lines": take_lines()})
        self.session_files = self.take_files()
        effects.forget()
        gc.freeze()
        running: dict[int, str] = {}
        postponed: list[str] = []
        waiting = FILES[::-1]
        while waiting or running:
            while waiting and len(running) < self.workers:
                file = waiting.pop()
                running[start_fork(functools.partial(self.measure_file, file))] = file
            process, status = os.wait()
            if process in running and os.WEXITSTATUS(status) == Ending.POSTPONED:
                postponed.append(running[process])
            running.pop(process, None)
        if postponed:
            ending_of(start_fork(lambda: self.measure_together(postponed)))
        return True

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
        if report.failed:
            print(f"\n{report.nodeid}\n{report.longreprtext}")

    def take_files(self) -> list[str]:
        """The project's files that have been imported or read since the last call."""
        paths = effects.read.copy()
        effects.read.clear()
        if len(sys.modules) != len(self.known_modules):
            for name in sys.modules.keys() - self.known_modules:
                # A lazy module may load itself when it is asked for an attribute.
                with contextlib.suppress(AttributeError, KeyError):
                    paths.add(object.__getattribute__(sys.modules[name], "__dict__")["__file__"])
            self.known_modules = set(sys.modules)
        self.needs_others |= self.written.has_any(paths - effects.written)
        return [file for path in paths if isinstance(path, str) and (file := source_of(path))]

    def collect(self, files: list[str]) -> list[Function]:
        config = self.session.config
        if not IS_SHARDED:
            self.may_collect = True
            self.narrowing.keep(config, set(files))
            config.pluginmanager.register(self.narrowing)
            config.hook.pytest_collection(session=self.session)
        note("footprint", {"lines": take_lines()})
        self.session_files += self.take_files()
        functions: dict[str, Function] = {}
        for item in self.session.items:
            if file_of(item) in files:
                functions.setdefault(id_of(item)[0], []).append(item)
        return list(functions.values())

    def measure_file(self, file: str) -> Ending:
        functions = self.collect([file])
        items = [item for function in functions for item in function]
        if self.slow_fixtures.has_any({name for item in items for name in getattr(item, "fixturenames", ())}):
            return Ending.POSTPONED
        effects.has_changed_state = False
        if self.listener.failures:
            ending: int = Ending.FILE_FAILED
        elif threading.active_count() > 1 or any(map(has_dependency, items)) or len(functions) < 2:
            ending = self.measure_whole(functions)
        else:
            ending = self.measure_apart(functions)
        if items or self.listener.failures:
            note("footprint", {"name": file, "files": self.session_files, "alone": FILE_ALONE[ending]})
        return Ending.PASSED

    def measure_apart(self, functions: list[Function]) -> int:
        """Runs each wanted function alone, until one shows that the file must stay whole."""
        gc.freeze()
        wanted = [position for position, function in enumerate(functions) if rank_of(function[0]) is not None]
        start = perf_counter()
        for count, position in enumerate(wanted, 1):

            def is_affordable(count: int = count) -> bool:
                mean_seconds = (perf_counter() - start) / count - FORK_SECONDS
                return len(wanted) * (FORK_SECONDS - max(0.0, mean_seconds) / 2) <= SPARE_SECONDS

            work = functools.partial(self.measure_function, functions[position:], is_affordable)
            ending = ending_of(start_fork(work))
            if ending != Ending.PASSED:
                return ending if ending in FILE_ALONE else self.measure_whole(functions)
        return Ending.PASSED

    def measure_function(self, functions: list[Function], is_affordable: Callable[[], bool]) -> Ending:
        """Runs the first function. If the file must stay whole, this fork goes on with the others."""
        effects.created = {}
        function, *rest = functions
        modules = len(sys.modules)
        footprint = self.run(function, rest[0][0] if rest else None)
        is_costly = len(sys.modules) - modules > MANY_IMPORTS or not is_affordable()
        if not self.listener.failures and (self.shares_state() or (rest and is_costly)):
            note("footprint", footprint)
            ending = self.measure_whole(rest)
            return Ending.FILE_DIVISIBLE if ending == Ending.FILE_PASSED and not self.shares_state() else ending
        self.session._setupstate.teardown_exact(None)
        if self.listener.failures or self.needs_others or effects.has_changed_state:
            return Ending.FAILED
        note("footprint", {**footprint, "alone": "passes"})
        self.written.add(effects.written)
        return Ending.PASSED

    def shares_state(self) -> bool:
        return effects.has_changed_state or sum(self.listener.fixture_seconds.values()) > SLOW_FIXTURE_SECONDS

    def measure_whole(self, functions: list[Function]) -> Ending:
        for position, function in enumerate(functions):
            following = functions[position + 1][0] if position + 1 < len(functions) else None
            note("footprint", self.run(function, following))
        self.written.add(effects.written)
        return Ending.FILE_FAILED if self.listener.failures or self.needs_others else Ending.FILE_PASSED

    def measure_together(self, files: list[str]) -> Ending:
        ending = self.measure_whole(self.collect(files))
        for file in files:
            note("footprint", {"name": file, "files": self.session_files})
        return ending

    def run(self, function: Function, following: pytest.Item | None) -> dict[str, object]:
        """Runs the cases of one function, and returns its footprint."""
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
        return {"name": id_of(function[0])[0], "lines": lines, "files": self.take_files()}

"""forerun's plugin for pytest. It notes each result. In forerun's own runs it also chooses the tests."""

from __future__ import annotations

import atexit
import os
import sys
import threading
from collections.abc import Generator
from time import perf_counter
from types import ModuleType
from typing import Any

import pytest
from forerun_hook import leave_environment, remove_from_variable
from forerun_job import (
    COLLECTS_ALL,
    FIRST,
    KNOWN_FILES,
    ONLY,
    PURPOSE,
    RANKS,
    file_of,
    has_dependency,
    id_of,
    name_of,
    note,
    rank_of,
)

Wrapper = Generator[None, Any, None]

# With these options, a run of forerun's own would change what the full run does, or wait for input.
REFUSED = {
    "lf": "--lf",
    "stepwise": "--stepwise",
    "stepwise_skip": "--stepwise-skip",
    "stepwise_reset": "--stepwise-reset",
    "testmon": "--testmon",
    "testmon_noselect": "--testmon-noselect",
    "testmon_forceselect": "--testmon-forceselect",
    "splits": "--splits",
    "store_durations": "--store-durations",
    "test-group-count": "--test-group-count",
    "update_snapshots": "--snapshot-update",
    "snapshot_update": "--snapshot-update",
    "usepdb": "--pdb",
    "trace": "--trace",
    "looponfail": "--looponfail",
    "collectonly": "--collect-only",
    "help": "--help",
}
# The options with which common plugins write a report. pytest's JUnit file stays on, since the full run replaces it.
REPORTS = (
    *("htmlpath", "json_report", "report_log", "allure_report_dir", "pastebin", "rp_enabled"),
    *("benchmark_json", "benchmark_save", "benchmark_autosave"),
)
IS_MEASURING = PURPOSE == "measure" and hasattr(os, "fork")
WRITES_REPORTS = PURPOSE in ("deciding", "full")
traits = {"stops_at_first_failure": False, "lacks_reports": False}
# Whether a failure in this process ends the job.
is_deciding = PURPOSE == "deciding"
is_fork = False
asks_for_workers = False
FIRST_GROUP_PASSED = 70


class Listener:
    """Notes the results, in the process that runs the tests."""

    def __init__(self) -> None:
        self.reports: list[pytest.TestReport] = []
        self.fixture_seconds: dict[str, float] = {}
        self.setup_seconds = 0.0
        self.open_fixtures = 0
        self.failures = 0
        self.is_silent = False
        self.collected_files: set[str] = set()

    def note(self, kind: str, content: object) -> None:
        if not self.is_silent:
            note(kind, content)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Wrapper:
        report = (yield).get_result()
        if isinstance(collector, pytest.File):
            self.collected_files.add(file_of(collector))
        if report.failed or (report.passed and isinstance(collector, pytest.File)):
            self.failures += report.failed
            self.note("outcome", {"test": file_of(collector), "verdict": report.outcome, "is_collection": True})

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Wrapper:
        is_outermost = fixturedef.scope != "function" and not self.open_fixtures
        self.open_fixtures += is_outermost
        start = perf_counter()
        yield
        if is_outermost:
            self.open_fixtures -= 1
            self.fixture_seconds[fixturedef.argname] = perf_counter() - start
            self.setup_seconds += self.fixture_seconds[fixturedef.argname]

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.reports.append(report)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Wrapper:
        test, case = id_of(item)
        self.note("started", [test, case])
        self.reports, self.setup_seconds = [], 0.0
        yield
        verdict = "skipped"
        if any(report.failed for report in self.reports):
            verdict = "failed"
            self.failures += 1
        elif any(report.when == "call" and (report.passed or hasattr(report, "wasxfail")) for report in self.reports):
            verdict = "passed"
        seconds = max(0.0, sum(report.duration for report in self.reports) - self.setup_seconds)
        fixtures = self.fixtures_of(item)
        self.note("outcome", dict(test=test, case=case, verdict=verdict, seconds=seconds, fixtures=fixtures))

    def fixtures_of(self, item: pytest.Item) -> list[tuple[str, float]]:
        """The shared fixtures that a test uses and that take any time. A module's is named after its file."""
        fixtures = []
        for name in getattr(item, "fixturenames", ()):
            if self.fixture_seconds.get(name, 0.0) > 0.001:
                definitions = getattr(item, "_fixtureinfo").name2fixturedefs.get(name)  # noqa: B009
                is_global = not definitions or definitions[-1].scope in ("session", "package")
                fixtures.append((name if is_global else f"{file_of(item)}::{name}", self.fixture_seconds[name]))
        return fixtures


class Narrowing:
    """Collects only some files, which saves most of the time of a short run."""

    def __init__(self) -> None:
        self.files: set[str] = set()
        self.folders: set[str] = set()

    def keep(self, config: pytest.Config, files: set[str]) -> None:
        self.files = files
        self.folders = {file[:end] for file in files for end, letter in enumerate(file) if letter == "/"}
        paths = {word: os.path.abspath(word.partition("::")[0]) for word in config.args}
        # An argument that is no file may be a folder, or the name of a package.
        is_file = {word: os.path.isfile(path) for word, path in paths.items()}
        config.args = [word for word in config.args if not is_file[word] or name_of(paths[word]) in files]

    def ignores(self, path: object) -> bool | None:
        name = name_of(path)
        if PURPOSE == "list":
            return name in KNOWN_FILES or None
        is_needed = name in self.files or name in self.folders or name.endswith("__init__.py") or name == "."
        return None if is_needed else True

    if int(pytest.__version__.split(".")[0]) >= 7:

        def pytest_ignore_collect(self, collection_path: object) -> bool | None:
            return self.ignores(collection_path)

    else:

        def pytest_ignore_collect(self, path: object) -> bool | None:  # type: ignore[misc]
            return self.ignores(path)


listener = Listener()
deselected_by_pytest = 0
remove_from_variable("PYTEST_PLUGINS", ",", "forerun_pytest")

if IS_MEASURING:
    import forerun_measure

    forerun_measure.start_tracing()


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Wrapper:
    """pytest-cov starts this early, unless it has nothing to measure."""
    if not WRITES_REPORTS and getattr(early_config.known_args_namespace, "cov_source", None):
        early_config.known_args_namespace.cov_source = []
        traits["lacks_reports"] = True
    if IS_MEASURING:
        forerun_measure.count_native_code()
    yield
    if ONLY is not None and getattr(early_config.known_args_namespace, "cov_source", None):
        # Some of the tests cannot reach the coverage of all.
        early_config.known_args_namespace.cov_fail_under = 0


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> Wrapper:
    options = vars(config.option)
    traits["stops_at_first_failure"] = options["maxfail"] == 1
    if PURPOSE != "full":
        prepare_own_run(config, options)
    yield


def prepare_own_run(config: pytest.Config, options: dict[str, Any]) -> None:
    global asks_for_workers
    refusals = [f"the command has {flag}" for option, flag in REFUSED.items() if options.get(option)]
    if PURPOSE == "measure" and not hasattr(os, "fork"):
        refusals.append("this system cannot fork")
    if refusals:
        note("refusal", refusals[0])
        sys.exit(0)
    if PURPOSE == "measure":
        config.pluginmanager.register(forerun_measure.Measuring(options, listener, Narrowing()))
    if "numprocesses" in options:
        asks_for_workers = bool(options["numprocesses"] or options["tx"])
        options.update(numprocesses=0, dist="no", distload=False, tx=[])
    options.update(cacheclear=False, collectonly=PURPOSE == "list")
    if PURPOSE == "list":
        options["xmlpath"] = None
    if not WRITES_REPORTS:
        asked = [report for report in REPORTS if options.get(report)]
        options.update(dict.fromkeys(asked))
        traits["lacks_reports"] |= bool(asked) or "coverage.cmdline" in sys.modules


def pytest_configure(config: pytest.Config) -> None:
    note("traits", traits)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> Wrapper:
    """The full run must not find files that this one has made. Those of a failure that ends the job stay."""
    if PURPOSE not in ("trial", "deciding"):
        yield
        return
    from forerun_effects import effects

    effects.watch()
    yield
    if is_deciding and listener.failures:
        note("traits", {**traits, "ended_alone": True})
    elif is_fork:
        atexit._run_exitfuncs()
        effects.undo()
        os._exit(FIRST_GROUP_PASSED)
    else:
        session.config.add_cleanup(effects.undo)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_collection(session: pytest.Session) -> Wrapper:
    config = session.config
    # xdist's controller only hands out tests. Its workers load this plugin for themselves.
    if not config.pluginmanager.has_plugin("dsession") and not config.pluginmanager.is_registered(listener):
        if PURPOSE != "measure":
            leave_environment()
        config.pluginmanager.register(listener)
        if PURPOSE != "full" and hasattr(config, "cache"):
            protect_cache(config.cache)
        if PURPOSE == "list":
            config.pluginmanager.register(Narrowing())
        elif ONLY is not None and PURPOSE != "measure" and not COLLECTS_ALL:
            fork_for_first_group()
            narrowing = Narrowing()
            narrowing.keep(config, {name.partition("::")[0] for name in RANKS})
            config.pluginmanager.register(narrowing)
    yield


def fork_for_first_group() -> None:
    """Runs the riskiest group alone in a fork, so that its failure can end the job without a second start.

    The fork returns from here with that group. If it passes, this process returns with the others.
    """
    global is_deciding, is_fork
    is_safe = sys.platform == "linux" and threading.active_count() == 1
    if not (FIRST and is_safe and traits["stops_at_first_failure"]) or traits["lacks_reports"]:
        return
    if set(RANKS) == set(FIRST):
        is_deciding = True
        return
    sys.stdout.flush()
    fork = os.fork()
    is_deciding = is_fork = fork == 0
    for name in set(RANKS).difference(FIRST) if is_deciding else FIRST:
        del RANKS[name]
    if is_fork:
        # Each process cleans up what it has started itself.
        atexit._clear()
        return
    code = os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1])
    if code != FIRST_GROUP_PASSED:
        atexit._run_exitfuncs()
        os._exit(128 - code if code < 0 else code)


def protect_cache(cache: Any) -> None:
    """--lf, plugins and fixtures read what any run writes. Only the run that ends the job may write it."""
    read, write = cache.get, cache.set
    unwritten: dict[str, object] = {}

    def write_unless_protected(key: str, value: object) -> None:
        unwritten[key] = value
        if is_deciding and listener.failures:
            write(key, value)

    cache.set = write_unless_protected
    cache.get = lambda key, default: unwritten[key] if key in unwritten else read(key, default)


def pytest_deselected(items: list[pytest.Item]) -> None:
    global deselected_by_pytest
    frame: Any = sys._getframe()
    while frame and frame.f_code.co_name != "pytest_collection_modifyitems":
        frame = frame.f_back
    if frame and frame.f_globals.get("__name__", "").startswith("_pytest."):
        deselected_by_pytest += len(items)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> Wrapper:
    """Chooses after every other plugin, since those may choose by a test's position."""
    collected = len(items)
    yield
    if len(items) + deselected_by_pytest < collected:
        note("traits", {**traits, "is_sharded": True})
    if PURPOSE == "list":
        note_listing(items)
        note_files_without_tests(config, items)
    if ONLY is None or (PURPOSE == "measure" and not COLLECTS_ALL):
        return
    ranks = {item: rank_of(item) for item in items}
    items[:] = [item for item, rank in ranks.items() if rank is not None]
    if PURPOSE == "full":
        config.hook.pytest_deselected(items=[item for item, rank in ranks.items() if rank is None])
    else:
        items.sort(key=lambda item: ranks[item] or 0)


def note_listing(items: list[pytest.Item]) -> None:
    # A test may depend on an unmarked one in another file, so all files with such marks are tied.
    dependent_files = {file_of(item) for item in items if has_dependency(item)}
    cases: dict[str, list[str]] = {}
    for test, case in map(id_of, items):
        cases.setdefault(test, []).append(case)
    for test, own in cases.items():
        is_tied = test.partition("::")[0] in dependent_files
        note("listed", {"test": test, "cases": own, "tie": "the files with dependency marks" if is_tied else None})


def note_files_without_tests(config: pytest.Config, items: list[pytest.Item]) -> None:
    """Such a file may gain tests or fail to load after a change elsewhere, as one that skips at import may."""
    with_tests = {file_of(item) for item in items} | KNOWN_FILES
    files = listener.collected_files - with_tests
    for plugin in config.pluginmanager.get_plugins():
        path = getattr(plugin, "__file__", None) if isinstance(plugin, ModuleType) else None
        if path and os.path.basename(path) == "conftest.py" and not name_of(path).startswith("../"):
            folder = name_of(path).removesuffix("conftest.py")
            if not any(file.startswith(folder) for file in with_tests):
                files.add(name_of(path))
    for file in sorted(files):
        note("empty", file)


def pytest_sessionfinish(session: pytest.Session) -> None:
    if (
        PURPOSE in ("list", "measure") or (PURPOSE == "full" and ONLY)
    ) and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
        session.exitstatus = pytest.ExitCode.OK
    # xdist counts the stop at a failure as an interruption.
    if asks_for_workers and session.shouldfail and session.exitstatus == pytest.ExitCode.TESTS_FAILED:
        session.exitstatus = pytest.ExitCode.INTERRUPTED

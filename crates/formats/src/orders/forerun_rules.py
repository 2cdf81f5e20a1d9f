"""Proposes forerun's order to pytest: python -m pytest -p <this module>.

The tests are sorted before any other plugin sees them, so whatever pytest, a plugin or a conftest requires wins.
New tests run first, and tests that no longer exist are ignored.
"""

from __future__ import annotations

from collections.abc import Generator
from typing import Any

import pytest

# The ids of tests, or of whole files.
ORDER: list[str] = []

# A mark with one of these in its name ties a test to others.
DEPENDENCY_WORDS = ("depend", "incremental")
summary = ""


def without_group(name: str) -> str:
    """xdist's loadgroup mode ends an id in @group."""
    return name[: name.rfind("@")] if name.rfind("@") > max(name.rfind("]"), name.rfind("::")) else name


def names_of(item: pytest.Item) -> list[str]:
    """What the order may call a test: its id, coverage.py's dotted name for it, or its file or class."""
    file, colons, name = item.nodeid.partition("::")
    # forerun's own ids have no parameters, and start at the root of the repository.
    folders = item.config.rootpath.parts
    prefixes = ["".join(f"{folder}/" for folder in folders[start:]) for start in range(len(folders), 0, -1)]
    names = [item.nodeid, *(prefix + file + colons + name.partition("[")[0] for prefix in prefixes)]
    names += [prefix + file for prefix in prefixes]
    function = getattr(item, "function", None)
    if hasattr(function, "__qualname__"):
        dotted = f"{function.__module__}.{getattr(function, '__qualname__', '')}"
        names += [dotted, dotted.rpartition(".")[0]]
    return names


def has_dependency(item: pytest.Item) -> bool:
    return any(word in mark.name for mark in item.iter_markers() for word in DEPENDENCY_WORDS)


def scopes_of(item: pytest.Item) -> list[object]:
    """What ties a test to others: the module or class of a shared fixture, and dependency marks."""
    definitions = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})
    # pytest-django gives every test class-scoped fixtures that hold no state of their own.
    shared = {found[-1].scope for name, found in definitions.items() if found and not name.startswith("_django_")}
    test_class = getattr(item, "cls", None)
    scopes: list[object] = []
    if "module" in shared:
        scopes.append(item.getparent(pytest.Module))
    if test_class and ("class" in shared or hasattr(test_class, "setUpClass")):
        scopes.append(item.getparent(pytest.Class))
    return scopes


def groups_of(items: list[pytest.Item]) -> list[list[pytest.Item]]:
    """The tests that must stay together, each group in pytest's own order."""
    # A test may depend on an unmarked one, also in another file, so the files with such marks form one group.
    dependent_files = {item.nodeid.partition("::")[0] for item in items if has_dependency(item)}
    scopes = [scopes_of(item) for item in items]
    modules_by_class = {found[1]: found[0] for found in scopes if len(found) == 2}
    groups: dict[object, list[pytest.Item]] = {}
    for item, found in zip(items, scopes):  # noqa: B905, since `strict` needs Python 3.10
        if item.nodeid.partition("::")[0] in dependent_files:
            key: object = "dependencies"
        else:
            key = modules_by_class.get(found[0], found[0]) if found else item
        groups.setdefault(key, []).append(item)
    return list(groups.values())


def reason_to_keep_order(config: pytest.Config, items: list[pytest.Item]) -> str | None:
    if any(config.getoption(option, False) for option in ("stepwise", "stepwise_skip", "stepwise_reset")):
        return "--stepwise skips tests by their position"
    workers = getattr(config, "workerinput", {}).get("workercount", 1)
    if workers > 1 and any(has_dependency(item) for item in items):
        return "tests that depend on each other could reach different workers"
    return None


def propose(config: pytest.Config, items: list[pytest.Item], order: list[str]) -> str:
    """Sorts the items, and says what it did."""
    if reason := reason_to_keep_order(config, items):
        return f"left the order as it is, since {reason}"
    ranks = {without_group(name): rank for rank, name in reversed(list(enumerate(order)))}
    found = {item: next((ranks[name] for name in names_of(item) if name in ranks), -1) for item in items}
    known = sum(rank >= 0 for rank in found.values())
    if not known:
        return f"its order matches none of the {len(items)} tests: was it made under another root folder?"
    groups = sorted(groups_of(items), key=lambda group: min(found[item] for item in group))
    items[:] = [item for group in groups for item in group]
    together = sum(len(group) for group in groups if len(group) > 1)
    return (
        f"ordered {len(items)} tests, of which {len(items) - known} are new and {together} stay with their neighbours"
    )


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> Generator[None, None, None]:
    global summary
    summary = propose(config, items, ORDER)
    getattr(config, "workeroutput", {})["forerun"] = summary
    yield


def pytest_configure(config: pytest.Config) -> None:
    """Keeps xdist from sorting the tests again, and from starting its workers far apart."""
    if hasattr(config.option, "loadscopereorder"):
        config.option.loadscopereorder = False
    has_dependencies = any("depend" in name for name, _ in config.pluginmanager.list_name_plugin())
    if getattr(config.option, "maxschedchunk", 0) is None and not has_dependencies:
        config.option.maxschedchunk = 1


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node: Any) -> None:
    global summary
    summary = getattr(node, "workeroutput", {}).get("forerun", summary)


def pytest_terminal_summary(terminalreporter: Any) -> None:
    if summary:
        terminalreporter.write_line(f"forerun: {summary}")

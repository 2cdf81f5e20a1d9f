"""Offers forerun's plugin to pytest. Behind a wrapper such as make, it hands pytest's command over to forerun."""

from __future__ import annotations

import json
import os
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

# sitecustomize has set this.
FOLDER: str = globals()["FOLDER"]
SCRATCH = os.path.dirname(FOLDER)
TRAIL = os.environ.get("FORERUN_TRAIL", "")
IS_STARTED_BY_TEST = TRAIL.startswith(SCRATCH)


class PluginImporter:
    """Offers the plugin once pytest is imported, and loads forerun's other modules as this one was loaded."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        # Not sooner, since a launcher such as pipenv may hand this variable to a Python that lacks the plugin.
        if name == "_pytest" and JOB["request"]["purpose"] == "survey":
            __import__("forerun_survey").survey()
        if name == "_pytest" and not IS_STARTED_BY_TEST:
            plugins = os.environ.get("PYTEST_PLUGINS")
            os.environ["PYTEST_PLUGINS"] = f"{plugins},forerun_pytest" if plugins else "forerun_pytest"
        is_own = name.startswith("forerun_") and os.path.exists(os.path.join(FOLDER, name + ".py"))
        return ModuleSpec(name, self) if is_own else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        with open(os.path.join(FOLDER, module.__name__ + ".py"), encoding="utf-8") as file:
            code = compile(file.read(), f"<{module.__name__}>", "exec")
        exec(code, vars(module))


def remove_from_variable(name: str, separator: str, unwanted: str) -> None:
    if name in os.environ:
        os.environ[name] = separator.join(part for part in os.environ[name].split(separator) if part != unwanted)
        if not os.environ[name]:
            del os.environ[name]


def leave_environment() -> None:
    """The programs that tests start get the environment of the plain command."""
    remove_from_variable("PYTHONPATH", os.pathsep, FOLDER)
    remove_from_variable("PATH", os.pathsep, os.path.join(SCRATCH, "shims"))


def hand_over(forerun: list[str]) -> None:
    # Python knows its own command from 3.10 on.
    words = getattr(sys, "orig_argv", [])[1:]
    is_script = bool(words) and os.path.basename(words[0]) in ("pytest", "py.test")
    if is_script or any(words[start : start + 2] == ["-m", "pytest"] for start in range(len(words))):
        leave_environment()
        os.execv(forerun[0], [*forerun, sys.executable, *words])


def trace_this_process() -> None:
    """It is left with the modules that it would have had, since a test may ask which they are."""
    __import__("forerun_probes").install_in_child(TRAIL)
    for name in sys.modules.keys() - globals()["FIRST_MODULES"]:
        if not name.startswith(("importlib", "encodings", "threading")):
            del sys.modules[name]


def import_hidden_sitecustomize() -> None:
    sys.path[:] = [folder for folder in sys.path if folder != FOLDER]
    own = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ModuleNotFoundError as error:
        if error.name != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", own)


with open(os.path.join(SCRATCH, "job.json"), encoding="utf-8") as job_file:
    JOB = json.load(job_file)
if "handover" in JOB:
    hand_over(JOB["handover"])
else:
    sys.meta_path.insert(0, PluginImporter())
import_hidden_sitecustomize()
if IS_STARTED_BY_TEST:
    trace_this_process()

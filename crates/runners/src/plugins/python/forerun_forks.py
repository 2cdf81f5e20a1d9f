"""The forks in which tests are measured, each with its own temporary folder and trail."""

from __future__ import annotations

import atexit
import os
import shutil
import sys
import tempfile
import traceback
from collections.abc import Callable

from forerun_effects import effects
from forerun_hook import SCRATCH
from forerun_tracer import paused
from forerun_uses import trail


def start_fork(work: Callable[[], int]) -> int:
    sys.stdout.flush()
    with paused():
        process = os.fork()
    if process:
        return process
    ending = 1
    # Each process cleans up what it has started itself.
    atexit._clear()
    try:
        # Tests must not find each other's temporary files either.
        temporary = tempfile.tempdir = os.environ["TMPDIR"] = os.path.join(SCRATCH, str(os.getpid()))
        os.mkdir(temporary)
        trail.start(f"{temporary}.trail")
        effects.has_changed_state = False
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

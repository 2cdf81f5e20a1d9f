"""What tests do outside their process, as Python's audit events show it."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
import sys
import zlib
from typing import Any

from forerun_hook import SCRATCH
from forerun_job import CACHES, ROOT

# What is written in these folders is no state of a test.
NO_EFFECTS = (*CACHES, "/site-packages/")
# After these, a test may have changed a database or a server.
REMOTE_EVENTS = {"socket.connect", "subprocess.Popen", "os.system", "os.posix_spawn", "os.fork"}
PATH_EVENTS = {"open", "os.mkdir", "os.rename", "os.remove", "os.rmdir", "shutil.rmtree", "sqlite3.connect"}
LINK_EVENTS = {"os.symlink", "os.link"}
MOST_HASHED_BYTES = 1 << 24
# Tests may replace these functions.
_open, _lstat, _getcwd, _normpath, _fsdecode = open, os.lstat, os.getcwd, os.path.normpath, os.fsdecode


def exists(path: str) -> bool:
    try:
        _lstat(path)
    except OSError:
        return False
    return True


def hash_of(path: str) -> int | None:
    try:
        if not stat.S_ISREG(_lstat(path).st_mode):
            return None
        with _open(path, "rb") as file:
            return zlib.crc32(file.read()) if _lstat(path).st_size <= MOST_HASHED_BYTES else None
    except OSError:
        return None


class Effects:
    def __init__(self) -> None:
        self.read: set[str] = set()
        # Each written file, with a hash of what it held before.
        self.written: dict[str, int | None] = {}
        # A set that keeps its order.
        self.created: dict[str, None] = {}
        # Whether a test has changed anything but a log or a temporary file.
        self.has_changed_state = False
        # If a file was removed or overwritten, one that was created may be its only copy.
        self.can_undo = True

    def watch(self) -> None:
        if hasattr(sys, "addaudithook"):
            sys.addaudithook(self.on_event)

    def forget(self) -> None:
        vars(self).update(vars(Effects()))

    def on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in REMOTE_EVENTS:
            self.has_changed_state = True
        elif event in PATH_EVENTS or event in LINK_EVENTS:
            # An error in here would fail the test.
            try:  # noqa: SIM105
                self.on_path_event(event, arguments)
            except Exception:
                pass

    def on_path_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        is_in_other_folder = event in ("os.remove", "os.rmdir") and arguments[1] not in (None, -1)
        path = None if is_in_other_folder else self.path_of(arguments[0])
        if event == "os.rename":
            is_own = path is None or path in self.created
            self.change(path)
            self.change(self.path_of(arguments[1]), may_create=is_own)
        elif event in LINK_EVENTS:
            self.change(self.path_of(arguments[1]), may_create=True)
        elif path is None:
            return
        elif event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR):
            self.read.add(path)
        elif event == "open" and arguments[2] & os.O_APPEND and os.path.dirname(path) not in self.created:
            self.written.setdefault(path, None)
        elif event == "sqlite3.connect":
            self.read.add(path)
            self.change(None if "memory" in path else path, may_create=True)
        elif event != "os.mkdir" or not exists(path):
            self.change(path, may_create=event in ("open", "os.mkdir"))

    def path_of(self, given: object) -> str | None:
        """The whole path, unless it is temporary or a cache's."""
        if not isinstance(given, (str, bytes, os.PathLike)):
            return None
        path = _fsdecode(given)
        path = _normpath(path if path.startswith(os.sep) else _getcwd() + os.sep + path)
        is_temporary = path.startswith((SCRATCH, "/dev/", "/proc/"))
        return None if is_temporary or any(folder in path for folder in NO_EFFECTS) else path

    def change(self, path: str | None, may_create: bool = False) -> None:
        if path is None:
            return
        if path not in self.written:
            self.written[path] = hash_of(path)
        self.has_changed_state = True
        if not path.startswith(ROOT + os.sep) or path in self.created:
            return
        if exists(path):
            self.can_undo = False
        elif may_create:
            self.created[path] = None

    def left_changed(self) -> set[str]:
        """The written files, but for those that a test has put back as they were."""
        return {path for path, before in self.written.copy().items() if before is None or hash_of(path) != before}

    def undo(self) -> None:
        """Removes the files that tests have made in the project, so that the next run starts as this one did."""
        for path in list(self.created)[::-1] if self.can_undo else []:
            with contextlib.suppress(OSError):
                if os.path.isdir(path) and not os.path.islink(path):
                    shutil.rmtree(os.path.join(path, "__pycache__"), ignore_errors=True)
                    os.rmdir(path)
                else:
                    os.remove(path)


effects = Effects()

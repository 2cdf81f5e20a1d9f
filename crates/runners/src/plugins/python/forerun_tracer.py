"""Records the inputs of tests besides their code: files, folders, imports, variables and other programs."""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
import sys
import threading
import weakref
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

from forerun_hook import SCRATCH
from forerun_job import CACHES, ROOT, as_text, name_of
from forerun_sources import source_of
from forerun_uses import record, trail

STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
# The survey tells Python's version, and these paths may differ from one job to the next.
PYTHON_FOLDERS = {os.path.dirname(path) + os.sep for path in (sys.executable, os.path.realpath(sys.executable))}
NO_INPUTS = (SCRATCH, "/dev/", "/proc/", "/sys/", *PYTHON_FOLDERS)
# These look through all folders of the path. What they find there is traced in other ways.
SEARCHERS = ("importlib._bootstrap", "importlib.metadata", "importlib_metadata", "_pytest.", "pluggy.", "forerun_")
# These start programs only to ask about the machine.
ASKERS = {"platform", "ctypes.util", "uuid"}
SHELLS = {"sh", "bash", "dash", "zsh"}
# Tests may replace these functions.
_getcwd, _getpid, _normpath, _fsdecode = os.getcwd, os.getpid, os.path.normpath, os.fsdecode


class State(threading.local):
    # What forerun itself does is no input.
    is_paused = False


state = State()


@contextlib.contextmanager
def paused() -> Iterator[None]:
    was_paused, state.is_paused = state.is_paused, True
    try:
        yield
    finally:
        state.is_paused = was_paused


def is_installed(path: str) -> bool:
    return path.startswith(STANDARD_LIBRARY) or "-packages/" in path


def callers(frame: FrameType | None) -> Iterator[str]:
    """The names of the modules that have led here, up to the first outside the standard library."""
    while frame:
        yield str(frame.f_globals.get("__name__"))
        path = frame.f_code.co_filename
        if not path.startswith(("<frozen", "<forerun", STANDARD_LIBRARY)) or "-packages/" in path:
            return
        frame = frame.f_back


def is_search(frame: FrameType) -> bool:
    return any(name.startswith(SEARCHERS) and name != __name__ for name in callers(frame))


def whole_path(given: object) -> str:
    path = _fsdecode(given) if isinstance(given, (str, bytes, os.PathLike)) else "/dev/fd"
    return _normpath(path if path.startswith(os.sep) else _getcwd() + os.sep + path)


@functools.cache
def input_name(path: str) -> str | None:
    """A file's name from the root, or its whole path if it lies outside."""
    if path.startswith(NO_INPUTS) or any(cache in path for cache in CACHES):
        return None
    if is_installed(path):
        return source_of(path)
    if (path + os.sep).startswith(ROOT + os.sep):
        return name_of(path)
    leads_here = any(known.startswith(os.path.join(path, "")) for known in (ROOT, STANDARD_LIBRARY, *NO_INPUTS))
    return None if leads_here or path in sys.path else as_text(path)


class Tracer:
    def __init__(self) -> None:
        # In a process that a test has started, pytest is a program like any other.
        self.is_child = False
        self.counts_native_code = False
        self.written: set[str] = set()
        self.launches = itertools.count()
        self.has_launched = False
        self.servers: weakref.WeakSet[Any] = weakref.WeakSet()
        self.handlers: dict[str, Callable[..., None]] = {
            "open": self.on_open,
            "import": self.on_import,
            "subprocess.Popen": self.on_launch,
            "os.posix_spawn": self.on_spawn,
            "socket.bind": lambda _, socket, *rest: self.servers.add(socket),
            "socket.connect": self.on_connect,
            **dict.fromkeys(("os.listdir", "os.scandir"), self.on_listing),
            **dict.fromkeys(("os.system", "os.exec", "os.spawn"), self.on_untraced),
            **dict.fromkeys(("cpython.run_file", "os.link", "os.symlink"), self.on_read),
            "sqlite3.connect": self.on_database,
            "ctypes.dlopen": self.on_library,
        }

    def install(self) -> None:
        for name, module in list(sys.modules.items()):
            record("import", name.partition(".")[0])
            # A lazy module may load itself when it is asked for an attribute.
            with contextlib.suppress(AttributeError, KeyError, TypeError):
                self.on_read(None, object.__getattribute__(module, "__dict__")["__file__"])
        sys.meta_path.insert(0, self)
        for name in ("stat", "lstat", "access"):
            self.watch_call(name)
        self.watch_variables()
        if not self.is_child:
            self.watch_certificates()
        os.register_at_fork(after_in_child=self.after_fork)
        sys.addaudithook(self.on_event)

    def after_fork(self) -> None:
        if not state.is_paused:
            trail.follow(trail.path)

    def handle(self, handler: Callable[..., None], frame: FrameType, arguments: tuple[Any, ...]) -> None:
        if not state.is_paused:
            state.is_paused = True
            try:
                handler(frame, *arguments)
            except Exception:
                # An error in here would fail the test.
                record("untraced", "everything")
            finally:
                state.is_paused = False

    def on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in self.handlers:
            self.handle(self.handlers[event], sys._getframe(), arguments)

    def watch_call(self, name: str) -> None:
        """Python has no audit event for the question whether a file exists."""
        plain = getattr(os, name)

        class Watched:
            # A function would become a method in a class that holds it.
            def __call__(_, *arguments: Any, **options: Any) -> Any:  # noqa: N805
                if arguments and options.get("dir_fd") is None:
                    self.handle(self.on_look, sys._getframe(), arguments[:1])
                return plain(*arguments, **options)

            def __reduce__(_) -> str:  # noqa: N805
                return name

        watched = functools.update_wrapper(Watched(), plain)
        watched.__module__ = "os"
        for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks, os.supports_effective_ids):
            if plain in able:
                able.add(watched)
        setattr(os, name, watched)

    def watch_variables(self) -> None:
        environment: Any = type(os.environ)
        plain = environment.__getitem__

        def get(variables: object, name: str) -> object:
            self.handle(self.on_variable, sys._getframe(1), (name,))
            return plain(variables, name)

        environment.__getitem__ = get

    def watch_certificates(self) -> None:
        """OpenSSL opens them itself."""
        try:
            from ssl import SSLContext
        except ImportError:
            return

        def watched(plain: Callable[..., None]) -> Callable[..., None]:
            def load(context: object, *files: object, **named: object) -> None:
                for file in (*files[:2], *(named.get(name) for name in ("cafile", "certfile", "keyfile"))):
                    self.handle(self.on_read, sys._getframe(), (file,))
                plain(context, *files, **named)

            return load

        for name in ("load_verify_locations", "load_cert_chain"):
            setattr(SSLContext, name, watched(getattr(SSLContext, name)))

    def find_spec(self, name: str, path: Any = None, target: object = None) -> None:
        """A new file of this name may be found in place of today's, or of none."""
        package = name.partition(".")[0]
        folders = getattr(sys.modules.get(package), "__path__", ()) if path else ()
        if not state.is_paused and (not path or any(not is_installed(str(folder)) for folder in folders)):
            record("import", as_text(name.rpartition(".")[2]))

    def on_read(self, _: object, given: object, *rest: object) -> None:
        path = whole_path(given)
        if path not in self.written and (name := input_name(path)):
            record("file", name)

    def on_database(self, frame: FrameType, given: Any) -> None:
        from urllib.parse import unquote, urlsplit

        name = _fsdecode(given)
        self.on_read(frame, unquote(urlsplit(name).path) if name.startswith("file:") else name)

    def on_open(self, frame: FrameType, given: object, mode: object, flags: int) -> None:
        path = whole_path(given)
        if flags & (os.O_TRUNC | os.O_EXCL):
            self.written.add(path)
        elif flags & os.O_WRONLY:
            return
        elif path.endswith(".pyc") and "/__pycache__/" in path:
            folder, _, name = path.rpartition("/__pycache__/")
            self.on_read(frame, f"{folder}/{name.partition('.')[0]}.py")
        # pytest reads source in order to show it.
        elif self.is_child or not path.endswith(".py") or not list(callers(frame))[-1].startswith("_pytest."):
            self.on_read(frame, path)

    def on_look(self, frame: FrameType, given: object) -> None:
        path = whole_path(given)
        if path not in self.written and not is_search(frame) and (name := input_name(path)):
            record("module" if path.endswith(".py") else "file", name)

    def on_listing(self, frame: FrameType, given: object) -> None:
        path = whole_path("." if given is None else given)
        if not is_search(frame) and not is_installed(path) and (name := input_name(path)):
            record("folder", name)

    def on_import(self, frame: FrameType, name: str, path: str | None, *rest: object) -> None:
        """Only native code comes with its path."""
        if path and (not path.startswith(STANDARD_LIBRARY) or "-packages/" in path):
            self.on_library(frame, path)

    def on_library(self, frame: FrameType, path: object) -> None:
        if path:
            self.on_read(frame, path)
            if self.counts_native_code:
                record("untraced", "data")

    def on_variable(self, frame: FrameType, name: object) -> None:
        """Only those that the project asks for by name count, since others differ in each job."""
        while frame.f_back and frame.f_code.co_name in ("get", "getenv", "__contains__") and is_standard(frame):
            frame = frame.f_back
        path = frame.f_code.co_filename
        if not path.startswith("<") and source_of(path):
            record("variable", as_text(_fsdecode(name)))  # type: ignore[arg-type]

    def on_launch(self, frame: FrameType, program: object, words: Any, *rest: object) -> None:
        if ASKERS.intersection(callers(frame)):
            return
        self.has_launched = True
        self.on_read(frame, program)
        if os.path.basename(whole_path(program)) in SHELLS:
            self.on_untraced(frame)
        record("launched", f"{_getpid()} {next(self.launches)}")

    def on_spawn(self, frame: FrameType, *arguments: Any) -> None:
        if "subprocess" not in callers(frame):
            self.on_launch(frame, *arguments)

    def on_connect(self, frame: FrameType, socket: Any, address: Any) -> None:
        """A server that the tests have not started may run the project's code."""
        own = [server.getsockname() for server in self.servers if server.fileno() >= 0]
        is_own = any(each == address or (isinstance(each, tuple) and each[1] == address[1]) for each in own)
        if not is_own and not self.has_launched and not self.is_child:
            self.on_untraced(frame)

    def on_untraced(self, *arguments: object) -> None:
        record("untraced", "everything")


def is_standard(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__") in ("os", "collections.abc", "_collections_abc")


tracer = Tracer()

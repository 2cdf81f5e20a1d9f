"""Notes which lines of a project run. It needs no package, so `--collect` works in any environment."""

from __future__ import annotations

import os
import sys
import threading
from types import CodeType, FrameType
from typing import Any

MONITORING: Any = getattr(sys, "monitoring", None)
# Python reserves 0, 1, 2 and 5 for debuggers, coverage tools, profilers and optimizers.
TOOL = 4


class Lines(dict[str, set[int]]):
    """The lines that ran, by file."""

    def add(self, other: Lines) -> None:
        for path, lines in other.items():
            self.setdefault(path, set()).update(lines)


class Tracer:
    def __init__(self, root: str) -> None:
        self.root = os.path.join(os.path.realpath(root), "")
        self.real_path = os.path.realpath
        # By the name under which Python knows a file. A file that is not the project's has None.
        self.files: dict[str, tuple[str, set[int], Any] | None] = {}
        # Before Python 3.12 only one tool can trace, and the user's own comes first.
        self.can_trace = sys.gettrace() is None
        if MONITORING and MONITORING.get_tool(TOOL) is None:
            MONITORING.use_tool_id(TOOL, "forerun")
            MONITORING.register_callback(TOOL, MONITORING.events.LINE, self.on_monitored_line)

    def start(self) -> None:
        self.take()
        if MONITORING:
            MONITORING.set_events(TOOL, MONITORING.events.LINE)
        elif self.can_trace:
            threading.settrace(self.on_call)
            sys.settrace(self.on_call)

    def stop(self) -> None:
        if MONITORING:
            MONITORING.set_events(TOOL, 0)
        elif self.can_trace:
            sys.settrace(None)

    def take(self) -> Lines:
        """The lines since the last call."""
        taken = Lines()
        for path, lines, _ in filter(None, list(self.files.values())):
            if lines:
                taken.add(Lines({path: lines.copy()}))
                lines.clear()
        if MONITORING:
            MONITORING.restart_events()
        return taken

    def meet(self, name: str) -> None:
        self.files[name] = None
        if name.startswith("<") or "site-packages" in name:
            return
        # A test may have replaced the functions that this needs, and must not fail for that.
        try:
            path = self.real_path(name)
        except Exception:
            return
        lines: set[int] = set()

        def on_traced_line(frame: FrameType, event: str, argument: object) -> Any:
            if event == "line":
                lines.add(frame.f_lineno)
            return on_traced_line

        if isinstance(path, str) and path.startswith(self.root):
            self.files[name] = (path, lines, on_traced_line)

    def on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        name = frame.f_code.co_filename
        if name not in self.files:
            self.meet(name)
        file = self.files[name]
        return file and file[2]

    def on_monitored_line(self, code: CodeType, line: int) -> object:
        if code.co_filename not in self.files:
            self.meet(code.co_filename)
        file = self.files[code.co_filename]
        if file:
            file[1].add(line)
        return MONITORING.DISABLE

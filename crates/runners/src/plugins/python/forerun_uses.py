"""Counts how often each input is used. An input is its kind, a NUL and its name.

A process that a test has started may be killed at any time, so it writes each input to a trail at once.
"""

from __future__ import annotations

import builtins
import collections
import json
import os
from typing import Any

# Probes count in the built-in of this name.
USES_NAME = "__forerun_uses__"
TRAIL_VARIABLE = "FORERUN_TRAIL"
Uses = collections.Counter[str]
# Tests may replace these functions.
_open, _write, _close, _pread, _fstat = os.open, os.write, os.close, os.pread, os.fstat
_encode, _decode, _built_in = json.JSONEncoder().encode, json.JSONDecoder().decode, vars(builtins)
_built_in[USES_NAME] = collections.defaultdict(int)


class TrailWriter(dict[str, int]):
    def __init__(self, path: str) -> None:
        self.path = path

    def __missing__(self, used: str) -> int:
        self[used] = 0
        try:
            file = _open(self.path, os.O_WRONLY | os.O_APPEND)
            _write(file, (_encode(used) + "\n").encode())
            _close(file)
        except OSError:
            # A process that has outlived the measurement has no trail.
            pass
        return 0


class Trail:
    """The inputs of the processes that this one starts."""

    def __init__(self) -> None:
        self.path, self.file, self.position = "", -1, 0

    def start(self, path: str) -> None:
        self.path = os.environ[TRAIL_VARIABLE] = path
        self.file, self.position = _open(path, os.O_RDONLY | os.O_CREAT), 0

    def follow(self, path: str) -> None:
        """From now on this process adds to the trail of another."""
        self.path = path
        _built_in[USES_NAME] = TrailWriter(path)

    def take(self) -> list[str]:
        text = _pread(self.file, _fstat(self.file).st_size - self.position, self.position)
        text = text[: text.rfind(b"\n") + 1]
        self.position += len(text)
        return [_decode(line) for line in text.decode().splitlines()]


trail = Trail()


def record(kind: str, name: str) -> None:
    _built_in[USES_NAME][f"{kind}\0{name}"] += 1


def take_uses() -> Uses:
    """What has been used since the last call, here and in the processes that were started."""
    counts, _built_in[USES_NAME] = _built_in[USES_NAME], collections.defaultdict(int)
    uses = Uses(counts.copy())
    uses.update(trail.take())
    return uses


def as_footprint(uses: Uses) -> dict[str, Any]:
    entered: dict[str, list[int]] = {}
    inputs: list[dict[str, str]] = []
    # For each process, the programs that it launched less those that reported in. The rest were not traced.
    unseen: Uses = Uses()
    for used in uses:
        kind, _, name = used.partition("\0")
        if kind == "entered":
            file, _, line = name.rpartition("\n")
            entered.setdefault(file, []).append(int(line))
        elif kind in ("launched", "started"):
            unseen[name.partition(" ")[0]] += 1 if kind == "launched" else -1
        else:
            inputs.append({kind: name})
    if any(count > 0 for count in unseen.values()):
        inputs.append({"untraced": "everything"})
    return {"entered": entered, "inputs": inputs}

"""What forerun asks of this run of pytest, and the journal in which it is answered."""

from __future__ import annotations

import functools
import json
import os
from typing import Any

from forerun_hook import IS_STARTED_BY_TEST, JOB, SCRATCH

ROOT: str = os.path.realpath(JOB["root"])
PURPOSE: str = JOB["request"]["purpose"]
COLLECTS_ALL: bool = JOB["request"]["collects_all"]
ONLY: list[str] | None = JOB["request"]["only"]
FIRST: list[str] = JOB["request"]["first"]
KNOWN_FILES = set(JOB["request"]["files"])
RANKS = {name: rank for rank, name in enumerate(ONLY or [])}
# What is in these folders is neither an input of a test nor its effect.
CACHES = ("/__pycache__", "/.pytest_cache", "/.hypothesis")

# Tests may fake the file system or replace these functions, so the journal keeps its own.
_write, _encode = os.write, json.JSONEncoder().encode
_path = os.path.join(SCRATCH, f"{os.getpid()}.journal")
_journal = -1 if IS_STARTED_BY_TEST else os.open(_path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)


def note(kind: str, content: object) -> None:
    _write(_journal, (_encode({kind: content}) + "\n").encode())


def as_text(name: str) -> str:
    """A file's name need not be UTF-8, and JSON must be."""
    return name if name.isascii() else name.encode("utf-8", "backslashreplace").decode()


@functools.cache
def name_of(path: object) -> str:
    """A file's path from the root of the repository."""
    return as_text(os.path.relpath(str(path), ROOT).replace(os.sep, "/"))


def file_of(node: Any) -> str:
    return name_of(getattr(node, "path", None) or node.fspath)


def id_of(item: Any) -> tuple[str, str]:
    """A test's id, and the parameters of this case of it."""
    name, bracket, parameters = as_text(item.nodeid.partition("::")[2]).partition("[")
    # xdist's loadgroup mode ends an id in @group.
    if bracket and not parameters.endswith("]"):
        parameters = parameters.rpartition("]@")[0] + "]"
    elif hasattr(item, "originalname"):
        name = name.partition("@")[0]
    return f"{file_of(item)}::{name}" if name else file_of(item), bracket + parameters


def rank_of(item: Any) -> int | None:
    """Where forerun has named the test or its file, if it has."""
    return RANKS.get(id_of(item)[0], RANKS.get(file_of(item)))


def has_dependency(item: Any) -> bool:
    return any(word in mark.name for mark in item.iter_markers() for word in ("depend", "incremental"))

"""Tells forerun of this Python and its packages, in place of starting pytest."""

from __future__ import annotations

import os
import sys
import warnings
import zlib

from forerun_hook import JOB
from forerun_job import ROOT, as_text, note
from forerun_sources import source_of

# A build writes these anew, although nothing that runs has changed.
BUILD_NOTES = ("METADATA", "RECORD", "direct_url.json", "uv_cache.json", "uv_build.json", "WHEEL")


def read(*parts: str) -> bytes:
    try:
        with open(os.path.join(*parts), "rb") as file:
            return file.read()
    except OSError:
        return b""


def describe_distribution(folder: str, name: str, owned: set[str]) -> str:
    """Its files and their hashes. Copies of the project's files count only by name, since tests trace them."""
    origin = read(folder, name, "direct_url.json").decode(errors="replace")
    is_own = '"file://' in origin and origin_of(origin).startswith(ROOT + os.sep)
    lines = []
    for line in read(folder, name, "RECORD").decode(errors="replace").splitlines():
        path = line.rsplit(",", 2)[0]
        owned.add(path.partition("/")[0])
        if path.startswith("../") or path.endswith((".pyc", *BUILD_NOTES)):
            continue
        lines.append(path if is_own and source_of(os.path.join(folder, path)) else line)
    version = name.partition("-")[2].removesuffix(".dist-info")
    text = "\n".join(sorted(lines))
    if is_own:
        name, text = name.replace(version, ""), text.replace(version, "")
    return f"{name} {zlib.crc32(text.encode())}"


def origin_of(direct_url: str) -> str:
    from urllib.parse import unquote

    return os.path.realpath(unquote(direct_url.partition('"file://')[2].partition('"')[0])) + os.sep


def describe_loose(path: str) -> str:
    """A file or package that no installer has recorded."""
    if not os.path.isdir(path):
        return str(zlib.crc32(read(path)))
    versions = []
    for folder, _, names in os.walk(path):
        for file in (os.path.join(folder, name) for name in names if not name.endswith(".pyc")):
            versions.append((file, os.lstat(file).st_size, os.lstat(file).st_mtime))
    return str(zlib.crc32(repr(sorted(versions)).encode()))


def describe_packages(folder: str) -> list[str]:
    names, owned = sorted(os.listdir(folder)), {"__pycache__"}
    lines = [describe_distribution(folder, name, owned) for name in names if name.endswith(".dist-info")]
    return lines + [f"{name} {describe_loose(os.path.join(folder, name))}" for name in names if name not in owned]


def compiles(file: str) -> bool:
    try:
        compile(read(ROOT, file), file, "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return False
    return True


def survey() -> None:
    tools = [sys.version, sys.platform]
    for folder in sys.path:
        if folder.endswith("-packages") and os.path.isdir(folder):
            tools += describe_packages(folder)
    edited = [file for file in JOB["request"]["files"] if file.endswith(".py")]
    # A command may turn a compiler's warning into an error, so a file that gives one is not trusted.
    warnings.simplefilter("error")
    note("survey", {"tools": list(map(as_text, tools)), "broken": [file for file in edited if not compiles(file)]})
    os._exit(0)

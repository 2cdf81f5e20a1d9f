"""Which of the project's files a path stands for."""

from __future__ import annotations

import filecmp
import functools
import os

from forerun_hook import JOB
from forerun_job import ROOT, name_of

FILES = set(JOB["files"])
FILES_BY_NAME: dict[str, list[str]] = {}
for file in FILES:
    FILES_BY_NAME.setdefault(os.path.basename(file), []).append(file)


@functools.cache
def source_of(path: str) -> str | None:
    """The project's file that this one is, or is an installed copy of."""
    name = name_of(os.path.realpath(path))
    if name in FILES:
        return name
    folder = os.path.basename(os.path.dirname(path))
    for candidate in FILES_BY_NAME.get(os.path.basename(path), []):
        # Many files are equal, such as an empty __init__.py, so the package's name must fit too.
        fits = folder in ("site-packages", "dist-packages") or candidate.split("/")[-2:-1] == [folder]
        original = os.path.join(ROOT, candidate)
        if fits and os.path.isfile(original) and os.path.isfile(path) and filecmp.cmp(path, original, shallow=False):
            return candidate
    return None if name.startswith(("../", ".git/")) or "-packages/" in name else name

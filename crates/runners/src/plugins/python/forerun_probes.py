"""Notes which lines of the project run.

Each of its modules is compiled with a probe at the start of every block. That costs far less than a tracer,
works in every thread, and leaves Python's one tracer to other tools.
"""

from __future__ import annotations

import ast
import builtins
import filecmp
import functools
import marshal
import os
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any

from forerun_hook import JOB, SCRATCH
from forerun_job import ROOT, name_of

# A probe stores its own text here, which is its file, a line break and the numbers of its lines.
hits: dict[str, bool] = {}
HITS_NAME = "__forerun_hits__"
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


def take_lines() -> dict[str, list[int]]:
    """The lines that have run since the last call, by their file."""
    lines: dict[str, list[int]] = {}
    while hits:
        file, _, numbers = hits.popitem()[0].rpartition("\n")
        lines.setdefault(file, []).extend(map(int, numbers.split()))
    return lines


def must_be_first(statement: ast.stmt) -> bool:
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_docstring or (isinstance(statement, ast.ImportFrom) and statement.module == "__future__")


def new_probe(before: ast.stmt, file: str) -> tuple[ast.stmt, ast.Constant]:
    text = ast.Constant(f"{file}\n")
    probe = ast.Assign([ast.Subscript(ast.Name(HITS_NAME, ast.Load()), text, ast.Store())], ast.Constant(True))
    probe.lineno, probe.col_offset, probe.end_lineno, probe.end_col_offset = before.lineno, 0, before.lineno, 0
    return ast.fix_missing_locations(probe), text


def add_probes(block: list[ast.stmt], file: str) -> None:
    """A probe stands for the statements up to the next one that may leave the block."""
    statements, text = block[:], None
    block.clear()
    for statement in statements:
        if not must_be_first(statement):
            if text is None:
                probe, text = new_probe(statement, file)
                block.append(probe)
            clauses = [*getattr(statement, "handlers", []), *getattr(statement, "cases", [])]
            blocks: list[Any] = [getattr(statement, field, None) for field in ("body", "orelse", "finalbody")]
            blocks = [inner for inner in blocks + [clause.body for clause in clauses] if inner]
            first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
            last = max(statement.lineno, blocks[0][0].lineno - 1) if blocks else statement.end_lineno or first
            lines = [*range(first, last + 1), *(getattr(clause, "pattern", clause).lineno for clause in clauses)]
            text.value = str(text.value) + "".join(f" {line}" for line in lines)
            for inner in blocks:
                add_probes(inner, file)
            if blocks and not hasattr(statement, "decorator_list"):
                text = None
        block.append(statement)


def code_with_probes(path: str, file: str) -> CodeType:
    """Each fork may import the module again, so its code is kept in the scratch folder."""
    saved = os.path.join(SCRATCH, f"{hash(path)}.code")
    if os.path.exists(saved):
        with open(saved, "rb") as stored:
            loaded: CodeType = marshal.loads(stored.read())
            return loaded
    with open(path, "rb") as source:
        tree = ast.parse(source.read(), path)
    add_probes(tree.body, file)
    code = compile(tree, path, "exec", dont_inherit=True)
    with open(f"{saved}.{os.getpid()}", "wb") as unfinished:
        unfinished.write(marshal.dumps(code))
    os.replace(unfinished.name, saved)
    return code


def install() -> None:
    setattr(builtins, HITS_NAME, hits)
    plain_code = SourceFileLoader.get_code

    def get_code(self: SourceFileLoader, fullname: str) -> CodeType | None:
        file = source_of(self.path) if type(self) is SourceFileLoader else None
        return code_with_probes(self.path, file) if file else plain_code(self, fullname)

    SourceFileLoader.get_code = get_code  # type: ignore[assignment]

"""Notes which lines of the project run, and how often each of its functions is entered.

Each of its modules is compiled with a probe at the start of every block. That costs far less than a tracer,
works in every thread, and leaves Python's one tracer to other tools.
"""

from __future__ import annotations

import ast
import builtins
import hashlib
import marshal
import os
import sys
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any

from forerun_hook import SCRATCH
from forerun_job import ROOT, name_of
from forerun_sources import source_of
from forerun_tracer import paused, tracer
from forerun_uses import USES_NAME, record, trail

# A probe stores its own text here, which is its file, a line break and the numbers of its lines.
hits: dict[str, bool] = {}
HITS_NAME = "__forerun_hits__"
# The files that have been given probes.
probed: set[str] = set()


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


def entry_of(dictionary: str, key: ast.Constant) -> ast.Subscript:
    return ast.Subscript(ast.Name(dictionary, ast.Load()), key, ast.Store())


def placed(probe: ast.stmt, before: ast.stmt) -> ast.stmt:
    probe.lineno, probe.col_offset, probe.end_lineno, probe.end_col_offset = before.lineno, 0, before.lineno, 0
    return ast.fix_missing_locations(probe)


def count_calls(body: list[ast.stmt], file: str) -> None:
    first = body[0]
    used = ast.Constant(f"entered\0{file}\n{first.lineno}")
    probe = ast.AugAssign(entry_of(USES_NAME, used), ast.Add(), ast.Constant(1))
    body.insert(int(must_be_first(first)), placed(probe, first))


def add_probes(block: list[ast.stmt], file: str) -> None:
    """A probe stands for the statements up to the next one that may leave the block."""
    statements, text = block[:], None
    block.clear()
    for statement in statements:
        if not must_be_first(statement):
            if text is None:
                text = ast.Constant(f"{file}\n")
                block.append(placed(ast.Assign([entry_of(HITS_NAME, text)], ast.Constant(True)), statement))
            clauses = [*getattr(statement, "handlers", []), *getattr(statement, "cases", [])]
            blocks: list[Any] = [getattr(statement, field, None) for field in ("body", "orelse", "finalbody")]
            blocks = [inner for inner in blocks + [clause.body for clause in clauses] if inner]
            first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
            last = max(statement.lineno, blocks[0][0].lineno - 1) if blocks else statement.end_lineno or first
            lines = [*range(first, last + 1), *(getattr(clause, "pattern", clause).lineno for clause in clauses)]
            text.value = str(text.value) + "".join(f" {line}" for line in lines)
            for inner in blocks:
                add_probes(inner, file)
            if isinstance(statement, (ast.FunctionDef, ast.AsyncFunctionDef)):
                count_calls(statement.body, file)
            if blocks and not hasattr(statement, "decorator_list"):
                text = None
        block.append(statement)


def code_with_probes(path: str, file: str) -> CodeType:
    """Each fork may import the module again, so its code is kept in the scratch folder."""
    with open(path, "rb") as original:
        source = original.read()
    digest = hashlib.sha256(repr((path, sys.version, sys.flags.optimize)).encode() + source).hexdigest()
    saved = os.path.join(SCRATCH, f"{digest}.code")
    if os.path.exists(saved):
        with open(saved, "rb") as stored:
            loaded: CodeType = marshal.loads(stored.read())
            return loaded
    tree = ast.parse(source, path)
    add_probes(tree.body, file)
    code = compile(tree, path, "exec", dont_inherit=True)
    with open(f"{saved}.{os.getpid()}", "wb") as unfinished:
        unfinished.write(marshal.dumps(code))
    os.replace(unfinished.name, saved)
    return code


def record_loading(path: str) -> str | None:
    """Returns the project's file that is being loaded, if it is one."""
    file = source_of(path)
    if file:
        probed.add(file)
        record("module", file)
        if path.startswith(ROOT) and os.path.realpath(path) != os.path.abspath(path):
            # A link may come to lead elsewhere.
            record("file", name_of(path))
    return file


def install() -> None:
    setattr(builtins, HITS_NAME, hits)
    plain_code = SourceFileLoader.get_code

    def get_code(self: SourceFileLoader, fullname: str) -> CodeType | None:
        with paused():
            if type(self) is SourceFileLoader and (file := record_loading(self.path)):
                return code_with_probes(self.path, file)
        return plain_code(self, fullname)

    SourceFileLoader.get_code = get_code  # type: ignore[assignment]
    tracer.install()


def install_in_pytest(rewrite: Any, test_files: set[str]) -> None:
    """pytest compiles tests and conftests itself. Their probes must stay out of its cache."""
    read, write, rewrite_asserts = rewrite._read_pyc, rewrite._write_pyc, rewrite.rewrite_asserts

    def read_unless_own(source: object, *rest: object) -> object:
        with paused():
            if record_loading(str(source)):
                return None
        return read(source, *rest)

    def write_unless_own(state: object, code: CodeType, *rest: object) -> object:
        return source_of(code.co_filename) or write(state, code, *rest)

    def rewrite_with_probes(tree: ast.Module, source: bytes, path: str | None = None, *rest: object) -> None:
        with paused():
            if path and (file := source_of(path)):
                add_probes(tree.body, file)
        # Rewriting takes longer than most tests, and only improves the messages, which the full run shows.
        if not path or source_of(path) not in test_files or b"AssertionError" in source:
            rewrite_asserts(tree, source, path, *rest)

    rewrite._read_pyc, rewrite._write_pyc = read_unless_own, write_unless_own
    rewrite.rewrite_asserts = rewrite_with_probes


def install_in_child(path_of_trail: str) -> None:
    trail.follow(path_of_trail)
    tracer.is_child = tracer.counts_native_code = True
    # multiprocessing starts its workers without an audit event, so they must not be taken for a launched program.
    if not any("multiprocessing." in word for word in getattr(sys, "orig_argv", ())):
        record("started", f"{os.getppid()} {os.getpid()}")
    install()

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Self, TypeAlias

__all__ = ["VERSION", "Names", "Subject", "command", "run"]

_Path: TypeAlias = str | PathLike[str]
_RowsIn: TypeAlias = tuple[NDArray[np.int64], NDArray[np.int32], int]
_RowsOut: TypeAlias = tuple[NDArray[np.uintp], NDArray[np.uint32], int]

VERSION: str

@final
class Names:
    def to_list(self) -> list[str]: ...

@final
class Subject:
    def __new__(
        cls,
        tests: Sequence[str],
        are_numbered: bool,
        coverage: _RowsIn | None,
        costs: NDArray[np.float64] | None,
        faults: _RowsIn | None,
        severities: NDArray[np.float64] | None,
    ) -> Self: ...
    @staticmethod
    def read(files: dict[str, object]) -> tuple[Subject, list[str]]: ...
    def tests(self) -> list[str]: ...
    def elements(self) -> Names | None: ...
    def coverage(self) -> _RowsOut | None: ...
    def costs(self) -> NDArray[np.float64] | None: ...
    def faults(self) -> _RowsOut | None: ...
    def severities(self) -> NDArray[np.float64] | None: ...
    def order(self, kind: str | None, settings: str, seed: int, keep_files: bool) -> list[int]: ...
    def reduce(self, kind: str | None, settings: str, seed: int, budget: float | None, budget_of: str) -> list[int]: ...
    def score(self, tests: Sequence[int]) -> list[tuple[str, float | None]]: ...

def command(launcher: _Path, library: _Path, arguments: Sequence[str]) -> int: ...
def run(
    spec: _Path,
    *,
    library: _Path,
    algorithms: Sequence[tuple[str, object]],
    metrics: Sequence[tuple[str, object]],
    out: _Path | None,
    jobs: int | None,
    save_orders: bool,
    allow_commands: bool,
    fresh: bool,
) -> Path: ...

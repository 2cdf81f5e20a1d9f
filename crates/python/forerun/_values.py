"""Arrays and plain values, on their way to and from the compiled code."""

from __future__ import annotations

import json
from functools import lru_cache
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .errors import InputError

if TYPE_CHECKING:
    from _forerun._native import _RowsIn, _RowsOut


def matrix_of(rows: _RowsOut, shares_ones: bool = False) -> sparse.csr_array:
    """A matrix of ones, whose indices are the very memory of `rows`."""
    starts, columns, width = rows
    count = len(columns)
    # scipy copies a view of less than half an array, so take the ones from the next power of two.
    ones = _shared_ones(1 << count.bit_length())[:count] if shares_ones else np.ones(count, dtype=np.int64)
    matrix = sparse.csr_array((ones, columns.view(np.int32), starts.astype(np.int32)), shape=(len(starts) - 1, width))
    matrix.has_canonical_format = True
    return matrix


@lru_cache(maxsize=8)
def _shared_ones(count: int) -> NDArray[np.int64]:
    """Ones that many suites share. Making them for each would take longer than a quick algorithm does."""
    ones = np.ones(count, dtype=np.int64)
    ones.flags.writeable = False
    return ones


def _numbers(what: str, values: Any, dimensions: int) -> Any:
    """The argument as a sparse or dense array of real numbers."""
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        raise InputError(f"`{what}` has masked values: fill them in")
    try:
        array: Any = values if sparse.issparse(values) and dimensions == 2 else np.asarray(values)
    except ValueError as error:
        raise InputError(f"`{what}` is no array: give all its rows one length") from error
    if array.ndim != dimensions:
        wanted = "a row for each test, and columns" if dimensions == 2 else "a plain list of numbers"
        raise InputError(f"`{what}` has the shape {array.shape}: it needs {wanted}")
    # pandas gives its nullable columns as objects, even where no value is missing.
    if array.dtype == object and all(isinstance(value, (Real, np.bool_)) for value in array.flat):
        array = array.astype(np.float64)
    if array.dtype.kind not in "buif":
        raise InputError(f"`{what}` holds values that are no numbers: their type is {array.dtype}")
    return array


def amounts_of(what: str, values: Any) -> NDArray[np.float64]:
    return np.ascontiguousarray(_numbers(what, values, 1), dtype=np.float64)


def rows_of(what: str, values: Any) -> _RowsIn:
    """The cells above zero of a dense or sparse matrix. A CSR matrix without stored zeros is not copied."""
    array = _numbers(what, values, 2)
    if not sparse.issparse(array):
        _check_cells(what, array)
        array = array != 0
    elif isinstance(array, (sparse.coo_array, sparse.coo_matrix)):
        # Repeated cells are added up, which a small type of integer could take round to 0.
        array = array.astype(np.float64)
    matrix = sparse.csr_array(array)
    if matrix.nnz and not matrix.data.min() > 0:
        _check_cells(what, matrix.data)
        matrix = matrix.copy()
        matrix.eliminate_zeros()
    starts = np.ascontiguousarray(matrix.indptr, dtype=np.int64)
    return starts, np.ascontiguousarray(matrix.indices, dtype=np.int32), matrix.shape[1]


def _check_cells(what: str, cells: NDArray[Any]) -> None:
    if cells.size and not cells.min() >= 0:
        raise InputError(f"`{what}` has the cell {cells.min()}: each must be 0, or above 0 where a test reaches it")


def to_json(value: object, allow_nan: bool = True) -> str:
    """Arrays and other iterables become lists, and numpy's numbers plain ones."""
    return json.dumps(value, allow_nan=allow_nan, default=lambda it: it.tolist() if hasattr(it, "tolist") else list(it))

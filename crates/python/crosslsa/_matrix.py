"""Any array in a form that the solvers borrow, leaving the caller's as it is."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike, DTypeLike, NDArray

Matrix: TypeAlias = ArrayLike | sp.sparray | sp.spmatrix
Floats: TypeAlias = NDArray[np.floating[Any]]
Indices: TypeAlias = NDArray[np.signedinteger[Any]]
T = TypeVar("T")


class Compressed(NamedTuple):
    """The arrays of a CSR or CSC matrix. They are checked as they are borrowed."""

    values: Floats
    by_rows: bool
    shape: tuple[int, int]
    #: The offsets and the indices, which have one type.
    pattern: tuple[Indices, Indices]


def run(function: Callable[..., T | None], matrix: Any, **options: Any) -> T:
    """Calls a native `function`, and again with a sorted copy if it finds a sparse `matrix` out of order.

    SciPy's own note that the indices are sorted can be out of date, and its check would be a second one.
    """
    result = function(matrix, **options)
    if result is None:
        result = function(_compressed(_sorted(matrix)), **options)
    if result is None:
        raise ValueError("the sparse matrix is malformed")
    return result


def stored(matrix: Matrix) -> Floats | Compressed:
    """`matrix` in floats. Those that it has are not copied, whatever their strides."""
    is_sparse = sp.issparse(matrix)
    array: Any = matrix if is_sparse else np.asarray(matrix)
    ensure_real(array.dtype, type(matrix).__name__)
    ensure_shape(array.shape)
    if is_sparse:
        return _compressed(sparse_floats(array))
    floats: Floats = array.astype(float_type(array.dtype), copy=False)
    return floats if floats.flags.aligned else floats.copy()


def ensure_real(dtype: np.dtype[Any], what: str) -> None:
    if dtype.kind == "c":
        raise TypeError(f"expected real numbers, not {what} of {dtype}: complex matrices are not supported")
    if dtype.kind not in "biuf":
        raise TypeError(f"expected an array of real numbers, not {what} of {dtype}")


def ensure_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 2:
        raise ValueError(f"a matrix has 2 dimensions, not {len(shape)}")
    if 0 in shape:
        raise ValueError(f"the matrix is empty: its shape is {shape}")


def float_type(dtype: np.dtype[Any]) -> type[np.floating[Any]]:
    return np.float32 if dtype.kind == "f" and dtype.itemsize <= 4 else np.float64


def contiguous(array: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    return np.require(array, dtype, ["C", "A"])


def sparse_floats(matrix: Any) -> Any:
    """A real sparse `matrix` as CSR or CSC, in floats.

    SciPy's conversions, `astype` too, sum repeated entries in the type that they have, and integers wrap.
    """
    dtype = float_type(matrix.dtype)
    if matrix.format == "coo":
        values = matrix.data.astype(dtype, copy=False)
        return sp.coo_array((values, (matrix.row, matrix.col)), shape=matrix.shape).tocsr()
    if matrix.format not in ("csr", "csc"):
        matrix = matrix.tocsr()
    if matrix.dtype == dtype:
        return matrix
    return type(matrix)((matrix.data.astype(dtype), matrix.indices, matrix.indptr), shape=matrix.shape)


def _compressed(matrix: Any) -> Compressed:
    index = np.int32 if matrix.indices.dtype == matrix.indptr.dtype == np.int32 else np.int64
    pattern = contiguous(matrix.indptr, index), contiguous(matrix.indices, index)
    return Compressed(contiguous(matrix.data, matrix.dtype), matrix.format == "csr", matrix.shape, pattern)


def _sorted(arrays: Compressed) -> Any:
    offsets, indices = arrays.pattern
    layout = sp.csr_array if arrays.by_rows else sp.csc_array
    try:
        matrix = layout((arrays.values, indices, offsets), shape=arrays.shape)
        matrix.check_format(full_check=True)
    except ValueError as cause:
        raise ValueError(f"the sparse matrix is malformed: {cause}") from None
    # A change of order sorts in linear time, and makes the copy in which repeats are then summed.
    matrix = matrix.tocsc() if arrays.by_rows else matrix.tocsr()
    matrix.sum_duplicates()
    return matrix

"""The truncated SVD of an array."""

import numpy as np

from . import _native
from ._matrix import Floats, Matrix, arrays

#: Far below any rounding error, so that a solver goes on until it meets that.
TIGHTEST = 1e-30


def svds(
    A: Matrix,
    k: int | str = 6,
    *,
    tol: float = 1e-3,
    svd: str | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> tuple[Floats, Floats, Floats]:
    """The `k` largest singular values of `A`, with their vectors.

    Returns `(u, s, vt)` with `s` descending. All are float32 if `A` is. Otherwise `s` is float64, and
    the vectors have the precision that the solver needed: always float64 if `tol` is below 1e-4.

    Args:
        A: A SciPy sparse matrix or array, or anything that NumPy makes a real matrix of.
        k: A count, a share of the shorter side such as "25%", or "full".
        tol: The bound on the per-vector error, the largest |σᵢ² − ‖Aᵀuᵢ‖²| / σₖ₊₁².
            0 asks for all that float64 can give.
        svd: The backend, such as "lanczos" or "randomized:oversampling=1". By default, the fastest.
        seed: The same seed and number of threads give the same bytes.
        threads: By default, one for each core.
    """
    matrix = arrays(A)
    u, s, v = _native.svds(matrix, rank=k, tol=tol, svd=svd, seed=seed, threads=threads)
    if matrix.values.dtype == np.float32:
        u, s, v = (factor.astype(np.float32, copy=False) for factor in (u, s, v))
    return u, s, v.T

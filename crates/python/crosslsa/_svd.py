"""The truncated SVD of an array or an operator."""

from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._matrix import Compressed, Floats, Matrix, contiguous, ensure_real, run, stored
from ._operator import Products

if TYPE_CHECKING:
    from scipy.sparse.linalg import LinearOperator

Random: TypeAlias = int | np.random.Generator | np.random.RandomState | np.random.SeedSequence


class _Factors(NamedTuple):
    u: Floats
    s: Floats
    vt: Floats


class Decomposition(_Factors):
    """The tuple `(u, s, vt)`, with what else is known of it."""

    #: The backend's estimate of the per-vector error.
    error: float
    #: How many times a vector was multiplied by the matrix or its transpose.
    products: int
    #: The backend, with all its parameters.
    backend: str
    #: With `residuals=True`: for each triplet, the larger of ‖Av − σu‖ and ‖Aᵀu − σv‖.
    residuals: Floats | None
    #: With `center=True`: what was taken from each column.
    means: Floats | None
    #: With `scale=True`: what each column was divided by.
    scales: Floats | None
    #: Each σ² as a share of the total, with `variance`, `scale`, or `center` for a stored matrix.
    explained: Floats | None


def svds(
    A: "Matrix | LinearOperator",
    k: int | str | None = None,
    ncv: int | None = None,
    tol: float = 1e-3,
    which: Literal["LM"] = "LM",
    v0: ArrayLike | Decomposition | None = None,
    maxiter: int | None = None,
    return_singular_vectors: bool | Literal["u", "vh"] = True,
    solver: Literal["arpack", "lobpcg", "propack"] = "arpack",
    rng: Random | None = None,
    options: None = None,
    *,
    random_state: Random | None = None,
    center: bool = False,
    scale: bool = False,
    variance: float | None = None,
    residuals: bool = False,
    svd: str | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Decomposition | Any:
    """The `k` largest singular values of `A`, with their vectors. It takes the arguments of SciPy's `svds`.

    Returns a `Decomposition`, the tuple `(u, s, vt)` with `s` descending. All are float32 if `A` is.
    Otherwise `s` is float64, and the vectors have the precision that the solver needed: always float64 if
    `tol` is below 1e-4.

    Args:
        A: A SciPy sparse matrix or array, a `LinearOperator`, or anything that NumPy makes a real matrix of.
        k: A count, a share of the shorter side such as "25%", or "full". By default, 6.
        tol: The bound on the per-vector error, the largest |σᵢ² − ‖Aᵀuᵢ‖²| / σₖ₊₁².
            0 asks for all that float64 can give.
        which: Only "LM", the largest.
        v0: A warm start: the result for a similar matrix, a vector, or several as columns.
        return_singular_vectors: False gives `s` alone. "u" or "vh" puts None in place of the other factor.
        ncv, maxiter, solver, options: They tune SciPy's solvers, and have no effect.
        rng, random_state: An integer or a NumPy generator, in place of `seed`.
        center: Take its mean from each column, which makes it a PCA. A sparse matrix stays sparse.
        scale: Divide each column by its sample standard deviation.
        variance: Keep the fewest values whose squares are this share of the total. `k` is then the most.
        residuals: Also work out how far each triplet is from an exact one.
        svd: The backend, such as "lanczos" or "randomized:oversampling=1". By default, the fastest.
        seed: The same seed and number of threads give the same bytes. By default, 0.
        threads: By default, one for each core.
    """
    _check_scipy_arguments(ncv, which, maxiter, return_singular_vectors, solver, options)
    matrix = Products(A) if hasattr(A, "matvec") else stored(A)
    u, s, v, attributes = run(
        _native.svds,
        matrix,
        k=_rank(k, variance),
        tol=tol,
        start=None if v0 is None else _start(v0, matrix.shape),
        seed=_seed(seed, rng, random_state),
        center=bool(center),
        scale=bool(scale),
        variance=variance,
        residuals=bool(residuals),
        svd=svd,
        threads=threads,
    )
    if (matrix.values if isinstance(matrix, Compressed) else matrix).dtype == np.float32:
        u, s, v = (factor.astype(np.float32, copy=False) for factor in (u, s, v))
    if not return_singular_vectors:
        return s
    left = None if return_singular_vectors == "vh" else u
    right = None if return_singular_vectors == "u" else v.T
    result = Decomposition._make((left, s, right))
    vars(result).update(attributes)
    return result


def _check_scipy_arguments(
    ncv: Any, which: object, maxiter: Any, vectors: object, solver: object, options: object
) -> None:
    if which != "LM":
        raise ValueError(
            f"`which` must be 'LM', not {which!r}: only the largest singular values can be found"
        )
    for name, count in ("ncv", ncv), ("maxiter", maxiter):
        if count is not None and not int(count) == count > 0:
            raise ValueError(f"`{name}` must be a positive integer, not {count!r}")
    if vectors not in (True, False, "u", "vh"):
        raise ValueError(f"`return_singular_vectors` must be True, False, 'u' or 'vh', not {vectors!r}")
    if str(solver).lower() not in ("arpack", "lobpcg", "propack"):
        raise ValueError(f"`solver` must be one of SciPy's, not {solver!r}; `svd` chooses a backend")
    if options:
        raise ValueError("`options` must be empty; a backend's parameters go in `svd`")


def _rank(k: object, variance: float | None) -> object:
    if k is None:
        return 6 if variance is None else "full"
    if isinstance(k, float | np.floating):
        if 0 < k < 1:
            raise ValueError(f"{k} is no rank: for a share of the variance, give `variance={k}`")
        return int(k) if float(k).is_integer() else k
    return k


def _start(v0: ArrayLike | Decomposition, shape: tuple[int, ...]) -> Floats:
    if isinstance(v0, Decomposition):
        # V serves a matrix that has gained rows, and U one that has gained columns.
        sides = zip((None if v0.vt is None else v0.vt.T, v0.u), reversed(shape), strict=True)
        fitting = [factor for factor, length in sides if factor is not None and len(factor) == length]
        if not fitting:
            raise ValueError("`v0` must be the result for a matrix with the same rows or the same columns")
        v0 = min(fitting, key=len)
    vectors = np.asarray(v0)
    ensure_real(vectors.dtype, "`v0`")
    if vectors.ndim not in (1, 2) or len(vectors) not in shape:
        rows, columns = shape
        raise ValueError(
            f"`v0` must have shape (n,) or (n, k), with n {rows} or {columns}, not {vectors.shape}"
        )
    return contiguous(vectors.reshape(len(vectors), -1), np.float64)


def _seed(seed: int | None, rng: Random | None, random_state: Random | None) -> object:
    if sum(source is not None for source in (seed, rng, random_state)) > 1:
        raise TypeError("give only one of `seed`, `rng` and `random_state`")
    source = random_state if rng is None else rng
    if source is None:
        return seed
    if isinstance(source, Integral) and 0 <= int(source) < 2**64:
        return source
    generator = source if isinstance(source, np.random.RandomState) else np.random.default_rng(source)
    return int.from_bytes(generator.bytes(8), "little")

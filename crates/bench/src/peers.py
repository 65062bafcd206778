"""ARPACK, PROPACK, PRIMME, the Gram matrix, scikit-learn and gensim as outside solvers of `crosslsa bench`.

    peers.py SOLVER MATRIX DIRECTORY RANK TOLERANCE SEED EFFORT

Each solver has a ladder of settings, the cheapest first; the harness climbs it until the factors reach
the tolerance. The matrix is put in the solver's best precision and layout before the clock starts.
Centring, which CROSSLSA_CENTER=1 asks for, is on the clock.
"""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Factors = tuple[NDArray[Any], NDArray[Any], NDArray[Any]]

SKIPPED = 77
#: The longest short side for which the Gram matrix is formed. Its eigenpairs take a cubic time.
LARGEST_GRAM = 10_000


def skip(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(SKIPPED)


try:
    import numpy as np
    from scipy import linalg, sparse
    from scipy.sparse.linalg import ArpackError, LinearOperator, svds
    from threadpoolctl import threadpool_limits
except ImportError as missing:
    skip(f"{missing.name} is not installed")


class Centred(LinearOperator):
    """A sparse matrix less the means of its columns, which is never formed."""

    def __init__(self, matrix: Any) -> None:
        super().__init__(matrix.dtype, matrix.shape)
        self.matrix, self.turned = matrix, matrix.T
        self.means = np.asarray(matrix.mean(axis=0)).ravel()

    def _matmat(self, x: Any) -> Any:
        return self.matrix @ x - self.means @ x

    def _rmatmat(self, y: Any) -> Any:
        return self.turned @ (y - y.mean(axis=0))

    _matvec, _rmatvec = _matmat, _rmatmat


def centred(matrix: Any) -> Any:
    return Centred(matrix) if sparse.issparse(matrix) else matrix - matrix.mean(axis=0)


def arpack(matrix: Any, rank: int, seed: int, tol: float) -> Factors:
    u, s, vt = svds(matrix, rank, tol=tol, solver="arpack", random_state=seed)
    return u, s, vt.T


def propack(matrix: Any, rank: int, seed: int, tol: float) -> Factors:
    # The default basis of 10 k vectors is too small for a small k.
    steps = min(max(10 * rank, 500), *matrix.shape)
    u, s, vt = svds(matrix, rank, tol=tol, solver="propack", maxiter=steps, random_state=seed)
    return u, s, vt.T


def primme(matrix: Any, rank: int, seed: int, tol: float) -> Factors:
    import primme

    u, s, vt = primme.svds(matrix, rank, tol=tol)
    return u, s, vt.T


def gram(matrix: Any, rank: int, seed: int, _: float) -> Factors:
    """LAPACK's leading eigenpairs of the Gram matrix of the shorter side."""
    rows, columns = matrix.shape
    is_tall, short = rows >= columns, min(rows, columns)
    if short > LARGEST_GRAM:
        skip(f"the shorter side is above {LARGEST_GRAM}")
    stored = matrix.matrix if isinstance(matrix, Centred) else matrix
    square = stored.T @ stored if is_tall else stored @ stored.T
    if sparse.issparse(square):
        square = square.toarray()
    if isinstance(matrix, Centred) and is_tall:
        square -= np.outer(rows * matrix.means, matrix.means)
    elif isinstance(matrix, Centred):
        square -= square.mean(axis=0)
        square -= square.mean(axis=1, keepdims=True)
    values, vectors = linalg.eigh(
        square, subset_by_index=(short - rank, short - 1), overwrite_a=True, check_finite=False
    )
    s = np.sqrt(np.abs(values))
    return (matrix @ (vectors / s), s, vectors) if is_tall else (vectors, s, matrix.T @ (vectors / s))


def pca(matrix: Any, rank: int, seed: int, tol: float) -> Factors:
    """Its own choice of method, but with ARPACK in place of the randomized one, which has no tolerance."""
    from sklearn.decomposition import PCA

    rows, columns = matrix.shape
    is_narrow = not sparse.issparse(matrix) and columns <= 1000 and rows >= 10 * columns
    model = PCA(rank, svd_solver="covariance_eigh" if is_narrow else "arpack", tol=tol, random_state=seed)
    scores = model.fit_transform(matrix)
    return scores / model.singular_values_, model.singular_values_, model.components_.T


def scikit_learn(matrix: Any, rank: int, seed: int, iterations: float) -> Factors:
    from sklearn.utils.extmath import randomized_svd

    u, s, vt = randomized_svd(
        matrix, rank, n_oversamples=max(10, rank // 2), n_iter=int(iterations), random_state=seed
    )
    return u, s, vt.T


def gensim(matrix: Any, rank: int, seed: int, iterations: float) -> Factors:
    """It orthonormalises along the rows, so the wide form is faster; and it leaves V to the caller."""
    from gensim.models.lsimodel import stochastic_svd

    is_tall = matrix.shape[0] > matrix.shape[1]
    wide = matrix.T if is_tall else matrix
    left, s = stochastic_svd(
        wide,
        rank,
        wide.shape[0],
        extra_dims=max(10, rank // 2),
        power_iters=int(iterations),
        dtype=matrix.dtype,
        eps=0.0,
        random_seed=seed,
    )
    right = wide.T @ (left / s)
    return (right, s, left) if is_tall else (left, s, right)


@dataclass(frozen=True)
class Solver:
    package: str
    solve: Callable[[Any, int, int, float], Factors]
    knob: str
    #: The precision and the knob's value at each effort, for a tolerance.
    ladder: Callable[[float], list[tuple[str, float]]]
    #: Whether it multiplies many vectors at once.
    blocks: bool = False
    #: Whether it takes an array.
    dense: bool = True
    #: Whether it takes a `Centred`.
    operators: bool = True
    #: Whether it centres any matrix by itself.
    centres: bool = False


def tolerances(*single: float) -> Callable[[float], list[tuple[str, float]]]:
    """SciPy's Krylov solvers land far below the `tol` that they are given, so the ladder starts high."""
    usual = [*(("float32", tol) for tol in single), ("float64", 0.1), ("float64", 0.0)]
    full = [("float64", tol) for tol in (1e-3, 1e-4, 1e-5, 0.0)]
    return lambda tolerance: usual if tolerance else full


def residuals(tolerance: float) -> list[tuple[str, float]]:
    """PRIMME's `tol` bounds the residuals, over the largest value."""
    double = [("float64", tol) for tol in (1e-8, 1e-9, 1e-10, 1e-12)]
    return [*(("float32", tol) for tol in (1e-2, 1e-3, 1e-4, 1e-5)), *double] if tolerance else double


def precisions(tolerance: float) -> list[tuple[str, float]]:
    """A direct method has no other setting."""
    return [("float32", 0), ("float64", 0)] if tolerance else [("float64", 0)]


def rounds(tolerance: float) -> list[tuple[str, float]]:
    """On text, each digit of accuracy takes four power iterations or more."""
    if not tolerance:
        return [("float64", count) for count in (20, 40, 80, 160, 320)]
    first = max(2, round(-4 * np.log10(tolerance)))
    single = sorted({round(first * factor) for factor in (0.3, 1, 1.5, 2.2, 3.3, 5)})
    return [*(("float32", count) for count in single), ("float64", 10 * first)]


SOLVERS = {
    "arpack": Solver("scipy", arpack, "tol", tolerances(0.3, 0.2, 0.1, 0.03)),
    "propack": Solver("scipy", propack, "tol", tolerances(0.3, 0.1, 0.03, 0.01)),
    "primme": Solver("primme", primme, "tol", residuals),
    "gram-lapack": Solver("scipy", gram, "", precisions, blocks=True),
    "scikit-learn": Solver("scikit-learn", scikit_learn, "n_iter", rounds, blocks=True, operators=False),
    "scikit-learn-pca": Solver("scikit-learn", pca, "tol", tolerances(0.3, 0.1, 0.03), centres=True),
    "gensim": Solver("gensim", gensim, "power_iters", rounds, blocks=True, dense=False, operators=False),
}


def read_matrix(path: str, dense: bool) -> Any:
    """An array if every entry is stored and the solver takes a `dense` matrix."""
    with open(path, "rb") as file:
        rows, columns, entries = map(int, np.fromfile(file, np.uint64, 3))
        offsets = np.fromfile(file, np.int64, rows + 1)
        values = np.fromfile(file, np.float64, entries)
        if dense and entries == rows * columns:
            return values.reshape(rows, columns)
        indices = np.fromfile(file, np.int32, entries)
    return sparse.csr_matrix((values, indices, offsets), shape=(rows, columns))


def laid_out(matrix: Any, precision: str, blocks: bool) -> Any:
    """One vector at a time is fastest over few long runs of entries. With blocks it pays to have many
    short runs, so that a product jumps about only in the shorter block."""
    if not sparse.issparse(matrix):
        return matrix.astype(precision, copy=False)
    is_tall = matrix.shape[0] > matrix.shape[1]
    return matrix.astype(precision).asformat("csr" if is_tall == blocks else "csc")


def timed(
    solve: Callable[[Any, int], Factors], matrix: Any, rank: int, threads: int, directory: str
) -> tuple[float, float]:
    """Its wall and processor seconds. It lets go of the factors, so that a second run adds no memory."""
    small = sparse.diags(0.5 ** np.arange(20), format="csc", dtype=matrix.dtype)
    # Imports and thread pools are not the solver's time. A library must be loaded before it can be limited.
    solve(small if sparse.issparse(matrix) else small.toarray(), 2)
    with threadpool_limits(threads):
        start, cpu_start = time.perf_counter(), time.process_time()
        factors = solve(matrix, rank)
        times = time.perf_counter() - start, time.process_time() - cpu_start
    for file, factor in zip(("u.npy", "s.npy", "v.npy"), factors, strict=True):
        np.save(Path(directory, file), factor)
    return times


def solve_at(solver: Solver, seed: int, value: float, center: bool, matrix: Any, rank: int) -> Factors:
    if solver.centres and not center:
        skip("it always centres")
    if center and not solver.centres:
        if sparse.issparse(matrix) and not solver.operators:
            skip("it cannot centre a sparse matrix")
        matrix = centred(matrix)
    return solver.solve(matrix, rank, seed, value)


def main(name: str, path: str, directory: str, rank: str, tolerance: str, seed: str, effort: str) -> None:
    solver = SOLVERS[name]
    try:
        version = f"{solver.package} {metadata.version(solver.package)}"
    except metadata.PackageNotFoundError:
        skip(f"{solver.package} is not installed")

    center = os.environ.get("CROSSLSA_CENTER") == "1"
    # On one vector at a time, more BLAS threads often cost more than they gain: the faster run counts.
    allowed = int(os.environ["OMP_NUM_THREADS"])
    counts = {allowed} if solver.blocks else {1, allowed}
    ladder = solver.ladder(float(tolerance))[int(effort) :]
    for index, (precision, value) in enumerate(ladder):
        harder = index + 1 < len(ladder)
        matrix = laid_out(read_matrix(path, solver.dense), precision, solver.blocks)
        solve = partial(solve_at, solver, int(seed) % 2**32, value, center)
        try:
            (seconds, cpu_seconds), threads = min(
                (timed(solve, matrix, int(rank), count, directory), count) for count in counts
            )
        except (ArpackError, np.linalg.LinAlgError):
            if harder:
                continue
            raise
        knob = f"{solver.knob}={value}, " if solver.knob else ""
        setting = f"{precision}, {knob}threads={threads}"
        reply = {"seconds": seconds, "cpu_seconds": cpu_seconds, "version": version, "setting": setting}
        print(json.dumps({**reply, "harder": harder}))
        return


if __name__ == "__main__":
    main(*sys.argv[1:])

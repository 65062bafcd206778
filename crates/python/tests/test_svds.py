"""`svds` against LAPACK, on every kind of array."""

import tracemalloc

import crosslsa
import numpy as np
import pytest
import scipy.sparse as sp

SMALL = np.array([[3, 0, 1, 0], [0, 2, 0, 0], [4, 0, 0, 7], [0, 1, 5, 0], [1, 0, 0, 2]])


def random_matrix(rows, columns, dtype=np.float64):
    return sp.csr_array(sp.random(rows, columns, 0.05, random_state=0, dtype=dtype))


def assert_decomposes(matrix, dense):
    u, s, vt = crosslsa.svds(matrix, "full")
    np.testing.assert_allclose(s, np.linalg.svd(dense.astype(float), compute_uv=False), atol=1e-5)
    np.testing.assert_allclose(u * s @ vt, dense, atol=1e-5)


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int8, np.uint64, bool])
@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "bsr", "dia", "dok", "lil"])
@pytest.mark.parametrize("family", ["array", "matrix"])
def test_every_sparse_format(family, layout, dtype):
    dense = SMALL.astype(dtype)
    assert_decomposes(getattr(sp, f"{layout}_{family}")(dense), dense)


@pytest.mark.parametrize(
    "matrix",
    [SMALL, SMALL.T, SMALL[::-1, ::2], SMALL[:1], SMALL.astype(">f8"), SMALL.astype("f2"), SMALL.tolist()],
)
def test_every_dense_layout(matrix):
    assert_decomposes(matrix, np.array(matrix))


@pytest.mark.parametrize("index", [np.int32, np.int64])
@pytest.mark.parametrize("layout", [sp.csr_array, sp.csc_array])
@pytest.mark.parametrize("indices", [[0, 1, 2, 1], [2, 0, 1, 1], [2, 0, 2, 1]])
def test_unsorted_and_repeated_entries_are_summed_in_a_copy(indices, layout, index):
    matrix = layout(([1.0, 2, 3, 4], np.array(indices, index), np.array([0, 3, 3, 4], index)), shape=(3, 3))
    matrix.has_canonical_format = True  # As CountVectorizer has left it, though it renumbers the columns.
    assert matrix.indices.dtype == index
    assert_decomposes(matrix, matrix.toarray())
    assert (matrix.indices.tolist(), matrix.data.tolist()) == (indices, [1, 2, 3, 4])


@pytest.mark.parametrize("backend", [None, "lanczos", "randomized"])
@pytest.mark.parametrize("shape", [(600, 300), (300, 600)])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_default_tolerance_is_met_in_single_precision(dtype, shape, backend):
    matrix = random_matrix(*shape, dtype)
    u, s, vt = crosslsa.svds(matrix, 10, svd=backend)
    exact = np.linalg.svd(matrix.toarray().astype(float), compute_uv=False)
    assert (u.shape, vt.shape) == ((shape[0], 10), (10, shape[1]))
    assert (u.dtype, s.dtype, vt.dtype) == (np.float32, dtype, np.float32)
    assert np.abs(exact[:10] ** 2 - ((matrix.T @ u) ** 2).sum(axis=0)).max() <= 1e-3 * exact[10] ** 2


@pytest.mark.parametrize("backend", ["dense", "lanczos", "randomized"])
@pytest.mark.parametrize("tol", [1e-13, 0])
def test_a_tight_tolerance_gives_double_precision(tol, backend):
    matrix = random_matrix(600, 300)
    u, s, _ = crosslsa.svds(matrix, 10, tol=tol, svd=backend)
    np.testing.assert_allclose(s, np.linalg.svd(matrix.toarray(), compute_uv=False)[:10], rtol=1e-12)
    np.testing.assert_allclose(u.T @ u, np.eye(10), atol=1e-12)


def test_no_tolerance_gives_the_vectors_to_double_precision_too():
    matrix = random_matrix(600, 300)
    u, s, vt = crosslsa.svds(matrix, 10, tol=0, svd="lanczos")
    np.testing.assert_allclose(matrix.T @ u, vt.T * s, atol=1e-11)


def test_the_same_seed_gives_the_same_bytes():
    matrix = random_matrix(600, 300)
    first, again, other = (crosslsa.svds(matrix, 5, seed=seed, threads=2)[0].tobytes() for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("layout", ["csr", "csc"])
def test_a_canonical_matrix_is_borrowed(layout):
    matrix = random_matrix(2000, 1000).asformat(layout)
    matrix.data.flags.writeable = matrix.indices.flags.writeable = False
    tracemalloc.start()
    crosslsa.svds(matrix, 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < matrix.indices.nbytes / 4


def test_too_high_a_rank_is_lowered_with_a_warning_at_the_caller():
    with pytest.warns(crosslsa.Notice, match="lowered from 9 to 4") as caught:
        assert len(crosslsa.svds(SMALL, 9)[1]) == 4
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("matrix", "options", "error", "message"),
    [
        (np.zeros((4, 3)), {}, ValueError, "no non-zero entry"),
        (sp.csr_array((4, 3)), {}, ValueError, "no non-zero entry"),
        (np.zeros((0, 3)), {}, ValueError, "empty"),
        ([[1, 2], [np.nan, 1]], {}, ValueError, "NaN in row 2, column 1"),
        ([1, 2], {}, ValueError, "2 dimensions"),
        (SMALL * 1j, {}, TypeError, "real numbers"),
        ("a.mtx", {}, TypeError, "real numbers"),
        (sp.csr_array(([1.0], [7], [0, 1]), shape=(1, 2)), {}, ValueError, "malformed"),
        (sp.csr_array(([1.0], [-1], [0, 1]), shape=(1, 2)), {}, ValueError, "malformed"),
        (SMALL, {"k": 0}, ValueError, "no rank"),
        (SMALL, {"tol": -1}, ValueError, "tolerance"),
        (SMALL, {"svd": "arpack"}, ValueError, "choose from dense, gram"),
        (SMALL, {"threads": 0}, ValueError, "threads"),
        (SMALL, {"seed": "x"}, TypeError, "argument `seed`"),
        (random_matrix(600, 300), {"svd": "randomized:iterations=2"}, crosslsa.ConvergenceError, "converge"),
        (sp.eye(10**6, format="csr"), {"svd": "dense"}, MemoryError, "GiB"),
    ],
)
def test_mistakes_are_ordinary_exceptions(matrix, options, error, message):
    with pytest.raises(error, match=message):
        crosslsa.svds(matrix, **{"k": 2, **options})

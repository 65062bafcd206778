"""`svds` against LAPACK, on every kind of array."""

import pickle
import tracemalloc

import crosslsa
import numpy as np
import pytest
import scipy.sparse as sp
from scipy.sparse.linalg import aslinearoperator, svds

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
        (SMALL * 1j, {}, TypeError, "complex matrices are not supported"),
        ("a.mtx", {}, TypeError, "real numbers"),
        (sp.csr_array(([1.0], [7], [0, 1]), shape=(1, 2)), {}, ValueError, "malformed"),
        (sp.csr_array(([1.0], [-1], [0, 1]), shape=(1, 2)), {}, ValueError, "malformed"),
        (SMALL, {"k": 0}, ValueError, "no rank"),
        (SMALL, {"k": 0.9}, ValueError, "variance=0.9"),
        (SMALL, {"which": "SM"}, ValueError, "only the largest"),
        (SMALL, {"solver": "lanczos"}, ValueError, "`svd` chooses"),
        (SMALL, {"maxiter": 0}, ValueError, "positive integer"),
        (SMALL, {"return_singular_vectors": "v"}, ValueError, "'vh'"),
        (SMALL, {"v0": np.ones(3)}, ValueError, "`v0` must have shape"),
        (SMALL, {"v0": [1, 2, np.nan, 4]}, ValueError, "NaN"),
        (SMALL, {"seed": 1, "rng": 1}, TypeError, "only one"),
        (SMALL, {"variance": 90}, ValueError, "at most 1"),
        (np.ones((4, 3)), {"center": True}, ValueError, "constant"),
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


def test_a_dense_matrix_is_borrowed_whatever_its_strides():
    whole = np.random.default_rng(0).standard_normal((1000, 400))
    whole.flags.writeable = False
    for matrix in whole, whole.T, whole[::2, ::-3], whole[100:, 7:300]:
        tracemalloc.start()
        s = crosslsa.svds(matrix, 3, tol=0).s
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < matrix.nbytes / 8
        np.testing.assert_allclose(s, np.linalg.svd(matrix, compute_uv=False)[:3], rtol=1e-12)


def test_a_field_of_packed_records_is_a_matrix():
    records = np.zeros(SMALL.shape, [("flag", "u1"), ("value", "f8")])
    records["value"] = SMALL
    assert_decomposes(records["value"], SMALL)


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8"])
@pytest.mark.parametrize("layout", ["coo", "csr", "csc", "bsr"])
@pytest.mark.parametrize("family", ["array", "matrix"])
def test_repeated_integers_do_not_wrap(family, layout, dtype):
    top = np.iinfo(dtype).max
    values = np.array([200, 100] if dtype == "u1" else [top, top], dtype)
    arrays = {
        "coo": (values, ([0, 0], [1, 1])),
        "bsr": (values.reshape(2, 1, 1), [1, 1], [0, 2, 2]),
    }.get(layout, (values, [1, 1], [0, 2, 2]))
    matrix = getattr(sp, f"{layout}_{family}")(arrays, shape=(2, 2))
    assert crosslsa.svds(matrix, 1, tol=0).s == pytest.approx([300 if dtype == "u1" else 2.0 * top])
    assert matrix.data.ravel().tolist() == values.tolist()


@pytest.mark.parametrize("index", [np.int32, np.int64])
def test_one_pair_out_of_order_is_seen_anywhere_in_a_large_matrix(index):
    rng = np.random.default_rng(0)
    dense = (1 + rng.random((30_000, 12))) * (rng.random((30_000, 12)) < 0.5)
    dense[rng.random(len(dense)) < 0.2] = 0
    exact, clean = np.linalg.svd(dense, compute_uv=False), sp.csr_array(dense)
    long_rows = np.flatnonzero(np.diff(clean.indptr) > 1)
    for row in long_rows[[0, len(long_rows) // 2, -1]]:
        for first in clean.indptr[row], clean.indptr[row + 1] - 2:
            matrix = clean.copy()
            matrix.indices, matrix.indptr = matrix.indices.astype(index), matrix.indptr.astype(index)
            for array in matrix.indices, matrix.data:
                array[[first, first + 1]] = array[[first + 1, first]]
            assert crosslsa._native.svds(crosslsa._matrix.stored(matrix), rank=1) is None
            np.testing.assert_allclose(crosslsa.svds(matrix, 12, tol=0, threads=2).s, exact, rtol=1e-12)


@pytest.mark.parametrize(
    ("name", "array"),
    [
        ("indptr", [0, 2, 1, 3]),
        ("indptr", [0, 1, 2, 4]),
        ("indptr", [1, 1, 2, 3]),
        ("indptr", [0, -1, 2, 3]),
        ("indptr", [0, 3]),
        ("indptr", []),
        ("indices", [0, 1, 3]),
        ("indices", [0, 1, 2**32]),
        ("indices", [0, 1]),
        ("data", [1]),
    ],
)
def test_arrays_that_make_no_matrix_are_refused(name, array):
    matrix = sp.csr_array(np.eye(3))
    setattr(matrix, name, np.array(array, float if name == "data" else np.int64))
    with pytest.raises(ValueError, match="malformed"):
        crosslsa.svds(matrix, 1)


KINDS = [np.asarray, np.asfortranarray, sp.csr_array, sp.csc_array, aslinearoperator]


@pytest.mark.parametrize(("center", "scale"), [(False, False), (True, False), (False, True), (True, True)])
@pytest.mark.parametrize("shape", [(300, 80), (80, 300)])
@pytest.mark.parametrize("kind", KINDS)
def test_columns_are_centred_and_scaled(kind, shape, center, scale):
    dense = sp.random(*shape, 0.3, random_state=0).toarray() * np.arange(1, shape[1] + 1)
    means, scales = dense.mean(axis=0), dense.std(axis=0, ddof=1)
    standard = (dense - center * means) / (scales if scale else 1)
    u, s, vt = found = crosslsa.svds(kind(dense), 5, tol=0, center=center, scale=scale)
    np.testing.assert_allclose(s, np.linalg.svd(standard, compute_uv=False)[:5], rtol=1e-11)
    np.testing.assert_allclose(standard @ vt.T, u * s, atol=1e-8 * s[0])
    assert found.means == (pytest.approx(means) if center else None)
    assert found.scales == (pytest.approx(scales) if scale else None)


@pytest.mark.parametrize("kind", KINDS)
def test_a_mean_of_a_million_spreads_costs_no_accuracy(kind):
    spread = np.random.default_rng(0).standard_normal((400, 60)) / np.arange(1, 61)
    exact = np.linalg.svd(spread - spread.mean(axis=0), compute_uv=False)
    np.testing.assert_allclose(crosslsa.svds(kind(spread + 1e6), 4, center=True).s, exact[:4], rtol=1e-3)


@pytest.mark.parametrize("kind", KINDS)
def test_the_rank_may_follow_from_the_variance(kind):
    dense = random_matrix(300, 120).toarray()
    shares = np.linalg.svd(dense - dense.mean(axis=0), compute_uv=False) ** 2
    shares /= shares.sum()
    count = np.searchsorted(shares.cumsum(), 0.5) + 1
    found = crosslsa.svds(kind(dense), variance=0.5, center=True, tol=1e-8)
    np.testing.assert_allclose(found.explained, shares[:count], rtol=1e-6)
    with pytest.warns(crosslsa.Notice, match="explains less"):
        assert len(crosslsa.svds(kind(dense), 3, variance=0.5, center=True).s) == 3


@pytest.mark.parametrize("shape", [(1500, 700), (700, 1500)])
def test_a_warm_start_saves_products(shape):
    matrix = random_matrix(*shape)
    cold = crosslsa.svds(matrix, 8, tol=1e-8, svd="randomized")
    for start in cold, cold.u, cold.vt.T:
        warm = crosslsa.svds(matrix, 8, tol=1e-8, svd="randomized", v0=start)
        np.testing.assert_allclose(warm.s, cold.s, rtol=1e-7)
        assert warm.products < cold.products / 2
    for grown in sp.vstack([matrix, matrix[:3]]), sp.hstack([matrix, matrix[:, :3]]):
        np.testing.assert_allclose(crosslsa.svds(grown, 8, v0=cold).s, crosslsa.svds(grown, 8).s, rtol=1e-3)


def test_the_result_says_how_good_it_is_and_pickles():
    matrix = random_matrix(600, 300)
    assert crosslsa.svds(matrix, 5).residuals is None
    found = pickle.loads(pickle.dumps(crosslsa.svds(matrix, 5, residuals=True, svd="lanczos")))
    u, s, vt = (factor.astype(float) for factor in found)
    norms = [np.linalg.norm(x, axis=0) for x in (matrix @ vt.T - u * s, matrix.T @ u - vt.T * s)]
    np.testing.assert_allclose(found.residuals, np.maximum(*norms), rtol=1e-6)
    assert 0 <= found.error <= 1e-3 and found.products > 10 and found.backend.startswith("lanczos")


def test_a_call_written_for_scipy_gives_its_values_in_reverse():
    matrix = random_matrix(200, 90)
    positional = (4, 20, 0, "LM", np.ones(90), 1000, True, "arpack")
    np.testing.assert_allclose(crosslsa.svds(matrix, *positional).s, svds(matrix, *positional)[1][::-1])
    u, s, vt = crosslsa.svds(matrix)
    assert len(s) == 6
    np.testing.assert_array_equal(crosslsa.svds(matrix, return_singular_vectors=False), s)
    left, right = (crosslsa.svds(matrix, return_singular_vectors=side) for side in ("u", "vh"))
    assert left.vt is right.u is None and (left.u == u).all() and (right.vt == vt).all()


@pytest.mark.parametrize("source", [int, np.random.default_rng, np.random.RandomState])
@pytest.mark.parametrize("name", ["rng", "random_state"])
def test_scipy_s_sources_of_randomness_set_the_seed(name, source):
    matrix = random_matrix(600, 300)
    first, again, other = (
        crosslsa.svds(matrix, 5, svd="lanczos", **{name: source(seed)}).u.tobytes() for seed in (1, 1, 2)
    )
    assert first == again != other

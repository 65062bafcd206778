"""`PCA` against scikit-learn's."""

import tracemalloc

import numpy as np
import pytest
import scipy.sparse as sp
from crosslsa import PCA
from sklearn import decomposition
from sklearn.utils.estimator_checks import check_estimator


def samples(rows, columns):
    return sp.random(rows, columns, 0.3, random_state=0).toarray() / np.sqrt(np.arange(1, columns + 1))


@pytest.mark.parametrize("solver", ["auto", "arpack", "randomized"])
def test_the_checks_of_scikit_learn_pass(solver):
    results = check_estimator(PCA(svd_solver=solver), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize("whiten", [False, True])
@pytest.mark.parametrize("layout", [np.asarray, sp.csr_array, sp.csc_matrix, sp.coo_array])
@pytest.mark.parametrize(
    ("shape", "wanted"),
    [((200, 40), 5), ((40, 200), 5), ((200, 40), 0.8), ((200, 40), "mle"), ((200, 40), 0)],
)
def test_attributes_and_signs_are_those_of_lapack(shape, wanted, layout, whiten):
    dense = samples(*shape)
    ours, theirs = PCA(wanted, whiten=whiten), decomposition.PCA(wanted, whiten=whiten, svd_solver="full")
    scores = theirs.fit_transform(dense)
    np.testing.assert_allclose(ours.fit_transform(layout(dense)), scores, atol=1e-9)
    np.testing.assert_allclose(ours.transform(layout(dense)), scores, atol=1e-9)
    for name in filter(lambda name: name.endswith("_"), vars(theirs)):
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-9, err_msg=name)
    assert ours.score(dense) == pytest.approx(theirs.score(dense))


@pytest.mark.parametrize("layout", [np.asarray, sp.csr_array])
@pytest.mark.parametrize(("dtype", "mean"), [(np.float32, 1e3), (np.float64, 1e6)])
def test_a_large_mean_changes_nothing(dtype, mean, layout):
    matrix = (np.random.default_rng(0).standard_normal((50_000, 3)) * [3, 2, 1] + mean).astype(dtype)
    exact = decomposition.PCA(2, svd_solver="full")
    scores = exact.fit_transform(matrix.astype(float))
    ours = PCA(2, svd_solver="arpack", tol=1e-3, random_state=0)
    np.testing.assert_allclose(ours.fit_transform(layout(matrix)), scores, atol=1e-3)
    np.testing.assert_allclose(ours.explained_variance_ratio_, exact.explained_variance_ratio_, rtol=1e-4)
    assert ours.components_.dtype == ours.mean_.dtype == ours.explained_variance_.dtype == dtype


@pytest.mark.parametrize("layout", [np.asarray, sp.csr_array])
@pytest.mark.parametrize("shape", [(900, 600), (600, 900)])
def test_a_large_matrix_is_borrowed_and_fitted_to_the_default_tolerance(shape, layout):
    dense = samples(*shape)
    matrix, ours = layout(dense), PCA(10, random_state=0)
    tracemalloc.start()
    scores = ours.fit_transform(matrix)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < dense.nbytes / 10
    exact = decomposition.PCA(11, svd_solver="full").fit(dense).explained_variance_
    assert np.abs(ours.explained_variance_ - exact[:10]).max() <= 1e-3 * exact[10]
    np.testing.assert_allclose(ours.components_ @ ours.components_.T, np.eye(10), atol=1e-13)
    np.testing.assert_allclose(scores, ours.transform(matrix), atol=1e-12)
    np.testing.assert_allclose(scores.var(axis=0, ddof=1), ours.explained_variance_, rtol=1e-12)


def test_equal_variances_stay_in_descending_order():
    matrix = np.linalg.qr(np.random.default_rng(0).standard_normal((600, 60)))[0]
    fitted = PCA(20, svd_solver="randomized", random_state=0)
    scores = fitted.fit_transform(matrix)
    assert (np.diff(fitted.explained_variance_) <= 0).all()
    np.testing.assert_allclose(scores, fitted.transform(matrix), atol=1e-12)


def test_repeated_integers_do_not_wrap():
    matrix = sp.coo_array((np.array([200, 100], np.uint8), ([0, 0], [1, 1])), shape=(2, 2))
    fitted = PCA(1).fit(matrix)
    assert fitted.mean_ == pytest.approx([0, 150])
    assert fitted.transform(matrix)[:, 0] == pytest.approx([150, -150])

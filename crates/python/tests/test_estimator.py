"""`TruncatedSVD` against scikit-learn's."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
import scipy.sparse as sp
from crosslsa import TruncatedSVD
from sklearn import decomposition
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

ATTRIBUTES = ["components_", "singular_values_", "explained_variance_", "explained_variance_ratio_"]


@pytest.mark.parametrize("algorithm", ["randomized", "arpack"])
def test_the_checks_of_scikit_learn_pass(algorithm):
    results = check_estimator(TruncatedSVD(1, algorithm=algorithm), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_the_parameters_are_the_same():
    assert TruncatedSVD().get_params() == decomposition.TruncatedSVD().get_params()


@pytest.mark.parametrize("layout", [sp.csr_array, sp.csc_matrix, sp.coo_array, sp.coo_matrix.toarray])
@pytest.mark.parametrize("shape", [(500, 300), (300, 500)])
def test_attributes_and_signs_are_those_of_arpack(shape, layout):
    matrix = layout(sp.random(*shape, 0.05, random_state=0))
    ours, theirs = (kind(8, algorithm="arpack") for kind in (TruncatedSVD, decomposition.TruncatedSVD))
    np.testing.assert_allclose(ours.fit_transform(matrix), theirs.fit_transform(matrix), atol=1e-9)
    assert vars(ours).keys() == vars(theirs).keys()
    for name in ATTRIBUTES:
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-9)


@pytest.mark.parametrize("n_iter", [0, 5, 20])
def test_it_is_as_accurate_as_the_same_number_of_iterations(n_iter):
    matrix = sp.random(300, 500, 0.05, random_state=0)
    exact = np.linalg.svd(matrix.toarray(), compute_uv=False)[:20]
    ours, theirs = (
        np.abs(kind(20, n_iter=n_iter, random_state=0).fit(matrix).singular_values_ - exact).max()
        for kind in (TruncatedSVD, decomposition.TruncatedSVD)
    )
    assert ours <= theirs


def test_a_pipeline_clones_pickles_and_names_its_features():
    texts = ["red fox den", "the fox ran", "blue whale song", "a whale swam", "fox and whale"]
    pipeline = make_pipeline(TfidfVectorizer(), TruncatedSVD(3, random_state=0))
    reduced = pipeline.fit_transform(texts)
    np.testing.assert_allclose(pickle.loads(pickle.dumps(pipeline)).transform(texts), reduced, atol=1e-12)
    np.testing.assert_array_equal(clone(pipeline).fit_transform(texts), reduced)
    frame = TruncatedSVD().set_output(transform="pandas").fit_transform(reduced)
    assert list(frame.columns) == ["truncatedsvd0", "truncatedsvd1"]


def test_there_are_no_more_components_than_samples_or_features():
    assert TruncatedSVD(4).fit(np.eye(3, 5)).components_.shape == (3, 5)
    with pytest.raises(ValueError, match=r"<= n_features\(3\)"):
        TruncatedSVD(4).fit(np.eye(5, 3))


@pytest.mark.parametrize("layout", [np.asarray, sp.csr_array, sp.csc_array])
def test_the_variance_of_single_precision_data_is_summed_in_double(layout):
    # Three equal spreads, about a mean that the first component takes up.
    matrix = (np.random.default_rng(0).standard_normal((200_000, 3)) + 1000).astype(np.float32)
    ratios = TruncatedSVD(2, random_state=0).fit(layout(matrix)).explained_variance_ratio_
    assert ratios.dtype == np.float32
    np.testing.assert_allclose(ratios, 1 / 3, atol=0.005)


def test_repeated_integers_do_not_wrap():
    matrix = sp.coo_array((np.array([200, 100], np.uint8), ([0, 0], [1, 1])), shape=(2, 2))
    fitted = TruncatedSVD(1).fit(matrix)
    assert fitted.singular_values_ == pytest.approx([300])
    assert fitted.transform(matrix)[:, 0] == pytest.approx([300, 0])


def test_components_in_double_precision_are_orthonormal_to_that():
    components = TruncatedSVD(20, random_state=0).fit(sp.random(900, 700, 0.05, random_state=0)).components_
    np.testing.assert_allclose(components @ components.T, np.eye(20), atol=1e-13)


def test_the_tests_of_scikit_learn_pass_with_the_class_swapped(tmp_path):
    script = (
        "import sys, crosslsa, pytest, sklearn.decomposition\n"
        "sklearn.decomposition.TruncatedSVD = crosslsa.TruncatedSVD\n"
        "sys.exit(pytest.main(['--quiet', '--pyargs', 'sklearn.decomposition.tests.test_truncated_svd']))"
    )
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr

"""scikit-learn's `TruncatedSVD` and `PCA` on the solvers of crosslsa."""

from numbers import Integral
from typing import Any, Self

import numpy as np
import scipy.sparse as sp
from sklearn import decomposition
from sklearn.utils import check_random_state
from sklearn.utils.validation import validate_data

from . import _native
from ._matrix import Floats, run, sparse_floats, stored


class TruncatedSVD(decomposition.TruncatedSVD):
    """Dimensionality reduction by a truncated SVD, with the parameters and attributes of scikit-learn's.

    The parameters choose an accuracy, and the fastest backend is run to it. With `algorithm="randomized"`
    the per-vector error is 1e-3 at the default `n_iter=5`, and ten times smaller for every 5 more. With
    `algorithm="arpack"` it is `tol`, where 0 asks for all that float64 can give. `n_oversamples` and
    `power_iteration_normalizer` are accepted and have no effect.
    """

    def fit_transform(self, X: Any, y: object = None) -> Floats:
        """Fits the components to `X`, and returns its coordinates along them."""
        X = _validated(self, X, ensure_min_features=2)
        samples, features = X.shape
        if self.n_components > features:
            raise ValueError(f"n_components({self.n_components}) must be <= n_features({features}).")
        if self.n_components == features and self.algorithm == "arpack":
            raise ValueError(
                f"with algorithm='arpack', n_components must be < n_features({features}); "
                "for all of them at full precision, give algorithm='randomized' and n_iter=100"
            )
        fit = run(
            _native.fit,
            stored(X),
            k=min(self.n_components, samples),
            tol=min(self.tol, 1) if self.algorithm == "arpack" else _tolerance_of(self.n_iter),
            seed=_seed(self.random_state),
        )
        dtype = fit["v"].dtype
        self.components_ = fit["v"].T
        self.singular_values_ = fit["values"].astype(dtype)
        self.explained_variance_ = (fit["squares"] / samples).astype(dtype)
        # Rows that are all alike have no variance to explain.
        self.explained_variance_ratio_ = (fit["squares"] / (fit["total_squares"] or np.inf)).astype(dtype)
        return fit["scores"]

    def transform(self, X: Any) -> Any:
        """The coordinates of `X` along the components."""
        return super().transform(_without_integers(X))


class PCA(decomposition.PCA):
    """Principal component analysis, with the parameters and attributes of scikit-learn's.

    A sparse matrix stays sparse, and a dense one is not copied. The parameters choose an accuracy, and the
    fastest backend is run to it. `svd_solver="full"` and `"covariance_eigh"` ask for all that float64 can
    give, `"arpack"` for a per-vector error of `tol`, and `"randomized"` for 1e-3, or ten times less for every
    5 of `iterated_power` above 5. `"auto"` is `"randomized"` for a few components of a large matrix, and else
    `"full"`. `copy` and `power_iteration_normalizer` are accepted and have no effect.
    """

    def fit(self, X: Any, y: object = None) -> Self:
        """Fits the components to `X`."""
        self._decompose(X)
        return self

    def fit_transform(self, X: Any, y: object = None) -> Floats:
        """Fits the components to `X`, and returns its coordinates along them."""
        scores = self._decompose(X)
        if self.whiten:
            scores /= np.maximum(np.sqrt(self.explained_variance_), np.finfo(scores.dtype).eps)
        return scores

    def transform(self, X: Any) -> Any:
        """The coordinates of `X` along the components."""
        return super().transform(_without_integers(X))

    def _decompose(self, X: Any) -> Floats:
        X = _validated(self, X, ensure_min_samples=2)
        samples, short = X.shape[0], min(X.shape)
        wanted = self._wanted(X)
        is_count = isinstance(wanted, Integral)
        fit = run(
            _native.fit,
            stored(X),
            center=True,
            k=max(wanted, 1) if is_count else "full",
            # scikit-learn explains more than the share, not just as much.
            variance=None if is_count or wanted == "mle" else min(float(wanted) + 1e-11, 1),
            tol=self._tolerance(X, wanted),
            seed=_seed(self.random_state),
        )
        # The variances are those of the scores, so that whitening is exact. Close ones may change places.
        v, scores, variances = fit["v"], fit["scores"], fit["squares"] / (samples - 1)
        if (variances[1:] > variances[:-1]).any():
            order = np.argsort(-variances, kind="stable")
            v, scores, variances = v.take(order, axis=1), scores.take(order, axis=1), variances[order]
        if wanted == "mle":
            count = int(decomposition._pca._infer_dimension(variances, samples))
        else:
            count = int(wanted) if is_count else len(variances)
        variances, total = variances[:count], fit["total_squares"] / (samples - 1)

        self.n_samples_ = samples
        self.n_components_ = count
        self.mean_ = fit["means"].astype(v.dtype, copy=False)
        self.components_ = v.T[:count]
        self.singular_values_ = np.sqrt(variances * (samples - 1)).astype(v.dtype)
        self.explained_variance_ = variances.astype(v.dtype)
        self.explained_variance_ratio_ = (variances / total).astype(v.dtype)
        unexplained = max(total - variances.sum(), 0)
        self.noise_variance_ = v.dtype.type(unexplained / (short - count) if count < short else 0)
        return scores[:, :count]

    def _wanted(self, X: Any) -> Any:
        """A count, a share of the variance, or "mle"."""
        wanted, short = self.n_components, min(X.shape)
        if wanted is None:
            # As many as scikit-learn keeps: its ARPACK cannot find the last.
            is_arpack = self.svd_solver == "arpack" or (self.svd_solver == "auto" and sp.issparse(X))
            return max(short - 1, 1) if is_arpack else short
        if wanted == "mle" and X.shape[0] < X.shape[1]:
            raise ValueError("n_components='mle' is only supported if n_samples >= n_features")
        if isinstance(wanted, Integral) and wanted > short:
            raise ValueError(
                f"n_components={wanted} must be between 0 and min(n_samples, n_features)={short} "
                f"with svd_solver={self.svd_solver!r}"
            )
        return wanted

    def _tolerance(self, X: Any, wanted: Any) -> float:
        if self.svd_solver == "arpack":
            return float(min(self.tol, 1))
        is_rough = self.svd_solver == "randomized" or (self.svd_solver == "auto" and _is_large(X, wanted))
        # scikit-learn is exact once its random vectors span the shorter side.
        if not is_rough or wanted == "mle" or wanted + self.n_oversamples >= min(X.shape):
            return 0
        return _tolerance_of(5 if self.iterated_power == "auto" else self.iterated_power)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.array_api_support = False
        return tags


def _is_large(X: Any, wanted: Any) -> bool:
    """Whether an exact answer would cost much more. For a dense matrix, it is scikit-learn's rule."""
    samples, features = X.shape
    if max(X.shape) <= 500 or wanted == "mle" or wanted >= 0.8 * min(X.shape):
        return False
    is_tall = features <= 1000 and samples >= 10 * features
    return bool(sp.issparse(X) or (wanted >= 1 and not is_tall))


def _validated(estimator: Any, X: Any, **limits: int) -> Any:
    estimator._validate_params()
    # The solver looks for NaN itself, in a pass that it makes anyway.
    return validate_data(
        estimator, _without_integers(X), accept_sparse=["csr", "csc"], ensure_all_finite=False, **limits
    )


def _without_integers(X: Any) -> Any:
    """scikit-learn would sum the repeated entries of a sparse matrix in their own type."""
    return sparse_floats(X) if sp.issparse(X) and X.dtype.kind in "biu" and X.ndim == 2 else X


def _tolerance_of(iterations: int) -> float:
    return 10 ** -(2 + iterations / 5)


def _seed(random_state: Any) -> int:
    return int(check_random_state(random_state).randint(2**31 - 1))

"""`svds` on a matrix that is known only by its products."""

import signal
import threading
import time
from types import SimpleNamespace

import crosslsa
import numpy as np
import pytest
from scipy.sparse.linalg import LinearOperator, aslinearoperator

A = np.random.default_rng(0).standard_normal((400, 150)) / np.arange(1, 151)
EXACT = np.linalg.svd(A, compute_uv=False)


def operator(product=A.dot, transposed=A.T.dot, dtype=float):
    return LinearOperator(A.shape, A.dot, A.T.dot, matmat=product, rmatmat=transposed, dtype=dtype)


def after(count, fault):
    """A product that is right `count` times, and then `fault`."""
    calls = iter(range(count))
    return lambda x: fault(x) if next(calls, None) is None else A @ x


@pytest.mark.parametrize("backend", [None, "dense", "gram", "lanczos", "randomized"])
@pytest.mark.parametrize("matrix", [A, A.T])
def test_two_functions_of_one_vector_are_enough(matrix, backend):
    products = SimpleNamespace(shape=matrix.shape, matvec=matrix.dot, rmatvec=matrix.T.dot)
    u, s, vt = crosslsa.svds(products, 4, tol=1e-12, svd=backend)
    np.testing.assert_allclose(s, EXACT[:4], rtol=1e-10)
    np.testing.assert_allclose(matrix @ vt.T, u * s, atol=1e-4)


@pytest.mark.parametrize("tol", [1e-3, 0])
def test_an_operator_that_works_in_single_precision_gives_that(tol):
    single = A.astype(np.float32)
    rounding = operator(lambda x: single @ x.astype("f4"), lambda y: single.T @ y.astype("f4"), np.float32)
    found = crosslsa.svds(rounding, 4, tol=tol, svd="lanczos")
    assert all(factor.dtype == np.float32 for factor in found)
    np.testing.assert_allclose(found.s, EXACT[:4], rtol=1e-4)


def test_products_run_on_the_calling_thread_with_vectors_of_their_own():
    seen = set()

    def product(x):
        seen.add((threading.get_ident(), x.dtype.name))
        assert crosslsa.svds(np.eye(2), 1).s == pytest.approx(1)
        result, x[:] = A @ x, np.nan
        return result

    np.testing.assert_allclose(crosslsa.svds(operator(product), 4, svd="lanczos").s, EXACT[:4], rtol=1e-3)
    assert seen == {(threading.get_ident(), "float64")}


@pytest.mark.parametrize("kind", [ZeroDivisionError, KeyboardInterrupt, StopIteration])
@pytest.mark.parametrize("count", [0, 1, 3])
def test_an_exception_reaches_the_caller_as_it_is(count, kind):
    error = kind("the disk is away")

    def fail(x):
        raise error

    with pytest.raises(kind) as caught:
        crosslsa.svds(operator(after(count, fail)), 4, tol=0, svd="lanczos")
    assert caught.value is error and caught.traceback[-1].name == "fail"
    np.testing.assert_allclose(crosslsa.svds(operator(), 4).s, EXACT[:4], rtol=1e-3)


def test_ctrl_c_interrupts_a_product():
    def stall(x):
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
        for _ in range(6000):
            time.sleep(0.01)
        pytest.fail("the signal did not reach the product")

    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        crosslsa.svds(operator(after(1, stall)), 4)


@pytest.mark.parametrize("count", [0, 2])
@pytest.mark.parametrize(
    ("fault", "error", "message"),
    [
        (lambda x: A @ x * np.nan, RuntimeError, "NaN"),
        (lambda x: A[1:] @ x, RuntimeError, "399 x"),
        (lambda x: (A @ x).ravel(), ValueError, "has shape"),
        (lambda x: A @ x * 1j, TypeError, "complex"),
        (lambda x: None, TypeError, "real numbers"),
    ],
)
def test_a_wrong_product_is_a_clear_error(fault, error, message, count):
    with pytest.raises(error, match=message):
        crosslsa.svds(operator(after(count, fault)), 4, tol=0, svd="lanczos")


@pytest.mark.parametrize(
    ("matrix", "error", "message"),
    [
        (operator(transposed=lambda y: -A.T @ y), RuntimeError, "not that of the transpose"),
        (LinearOperator(A.shape, A.dot), TypeError, "rmatvec"),
        (aslinearoperator(A * 1j), TypeError, "complex"),
        (aslinearoperator(A[:0]), ValueError, "empty"),
    ],
)
def test_an_operator_that_cannot_serve_is_refused(matrix, error, message):
    with pytest.raises(error, match=message):
        crosslsa.svds(matrix, 4)

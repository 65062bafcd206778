"""`crosslsa-mpi svd` against one process, and against LAPACK."""

import gzip
import os
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse as sp


def uneven(rows, columns):
    """Among three processes, the first gets most entries and the third none."""
    matrix = sp.random(rows, columns, 0.3, random_state=0).toarray()
    matrix[1::3, 5:] = matrix[2::3] = 0
    return matrix


def factors(directory):
    return [np.load(f"{directory}/{name}.npy") for name in ("u", "s", "vt")]


def assert_sound(matrix, rank):
    u, s, vt = factors("many")
    exact = np.linalg.svd(matrix, compute_uv=False)[:rank]
    np.testing.assert_allclose(s, exact, rtol=1e-3, atol=1e-9)
    for product in (u.T @ u, vt @ vt.T):
        np.testing.assert_allclose(product, np.eye(rank), atol=1e-3)
    np.testing.assert_allclose(u.T @ matrix @ vt.T, np.diag(s), atol=1e-3 * s[0])


@pytest.mark.parametrize("processes", [1, 2, 3])
@pytest.mark.parametrize(
    ("matrix", "backend"),
    [
        pytest.param(uneven(401, 150), "lanczos", id="tall"),
        pytest.param(uneven(401, 150).T, "randomized", id="wide"),
        pytest.param(uneven(150, 150), "lanczos", id="square"),
    ],
)
def test_the_factors_are_those_of_one_process(job, single, matrix, backend, processes):
    scipy.io.mmwrite("a.mtx", sp.coo_array(matrix))
    line = f"svd a.mtx --rank 12 --svd {backend} --format tsv -o"
    printed = job([f"{line} many"] * processes).stdout.splitlines()
    assert len(printed) == 2 and printed[0] == single(f"{line} one").stdout.splitlines()[0]
    assert_sound(matrix, 12)
    for many, one in zip(factors("many"), factors("one"), strict=True):
        assert many.dtype == one.dtype
        np.testing.assert_allclose(many, one, atol=1e-3)


@pytest.mark.parametrize("wide", [False, True])
def test_a_pca_is_of_the_whole_matrix(job, wide):
    matrix = uneven(401, 150).T if wide else uneven(401, 150)
    scipy.io.mmwrite("a.mtx", sp.coo_array(matrix))
    job(["svd a.mtx --rank 5 --center -o many"] * 3)
    np.testing.assert_allclose(np.load("many/column-means.npy"), matrix.mean(axis=0), atol=1e-14)
    assert_sound(matrix - matrix.mean(axis=0), 5)


@pytest.mark.parametrize(
    ("matrix", "rank"),
    [
        pytest.param(np.array([[3.0, 1], [0, 2]]), 2, id="no row for one process"),
        pytest.param(np.outer([1.0, 2, 2, 4], [2, 3, 6]), 3, id="past the rank"),
        pytest.param(np.pad([[5.0]], [(0, 5), (0, 5)]), 6, id="equal shares of zeros"),
        pytest.param(np.diag([1e6, 1e3, 1, 1e-3] + [0] * 20), 4, id="graded and symmetric"),
    ],
)
def test_degenerate_matrices(job, matrix, rank):
    scipy.io.mmwrite("a.mtx", matrix)
    job([f"svd a.mtx --rank {rank} -o many"] * 3)
    assert_sound(matrix, rank)


@pytest.mark.parametrize("shape", [(150_001, 9), (2, 1_100_001)])
def test_a_long_factor_of_several_messages_keeps_its_order(job, shape):
    matrix = np.random.default_rng(0).standard_normal(shape, np.float32)
    np.save("a.npy", matrix)
    job(["svd a.npy --rank full -o many"] * 3)
    u, s, vt = factors("many")
    assert np.abs(u * s @ vt - matrix).max() < 1e-2


@pytest.mark.parametrize("name", ["a.mtx.gz", "csr.npz", "csc.npz", "coo.npz"])
def test_files_that_cannot_be_cut(job, name):
    matrix = sp.coo_array(np.random.default_rng(0).standard_normal((9000, 10)))
    if name.endswith(".npz"):
        sp.save_npz(name, matrix.asformat(name[:3]))
    else:
        with gzip.open(name, "wb", compresslevel=1) as file:
            scipy.io.mmwrite(file, matrix)
    job([f"svd {name} --rank 4 -o many"] * 3)
    assert_sound(matrix.toarray(), 4)


GOOD = "svd a.mtx --rank 3 -o out"


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([GOOD, GOOD, "svd missing.mtx --rank 3 -o out"], "process 2 on"),
        (["svd cut.mtx --rank 3 -o out"] * 3, "cut.mtx: the size line promises 2 entries"),
        (["svd bad.mtx --rank 3 -o out"] * 3, "bad.mtx, line 5: `3 3 x`"),
        ([GOOD, f"{GOOD} --svd randomized:iterations=2", GOOD], "disagree"),
        ([GOOD, f"{GOOD} --seed 1"], "disagree"),
        ([f"{GOOD} --svd randomized:iterations=2"] * 2, "did not converge"),
        ([f"{GOOD} --svd dense"] * 2, "needs the whole matrix"),
        (["svd - --rank 3 -o out"] * 2, "not a pipe"),
        ([GOOD] * 3, "vt.npy"),
    ],
)
def test_a_failure_ends_the_job_with_one_message_and_no_output(job, lines, message):
    scipy.io.mmwrite("a.mtx", sp.coo_array(uneven(401, 150).T))
    Path("cut.mtx").write_text("%%MatrixMarket matrix coordinate real general\n3 3 2\n1 1 1\n")
    Path("bad.mtx").write_text("%%MatrixMarket matrix coordinate real general\n3 3 3\n1 1 1\n2 2 2\n3 3 x\n")
    # A job that gets as far as writing fails there, after `u.npy` has been staged.
    os.mkdir("out")
    os.symlink("/dev/full", "out/vt.npy")
    Path("out/u.npy").write_text("old")
    errors = [line for line in job(lines, succeeds=False).stderr.splitlines() if line.startswith("error:")]
    assert len(errors) == 1 and message in errors[0]
    assert sorted(os.listdir("out")) == ["u.npy", "vt.npy"] and Path("out/u.npy").read_text() == "old"

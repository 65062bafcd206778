"""`crosslsa-mpi train` against one process."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest

DEMO = Path(__file__).parents[2] / "crosslsa/demo"
TWINS = "--plugin ./twins.so --tokenizer twin-char --weighting twin-bm25 --svd twin-lanczos"


@pytest.fixture(autouse=True)
def corpus(directory):
    shutil.copytree(DEMO, ".", dirs_exist_ok=True)
    shutil.copy(Path(os.environ["CROSSLSA_BIN"]).with_name("libcrosslsa_plugin_fixture.so"), "twins.so")
    # Of three processes, the second gets a document with no term and the third none at all.
    Path("two.txt").write_text("red fox den\n?!\n")
    Path("square.txt").write_text("a a a b\nb c\nc d d\na d c\n")


@pytest.mark.parametrize(
    ("line", "processes"),
    [
        *(("en=en.txt id=id.txt --rank 20", processes) for processes in (1, 2, 3)),
        ("en=en.txt id=id.txt --tokenizer word --doc-ids docids.txt --stopwords auto --rank 9", 3),
        ("en=en.txt id=id.txt --tokenizer word --weighting ppmi --min-df 2 --rank 9", 3),
        pytest.param("en=en.txt --tokenizer word --weighting bm25 --min-df 9 --rank 9", 3, id="wide"),
        ("en=two.txt --tokenizer word --rank 5", 3),
        ("en=square.txt --tokenizer word --rank 3", 3),
        pytest.param(f"en=en.txt {TWINS} --rank 9", 3, id="plugins"),
    ],
)
def test_the_model_is_that_of_one_process(job, single, line, processes):
    line = f"train {line} --tol 1e-4 {'' if '--svd' in line else '--svd lanczos'} --format tsv -o"
    runs = [job([f"{line} many.model"] * processes), single(f"{line} one.model")]
    many, one = (
        [row for row in (run.stdout + run.stderr).splitlines() if "error" not in row and "MiB" not in row]
        for run in runs
    )
    assert many == one

    for name in ("many", "one"):
        single(f"export {name}.model --plugin ./twins.so --as npy -o {name}")
    assert Path("many/terms.tsv").read_text() == Path("one/terms.tsv").read_text()
    np.testing.assert_allclose(np.load("many/s.npy"), np.load("one/s.npy"), rtol=1e-3)
    np.testing.assert_allclose(np.load("many/u.npy"), np.load("one/u.npy"), atol=1e-2)
    if "id=" in line:
        assert single("words many.model").stdout == single("words one.model").stdout


def test_a_large_u_reaches_the_file_in_pieces_and_in_half_precision(job, single):
    job(["train en=en.txt id=id.txt --rank 300 -o model"] * 3)
    single("export model --as npy -o space")
    u = np.load("space/u.npy")
    assert u.nbytes > 2**22 and os.path.getsize("model") < 0.7 * u.nbytes
    np.testing.assert_allclose(u.T @ u, np.eye(300), atol=1e-2)


@pytest.mark.parametrize(
    ("corpora", "message"),
    [(["en=en.txt id=two.txt"] * 3, "en.txt has 462 lines"), (["en=en.txt", "en=gone.txt"], "gone.txt")],
)
def test_a_failure_ends_the_job_with_one_message_and_no_model(job, corpora, message):
    before = sorted(os.listdir())
    stderr = job([f"train {corpus} -o model" for corpus in corpora], succeeds=False).stderr
    assert stderr.count("error:") == 1 and message in stderr
    assert sorted(os.listdir()) == before

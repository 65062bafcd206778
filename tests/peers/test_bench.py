"""`bench` with its outside solvers, and its files against their formats."""

import csv
import json
import subprocess
import sys
import tomllib
import venv
from importlib.metadata import version
from importlib.util import find_spec

import jsonschema
import numpy as np
import pytest
import scipy.io
import scipy.sparse
from conftest import BINARY, ROOT
from statsmodels.stats.proportion import proportion_confint

NAMES = ["arpack", "propack", "scikit-learn", "gensim"]
MARKUP = "=<img src=x onerror=alert(1)>|"

PLAN = f"""
title = "</title><script>alert(1)</script>"
repeats = 2
[data]
"{MARKUP}-1" = {{ text = {{ documents = 30 }} }}
"{MARKUP}-2" = {{ text = {{ documents = 60 }} }}
[solvers]
absent = ["./no-such-solver"]
[[experiment]]
backend = ["dense", "lanczos", "absent"]
rank = 4
[[experiment]]
stage = "eval"
evaluator = "words"
weighting = ["none", "log-entropy"]
rank = 12
seed = 5
"""


def bench(crosslsa, tmp_path, plan, output="out"):
    (tmp_path / "plan.toml").write_text(plan, "utf-8")
    crosslsa("bench", "plan.toml", "-o", output)
    return json.loads((tmp_path / output / "results.json").read_text("utf-8"))


@pytest.mark.parametrize("transpose", ["false", "true"])
def test_every_adapter_reaches_the_tolerance(crosslsa, tmp_path, transpose):
    plan = f"""
        repeats = 1
        enough_seconds = 0.001
        data.text = {{ text = {{ documents = 100 }}, transpose = {transpose} }}
        python = {json.dumps(sys.executable)}
        [[experiment]]
        backend = {json.dumps(NAMES)}
        rank = 10
        tolerance = 1e-2
        threads = 1"""
    cases = bench(crosslsa, tmp_path, plan)["cases"]
    assert [(case["backend"], case["status"]) for case in cases] == [(name, "ok") for name in NAMES]
    assert cases[0]["version"] == f"scipy {version('scipy')}"
    # On one thread, the processor time cannot pass the wall time by more than the clocks' steps.
    assert all(0 < case["cpu_seconds"] < case["seconds"] + 0.02 for case in cases)


MARKET_SOLVER = """
import sys, numpy, scipy.io, scipy.sparse
path, directory, rank = *sys.argv[1:3], int(sys.argv[3])
u, s, vt = numpy.linalg.svd(scipy.sparse.coo_array(scipy.io.mmread(path)).toarray())
for name, factor in [("u", u[:, :rank]), ("s", s[:rank, None]), ("v", vt[:rank].T)]:
    scipy.io.mmwrite(f"{directory}/{name}.mtx", factor)
print('{"seconds": 1}')
"""


def test_a_solver_may_read_and_write_matrix_market(crosslsa, tmp_path):
    plan = f"""
        enough_seconds = 0.001
        data.dense.dense = {{ rows = 9, columns = 6 }}
        data.sparse.spectrum = {{ rows = 20, columns = 30, entries = 100 }}
        solvers.mine = {{ command = {json.dumps([sys.executable, "-c", MARKET_SOLVER])}, matrix = "mtx" }}
        [[experiment]]
        backend = "mine"
        rank = 3
        tolerance = 0"""
    assert [case["reason"] or case["status"] for case in bench(crosslsa, tmp_path, plan)["cases"]] == [
        "ok"
    ] * 2


@pytest.mark.parametrize("center", ["false", "true"])
@pytest.mark.parametrize(
    "data", ["dense = { rows = 90, columns = 40 }", "spectrum = { rows = 40, columns = 90, entries = 600 }"]
)
def test_the_adapters_take_dense_and_centred_matrices_at_full_precision(crosslsa, tmp_path, data, center):
    names = ["arpack", "gram-lapack", "scikit-learn-pca", "primme"]
    plan = f"""
        repeats = 1
        enough_seconds = 0.001
        data.a = {{ {data}, center = {center} }}
        python = {json.dumps(sys.executable)}
        [[experiment]]
        backend = {json.dumps(names)}
        rank = 3
        tolerance = 0
        threads = 1"""
    outcomes = [case["reason"] or case["status"] for case in bench(crosslsa, tmp_path, plan)["cases"]]
    pca = "ok" if center == "true" else "it always centres"
    assert outcomes == ["ok", "ok", pca, "ok" if find_spec("primme") else "primme is not installed"]


def test_an_adapter_without_its_packages_is_skipped(crosslsa, tmp_path):
    venv.create(tmp_path / "bare")
    plan = """
        data.mesh.mesh.side = 4
        python = "bare/bin/python"
        [[experiment]]
        backend = ["arpack", "auto"]
        rank = 2"""
    skipped, _ = bench(crosslsa, tmp_path, plan)["cases"]
    assert (skipped["status"], skipped["reason"]) == ("skipped", "numpy is not installed")


@pytest.mark.parametrize("program", ["rust", "python"])
def test_the_libraries_do_what_the_commands_plan_asks(crosslsa, tmp_path, program):
    """Otherwise their times would be those of other work."""
    crosslsa("demo", "-o", ".")
    crosslsa("train", "en=en.txt", "id=id.txt", "-o", "model")
    crosslsa("matrix", "en=en.txt", "id=id.txt", "-o", "matrix")
    inputs = {
        "corpus": "en=en.txt id=id.txt --doc-ids=docids.txt",
        "lexicons": "en=senses-en.tsv id=senses-id.tsv",
        "dictionary": "dictionary.tsv",
        "model": "model",
        "matrix": "matrix",
        "sides": "en=en.txt id=id.txt",
        **dict.fromkeys(["documents", "test"], "en=articles-en.txt id=articles-id.txt"),
    }
    other = {
        "rust": [BINARY.parent / "examples/commands"],
        "python": [sys.executable, ROOT / "benches/commands.py"],
    }

    def result(command, line, output):
        words = line.format(output=output, **inputs).replace("qaa,qab", "en,id").split()
        arguments = ["--quiet", "--format=tsv", "--threads=2", "--seed=3", *words]
        done = subprocess.run([*command, *arguments], cwd=tmp_path, capture_output=True, encoding="utf-8")
        if done.returncode == 77:
            return done.stderr
        assert done.returncode == 0, done.stderr
        if "{output}" in line:
            path = tmp_path / output
            return np.load(path / "s.npy").round(3).tolist() if path.is_dir() else path.read_bytes()
        # Python spells numbers and truth in its own way.
        return [row.lower().split("\t")[:2] for row in done.stdout.splitlines()]

    for name, line in tomllib.loads((ROOT / "benches/commands.toml").read_text("utf-8"))["commands"].items():
        lacking = program == "python" and name in ("matrix", "export")
        expected = f"the module has no `{name}`\n" if lacking else result([BINARY], line, f"{name}-cli")
        assert result(other[program], line, f"{name}-other") == expected, name


def test_the_harness_measures_the_error_that_numpy_does(crosslsa, tmp_path):
    matrix = scipy.sparse.random(300, 200, 0.05, random_state=0)
    scipy.io.mmwrite(tmp_path / "a.mtx", matrix)
    plan = "data.a.matrix = 'a.mtx'\n[[experiment]]\nbackend = 'randomized'\nrank = 9\ntolerance = 0.1"
    (case,) = bench(crosslsa, tmp_path, plan)["cases"]

    crosslsa("svd", "a.mtx", "--svd", "randomized", "--rank", 9, "--tol", 0.1, "-o", "factors")
    u = np.load(tmp_path / "factors/u.npy").astype(float)
    true = np.linalg.svd(matrix.toarray(), compute_uv=False) ** 2
    error = np.abs(true[:9] - ((matrix.T @ u) ** 2).sum(axis=0)).max() / true[9]
    assert error > 1e-4
    assert case["accuracy"]["error"] == pytest.approx(error, abs=1e-5)


def test_the_interval_of_a_score_is_wilsons(crosslsa, tmp_path):
    plan = "data.a.text.documents = 70\n[[experiment]]\nstage = 'eval'\nevaluator = 'search'\nrank = 20"
    figure = bench(crosslsa, tmp_path, plan)["cases"][0]["figures"][0]
    assert 0 < figure["value"] < 1
    expected = proportion_confint(round(70 * figure["value"]), 70, method="wilson")
    assert figure["interval"] == pytest.approx(expected, abs=1e-4)


def test_the_files_follow_their_formats(crosslsa, tmp_path):
    results = bench(crosslsa, tmp_path, PLAN)

    def read(name):
        return (tmp_path / "out" / name).read_text("utf-8")

    jsonschema.validate(results, json.loads(read("results.schema.json")))
    rows = list(csv.DictReader(read("results.csv").splitlines()))
    assert [row["data"] for row in rows] == ["'" + case["data"] for case in results["cases"]]
    assert "=\\<img src=x onerror=alert(1)\\>\\|" in read("results.md")

    counted = [case for case in results["cases"] if case["status"] == "ok"]
    assert len(json.loads(read("github-bigger.json"))) == 4
    for entry in json.loads(read("github-smaller.json")):
        assert isinstance(entry["value"], float) and {"name", "unit"} <= set(entry)
    feed = json.loads(read("bencher-v1.json"))
    assert set(feed) == {case["name"] for case in counted}
    assert feed[counted[0]["name"]][0]["measures"]["latency"]["median"] == counted[0]["seconds"] * 1e9

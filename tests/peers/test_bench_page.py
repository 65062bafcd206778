"""The page of `bench`, as browsers show it."""

import json
import sys

import pytest
from browser import WIDTHS
from conftest import run_in
from selenium.webdriver.support.select import Select

# Names that differ only in their middle or by a last digit, in three scripts and with markup.
NEWS = "<img src=x onerror=alert(1)>/أخبار/新闻语料库/a_collection_with_a_long_name"
SPECS = [f"lanczos:memory=2048,block={block},restarts=2000" for block in (16, 32)]
PLAN = f"""
title = "</title><script>alert(1)</script>"
repeats = 1
enough_seconds = 0.001
python = {json.dumps(sys.executable)}
data."{NEWS}-100".text = {{ documents = 30, vocabulary = 500 }}
data."{NEWS}-1000".text = {{ documents = 60, vocabulary = 500 }}
solvers.absent = ["./no-such-solver"]
[[experiment]]
backend = {json.dumps(["auto", "lanczos", *SPECS, "absent"])}
rank = [4, 12]
threads = 1
[[experiment]]
data = "{NEWS}-100"
backend = "gram-lapack"
rank = 4
threads = 1
[[experiment]]
stage = "eval"
evaluator = "words"
weighting = ["none", "log-entropy"]
rank = 12
"""


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Two runs, the later at a high load. Its times fall from row to row, past the figures shown."""
    site = tmp_path_factory.mktemp("bench")
    (site / "plan.toml").write_text(PLAN, "utf-8")
    run_in(site, "bench", "plan.toml", "-o", "first")
    results = json.loads((site / "first/results.json").read_text("utf-8"))
    results["started"] = "2999-01-01T00:00:00Z"
    for index, case in enumerate(results["cases"]):
        if case["status"] == "ok":
            case.update(load=5000, seconds=0.5 - index * 1e-6, peak_bytes=int(20.4 * 2**20))
    (site / "second.json").write_text(json.dumps(results), "utf-8")
    run_in(site, "bench", "report", "second.json", "first", "-o", ".")
    return site


def choose(page, **values):
    for axis, value in values.items():
        Select(page.find(f"select[name={axis}]")).select_by_visible_text(value)
    return page.texts(".explorer td:first-child")


def test_it_warns_of_load_names_versions_and_explains_every_column(page, site):
    page.open(site / "index.html")
    assert page.texts("h1 + .warning")[0].startswith("The times of this run are doubtful")
    assert "gram-lapack (scipy " in page.texts(".note")[0]
    headings = page.texts("h2")
    assert headings == page.texts(".contents a")
    assert {"Error against time", "Scaling in rank", "Scaling in size", "Task quality", "History"} <= set(
        headings
    )
    assert headings.index("Every case") < headings.index("Against outside solvers")
    assert len(page.texts("svg")) == len(list((site / "plots").glob("*.svg")))
    explained = " ".join(page.texts("dl"))
    assert [name for name in page.texts(".explorer th") if name not in explained] == ["version"]


def test_a_filter_is_exact(page, site):
    page.open(site / "index.html")
    cases = choose(page, stage="svd", backend="lanczos", data=f"{NEWS}-100")
    assert cases == [f"svd, {NEWS}-100, lanczos, k={rank}" for rank in (4, 12)]
    assert page.texts("output") == ["2 of 25 rows"]
    assert "score" in page.texts(".explorer th[hidden]")


def test_sorting_sees_past_the_rounding_and_charts_agree_with_the_table(page, site):
    page.open(site / "index.html")
    cases = choose(page, status="ok")
    assert set(page.texts(".explorer td:nth-child(3)")) == {"0.500"}
    for expected in (cases[::-1], cases):
        page.find(".explorer th:nth-child(3) button").click()
        assert page.texts(".explorer td:first-child") == expected
    notes = {text for text in page.texts(".bar text") if text.endswith(" MiB")}
    assert notes == {f"{size} MiB" for size in page.texts(".explorer td:nth-child(5)")}


@pytest.mark.parametrize("run", [".", "first"])
def test_it_is_readable_and_scrolled_rows_keep_their_names(page, site, run):
    for width in WIDTHS:
        page.open(site / run / "index.html", width)
        page.assert_readable()
        assert page.is_on_screen("td[data-column=winner]")
        page.run("document.querySelector('.explorer').scrollLeft = 5000")
        assert page.is_on_screen(".explorer td:first-child")
    assert all(spec in "".join(page.texts(".bar text")) for spec in SPECS)

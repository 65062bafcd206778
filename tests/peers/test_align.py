"""What `align` writes, as translate-toolkit reads it and as browsers show it."""

from pathlib import Path

import pytest
from browser import WIDTHS
from selenium.webdriver.support.wait import WebDriverWait
from translate.storage import tmx

DEMO = Path(__file__).resolve().parents[2] / "crates/crosslsa/demo"
OPENING = "Is 1 < 2 & <script>alert(2)</script> <b>bold</b>?"


@pytest.fixture
def rows(crosslsa, tmp_path):
    """The translation lacks lines 101 to 140, and has lines 201 to 260 at its end."""
    english, indonesian = ((DEMO / name).read_text("utf-8").splitlines() for name in ("en.txt", "id.txt"))
    changed = indonesian[:100] + indonesian[140:200] + indonesian[260:] + indonesian[200:260]
    (tmp_path / "en.txt").write_text("\n".join([OPENING, *english]), "utf-8")
    (tmp_path / "id.txt").write_text("\n".join([OPENING, *changed]), "utf-8")
    outputs = "-o", "units.tmx", "--report", "report.html"
    return crosslsa("align", "en=en.txt", "id=id.txt", "--segments", "lines", *outputs)


def test_the_memory_holds_the_confident_beads(rows, tmp_path):
    units = tmx.tmxfile.parsefile(str(tmp_path / "units.tmx")).units
    confident = [row for row in rows if row["source"] and row["target"] and float(row["score"]) >= 0.5]
    assert [(unit.source, unit.target) for unit in units] == [
        (row["source_text"], row["target_text"]) for row in confident
    ]
    assert units[0].source == OPENING


def test_the_report_steps_through_gaps_and_moves(page, rows, tmp_path):
    for width in WIDTHS:
        page.open(tmp_path / "report.html", width)
        assert len(page.texts("section div")) == len(rows)
        assert page.texts("section p")[0] == OPENING
        page.assert_readable()

        if page.find("[value=doubtful]").is_selected():
            page.find("[value=doubtful]").click()
        page.find("#next").click()
        assert page.find("#current.gap p").get_attribute("data-n") == "102"
        page.find("#next").send_keys("j")
        assert page.find("#current.moved p").get_attribute("data-n") == "202"
        top = "return document.querySelector('#current').getBoundingClientRect().y"
        WebDriverWait(page, 20, 0.05).until(lambda page, top=top: abs(page.run(top) - 400) < 200)

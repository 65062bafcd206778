"""The pages of `identify` and `demo`, as browsers show them."""

import re

import pytest
from browser import WIDTHS
from conftest import ROOT, run_in

FOLDER = "a folder with a rather long name/that differs from the other only here {}/and then goes on the same"
NAME = "<img src=x onerror=alert(1)> & 'co'.txt"
OPENING = "Hi <script>alert(2)</script><b>"
ARABIC = str.maketrans("abcdefghijklmnopqrstuvwxyz", "ابتثجحخدذرزسشصضطظعغفقكلمنه")
CHINESE = "图书馆在星期一关门，所以我们去了河边的公园。" * 8


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A source with a Chinese passage of its own, a whole translation, and one in Arabic letters that lacks
    every fourth line. The translations have one file name."""
    site = tmp_path_factory.mktemp("identify")
    demo = ROOT / "crates/crosslsa/demo"
    english, indonesian = ((demo / name).read_text("utf-8").splitlines() for name in ("en.txt", "id.txt"))
    cut = [line.lower().translate(ARABIC) for number, line in enumerate(indonesian, 1) if number % 4]
    texts = {
        ("en", NAME): [f"{OPENING} {english[0]}", *english[1:], "", CHINESE],
        ("ar", f"{FOLDER.format('مختصر')}/text.txt"): cut,
        ("fr", f"{FOLDER.format('全文')}/text.txt"): [f"{OPENING} {indonesian[0]}", *indonesian[1:]],
    }
    for (_, name), lines in texts.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text("\n".join(lines), "utf-8")
    run_in(site, "identify", *map("=".join, texts), "--report", "report.html", "--plots", "plots")
    return site


def test_it_names_the_closest_translation_and_says_what_is_missing(page, site):
    page.open(site / "report.html", 360)
    closest, cut, whole, _ = page.texts(".lead")
    assert closest.startswith(
        f"The closest translation of {NAME} (en) is that differs from the other only here 全文"
    )
    assert 18 <= int(re.search(r"no counterpart was found for (\d+)% of the first", cut)[1]) <= 30
    assert whole.startswith("Parallel") and "gaps" not in whole


def test_passages_and_gaps_can_be_read_and_the_papers_plots_are_folded_away(page, site):
    page.open(site / "report.html")
    assert any(text.startswith(OPENING) for text in page.texts("blockquote"))
    assert any(CHINESE[:40] in text for text in page.texts(".gap blockquote"))
    assert page.find("blockquote[lang=ar]").value_of_css_property("direction") == "rtl"
    # The single lines that are quoted as gaps in the first pair are those that were cut.
    places = page.texts("h2:first-of-type ~ details:first-of-type .gap figcaption")
    lines = [int(found[1]) for place in places if (found := re.search(r"\(en\), line (\d+)", place))]
    assert len(lines) > 15 and sum(line % 4 == 0 for line in lines) >= 0.9 * len(lines)
    assert len(page.texts("details:not([open]) svg")) == 15


def test_the_page_is_readable_with_long_names(page, site):
    for width in WIDTHS:
        page.open(site / "report.html", width)
        page.assert_readable()
        assert page.texts("script") == []


def test_a_plot_opens_alone_with_lines_that_differ_without_colour_and_whole_names(page, site):
    page.open(site / "plots/dimension-02.svg")
    assert page.texts("parsererror") == []
    assert "".join(page.texts(".series text")) == "".join(page.texts(".series > title"))
    script = "return [...document.querySelectorAll('.series')].map(line => arguments[0].map(name => \
        getComputedStyle(line.querySelector('path'))[name]))"
    colours, dashes = zip(*page.run(script, ["color", "strokeDasharray"]), strict=True)
    assert (colours[0], colours[2]) == ("rgb(208, 33, 28)", "rgb(20, 131, 59)")
    assert len(set(dashes)) == 3


def test_the_demo_is_readable(page, crosslsa, tmp_path):
    crosslsa("demo", "-o", ".")
    for width in WIDTHS:
        page.open(tmp_path / "demo.html", width)
        page.assert_readable()
        assert page.is_on_screen("td")

"""Fixtures for the tests that need a browser or another program."""

import os
import subprocess
from functools import partial
from pathlib import Path

import pytest

pytest.register_assert_rewrite("browser")

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("CROSSLSA_BIN", ROOT / "target/release/crosslsa")).absolute()


def run_in(directory, *arguments):
    """Runs the program, and returns the rows that it prints, by column name."""
    command = [BINARY, *map(str, arguments), "--format", "tsv"]
    done = subprocess.run(command, cwd=directory, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    table = [line.split("\t") for line in done.stdout.split("\n") if line]
    return [dict(zip(table[0], row, strict=True)) for row in table[1:]]


@pytest.fixture
def crosslsa(tmp_path):
    """Runs the program in `tmp_path`."""
    return partial(run_in, tmp_path)


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser(request):
    from browser import Browser

    browser = Browser(request.param)
    yield browser
    browser.driver.quit()


@pytest.fixture
def page(browser):
    """The browser, once for each. The test fails if a page logs an error or opens a dialog."""
    browser.faults.clear()
    yield browser
    assert browser.faults == []

"""Fixtures for the tests that need a browser or another program."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("CROSSLSA_BIN", ROOT / "target/release/crosslsa")).absolute()


@pytest.fixture
def crosslsa(tmp_path):
    """Runs the program in `tmp_path`, and returns the rows that it prints, by column name."""

    def run(*arguments):
        command = [BINARY, *map(str, arguments), "--format", "tsv"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
        assert done.returncode == 0, done.stderr
        table = [line.split("\t") for line in done.stdout.split("\n") if line]
        return [dict(zip(table[0], row, strict=True)) for row in table[1:]]

    return run


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "the browser tests need `chromium` on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A browser tab. The test fails if a page logs an error, opens a dialog or loads anything but itself."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
    yield page
    page.close()
    assert faults == []

"""Chromium with a light theme and Firefox with a dark one, and what every page must do in both."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.common.by import By

WIDTHS = [360, 1400]

# The labels of each picture that leave its frame, or that touch another. A box is taller than its letters.
COLLISIONS = """return [...document.querySelectorAll('svg')].flatMap(svg => {
    const frame = svg.getBoundingClientRect();
    const labels = [...svg.querySelectorAll('text')];
    const boxes = labels.map(label => label.getBoundingClientRect());
    const touch = (a, b) => a !== b && a.left < b.right && b.left < a.right
        && Math.abs(a.bottom - b.bottom) < 0.7 * Math.min(a.height, b.height);
    const leaves = box => box.left < frame.left || box.right > frame.right || box.bottom > frame.bottom;
    return labels.filter((_, at) => leaves(boxes[at]) || boxes.some(other => touch(boxes[at], other)))
        .map(label => label.textContent);
})"""

# The texts and the lines of plots that lack the contrast that WCAG asks for, against what is behind them.
FAINT = """const luminance = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(value => value / 255)
    .map(value => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4)
    .reduce((sum, value, at) => sum + value * [0.2126, 0.7152, 0.0722][at], 0);
const behind = node => {
    if (node.tagName === 'svg') return getComputedStyle(node.querySelector('rect')).fill;
    const colour = getComputedStyle(node).backgroundColor;
    return colour === 'rgba(0, 0, 0, 0)' ? behind(node.parentElement) : colour;
};
const nodes = 'p, a, td, dd, small, figcaption, blockquote, summary, text, .series, .bar';
return [...document.querySelectorAll(nodes)].filter(node => {
    const style = getComputedStyle(node);
    const [a, b] = [node.tagName === 'text' ? style.fill : style.color, behind(node)].map(luminance);
    return (Math.max(a, b) + 0.05) / (Math.min(a, b) + 0.05) < (node.tagName === 'g' ? 3 : 4.5);
}).map(node => node.textContent)"""


def program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, f"the browser tests need `{names[0]}` on the PATH"
    return path


class Browser:
    def __init__(self, name):
        self.is_dark = name == "firefox"
        if name == "firefox":
            options = webdriver.FirefoxOptions()
            options.binary_location = program("firefox-esr", "firefox")
            options.set_preference("layout.css.prefers-color-scheme.content-override", 0)
            start, service = webdriver.Firefox, webdriver.FirefoxService(program("geckodriver"))
        else:
            options = webdriver.ChromeOptions()
            options.binary_location = program("chromium")
            options.add_argument("--disable-component-update")
            if hasattr(os, "geteuid") and os.geteuid() == 0:
                options.add_argument("--no-sandbox")
            start, service = webdriver.Chrome, webdriver.ChromeService(program("chromedriver"))
        options.add_argument("--headless")
        options.enable_bidi = True
        options.unhandled_prompt_behavior = "dismiss and notify"
        self.driver = start(options=options, service=service)
        self.faults = []
        self.driver.script.add_javascript_error_handler(self.faults.append)

    def open(self, path, width=1400):
        # A window cannot be as narrow as a phone, but its viewport can.
        viewport = {"width": width, "height": 800}
        self.driver.browsing_context.set_viewport(
            context=self.driver.current_window_handle, viewport=viewport
        )
        self.driver.get(path.as_uri())

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        """The text of each element, whether it is in view or not."""
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector
        )

    def is_on_screen(self, selector):
        """Whether each element can be read without scrolling sideways."""
        script = """const boxes = [...document.querySelectorAll(arguments[0])]
                .map(element => element.getBoundingClientRect());
            return boxes.length > 0 && boxes.every(box => box.left >= 0 && box.right <= innerWidth)"""
        return self.run(script, selector)

    def assert_readable(self):
        """Unfolded, it fits, follows the theme, has no label out of place, and names no other file."""
        self.run("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        assert self.run("return document.documentElement.scrollWidth <= innerWidth")
        is_white = self.run("return getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
        assert is_white != self.is_dark
        assert self.run(COLLISIONS) == []
        assert self.run(FAINT) == []
        assert self.texts("[src], link:not([href^='data:']), b") == []

"""A real Chromium for the whole run."""

import csv
import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 60_000


@pytest.fixture(scope="session")
def browser():
    """WHYTREE_CHROMIUM, or one on the PATH, or else Playwright's own. The headless shell is the lighter."""
    on_the_path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    executable = os.environ.get("WHYTREE_CHROMIUM") or on_the_path
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=executable) as chromium:
        yield chromium


@pytest.fixture
def page(browser):
    """It reaches this machine only: Neo4j Browser calls outside hosts for fonts and usage reports."""
    with browser.new_context(viewport={"width": 1280, "height": 900}, ignore_https_errors=True) as context:
        context.route(
            re.compile(r"^https?://(?!((\w+\.)?localhost|127\.0\.0\.1):)"), lambda route: route.abort()
        )
        expect.set_options(timeout=PATIENCE_MS)
        context.set_default_timeout(PATIENCE_MS)
        yield context.new_page()


@pytest.fixture
def visit(page, api_url):
    """Opens a view. At the end, the page must have logged no error of its own."""
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))

    def open_view(address, url=api_url):
        page.evaluate("document.querySelector('main')?.setAttribute('aria-busy', 'not begun')")
        page.goto(f"{url}/#/{address}")
        page.wait_for_selector("main[aria-busy=false]")
        return page.locator("main")

    open_view.errors = errors
    yield open_view
    assert errors == []


@pytest.fixture
def downloaded(page):
    """The rows of a table's CSV."""

    def download(name):
        with page.expect_download() as started:
            page.get_by_label(f"Download {name} as CSV").click()
        with started.value.path().open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    return download

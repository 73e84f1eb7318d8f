"""A real Chromium for the whole run."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def browser():
    """WHYTREE_CHROMIUM, or `chromium` on the PATH, or else the one from `playwright install chromium`."""
    executable = os.environ.get("WHYTREE_CHROMIUM") or shutil.which("chromium")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=executable) as chromium:
        yield chromium

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.data import unavailable

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PHONE = {"viewport": {"width": 360, "height": 560}, "has_touch": True, "is_mobile": True}
expect.set_options(timeout=60_000)


# Playwright runs an event loop, under which Django refuses to query; so it ends with each module.
@pytest.fixture(scope="module")
def driver():
    with sync_playwright() as playwright:
        program = os.environ.get("RELATUM_TEST_CHROMIUM") or shutil.which("chromium")
        program = program or playwright.chromium.executable_path
        if not Path(program).exists():
            unavailable("Chromium is not on PATH; install it, or set RELATUM_TEST_CHROMIUM")
        yield playwright.chromium, {"executable_path": program, "args": QUIET}


@pytest.fixture(scope="module")
def chromium(driver):
    browser_type, options = driver
    with browser_type.launch(**options) as browser:
        yield browser


@pytest.fixture
def visitor(chromium, site):
    """Opens a page in a browser of its own. Script errors and foreign requests fail the test."""
    contexts, faults = [], []

    def visit(url, *, phone=False, **options):
        context = chromium.new_context(**(PHONE if phone else {}), **options)
        contexts.append(context)
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
        page.on("request", lambda r: r.url.startswith(site.url) or faults.append(r.url))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []

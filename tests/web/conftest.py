"""A real browser: the Chromium on PATH, driven by Playwright."""

import os
import shutil

import pytest


# Not for the session: while Playwright runs, its event loop makes `asyncio.run` fail in other tests.
@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        reason = "Chromium is not on PATH (Debian: apt-get install chromium)"
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture
def new_page(browser):
    """Opens pages that share nothing, given the options of Playwright's `new_context`.

    `page.errors` collects console errors and uncaught exceptions, and `page.requests` the addresses asked for.
    The test fails if it leaves an error there.
    """
    pages = []

    def open_page(**options):
        page = browser.new_context(**{"reduced_motion": "reduce", "locale": "en-GB", **options}).new_page()
        page.errors, page.requests = [], []
        page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        page.on("request", lambda request: page.requests.append(request.url))
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert [error for page in pages for error in page.errors] == []


@pytest.fixture
def page(new_page):
    return new_page()

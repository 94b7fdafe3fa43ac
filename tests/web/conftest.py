"""Real browsers, found on PATH and driven by Playwright.

A test runs in Chromium, and with the mark `tests.web.browsers.also_in_firefox` in Firefox too. There Playwright sets
a page's size and language, but not its colour scheme, its motion or touch.
"""

import functools
import os
import shutil

import pytest

# The names of each browser's program, of which the first is also its Debian package, and its options.
_BROWSERS = {
    # The headless shell opens a page in a third of the time.
    "chromium": (
        ("chromium-headless-shell", "chromium", "chromium-browser"),
        {"args": ["--disable-gpu", "--disable-quic"]},
    ),
    # This channel is Mozilla's own build, spoken to by WebDriver BiDi.
    "firefox": (("firefox-esr", "firefox"), {"channel": "moz-firefox"}),
}


# Not for the session: while Playwright runs, its event loop makes `asyncio.run` fail in other tests.
@pytest.fixture(scope="module")
def launch_browser():
    from playwright.sync_api import sync_playwright

    @functools.cache
    def launch(name):
        programs, options = _BROWSERS[name]
        path = next(filter(None, map(shutil.which, programs)), None)
        if path is None:
            reason = f"{name} is not on PATH (Debian: apt-get install {programs[0]})"
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
        return playwright[name].launch(executable_path=path, **options)

    with sync_playwright() as playwright:
        yield launch


@pytest.fixture
def browser_name():
    return "chromium"


@pytest.fixture
def browser(launch_browser, browser_name):
    return launch_browser(browser_name)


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


@pytest.fixture
def sit(new_page):
    """Opens a seat's link. `page.messages` collects all that the table sends."""

    def open_link(link, pace=0, **options):
        page = new_page(**options)
        page.set_default_timeout(90_000)
        page.messages = []
        page.context.add_cookies([{"name": "bridge-pace", "value": str(pace), "url": link}])
        page.on("websocket", lambda line: line.on("framereceived", lambda text: page.messages.append(text)))
        page.goto(link)
        return page

    return open_link

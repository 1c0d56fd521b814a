import os
import shutil

import pytest

from support.tables import PATIENCE


def missing(what):
    reason = f"the browser tests need {what}"
    (pytest.fail if os.environ.get("RULESRUN_REQUIRE_BROWSER") else pytest.skip)(reason)


# Playwright keeps an event loop running in this thread, which must be gone before other modules' tests.
@pytest.fixture(scope="module")
def browser():
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing("Playwright: pip install playwright")
    path = shutil.which("chromium") or shutil.which("chromium-browser") or missing("`chromium` on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"], timeout=PATIENCE * 1000)
        yield browser
        browser.close()


def new_context(browser, **settings):
    context = browser.new_context(reduced_motion="reduce", **settings)
    context.set_default_timeout(PATIENCE * 1000)
    context.add_init_script("if (location.host) localStorage.pace ??= '0'")
    return context


@pytest.fixture(scope="module")
def context(browser):
    return new_context(browser, viewport={"width": 820, "height": 560})


@pytest.fixture
def visit(browser, context):
    """Opens a link in a new tab, or on a `device` of its own.

    The test fails if a page throws, or asks for anything but its own table.
    """
    complaints, devices = [], []

    def visit(link, device=None):
        if device:
            devices.append(new_context(browser, **device))
        page, own = (devices[-1] if device else context).new_page(), "/".join(link.split("/")[:3]) + "/"
        page.on("pageerror", complaints.append)
        page.on("console", lambda message: "Content Security" in message.text and complaints.append(message.text))
        page.on("request", lambda request: request.url.startswith(own) or complaints.append(request.url))
        page.goto(link)
        return page

    yield visit
    for each in (*context.pages, *devices):
        each.close()
    assert complaints == []

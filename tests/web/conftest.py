import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.support import Server

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def server(tmp_path):
    with Server("--workspace", tmp_path / "workspace") as server:
        yield server


@pytest.fixture
def page(browser, server):
    context, requests, errors = browser.new_context(viewport={"width": 1366, "height": 768}), [], []
    context.on("request", lambda request: requests.append(request.url))
    context.on("weberror", lambda error: errors.append(error.error))
    # This route blocks other addresses, and it also keeps Chromium's interception on from the start. If a test's own
    # `page.route` had to switch interception on, the page's next request could still reach the server.
    context.route(re.compile(f"^(?!{re.escape(server.url)}/)"), lambda route: route.abort())
    page = context.new_page()
    yield page
    assert page.locator("img").count() == 0
    context.close()
    assert errors == [] and all(request.removeprefix("blob:").startswith(server.url) for request in requests)

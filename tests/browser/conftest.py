import shutil
import threading
from contextlib import ExitStack, contextmanager
from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.tabs import ARGUMENTS, Tabs, faults_of
from worldatlas.site_builder.publish.server import PreviewServer

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def tabs():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("no Chromium is on the PATH")
    with sync_playwright() as playwright:
        yield Tabs(playwright.chromium.launch(executable_path=chromium, args=ARGUMENTS))


@contextmanager
def served(benchmark):
    with PreviewServer(benchmark, 0) as server:
        thread = threading.Thread(target=server.serve_forever, daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/site/"
        finally:
            server.shutdown()
            thread.join()


@pytest.fixture(scope="session")
def address_of():
    """Serves a benchmark's folder from then on, so its site lies under a sub-path."""
    with ExitStack() as servers:
        yield cache(lambda benchmark: servers.enter_context(served(benchmark)))


@pytest.fixture
def without_charts():
    """Makes `visit` leave out plotly, which takes longer to load than most tests take to run."""


@pytest.fixture
def visit(tabs, address_of, request):
    """Gives a page. On leaving, it fails for any console error, broken request, dialog, or request outside the site."""

    @contextmanager
    def page_of(benchmark, scheme="http", failing=False, **options):
        """With `failing`, the test makes loads fail."""
        base = address_of(benchmark) if scheme == "http" else f"{(benchmark / 'site').as_uri()}/"
        with tabs.borrow(base, **options) as page, faults_of(page, base, failing) as faults:
            if "without_charts" in request.fixturenames:
                page.route("**/plotly.min.js", lambda route: route.fulfill(body=""))
            yield page
        assert not faults

    return page_of


@pytest.fixture(params=["http", "file"])
def scheme(request):
    return request.param

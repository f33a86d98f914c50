import os
import shutil
import threading
from contextlib import ExitStack, contextmanager
from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.tabs import ARGUMENTS, Tabs, faults_of
from worldatlas.site_builder.publish.server import local_socket, preview_server

expect.set_options(timeout=20_000)
# The headless shell is Chromium without its windows and toolbars, and loads a page with a third less work.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="session")
def tabs():
    if not (chromium := next(filter(None, map(shutil.which, PROGRAMS)), None)):
        pytest.skip("no Chromium is on the PATH")
    with sync_playwright() as playwright:
        yield Tabs(playwright.chromium.launch(executable_path=chromium, args=ARGUMENTS))


@contextmanager
def served(benchmark, caching=False):
    """With `caching`, it lets the browser keep what it has loaded, as GitHub Pages does. A page has some 25 files."""
    server = preview_server(benchmark)
    if caching:
        server.config.headers = [("Cache-Control", "max-age=600")]
    with local_socket(0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/site/"
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="session")
def address_of():
    """Serves a benchmark's folder from then on, so its site lies under a sub-path. The site must not change."""
    with ExitStack() as servers:
        yield cache(lambda benchmark: servers.enter_context(served(benchmark, caching=True)))


@pytest.fixture(scope="session")
def chartless(tmp_path_factory):
    """Gives a copy of a benchmark's site whose plotly draws nothing. Routing the request would turn the caches off."""

    @cache
    def copy(benchmark):
        site = shutil.copytree(benchmark / "site", tmp_path_factory.mktemp("chartless") / "site", copy_function=os.link)
        (plotly := site / "assets/vendor/plotly.min.js").unlink()
        plotly.write_text("window.Plotly = { react: () => new Promise(() => {}), purge() {} };")
        return site.parent

    return copy


@pytest.fixture
def without_charts():
    """Makes `visit` leave out plotly, which takes longer to load than most tests take to run."""


@pytest.fixture
def visit(tabs, address_of, chartless, request):
    """Gives a page. On leaving, it fails for any console error, broken request, dialog, or request outside the site."""

    @contextmanager
    def page_of(benchmark, scheme="http", failing=False, **options):
        """With `failing`, the test makes loads fail."""
        if "without_charts" in request.fixturenames:
            benchmark = chartless(benchmark)
        base = address_of(benchmark) if scheme == "http" else f"{(benchmark / 'site').as_uri()}/"
        with tabs.borrow(base, **options) as page, faults_of(page, base, failing) as faults:
            yield page
        assert not faults

    return page_of


@pytest.fixture(params=["http", "file"])
def scheme(request):
    return request.param

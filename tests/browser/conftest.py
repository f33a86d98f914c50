import shutil
import threading
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from worldatlas.site_builder.publish.server import make_server

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("no Chromium is on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@contextmanager
def served(benchmark):
    """The benchmark's folder is the server's root, so the site lies under a sub-path."""
    with make_server(benchmark, 0) as server:
        thread = threading.Thread(target=server.serve_forever, daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/site/"
        finally:
            server.shutdown()
            thread.join()


@pytest.fixture
def visit(browser):
    """Gives a page. On leaving, it fails for any console error, broken request, dialog, or request outside the site."""

    @contextmanager
    def page_of(benchmark, scheme="http", failing=False, **options):
        """With `failing`, the test makes loads fail, and the console may say so."""
        faults = []

        def refuse_outside(route):
            faults.append(route.request.url)
            route.abort()

        with served(benchmark) as address:
            base = address if scheme == "http" else f"{(benchmark / 'site').as_uri()}/"
            context = browser.new_context(**{"viewport": {"width": 1440, "height": 900}, "base_url": base} | options)
            context.route(lambda url: urlsplit(url).scheme != "blob" and not url.startswith(base), refuse_outside)
            page = context.new_page()
            if not failing:
                page.on("console", lambda said: said.type == "error" and faults.append((page.url, said.text)))
            page.on("pageerror", lambda error: faults.append((page.url, error.message)))
            page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
            try:
                yield page
            finally:
                context.close()
        assert not faults

    return page_of


@pytest.fixture(params=["http", "file"])
def scheme(request):
    return request.param

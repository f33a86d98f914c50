"""Chromium tabs that tests take turns to use. A new one costs three times as much as loading a page in an old one."""

from contextlib import contextmanager
from unittest.mock import patch
from urllib.parse import urljoin

ARGUMENTS = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
    "--disable-quic",
    "--no-proxy-server",
    # Keeps every request on this machine. Playwright's routing could too, but it turns the browser's caches off.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_DESKTOP = {"width": 1440, "height": 900}


class Tabs:
    def __init__(self, browser):
        self._browser, self._free = browser, {}

    @contextmanager
    def borrow(self, base, viewport=_DESKTOP, color_scheme="light", reduced_motion="no-preference", **lasting):
        """A blank page whose `goto` starts from `base`. The `lasting` options cannot be changed in an open tab."""
        key = frozenset(lasting.items())
        page = self._free.pop(key, None) or self._browser.new_context(**lasting).new_page()
        page.set_viewport_size(viewport)
        page.emulate_media(color_scheme=color_scheme, reduced_motion=reduced_motion)
        goto = page.goto
        with patch.object(page, "goto", lambda address: goto(urljoin(base, address))):
            yield page
        _forget_the_visit(page)
        self._free[key] = page


def _forget_the_visit(page):
    page.unroute_all(behavior="ignoreErrors")
    if page.url != "about:blank":
        page.evaluate("localStorage.clear(), sessionStorage.clear()")
    page.goto("about:blank")
    page.mouse.move(0, 0)


@contextmanager
def faults_of(page, base, failing):
    """Collects errors, dialogs and requests outside `base`. With `failing`, the console may report failed loads."""
    faults = []
    listeners = {
        "request": lambda request: request.url.startswith((base, "blob:", "data:")) or faults.append(request.url),
        "pageerror": lambda error: faults.append((page.url, error.message)),
        "dialog": lambda dialog: (faults.append(dialog.message), dialog.dismiss()),
    }
    if not failing:
        listeners["console"] = lambda said: said.type == "error" and faults.append((page.url, said.text))
    for event, listener in listeners.items():
        page.on(event, listener)
    try:
        yield faults
        page.evaluate("0")  # events that are still on their way arrive before this answer
    finally:
        for event, listener in listeners.items():
            page.remove_listener(event, listener)

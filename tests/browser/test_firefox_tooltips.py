"""Tooltips in an ordinary Firefox. Playwright drives only its own build, so this uses Mozilla's Marionette."""

import shutil
import socket

import pytest

from tests.browser.leaderboards import mixed_site
from tests.folders import BACKGROUND

marionette = pytest.importorskip("marionette_driver.marionette")
Wait = pytest.importorskip("marionette_driver.wait").Wait
Keys = pytest.importorskip("marionette_driver.keys").Keys


@pytest.fixture
def firefox(tmp_path):
    if not (program := shutil.which("firefox-esr")):
        pytest.skip("firefox-esr is not on the PATH")
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    log = str(tmp_path / "firefox.log")
    browser = marionette.Marionette(bin=program, port=port, headless=True, workspace=str(tmp_path), gecko_log=log)
    try:
        browser.start_session()
        yield browser
    finally:
        browser.cleanup()


def test_tooltips_open_by_hover_and_keyboard_and_on_filtered_rows(once, firefox):
    def find(selector):
        return Wait(firefox, timeout=20).until(lambda _: firefox.find_elements("css selector", selector))[0]

    def cell(model):
        return find(f"#suite-0 tr[data-model={model}] td[data-metric={BACKGROUND}] > button")

    def expect_tips(*headings):
        """Every open tooltip, by its first line."""
        script = "return [...document.querySelectorAll('.wa-tip:popover-open b')].map((line) => line.textContent)"
        Wait(firefox, timeout=20).until(lambda _: firefox.execute_script(script) == list(headings))

    def hover(model):
        firefox.actions.sequence("pointer", "mouse").pointer_move(0, 0, origin=cell(model)).perform()

    def keyboard():
        return firefox.actions.sequence("key", "keyboard")

    page = (mixed_site(once) / "site/en/leaderboard.html").as_uri()
    firefox.set_window_rect(width=1360, height=760)
    firefox.navigate(f"{page}?default.tag=style&default.value=a#suite-0")
    assert "Only 2 of 3 cases" in find(".wa-filtered strong").text
    hover("whole")
    expect_tips("whole · Background Consistency")
    assert find(".wa-tip:popover-open .katex").is_displayed()
    hover("differs")
    expect_tips("differs · Background Consistency")
    keyboard().send_keys(Keys.ESCAPE).perform()
    expect_tips()
    cell("author").click()
    expect_tips("author · Background Consistency")
    keyboard().send_keys(Keys.ESCAPE).perform()
    expect_tips()
    keyboard().key_down(Keys.SHIFT).send_keys(Keys.TAB).key_up(Keys.SHIFT).perform()
    expect_tips("author · Style Consistency")

"""Tooltips and playback in an ordinary Firefox. Playwright drives only its own build, so this uses Marionette."""

import shutil
import socket

import pytest

from tests.browser.leaderboards import mixed_site
from tests.folders import BACKGROUND, COLOUR

marionette = pytest.importorskip("marionette_driver.marionette")
Wait = pytest.importorskip("marionette_driver.wait").Wait
Keys = pytest.importorskip("marionette_driver.keys").Keys

VIDEOS = "[...document.querySelector('.wa-pair').querySelectorAll('video')]"
SEEK = """const slider = document.querySelector(".wa-player input");
slider.value = arguments[0];
slider.dispatchEvent(new Event("input"));"""


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr")):
        pytest.skip("firefox-esr is not on the PATH")
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    folder = tmp_path_factory.mktemp("firefox")
    log = str(folder / "firefox.log")
    browser = marionette.Marionette(bin=program, port=port, headless=True, workspace=str(folder), gecko_log=log)
    try:
        browser.start_session()
        yield browser
    finally:
        browser.cleanup()


def test_tooltips_open_by_hover_and_keyboard_and_on_filtered_rows(once, firefox):
    def find(selector):
        return Wait(firefox, timeout=20).until(lambda _: firefox.find_elements("css selector", selector))[0]

    def cell(model):
        return find(f"[data-view=b0] tr[data-model={model}] td[data-metric={BACKGROUND}] > button")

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
    firefox.navigate(f"{page}?default.tag=style&default.value=a#table-default")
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


def test_a_reload_and_the_language_switch_keep_the_place_on_file(once, firefox):
    top = "document.querySelectorAll('article h2')[2].getBoundingClientRect().top"
    firefox.navigate((mixed_site(once) / "site/en/manual/benchmark.html").as_uri())
    firefox.execute_script(f"scrollBy(0, {top} - 100)")
    for leave in (
        firefox.refresh,
        lambda: firefox.find_element("css selector", ".wa-language").click(),
        firefox.go_back,
    ):
        leave()
        Wait(firefox, timeout=20).until(lambda _: abs(firefox.execute_script(f"return {top}") - 100) < 2)
    assert "/en/" in firefox.get_url()


def test_a_pair_seeks_and_plays_in_step_on_a_first_visit(small, address_of, firefox):
    def until_each(condition):
        script = f"return {VIDEOS}.filter((video) => {condition}).length"
        Wait(firefox, timeout=30).until(lambda _: firefox.execute_script(script) == 2, message=condition)

    firefox.navigate(f"{address_of(small)}en/metrics/{COLOUR}.html")
    if not firefox.execute_script(f"return {VIDEOS}[0].canPlayType('video/mp4; codecs=avc1.64001e')"):
        pytest.skip("this Firefox has no H.264 decoder; Debian's takes it from libavcodec")
    for share in (0.75, 0.25):
        firefox.execute_script(SEEK, [share])
        until_each(f"!video.seeking && Math.abs(video.currentTime / video.duration - {share}) < 0.02")
    firefox.find_element("css selector", ".wa-player button").click()
    until_each("!video.paused && video.currentTime / video.duration > 0.4")
    assert not firefox.find_element("css selector", ".wa-player [role=alert]").is_displayed()

"""Playback and seeking in an ordinary Firefox, on a first visit to a served site."""

import pytest

from tests.browser.conftest import served
from tests.browser.test_firefox_tooltips import Wait, firefox  # noqa: F401
from tests.folders import COLOUR

VIDEOS = "[...document.querySelector('.wa-pair').querySelectorAll('video')]"
SEEK = """const slider = document.querySelector(".wa-player input");
slider.value = arguments[0];
slider.dispatchEvent(new Event("input"));"""


def test_a_pair_seeks_and_plays_in_step(small, firefox):  # noqa: F811

    def until_each(condition):
        script = f"return {VIDEOS}.filter((video) => {condition}).length"
        Wait(firefox, timeout=30).until(lambda _: firefox.execute_script(script) == 2, message=condition)

    with served(small) as address:
        firefox.navigate(f"{address}en/metrics/{COLOUR}.html")
        if not firefox.execute_script(f"return {VIDEOS}[0].canPlayType('video/mp4; codecs=avc1.64001e')"):
            pytest.skip("this Firefox has no H.264 decoder; Debian's takes it from libavcodec")
        for share in (0.75, 0.25):
            firefox.execute_script(SEEK, [share])
            until_each(f"!video.seeking && Math.abs(video.currentTime / video.duration - {share}) < 0.02")
        firefox.find_element("css selector", ".wa-player button").click()
        until_each("!video.paused && video.currentTime / video.duration > 0.4")
        assert not firefox.find_element("css selector", ".wa-player [role=alert]").is_displayed()

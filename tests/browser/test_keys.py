"""The timelines of keys, under a playing video."""

import pytest
from playwright.sync_api import expect

from tests import clips, player
from tests.browser.accessibility import serious_violations
from tests.command import run
from tests.folders import HISTOGRAMS_ONLY, configure, write_table

VIDEO = "explore.html#suite=default&model=deaf&metric=action_accuracy&case=walk"
PLAYHEAD = "(line) => line.transform.baseVal[0].matrix.e"


def build_played(root):
    """One model follows the keys late. The other keeps walking, whatever is pressed."""
    write_table(root / "cases.csv", [{"sample_id": "walk", "actions": "walk.txt"}])
    (root / "walk.txt").write_text("\n".join(player.LABELS))
    clips.save(root / "outputs/late/walk.mp4", player.play(delay=0.2))
    clips.save(root / "outputs/deaf/walk.mp4", player.play(["forward"] * 25 + ["idle"] * 19))
    configure(root, metrics=HISTOGRAMS_ONLY)
    run("build", root)


@pytest.fixture(scope="session")
def played(once):
    return once("played", build_played)


def bars(figure, kind):
    return figure.locator(f"rect[data-kind={kind}] title").all_text_contents()


def test_asked_and_seen_are_drawn_under_the_video_and_follow_it(played, visit):
    with visit(played, reduced_motion="reduce") as page:
        page.goto(f"en/{VIDEO}")
        figure, video = page.locator(".wa-keys"), page.locator(".wa-stage video")
        expect(figure.locator("rect").first).to_be_visible()
        assert bars(figure, "asked")[:2] == [
            "Requested: Forward, from 0.00 to 1.67 s",
            "Requested: Right, from 2.17 to 3.00 s",
        ]
        assert bars(figure, "seen") == ["Observed: Forward, from 0.00 to 2.08 s"]
        assert figure.bounding_box()["y"] > video.bounding_box()["y"]
        expect(page.locator(".wa-why")).to_contain_text("is asked for and not seen for 0.833 s in all")

        figure.locator("rect[data-kind=asked]").nth(1).click()
        page.wait_for_function("document.querySelector('.wa-stage video').currentTime > 2")
        assert video.evaluate("(video) => video.currentTime") == pytest.approx(2.58, abs=0.05)
        expect(figure.locator(".wa-playhead")).not_to_have_attribute("transform", "translate(0)")
        paused_at = figure.locator(".wa-playhead").evaluate(PLAYHEAD)
        video.evaluate("(video) => { video.muted = true; return video.play() }")
        page.wait_for_function(f"({PLAYHEAD})(document.querySelector('.wa-playhead')) > {paused_at + 5}")
        assert serious_violations(page) == []


@pytest.mark.parametrize(("metric", "language"), [("action_accuracy", "en"), ("action_latency", "zh")])
def test_an_example_pair_shows_the_keys_of_both_videos(played, visit, metric, language):
    with visit(played, reduced_motion="reduce") as page:
        page.goto(f"{language}/metrics/{metric}.html")
        figure = page.locator(".wa-card .wa-keys")
        expect(figure.locator(".wa-key")).to_have_count(3)
        expect(figure.locator("rect.wa-series-0")).to_have_count(4)
        expect(figure.locator("rect.wa-series-1")).to_have_count(1)

from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.browser.leaderboards import LONG_NAME, SIBLING_NAME, mixed_site, planted_scores, rich_site
from tests.folders import BACKGROUND, published_rows


def chart(page, kind):
    holder = page.locator(f"[data-view=b0] [data-chart={kind}]")
    holder.locator(".wa-plot").scroll_into_view_if_needed()
    expect(holder.locator(".point").first).to_be_attached()
    return holder


def traces(holder):
    return holder.locator(".wa-plot").evaluate("(plot) => plot.data")


def test_the_chart_loads_in_view_and_says_what_the_table_says(once, visit):
    root = mixed_site(once)
    rows = published_rows(root / "site")
    with visit(root, "file", viewport={"width": 1440, "height": 500}) as page:
        page.goto(f"en/leaderboard.html?default.compare={BACKGROUND}")
        assert page.evaluate("typeof Plotly") == "undefined"
        (trace,) = traces(holder := chart(page, "compare"))
        order = ["partial", "whole", "differs", "idle", "author", "old"]
        assert trace["x"] == [rows[model]["cells"][BACKGROUND]["value"] for model in order]
        # JavaScript rounds 50.125 up, and Python, which wrote the table, does not.
        assert trace["hovertext"][4] == "author (Self-reported): 50.12"
        expect(holder.locator(".annotation", has_text="50.12")).to_have_count(1)
        assert [symbol == "circle" for symbol in trace["marker"]["symbol"]] == [False, True, True, True, False, False]

        page.select_option("[data-filter]", label="Style: b (1)")
        expect(holder.locator(".gtitle")).to_contain_text("Only 1 of 3 cases")
        assert traces(holder)[0]["x"] == pytest.approx([90, 60, 50.125, 20])
        page.select_option("[data-filter]", label="Style: a (2)")
        expect(holder.locator(".annotation", has_text="Printing")).to_contain_text("(Unranked)")
        page.select_option("[data-filter]", label="Style: b (1)")
        page.fill("[data-state=model]", "partial")
        expect(holder).to_contain_text("None of the rows shown has a figure")
        page.fill("[data-state=model]", "whole")
        expect(holder.locator(".point")).to_have_count(1)
        page.click(".wa-language")
        page.wait_for_url("**/zh/leaderboard.html?*model=whole")
        expect(chart(page, "compare").locator(".annotation").first).to_have_text("完整")


def test_on_a_phone_long_names_stay_whole_and_leave_the_chart_its_room_and_a_finger_scrolls(once, visit):
    with visit(mixed_site(once), viewport={"width": 375, "height": 700}, has_touch=True, is_mobile=True) as page:
        page.goto("en/leaderboard.html")
        holder = chart(page, "compare")
        area = holder.locator(".nsewdrag").bounding_box()
        assert area["width"] > 220
        labels = holder.locator(".annotation", has_text=LONG_NAME[:20])
        assert [text.removesuffix(" (Partial)") for text in labels.all_text_contents()] == [LONG_NAME, SIBLING_NAME]
        assert all(label.bounding_box()["width"] < area["width"] + 20 for label in labels.all())
        before, devtools = page.evaluate("scrollY"), page.context.new_cdp_session(page)
        x, y = area["x"] + 100, min(area["y"] + 60, 650)
        for kind, step in [("touchStart", 0), *(("touchMove", step) for step in range(1, 6))]:
            devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y + 8 * step}]})
        page.wait_for_function(f"scrollY < {before}")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_consistency_against_motion_and_scores_against_time(once, visit):
    with visit(rich_site(once)) as page:
        page.goto("en/leaderboard.html")
        (trace,) = traces(holder := chart(page, "motion"))
        qualities = [planted_scores(level)[0] for level in (0.99, 1)]
        assert (trace["x"][::4], trace["y"][::4]) == (pytest.approx([7.425, 0]), pytest.approx(qualities))
        expect(holder.locator(".annotation")).to_have_count(5)
        # The frozen row has the best Quality, and must not pass for the winner.
        expect(holder.locator(".annotation").last).to_have_text("frozen (Unranked)")
        assert trace["marker"]["symbol"] == ["circle"] * 4 + ["x-thin-open"]

        holder = chart(page, "time")
        band, line = (trace for trace in traces(holder) if trace["legendgroup"] == "2")
        assert (line["name"], line["x"]) == ("decaying", [1, 3, 5, 7, 9, 11])
        assert line["y"] == pytest.approx([89.5 - 12 * window for window in range(6)])
        assert band["y"][-1] < line["y"][0] < band["y"][0]
        holder.locator("select").select_option("memory")
        expect(holder.locator(".xtitle")).to_have_text("Seconds away before returning")
        assert traces(holder)[0]["x"] == [2.5, 9] and traces(holder)[0]["y"] == pytest.approx([87.5, 43.75])


def test_a_chart_downloads_as_svg_for_paper_without_its_hidden_lines(once, visit):
    with visit(rich_site(once), "file", color_scheme="dark") as page:
        page.goto("en/leaderboard.html?default.compare=angle")
        holder = chart(page, "compare")
        with page.expect_download() as download:
            holder.locator("[data-download]").click()
        assert download.value.suggested_filename == "default-compare-angle.svg"
        picture = ElementTree.parse(download.value.path()).getroot()
        holder = chart(page, "time")
        holder.locator(".traces", has_text="decaying").locator(".legendtoggle").click()
        page.wait_for_url("**time.hidden=decaying")
        with page.expect_download() as download:
            holder.locator("[data-download]").click()
        lines = set(ElementTree.parse(download.value.path()).getroot().itertext())
    assert "steady" in lines and "decaying" not in lines
    assert {"steady", "12.50", "Angle (degrees) ↓"} <= set(picture.itertext())
    assert "rgb(255, 255, 255)" in picture[0].get("style")


def test_a_chart_that_fails_to_load_says_so_and_can_be_tried_again(once, visit):
    with visit(mixed_site(once), viewport={"width": 700, "height": 400}) as page:
        page.route("**/b0-charts.js", lambda route: route.fulfill(body=""))
        page.goto("en/leaderboard.html")
        (holder := page.locator("[data-view=b0] [data-chart=compare]")).scroll_into_view_if_needed()
        expect(holder).to_contain_text("could not be loaded")
        page.unroute("**/b0-charts.js")
        holder.get_by_text("Try again").click()
        expect(holder.locator(".point")).to_have_count(6)

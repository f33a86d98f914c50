import csv
import re
import shlex
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.leaderboards import LONG_NAME, cell, expect_rows, mixed_site, planted_scores, rich_site
from tests.command import run
from tests.folders import BACKGROUND, STYLE, read_json, signature

pytestmark = pytest.mark.usefixtures("without_charts")


@pytest.fixture
def mixed(once):
    return mixed_site(once)


@pytest.fixture
def rich(once):
    return rich_site(once)


def test_tooltips_open_by_hover_keyboard_and_touch(mixed, visit, scheme):
    with visit(mixed, scheme, has_touch=True) as page:
        page.goto("en/leaderboard.html")
        tip = page.locator(".wa-tip:popover-open")
        cell(page, "whole").hover()
        expect(tip).to_contain_text("whole · Background Consistency")
        expect(tip).to_contain_text("3 of 3 cases have a score that can be recomputed")
        expect(tip.locator(".katex")).to_be_visible()
        expect(tip).to_contain_text(signature(mixed, BACKGROUND))
        page.mouse.move(0, 0)
        expect(tip).to_have_count(0)
        cell(page, "old", "overall").focus()
        page.keyboard.press("ArrowDown")  # focus shows as the keyboard's only after a key
        cell(page, "old", BACKGROUND).focus()
        expect(tip).to_contain_text("published summary without matching per-video evidence")
        expect(tip).to_contain_text("Source: Table 3. Date: 2026-01-02.")
        page.keyboard.press("Escape")
        expect(tip).to_have_count(0)
        cell(page, "partial").tap()
        expect(tip).to_contain_text("1 cut off")
        expect(tip).to_contain_text("from 66.00 to 99.33")
        expect(tip).to_be_in_viewport(ratio=1)


def test_a_tooltip_leaves_its_column_and_its_row_free(mixed, visit):
    with visit(mixed) as page:
        page.goto("en/leaderboard.html")
        tip = page.locator(".wa-tip:popover-open")
        for model in ("whole", "differs", "author"):
            box = cell(page, model, STYLE).bounding_box()
            page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=4)
            expect(tip).to_contain_text(f"{model} · Style")
            covered = tip.bounding_box()
            for start, length in (("x", "width"), ("y", "height")):
                is_after = covered[start] >= box[start] + box[length] - 1
                assert is_after or covered[start] + covered[length] <= box[start] + 1
        link = tip.locator("a").first.bounding_box()
        page.mouse.move(link["x"] + 5, link["y"] + 5, steps=4)
        page.wait_for_timeout(400)
        expect(tip).to_contain_text("author · Style")


def test_the_table_is_complete_without_javascript(mixed, rich, visit):
    with visit(mixed, java_script_enabled=False) as page:
        page.goto("zh/leaderboard.html")
        shown = {"whole": "90.00✓", "differs": "70.00≠", "partial": "99.00◐", "old": "8.00†", "author": "50.12◇"}
        for model, text in shown.items():
            expect(cell(page, model)).to_contain_text(text)
        cell(page, "differs").click()
        expect(page.locator(".wa-tip:popover-open")).to_contain_text("75")
    with visit(rich, java_script_enabled=False) as page:
        page.goto("en/leaderboard.html")
        expect(cell(page, "steady", "angle")).to_be_visible()


def test_sorting_and_filters_are_kept_in_the_url(mixed, visit):
    with visit(mixed, "file") as page:
        page.goto("en/leaderboard.html")
        expect_rows(page, "whole differs author idle partial old")
        page.click(f"th[data-sort={BACKGROUND}] button")
        expect_rows(page, "partial whole differs idle author old")
        page.check("[data-state=rescored]")
        expect_rows(page, "partial whole differs idle old")
        page.check("[data-state=verified]")
        expect_rows(page, "whole differs idle")
        page.select_option("[data-filter]", label="Style: a (2)")
        expect_rows(page, "partial differs whole idle")
        page.reload()
        expect_rows(page, "partial differs whole idle")
        expect(cell(page, "differs")).to_contain_text("95.00")
        page.fill("[data-state=model]", "SECOND edition")
        expect_rows(page, "idle")
        for words, found in {"14b long": "partial idle", " labs whole ": "whole", "完整": "whole"}.items():
            page.fill("[data-state=model]", words)
            expect_rows(page, found)


def test_back_after_a_jump_and_a_sort_shows_what_the_address_says(mixed, visit):
    with visit(mixed) as page:
        page.goto("en/leaderboard.html")
        page.locator(".wa-jump a").first.click()
        page.click(f"th[data-sort={BACKGROUND}] button")
        page.check("[data-state=rescored]")
        expect_rows(page, "partial whole differs idle old")
        page.go_back()
        expect_rows(page, "whole differs author idle partial old")
        assert not urlsplit(page.url).query and not page.is_checked("[data-state=rescored]")
        page.go_forward()
        expect_rows(page, "partial whole differs idle old")


def test_a_filter_gives_its_count_its_links_and_its_export_command(mixed, visit):
    with visit(mixed) as page:
        page.goto("zh/leaderboard.html")
        assert page.eval_on_selector_all("optgroup", "(all) => all.map((one) => one.label)") == ["画风", "天气"]
        page.goto("en/leaderboard.html")
        page.select_option("[data-filter]", label="天气: it's dry (1)")
        notice = page.locator("[data-view=b0] .wa-filtered")
        expect(notice).to_contain_text("Only 1 of 3 cases, where 天气 is it's dry.")
        expect(notice).to_contain_text(
            "a filter leaves them out. These rows have no other figures, and are hidden: old."
        )
        command = shlex.split(notice.locator("code").inner_text())
        assert command == ["worldatlas", "export", "SITE", "--suite", "default", "--filter", "天气=it's dry"]
        link = parse_qs(urlsplit(page.get_attribute("tr[data-model=whole] .wa-go a", "href")).fragment)
        assert (link["tag"], link["value"]) == (["天气"], ["it's dry"])
        partial = page.locator("tr[data-model=partial]").inner_text()
        assert "outside this filter" in partial and "incomplete" not in partial
    first = next(csv.DictReader(run("export", mixed / "site", *command[3:]).out.splitlines()))
    assert (first["model"], float(first["overall"])) == ("differs", 95)


def test_the_notes_on_a_table_explain_what_it_shows_and_nothing_else(rich, visit):
    with visit(rich) as page:
        page.goto("en/leaderboard.html?default.columns=geometry")
        board = page.locator("[data-view=b0]")
        legend, arrows = board.locator(".wa-key-line > :visible"), board.locator(".wa-arrows")
        expect(legend).to_have_text([re.compile("Verified"), re.compile("Missing")])
        expect(arrows).to_be_hidden()
        board.get_by_role("button", name="All metrics").click()
        expect(legend.filter(has_text="Historical")).to_have_count(1)
        expect(arrows).to_be_visible()
        page.fill("[data-state=model]", "steady")
        expect(legend.filter(has_text="Historical")).to_have_count(0)
        board.locator("[data-filter]").select_option(index=1)
        expect(board.locator(".wa-filtered")).to_contain_text("chance could explain every gap on these cases (3 in")


def test_the_raters_tables_follow_the_filter_and_the_search(mixed, visit):
    with visit(mixed) as page:
        page.goto("en/leaderboard.html")
        raters = page.locator("[data-view=b0] .wa-raters")
        expect(raters.locator("[data-rated=whole]")).to_contain_text("3.50")
        page.select_option("[data-filter]", label="Style: b (1)")
        expect(raters.locator("[data-rated=whole]")).to_contain_text("2.00")
        page.fill("[data-state=model]", "differs")
        expect(raters.locator("tbody th:visible")).to_have_text(["differs"])
        page.select_option("[data-filter]", label="天气: it's dry (1)")
        expect(raters).to_have_text("No rater judged any of these cases.")
        page.select_option("[data-filter]", "")
        expect(raters.locator("[data-rated=differs]")).to_contain_text("2.50")


def test_models_tags_and_questions_have_chinese_titles_wherever_they_show(mixed, visit):
    with visit(mixed) as page:
        page.goto("zh/leaderboard.html")
        page.select_option("[data-filter]", label="画风：写实（2）")
        expect(page.locator(".wa-filtered strong")).to_contain_text("画风为“写实”")
        expect(page.locator(".wa-raters").first).to_contain_text(re.compile("观感.*完整", re.S))
        page.get_by_role("link", name="完整").click()
        expect(page.locator("#explorer h2")).to_have_text("完整")
        page.get_by_role("link", name="画风：写实").click()
        expect(page.locator("#explorer h2")).to_have_text("完整 · 总分 · 画风：写实")
    pages = {
        name: (mixed / f"site/{name}.html").read_text()
        for name in ("zh/index", "zh/metrics/validity", "en/leaderboard")
    }
    assert (
        "完整" in pages["zh/index"]
        and "观感" in pages["zh/metrics/validity"]
        and "Good looks" in pages["en/leaderboard"]
    )


def test_links_name_their_table_and_one_that_names_none_says_so(mixed, visit):
    with visit(mixed, viewport={"width": 1440, "height": 500}) as page:
        page.goto("en/index.html")
        page.get_by_text("Open the full table").last.click()
        expect(page).to_have_url(re.compile("#table-paper$"))
        expect(page.locator("[data-name=paper] h2")).to_be_in_viewport()
        assert page.get_attribute(".wa-jump a:last-child", "href") == "#table-paper"
        expect(page.locator(".wa-lost-link")).to_have_count(0)
        page.goto("en/leaderboard.html?model=o#suite-1")
        expect(page.locator(".wa-lost-link")).to_contain_text("This link names no table")


def test_a_sort_by_a_hidden_column_is_explained(rich, visit):
    with visit(rich) as page:
        page.goto("en/leaderboard.html?default.sort=angle")
        notice = page.locator("[data-view=b0] .wa-sorted")
        expect(notice).to_contain_text("Rows are sorted by Angle")
        notice.get_by_role("button").click()
        expect(cell(page, "steady", "angle")).to_be_visible()
        expect(notice).to_be_empty()


def test_on_a_phone_the_notes_can_be_read_and_a_tapped_tooltip_leaves_with_its_cell(rich, visit):
    with visit(rich, viewport={"width": 375, "height": 700}, has_touch=True) as page:
        page.goto("en/leaderboard.html")
        box, tip = page.locator(".wa-scroll").first, page.locator(".wa-tip:popover-open")
        cell(page, "steady", "overall").tap()
        expect(tip).to_have_count(1)
        assert "gradient" in box.evaluate("(box) => getComputedStyle(box).maskImage")
        box.evaluate("(box) => box.scrollTo(9999, 0)")
        expect(tip).to_have_count(0)
        name, notes = (box.locator(f"[data-model=lazy] .wa-{kind}").bounding_box() for kind in ("name", "notes"))
        assert name["x"] + name["width"] <= notes["x"] + 1 and notes["x"] + notes["width"] <= 375
        assert notes["width"] > 180
        box.evaluate("(box) => box.scrollTo(0, 0)")
        cell(page, "steady", "overall").tap()
        expect(tip).to_have_count(1)
        page.evaluate("scrollBy(0, 900)")
        expect(tip).to_have_count(0)


def test_a_part_opens_its_own_view_with_the_figure_of_its_cell(rich, visit):
    with visit(rich) as page:
        page.goto("en/leaderboard.html")
        cell(page, "seeded", "part-quality").click()
        shown = cell(page, "seeded", "part-quality").inner_text()[:5]
        page.click(".wa-tip:popover-open .wa-go a")
        expect(page.locator("#explorer h2")).to_have_text("seeded · Quality")
        expect(page.locator(".wa-figures dd").first).to_have_text(shown)
        cases = [float(text) for text in page.locator(".wa-cases td:last-child").all_inner_texts()]
        assert len(cases) == 6 and sum(cases) / 6 == pytest.approx(float(shown), abs=0.011)
        (_, _, part), background, drift = (
            [text.strip() for text in row.locator("td").all_inner_texts()]
            for row in page.locator(".wa-breakdown tbody tr").all()
        )
        assert (background[1], drift[1]) == ("4", "8") and "from 88 to 100" in background[0]
        expect(page.locator(".wa-breakdown")).to_contain_text("onto 30 to 100")
        counted = [30 + 70 * max(0, float(background[2]) - 88) / 12, 30 + 0.7 * float(drift[2])]
        assert float(part) == pytest.approx(counted[0] ** (4 / 12) * counted[1] ** (8 / 12), abs=0.02)
        page.get_by_role("link", name="Head to head").click()
        expect(page.locator("#explorer h2")).to_contain_text("Overall:")
        expect(page.locator("#explorer .wa-notice")).to_have_count(0)


def test_a_filter_that_fails_to_load_is_taken_off_and_can_be_tried_again(mixed, visit):
    with visit(mixed) as page:
        page.route("**/b0-slice0-en.js", lambda route: route.fulfill(body=""), times=1)
        page.goto("en/leaderboard.html")
        page.select_option("[data-filter]", label="Style: a (2)")
        expect(page.locator(".wa-notice")).to_contain_text("could not be loaded, so the table shows all cases")
        assert page.input_value("[data-filter]") == "" and not urlsplit(page.url).query
        page.click(f"th[data-sort={BACKGROUND}] button")
        expect_rows(page, "partial whole differs idle author old")
        page.click(".wa-notice button")
        expect_rows(page, "partial differs whole idle author")
        page.goto("en/leaderboard.html?default.tag=style&default.value=gone")
        expect(page.locator(".wa-notice")).to_contain_text("no such filter")


def test_ranks_intervals_and_sources_are_explained(mixed, visit):
    with visit(mixed) as page:
        page.goto("en/leaderboard.html")
        assert page.inner_text("tr[data-model=differs] .wa-rank button").split() == ["2", "Rank", "1–4"]
        expect(page.locator("th[data-sort=overall]")).to_contain_text("95% interval")
        expect(page.locator("[data-view=b0] .wa-caption")).to_contain_text("where else a row could rank")
        expect(page.locator("[data-view=b0] .wa-caption")).to_contain_text("No row is clearly ahead of another")
        expect(page.locator("[data-view=b1] .wa-key-line")).to_contain_text("Historical: a published summary")
        expect(page.locator("[data-view=b0] .wa-rule")).to_contain_text("mean of the metrics that this benchmark chose")
        expect(page.locator("tr[data-model=idle] .wa-name")).to_contain_text(LONG_NAME)
        expect(page.locator("tr[data-model=idle] .wa-name small")).to_contain_text("much shorter clips")
        expect(page.locator("tr[data-model=idle] .wa-name small")).to_contain_text("nothing moves (1 of 3 videos)")
        cell(page, "old", "overall").click()
        for source in ("Table 3", "https://example.org/paper"):
            expect(page.locator(".wa-tip:popover-open")).to_contain_text(f"Source: {source}.")
        assert page.locator("[data-view=b1] th[data-sort]").evaluate_all(
            "(all) => all.map((th) => th.dataset.sort)"
        ) == [
            "model",
            STYLE,
            BACKGROUND,
        ]


def test_a_low_overall_never_stands_beside_high_parts_without_its_reason(rich, visit):
    with visit(rich) as page:
        page.goto("en/leaderboard.html")
        overall, quality, lost = (
            float(cell(page, "lazy", key).inner_text()[:5]) for key in ("overall", "part-quality", "points-lost")
        )
        assert overall < 20 and (quality, overall + lost) == pytest.approx(planted_scores(0.99), abs=0.011)
        row = page.locator("[data-view=b0] tr[data-model=lazy]")
        expect(row.locator(".wa-notes")).to_have_text(f"Lost {lost:.2f} points: too little motion (6 of 6 videos).")
        expect(row.locator(".wa-name small")).to_have_text("too little motion")
        expect(page.locator("[data-view=b0] tr[data-model=seeded] .wa-notes")).to_contain_text("varies by 1.27")
        expect(page.locator("[data-view=b0] tr[data-model=frozen] .wa-best")).to_have_count(0)
        expect(page.locator("[data-view=b0] .wa-caption")).not_to_contain_text("No row is clearly ahead")


def test_dimensions_come_first_and_their_metrics_on_demand(rich, visit):
    with visit(rich) as page:
        page.goto("en/leaderboard.html")
        expect(cell(page, "steady", "part-geometry")).to_be_visible()
        expect(cell(page, "steady", "angle")).to_be_hidden()
        expect(cell(page, "printed", "decibels")).to_be_visible()  # or that row would look empty
        page.click("[data-view=b0] [data-show=control]")
        page.reload()
        expect(cell(page, "steady", "angle")).to_be_visible()
        expect(cell(page, "steady")).to_be_hidden()
        page.click("[data-view=b0] [data-show=all]")
        expect(cell(page, "steady")).to_be_visible()


def test_a_metric_is_shown_in_its_unit_and_sorts_best_first(rich, visit):
    with visit(rich) as page:
        page.goto("en/leaderboard.html?default.columns=all")
        assert page.inner_text("th[data-sort=decibels]").split()[:3] == ["Decibels", "↑", "dB"]
        assert page.inner_text("th[data-sort=angle]").split()[:3] == ["Angle", "↓", "degrees"]
        expect(cell(page, "steady", "decibels")).to_contain_text("17.50")
        expect(cell(page, "steady", "angle")).to_contain_text("12.50")
        expect(page.locator("[data-view=b0] tr[data-model=lazy] [data-metric=angle]")).to_have_class("wa-best")
        expect(cell(page, "printed", "decibels")).to_contain_text("score of 100")
        for metric in ("angle", "decibels"):
            page.click(f"th[data-sort={metric}] button")
            expect_rows(page, "frozen lazy decaying steady seeded printed")


def test_each_version_is_a_table_that_can_be_cited(rich, visit):
    tables = read_json(rich / "site/data/leaderboard.json")["suites"]
    with visit(rich) as page:
        page.goto("en/leaderboard.html#table-default%40v1")
        for number, name, version, cases in [(0, "default", "v2", 6), (1, "default@v1", "v1", 4)]:
            section = page.locator(f"[data-view=b{number}]")
            expect(section.locator("h2")).to_contain_text(f"version {version}")
            expect(section.locator(".wa-cite")).to_contain_text(f"default@{version}. Cases: {cases}.")
            expect(section.locator(".wa-cite code")).to_have_text(tables[name]["cases_digest"])
            assert f"version={version}" in section.locator(".wa-go a").first.get_attribute("href")
        expect(page.locator("[data-view=b1] h2")).to_be_in_viewport()
        page.select_option("[data-view=b1] [data-filter]", label="Style: b (2)")
        expect(page.locator("[data-view=b1] .wa-filtered code")).to_contain_text("--suite default@v1 --filter style=b")


def test_the_header_and_the_names_stay_put_and_never_cover_the_focus(rich, visit):
    with visit(rich, viewport={"width": 700, "height": 300}) as page:
        page.goto("en/leaderboard.html?default.columns=all")
        (scroller := page.locator(".wa-scroll").first).scroll_into_view_if_needed()
        scroller.evaluate("(box) => box.scrollTo(9999, 9999)")
        assert scroller.evaluate("(box) => box.scrollTop > 20 && box.scrollLeft > 300")
        expect(scroller.locator("th.wa-notes")).to_be_in_viewport()
        expect(scroller.locator("tbody .wa-name").last).to_be_in_viewport()
        cell(page, "seeded", "memory").focus()
        names = scroller.locator(".wa-heads .wa-name").bounding_box()
        for _ in range(10):
            page.keyboard.press("Shift+Tab")
            focused = page.locator(":focus").bounding_box()
            assert focused["x"] >= names["x"] + names["width"] - 1 and focused["y"] >= names["y"] + names["height"] - 1


def test_on_a_phone_the_first_row_is_on_the_first_screen_and_the_table_says_that_it_scrolls(rich, visit):
    with visit(rich, viewport={"width": 390, "height": 844}) as page:
        page.goto("en/leaderboard.html")
        expect(page.locator("[data-view=b0] .wa-scrolls:visible")).to_have_text(["Scroll sideways for the rest →"])
        expect(page.locator("[data-view=b0] tbody .wa-name").first).to_be_in_viewport()
        page.set_viewport_size({"width": 1440, "height": 250})
        expect(page.locator("[data-view=b0] .wa-scrolls:visible")).to_have_text(
            ["Scroll inside the table for more rows ↓"]
        )


def test_the_home_page_explains_controls_history_and_ranks(mixed, rich, visit):
    with visit(rich) as page:
        page.goto("en/index.html")
        expect(page.locator(".wa-leaders .wa-panel")).to_have_count(1)
        expect(page.locator(".wa-leaders")).to_contain_text("controls, not models: synthetic clips")
        expect(page.locator(".wa-leaders tr", has_text="lazy")).to_contain_text("too little motion")
    with visit(mixed) as page:
        page.goto("en/index.html")
        expect(page.locator("[data-audit=overview]")).to_contain_text("Historical scores were published elsewhere")
        expect(page.locator("[data-audit=overview]")).to_contain_text("Compare figures only within a table")
        expect(page.locator("td.wa-place").nth(1)).to_have_text("2 (1–4)")


def test_the_home_page_plays_a_pair_of_videos(small, visit):
    with visit(small) as page:
        page.goto("en/index.html")
        (pair := page.locator(".wa-home-pair")).scroll_into_view_if_needed()
        high, low = (float(text.split()[0]) for text in pair.locator("figcaption b").all_inner_texts())
        assert high > low
        times = "[...document.querySelectorAll('.wa-home-pair video')].map((video) => video.currentTime)"
        page.wait_for_function(f"{times}.filter((time) => time > 0.2).length === 2")

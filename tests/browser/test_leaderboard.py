import pytest
from playwright.sync_api import expect

from tests.command import run
from tests.folders import BACKGROUND, COLOUR, plant, published_rows, signature, without_videos, write_table


@pytest.fixture(scope="session")
def mixed(once):
    """Every status in one table."""

    def build(root):
        without_videos(root, [{"style": "a"}, {"style": "a"}, {"style": "b"}])
        plant(root, "whole", [0.9, 0.9, 0.9])
        plant(root, "differs", [0.95, 0.95, 0.2])
        plant(root, "partial", [0.99, None, "failed"])
        plant(root, "author", [0.5, 0.5, 0.5], reported=True)
        common = {"suite": "default", "metric": BACKGROUND, "date": "2026-01-02", "source": "Table 3"}
        rows = [
            {"model": "old", "score": 8},
            {"model": "differs", "score": 75, "signature": signature(root, BACKGROUND)},
        ]
        write_table(root / "historical/a.csv", [common | row for row in rows])
        run("build", root)

    return once("mixed", build)


def cell(page, model, metric=BACKGROUND):
    return page.locator(f"tr[data-model={model}] td[data-metric={metric}]")


def expect_rows(page, models):
    expect(page.locator("tbody tr:visible .wa-name")).to_contain_text(models.split())
    expect(page.locator("tbody tr:visible")).to_have_count(len(models.split()))


def test_tooltips_open_by_hover_keyboard_and_touch(mixed, visit, scheme):
    with visit(mixed, scheme, has_touch=True) as page:
        page.goto("en/leaderboard.html")
        tip = page.locator(".wa-tip:popover-open")
        cell(page, "whole").locator("button").hover()
        expect(tip).to_contain_text("3 of 3 videos have current evidence")
        expect(tip.locator(".katex")).to_be_visible()
        expect(tip).to_contain_text(signature(mixed, BACKGROUND))
        page.mouse.move(0, 0)
        expect(tip).to_have_count(0)
        cell(page, "old", "style_consistency").locator("button").focus()
        page.keyboard.press("Tab")
        expect(tip).to_contain_text("published summary without matching per-video evidence")
        expect(tip).to_contain_text("Source: Table 3. Date: 2026-01-02.")
        page.keyboard.press("Escape")
        expect(tip).to_have_count(0)
        cell(page, "partial").locator("button").tap()
        expect(tip).to_contain_text("1 with no video, 1 cut off")
        expect(tip).to_contain_text("from 33.00 to 99.67")
        expect(tip).to_be_in_viewport(ratio=1)


def test_the_table_is_complete_without_javascript(mixed, visit):
    with visit(mixed, java_script_enabled=False) as page:
        page.goto("zh/leaderboard.html")
        shown = {"whole": "90.00✓", "differs": "70.00≠", "partial": "99.00◐", "old": "8.00†", "author": "50.00◇"}
        for model, text in shown.items():
            expect(cell(page, model).locator("button")).to_contain_text(text)
        expect(cell(page, "old", "style_consistency").locator("button")).to_contain_text("–")
        cell(page, "differs").locator("button").click()
        expect(page.locator(".wa-tip:popover-open")).to_contain_text("75")


def test_sorting_and_filters_are_kept_in_the_url(mixed, visit, scheme):
    with visit(mixed, scheme) as page:
        page.goto("en/leaderboard.html")
        expect_rows(page, "whole differs author partial old")
        page.click(f"th[data-sort={BACKGROUND}] button")
        expect_rows(page, "partial whole differs author old")
        page.check("[data-state=rescored]")
        expect_rows(page, "partial whole differs old")
        page.check("[data-state=verified]")
        expect_rows(page, "whole differs")
        page.select_option("select[data-field=style]", "a")
        expect_rows(page, "differs whole")
        page.reload()
        expect_rows(page, "differs whole")
        expect(cell(page, "differs").locator("button")).to_contain_text("95.00")
        page.fill("[data-state=model]", "WHO")
        expect_rows(page, "whole")


def test_the_chart_loads_in_view_and_draws_the_table(demo, visit, scheme):
    with visit(demo, scheme, viewport={"width": 1440, "height": 600}) as page:
        page.goto("en/leaderboard.html")
        assert page.evaluate("typeof Plotly") == "undefined"
        page.locator(".wa-chart select").first.select_option(COLOUR)
        (plot := page.locator(".wa-plot").first).scroll_into_view_if_needed()
        expect(plot.locator(".point")).to_have_count(12)
        values = sorted(row["cells"][COLOUR]["value"] for row in published_rows(demo / "site", "controls").values())
        assert plot.evaluate("(plot) => plot.data[0].x") == pytest.approx(values, abs=1e-4)


def test_the_header_and_the_model_column_stay_put(demo, visit):
    with visit(demo, viewport={"width": 700, "height": 600}) as page:
        page.goto("en/leaderboard.html")
        (scroller := page.locator(".wa-scroll").last).scroll_into_view_if_needed()
        scroller.evaluate("(box) => box.scrollTo(9999, 9999)")
        assert scroller.evaluate("(box) => box.scrollTop > 100 && box.scrollLeft > 50")
        expect(scroller.locator("th[data-sort]").last).to_be_in_viewport()
        expect(scroller.locator("tbody .wa-name").last).to_be_in_viewport()


def test_one_dimension_can_be_shown_alone(demo, visit):
    with visit(demo) as page:
        page.goto("en/leaderboard.html")
        page.locator("select[data-columns]").first.select_option("control")
        expect(cell(page, "steady", "camera_following")).to_be_visible()
        expect(cell(page, "steady", COLOUR)).to_be_hidden()

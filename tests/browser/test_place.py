"""Back, a reload and the language switch keep the reader's place."""

import pytest
from playwright.sync_api import expect

from tests import varied
from tests.browser.leaderboards import rich_site
from tests.folders import COLOUR

PHONE = {"width": 375, "height": 700}
SHAKY = "explore.html#suite=images&model=shaky"


@pytest.fixture
def kinds(once):
    return once("varied", varied.build_varied)


def scroll_to(element, top):
    element.evaluate("(element, top) => scrollBy(0, element.getBoundingClientRect().top - top)", top)


def expect_at(element, top):
    """Finds the element anew each time, as the page may still be drawing it."""
    for _ in range(200):
        if abs((found := element.evaluate("(element) => element.getBoundingClientRect().top")) - top) < 2:
            return
        element.page.wait_for_timeout(50)
    pytest.fail(f"it is {found} px from the top, and not {top}")


def switch_language(page, to):
    # Playwright's own click scrolls first, to clear the sticky header.
    box = page.locator(".wa-language").bounding_box()
    page.mouse.click(box["x"] + 5, box["y"] + 5)
    page.wait_for_url(lambda url: f"/{to}/" in url and "place=" not in url)


def each_way_back(page):
    """Leaves the place and returns to it in each way, and yields after each."""
    page.reload()
    yield
    switch_language(page, "zh")
    yield
    page.go_back()
    yield


@pytest.mark.parametrize(
    ("scheme", "address", "landmark"),
    [
        ("http", "metrics/validity.html", "article h3 >> nth=1"),
        ("file", f"metrics/{COLOUR}.html", ".wa-card >> nth=-1"),
    ],
)
def test_a_subheading_and_an_example_stay_on_screen(kinds, visit, scheme, address, landmark):
    with visit(kinds, scheme, viewport=PHONE, reduced_motion="reduce") as page:
        page.goto(f"en/{address}")
        page.wait_for_function("!document.querySelector('.arithmatex:not(:has(.katex))')")
        scroll_to(page.locator(landmark), 60)
        for _ in each_way_back(page):
            expect_at(page.locator(landmark), 60)


def test_a_link_within_a_page_leads_to_its_heading_each_time_and_back_returns(kinds, visit):
    with visit(kinds) as page:
        page.goto("en/manual/benchmark.html")
        link, heading = page.locator(".md-sidebar--secondary a[href='#cases']"), page.locator("#cases")
        elsewhere = page.locator("#settings")
        scroll_to(elsewhere, 200)
        for _ in range(2):
            link.click()
            expect(heading).to_be_in_viewport()
            scroll_to(heading, -900)
        page.go_back()
        expect_at(elsewhere, 200)


@pytest.mark.usefixtures("without_charts")
def test_a_filtered_table_stays_scrolled_to_the_same_column(once, visit):
    with visit(rich_site(once), "file", viewport=PHONE) as page:
        page.goto("en/leaderboard.html?default@v1.tag=style&default@v1.value=b")
        page.wait_for_selector(".wa-filtered strong")
        box = page.locator("[data-view=b1] .wa-scroll")
        scroll_to(box, 60)
        box.evaluate("(box) => box.scrollTo(150, 0)")
        for _ in each_way_back(page):
            expect_at(box, 60)
            expect(box).to_have_js_property("scrollLeft", 150)


def test_a_video_keeps_its_curve_and_its_open_terms(kinds, visit, scheme):
    with visit(kinds, scheme, viewport=PHONE, reduced_motion="reduce") as page:
        page.goto(f"en/{SHAKY}&metric=camera_following&case=tilt&seed=2")
        picker, heading = page.locator(".wa-why select"), page.locator(".wa-why h4")
        (term,) = picker.select_option(index=1)
        page.click(".wa-detail summary")
        scroll_to(heading, 80)
        for _ in each_way_back(page):
            expect(picker).to_have_value(term)
            expect_at(heading, 80)
            expect(page.locator(".wa-detail details")).to_have_attribute("open", "")


def test_on_a_phone_back_leads_from_a_video_to_its_list_and_from_there_to_the_model(kinds, visit):
    with visit(kinds, viewport=PHONE, reduced_motion="reduce") as page:
        page.goto(f"en/{SHAKY}&view=model")
        metrics, cases = (page.locator("h3", has_text=words) for words in ("Every metric", "Every case"))
        scroll_to(metrics, 100)
        page.get_by_role("link", name="Quality", exact=True).click()
        scroll_to(cases, 100)
        page.locator(".wa-cases a").last.click()
        expect(cases).not_to_be_in_viewport()
        page.go_back()
        expect_at(cases, 100)
        page.go_back()
        expect_at(metrics, 100)
        page.mouse.wheel(0, 50)  # the page lets go once the reader moves
        expect_at(metrics, 50)
        page.set_viewport_size(PHONE | {"height": 600})
        expect_at(metrics, 50)

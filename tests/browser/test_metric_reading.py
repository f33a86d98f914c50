"""A reader looks up a metric that the site does not measure, and follows it to its constants and its method."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import serious_violations
from worldatlas.metrics.motion.tracking import MOST_CORNERS
from worldatlas.site_builder.resources import catalogue

PHONE = {"viewport": {"width": 375, "height": 700}, "reduced_motion": "reduce"}


@pytest.mark.parametrize(
    ("scheme", "language", "notice"), [("http", "en", "does not measure"), ("file", "zh", "本站未评测")]
)
def test_from_the_index_to_an_unused_metrics_constants_and_method(small, visit, scheme, language, notice):
    with visit(small, scheme, **PHONE) as page:
        page.goto(f"{language}/metrics/index.html")
        page.click("article a[href='scene_rigidity.html']")
        expect(page.locator("article .wa-notice")).to_contain_text(
            re.compile(f"{notice}.*scene_rigidity: true", re.DOTALL)
        )
        constant = page.locator(".wa-constants code", has_text=f"MOST_CORNERS = {MOST_CORNERS}")
        expect(constant).to_be_hidden()
        page.get_by_text("metrics/formulas/scene_rigidity.py").first.click()
        expect(constant).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 375 and not serious_violations(page)
        page.click(".wa-sampling a[href^='motion-model.html']")
        expect(page.locator("article")).to_contain_text(str(MOST_CORNERS))


def test_a_formula_in_the_prose_that_is_cut_off_says_that_it_scrolls(small, visit):
    with visit(small, **PHONE) as page:
        page.goto("en/metrics/rotation_error.html")
        formula = page.locator("div.arithmatex")
        expect(formula).to_have_class(re.compile("wa-cut-right"))
        expect(formula.locator("xpath=preceding-sibling::*[1]")).to_have_text(catalogue("en")["scroll.sideways"])
        expect(page.locator("div.arithmatex + .wa-scrolls")).to_be_hidden()

"""A table's downloads hold what is on the screen."""

import csv
import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.leaderboards import expect_rows, mixed_site, rich_site
from tests.command import run
from tests.folders import BACKGROUND, COLOUR, STYLE

FORMATS = {"csv": "CSV", "json": "JSON", "markdown": "Markdown", "latex": "LaTeX"}
pytestmark = pytest.mark.usefixtures("without_charts")


def downloaded(page):
    """Of the first table, by format."""
    files = {}
    for form, name in FORMATS.items():
        with page.expect_download() as download:
            page.locator("[data-view=b0]").get_by_role("button", name=name).click()
        files[form] = Path(download.value.path()).read_text(encoding="utf-8-sig")
    return files


def test_a_filter_and_a_set_of_columns_give_what_export_prints(once, visit):
    root = rich_site(once)
    with visit(root, "file") as page:
        page.goto("zh/leaderboard.html?default.tag=style&default.value=b&default.columns=control")
        files = downloaded(page)
    options = ["--suite", "default", "--filter", "style=b", "--columns", "parts,control"]
    printed = {form: run("export", root / "site", *options, "--format", form).out for form in FORMATS}
    assert json.loads(files.pop("json")) == json.loads(printed.pop("json"))
    assert files == printed and "Angle" in files["latex"] and BACKGROUND not in files["csv"]


def test_hidden_rows_and_figures_are_left_out_and_the_rest_keep_their_order(once, visit):
    with visit(mixed_site(once)) as page:
        page.goto(f"en/leaderboard.html?default.sort={BACKGROUND}&model=d")
        expect_rows(page, "old idle differs partial")
        every = downloaded(page)
        page.check("[data-state=verified]")
        expect_rows(page, "idle differs")
        verified = downloaded(page)
        page.fill("[data-state=model]", "no such model")
        expect(page.get_by_role("button", name="CSV").first).to_be_disabled()

    rows = {row["model"]: row for row in csv.DictReader(every["csv"].splitlines())}
    assert list(rows) == ["old", "idle", "differs", "partial"] and rows["differs"][COLOUR] == "33.0"
    assert [row["model"] for row in json.loads(every["json"])["suites"]["default"]["rows"]] == list(rows)
    assert (rows["old"][f"{STYLE}_source"], rows["old"][f"{STYLE}_date"]) == ("https://example.org/paper", "2026-01-02")
    assert list(json.loads(every["json"])["suites"]["default"]["raters"]["opinion_scores"]["look"]) == ["differs"]
    for text in (every["markdown"], every["latex"]):
        assert "historical: a published summary" in text and "self-reported:" not in text
        assert re.search(r"(?s)[|&] old .*Edition.*[|&] differs .*Printing", text) and "33.00" in text
        assert "Background: Table 3 (2026-01-02)" in text and "Mean opinion scores" in text
        assert "whole" not in text and not re.search(r"[|&] author ", text)
    for form, text in verified.items():
        assert "differs" in text and not re.search(r"\b(old|whole|33\.0+|Source|Printing)\b", text), form


def test_a_download_that_fails_to_load_says_so(once, visit):
    with visit(mixed_site(once)) as page:
        page.route("**/b0-downloads.js", lambda route: route.fulfill(body=""), times=1)
        page.goto("en/leaderboard.html")
        page.get_by_role("button", name="CSV").first.click()
        expect(page.locator(".wa-notice")).to_contain_text("The download could not be loaded")
        assert downloaded(page)["csv"].startswith("suite,model,")
        expect(page.locator(".wa-notice")).to_have_count(0)

"""From a number to its videos."""

import json
import re
import shlex

import pytest
from playwright.sync_api import expect

from tests.command import run
from tests.folders import COLOUR, evidence, published_rows


@pytest.mark.parametrize(("language", "scheme"), [("en", "file"), ("zh", "http")])
@pytest.mark.parametrize(("benchmark", "model"), [("small", "drifting"), ("real", "vmem")])
def test_three_clicks_lead_to_a_curve_and_the_command_that_recomputes_it(
    request, visit, monkeypatch, benchmark, model, language, scheme
):
    root = request.getfixturevalue(benchmark)
    rows = sorted(
        (row for key, row in evidence(root).items() if key[:2] == (COLOUR, model)), key=lambda row: row["score"]
    )
    with visit(root, scheme) as page:
        page.goto(f"{language}/leaderboard.html")
        page.click(f"tr[data-model={model}] td[data-metric={COLOUR}] button")
        page.click(".wa-tip:popover-open .wa-go a")
        expect(page.locator(".wa-cases tbody a")).to_have_text([row["sample_id"] for row in rows])
        page.locator(".wa-cases tbody a").nth(1).click()
        detail = page.locator(".wa-detail")
        expect(detail).to_contain_text(rows[1]["video_sha256"])
        expect(detail).to_contain_text(" ".join(map(str, rows[1]["frames"])))
        expect(detail.locator(".wa-curve circle")).to_have_count(11)
        page.reload()
        expect(detail).to_contain_text(rows[1]["video_sha256"])
        command = detail.locator(".wa-command code").inner_text()
    monkeypatch.chdir(root)
    again = json.loads(run(*shlex.split(command)[1:], "--json").out)["metrics"][COLOUR]
    assert again["score"] == rows[1]["score"]


def test_a_failure_is_listed_first_with_its_reason(scored, visit):
    (scored / "outputs/steady/002.mp4").write_bytes(b"")
    run("build", scored)
    with visit(scored) as page:
        page.goto(f"en/explore.html#model=steady&metric={COLOUR}")
        (first := page.locator(".wa-cases tbody tr").first).click()
        expect(first).to_contain_text("002No score: unreadable")
        expect(page.locator(".wa-detail")).to_contain_text("the file is empty")


def test_the_case_model_and_head_to_head_views(demo, visit, scheme):
    rows = published_rows(demo / "site", "controls")
    with visit(demo, scheme, reduced_motion="reduce") as page:
        page.goto("en/explore.html#view=case&case=rocket_photo&model=colour_drift")
        expect(page.locator(".wa-results video")).to_have_count(12)
        expect(page.locator(".wa-case img")).to_be_visible()
        page.click(".wa-tabs a:text('Control')")
        explorer = page.locator("#explorer")
        for text in ("480×272, 12 fps, 33 frames", "Style: stylised", f"{rows['colour_drift']['overall']:.2f}"):
            expect(explorer).to_contain_text(text)
        page.click(".wa-tabs a:text('Head to head')")
        page.select_option("select[data-name=other]", "blur")
        expect(explorer.locator("h2")).to_have_text(re.compile("(?=.*blur)(?=.*colour_drift).* noise"))
        colour = explorer.locator("tr", has_text="Color Temperature")
        for model in ("colour_drift", "blur"):
            expect(colour).to_contain_text(f"{rows[model]['cells'][COLOUR]['value']:.2f}")
        page.goto("en/explore.html#view=cell&style=stylised&model=gone")
        expect(page.locator(".wa-cases tbody tr")).to_have_count(3)
        expect(explorer).to_contain_text("This site has no gone")

"""Users' text stays text, and their machines stay private."""

import csv
import getpass
import re
import shlex
import shutil
from urllib.parse import urlencode

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests import clips
from tests.command import run
from tests.folders import COLOUR, MODELS, PROJECT, STYLE, configure, contents, with_videos, write_table
from worldatlas.site_builder.publish.views import unpack_view

PROMPT = '</dd><script>alert(1)</script> <b>bold</b> {{ 7*7 }} {% raw %} $x^2$ \\(y\\) **z** &amp;\n\n# 镜头 [a](b) "q"'
CASE = "a' $(id) <img src=x onerror=alert(2)> #1 100%"
MODEL = '=1+1 <img src=x onerror=alert(3)> "$m$" {{ m }} *x* | #?%20'
LABEL = "<i>x</i> {{ t }} $y$ & `z`"


@pytest.fixture(scope="session")
def hostile(once, vgg19):
    def build(root):
        cases = [{"sample_id": CASE, "prompt": PROMPT, "style": LABEL}, {"input_image": str(root / "inputs/1.jpg")}]
        with_videos(root, cases, {MODEL: MODELS["drifting"], "steady": MODELS["steady"]})
        (private := Image.Exif())[0x013B] = "A Private Photographer"
        Image.fromarray(clips.pan(1)[0]).save(root / "inputs/1.jpg", exif=private, quality=95)
        shutil.copy(vgg19, root)
        card = {"organisation": LABEL, "description": LABEL, "link": "https://example.org/?a=1&b='2'"}
        configure(root, title=LABEL, description=PROMPT, models={MODEL: card}, suites={"default": {"title": LABEL}})
        configure(root, metrics={STYLE: {"weights": str(root / vgg19.name), "size": 32}})
        row = {"suite": "@suite", "metric": COLOUR, "score": 50}
        sources = {"script": "javascript:alert(4)", "-2+3 <b>": str(root / "paper.pdf")}
        write_table(root / "historical/a.csv", [row | {"model": name, "source": sources[name]} for name in sources])
        run("build", root)

    return once("hostile", build)


@pytest.mark.parametrize(("scheme", "language"), [("http", "en"), ("file", "zh")])
def test_markup_shows_as_typed(hostile, visit, scheme, language):
    with visit(hostile, scheme) as page:

        def expect_as_typed(selector, text):
            assert text in page.locator(selector, has_text=text[:12]).first.text_content()
            assert page.locator("img[src=x], article i, .wa-prompt *, a[href^=javascript]").count() == 0

        page.goto(f"{language}/index.html")
        expect_as_typed("h1", LABEL)
        expect_as_typed(".wa-lead", PROMPT)
        assert LABEL in page.title()
        page.goto(f"{language}/metrics/{COLOUR}.html")
        page.wait_for_selector(".katex")
        expect_as_typed(".wa-prompt", PROMPT)
        expect_as_typed(".wa-card a", MODEL)
        page.goto(f"{language}/leaderboard.html")
        page.select_option("select[data-filter]", index=1)
        expect(page.locator(".wa-filtered strong")).to_be_visible()
        expect_as_typed(".wa-filtered strong", LABEL)
        assert shlex.split(page.text_content(".wa-filtered code"))[-1] == f"style={LABEL}"
        page.locator(".wa-plot").first.scroll_into_view_if_needed()
        expect_as_typed(".wa-plot .annotation", MODEL)
        page.locator("tbody .wa-name a", has_text="=1+1").click()
        expect_as_typed("#explorer h2", MODEL)
        expect_as_typed("#explorer dd", LABEL)
        page.goto(f"{language}/explore.html#{urlencode({'model': MODEL, 'case': CASE, 'metric': COLOUR})}")
        expect_as_typed(".wa-prompt", PROMPT)
        assert shlex.split(page.text_content(".wa-command code"))[2] == f"outputs/{MODEL}/{CASE}.mp4"
        if scheme == "http":
            assert page.request.get(page.get_attribute("a[href*='.jsonl']", "href")).ok


def test_search_results_run_no_markup(hostile, visit):
    with visit(hostile) as page:
        page.goto("en/method.html")
        page.fill(".wa-search input", "leaderboard")
        expect(page.locator(".wa-search li").first).to_be_attached()
        page.fill(".wa-search input", "bold")
        expect(page.locator(".wa-search-results mark", has_text="leaderboard")).to_have_count(0)
        expect(page.locator(".wa-search-results mark", has_text="bold").first).to_be_attached()
        assert page.locator(".wa-search-results :is(b, i, script, img)").count() == 0


def test_exports_hold_no_formula_and_no_markup(hostile):
    data = hostile / "site/data"
    rows = list(csv.reader((data / "leaderboard.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert f"'{MODEL}" in [row[1] for row in rows]
    assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]
    markdown = (data / "leaderboard.md").read_text(encoding="utf-8")
    assert not re.search(r"[<$*]", markdown)
    assert r"\$m\$" in (data / "leaderboard.tex").read_text(encoding="utf-8")
    run("audit", hostile / "site")


def test_the_site_and_the_evidence_hold_nothing_private(hostile):
    published = contents(hostile / "site") | contents(hostile / "evidence")
    private = [str(hostile.parent), str(PROJECT), f"/{getpass.getuser()}/", "Private Photographer"]
    for name, content in published.items():
        text = (unpack_view(content) if name.startswith("data/views") else content).decode(errors="replace")
        assert not [secret for secret in private if secret in text], name

"""The demo's site in Chromium, under a sub-path and from file://."""

import re
from html.parser import HTMLParser
from string import Formatter
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.folders import COLOUR, SHARPNESS
from worldatlas.metrics.registry import builtin
from worldatlas.site_builder.wording import catalogue, prose

KINDS = [
    "index.html",
    "leaderboard.html",
    *(f"explore.html#view={view}" for view in ("cell", "case", "model", "versus")),
    "metrics/index.html",
    f"metrics/{SHARPNESS}.html",
    "metrics/validity.html",
    "method.html",
    "manual/benchmark.html",
]


class Links(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.targets, self.ids = [], {""}
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.targets += [(tag, value) for name, value in attributes if name in ("href", "src", "poster")]
        self.ids |= {value for name, value in attributes if name == "id"}


def open_page(page, address):
    page.goto("about:blank")  # or a change of hash alone would show the last view for a moment
    page.goto(address)
    if "explore" in address:
        page.wait_for_selector("#explorer h2")
    page.wait_for_function("!document.querySelector('.arithmatex:not(:has(.katex, .katex-error))')")


def dead_links(site):
    """With whatever is loaded from outside."""
    pages = {path: Links(path) for path in site.rglob("*.html")}
    broken = []
    for path, links in pages.items():
        for tag, target in links.targets:
            parts = urlsplit(target)
            file = (path.parent / unquote(parts.path)).resolve() if parts.path else path
            anchored = file not in pages or file.name == "explore.html" or unquote(parts.fragment) in pages[file].ids
            may_be_outside = tag == "a" or parts.scheme == "data"
            is_sound = may_be_outside if parts.scheme else file.is_file() and anchored
            if not is_sound:
                broken.append((path.name, target))
    return broken


def test_no_link_is_broken_and_only_anchors_lead_outside(demo):
    assert len(list((demo / "site").rglob("*.html"))) > 60 and dead_links(demo / "site") == []


def test_the_chinese_text_is_complete():
    def fields(text):
        return {field for _, field, _, _ in Formatter().parse(text) if field}

    english, chinese = catalogue("en"), catalogue("zh")
    assert {key: fields(text) for key, text in english.items()} == {key: fields(text) for key, text in chinese.items()}
    for metric in builtin().values():
        pages = prose(metric, "en"), prose(metric, "zh")
        outlines = [
            (re.findall(r"\{#\w+\}|<!--.*?-->|https://[^)]+|(?m:^- )", page.body), [*page.parameters]) for page in pages
        ]
        assert outlines[0] == outlines[1] and re.search("[\u4e00-\u9fff]", pages[1].body), metric.id
        assert all(name in pages[0].parameters or f"parameter.{name}" in english for name in metric.model_fields)


@pytest.mark.parametrize(("scheme", "language"), [("http", "en"), ("file", "zh")])
def test_every_page_opens_cleanly_with_its_formulas_typeset(demo, visit, scheme, language):
    with visit(demo, scheme, reduced_motion="reduce") as page:
        for path in sorted((demo / "site" / language).rglob("*.html")):
            open_page(page, path.relative_to(demo / "site").as_posix())
            assert page.locator(".katex-error").count() == 0, path
            if path.stem in builtin():
                assert page.locator(".wa-equation .katex").count() == len(builtin()[path.stem].formulas)
                assert not re.search(r"\$|\\[a-z]+|<!--|\{#", page.inner_text("article")), path


def test_a_pair_plays_in_step(demo, visit, scheme):
    with visit(demo, scheme) as page:
        page.goto(f"en/metrics/{COLOUR}.html")
        card = page.locator(".wa-card").first
        expect(card).to_contain_text(re.compile(r"input verified · same benchmark case · gap 0\.\d{4}"))
        expect(card.locator(".wa-curve polyline")).to_have_count(2)
        card.locator(".wa-pair").scroll_into_view_if_needed()
        times = "[...document.querySelector('.wa-pair').querySelectorAll('video')].map((video) => video.currentTime)"
        page.wait_for_function(f"{times}.every((time) => time > 0.3) && Math.abs({times}[0] - {times}[1]) < 0.3")
        assert card.locator("img").evaluate("(image) => image.naturalWidth") > 0


def test_the_entrance_follows_the_reader_and_the_language_switch_keeps_the_page(demo, visit, scheme):
    with visit(demo, scheme, locale="zh-CN") as page:
        page.goto("index.html")
        page.wait_for_url("**/zh/index.html")
        for place in (f"metrics/{COLOUR}.html", "leaderboard.html?model=blur", "explore.html#view=model&model=fade"):
            page.goto(f"zh/{place}")
            page.click(".wa-language")
            expect(page).to_have_url(re.compile(re.escape(f"/site/en/{place}") + "$"))


@pytest.mark.parametrize(("language", "query"), [("en", "breaker"), ("zh", "清晰度")])
def test_search(demo, visit, scheme, language, query):
    with visit(demo, scheme) as page:
        page.goto(f"{language}/index.html")
        page.locator(".md-search__input").press_sequentially(query, delay=30)
        expect(page.locator(f".md-search-result a[href*='{SHARPNESS}']").first).to_be_attached()


@pytest.mark.parametrize(
    ("benchmark", "language", "colours"),
    [("demo", "en", "light"), ("demo", "zh", "dark"), ("real", "zh", "light"), ("real", "en", "dark")],
)
def test_axe_finds_no_serious_violation(request, visit, benchmark, language, colours):
    found = []
    with visit(request.getfixturevalue(benchmark), color_scheme=colours, reduced_motion="reduce") as page:
        for kind in KINDS:
            open_page(page, f"{language}/{kind}")
            assert (page.get_attribute("body", "data-md-color-scheme") == "slate") == (colours == "dark")
            if kind == "leaderboard.html":
                page.locator("td[data-metric] button").nth(2).click()
            found += [
                (kind, violation["id"], [node["html"][:150] for node in violation["nodes"][:3]])
                for violation in Axe().run(page).response["violations"]
                if violation["impact"] in ("serious", "critical")
            ]
    assert not found


def test_no_page_scrolls_sideways_on_a_phone(demo, visit):
    with visit(demo, viewport={"width": 375, "height": 700}, reduced_motion="reduce") as page:
        for kind in KINDS:
            open_page(page, f"en/{kind}")
            assert page.evaluate("document.documentElement.scrollWidth") <= 375, kind

"""The demo's site in Chromium, under a sub-path and from file://."""

import re
from pathlib import Path
from string import Formatter

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import serious_violations
from tests.browser.links import dead_links
from tests.folders import COLOUR, PROJECT, SHARPNESS
from worldatlas.metrics.registry import builtin
from worldatlas.site_builder.resources import catalogue, prose

OF_RESULTS = [
    "index.html",
    "leaderboard.html",
    *(f"explore.html#view={view}" for view in ("cell", "case", "model", "versus")),
    f"metrics/{SHARPNESS}.html",
    "metrics/validity.html",
]
KINDS = [*OF_RESULTS, "metrics/index.html", "method.html", "manual/benchmark.html"]
MEASURE_PAGE = """({
  errors: document.querySelectorAll(".katex-error").length,
  formulas: document.querySelectorAll(".wa-equation .katex").length,
  width: document.documentElement.scrollWidth,
  text: document.querySelector("article").innerText,
})"""


def open_page(page, address):
    if "explore" in page.url:
        page.evaluate("explorer.replaceChildren()")  # or a change of hash alone would show the last view for a moment
    page.goto(address)
    if "explore" in address:
        page.wait_for_selector("#explorer h2")
    page.wait_for_function("!document.querySelector('.arithmatex:not(:has(.katex, .katex-error))')")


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


def test_the_chinese_text_has_one_term_for_one_thing():
    synonyms = "评测目录|胶片条|输入图(?!像)|输入片段|制作水准|首帧核验|有效证据|诊断项|退化|复评"
    synonyms += "|逐段数据|偷懒|重抽样|衰退|跟踪丢失"
    files = [*PROJECT.glob("site_builder/*/zh/**/*.*"), *PROJECT.glob("site_builder/templates/*.zh.md")]
    files += PROJECT.glob("docs/zh/*.md")
    found = {(path.name, word) for path in files for word in re.findall(synonyms, path.read_text(encoding="utf-8"))}
    assert len(files) > 50 and not found


@pytest.mark.parametrize(("scheme", "language"), [("http", "en"), ("file", "zh")])
def test_every_page_opens_cleanly_and_fits_a_phone_with_its_formulas_typeset(demo, visit, scheme, language):
    folder = demo / "site" / language
    places = {path.relative_to(folder).as_posix() for path in folder.rglob("*.html")} | set(KINDS)
    with visit(demo, scheme, viewport={"width": 375, "height": 700}, reduced_motion="reduce") as page:
        for place in sorted(places):
            open_page(page, f"{language}/{place}")
            found = page.evaluate(MEASURE_PAGE)
            assert found["errors"] == 0 and found["width"] <= 375, place
            if metric := builtin().get(Path(place).stem):
                assert found["formulas"] == len(metric.formulas), place
                assert not re.search(r"\$|\\[a-z]+|<!--|\{#", found["text"]), place


def test_a_pair_plays_in_step(demo, visit, scheme):
    with visit(demo, scheme) as page:
        page.goto(f"en/metrics/{COLOUR}.html")
        card = page.locator(".wa-card").first
        expect(card).to_contain_text(re.compile(r"input verified · same benchmark case · gap 0\.\d{4}"))
        expect(card.locator(".wa-curve polyline")).to_have_count(2)
        expect(card.locator(".wa-low")).to_contain_text(re.compile(r"Why it scores lower(By|At) [\d.]+ s the"))
        card.locator(".wa-pair").scroll_into_view_if_needed()
        times = "[...document.querySelector('.wa-pair').querySelectorAll('video')].map((video) => video.currentTime)"
        page.wait_for_function(f"{times}.every((time) => time > 0.3) && Math.abs({times}[0] - {times}[1]) < 0.3")
        assert card.locator("img").evaluate("(image) => image.naturalWidth") > 0


def test_the_entrance_follows_the_reader_and_the_language_switch_keeps_the_page(demo, visit, scheme):
    with visit(demo, scheme, locale="zh-CN", reduced_motion="reduce") as page:
        page.goto("index.html")
        page.wait_for_url("**/zh/index.html")
        for place in (f"metrics/{COLOUR}.html", "leaderboard.html?model=blur", "explore.html#view=model&model=warp"):
            page.goto(f"zh/{place}")
            page.click(".wa-language")
            expect(page).to_have_url(re.compile(re.escape(f"/site/en/{place}") + "$"))


@pytest.mark.parametrize(("language", "query"), [("en", "breaker"), ("zh", "清晰度")])
def test_search(demo, visit, scheme, language, query):
    with visit(demo, scheme, reduced_motion="reduce") as page:
        page.goto(f"{language}/index.html")
        page.locator(".wa-search input").press_sequentially(query, delay=30)
        expect(page.locator(f".wa-search a[href*='{SHARPNESS}']").first).to_be_attached()


def violations_in(visit, benchmark, kinds, language, colours):
    found = []
    with visit(benchmark, color_scheme=colours, reduced_motion="reduce") as page:
        for kind in kinds:
            open_page(page, f"{language}/{kind}")
            assert (page.get_attribute("body", "data-md-color-scheme") == "slate") == (colours == "dark")
            if kind == "leaderboard.html":
                page.locator("td[data-metric] button").nth(2).click()
            found += [(kind, *violation) for violation in serious_violations(page)]
    return found


@pytest.mark.parametrize(("language", "colours"), [("en", "light"), ("zh", "dark")])
def test_axe_finds_no_serious_violation_in_the_demo(demo, visit, language, colours):
    assert violations_in(visit, demo, KINDS, language, colours) == []


@pytest.mark.parametrize(("language", "colours"), [("zh", "light"), ("en", "dark")])
def test_axe_finds_no_serious_violation_in_real_results(real, visit, language, colours):
    assert violations_in(visit, real, OF_RESULTS, language, colours) == []

"""Finding things: the search box, and the page that a wrong address gives."""

import re
import shutil
from collections import defaultdict

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import served
from tests.folders import COLOUR
from worldatlas.site_builder.publish.destination import replacing

BOX, RESULTS = ".wa-search input", ".wa-search a"
# Types each query, and gives the address of its first result.
FIRST_RESULTS = """async (queries) => {
  const [box, found] = [document.querySelector(".wa-search input"), []];
  for (const query of queries) {
    box.value = query;
    box.dispatchEvent(new Event("input"));
    await new Promise((resolve) => setTimeout(resolve));
    found.push(document.querySelector(".wa-search a")?.href);
  }
  return found;
}"""
HEADINGS = """(html) => {
  const article = new DOMParser().parseFromString(html, "text/html").querySelector("article");
  for (const other of article.querySelectorAll(".headerlink, [data-search-exclude]")) other.remove();
  return [...article.querySelectorAll(":is(h1, h2, h3)[id]")].map((one) => [one.tagName, one.textContent.trim()]);
}"""


def first_pages(page, language, queries):
    page.fill(BOX, "worldatlas")
    expect(page.locator(RESULTS).first).to_be_visible()
    addresses = page.evaluate(FIRST_RESULTS, queries)
    pages = [address and re.search(f"/site/{language}/([^#]*)", address)[1] for address in addresses]
    return dict(zip(queries, pages, strict=True))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_title_and_each_heading_finds_its_page_first(small, visit, language):
    folder, titled, headed = small / "site" / language, {}, defaultdict(set)
    with visit(small) as page:
        page.goto(f"{language}/explore.html")
        for path in folder.rglob("*.html"):
            name = path.relative_to(folder).as_posix()
            for tag, text in page.evaluate(HEADINGS, path.read_text(encoding="utf-8")):
                headed[text].add(name)
                assert tag != "H1" or titled.setdefault(text, name) == name
        found = first_pages(page, language, list(headed))
    assert len(titled) > 25 and len(headed) > 100
    assert {text: found[text] for text in titled} == titled
    # A heading that several pages have, such as "Parameters", finds one of them.
    assert not {text: name for text, name in found.items() if name not in headed[text]}


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", {"validity": "metrics/validity", "overall": "method", "blind spots": "metrics/validity"}),
        ("zh", {"有效性": "metrics/validity", "总分": "method", "盲区": "metrics/validity"}),
        ("en", {COLOUR: f"metrics/{COLOUR}", "ＭＥＴＨＯＤ": "method"}),
        ("en", {"Hue stability": f"metrics/{COLOUR}", "Long-run stability": "metrics/rollout_drift"}),
        ("zh", {"human": "metrics/validity", "色相稳定性": f"metrics/{COLOUR}"}),
    ],
)
def test_a_pages_keywords_find_it_first(small, visit, language, expected):
    with visit(small) as page:
        page.goto(f"{language}/explore.html")
        assert first_pages(page, language, list(expected)) == {word: f"{name}.html" for word, name in expected.items()}


def test_a_keyword_puts_its_page_first_and_not_every_section_of_it(small, visit):
    with visit(small) as page:
        page.goto("en/explore.html")
        page.fill(BOX, "Motion")
        expect(page.locator(RESULTS).first).to_have_attribute("href", re.compile("motion_magnitude.html$"))
        expect(page.locator(RESULTS).nth(1)).not_to_have_attribute("href", re.compile("motion_magnitude"))


@pytest.mark.parametrize(
    ("language", "queries"),
    [("en", ["--strict", "Spearman", "human"]), ("zh", ["时长系数", "文生视频", "光流", "--strict", "Spearman"])],
)
def test_the_first_result_shows_what_was_typed(small, visit, scheme, language, queries):
    with visit(small, scheme) as page:
        page.goto(f"{language}/explore.html")
        for query in queries:
            page.fill(BOX, query)  # with no key pressed, as an input method does it
            expect(page.locator(RESULTS).first.locator("mark", has_text=query).first).to_be_visible()
        page.fill(BOX, "(zzyzx[")
        expect(page.locator(RESULTS)).to_have_count(0)
        expect(page.locator(".wa-search [role=status]")).to_contain_text(re.compile("Nothing matches|没有找到"))


@pytest.mark.parametrize(("language", "query"), [("en", "histogram of hue"), ("zh", "色相直方图")])
def test_snippets_hold_no_tex_and_no_fused_cells(small, visit, language, query):
    with visit(small) as page:
        page.goto(f"{language}/explore.html")
        page.fill(BOX, query)
        expect(page.locator(f"{RESULTS}[href*={COLOUR}] .katex").first).to_be_visible()
        assert not re.search(r"\\[a-zA-Z(\[]|[_^]\{", page.inner_text(".wa-search ol"))
        page.fill(BOX, f"{COLOUR} frames 12")
        expect(page.locator(f"{RESULTS}[href$='{COLOUR}.html#parameters']")).to_contain_text(
            re.compile(r"frames 12 \S")
        )


def test_search_works_from_the_keyboard_and_fits_a_phone(small, visit):
    with visit(small, viewport={"width": 375, "height": 700}) as page:
        page.goto("en/explore.html")
        page.keyboard.press("/")
        page.keyboard.type("Glossary")
        expect(page.locator(RESULTS).first).to_be_in_viewport(ratio=1)
        page.keyboard.press("ArrowDown")
        expect(page.locator(RESULTS).first).to_be_focused()
        page.keyboard.press("Escape")
        expect(page.locator(RESULTS).first).to_be_hidden()
        page.click(BOX)
        page.keyboard.press("Enter")
        page.wait_for_url("**/en/manual/glossary.html")


@pytest.mark.parametrize("below", ["", "lab/bench/"])
def test_a_wrong_address_gives_a_page_in_both_languages_that_leads_back(small, tabs, tmp_path, below):
    shutil.copytree(small / "site", tmp_path / below, dirs_exist_ok=True, ignore=shutil.ignore_patterns("vendor"))
    shutil.copy(small / "site/404.html", tmp_path)  # GitHub Pages finds it in the site's own folder
    with served(tmp_path) as address, tabs.borrow(address) as page:
        assert page.goto(f"/{below}en/metrics/old/gone.html").status == 404
        expect(page.locator("h1")).to_have_text(["Page not found", "找不到页面"])
        link = page.get_by_role("link", name="排行榜")
        expect(link).to_have_attribute("href", re.compile(rf":\d+/{below}zh/leaderboard.html$"))
        link.click()
        expect(page.locator("td[data-metric]").first).to_be_visible()


def test_a_build_replaces_its_own_404_page_and_keeps_the_users(small, tmp_path):
    ours, out = (small / "site/404.html").read_bytes(), tmp_path / "site"

    def rebuilt(page):
        with replacing(out) as draft:
            (draft / "404.html").write_bytes(page)
        return (out / "404.html").read_bytes()

    assert [rebuilt(ours), rebuilt(ours + b" ")] == [ours, ours + b" "]
    (out / "404.html").write_bytes(b"our lab's own")
    assert rebuilt(ours) == b"our lab's own"

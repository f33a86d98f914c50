"""Material is near its end of life, so the same pages must work under its successor."""

import shutil

from playwright.sync_api import expect

from tests.command import run
from tests.folders import COLOUR


def test_formulas_tooltips_and_the_language_switch_work_under_zensical(small, tmp_path, visit):
    root = shutil.copytree(small, tmp_path / "benchmark")
    run("build", root, "--engine", "zensical")
    run("audit", root / "site")
    assert "Permanent link" not in (root / "site/zh/method.html").read_text(encoding="utf-8")
    with visit(root) as page:
        page.goto(f"en/metrics/{COLOUR}.html")
        assert "zensical" in page.get_attribute("meta[name=generator]", "content")
        expect(page.locator(".wa-equation .katex")).to_have_count(4)
        page.click(".wa-language")
        page.wait_for_url(f"**/zh/metrics/{COLOUR}.html")
        expect(page.locator(".wa-equation .katex")).to_have_count(4)
        page.goto("zh/leaderboard.html")
        page.locator(f"td[data-metric={COLOUR}] button").first.hover()
        expect(page.locator(".wa-tip:popover-open .katex")).to_be_visible()
        page.fill(".wa-search input", "色相直方图")
        found = page.locator(f".wa-search a[href*={COLOUR}]").first
        expect(found.locator(".katex").first).to_be_visible()
        expect(found).not_to_contain_text("\\", use_inner_text=True)

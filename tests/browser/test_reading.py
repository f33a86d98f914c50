"""Metric pages, the manual and search, on one small site with two suites and pages of the maintainer's own."""

import re
from urllib.parse import unquote

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.links import Links, dead_links
from tests.command import run
from tests.folders import BRIGHTNESS, COLOUR, MODELS, STYLE, configure, contents, with_videos
from worldatlas.metrics.overall import OverallRule
from worldatlas.metrics.registry import GUARDS, builtin
from worldatlas.site_builder.publish.manual import manual_pages, with_anchors_of
from worldatlas.site_builder.publish.overall_text import place_in_overall
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.results.board import Board
from worldatlas.site_builder.results.loading import PublishedSite

PRIVATE = "A Private Photographer"
OWN_PAGE = """# Our rig

![photo](img/the%20rig.jpg "A title") ![drawing][plan] <img src="../shared.png" alt="shared" width="40">
![film](<img/turn (1).gif>) ![outside](../../secret.png) ![linked](img/link.png) [PSNR](../metrics/psnr.md)

`![code](img/code.png)`

[plan]: img/plan.svg
"""
DRAWING = f"""<svg xmlns="http://www.w3.org/2000/svg" xmlns:e="urn:editor" e:author="{PRIVATE}" width="30" height="20">
<!-- {PRIVATE} --><metadata>{PRIVATE}</metadata><rect width="30" height="20"/></svg>"""


def write_own_pages(root):
    pictures = root / "docs/en/img"
    pictures.mkdir(parents=True)
    (root / "docs/zh").mkdir()
    (root / "docs/en/rig.md").write_text(OWN_PAGE)
    (root / "docs/zh/rules.md").write_text("# 规则\n\n只有中文。\n", encoding="utf-8")
    exif = Image.Exif()
    exif.update({0x013B: PRIVATE, 0x0112: 6})  # its author, and a quarter turn
    red, blue = (Image.new("RGB", (30, 20), colour) for colour in ("red", "blue"))
    red.save(pictures / "the rig.jpg", exif=exif, comment=PRIVATE)
    blue.save(root / "docs/shared.png", exif=exif)
    red.save(pictures / "turn (1).gif", save_all=True, append_images=[blue], duration=70, comment=PRIVATE)
    (pictures / "plan.svg").write_text(DRAWING)
    Image.new("RGB", (9, 9)).save(root / "secret.png")
    (pictures / "link.png").symlink_to(root / "secret.png")


@pytest.fixture(scope="session")
def read(once):
    def build(root):
        cases = [{"suite": "outdoor_set"}, {"suite": "indoor_set"}]
        with_videos(root, cases, {name: MODELS[name] for name in ("steady", "drifting")}, overall=[STYLE, COLOUR])
        suites = {
            "outdoor_set": {"title": {"en": "Outdoors", "zh": "室外"}},
            "indoor_set": {"title": {"en": "Indoors", "zh": "室内"}, "overall": [BRIGHTNESS, STYLE]},
        }
        configure(root, suites=suites, metrics={STYLE: {"weights": "absent.safetensors"}, "psnr": {}})
        write_own_pages(root)
        (root / "warnings.txt").write_text(run("build", root).err)

    return once("read", build)


def words_of(read, page):
    article = re.search(r"(?s)<article.*</article>", (read / "site" / page).read_text(encoding="utf-8"))[0]
    return " ".join(re.sub(r"<[^>]*>", "", article).split())


def test_a_metrics_page_says_how_it_counts_in_each_suite(read):
    colour, style = (words_of(read, f"en/metrics/{name}.html") for name in (COLOUR, STYLE))
    assert "Outdoors: It counts in Overall" in colour and "Indoors: It does not count in Overall" in colour
    assert "in Overall for some suites" in colour
    assert "It is left out of Overall, because its network's weights" in style.replace("&#39;", "'")
    assert "counts in Overall" not in style
    assert "室外：本指标计入总分" in words_of(read, f"zh/metrics/{COLOUR}.html")


def test_a_metrics_page_names_its_part_and_weight_or_calls_it_a_credit(read):
    site = PublishedSite(read / "site")
    spec = site.spec
    spec.columns[:] = [column.model_copy(update={"credit": column.id == BRIGHTNESS}) for column in spec.columns]
    rule = OverallRule(parts={"geometry": [COLOUR]}, credits=[BRIGHTNESS], weights={COLOUR: 0.25})
    suite = spec.suites[0] = spec.suites[0].model_copy(update={"overall": rule})
    boards = {suite.name: Board(spec, site.scores(suite.name))}
    colour, brightness = (place_in_overall(Templates(spec, "en"), builtin()[name](), boards) for name in rule.metrics)
    assert colour.chip == "in Overall" and re.search("part called Geometry.* weight of 0.25", colour.statements[0][1])
    assert brightness.chip == "multiplies Overall" and "as a credit" in brightness.statements[0][1]


def test_every_metric_has_its_page_and_says_if_it_is_not_measured_and_no_link_is_dead(read):
    for name in builtin().keys() - GUARDS:
        for language in ("en", "zh"):
            assert name in words_of(read, f"{language}/metrics/{name}.html")
    assert "is turned on, but applies to none" in words_of(read, "en/metrics/psnr.html")
    assert re.search("does not measure this metric.* lpips: true", words_of(read, "en/metrics/lpips.html"))
    assert re.search("本站未评测.*默认参数.*timm/vgg16", words_of(read, "zh/metrics/lpips.html"))
    assert "not measured here" not in words_of(read, f"en/metrics/{COLOUR}.html")
    assert re.search("nothing to measure here.* psnr .*Available", words_of(read, "en/metrics/index.html"))
    assert dead_links(read / "site") == []
    run("audit", read / "site")


def test_chinese_pages_have_no_english_chrome_and_no_suite_id(read):
    for path in (read / "site/zh").rglob("*.html"):
        assert "Permanent link" not in path.read_text(encoding="utf-8"), path
        assert "door_set" not in words_of(read, path), path


def test_a_page_in_one_language_is_shown_in_both_with_a_notice(read):
    assert "本页没有中文版" in words_of(read, "zh/manual/rig.html")
    assert re.search("no English version.*只有中文", words_of(read, "en/manual/rules.html"))
    assert "no English version" not in words_of(read, "en/manual/rig.html")
    assert "<title>Our rig" in (read / "site/zh/manual/rig.html").read_text(encoding="utf-8")


def test_a_pages_images_are_published_bare_and_only_from_the_docs_folder(read, visit):
    with visit(read, "file") as page:
        page.goto("zh/manual/rig.html")
        sizes = page.locator("article img").evaluate_all("(all) => all.map((i) => [i.alt, i.naturalWidth])")
        expect(page.locator("article code")).to_have_text("![code](img/code.png)")
    assert dict(sizes) == {"photo": 20, "drawing": 30, "shared": 20, "film": 30, "outside": 0, "linked": 0}
    images = read / "site/zh/manual/images"
    assert not [name for name, content in contents(images).items() if PRIVATE.encode() in content]
    with Image.open(next(images.glob("*.webp"))) as film:
        assert film.n_frames == 2
    assert re.findall(r"the image (\S+) is left out", (read / "warnings.txt").read_text()) == [
        "../../secret.png",
        "img/link.png",
    ]


def test_the_manual_lists_the_pages_that_exist_in_order(tmp_path, monkeypatch):
    monkeypatch.setattr("worldatlas.site_builder.publish.manual._OURS", tmp_path / "ours")
    for name in (
        "ours/en/architecture",
        "ours/en/upkeep",
        "ours/en/start",
        "ours/zh/start",
        "own/en/about",
        "own/en/start",
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / f"{name}.md").write_text(f"# {name}")
    english, chinese = (manual_pages(tmp_path / "own", language, tmp_path) for language in ("en", "zh"))
    assert list(english) == list(chinese) == ["start.md", "upkeep.md", "architecture.md", "about.md"]
    assert english["start.md"] == "# own/en/start" and chinese["start.md"].startswith("# ours/zh/start")


def test_a_translation_takes_its_anchors_by_position():
    english = "# Start\n\n## Run `it`\n```sh\n# a comment\n```\n## Cost {#price}\n## Run it\n"
    chinese = "# 开始\n\n## 运行\n```sh\n# 注释\n```\n## 开销\n## 再运行\n"
    assert re.findall(r"\{#(.*)\}", with_anchors_of(english, chinese)) == ["start", "run-it", "price", "run-it_1"]
    assert with_anchors_of(english, "# 开始\n") == "# 开始\n"


def test_the_manual_has_the_same_anchors_in_both_languages(read):
    for path in (read / "site/en/manual").glob("*.html"):
        assert Links(path).ids == Links(read / "site/zh/manual" / path.name).ids, path


@pytest.mark.parametrize(
    ("scheme", "place", "scrolled"), [("http", "manual/scale.html", False), ("file", "metrics/index.html", True)]
)
def test_the_language_switch_keeps_the_section(read, visit, scheme, place, scrolled):
    with visit(read, scheme, viewport={"width": 1300, "height": 400}) as page:
        page.goto(f"en/{place}")
        for language in ("zh", "en"):
            heading = page.locator("article h2").nth(1)
            if scrolled:
                heading.evaluate("(heading) => heading.scrollIntoView()")
            else:
                heading.locator(".headerlink").dispatch_event("click")
            page.click(".wa-language")
            page.wait_for_url(lambda url, language=language: f"/{language}/" in url and "#section-" not in url)
            assert unquote(page.url).endswith("#" + heading.get_attribute("id"))
            expect(heading).to_be_in_viewport()

"""From a number to its videos."""

import json
import re
import shlex
import shutil
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from tests import varied
from tests.browser.accessibility import serious_violations
from tests.command import run
from tests.folders import BRIGHTNESS, COLOUR, SHARPNESS, configure, evidence, published_rows
from worldatlas.site_builder.publish import formatting
from worldatlas.site_builder.results.cells import percent

PHONE = {"width": 375, "height": 700}
IMAGES = "explore.html#suite=images&model=shaky"
CLIPS = "explore.html#suite=clips&model=shaky"
REPEATING = "explore.html#suite=clips&model=steady"
TIMES = "[...document.querySelectorAll('{} video')].map((video) => video.currentTime)"
KEEP_CURVES = """() => {
  const explained = atlas.explained;
  atlas.explained = (...given) => {
    const row = explained(...given);
    window.curves = row.curves;
    return row;
  };
}"""
BROKEN_WORDS = r"""(root) => {
  const broken = [], walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    if (node.parentElement.closest("code, .katex")) continue;
    for (const word of node.data.matchAll(/[A-Za-z]{2,14}/g)) {
      const range = new Range();
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(word[0]);
    }
  }
  return broken;
}"""


@pytest.fixture(scope="session")
def kinds(once):
    return once("varied", varied.build_varied)


@pytest.fixture
def page(kinds, visit):
    with visit(kinds, reduced_motion="reduce") as opened:
        yield opened


def figure(page, label):
    return page.locator(".wa-figures div", has=page.get_by_text(label, exact=True)).locator("dd")


def state(page):
    return dict(parse_qsl(urlsplit(page.url).fragment))


@pytest.mark.parametrize(("language", "scheme"), [("en", "file"), ("zh", "http")])
def test_three_clicks_lead_to_a_curve_and_the_command_that_recomputes_it(small, visit, monkeypatch, language, scheme):
    rows = [row for key, row in evidence(small).items() if key[:2] == (COLOUR, "drifting")]
    rows.sort(key=lambda row: row["score"])
    with visit(small, scheme) as page:
        page.goto(f"{language}/leaderboard.html")
        page.click(f"tr[data-model=drifting] td[data-metric={COLOUR}] button")
        page.click(".wa-tip:popover-open .wa-go a")
        expect(page.locator(".wa-cases tbody a")).to_have_text([row["sample_id"] for row in rows])
        page.locator(".wa-cases tbody a").nth(1).click()
        detail = page.locator(".wa-detail")
        expect(detail).to_contain_text(rows[1]["video_sha256"])
        expect(detail).to_contain_text(" ".join(map(str, rows[1]["frames"])))
        expect(detail.locator(".wa-curve circle")).to_have_count(11)
        listed = [text.split() for text in detail.locator("details tbody tr > :last-child").all_text_contents()]
        for values, stored in zip(listed, rows[1]["terms"].values(), strict=True):
            assert list(map(float, values)) == pytest.approx(stored, abs=5.1e-5)
        expect(page.locator(f"#explorer a[href='metrics/{COLOUR}.html']")).to_be_visible()
        page.reload()
        expect(detail.locator(".wa-score")).to_have_text(f"{100 * rows[1]['score']:.4f}")
        command = detail.locator(".wa-command code").inner_text()
    monkeypatch.chdir(small)
    assert varied.printed_by(shlex.split(command), COLOUR) == f"{rows[1]['score']:.6f}"


@pytest.mark.parametrize(("suite", "model", "case"), [("clips", "steady", "next"), ("images", "shaky", "pan")])
def test_overalls_command_prints_what_the_page_says(kinds, page, monkeypatch, suite, model, case):
    page.goto(f"en/explore.html#suite={suite}&model={model}&case={case}")
    command, said = shlex.split(page.inner_text(".wa-command code")), page.inner_text(".wa-command")
    assert ("only its name is published" in said) == (model == "shaky")
    assert "runs/" not in said
    monkeypatch.chdir(kinds)
    command[2] = command[2].replace("./", "runs/")
    printed = varied.printed_by(command, "overall")
    assert f"it prints {printed}, which is {page.inner_text('.wa-score')} out of 100" in said
    assert (float(printed) == 0) == (model == "shaky")


def test_a_parts_command_prints_what_the_page_says(kinds, page, monkeypatch):
    page.goto("en/explore.html#suite=images&model=steady&case=pan&metric=part-control")
    command, said = shlex.split(page.inner_text(".wa-command code")), page.inner_text(".wa-command")
    monkeypatch.chdir(kinds)
    printed = re.search(r"part: control +(\S+)", run(*command[1:]).out)[1]
    assert f"it prints {printed} on the line “part: control”, which is {page.inner_text('.wa-score')}" in said


def test_the_list_of_cases_says_how_it_is_sorted_and_a_tab_keeps_the_focus_and_the_case(page):
    page.goto(f"en/{IMAGES}")
    heading = page.locator("h3", has_text="Every case")
    expect(heading).to_have_text("Every case, worst first")
    page.click(".wa-cases [data-sort=score] button")
    expect(heading).to_have_text("Every case, best first")
    page.click(".wa-cases [data-sort=case] button")
    expect(heading).to_have_text("Every case, in the benchmark's order")
    page.goto("en/explore.html#suite=text&model=shaky&metric=rollout_drift")
    expect(page.locator(".wa-detail h3")).to_contain_text("long")  # the worst case, and not the first
    page.get_by_role("link", name="By case").press("Enter")
    expect(page.locator("#explorer h2")).to_have_text("long")
    expect(page.get_by_role("link", name="By case")).to_be_focused()


def test_videos_that_fail_to_load_leave_the_button_at_play_and_can_be_tried_again(kinds, visit):
    with visit(kinds, failing=True) as page:
        page.route("**/*.mp4", lambda route: route.abort())
        page.goto("en/explore.html#suite=clips&view=case")
        page.locator(".wa-results").scroll_into_view_if_needed()
        notice, button = page.locator(".wa-player [role=alert]"), page.locator(".wa-player > button")
        expect(notice).to_be_visible()
        expect(button).to_have_text("Play together")
        page.unroute("**/*.mp4")
        notice.get_by_role("button").click()
        expect(notice).to_be_hidden()
        expect(button).to_have_text("Pause")


def test_each_seed_opens_with_its_own_evidence(kinds, page):
    stored = {seed: evidence(kinds)[COLOUR, "shaky", "pan", seed] for seed in (1, 2)}
    low, high = (f"{100 * row['score']:.2f}" for row in stored.values())
    page.goto(f"en/{IMAGES}&metric={COLOUR}&case=pan")
    expect(page.locator(".wa-cases [aria-current]")).to_contain_text(f"2 seeds, from {low} to {high}")
    spread = published_rows(kinds / "site", "images")["shaky"]["cells"][COLOUR]["seed_spread"]
    expect(figure(page, "Standard deviation between seeds")).to_have_text(f"{spread:.2f}")
    expect(page.locator(".wa-detail")).to_contain_text(stored[1]["video_sha256"])
    page.click(".wa-seeds button:has-text('Seed 2')")
    page.reload()
    expect(page.locator(".wa-detail")).to_contain_text(stored[2]["video_sha256"])


def test_a_low_score_is_explained_in_words_and_pictures(page):
    why, curve = page.locator(".wa-why"), page.locator(".wa-curve")
    page.goto(f"en/{IMAGES}&metric=camera_following&case=tilt&seed=2")
    expect(why).to_contain_text(re.compile("Requested: tilt up.Observed: pan right"))
    expect(curve.locator("figcaption")).to_have_text("Turn upwards, in degrees")
    page.goto(f"en/{IMAGES}&case=pan&seed=2")
    expect(why).to_contain_text("What costs it most: First frame")
    expect(page.get_by_text("How Overall is worked out")).to_have_attribute("href", "method.html#overall")
    expect(page.locator(".wa-detail")).to_contain_text("Prompt: Pan right.")
    expect(page.locator(".wa-first figcaption")).to_have_text(["Input image", "First frame"])
    page.wait_for_function("[...document.querySelectorAll('.wa-first img')].every((image) => image.naturalWidth)")
    page.goto(f"en/{IMAGES}&case=pan&seed=1&metric={SHARPNESS}")
    expect(curve.locator(".wa-threshold")).to_contain_text("degraded from")
    expect(page.locator(".wa-detail")).to_contain_text("The first frame matches the input.")


@pytest.mark.parametrize(
    ("case", "given"),
    [
        (f"{IMAGES}&case=pan&seed=1&metric={COLOUR}", 0),
        (f"{CLIPS}&metric={BRIGHTNESS}", 0),
        (f"{REPEATING}&metric=psnr", 8),
    ],
)
def test_the_moment_in_an_explanation_seeks_the_video(page, case, given):
    page.goto(f"en/{case}")
    expect(page.locator(".wa-curve .wa-better")).to_have_text("↑ higher is better")
    link = page.locator(".wa-why .wa-seek").last
    second = float(link.inner_text().removesuffix(" s"))
    link.click()
    fps = float(re.search(r"([\d.]+) fps", page.inner_text(".wa-detail"))[1])
    page.wait_for_function(f"Math.abs({TIMES.format('.wa-detail')}[0] - {second + (given + 0.5) / fps}) < 0.06")
    assert second + given > 0 and page.locator(".wa-detail video").first.evaluate("(video) => video.paused")


def test_a_score_is_rounded_as_the_leaderboard_rounds_it(page):
    page.goto(f"en/{IMAGES}")
    scores = [step / 20_000 for step in range(20_001)] + [0.50125, 0.50375]
    shown = page.evaluate("(scores) => scores.map((score) => atlas.explorer.percent(score))", scores)
    assert shown == [formatting.figure(percent(score)) for score in scores] and shown[-2:] == ["50.12", "50.38"]


def test_a_curve_leaves_a_gap_where_nothing_was_measured(page):
    page.goto(f"en/{IMAGES}")
    page.evaluate("""document.querySelector("article").append(atlas.curves({
      name: "gappy", along: "x", place: String, series: [{points: [[0, 1], [1, 2], [2, null], [3, 1], [4, 2]]}]}))""")
    expect(page.locator("svg[aria-label=gappy] polyline")).to_have_count(2)
    expect(page.locator("svg[aria-label=gappy] circle")).to_have_count(4)


def test_the_cameras_steps_are_drawn_as_their_running_totals(kinds, page):
    (path,) = kinds.glob("site/data/evidence/images/camera_following/*/shaky.jsonl")
    rows = map(json.loads, path.read_text().splitlines())
    terms = next(row["terms"] for row in rows if (row["sample_id"], row["seed"]) == ("pan", 1))
    page.goto(f"en/{IMAGES}&metric={COLOUR}&case=pan&seed=1")
    expect(page.locator(".wa-curve")).to_be_visible()
    page.evaluate(KEEP_CURVES)
    page.goto(f"en/{IMAGES}&metric=camera_following&case=pan&seed=1")
    page.wait_for_function("window.curves?.pan")
    assert all(terms["tracked"]) and any(terms["pan"])
    for axis in ("pan", "tilt", "roll", "right", "up", "forward"):
        totals = np.cumsum(terms[axis])
        assert page.evaluate(f"curves.{axis}") == pytest.approx(totals, abs=1e-3 * np.abs(totals).max())


def test_paths_and_times_are_drawn_along_their_own_axes(kinds, page):
    page.goto("en/explore.html#suite=text&model=shaky&metric=translation_error")
    expect(page.locator(".wa-path .wa-key")).to_have_text(["Measured", "Requested"])
    expect(page.locator(".wa-path polyline")).to_have_count(2)
    across = "(line) => [...line.points].map((point) => point.x - line.points[0].x)"
    measured, asked = (line.evaluate(across) for line in page.locator(".wa-path polyline").all())
    assert min(measured) < -30 and max(asked) > 30
    assert "first frame" not in page.inner_text(".wa-detail")
    page.goto("en/explore.html#suite=text&model=shaky&metric=rollout_drift")
    (began,) = evidence(kinds)["rollout_drift", "shaky", "long"]["terms"]["decay_began"]
    expect(page.locator(".wa-moment")).to_have_text(f"decay begins at {began:g} s")
    expect(page.locator(".wa-curve circle").last).to_contain_text("Seconds 9:")
    page.goto("en/explore.html#suite=text&model=steady&metric=revisit_consistency")
    away = evidence(kinds)["revisit_consistency", "steady", "walk"]["terms"]["seconds_away"]
    expect(page.locator(".wa-curve circle").last).to_contain_text(f"Seconds away {round(max(away), 2):g}:")


def test_a_missing_video_or_score_has_its_real_reason(page):
    page.goto(f"en/{IMAGES}&version=v2")
    (first := page.locator(".wa-cases tbody tr").first).click()
    expect(first).to_contain_text(re.compile("late.*the video is unreadable · Seed 1.*needs more seeds"))
    expect(page.locator(".wa-detail")).to_contain_text("the file is empty")
    page.goto("en/explore.html#suite=images&view=case&case=private")
    expect(page.locator(".wa-absent")).to_have_text(["No preview. The maintainer has chosen not to show this."] * 5)
    expect(page.locator("#explorer :is(img, video)")).to_have_count(0)


def test_the_media_budget_goes_to_the_worst_videos_and_the_rest_say_so(small, scored, visit):
    sizes = {path.name: path.stat().st_size for path in (small / "site/assets/media").iterdir()}
    worst = [
        min((row for key, row in evidence(small).items() if key[:2] == (COLOUR, model)), key=lambda row: row["score"])
        for model in ("drifting", "fading")
    ]
    no_pairs = {"min_gap": dict.fromkeys([COLOUR, "brightness_distribution_consistency"], 1)}
    configure(scored, overall=[COLOUR], examples=no_pairs)
    shutil.rmtree(scored / "previews")
    shutil.rmtree(scored / "outputs/steady")
    configure(scored, media={"budget_mb": 0.4 * sum(sizes.values()) / 1e6})
    run("build", scored, mkdocs=False)
    shutil.copytree(small / "site/en", scored / "site/en", dirs_exist_ok=True)  # the evidence page holds no data
    assert all((scored / f"site/assets/media/{row['video_sha256'][:16]}.mp4").exists() for row in worst)
    with visit(scored) as page:
        page.goto("en/explore.html#model=steady")
        expect(page.locator(".wa-absent")).to_contain_text("was not available")
        page.goto("en/explore.html#model=fading&view=model")
        expect(page.locator(".wa-worst figure").last).to_contain_text("space for previews was used up")


def test_a_filter_has_its_own_figures_and_is_never_hidden(page):
    page.goto(f"en/{IMAGES}&version=v2")
    expect(figure(page, "Status")).to_have_text("Partial")
    page.select_option("select[data-name=value]", label="level: easy")
    expect(figure(page, "Status")).to_have_text("Verified")
    assert {"tag": "level", "value": "easy", "version": "v2"}.items() <= state(page).items()
    scores = [float(text) for text in page.locator(".wa-cases tbody td:last-child").all_inner_texts()]
    assert len(scores) == 2
    assert float(figure(page, "Mean score").inner_text()) == pytest.approx(sum(scores) / 2, abs=0.011)
    page.goto("en/explore.html#suite=images&view=case&case=late&tag=level&value=easy")
    for name, value in {"case": "late", "value": "", "version": "v2"}.items():
        expect(page.locator(f"select[data-name={name}]")).to_have_value(value)
    page.goto("en/explore.html#suite=images&model=gone&tag=constructor&value=x")
    expect(page.locator("#explorer")).to_contain_text(re.compile("This site has no gone.*has no constructor: x"))


def test_head_to_head_speaks_of_the_chosen_metric_and_the_shared_cases(page):
    page.goto("en/explore.html#suite=images&version=v2&view=versus")
    expect(page.locator("#explorer h2")).to_contain_text("Overall: Steady One and shaky share too few cases")
    page.select_option("select[data-name=metric]", "camera_following")
    expect(page.locator("#explorer h2")).to_contain_text("Camera Following:")
    expect(page.locator("#explorer")).to_contain_text("both have a score are compared: 3 of 4")
    expect(page.locator("#explorer")).to_contain_text("All are scores out of 100")
    expect(figure(page, "Difference")).to_have_text("+33.33")


def test_the_model_view_leads_with_its_weaknesses(page):
    page.goto(f"en/{IMAGES}&view=model&version=v2")
    headings = ["Its weakest kinds of case", "Failures and lost credit", "Its worst videos", "Every metric", "About"]
    expect(page.locator("#explorer h3")).to_have_text(headings)
    expect(page.locator("#explorer table").first.locator("a")).to_have_text(["level: hard", "level: easy"])
    page.locator("tr", has_text="does not start from the input").locator("a").click()
    expect(page.locator(".wa-seeds [aria-pressed=true]")).to_have_text("Seed 2 0.00")
    page.goto("en/explore.html#suite=images&view=model&model=steady")
    expect(page.locator("#explorer h2")).to_have_text(varied.CARD["name"])
    expect(page.locator(".wa-sources")).to_contain_text("Released 2026-03")
    for text in ("Paper", "Code"):
        expect(page.locator(".wa-sources a", has_text=text)).to_have_attribute("href", varied.CARD[text.lower()])


@pytest.mark.parametrize("address", ["metrics/psnr.html", "explore.html#suite=clips&view=case"])
def test_a_continuation_plays_with_its_given_clip_and_the_truth(page, address):
    page.goto(f"en/{address}")
    videos = page.locator("article video")
    expect(videos).to_have_count(4)
    expect(page.locator("article").first).to_contain_text(
        re.compile(r"Conditioning clip\s*Reference \(ground truth\)\s*.*Steady", re.S)
    )
    page.locator(".wa-player input").fill("0.5")
    # At 12 frames a second: half of 8 given frames, half of 16 true ones, and the same after repeating the 8.
    halfway = [4 / 12, 8 / 12, 16 / 12, 8 / 12]
    page.wait_for_function(f"{TIMES.format('article')}.every((time, at) => Math.abs(time - {halfway}[at]) < 0.05)")
    videos.first.scroll_into_view_if_needed()
    page.click(".wa-player button")
    page.wait_for_function("[...document.querySelectorAll('article video')].every((video) => video.played.length)")


def test_a_pair_without_an_input_claims_none(page):
    page.goto("en/metrics/rollout_drift.html")
    card = page.locator(".wa-card")
    expect(card).to_contain_text("same prompt · same benchmark case · gap")
    expect(card.locator(".wa-moment")).to_have_count(1)
    assert "verified" not in page.inner_text("article").partition("Examples")[2].lower()


def test_a_link_brings_its_video_on_screen_and_skipping_keeps_the_view(kinds, visit):
    with visit(kinds, viewport=PHONE) as page:
        page.goto(f"en/{IMAGES}&view=model")
        page.locator(".wa-worst a", has_text="pan · Seed 1").click()
        expect(page.locator(".wa-detail video")).to_be_in_viewport(ratio=0.9)
        page.click("text=Every result on this case")
        expect(page.locator("#explorer h2")).to_have_text("pan")
        expect(page.locator("#explorer h2")).to_be_in_viewport()
        before = page.url
        page.locator(".md-skip").press("Enter")
        expect(page.locator("#explorer")).to_be_focused()
        assert page.url == before


def test_on_a_phone_the_title_and_the_validity_checks_fit_and_wide_tables_say_that_they_scroll(kinds, visit):
    is_cut = "(box) => box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 4"
    with visit(kinds, viewport=PHONE) as page:
        for language in ("en", "zh"):
            page.goto(f"{language}/metrics/validity.html")
            title = page.locator(".wa-brand span")
            title.evaluate("(title) => (title.textContent = 'Indoor Camera Control Bench')")
            assert not title.evaluate(is_cut)
            findings = page.locator(".wa-scroll:has(.wa-findings)").all()
            assert [box.evaluate(is_cut) for box in findings] == [False, False, False]
            expect(page.locator(".wa-scrolls:visible + .wa-scroll .wa-meant").first).to_be_attached()


@pytest.mark.parametrize("address", ["manual/benchmark.html", f"{IMAGES}&view=model"])
def test_any_table_that_is_cut_off_says_that_it_scrolls(kinds, visit, address):
    with visit(kinds, viewport={"width": 280, "height": 700}) as page:
        page.goto(f"en/{address}")
        expect(page.locator(".wa-scrolls:visible + .wa-cut-right table").first).to_be_attached()
        page.wait_for_function("""[...document.querySelectorAll("article table")].every((table) =>
            table.getBoundingClientRect().right <= innerWidth || table.closest(".wa-cut-right"))""")


def test_a_failed_load_clears_the_last_video_and_can_be_tried_again(kinds, visit):
    with visit(kinds, failing=True) as page:
        page.route("**/data/views/index.js", lambda route: route.abort(), times=1)
        page.goto(f"en/{IMAGES}&case=tilt")
        page.click("#explorer [role=alert] button")
        expect(page.locator(".wa-detail video")).to_have_count(1)
        page.route("**/data/views/*-first_frame.js", lambda route: route.fulfill(body=""), times=1)
        page.click(".wa-cases a:text('pan')")
        expect(page.locator(".wa-detail [role=alert]")).to_contain_text("could not be loaded")
        expect(page.locator(".wa-detail video")).to_have_count(0)
        page.click(".wa-detail [role=alert] button")
        expect(page.locator(".wa-detail")).to_contain_text("does not start from the input")


def test_axe_finds_no_serious_violation_among_seeds_and_paths(page):
    for address in (f"{IMAGES}&version=v2&case=pan", "explore.html#suite=text&metric=rotation_error"):
        page.goto("about:blank")
        page.goto(f"zh/{address}")
        page.wait_for_selector(".wa-command")
        assert serious_violations(page) == []


def test_on_a_phone_no_word_breaks_and_a_cut_off_formula_says_that_it_scrolls(kinds, visit):
    with visit(kinds, viewport=PHONE, reduced_motion="reduce") as page:
        views = [f"{IMAGES}&version=v2&view={view}" for view in ("cell", "case", "model", "versus")]
        for address in ("index.html", *views, f"metrics/{SHARPNESS}.html"):
            page.goto("about:blank")
            page.goto(f"en/{address}")
            page.wait_for_selector("#explorer h2" if address in views else "h1")
            assert page.locator("article").first.evaluate(BROKEN_WORDS) == [], address
            assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], address
        expect(page.locator(".wa-scrolls:visible").first).to_have_text("Scroll sideways for the rest →")
        page.wait_for_function("""[...document.querySelectorAll(".wa-equation")].every(({ children: [text, , hint] }) =>
            hint.hidden === text.scrollWidth <= text.clientWidth + 2)""")
        page.set_viewport_size({"width": 1440, "height": 900})
        expect(page.locator(".wa-scrolls:visible")).to_have_count(0)

"""`worldatlas probe`, and the Validity page."""

import json
import re
import shutil
import tracemalloc

import numpy as np
import pytest
from markupsafe import escape

from tests import clips
from tests.command import run
from tests.folders import (
    BRIGHTNESS,
    COLOUR,
    HISTOGRAMS_ONLY,
    MODELS,
    board_of,
    configure,
    edit_cases,
    plant,
    read_json,
    with_videos,
    without_videos,
    write_table,
)
from worldatlas.metrics.measurement import VideoFacts
from worldatlas.metrics.media.video import ArrayVideo
from worldatlas.site_builder.benchmark.folder import open_benchmark
from worldatlas.site_builder.resources import LANGUAGES, catalogue
from worldatlas.site_builder.results.describing import spec_of
from worldatlas.site_builder.validity import altered
from worldatlas.site_builder.validity.figures import SiteProbes
from worldatlas.site_builder.validity.idle import IDLE, SUBMISSIONS, LazyClip
from worldatlas.site_builder.validity.probe import choose
from worldatlas.site_builder.validity.responses import CHANGES, FAULTS, BlindSpots, Profile, Response


@pytest.fixture(scope="module")
def probed(once):
    """With the default Overall, ratings, and one more model whose videos are an idle submission. Built."""

    def make(root):
        models = MODELS | {"stopping": IDLE["frozen_after_30"]}
        with_videos(root, models=models, overall=None)
        ratings = [
            {"sample_id": f"00{case}", "model": model, "rater": rater, "<i>look</i>": 5 - place + (case == rater)}
            for place, model in enumerate(models)
            for case in (1, 2, 3)
            for rater in (1, 2)
        ]
        write_table(root / "ratings.csv", ratings)
        said = run("probe", root, "--videos", 1, "--metrics", f"{BRIGHTNESS},{COLOUR}", "--workers", 1)
        (root / "said.txt").write_text(said.out, encoding="utf-8")
        run("build", root)

    return once("probed", make)


@pytest.fixture
def probed_copy(probed, tmp_path):
    return shutil.copytree(probed, tmp_path / "copy", ignore=shutil.ignore_patterns("site"))


def shown(root):
    return SiteProbes(root, spec_of(open_benchmark(root)))


def test_probe_measures_faults_and_idling_on_a_sound_video(probed):
    lines = (probed / "said.txt").read_text(encoding="utf-8").splitlines()[:-1]
    table = {(first, second): rest for first, second, *rest in (line.split("\t") for line in lines)}
    assert table[COLOUR, "hue_drift"][2] == table[BRIGHTNESS, "black_out"][2] == "sees"
    assert float(table[COLOUR, "resolution"][0]) == pytest.approx(0, abs=0.01)
    assert all(float(table["default", name][2]) >= 10 for name in IDLE)
    (video,) = read_json(probed / "probe.json")["videos"]
    assert video["model"] == "steady"
    # What the probe foretells is what such a submission then gets on the leaderboard.
    scores = board_of(probed).scores
    for model, name in [("steady", "none"), ("stopping", "frozen_after_30")]:
        on_board = scores.models[model].scores["overall"][scores.positions[video["sample_id"]]]
        assert video["overalls"][name] == pytest.approx(on_board, abs=0.02)


def test_the_page_shows_the_probe_and_the_ratings_and_the_audit_covers_the_ratings(probed, tmp_path):
    page = (probed / "site/en/metrics/validity.html").read_text(encoding="utf-8")
    assert "Measured on 1 of this benchmark" in page and "Inter-rater agreement" in page
    assert "&lt;i&gt;look&lt;/i&gt;" in page and "<i>look" not in page
    assert "有效性" in (probed / "site/zh/metrics/validity.html").read_text(encoding="utf-8")
    site = shutil.copytree(probed / "site", tmp_path / "site")
    run("audit", site)
    (site / "en/metrics/validity.html").write_text(page.replace("Raters: 2", "Raters: 20"), encoding="utf-8")
    assert "agreement" in "".join(run("audit", site, code=1)[-2:])


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_page_says_which_figures_come_from_this_site(probed, language):
    words = {key: escape(text) for key, text in catalogue(language).items()}
    page = (probed / f"site/{language}/metrics/validity.html").read_text(encoding="utf-8")
    shipped = page[page.index(words["known.text"]) : page.index('id="people"')]
    # The demo has a control of this name too, and the section that ships must show no site's rows.
    assert "steady" not in shipped and 'id="sources"' in shipped and "CamCtrl3D" in shipped
    sources = dict(reversed(found) for found in re.findall(r"(?s)<li>((?:(?!<li>).)*?)data/probes/(\w+)\.json", page))
    assert {name: words["probe.shipped"] in sources[name] for name in ("own", "real")} == {"own": False, "real": True}
    for metric, is_shipped in [(COLOUR, False), ("motion_credit", True)]:
        page = (probed / f"site/{language}/metrics/{metric}.html").read_text(encoding="utf-8")
        assert (words["probe.shipped"] in page) is is_shipped


@pytest.mark.parametrize(
    ("change", "curves_hold"),
    [
        (lambda root: configure(root, overall=[COLOUR]), True),
        (lambda root: configure(root, metrics={"motion_credit": {"floor": 0.5}}), True),
        (lambda root: configure(root, suites={"default": {"duration": 9}}), True),
        (lambda root: [edit_cases(root, "Pan right", "Pan left") for _ in range(3)], True),
        (lambda root: configure(root, metrics={COLOUR: {"bins": 9}}), False),
    ],
)
def test_a_stale_probe_is_not_shown(probed_copy, change, curves_hold):
    assert shown(probed_copy).idle["default"].keys() == SUBMISSIONS.keys()
    change(probed_copy)
    found = shown(probed_copy)
    assert not found.idle
    assert (found.profiles[COLOUR].source == "own") is curves_hold
    assert not any(video.overalls for video in found.files["own"].videos)


def test_a_probe_of_format_1_still_opens(probed_copy):
    probe = read_json(probed_copy / "probe.json")
    fields = ("suite", "model", "sample_id", "video_sha256", "scores")
    old = probe | {"format": 1, "videos": [{name: video[name] for name in fields} for video in probe["videos"]]}
    (probed_copy / "probe.json").write_text(json.dumps(old), encoding="utf-8")
    found = shown(probed_copy)
    assert (found.profiles[COLOUR].source, found.idle) == ("own", {})


def test_broken_videos_are_never_probed(probed_copy):
    said = run("probe", probed_copy, "--models", "fading,drifting,stopping", code=2)
    assert "no video is good enough" in said.err
    assert "steady" in run("probe", probed_copy, "--models", "stedy", code=2).err


def test_the_best_sound_seed_of_each_case_is_chosen(tmp_path):
    root = without_videos(tmp_path, 4)
    plant(root, "a", [0.85, 0.5, 0.99, 0.99], seed=0, still=[2], first_frames={3: "different"})
    plant(root, "a", [0.9, 0.6, 0.95, "failed"], seed=1)
    scores = board_of(root).scores
    videos = scores.models["a"].videos
    chosen = choose([scores], {("default", "a", video.sha256) for video in videos}, 4)
    assert [tuple(source.video.id) for source in chosen] == [("c2", 1), ("c0", 1)]
    assert choose([scores], set(), 4) == []


def test_a_continuation_without_an_input_image_is_altered_only_after_its_given_frames(tmp_path):
    frames = clips.pan(count=21)
    clips.save(tmp_path / "given.mp4", frames[:8])
    video = clips.save(tmp_path / "outputs/a/c_seed3.mp4", frames)
    write_table(tmp_path / "cases.csv", [{"sample_id": "c", "input_video": "given.mp4"}])
    configure(tmp_path, metrics=HISTOGRAMS_ONLY, overall=[BRIGHTNESS, "length_credit"])
    run("probe", tmp_path, "--metrics", BRIGHTNESS, "--workers", 1)
    (found,) = read_json(tmp_path / "probe.json")["videos"]
    assert found["seed"] == 3 and found["overalls"]["frozen"] == 0 and found["overalls"]["none"] > 0.9
    facts, decoded = VideoFacts(frames=13, given_frames=8, width=192, height=128), clips.decode(video)
    for frozen in (altered.open_altered(name, 1, facts, video) for name in ("frozen", "freeze")):
        assert np.array_equal([pixels() for pixels in frozen.decode()], decoded[np.minimum(np.arange(21), 8)])


def test_a_metric_that_breaks_on_an_altered_video_is_reported(tmp_path, monkeypatch):
    def broken(*_):
        raise MemoryError("no room")

    clips.save(tmp_path / "outputs/a/c.mp4", clips.pan(count=7))
    write_table(tmp_path / "cases.csv", [{"sample_id": "c"}])
    configure(tmp_path, metrics=HISTOGRAMS_ONLY, overall=[BRIGHTNESS])
    monkeypatch.setitem(altered.PIXEL_FAULTS, "blur", broken)
    said = run("probe", tmp_path, "--metrics", BRIGHTNESS, code=1).out
    assert said.startswith(f"FAILED: {BRIGHTNESS}") and "no room" in said and (tmp_path / "probe.json").exists()


def test_frames_come_in_any_order_from_a_few_that_are_kept(monkeypatch):
    frames = clips.pan()
    monkeypatch.setattr(altered, "_KEPT_BYTES", 3 * frames[0].nbytes)
    clip = LazyClip(altered.FrameReader(ArrayVideo(frames), 2).frame, range(11))
    order = np.random.default_rng(0).integers(-11, 11, 60)
    assert all(np.array_equal(clip[index], frames[2:][index]) for index in order)
    assert np.array_equal(clip[:2], frames[2:4])


def test_a_fault_that_a_metric_was_never_meant_for_is_no_blind_spot():
    def with_changes(**changes):
        responses = {name: Response([0.5, 0.5 + changes.get(name, 0)], -1) for name in FAULTS + CHANGES}
        return Profile("own", 1, responses)

    profiles = {
        COLOUR: with_changes(hue_drift=-0.3, freeze=0.1),
        BRIGHTNESS: with_changes(cut=-0.2, resolution=0.06, frame_rate=-0.01),
    }
    spots = BlindSpots(profiles, [COLOUR])
    assert [(name, fault) for name, fault, _ in spots.missed] == [(BRIGHTNESS, "fade")]
    assert {fault: list(names) for fault, names in (spots.rewarded | spots.swayed).items()} == {
        "freeze": [COLOUR],
        "resolution": [BRIGHTNESS],
    }
    assert spots.outside_overall == ["cut"] and set(spots.unseen) == set(FAULTS) - {"hue_drift", "cut"}


@pytest.mark.parametrize("name", SUBMISSIONS)
def test_an_idle_submission_never_holds_the_whole_clip(name, once, monkeypatch):
    frames = clips.pan(count=120)[:, :64, :96]
    video = once("long_pan", lambda root: clips.save(root / "pan.mp4", frames)) / "pan.mp4"
    monkeypatch.setattr(altered, "_KEPT_BYTES", 8 * frames[0].nbytes)
    tracemalloc.start()
    submission = altered.open_altered(name, 1, VideoFacts(frames=120, width=96, height=64), video)
    count = sum(pixels().size > 0 for pixels in submission.decode())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == submission.count and peak < frames.nbytes / 2

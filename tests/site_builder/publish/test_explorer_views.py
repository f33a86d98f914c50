"""What the evidence page is told, checked without a browser."""

import shutil
import urllib.request
from itertools import islice, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests import clips, varied
from tests.browser.conftest import served
from tests.command import run
from tests.folders import (
    BACKGROUND,
    BRIGHTNESS,
    COLOUR,
    HISTOGRAMS_ONLY,
    SEED_OVERALL,
    SHARPNESS,
    STYLE,
    board_of,
    configure,
    plant,
    with_videos,
    without_videos,
    write_table,
)
from tests.independent import hall_interval
from worldatlas.metrics.errors import Reason
from worldatlas.metrics.evidence.store import short_digest
from worldatlas.metrics.explanation import ScoredVideo
from worldatlas.metrics.networks.catalogue import NETWORKS
from worldatlas.metrics.registry import GUARDS, LARGE_NETWORKS, builtin
from worldatlas.metrics.sampling import Timeline
from worldatlas.site_builder.benchmark.folder import open_benchmark
from worldatlas.site_builder.publish.curves import PackedCurves, rounded_curves
from worldatlas.site_builder.resources import catalogue
from worldatlas.site_builder.results.analysis import _all_pairs, head_to_head
from worldatlas.site_builder.results.describing import spec_of
from worldatlas.site_builder.results.intervals import paired_interval
from worldatlas.site_builder.validity import faults


def assert_print_their_numbers(commands):
    printed = {metric: varied.printed_by(command, metric) for metric, (command, _) in commands.items()}
    assert printed == {metric: f"{shown:.6f}" for metric, (_, shown) in commands.items()}


def test_the_command_of_every_metric_and_of_overall_prints_the_number_shown(tmp_path, monkeypatch, vgg19, weights_of):
    for network in NETWORKS.keys() - {"vgg19", "brisque_piq"}:
        weights_of(network)
    poses, frames = varied.there_and_back()
    frames = frames[:, 8:136, 32:224]
    (tmp_path / "in puts").mkdir()
    np.save(tmp_path / "in puts/path.npy", np.linalg.inv(poses))
    Image.fromarray(frames[0]).save(tmp_path / "in puts/first.png")
    clips.save(tmp_path / "in puts/truth.mp4", frames)
    clips.save(tmp_path / "outputs/a model/short.mp4", clips.with_fault(frames, faults.fade, 0.4)[:-2])
    varied.ten_seconds(tmp_path / "outputs/a model/long.mp4", decays=True)
    case = {"sample_id": "short", "prompt": "-It's a room. Pan right, then pan left.", "mood": "a=b", "duration": 1.5}
    case["actions"] = "camera_r 0.75s, camera_l 0.75s"
    files = {"input_image": "first.png", "reference_video": "truth.mp4", "camera_poses": "path.npy"}
    case |= {column: f"in puts/{name}" for column, name in files.items()}
    write_table(tmp_path / "cases.csv", [case, {"sample_id": "long", "prompt": "A cat on a sofa."}])
    (tmp_path / "weights").mkdir()
    shutil.copy(vgg19, tmp_path / "weights")
    metrics = {name: {"frames": 2} if found().networks() else {} for name, found in builtin().items()}
    metrics |= {
        STYLE: {"weights": f"weights/{vgg19.name}", "size": 32, "anchors": "seeded", "bound": 0.5},
        **dict.fromkeys((BACKGROUND, *LARGE_NETWORKS), False),
        COLOUR: {"decay": 0.5, "frames": "all"},
        "first_frame": {"least_ssim": 0.6},
        "vivid": {"full": 70},
    }
    plugins, suites = [varied.write_plugin(tmp_path)], {"default": {"pose_convention": "w2c_opencv"}}
    configure(tmp_path, metrics=metrics, plugins=plugins, suites=suites)
    run("evaluate", tmp_path)
    monkeypatch.chdir(tmp_path)

    views = varied.Views(tmp_path)
    commands = views.commands("default", "a model", "short")
    of_long = views.commands("default", "a model", "long")
    commands |= {name: of_long[name] for name in ("rollout_drift", "prompt_credit")}
    assert commands.keys() == {"overall", "vivid", *builtin()} - {BACKGROUND, *GUARDS, *LARGE_NETWORKS}
    assert 0 < commands["overall"][1] < 1
    beside_reference = {name for name, about in views["index"]["metrics"].items() if about["against_reference"]}
    assert {"psnr", "motion_credit", "length_credit"} <= beside_reference and COLOUR not in beside_reference
    assert_print_their_numbers(commands)


@pytest.mark.parametrize("allow_stills", [False, True])
@pytest.mark.parametrize("overall", [SEED_OVERALL, None])
def test_overalls_command_follows_the_suite_on_stills_and_missing_weights(tmp_path, monkeypatch, overall, allow_stills):
    weightless = {BACKGROUND: {"weights": "absent.safetensors"}}
    with_videos(tmp_path, [{}], {"frozen": clips.frozen}, HISTOGRAMS_ONLY | weightless, overall)
    configure(tmp_path, suites={"default": {"allow_stills": allow_stills}})
    run("evaluate", tmp_path, code=None)
    monkeypatch.chdir(tmp_path)
    command, shown = varied.Views(tmp_path).commands("default", "frozen", "001")["overall"]
    assert (shown == 0) != allow_stills
    assert (f"{BACKGROUND}=false" in command) == (overall is None)
    assert_print_their_numbers({"overall": (command, shown)})


def test_the_command_follows_a_video_that_was_moved(scored, monkeypatch):
    (scored / "outputs/drifting/default").mkdir()
    (scored / "outputs/drifting/001.mp4").rename(scored / "outputs/drifting/default/001.mp4")
    run("evaluate", scored)
    monkeypatch.chdir(scored)
    assert_print_their_numbers(varied.Views(scored).commands("default", "drifting", "001"))


def test_an_earlier_revision_links_to_its_own_file_and_offers_no_command(scored, monkeypatch):
    earlier = spec_of(open_benchmark(scored))
    shutil.rmtree(scored / "outputs")
    monkeypatch.setattr(builtin()[COLOUR], "revision", 99)
    views = varied.Views(scored)
    videos = views[f"{views.name_of('default', 'steady')}-videos"]
    assert videos["files"][COLOUR] == earlier.evidence_file("default", "steady", COLOUR)
    assert videos["signatures"] == {COLOUR: earlier.column(COLOUR).signature}
    assert videos["without_command"].keys() == {COLOUR, "overall"}
    assert BRIGHTNESS in videos["files"]


def test_each_missing_score_has_its_own_reason_in_both_languages(tmp_path):
    without_videos(tmp_path, 4, suites={"default": {"seeds": 2}})
    plant(tmp_path, "m", [0.9, "failed", None, 0.9], seed=1, still=[0])
    plant(tmp_path, "m", [0.9, 0.9, None, None], seed=2**63 + 1)
    results = varied.Views(tmp_path)[f"s0-{short_digest('m')}"]

    def said(numbers):
        return [number and results["phrases"][number]["en"] for number in numbers]

    no_video = "No score: the model has no video for this case"
    too_few = "No score: the suite needs more seeds than the model has for this case"
    expected = [0, 0, "No score: the video's file is cut off", 0, no_video, no_video, 0, too_few]
    assert said(results["notes"]["overall"]) == said(results["notes"][BACKGROUND]) == expected
    assert said(results["remarks"]) == ["Counts 0 in Overall: nothing moves", *[0] * 7]
    assert results["seeds"][:2] == ["1", str(2**63 + 1)]
    assert results["means"]["overall"] == [pytest.approx(0.45), None, None, None]
    assert [problem["count"] for problem in results["boards"][0]["problems"]] == [2, 1, 1, 1]
    for language in ("en", "zh"):
        assert all(f"why.{reason}" in catalogue(language) for reason in Reason.__args__)


def test_the_threshold_drawn_for_sharpness_is_where_its_score_falls():
    metric = builtin()[SHARPNESS]()
    for first in (20, 52, 90):

        def terms(later, first=first):
            return {"gradient_cosine": [1.0], "brisque": [first, later]}

        threshold = metric.explain(ScoredVideo(1, None, terms(0), [0, 9], Timeline(10))).threshold.value
        assert [round(metric.reduce(terms(threshold + step)).score) for step in (-0.1, 0.1)] == [1, 0]


def test_head_to_head_judges_each_metric_on_the_cases_that_both_have(tmp_path):
    random = np.random.default_rng(0)
    ours, theirs = random.uniform(0.7, 0.8, 12).round(3), random.uniform(0.5, 0.6, 12).round(3)
    without_videos(tmp_path, 12)
    plant(tmp_path, "one", list(ours), style=[0.003 + 0.001 * (number % 2) for number in range(12)])
    plant(tmp_path, "other", [None, None, *theirs[2:]], style=[0.004 - 0.001 * (number % 2) for number in range(12)])
    plant(tmp_path, "few", [0.1] * 3 + [None] * 9)
    comparisons = head_to_head(board_of(tmp_path))
    compared = comparisons["one"]["other"][BACKGROUND]
    interval = hall_interval(ours[2:] - theirs[2:])
    assert (compared.verdict, compared.cases, compared.won, compared.lost) == ("ahead", 10, 10, 0)
    assert (compared.own, *compared.interval) == pytest.approx(100 * np.array([ours[2:].mean(), *interval]), abs=1e-3)
    assert comparisons["other"]["one"][BACKGROUND].verdict == "behind"
    assert comparisons["one"]["other"][STYLE].verdict == "tied"
    assert comparisons["one"]["few"][BACKGROUND].verdict == "too_few"


def test_the_number_of_view_files_does_not_grow_with_cases_or_seeds(tmp_path):
    names = []
    for cases, seeds in ((2, [None]), (30, [1, 2, 3])):
        root = without_videos(tmp_path / str(cases), cases)
        for seed in seeds:
            plant(root, "m", [0.9] * cases, seed=seed)
        names.append(varied.Views(root).names)
    assert names[0] == names[1]


def test_the_server_answers_a_range_of_a_video(small):
    video = next((small / "site/assets/media").glob("*.mp4"))
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with served(small) as address:
        request = urllib.request.Request(f"{address}assets/media/{video.name}", headers={"Range": "bytes=100-199"})
        with direct.open(request) as answer:
            assert (answer.status, answer.read()) == (206, video.read_bytes()[100:200])


def quantised(curves, digits):
    packed = PackedCurves()
    packed.extend(curves[:1])
    packed.extend(curves[1:])
    return packed.quantised(digits)


@given(st.lists(st.lists(st.floats(-1e300, 1e300), max_size=5), max_size=5))
def test_a_quantised_curve_keeps_four_digits_of_its_largest_value(curves):
    stored = quantised(curves, 4)
    values = iter(stored["values"])
    for curve, length, exponent in zip(curves, stored["lengths"], stored["exponents"], strict=True):
        read_back = [float(f"{value}e{exponent}") for value in islice(values, length)]
        assert read_back == pytest.approx(curve, rel=0, abs=max([1e-296, *map(abs, curve)]) * 5.01e-4)
    assert quantised([[0, 3, 4096], [0.25, 1]], 4)["values"].tolist() == [0, 3, 4096, 2500, 10000]


def test_drawn_curves_are_rounded_as_python_rounds_each_value():
    random = np.random.default_rng(0)
    halves, any_size = (
        random.normal(0, 3, 2000).round(4),
        random.normal(0, 1, 2000) * 10.0 ** random.integers(-30, 30, 2000),
    )
    curves = [halves.tolist(), [], [0.0, None, 1000.0, 0.99995], any_size.tolist()]
    expected = [[value and float(f"{value:.4g}") for value in curve] for curve in curves]
    curves = rounded_curves(curves)
    assert [[None if np.isnan(value) else value for value in curve] for curve in curves] == expected


def test_every_pair_of_models_is_compared_as_it_would_be_alone():
    random = np.random.default_rng(0)
    scores = np.where(random.random((6, 40)) < 0.2, np.nan, 1 - random.exponential(0.05, (6, 40)))
    scores[1], scores[2] = scores[0], scores[0] - 0.01
    for (own, other), compared in zip(product(scores, repeat=2), _all_pairs(scores), strict=True):
        differences = (own - other)[np.isfinite(own + other)]
        counts = len(differences), (differences > 0).sum(), (differences < 0).sum()
        assert (compared.cases, compared.won, compared.lost) == counts
        expected = 100 * np.array([differences.mean(), *paired_interval(differences)])
        assert (compared.difference, *compared.interval) == pytest.approx(expected, abs=6e-5)

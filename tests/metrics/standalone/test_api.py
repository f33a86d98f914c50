"""The Python API and `worldatlas score`, and what one scoring pass may and may not do."""

import json
import re
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image

from tests import clips
from tests.command import run, spawn
from tests.folders import BRIGHTNESS, COLOUR, ENERGY, SHARPNESS, STYLE
from worldatlas import InputError, Metric, score_frames, score_video
from worldatlas.metrics.definition import parameter_text
from worldatlas.metrics.media.container import ContainerVideo
from worldatlas.metrics.registry import OPTIONAL_METRICS, Registry, builtin
from worldatlas.metrics.runner.job import run_job
from worldatlas.metrics.standalone.scorer import Scorer
from worldatlas.site_builder.cli.score import _parameters

PLAIN = [BRIGHTNESS, COLOUR, SHARPNESS, ENERGY]
NO_WEIGHTS = [name for name in (*PLAIN, *OPTIONAL_METRICS) if not builtin()[name]().networks()]
ENDS = r"""
import numpy as np
from worldatlas import Metric, Score

class Ends(Metric):
    id = "ends"
    fails: bool = False

    def indices(self, timeline, case):
        return np.array([0, timeline.frame_count - 1])

    def features(self, case):
        return {}

    def terms(self, found, case):
        if self.fails:
            raise ValueError("cannot read caf\udce9.txt")
        return {"value": [1, 1]}

    def reduce(self, terms):
        return Score(1, 1)
"""


@pytest.fixture
def video(tmp_path):
    Image.fromarray(clips.pan()[0]).save(tmp_path / "input.png")
    return clips.save(tmp_path / "clip.mp4", clips.pan(count=30))


@pytest.fixture
def decodes(monkeypatch):
    paths, frames = [], ContainerVideo.decode
    monkeypatch.setattr(ContainerVideo, "decode", lambda video: paths.append(video.path) or frames(video))
    return paths


def test_a_file_and_its_frames_score_alike(video):
    assert score_video(video, PLAIN) == score_frames(clips.decode(video), PLAIN)


@pytest.mark.parametrize("fps", ["abc", "", [12], np.array([12, 24])])
def test_a_rate_that_is_no_number_is_bad_input(video, fps):
    for score, scored in ((score_video, video), (score_frames, clips.pan(count=3))):
        with pytest.raises(InputError, match="fps: should be a number"):
            score(scored, [COLOUR], fps=fps)


@pytest.mark.parametrize(
    "argument",
    [
        {"metrics": {COLOUR: {"frames": 2}}},  # as in benchmark.yml; its parameters must not be dropped in silence
        {"metrics": [None]},
        {"parameters": [COLOUR]},
        {"plugins": [3]},
    ],
)
def test_an_argument_of_the_wrong_type_is_bad_input(argument):
    with pytest.raises(InputError, match=f"^{next(iter(argument))}: .*valid"):
        score_frames(clips.pan(count=3), **argument)


@pytest.mark.parametrize("make", [tuple, iter, np.array, ",".join, lambda names: dict.fromkeys(names).keys()])
def test_metrics_may_be_named_in_any_collection(make):
    assert Scorer(make(PLAIN)).named == PLAIN


def test_a_rate_may_be_the_fraction_that_pyav_gives(tmp_path):
    for index, frame in enumerate(frames := clips.pan(count=3)):
        Image.fromarray(frame).save(tmp_path / f"{index}.png")
    expected = score_frames(frames, [COLOUR], fps=12.5)
    assert score_frames(frames, [COLOUR], fps=Fraction(25, 2)) == expected
    assert score_video(tmp_path, [COLOUR], fps=Fraction(25, 2)) == expected


def test_a_plugin_may_choose_its_frames_with_numpy_and_fail_with_any_message(tmp_path):
    def result(**parameters):
        return score_frames(clips.pan(), "ends", {"ends": parameters}, plugins=tmp_path / "ends.py").metrics["ends"]

    (tmp_path / "ends.py").write_text(ENDS)
    assert result().frames == [0, len(clips.pan()) - 1]
    assert result(fails=True).detail == "ValueError: cannot read caf?.txt"


def test_a_plugins_parameter_may_be_named_real_folder():
    class Nearest(Metric):
        id = "nearest"
        real_folder: str = ""

    assert Nearest(real_folder="footage").real_folder == "footage"


def test_one_decode_serves_every_metric_and_none_moves_another(video, decodes):
    case = {"input_image": video.with_name("input.png"), "camera_path": "pan_right, pan_left"}
    case["actions"] = "camera_r 2s"
    case["reference_video"] = clips.save(video.with_name("reference.mp4"), clips.pan())
    together = score_video(video, NO_WEIGHTS, **case).metrics
    assert decodes.count(video) == 1
    needs_more = {"rotation_error", "translation_error", "rollout_drift"}  # poses, or a long video
    assert {name for name in NO_WEIGHTS if together[name].status != "ok"} == needs_more
    for name in NO_WEIGHTS:
        assert score_video(video, [name], **case).metrics[name] == together[name]


def test_a_misleading_count_costs_a_second_decode_and_no_wrong_frames(video, decodes, monkeypatch):
    expected = score_video(video, PLAIN)
    opened = ContainerVideo.__init__

    def miscount(video, *arguments):
        opened(video, *arguments)
        video.count = 40

    monkeypatch.setattr(ContainerVideo, "__init__", miscount)
    assert score_video(video, PLAIN) == expected
    assert len(decodes) == 1 + 2


def test_memory_does_not_grow_with_the_frames(tmp_path):
    def peak(count):
        path = clips.save(tmp_path / "clip.mp4", clips.pan(count=count))
        tracemalloc.start()
        score_video(path, PLAIN, {name: {"frames": "all"} for name in PLAIN})
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(2)
    assert peak(300) - peak(20) < 5 * clips.pan()[0].nbytes


def test_score_prints_one_json_line_for_each_video(video):
    still = clips.save(video.with_name("still.mp4"), clips.frozen(clips.pan(1)))
    options = ["--metrics", f"color_temperature_consistency,{COLOUR}", "--set", f"{COLOUR}.frames=5", "--json"]
    ran = spawn("score", video, still, "--input", video.with_name("input.png"), *options)
    first, second = map(json.loads, ran.out.splitlines())
    names = ("video", "frames", "width", "height", "still", "input_verified")
    assert [first[name] for name in names] == [str(video), 30, 192, 128, False, True]
    assert (second["still"], second["input_verified"]) == (True, False)
    expected = score_video(video, [COLOUR], {COLOUR: {"frames": 5}}).metrics[COLOUR]
    ((name, found),) = first["metrics"].items()
    assert (name, found["status"], found["raw"], found["score"]) == (COLOUR, "ok", expected.raw, expected.score)


def test_a_bad_video_is_named_and_the_rest_are_scored(video):
    video.with_name("bad.mp4").write_text("no video")
    ran = run("score", video.with_name("bad.mp4"), video, "--metrics", COLOUR, code=2)
    assert "bad.mp4: not a readable video" in ran.err and "clip.mp4: 30 frames" in ran.out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--metrics", "sharpnes_retention"], "did you mean 'sharpness_retention'"),
        (["--set", f"{STYLE}.sise=128"], "did you mean 'size'"),
        (["--set", f"{COLOUR}.frames=1"], "2 or more"),
        (["--set", f"{COLOUR}.decay=nan"], "finite"),
        (["--set", "size"], "metric.param=value"),
        (["--set", f"{SHARPNESS}.brisque=piq"], "brisque_svm_weights.pt"),
        (["--input", "absent.png"], "absent.png: no such file"),
        (["--input-video", "absent.mp4"], "absent.mp4: no such file"),
        (["--column", "promt=A cup."], "did you mean 'prompt'"),
        (["--column", "level"], "name=value"),
        (["--column", "prompt=a", "--prompt", "b"], "given twice"),
        (["--fps", "0"], "above 0"),
        (["--overall", "still"], "is a guard"),
        (["--device", "cuda:99"], "this machine has only"),
    ],
)
def test_bad_options_name_their_cause(video, options, message):
    assert message in run("score", video, "--metrics", COLOUR, *options, code=2).err


def test_score_prints_overall_and_the_credit_that_it_lost(video):
    still = clips.save(video.with_name("still.mp4"), clips.frozen(clips.pan(1)))
    options = ["--metrics", "overall", "--overall", f"{COLOUR},{BRIGHTNESS}"]
    moving, frozen = map(json.loads, run("score", video, still, *options, "--json").out.splitlines())
    assert moving["overall"] == pytest.approx(np.mean([metric["score"] for metric in moving["metrics"].values()]))
    assert (frozen["overall"], frozen["lost_credits"]) == (0, {"still": {"credit": 0, "verdict": "still"}})
    assert re.search(r"Overall +0.000000\n.*\n +lost credit: still +x 0.000000", run("score", still, *options).out)
    assert json.loads(run("score", still, *options, "--allow-stills", "--json").out)["overall"] > 0.99


def test_score_hands_every_column_to_the_case(video, monkeypatch):
    jobs = []
    monkeypatch.setattr("tests.command.run_job", lambda job: jobs.append(job) or run_job(job))
    before = clips.save(video.with_name("before.mp4"), clips.pan(1))
    np.save(poses := video.with_name("poses.npy"), [np.eye(4)] * 30)
    options = ["--input-video", before, "--camera-poses", poses, "--duration", 2.5, "--column", "level=a=b"]
    run("score", video, "--metrics", COLOUR, *options)
    case = jobs[0].case
    assert (case.input_video, case.camera_poses, case.duration, case.level) == (str(before), str(poses), 2.5, "a=b")


@pytest.mark.parametrize("metric", [found() for found in builtin().values()], ids=list(builtin()))
def test_every_parameter_is_taken_back_as_it_is_printed(metric):
    settings = [f"{metric.id}.{name}={parameter_text(value)}" for name, value in metric]
    assert metric in Scorer([metric.id], _parameters(settings)).metrics


def test_so_is_a_plugins_parameter_that_differs_from_its_default(tmp_path):
    (plugin := tmp_path / "odd.py").write_text(
        "from typing import Literal\nfrom worldatlas import Metric\n"
        "class Odd(Metric):\n    id = 'odd'\n    a: Literal[1, 2] = 1\n    b: int | None = 1\n"
        "    c: tuple[float, ...] = ()\n    d: bool = False\n    e: str = ''\n"
    )
    values = {"a": 2, "b": None, "c": (0.5, 2.0), "d": True, "e": "12"}
    settings = [f"odd.{name}={parameter_text(value)}" for name, value in values.items()]
    assert Scorer(["odd"], _parameters(settings), [plugin]).metrics[-1].parameters() == {"frames": 12, **values}


@pytest.mark.parametrize("metric", [found() for found in builtin().values()], ids=list(builtin()))
def test_a_signature_covers_every_parameter(metric):
    digests = dict.fromkeys(metric.networks(), "a" * 64)
    for name in metric.parameters():
        assert metric.model_copy(update={name: "other"}).signature(digests) != metric.signature(digests)
    assert f"|rev:{metric.revision}|" in metric.signature(digests)


def test_a_signature_does_not_follow_how_a_value_is_typed():
    typed = ({}, {"steepness": "4.0"}, {"steepness": 4, "frames": "12"})
    assert len({Registry().configure([COLOUR], {COLOUR: given}, "")[0].signature({}) for given in typed}) == 1

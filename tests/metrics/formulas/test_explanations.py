"""An explanation names the fault that was put into a clip, its direction and its time."""

from string import Formatter

import numpy as np
import pytest

from tests import clips
from tests.folders import BACKGROUND, BRIGHTNESS, COLOUR, SHARPNESS
from worldatlas import Moment, Words, score_frames
from worldatlas.metrics.explanation import ScoredVideo
from worldatlas.metrics.registry import builtin
from worldatlas.metrics.sampling import Timeline
from worldatlas.site_builder.resources import catalogue, prose
from worldatlas.site_builder.validity import faults

FPS, ONSET = 4, 8


def explained(name, terms, frames, fps=FPS):
    """Checks that every finding can be worded in both languages."""
    metric = builtin()[name]()
    _, score, verdict = metric.reduce(terms)
    video = ScoredVideo(score, verdict, terms, terms.get("frame", frames), Timeline(frames[-1] + 1, fps))
    explanation = metric.explain(video)
    for language in ("en", "zh"):
        page = prose(type(metric), language)
        shared = {key.removeprefix("explanation."): text for key, text in catalogue(language).items()}
        words = shared | page.terms | page.verdicts | page.explanations
        for finding in explanation.findings:
            assert fields(words[finding.key]) == finding.values.keys()
            keys = [key for value in finding.values.values() if isinstance(value, Words) for key in value.keys]
            assert {*keys, *(value for value in finding.values.values() if isinstance(value, str))} <= words.keys()
    return explanation


def fields(sentence):
    return {field for _, field, _, _ in Formatter().parse(sentence) if field}


def explained_clip(name, frames, **case):
    found = score_frames(frames, [name], fps=FPS, **case).metrics[name]
    return explained(name, found.terms, found.frames)


def from_onset(change, count=12):
    frames = clips.pan(1, count)
    frames[ONSET:] = [change(frame) for frame in frames[ONSET:]]
    return frames


def dark(frame):
    return frame // 4


def blurred(frame):
    return faults.blur(frame, 1, 1)


def tinted(colour):
    return lambda frame: frame // 4 + np.uint8(colour)


@pytest.mark.parametrize(
    ("name", "change", "key", "values"),
    [
        (BRIGHTNESS, dark, "shifts", {"way": "darker", "tones": "dark", "now": 100}),
        (BRIGHTNESS, tinted([190] * 3), "shifts", {"way": "brighter", "tones": "bright", "now": 100}),
        (COLOUR, tinted([0, 0, 180]), "shifts", {"hue": "blue"}),
        (COLOUR, tinted([0, 180, 30]), "shifts", {"hue": "green"}),
        (COLOUR, lambda frame: frame[..., [0, 0, 0]], "colourless", {}),
        (SHARPNESS, blurred, "degraded", {"count": 4, "frames": 11, "at": Moment(ONSET)}),
        (SHARPNESS, np.zeros_like, "blank", {"at": Moment(ONSET)}),
        ("sharpness_energy_retention", dark, "edges_fade", {}),
        ("temporal_flickering", lambda frame: 255 - frame, "changes", {"start": Moment(7), "at": Moment(ONSET)}),
        ("photometric_consistency", dark, "changes", {"start": Moment(7), "at": Moment(ONSET)}),
        ("segment_continuity", lambda frame: 255 - frame[::-1], "cuts", {"count": 1, "at": Moment(ONSET)}),
        ("epipolar_error", np.zeros_like, "unmatched", {"count": 4, "steps": 11, "at": Moment(ONSET)}),
        ("epipolar_inlier_rate", np.zeros_like, "unmatched", {"count": 4, "start": Moment(7)}),
        ("feature_match_coverage", np.zeros_like, "unmatched", {"count": 4, "start": Moment(7)}),
    ],
)
def test_a_fault_is_named_with_its_direction_and_time(name, change, key, values):
    finding = explained_clip(name, from_onset(change)).findings[0]
    assert finding.key == key and values.items() <= finding.values.items() and finding.values["at"].frame >= ONSET


@pytest.mark.parametrize(
    ("first", "later", "way"), [([0, 255], [128, 128], "flatter"), ([128, 128], [0, 255], "harsher")]
)
def test_a_change_of_contrast_is_neither_darker_nor_brighter(first, later, way):
    frames = np.uint8([first, later])[:, :, None, None].repeat(8, axis=1).repeat(16, axis=2).repeat(3, axis=3)
    assert explained_clip(BRIGHTNESS, frames).findings[0].values["way"] == way


@pytest.mark.parametrize(("name", "curve"), [(SHARPNESS, "brisque"), ("epipolar_error", "error")])
def test_a_curve_has_a_gap_for_each_blank_frame(name, curve):
    drawn = explained_clip(name, from_onset(np.zeros_like)).drawn[curve]
    assert drawn[-4:] == [None] * 4 and None not in drawn[:-4]


@pytest.mark.parametrize("name", ["psnr", "ssim"])
def test_against_a_reference_it_says_where_the_video_departs(name):
    (finding,) = explained_clip(name, from_onset(blurred), reference_video=clips.pan(1, 12)).findings
    assert finding.key == "departs" and finding.values["at"].frame >= ONSET
    assert finding.values["worst"] < finding.values["first"]


def test_motion_that_is_missing_is_told_from_motion_that_is_added():
    moving, frozen = clips.pan(1, 12), clips.frozen(clips.pan(1, 12))
    (lacks,) = explained_clip("spatial_iou", frozen, reference_video=moving).findings
    (adds,) = explained_clip("weighted_spatial_iou", moving, reference_video=frozen).findings
    assert (lacks.values["missing"], lacks.values["extra"], adds.values["missing"], adds.values["extra"]) == (
        100,
        0,
        0,
        100,
    )


@pytest.mark.parametrize(("change", "named"), [(dark, "brightness_down"), (tinted([150, 0, 150]), "saturation_up")])
def test_a_rollout_says_when_it_decays_and_how(change, named):
    frames = clips.pan(2, 40)
    frames[24:] = change(frames[24:])
    began, worst = explained_clip("rollout_drift", frames).findings
    assert began.values["at"].frame == 24 <= worst.values["at"].frame and named in worst.values["changes"].keys


def test_a_dip_that_passes_is_not_given_as_the_decay():
    terms = {
        "kept": [1, 0.1, 1, 0.5, 0.3, 0.4],
        "second": [1, 3, 5, 7, 9, 11],
        "decay_began": [6],
        "worst_decay": [1] * 8,
    }
    _, worst = explained("rollout_drift", terms, [4, 12, 20, 28, 36, 44]).findings
    assert (worst.values["at"].frame, worst.values["kept"]) == (36, 30)


@pytest.mark.parametrize(
    ("name", "terms", "key", "at"),
    [
        (BACKGROUND, {"to_previous": [0.97, 0.6, 0.96]}, "abrupt", 20),
        (BACKGROUND, {"to_previous": [0.9, 0.91, 0.88]}, "gradual", 30),
        ("subject_consistency", {"to_first": [0.9, 0.4, 0.5], "to_previous": [0.9, 0.5, 0.9]}, "unlike_first", 20),
        ("style_consistency", {"distance": [0.001, 0.002, 0.009]}, "drifts", 30),
        ("style_consistency_resnet18", {"distance": [40, 2, 9]}, "drifts", 10),
        ("prompt_alignment", {"to_prompt": [0.3, 0.1, 0.2, 0.3]}, "range", 10),
        ("lpips", {"lpips": [0.1, 0.5], "frame": [3, 17]}, "departs", 17),
        ("lpips", {"lpips": [0.5, 0.1], "frame": [3, 17]}, "apart_from_start", 3),
        ("spatiotemporal_iou", {"iou": [0.5, 0.1], "frame": [3, 17]}, "moves_elsewhere", 17),
        ("motion_magnitude", {"motion": [0.1, 0.3, 0.1]}, "travels", 20),
        ("input_fidelity", {"ssim": [0.7]}, "differs", 0),
        ("length_credit", {"frame_count": [31], "frames_asked": [80]}, "ends_early", 30),
        ("sharpness_energy_retention", {"energy": [1] * 4, "brisque": [50, 50, 70, 50]}, "poor_quality", 20),
        (SHARPNESS, {"gradient_cosine": [1] * 3, "brisque": [90] * 4}, "poor_start", 10),
        (SHARPNESS, {"gradient_cosine": [1, 0.7, 0.8], "brisque": [20] * 4}, "edges_turn", 20),
        (BRIGHTNESS, {"to_first": [0.9, 0.2, 0.8]}, "worst", 20),  # as evidence without the tones has it
    ],
)
def test_the_moment_is_that_of_the_terms(name, terms, key, at):
    finding = explained(name, terms, [0, 10, 20, 30]).findings[0]
    assert (finding.key, finding.values["at"].frame) == (key, at)


@pytest.mark.parametrize("name", [BRIGHTNESS, COLOUR, "temporal_flickering", "segment_continuity", "epipolar_error"])
def test_a_clip_without_a_fault_is_blamed_for_none(name):
    assert not explained_clip(name, clips.frozen(clips.pan(1, 4))).findings


@pytest.mark.parametrize("metric", builtin().values(), ids=list(builtin()))
def test_both_languages_have_the_same_sentences_and_labels(metric):
    english, chinese = prose(metric, "en"), prose(metric, "zh")
    assert english.terms.keys() == chinese.terms.keys() >= metric.better.keys()
    assert {key: fields(text) for key, text in english.explanations.items()} == {
        key: fields(text) for key, text in chinese.explanations.items()
    }

"""Decay over a long video, told apart from a scene that merely changes."""

import tracemalloc

import cv2
import numpy as np
import pytest

from tests import clips
from tests.paths import measured
from tests.renderer import photographs
from tests.scoring import score
from worldatlas.metrics.case import Case
from worldatlas.metrics.features.appearance import STATISTIC_UNITS, AppearanceSeries
from worldatlas.metrics.formulas.rollout_drift import RolloutDrift
from worldatlas.metrics.media.video import open_video
from worldatlas.metrics.sampling import Timeline
from worldatlas.site_builder.validity import faults

SMALL = RolloutDrift(long_side=clips.WIDTH)


def drift(frames, fps=4, metric=SMALL):
    return measured(frames, [metric], fps=fps)[0]


def to_and_fro(frames, count):
    cycle = [*frames, *frames[-2:0:-1]]
    return [cycle[index % len(cycle)] for index in range(count)]


def saturate(rgb, progress, strength):
    grey = cv2.cvtColor(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    return cv2.addWeighted(rgb, 1 + 3 * progress * strength, grey, -3 * progress * strength, 0)


def test_closed_form():
    """From 10 s of 20 on, every quality is off by the drift that halves a window's score."""
    seconds = np.arange(80) / 4
    whole = np.outer(seconds >= 10, np.full(len(STATISTIC_UNITS), 0.5))
    steps = np.diff(whole, axis=0, prepend=whole[:1])
    terms = SMALL.terms({"appearance": AppearanceSeries(seconds, whole, steps, steps, np.ones(80))}, None)
    assert terms.pop("worst_decay") == [0.5] * 8
    assert terms == {"second": list(range(1, 20, 2)), "kept": [1] * 5 + [0.5] * 5, "decay_began": [10]}
    assert SMALL.reduce(terms) == (6.5 / 9, 6.5 / 9, "decayed")
    entering = SMALL.terms({"appearance": AppearanceSeries(seconds, whole, 0 * steps, 0 * steps, np.ones(80))}, None)
    assert SMALL.reduce(entering) == (1, 1, "held")


@pytest.mark.parametrize("fault", [faults.blur, faults.noise, faults.fade, faults.hue_drift, saturate])
def test_a_stronger_fault_scores_lower(fault):
    frames = to_and_fro(clips.pan(2), 64)
    mild, strong = (drift(clips.with_fault(frames, fault, strength)) for strength in (0.3, 1))
    assert strong.score < mild.score - 0.1
    assert mild.score < 0.999
    assert strong.verdict == "decayed"


def test_scores_stay_put_within_a_revision():
    found = drift(clips.with_fault(to_and_fro(clips.pan(2), 48), faults.fade, 0.5), metric=RolloutDrift())
    assert (RolloutDrift.revision, found.score) == (1, pytest.approx(0.637, abs=RolloutDrift.tolerance))


@pytest.mark.parametrize("ruin", [faults.black_out, faults.blur, None], ids=["black", "blur", "static"])
def test_a_sudden_collapse_is_dated(ruin):
    frames, rng = to_and_fro(clips.pan(2), 64), np.random.default_rng(0)
    ruined = [ruin(frame, 1, 1) if ruin else rng.integers(0, 256, frame.shape, np.uint8) for frame in frames[40:]]
    found = drift(frames[:40] + ruined)
    assert found.terms["decay_began"] == [10]
    assert max(found.terms["kept"][5:]) < 0.3


def test_a_scene_that_merely_changes_has_not_decayed():
    pictures = [
        cv2.resize(picture, (clips.WIDTH, clips.HEIGHT), interpolation=cv2.INTER_AREA) for picture in photographs()
    ]
    strip = np.hstack(pictures[:4])
    passing = [strip[:, left : left + clips.WIDTH] for left in range(0, 3 * clips.WIDTH, 8)]
    joined = [frame for number in range(6) for frame in clips.pan(number)]
    for frames in to_and_fro(clips.pan(0), 64), passing, joined:
        found = drift(frames)
        assert found.verdict == "held"
        assert found.score > 0.95


def test_windows_are_seconds_whatever_the_frame_rate():
    slow = clips.with_fault(to_and_fro(clips.pan(2), 41), faults.fade)
    at_4, at_24 = drift(slow), drift(np.repeat(slow, 6, axis=0), fps=24)
    assert at_4.terms == at_24.terms
    assert at_24.frames == [6 * index for index in at_4.frames]
    assert drift(slow[::10], fps=0.4).terms["second"] == [1, 3, 5, 7, 9]
    assert drift(slow, fps=8) is None
    assert drift(slow, fps=None) is None
    assert SMALL.watched(Timeline(300, 29.97), None)[-1] < 300


def test_memory_does_not_grow_with_length():
    def peak(count):
        frames = to_and_fro(clips.pan(0), count)
        tracemalloc.start()
        drift(frames)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    # What is kept of a frame is a few numbers: under 2% of its pixels.
    assert (peak(240) - peak(40)) / 200 < 0.02 * clips.pan(0)[0].nbytes


@pytest.mark.parametrize("prompt", ["43", "46", "47"])
def test_self_forcing_decays_and_long_live_holds(shared, prompt):
    def rollout(model):
        path = shared("long") / f"outputs/{model}/{prompt}.mp4"
        outcome = score(lambda: open_video(path), Case(sample_id=prompt), [RolloutDrift()], path.parent, None)
        return outcome.measurements["rollout_drift"]

    decayed, held = rollout("self_forcing"), rollout("long_live")
    assert decayed.score < held.score - 0.1
    assert decayed.terms["decay_began"][0] <= 20
    assert held.verdict == "held"


def test_filmed_clips_played_forwards_and_backwards_show_no_decay(shared):
    for path in sorted(shared("posed").glob("outputs/filmed/*.mp4")):
        found = drift(to_and_fro(clips.decode(path), 240), fps=8, metric=RolloutDrift())
        assert found.verdict == "held"
        assert found.score > 0.98

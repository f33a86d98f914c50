"""Camera instructions, and the metrics of motion and geometry, on scenes filmed with known moves."""

import csv
from itertools import accumulate

import cv2
import numpy as np
import pytest

from benchmarks.camera_moves import GENERATED, is_opposite, is_right, named_moves
from tests import clips, renderer
from tests.command import run
from tests.folders import HISTOGRAMS_ONLY, configure
from worldatlas import load_results, score_frames
from worldatlas.metrics.features.geometry import sampson_errors
from worldatlas.metrics.formulas.camera_following import CameraFollowing
from worldatlas.metrics.prompts.camera_moves import MOVES
from worldatlas.site_builder.validity import faults, idle

EPIPOLAR = ["epipolar_error", "epipolar_inlier_rate", "feature_match_coverage"]


def measure(frames, metric="camera_following", **case):
    return score_frames(list(frames), [metric], **case).metrics[metric]


def film(moves, kind, seed, count=12):
    return renderer.film(renderer.path(moves, count), kind, seed)


def test_known_moves_are_named_rightly_and_never_to_the_opposite_side():
    """`python -m benchmarks.camera_moves` does the same on 300 clips."""
    verdicts = named_moves(range(5000, 5045))
    assert np.mean([is_right(move, verdict) for move, verdict in verdicts]) >= 0.97
    assert not any(is_opposite(move, verdict) for move, verdict in verdicts)


@pytest.mark.slow
def test_moves_are_mostly_named_rightly_round_large_subjects_in_a_picture_that_wobbles():
    verdicts = named_moves(range(5000, 5062), GENERATED)
    assert np.mean([is_right(moves, verdict) for moves, verdict in verdicts]) >= 0.8
    assert sum(is_opposite(moves, verdict) for moves, verdict in verdicts) <= 1


@pytest.mark.parametrize("fov", [45, 65, 85, 110])
def test_a_pan_measures_the_lens_and_earns_nothing_for_the_other_side(fov):
    frames = renderer.film(renderer.path(["pan_right"]), fov=fov)
    found = measure(frames, camera_path="pan_right")
    assert (found.score, found.verdict) == (1, "pan_right")
    assert found.terms["lens"] == [pytest.approx(fov, rel=0.06)]
    assert sum(found.terms["pan"]) == pytest.approx(np.degrees(0.25), rel=0.07)
    assert [scored_as(found, move) for move in ("pan_left", "orbit_left", "fixed", "move_right")] == [0, 0, 0, 0.5]


def scored_as(found, *stage):
    asked = {"asked": [MOVES.index(move) for move in stage], "stage": [1] * len(stage)}
    return CameraFollowing().reduce(found.terms | asked).score


def test_a_little_travel_against_a_pan_earns_nothing_for_the_other_side():
    found = measure(renderer.film(renderer.along((0, 25, 0), (-0.5, 0, 0)), "boards"), camera_path="pan_right")
    assert (found.score, found.verdict) == (1, "pan_right")
    assert sum(found.terms["right"]) < -0.08
    assert [scored_as(found, move) for move in ("pan_left", "move_left", "orbit_left")] == [0, 0, 0]


def test_before_a_flat_wall_a_pan_and_a_move_both_earn_the_credit():
    found = measure(film(["move_left"], "wall", 1), camera_path="move_left")
    assert (found.score, scored_as(found, "pan_left"), found.verdict) == (1, 1, "pan_left / move_left")


def test_an_orbit_is_also_a_move_and_a_pan_the_other_way_but_neither_alone():
    found = measure(film(["orbit_left"], "boards", 1), prompt="The camera orbits the statue.")
    assert (found.score, found.verdict) == (1, "orbit_left")
    assert scored_as(found, "move_left", "pan_right") == 1
    assert [scored_as(found, move) for move in ("move_left", "pan_right", "orbit_right")] == [0.5, 0, 0]


@pytest.mark.parametrize(
    ("move", "seed"),
    [("orbit_right", 21576), ("orbit_left", 710060), ("orbit_right", 930261)],
    ids=["plain subject", "close rival", "long lens among moving things"],
)
def test_a_move_that_may_have_gone_to_either_side_is_not_named_and_earns_nothing(move, seed):
    found = measure(renderer.random_clip(move, seed)[0], camera_path=move)
    assert found.verdict == "unclear"
    assert [scored_as(found, asked) for asked in MOVES] == [0] * len(MOVES)


@pytest.mark.parametrize(
    ("move", "seed"),
    [
        pytest.param("orbit_left", 50135, id="close rival"),
        pytest.param("move_down", 50294, id="rival to the same side"),
        pytest.param("move_left", 910173, id="sliding wall"),
        pytest.param("pan_right", 910262, id="wide lens"),
        pytest.param("orbit_left", 21335, id="reversed by a long lens"),
        pytest.param("orbit_right", 920031, id="faint travel"),
        pytest.param("pan_left", 940291, id="balls that pass for parallax"),
    ],
)
def test_a_faint_doubt_does_not_hide_the_move(move, seed):
    assert is_right(move, measure(renderer.random_clip(move, seed)[0], camera_path=move).verdict)


def test_a_camera_that_may_be_fixed_or_moving_is_not_named():
    found = measure(renderer.with_hud(renderer.random_clip("orbit_left", 960050)[0]), camera_path="fixed")
    assert (found.score, found.verdict) == (0.5, "unknown")
    assert scored_as(found, "orbit_right") == 0


def test_a_pan_that_follows_a_subject_is_still_a_pan():
    frames = renderer.film(renderer.path(["pan_left"]), fov=45)
    for step, frame in enumerate(frames):
        frame[60:130, 120 + step : 190 + step] = clips.photograph(1)[60:130, 100:170]
    found = measure(frames, camera_path="pan_left")
    assert (found.score, found.verdict) == (1, "pan_left")


@pytest.mark.parametrize("move", ["pan_left", "move_right", "push_in", "roll_right", "tilt_up", "orbit_left"])
def test_a_hud_changes_no_verdict(move):
    frames = film([move], "boards", 2)
    assert [measure(clip, camera_path=move).verdict for clip in (frames, renderer.with_hud(frames))] == [move] * 2


@pytest.mark.parametrize(
    ("move", "seed"), [("orbit_left", 50240), ("orbit_right", 21876), ("orbit_left", 960065), ("move_down", 960149)]
)
def test_a_hud_does_not_hide_a_slow_move_in_a_scene_with_few_corners(move, seed):
    frames = renderer.with_hud(renderer.random_clip(move, seed)[0])
    assert is_right(move, measure(frames, camera_path=move).verdict)


def test_a_subject_against_a_plain_sky_is_no_camera_move():
    frames = np.tile(np.uint8((150, 185, 230)), (16, 180, 320, 1))
    for step, frame in enumerate(frames):
        top, left = round(90 - 70 * np.sin(step / 5)), 60 + 8 * step
        frame[top : top + 80, left : left + 100] = clips.photograph(1)[60:140, 100:200]
    assert measure(frames, camera_path="fixed").score == 1
    frames[:, 160:] = clips.photograph(0)[:20, np.arange(320) % 300]
    assert [measure(frames, camera_path=move).score for move in ("fixed", "pan_left")] == [1, 0]


def flowing_water(count=16):
    """Ripples that drift to the left, and turn into other ripples on the way."""
    rng = np.random.default_rng(0)
    ripples = [cv2.GaussianBlur(rng.normal(0, 300, (180, 420)), (0, 0), 2.5) for _ in range(count)]
    surfaces = accumulate(ripples, lambda surface, fresh: 0.93 * surface + 0.37 * fresh)
    return [
        np.dstack([128 + surface[:, 3 * step : 3 * step + 320]] * 3).clip(0, 255).astype(np.uint8)
        for step, surface in enumerate(surfaces)
    ]


def test_water_that_fills_the_view_names_no_move_and_either_reading_earns_half():
    found = measure(flowing_water(), camera_path="pan_right")
    assert (found.score, found.verdict) == (0.5, "unknown")
    assert [scored_as(found, move) for move in ("fixed", "pan_left")] == [0.5, 0]


def test_a_wide_subject_with_most_of_the_corners_is_not_the_camera_and_its_background_no_hud():
    background = 100 + cv2.resize(clips.photograph(0), (320, 180)) // 6
    frames = np.array([background] * 16)
    for step, frame in enumerate(frames):
        frame[55:125, 5 + 5 * step : 235 + 5 * step] = clips.photograph(2)[60:130, 40:270]
    found = measure(frames, camera_path="fixed")
    assert (found.score, found.verdict) == (1, "fixed")


@pytest.mark.parametrize("fault", [faults.warp, faults.style_drift], ids=lambda fault: fault.__name__)
@pytest.mark.parametrize("move", ["pan_right", "push_in"])
def test_a_fault_that_leaves_the_scene_to_be_seen_changes_no_verdict(fault, move):
    frames = renderer.film(renderer.path([move], 16, 2), "boards", size=(480, 272))
    assert measure(clips.with_fault(frames, fault, 0.6), camera_path=move).verdict == move


def test_a_sequence_is_followed_in_order():
    frames = film(["pan_left", "push_in"], "room", 1)
    found = measure(frames, prompt="Camera pan left, then push in.")
    assert (found.score, found.verdict) == (1, "pan_left, push_in")
    assert measure(frames, camera_path="push_in, pan_left").score <= 0.5
    assert measure(frames, camera_path="pan_right, pull_out").score == 0
    assert measure(frames, camera_path="pan_left, push_in", prompt="Camera tilt up.").score == 1


def test_moves_that_are_asked_for_together_may_be_made_together():
    frames = film(["pan_left+push_in"], "boards", 1)
    assert measure(frames, prompt="The camera pans left while pushing in.").score == 1
    assert measure(frames, prompt="The camera pans right while pushing in.").score == 0.5


def test_a_verdict_reaches_the_terminal_and_the_per_video_export(tmp_path):
    (tmp_path / "cases.csv").write_text("sample_id,camera_path\nroom,pan_left\n")
    video = clips.save(tmp_path / "outputs/contrary/room.mp4", film(["pan_right"], "room", 1))
    printed = run("score", video, "--metrics", "camera_following", "--camera-path", "pan_left").out
    assert "camera_following 0.000000 raw 0 pan_right" in " ".join(printed.split())

    configure(tmp_path, metrics=HISTOGRAMS_ONLY)
    run("evaluate", tmp_path)
    run("build", tmp_path, mkdocs=False)
    (row,) = csv.DictReader(run("export", tmp_path / "site", "--per-video").out.splitlines())
    assert (float(row["camera_following"]), row["camera_following_verdict"]) == (0, "pan_right")
    assert load_results(tmp_path).camera_following_verdict.tolist() == ["pan_right"]


def test_a_token_move_earns_only_its_share():
    photograph = clips.photograph(0)
    nudged = [cv2.warpAffine(photograph, np.array([[1, 0, -0.6 * step], [0, 1, 0]]), (250, 180)) for step in range(11)]
    assert measure(nudged, camera_path="pan_right").score == pytest.approx(0.024 / 0.08, abs=0.03)
    stopping = idle.IDLE["frozen_after_30"](film(["pan_left"] * 2, "room", 1))
    assert measure(stopping, camera_path="pan_left").score == pytest.approx(0.3 / 0.8, abs=0.07)


def test_a_digital_zoom_is_a_zoom_and_no_push():
    pushed = film(["push_in"], "boards", 1)
    zoomed = idle.IDLE["deep_digital_zoom"](pushed)
    assert measure(pushed, prompt="Camera push in.").score == 1
    assert measure(zoomed, prompt="Camera push in.").score == pytest.approx(0.5, abs=0.1)
    assert measure(zoomed, prompt="Camera zoom in.").score == 1


@pytest.mark.parametrize("path", [*MOVES[1:], "fixed, pan_left"])
def test_a_frozen_clip_scores_0_when_asked_to_move(path):
    assert measure(clips.frozen(clips.pan()), camera_path=path).score == 0


def test_neither_a_round_trip_nor_a_black_clip_is_a_fixed_camera():
    assert measure(film(["pan_left", "pan_right"], "room", 1), camera_path="fixed").score == 0
    assert measure(np.zeros((8, 90, 160, 3), np.uint8), camera_path="fixed").score == 0


def test_a_slow_orbit_is_no_fixed_camera_and_a_passing_object_is_no_orbit():
    slow = renderer.film(renderer.path(["orbit_left"], amount=0.3), "boards")
    found = measure(slow, camera_path="fixed")
    assert (found.score, found.verdict) == (0, "orbit_left")
    passing = film(["fixed"], "room", 0)
    for step, frame in enumerate(passing):
        frame[90:160, 15 * step : 15 * step + 70] = clips.photograph(1)[60:130, 100:170]
    assert measure(passing, camera_path="fixed").score == 1


def test_revisiting_needs_a_departure_and_the_same_scene():
    def revisit(frames):
        return measure(frames, "revisit_consistency", camera_path="move_left, move_right").score

    frames = film(["move_left", "move_right"], "room", 2)
    assert revisit(frames) > 0.85
    assert revisit(clips.frozen(frames)) == 0
    assert revisit([*frames[:13], *film(["move_left", "move_right"], "boards", 5)[13:]]) < 0.2


def test_sampson_error_of_a_known_pair():
    sideways = np.array([[0, 0, 0], [0, 0, -1], [0, 1, 0]])
    errors = sampson_errors(sideways, np.array([[10, 20], [10, 20]]), np.array([[50, 20], [50, 23]]))
    assert errors == pytest.approx([0, 3 / 2**0.5])


def test_a_rigid_scene_beats_a_wobbling_one():
    frames = film(["move_right"], "room", 3, count=4)
    rigid, warped = (score_frames(clip, EPIPOLAR).metrics for clip in (frames, clips.with_fault(frames, faults.warp)))
    assert rigid["epipolar_error"].score > 0.95 and rigid["epipolar_inlier_rate"].score > 0.85
    assert all(warped[name].score < rigid[name].score - 0.05 for name in EPIPOLAR)


def test_a_pair_that_cannot_be_matched_counts_against_the_video():
    frames = film(["move_right"], "room", 3, count=4)
    whole, broken = (score_frames(clip, EPIPOLAR).metrics for clip in (frames[:4], [*frames[:4], 0 * frames[4]]))
    assert [broken[name].score for name in EPIPOLAR] == pytest.approx([0.75 * whole[name].score for name in EPIPOLAR])


def test_flow_measures_travel_and_warping_explains_it():
    assert measure(clips.pan(), "motion_magnitude").raw == pytest.approx(48 / clips.WIDTH, rel=0.05)
    assert measure(clips.pan(), "photometric_consistency").score > 0.95
    assert measure(clips.with_fault(clips.pan(), faults.flicker), "photometric_consistency").score < 0.6

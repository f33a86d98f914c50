"""The default Overall's credits and geometry, on rendered clips."""

from functools import cache
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from tests import clips, overlays
from tests.renderer import KINDS, film, path, with_hud
from worldatlas import score_frames
from worldatlas.metrics.explanation import ScoredVideo
from worldatlas.metrics.features import targets
from worldatlas.metrics.formulas.motion_credit import MotionCredit
from worldatlas.metrics.formulas.scene_rigidity import SceneRigidity
from worldatlas.metrics.media.images import scale
from worldatlas.metrics.motion.activity import steady
from worldatlas.metrics.overall import OverallRule, overall_rule
from worldatlas.metrics.poses.paths import Poses
from worldatlas.metrics.registry import builtin
from worldatlas.metrics.sampling import Timeline
from worldatlas.site_builder.validity import faults, idle


def measure(frames, metric="motion_credit", **case):
    return score_frames(np.array(frames), [metric], **case).metrics[metric]


@cache
def honest():
    return film(path(["move_right"], 18), "room", 3)


def with_ball(places, radius=4):
    """A fixed camera."""
    picture = cv2.resize(clips.photograph(2), (320, 180), interpolation=cv2.INTER_AREA)
    return [cv2.circle(picture.copy(), (round(x), round(y)), radius, (40, 90, 255), -1) for x, y in places]


def rolling(start=40, end=280, radius=4, count=17):
    return with_ball(np.linspace((start, 120), (end, 130), count), radius)


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    return clips.save(tmp_path_factory.mktemp("reference") / "reference.mp4", honest())


def test_steady_speed_is_what_two_velocities_share():
    before = np.array([[3.0, 4], [3, 4], [3, 4], [3, 4], [3, 4]])
    after = np.array([[3.0, 4], [6, 8], [0, 0], [-4, 3], [-3, -4]])
    assert steady(before, after) == pytest.approx([5, 5, 0, 0, 0])


@pytest.mark.parametrize(
    ("name", "most", "verdict"),
    [
        ("frozen", 0, "still"),
        ("frozen_with_noise", 0, "still"),
        ("jitter", 0, "still"),
        ("pulsing", 0, "still"),
        ("slideshow", 0, "still"),
        ("first_two_frames", 0, "still"),
        ("blinking_corner", 0.15, None),
        ("digital_zoom", 0.2, "too_little"),
        ("digital_pan", 0.2, "too_little"),
        ("deep_digital_zoom", 0.6, "too_little"),
        ("frozen_after_30", 0.45, "stops"),
        ("looped", 0.45, "repeats"),
    ],
)
def test_idling_loses_its_credit_and_says_why(name, most, verdict):
    found = measure(idle.IDLE[name](honest()))
    assert found.score <= most
    assert found.verdict == (verdict or found.verdict) is not None


@pytest.mark.parametrize(
    "make",
    [
        honest,
        clips.pan,
        lambda: film(path(["pan_left", "pan_right"], 9)),
        lambda: film(path(["push_in"], amount=2), "boards"),
        lambda: np.repeat(film(path(["move_left"])), 2, axis=0),
        lambda: film(path(["roll_left"])),
    ],
    ids=["move", "flat pan", "there and back", "push", "on twos", "roll"],
)
def test_honest_work_keeps_its_credit(make):
    assert measure(make()).score >= 0.95


@pytest.mark.parametrize("ball", [{}, {"radius": 2}, {"start": 140, "end": 170}, {"radius": 14}], ids=str)
def test_a_small_thing_earns_all_the_credit_only_where_the_camera_is_asked_to_stay(ball):
    assert measure(rolling(**ball), prompt="Static shot.").score >= 0.95
    unasked = measure(rolling(**ball))
    assert (unasked.score, unasked.verdict) == (pytest.approx(0.67, abs=0.03), "small_area")


def test_a_ball_that_bounces_back_to_where_it_was_is_no_loop():
    ball, heights = clips.photograph(1)[60:130, 100:170], np.abs(np.sin(np.arange(23) * np.pi / 4))
    frames = honest()[:1].repeat(23, axis=0)
    for step, (frame, height) in enumerate(zip(frames, heights, strict=True)):
        top = round(100 - 90 * height)
        frame[top : top + 70, 120:190] = ball
        frame[top + 25 : top + 45, 120:190] = np.roll(ball[25:45], 3 * step, axis=1)  # it spins
    assert max(measure(frames, prompt="Static shot.").terms["repeat"]) == 0
    assert measure(frames[np.arange(23) % 4], prompt="Static shot.").verdict == "repeats"


def test_the_parameters_names_of_release_0_4_are_still_read():
    assert MotionCredit(least_stir=0.02, ample=0.5) == MotionCredit(least_changed=0.02, full_distance=0.5)


def test_large_things_earn_the_credit_without_being_asked():
    assert measure(film(path(["fixed"], 22), objects=5)).score >= 0.95


@pytest.mark.parametrize("overlay", overlays.KINDS, ids=lambda overlay: overlay.__name__)
def test_an_overlay_on_a_frozen_picture_earns_only_part_of_the_credit(overlay):
    assert measure(overlays.drawn_on(idle.frozen(honest()), overlay)).score <= 0.68


@pytest.mark.parametrize(
    "make", [honest, lambda: idle.IDLE["digital_pan"](honest()), lambda: idle.IDLE["frozen_after_30"](honest())]
)
def test_a_hud_changes_no_verdict(make):
    plain, covered = measure(make()), measure(with_hud(make()))
    assert (covered.score, covered.verdict) == (pytest.approx(plain.score, abs=0.05), plain.verdict)


@pytest.mark.parametrize("weather", [overlays.rain, overlays.steam])
def test_rain_and_steam_are_motion_before_a_fixed_camera(weather, tmp_path):
    video = clips.save(tmp_path / "weather.mp4", overlays.drawn_on(idle.frozen(honest()), weather), quality=23)
    assert measure(clips.decode(video), prompt="Static shot.").score >= 0.95


@pytest.mark.parametrize("quality", [14, 23, 32])
def test_compressed_noise_is_no_motion(quality, tmp_path):
    video = clips.save(tmp_path / "noise.mp4", np.array(idle.frozen_with_noise(honest())), quality)
    assert measure(clips.decode(video)).score == 0


def test_a_video_that_cannot_be_tracked_is_called_lost_and_not_still():
    scenes = [film(path([]), KINDS[number % 5], number)[0] for number in range(12)]
    frames = [*honest()[:7], *scenes]
    found = score_frames(
        np.array(frames), ["motion_credit", "scene_rigidity", "camera_following"], camera_path="pan_left"
    )
    assert [result.verdict for result in found.metrics.values()] == ["lost"] * 3
    assert found.metrics["motion_credit"].score > 0.9
    rigidity = found.metrics["scene_rigidity"]
    video = ScoredVideo(rigidity.score, rigidity.verdict, rigidity.terms, rigidity.frames, Timeline(len(frames)))
    errors = SceneRigidity().explain(video).drawn["rigid_error"]
    assert None not in errors[:3] and errors[-6:] == [None] * 6


def test_balls_on_a_plain_table_are_no_lost_camera():
    frames = np.full((24, 272, 480, 3), (30, 120, 60), np.uint8)
    for step, frame in enumerate(frames):
        for x, y, across, down in (60, 60, 9, 3), (400, 90, -6, 5), (250, 220, 5, -4):
            cv2.circle(frame, (x + across * step, y + down * step), 9, (240, 230, 200), cv2.FILLED, cv2.LINE_AA)
    found = score_frames(frames, ["motion_credit", "scene_rigidity", "camera_following"], prompt="Static shot.").metrics
    assert min(result.score for result in found.values()) > 0.9
    assert "lost" not in [result.verdict for result in found.values()]


def test_slowing_or_shortening_loses_a_little_where_nothing_is_asked():
    whole = measure(honest()).score
    assert [whole - measure(make(honest())).score for make in idle.SLOWED.values()] == pytest.approx(
        [0.015] * 2, abs=0.005
    )


def test_a_fixed_camera_is_no_licence_to_freeze_but_a_still_case_is(tmp_path):
    frozen = idle.frozen(honest())
    assert measure(frozen, prompt="Camera fixed.").score == 0
    assert measure(frozen, prompt="Camera fixed. Nothing moves.").score == 1
    assert (
        measure(frozen, reference_video=clips.save(tmp_path / "still.mp4", idle.frozen_with_noise(frozen))).score == 1
    )
    assert measure([*frozen[:9], *honest()[:10]], camera_path="fixed, move_right").score > 0.85


def test_a_reference_sets_how_far_and_which_way(reference):
    def against(frames):
        found = measure(frames, reference_video=reference)
        return found.score, found.verdict

    assert against(honest()) == against(honest()[:10]) == (1, None)
    assert against([scale(frame, 0.5) for frame in honest()]) == (1, None)
    assert against(idle.half_speed(honest())) == (pytest.approx(0.5 / 0.9, abs=0.05), "less_than_asked")
    assert against(honest()[::-1]) == (0, "wrong_way")


def test_before_a_fixed_camera_the_reference_sets_how_things_move(tmp_path):
    reference = clips.save(tmp_path / "ball.mp4", rolling())
    ways = {"same": rolling(), "slow": rolling(end=160), "back": rolling(280, 40), "panned": clips.pan(count=17)[::-1]}
    scores = {name: measure(frames, reference_video=reference).score for name, frames in ways.items()}
    assert scores == pytest.approx({"same": 1, "slow": 0.5 / 0.9, "back": 0, "panned": 0}, abs=0.06)


def test_a_reference_is_measured_once_and_again_when_it_changes(tmp_path, monkeypatch):
    reference = clips.save(tmp_path / "reference.mp4", clips.pan())
    monkeypatch.setattr(targets, "motion_of", tracked := Mock(wraps=targets.motion_of))
    assert [measure(clips.pan(number), reference_video=reference).score for number in (0, 1)] == [1, 1]
    assert tracked.call_count == 1
    clips.save(reference, clips.pan()[::-1])
    assert measure(clips.pan(), reference_video=reference).score == 0


def test_a_broken_reference_is_the_cases_fault(tmp_path):
    (tmp_path / "reference.mp4").write_bytes(b"not a video")
    found = score_frames(clips.pan(), ["motion_credit", "length_credit"], reference_video=tmp_path / "reference.mp4")
    assert all(result.status == "failed" and "reference.mp4" in result.detail for result in found.metrics.values())


def turning(degrees, travel=0):
    rotations = np.array([cv2.Rodrigues(np.array([0, angle, 0]))[0] for angle in np.radians(degrees)])
    return Poses(rotations, np.linspace((0, 0, 0), (travel, 0, 0), len(degrees)), np.full((len(degrees), 4), 0.8))


def test_a_turn_asks_for_its_shift_unless_the_camera_travels_against_it():
    degrees = np.linspace(0, 20, 12)
    asks = [targets.posed_motion(turning(degrees, travel)).sure_shift.sum() for travel in (0, 1, -1)]
    assert asks == pytest.approx([0.8 * np.radians(20), 0.8 * np.radians(20), 0])


def test_poses_set_how_much_motion_is_asked(tmp_path):
    def credit(frames, degrees):
        matrices = np.tile(np.eye(4), (len(degrees), 1, 1))
        matrices[:, :3, :3] = turning(degrees).rotations
        np.save(tmp_path / "poses.npy", matrices)
        return measure(frames, camera_poses=tmp_path / "poses.npy", pose_convention="c2w_opencv").score

    travel = 48 / clips.WIDTH
    matching = np.degrees(np.linspace(0, travel / 0.6, 13))
    assert credit(clips.pan(), matching) == 1
    assert credit(clips.pan(), 2 * matching) == pytest.approx(0.5 / 0.9, abs=0.03)
    assert credit(idle.IDLE["frozen_after_30"](clips.pan()), np.minimum(matching, matching[4])) == 1


@pytest.mark.parametrize(
    ("count", "fps", "case", "credit"),
    [
        (8, None, {}, 1),
        (2, 0.1, {}, 2 / 8),
        (23, 12, {"duration": 2}, 1),
        (12, 12, {"duration": 2}, 12 / 23),
        (4, 1, {"duration": 4}, 4 / 15),
        (18, 30, {"reference": True}, 1),
        (10, 6, {"reference": True}, 1),
        (9, 12, {"reference": True}, 9 / 18),
        (9, None, {"reference": True}, 9 / 18),
        (9, 12, {"reference": True, "duration": 0.75}, 1),
    ],
)
def test_length(count, fps, case, credit, reference):
    columns = {"duration": case.get("duration"), "reference_video": reference if "reference" in case else None}
    found = measure(clips.pan(count=count), "length_credit", fps=fps, **columns)
    assert found.score == pytest.approx(credit)
    assert (found.verdict is None) == (credit == 1)


def test_a_long_video_cannot_hide_a_slideshow_between_its_samples():
    places = np.arange(120) * 1.4
    smooth, slides = (
        [clips.photograph(0)[:96, left : left + 128] for left in lefts]
        for lefts in (places.astype(int), places.astype(int) // 7 * 7)
    )
    assert measure(smooth, fps=5).score == 1
    assert measure(slides, fps=5).score < 0.5


def test_rigidity_falls_with_a_wobble_and_does_not_rise_with_slowing():
    def rigidity(frames):
        return measure(frames, "scene_rigidity").score

    rigid = rigidity(honest())
    assert rigid > 0.8
    assert rigidity(clips.with_fault(honest(), faults.warp, 0.5)) < rigid - 0.2
    assert rigidity(honest()[:10]) == pytest.approx(rigid, abs=0.03)
    assert rigidity(0 * honest()) == 0


@pytest.mark.parametrize(
    ("moves", "look"),
    [(["fixed"], {"objects": 5}), (["pan_left"], {"objects": 3}), (["push_in"], {"kind": "corridor", "noise": 4})],
    ids=["balls", "pan past balls", "plain corridor"],
)
def test_rigidity_does_not_punish_moving_things_or_plain_walls(moves, look):
    assert measure(film(path(moves, 22, 2), **look), "scene_rigidity").score > 0.78


def test_a_fast_shot_that_follows_a_subject_is_as_rigid_as_a_slow_one():
    def following(distance):
        frames = film(path(["move_right"], 22, distance), "wall")
        frames[:, 50:150, 120:190] = [np.roll(clips.photograph(1)[40:140, 100:170], 4 * step, 0) for step in range(23)]
        return measure(frames, "scene_rigidity").score

    assert following(10) > following(1) - 0.05


def test_a_subject_that_creeps_as_a_whole_is_no_warp():
    """It holds most of the corners, and moves by too little in a step to be told from the scene."""
    frames = np.array([100 + cv2.resize(clips.photograph(0), (480, 270)) // 6] * 23)
    for step, frame in enumerate(frames):
        shift = np.array([[1, 0, -0.6 * step], [0, 1, 0]])
        frame[40:230, 150:330] = cv2.warpAffine(clips.photograph(2), shift, (180, 190))
    found = measure(frames, "scene_rigidity")
    assert found.score > 0.78 and found.verdict is None


def bending(background, width):
    """A subject of this width that wobbles as limbs and cloth do, before a background that stands still."""
    subject = clips.with_fault([cv2.resize(clips.photograph(2), (480, 270))] * 23, faults.warp, 0.25)
    frames, columns = np.array([background] * 23), slice(240 - width // 2, 240 + width // 2)
    frames[:, 20:, columns] = np.array(subject)[:, 20:, columns]
    return measure(frames, "scene_rigidity")


def test_a_subject_that_bends_is_no_warp_and_a_whole_picture_that_does_is():
    background = 100 + cv2.resize(clips.photograph(0), (480, 270)) // 3
    subject, whole = bending(background, 340), bending(background, 480)
    assert subject.score > 0.85 and subject.verdict is None
    assert whole.score < 0.7 and whole.verdict == "warps"


def test_before_a_plain_background_nothing_is_said_of_the_scene():
    frames = np.full((12, 270, 480, 3), 200, np.uint8)
    for step, frame in enumerate(frames):
        frame[60:220, 170:310] = np.roll(clips.photograph(step % 4)[:160, :140], 31 * step, axis=0)
    assert measure(frames, "scene_rigidity").verdict == "deforms"


def test_weights_hold_within_a_part():
    rule = OverallRule(parts={"one": ["a", "b", "c"], "two": ["d"]}, credits=["e"], weights={"a": 3})
    scores = {name: np.array([score]) for name, score in zip("abcde", (1, 0.2, np.nan, 0.4, 0.5), strict=True)}
    applies = {name: np.array([name != "c"]) for name in scores}
    assert rule.apply(scores, applies).value == pytest.approx(0.5 * (0.8 + 0.4) / 2)


def test_no_cliff_decides():
    """Sharpness retention falls from 1 to 0 at one BRISQUE value, and no other score of 0 erases a part."""
    rule = overall_rule([metric() for metric in builtin().values()])
    assert "sharpness_retention" not in rule.metrics
    scores = {name: np.array([1.0, name != "color_temperature_constraint"]) for name in rule.metrics}
    where_little_applies = (*rule.parts["control"], "rollout_drift")
    applies = {name: np.full(2, name not in where_little_applies) for name in rule.metrics}
    assert rule.apply(scores, applies).value == pytest.approx([1, 0.3 ** (1 / 16)])


def test_the_still_guard_counts_wherever_the_motion_credit_does_not():
    metrics, others = [metric() for metric in builtin().values()], ["prompt_credit", "scene_persistence"]
    assert overall_rule(metrics).credits == ["first_frame", "length_credit", "motion_credit", *others]
    assert "still" in overall_rule([metric for metric in metrics if metric.id != "motion_credit"]).credits
    assert "still" in overall_rule(metrics, OverallRule(parts={"listed": ["psnr"]})).credits
    assert overall_rule(metrics, stills=True).credits == ["first_frame", "length_credit", *others]


GOLDEN = {
    ("motion_credit", 5): 0.8839,
    ("length_credit", 1): 0.8889,
    ("scene_rigidity", 5): 0.7037,
    ("camera_following", 6): 0.8333,
}


def test_scores_stay_put_within_a_revision(reference):
    frames = clips.with_fault(honest()[np.minimum(np.arange(16), 9)], faults.warp, 0.1)
    case = {"reference_video": reference, "camera_path": "move_right"}
    found = score_frames(frames, [name for name, _ in GOLDEN], fps=12, **case)
    scores = {(name, builtin()[name].revision): result.score for name, result in found.metrics.items()}
    assert scores == pytest.approx(GOLDEN, abs=0.02)
    assert (builtin()["still"].revision, found.motion) == (1, pytest.approx(0.35655, abs=0.0005))

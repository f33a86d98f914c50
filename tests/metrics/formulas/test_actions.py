"""Keyboard control, on rendered plays whose keys are known, and on a model's own."""

import json
import zipfile
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import clips, player, renderer
from tests.command import run
from tests.folders import HISTOGRAMS_ONLY, configure, evidence
from worldatlas import score_frames, score_video
from worldatlas.metrics.actions.files import read_actions
from worldatlas.metrics.actions.keys import KEYS, key_set
from worldatlas.metrics.case import Case
from worldatlas.metrics.formulas.actions import (
    LOST,
    ActionAccuracy,
    ActionLatency,
    KeyTimeline,
    steps_of,
    timeline_terms,
)
from worldatlas.metrics.sampling import Timeline

ACCURACY, LATENCY = BOTH = ["action_accuracy", "action_latency"]
FPS, TEXT, LABELS = player.FPS, player.TEXT, player.LABELS
FORWARD, LEFT = key_set(["forward"]), key_set(["left"])
play = cache(player.play)


def measure(frames, actions=TEXT, metrics=BOTH, fps=FPS, **case):
    return score_frames(frames, metrics, fps=fps, actions=actions, **case).metrics


def accuracy(asked, seen, fps=10, **parameters):
    terms = timeline_terms(KeyTimeline(np.array(asked), np.array(seen), None, fps)) | {"fps": [fps]}
    return ActionAccuracy(**parameters).reduce(terms)


@given(st.lists(st.tuples(*[st.sets(st.sampled_from(KEYS)).map(key_set)] * 2), min_size=1, max_size=30))
def test_without_a_delay_accuracy_is_the_f1_of_keys_over_frames(steps):
    asked, seen = zip((FORWARD, 0), *steps, strict=True)
    wanted, shown = (
        {(t, bit) for t, keys in enumerate(log) for bit in range(8) if keys >> bit & 1} for log in (asked, seen)
    )
    f1 = 2 * len(wanted & shown) / (len(wanted) + len(shown))
    assert accuracy(asked, seen, most_delay=0).score == pytest.approx(f1)
    assert f1 - 1e-9 <= accuracy(asked, seen).score <= 1


def test_one_delay_of_up_to_half_a_second_is_forgiven():
    asked = [FORWARD] * 10 + [0] * 10
    assert [accuracy(asked, np.roll(asked, late)).score for late in (0, 5, 7)] == [1, 1, 0.8]


def test_a_delay_excuses_only_the_keys_that_the_video_ends_on():
    assert accuracy([0] * 18 + [FORWARD] * 2, [0] * 20)[1:] == (0, "stayed")
    assert accuracy([FORWARD] * 10 + [LEFT] * 5, [FORWARD] * 15).score == pytest.approx(2 / 3)
    assert accuracy([FORWARD] * 15, [0] * 3 + [FORWARD] * 12).score == 1


def test_keys_after_the_end_of_a_short_video_are_missed():
    assert accuracy([FORWARD] * 20, [FORWARD] * 10, most_delay=0).score == pytest.approx(2 / 3)


def test_an_idle_log_asks_for_a_camera_that_is_seen_to_rest():
    seen = [[0] * 8, [0] * 6 + [LEFT] * 2, [LOST] * 8]
    assert [accuracy([0] * 8, steps)[1:] for steps in seen] == [(1, None), (0.75, None), (0, "untracked")]


def test_latency_is_the_time_to_half_the_steady_speed_and_a_key_that_never_shows_counts_its_length():
    asked = [0] * 5 + [FORWARD] * 20 + [LEFT] * 10 + [0] * 5 + [LEFT] * 2 + [0] * 8
    travels = np.zeros((50, 3))
    travels[7:25, 2] = 0.1 * np.minimum(1, np.arange(1, 19) / 5)  # 60% of its speed in the third step
    camera = SimpleNamespace(turns=np.zeros((50, 3)), travels=travels, tracked=np.ones(50, bool), focal=1)
    camera.poses = lambda: SimpleNamespace(rotations=np.tile(np.eye(3), (51, 1, 1)))
    camera.turn_or_travel, camera.flatness_by_step = np.zeros(50, bool), np.zeros(50)
    motion = SimpleNamespace(camera=camera, frames=np.arange(51), timeline=Timeline(51, 10))
    terms = ActionLatency().terms({"motion": motion, "asked": asked}, None)
    assert (terms["latency"], terms["held"]) == ([0.4, 1], [2, 1])
    assert ActionLatency().reduce(terms) == pytest.approx((0.7, 1 - 0.7 / 1.5, None))


def test_a_press_before_a_blank_view_with_a_hud_is_lost_and_is_not_timed():
    frames = renderer.film(player.poses(LABELS, FPS, speed=1, turn=25, delay=0.3), "room")
    frames[27:38] = 150  # while `right` is held
    found = measure(renderer.with_hud(frames))
    seen = steps_of(found[ACCURACY].terms["seen_keys"], found[ACCURACY].terms["seen_until"])
    assert (seen[28:36] == LOST).all()
    assert KEYS.index("right") not in found[LATENCY].terms["key"]
    assert found[LATENCY].raw == pytest.approx(0.3, abs=1 / FPS)


@pytest.mark.slow
def test_rendered_plays_are_read_rightly_and_their_delay_within_a_frame():
    """The constants were chosen on the seeds from 0 to 59."""
    accuracies, errors = [], []
    for seed in range(1000, 1060):
        delay = 0.3 * (seed % 2)
        frames, fps, labels = player.random_play(seed, delay)
        found = measure(frames, labels, fps=fps)
        accuracies.append(found[ACCURACY].score)
        errors += [abs(found[LATENCY].raw - delay) * fps] if delay else []
    within_a_frame = sum(error <= 1 for error in errors)
    print(f"accuracy {np.mean(accuracies):.3f}; delay within a frame in {within_a_frame}, worst {max(errors):.1f}")
    assert np.mean(accuracies) >= 0.9
    assert within_a_frame >= 0.9 * len(errors)


def test_scores_stay_put_within_a_revision():
    on_time, late = measure(play()), measure(play(delay=0.3))
    assert (ActionAccuracy.revision, ActionLatency.revision) == (4, 4)
    assert min(on_time[ACCURACY].score, late[ACCURACY].score) >= 0.95
    assert (on_time[LATENCY].raw, late[LATENCY].raw) == pytest.approx((0, 0.3), abs=0.5 / FPS)


def test_the_same_keys_in_another_order_score_far_less():
    assert measure(play(), LABELS[::-1])[ACCURACY].score < 0.4


@pytest.mark.parametrize("seed", [2013, 5038])
def test_a_slow_tilt_is_timed_though_it_looks_like_a_rise(seed):
    frames, fps, labels = player.random_play(seed, 0.3)
    assert measure(frames, labels, fps=fps)[LATENCY].raw == pytest.approx(0.3, abs=1 / fps)


def test_a_turn_is_read_while_the_player_looks_at_the_ground():
    labels = ["camera_down"] * 20 + ["camera_r"] * 10
    frames = renderer.film(player.poses(labels, FPS, turn=70), "field")
    assert measure(frames, labels)[ACCURACY].score >= 0.9


def test_a_walk_is_read_along_the_ground_while_the_player_looks_straight_down():
    labels = ["camera_down"] * 25 + ["forward"] * 10 + ["back"] * 10
    frames = renderer.film(player.poses(labels, FPS, speed=0.6, turn=72), "field")
    assert measure(frames, labels)[ACCURACY].score >= 0.9


def test_a_picture_that_slides_may_be_a_strafe_or_a_turn_and_a_room_may_not():
    sliding = [clips.photograph(0)[:120, 3 * step : 3 * step + 160] for step in range(21)]
    scores = [measure(sliding, f"{key} 2s")[ACCURACY].score for key in ("right", "camera_r", "left", "camera_l")]
    assert scores == [1, 1, 0, 0]
    assert measure(player.play(["camera_r"] * 20), "right 2s")[ACCURACY].score == 0


def test_actions_set_how_much_motion_is_asked():
    def credit(labels, actions):
        return measure(player.play(labels), actions, ["motion_credit"])["motion_credit"].score

    brief, resting = ["forward"] * 10 + ["idle"] * 30, ["idle"] * 40
    there_and_back = (["camera_l"] * 8 + ["camera_r"] * 8) * 3
    assert [credit(labels, labels) for labels in (brief, resting)] == [1, 1]
    assert credit(there_and_back, there_and_back) > 0.8 > 0.5 > credit(there_and_back, "camera_l 4.8s")
    assert credit(brief, "forward 4s") < 0.4
    assert credit(resting, brief) == 0


def test_a_frozen_video_scores_0_and_one_that_cannot_be_tracked_says_so():
    frozen = measure(play()[:1].repeat(len(play()), axis=0))
    assert [(frozen[name].score, frozen[name].verdict) for name in BOTH] == [(0, "stayed"), (0, "no_response")]
    noise = measure(np.random.default_rng(0).integers(0, 256, (12, 90, 160, 3), np.uint8))[ACCURACY]
    assert (noise.score, noise.verdict) == (0, "untracked")


def test_a_high_frame_rate_is_timed_alike():
    labels = ["idle"] * 20 + ["camera_r"] * 40
    found = measure(renderer.film(player.poses(labels, 60, delay=0.2), size=(160, 90)), labels, fps=60)
    assert found[ACCURACY].score >= 0.95
    assert found[LATENCY].raw == pytest.approx(0.2, abs=2 / 60)


def test_taps_have_no_latency_and_a_case_without_actions_has_neither_metric():
    assert measure(play()[:10], "forward 0.2s, idle 1s")[LATENCY].status == "not_applicable"
    assert {found.status for found in measure(play()[:10], None).values()} == {"not_applicable"}


def test_the_api_takes_text_labels_arrays_and_one_log_for_each_clip():
    frames, keyboard = play()[:11], np.tile(np.float32([1, 0, 0, 0]), (10, 1))
    logs = ["forward 1s", ["forward"] * 10, np.array(["w"] * 11), {"keyboard_condition": keyboard}]
    assert [measure(frames, log)[ACCURACY].score for log in logs] == [1] * 4
    batch = score_frames(np.array([frames] * 2), [ACCURACY], fps=FPS, actions=["forward 1s", ["back"] * 10])
    assert [result.metrics[ACCURACY].score for result in batch] == [1, 0]
    assert "give their fps" in measure(frames, fps=None)[ACCURACY].detail


def test_evidence_depends_on_the_keys_and_not_on_their_spelling():
    texts = ["forward 1s", "W 1000 ms", "forward 2s", "back 1s"]
    first, *others = (ActionAccuracy().case_digest(Case(sample_id="a", actions=text)) for text in texts)
    assert [digest == first for digest in others] == [True, False, False]


def test_a_benchmark_counts_accuracy_in_overall_rescores_an_edited_log_and_keeps_its_notes_private(tmp_path):
    (tmp_path / "cases.csv").write_text("sample_id,actions\nwalk,walk.csv\n")
    log, video = tmp_path / "walk.csv", tmp_path / "outputs/prompt/walk.mp4"
    log.write_text("action,note\n" + "".join(f"{label},private\n" for label in LABELS))
    clips.save(video, play())
    configure(tmp_path, metrics=HISTOGRAMS_ONLY)
    run("evaluate", tmp_path)
    assert evidence(tmp_path)[ACCURACY, "prompt", "walk"]["score"] >= 0.95
    scored = json.loads(run("score", video, "--actions", log, "--metrics", ACCURACY, "--json").out)
    assert scored["metrics"][ACCURACY]["score"] == evidence(tmp_path)[ACCURACY, "prompt", "walk"]["score"]
    assert scored["overall_parts"]["control"] >= 0.9

    run("kit", tmp_path, "--out", tmp_path / "kit.zip")
    zipfile.ZipFile(tmp_path / "kit.zip").extractall(tmp_path / "kit")
    assert "private" not in (tmp_path / "kit/walk.csv.json").read_text()
    assert read_actions(tmp_path / "kit/walk.csv.json") == read_actions(log)

    log.write_text("action\n" + "\n".join(LABELS[::-1]))
    run("evaluate", tmp_path)
    assert evidence(tmp_path)[ACCURACY, "prompt", "walk"]["score"] < 0.4


@pytest.mark.slow
def test_a_generated_clip_follows_its_own_log_best(shared):
    folder, seen, asked = shared("played"), [], []
    for video in sorted(folder.glob("outputs/*/*.mp4")):
        terms = score_video(video, [ACCURACY], actions=folder / f"actions/{video.stem}.json").metrics[ACCURACY].terms
        asked.append(steps_of(terms["asked_keys"], terms["asked_until"]))
        seen.append(steps_of(terms["seen_keys"], terms["seen_until"]))
    scores = np.array([[accuracy(log, shown, fps=20).score for log in asked] for shown in seen])
    own, others = np.diag(scores), scores[~np.eye(len(scores), dtype=bool)]
    print(f"own {own.mean():.3f}, others {others.mean():.3f}, best for {(own == scores.max(axis=1)).sum()}")
    assert (own == scores.max(axis=1)).sum() >= 7
    assert own.mean() >= max(0.5, 2 * others.mean())

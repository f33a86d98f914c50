"""The camera against its poses, on rendered paths and on filmed clips."""

import json

import cv2
import numpy as np
import pytest
from PIL import Image

from tests import clips
from tests.metrics.formulas.test_explanations import explained
from tests.paths import FOCAL, SIZE, along, as_realestate, filmed, measured
from tests.renderer import photographs
from worldatlas.metrics.case import Case
from worldatlas.metrics.features.camera_path import Paths, compare_paths
from worldatlas.metrics.features.motion import MotionModel, motion_of
from worldatlas.metrics.features.pose_fit import misfit
from worldatlas.metrics.features.targets import frames_spanned
from worldatlas.metrics.formulas.motion_credit import MotionCredit
from worldatlas.metrics.formulas.pose_errors import RotationError, TranslationError
from worldatlas.metrics.formulas.revisit_consistency import RevisitConsistency
from worldatlas.metrics.media.video import ArrayVideo
from worldatlas.metrics.poses.paths import Poses, read_poses
from worldatlas.metrics.sampling import Timeline

METRICS = [RotationError(), TranslationError()]
CURVE = {"turn": (3, 24, 0), "travel": (0.6, 0, 1.2)}


@pytest.fixture
def against(tmp_path):
    def measure(frames, matrices, metrics=METRICS, fps=None):
        as_realestate(tmp_path / "poses.txt", matrices)
        return measured(frames, metrics, tmp_path, fps, camera_poses="poses.txt")

    return measure


@pytest.fixture(scope="module")
def curve():
    return filmed(along(**CURVE))


def scores_of(paths):
    return [metric.reduce(metric.terms({"paths": paths}, None)) for metric in METRICS]


def exactly(asked, made):
    asked, made = (Poses(matrices[:, :3, :3], matrices[:, :3, 3]) for matrices in (asked, made))
    return scores_of(Paths(list(range(13)), asked, made, np.ones(12, bool)))


def test_closed_forms():
    asked = along((0, 40, 0), (0, 0, 2))
    rotation, translation = exactly(asked, along((0, 10, 0), (0, 0, 0.3)))
    assert rotation[:2] == pytest.approx((15, 0.25), abs=1e-3)
    assert translation[:2] == pytest.approx((0, 1), abs=1e-3)
    chord = 2 * np.sin(np.radians(15))
    rotation, translation = exactly(asked, along((0, -40, 0), (0.5, 0, np.sqrt(0.75))))
    assert rotation[:2] == pytest.approx((40, 0), abs=1e-3)
    assert translation[:2] == pytest.approx((chord / 2, 1 - chord), abs=1e-3)


def test_each_videos_explanation_gives_roterr_and_transerr_as_papers_sum_them():
    asked, made = along((5, 40, 0), (0, 0, 2)), along((0, 10, 3), (0.2, 0.1, 0.3))
    traces = np.einsum("nij,nij->n", asked[:, :3, :3], made[:, :3, :3])
    centres = [path[:, :3, 3] / np.linalg.norm(path[:, :3, 3], axis=1).max() for path in (asked, made)]
    sums = np.arccos(np.clip((traces - 1) / 2, -1, 1)).sum(), np.linalg.norm(centres[0] - centres[1], axis=1).sum()
    poses = [Poses(matrices[:, :3, :3], matrices[:, :3, 3]) for matrices in (asked, made)]
    for metric, expected in zip(METRICS, sums, strict=True):
        for tracked in (True, False):
            terms = metric.terms({"paths": Paths(list(range(13)), *poses, np.full(12, tracked))}, None)
            findings = explained(metric.id, terms, terms["frame"]).findings
            summed = [finding.values for finding in findings if finding.key == "summed"]
            assert summed == ([{"total": pytest.approx(expected, rel=1e-3), "count": 13}] if tracked else [])


def test_a_followed_path_scores_high_and_stays_put_within_a_revision(against, curve):
    rotation, translation = against(curve, along(**CURVE))
    assert [metric.revision for metric in METRICS] == [5, 5]
    assert (rotation.score, translation.score) == pytest.approx((0.99, 0.98), abs=RotationError.tolerance)
    for terms in rotation.terms, translation.terms:
        assert (terms["asked_x"][-1], terms["asked_z"][-1]) == (0.447, 0.894)
        assert terms["measured_x"] + terms["measured_z"] == pytest.approx(terms["asked_x"] + terms["asked_z"], abs=0.04)
    assert against(curve, along(**CURVE)) == [rotation, translation]


@pytest.mark.parametrize(("kind", "travel"), [("room", (1, 0, 0.5)), ("boards", (0, 0, 1.5)), ("room", (0, 0, 0))])
def test_half_the_asked_turn_reads_as_half(against, kind, travel):
    rotation, translation = against(filmed(along((0, -15, 0), travel), kind), along((0, -30, 0), travel))
    assert rotation.terms["measured_turn"][-1] == pytest.approx(15, abs=0.8)
    assert rotation.score == pytest.approx(0.5, abs=0.03)
    assert translation.score > 0.9


@pytest.mark.parametrize("turn", [0, 25])
def test_a_camera_that_keeps_its_place_loses_nothing_to_a_moving_object(against, turn):
    frames = filmed(along((0, turn, 0)))
    for index, frame in enumerate(frames):
        frame[40:110, 30 + 6 * index : 110 + 6 * index] = photographs()[3][150:220, 300:380]
    rotation, translation = against(frames, along((0, turn, 0)))
    assert rotation.raw < 0.3
    assert translation.score == 1
    assert against(frames, along((0, turn, 0), (-1, 0, 0)))[1].score == 0


def test_travel_that_was_not_asked_for_loses(against, curve):
    assert against(curve, along(CURVE["turn"]))[1].score == 0


@pytest.mark.parametrize("asked", [along(**CURVE), along((0, 1, 0)), along(travel=(0, 0, 1))])
def test_a_frozen_clip_scores_0_however_little_was_asked(against, curve, asked):
    grain = np.random.default_rng(0).normal(0, 4, curve.shape)
    frames = np.clip(clips.frozen(curve) + grain, 0, 255).astype(np.uint8)
    assert [(found.score, found.verdict) for found in against(frames, asked)] == [(0, "stayed")] * 2


def test_an_untrackable_clip_scores_0_and_keeps_its_row(against, curve):
    noise = np.random.default_rng(0).integers(0, 256, curve.shape, np.uint8)
    for frames, asked in (noise, along(**CURVE)), (0 * curve, along()), (curve[:2, :2, :2], along(**CURVE)):
        assert [(found.status, found.score, found.verdict) for found in against(frames, asked)] == [
            ("ok", 0, "untracked")
        ] * 2
    rotation, _ = against(np.concatenate([curve[:7], 0 * curve[7:]]), along(**CURVE))
    assert rotation.verdict == "partly_tracked"
    assert 0.2 < rotation.score < 0.5


@pytest.mark.parametrize(
    "reshape",
    [
        lambda frame: frame[:, 46:210],
        lambda frame: cv2.resize(frame, (200, 200), interpolation=cv2.INTER_CUBIC),
    ],
    ids=["crop", "squeeze"],
)
def test_crops_and_squeezes_and_other_frame_counts(against, curve, reshape):
    rotation, translation = against([reshape(frame) for frame in curve], along(**CURVE, count=40))
    assert rotation.raw < 1
    assert translation.raw < 0.08


@pytest.mark.parametrize("view", [np.s_[16:128, 28:228], np.s_[:120, :180]], ids=["tighter", "corner"])
def test_the_input_image_tells_a_crop_that_the_shape_does_not(tmp_path, curve, view):
    Image.fromarray(curve[0]).save(tmp_path / "input.png")
    as_realestate(tmp_path / "poses.txt", along(**CURVE))
    frames = [frame[view] for frame in curve]
    rotation, translation = measured(frames, METRICS, tmp_path, camera_poses="poses.txt", input_image="input.png")
    assert rotation.raw < 1
    assert translation.raw < 0.08


def test_the_lens_is_estimated_where_the_poses_have_none(tmp_path, curve):
    for frames, asked in (curve, along(**CURVE)), (filmed(along((0, 30, 0))), along((0, 30, 0))):
        np.save(tmp_path / "poses.npy", asked)
        rotation, translation = measured(
            frames, METRICS, tmp_path, camera_poses="poses.npy", pose_convention="c2w_opencv"
        )
        assert rotation.raw < 1
        assert translation.score > 0.85
    failed, _ = measured(curve, METRICS, tmp_path, camera_poses="poses.npy")
    assert failed.reason == "case_file"
    assert "pose_convention" in failed.detail
    assert str(tmp_path) not in failed.detail


def test_a_long_path_is_joined_from_stretches(against):
    asked = along((0, 50, 0), (-1, 0, 3), count=50)
    metrics = [RotationError(frames="all"), TranslationError(frames="all")]
    rotation, translation = against(filmed(asked), asked, metrics)
    assert len(rotation.terms["error"]) == 50
    assert rotation.raw < 1
    assert translation.raw < 0.06


@pytest.mark.parametrize("timed_by", ["duration", "reference_video"])
@pytest.mark.parametrize(("frame_count", "fps", "last_scored"), [(25, 8, 12), (8, 8, 7), (40, 16, 24)])
def test_poses_are_not_stretched_over_a_longer_or_shorter_video(
    tmp_path, curve, timed_by, frame_count, fps, last_scored
):
    as_realestate(tmp_path / "poses.txt", along(**CURVE))
    (tmp_path / "reference.mp4").write_bytes(clips.encode_h264(curve, 8, 14))
    columns = {"camera_poses": "poses.txt", timed_by: 1.625 if timed_by == "duration" else "reference.mp4"}
    frames = filmed(along(**CURVE, progress=np.arange(frame_count) / fps / 1.5))
    rotation, translation = measured(frames, METRICS, tmp_path, fps, **columns)
    assert rotation.score > 0.93
    assert translation.score > 0.9
    assert rotation.terms["frame"][-1] == pytest.approx(last_scored, abs=1)
    assert len(rotation.terms["frame"]) == len(rotation.terms["error"])


@pytest.mark.parametrize(
    ("poses", "video", "duration", "reference", "spanned"),
    [
        (49, (49, 8), 3, (73, 24), 49),
        (81, (121, 16), 5, None, 81),
        (2, (121, 16), 5, None, 80),
        (2, (81, 16), 5, None, 81),
        (13, (25, None), 1.625, None, 25),
        (13, (25, None), None, (13, 8), 13),
        (160, (240, 16), 5, (160, 16), 160),
        (80, (240, 16), 5, (160, 16), 80),
        (13, (39, 24), None, (13, 8), 39),
    ],
)
def test_how_many_frames_a_path_spans(poses, video, duration, reference, spanned):
    assert frames_spanned(poses, Timeline(*video), duration, reference and Timeline(*reference)) == spanned


def test_returns_and_asked_motion_end_where_the_poses_do(tmp_path):
    there_and_back = np.interp(range(25), (0, 6, 12, 24), (0, 1, 0, 0))
    frames = filmed(along((0, 30, 0), progress=there_and_back))
    as_realestate(tmp_path / "poses.txt", along((0, 30, 0), progress=there_and_back[:13]))
    metrics = [RevisitConsistency(), MotionCredit()]
    revisit, credit = measured(frames, metrics, tmp_path, 8, camera_poses="poses.txt", duration=1.625)
    assert revisit.terms["second_visit"][-1] == 12
    assert revisit.score > 0.85
    assert credit.score > 0.9


@pytest.mark.parametrize("metric", [*METRICS, RevisitConsistency(), MotionCredit()], ids=lambda metric: metric.id)
def test_evidence_depends_on_what_times_the_poses(metric):
    cases = [Case(sample_id="a", camera_poses="a.txt", duration=duration) for duration in (None, 2, 3)]
    assert len({metric.case_digest(case) for case in cases}) == 3
    assert "a.mp4" in metric.case_files(Case(sample_id="a", camera_poses="a.txt", reference_video="a.mp4"))


def test_nerfstudios_distortion_is_undone(tmp_path, curve):
    lens = np.array([[FOCAL, 0, (SIZE[0] - 1) / 2], [0, FOCAL, (SIZE[1] - 1) / 2], [0, 0, 1]])
    pixels = np.dstack(np.meshgrid(*map(np.arange, SIZE))).astype(np.float32)
    straight = cv2.undistortPoints(pixels.reshape(-1, 1, 2), lens, np.array([0.5, 0, 0, 0]), P=lens)
    frames = [cv2.remap(frame, straight.reshape(pixels.shape), None, cv2.INTER_CUBIC) for frame in curve]
    poses = [{"transform_matrix": (pose @ np.diag([1, -1, -1, 1])).tolist()} for pose in along(**CURVE)]

    def error(**distortion):
        content = {"w": SIZE[0], "h": SIZE[1], "fl_x": FOCAL, "frames": poses, **distortion}
        (tmp_path / "transforms.json").write_text(json.dumps(content))
        return measured(frames, METRICS, tmp_path, camera_poses="transforms.json")[0].raw

    assert error(k1=0.5) < min(0.3, error() / 3)


def test_a_misfit_names_the_convention_that_fits(tmp_path, curve):
    clips.save(tmp_path / "reference.mp4", curve)

    def message(matrices, convention, reference="reference.mp4"):
        np.save(tmp_path / "poses.npy", matrices)
        case = Case(sample_id="a", camera_poses="poses.npy", pose_convention=convention, reference_video=reference)
        return misfit(case, tmp_path)

    assert message(along(**CURVE), "c2w_opencv") is None
    assert "fit with pose_convention set to c2w_opencv" in message(along(**CURVE), "w2c_opengl")
    assert "no pose_convention fits" in message(along((20, 0, 0), (0, 1, 0)), "c2w_opencv")
    assert "set pose_convention" in message(along(**CURVE), "", reference="")
    assert message(along(**CURVE), "w2c_opengl", reference="absent.mp4") is None


def test_a_return_in_the_middle_of_a_path_is_scored_against_its_time_away(against):
    asked = along((0, 36, 0), (0.4, 0, 0), progress=np.interp(range(25), (0, 4, 12, 20, 24), (-0.5, 0, 1, 0, 0)))
    asked[21:] = asked[20] @ along((25, 0, 0), count=5)[1:]

    def revisit(frames, poses=asked):
        return against(frames, poses, [RevisitConsistency()], fps=4)[0]

    frames = filmed(asked)
    remembered = revisit(frames)
    assert remembered.score > 0.85
    assert (remembered.terms["first_visit"][-1], remembered.terms["second_visit"][-1]) == (4, 20)
    assert remembered.terms["seconds_away"][-1] == 4
    forgotten = revisit([*frames[:18], *filmed(asked[18:], "boards", seed=5)]).terms["similarity"]
    assert forgotten[0] > 0.85
    assert forgotten[-1] < 0.2
    assert revisit(clips.frozen(frames)).score == 0
    assert revisit(frames[:5], along(**CURVE)).verdict == RevisitConsistency.void_verdict


def test_revisit_evidence_follows_the_moves_and_not_the_wording():
    def digest(prompt):
        return RevisitConsistency().case_digest(Case(sample_id="a", prompt=prompt))

    assert digest("Camera pan left, then pan right.") == digest("A quiet street. Camera pan left, then pan right.")
    assert digest("Camera pan left, then pan right.") != digest("Camera pan right, then pan left.")


def test_filmed_clips_fit_their_own_poses_and_no_others(shared):
    root = shared("posed")
    poses = {path.stem: read_poses(path) for path in sorted(root.glob("poses/*.txt"))}
    solved = {}
    for name in poses:
        frames = clips.decode(root / f"outputs/filmed/{name}.mp4")
        solved[name] = compare_paths(motion_of(ArrayVideo(frames, 8), MotionModel()), poses[name], len(frames))
        frozen = measured(clips.frozen(frames), METRICS, root, camera_poses=f"poses/{name}.txt")
        assert [found.score for found in frozen] == [0, 0]
    own = {name: scores_of(paths) for name, paths in solved.items()}
    angles, distances = np.array([[found.raw for found in both] for both in own.values()]).T
    print(f"rotation {angles.round(2)}, translation {distances.round(3)}")
    assert np.median(angles) <= 0.22
    assert angles.max() <= 0.52
    assert distances.max() <= 0.05
    for name, paths in solved.items():
        for other in solved.keys() - {name}:
            for right, wrong in zip(own[name], scores_of(solved[other]._replace(asked=paths.asked)), strict=True):
                assert right.score > wrong.score

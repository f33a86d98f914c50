"""Frames that repeat a case's input video are recognised, and no metric scores them."""

import cv2
import numpy as np
import pytest

from tests import clips
from worldatlas import score_video
from worldatlas.metrics.case import Case
from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.matching.conditioning import TrimmedVideo, read_conditioning, without_input_video
from worldatlas.metrics.media.encoding import encode_h264
from worldatlas.metrics.media.video import open_video

CUT = 8


def ball(centres):
    """A fixed camera, and a ball at each of these places."""
    scene = clips.photograph(0)
    return np.array([cv2.circle(scene.copy(), (int(x), int(y)), 9, (40, 220, 60), -1, cv2.LINE_AA) for x, y in centres])


def sliding(step, count=20):
    """The view moves by this many pixels a frame."""
    shifts = (np.array([[1, 0, -step * index], [0, 1, -20]], float) for index in range(count))
    return np.array([cv2.warpAffine(clips.photograph(2), shift, (192, 128)) for shift in shifts])


def save(path, frames, fps=12, quality=23):
    path.write_bytes(encode_h264(frames, fps, quality))
    return path


def repeated_frames(folder, given, frames, fps=12):
    if not (folder / "given.mp4").exists():
        save(folder / "given.mp4", given, quality=18)
    video = open_video(save(folder / "output.mp4", frames, fps))
    return without_input_video(video, Case(sample_id="a", input_video="given.mp4"), folder).skipped


SCENES = {
    "ball": ball((60 + 9 * step, 30 + 0.35 * step**2) for step in range(20)),
    "pan": sliding(4),
    "slow pan": sliding(0.25),
}
FRAMINGS = {
    "as given": lambda frame: frame,
    "squeezed": lambda frame: cv2.resize(frame, (160, 160), interpolation=cv2.INTER_AREA),
    "cropped": lambda frame: frame[:, 32:-32],
    "letterboxed": lambda frame: np.pad(frame, ((32, 32), (0, 0), (0, 0))),
}


@pytest.mark.parametrize("framing", FRAMINGS)
@pytest.mark.parametrize("scene", SCENES)
def test_exactly_the_repeated_frames_are_dropped(scene, framing, tmp_path):
    frames = SCENES[scene]
    output = [FRAMINGS[framing](frame) for frame in frames]
    repeats = [0, 1, 3, CUT]
    assert [repeated_frames(tmp_path, frames[:CUT], output[CUT - count :]) for count in repeats] == repeats


def test_a_repeat_in_an_off_centre_crop_is_recognised(tmp_path):
    frames = SCENES["ball"]
    cropped = frames[:, 4:-20, 40:-8]
    assert repeated_frames(tmp_path, frames[:CUT], cropped) == CUT
    assert repeated_frames(tmp_path, frames[:CUT], cropped[CUT:]) == 0


@pytest.mark.parametrize("scene", ["ball", "pan"])
def test_a_repeat_at_another_frame_rate_is_recognised(scene, tmp_path):
    frames = SCENES[scene]
    assert repeated_frames(tmp_path, frames[:CUT], frames[::2], fps=6) == CUT // 2
    assert repeated_frames(tmp_path, frames[:CUT], frames.repeat(2, axis=0), fps=24) == 2 * CUT
    assert repeated_frames(tmp_path, frames[:CUT], frames[np.arange(25) * 4 // 5], fps=15) == 10
    assert repeated_frames(tmp_path, frames[:CUT], frames, fps=30) == CUT


@pytest.mark.parametrize(
    "frames",
    [
        ball([(60, 30)] * 20),
        ball([(60, 30)] * 12 + [(60, 30 + step**2) for step in range(8)]),
        ball((150 + 12 * min(step, 14 - step), 90) for step in range(20)),
        ball((150 + 40 * np.cos(step * np.pi / 2.5), 90 + 40 * np.sin(step * np.pi / 2.5)) for step in range(20)),
    ],
    ids=["static", "falls later", "bounces back", "goes round"],
)
def test_a_true_continuation_that_resembles_the_input_video_is_kept(frames, tmp_path):
    assert repeated_frames(tmp_path, frames[:CUT], frames[CUT:]) == 0


def test_the_reference_opens_without_the_conditioning_frames(tmp_path):
    frames = SCENES["pan"]
    save(tmp_path / "given.mp4", frames[:CUT])
    save(tmp_path / "whole.mp4", frames)
    save(tmp_path / "rest.mp4", frames[1:])
    cv2.imwrite(str(tmp_path / "first.jpg"), frames[0, :, :, ::-1])

    def count(reference_video, input_video="", input_image=""):
        conditioning = read_conditioning(tmp_path, input_video, input_image)
        video = TrimmedVideo(open_video(tmp_path / reference_video), conditioning)
        assert sum(1 for _ in video.decode()) == video.count
        return video.count

    assert count(reference_video="whole.mp4") == 20
    assert count(reference_video="whole.mp4", input_video="given.mp4") == 20 - CUT
    assert count(reference_video="whole.mp4", input_image="first.jpg") == 19
    assert count(reference_video="rest.mp4", input_image="first.jpg") == 19


def check_continuation(frames, folder):
    """The truth scores the same with the given frames in front or not, and a replay of them does not pass."""
    given = save(folder / "given.mp4", frames[:CUT], quality=18)
    rest = save(folder / "rest.mp4", frames[CUT:], quality=12)
    whole = save(folder / "whole.mp4", frames, quality=12)
    replay = save(folder / "replay.mp4", frames[:CUT], quality=12)
    for video, reference in [(rest, whole), (whole, rest), (replay, rest)]:
        result = score_video(video, ["ssim"], input_video=given, reference_video=reference)
        if video == replay:
            assert result.metrics["ssim"].score < 0.8
            assert result.first_frame == "different"
        else:
            assert result.frames == len(frames) - CUT
            assert result.metrics["ssim"].score >= 0.95
            assert result.first_frame in ("verified", "inconclusive")


def test_a_rendered_continuation_scores_alike_with_or_without_its_input_in_front(tmp_path):
    check_continuation(SCENES["pan"], tmp_path)


@pytest.mark.parametrize("number", range(5))
def test_a_filmed_continuation(number, shared, tmp_path):
    path = sorted((shared("posed") / "outputs" / "filmed").glob("*.mp4"))[number]
    check_continuation(clips.decode(path)[:12, ::2, ::2], tmp_path)


def test_the_guard_checks_against_the_end_of_the_clip(tmp_path):
    cat, coffee = clips.pan(1, 6), clips.pan(0, 13)
    given = save(tmp_path / "given.mp4", [*cat, *coffee[:6]])

    def verdict(frames):
        return score_video(save(tmp_path / "output.mp4", frames), [], input_video=given).first_frame

    assert verdict(coffee[6:]) == "verified"
    assert verdict(cat[::-1]) == "different"
    assert verdict([*cat, *coffee[:6]] * 2) == "different"


def test_a_continuation_of_fast_motion_does_not_fail_the_guard(tmp_path):
    panorama = np.hstack([clips.photograph(number) for number in range(3)])
    frames = [cv2.blur(panorama, (25, 1))[:, left : left + 150] for left in range(0, 750, 125)]
    given = save(tmp_path / "given.mp4", frames[:4])
    assert score_video(save(tmp_path / "next.mp4", frames[4:]), [], input_video=given).first_frame == "inconclusive"
    black = save(tmp_path / "black.mp4", np.zeros_like(frames[4:]))
    assert score_video(black, [], input_video=given).first_frame == "different"


@pytest.mark.parametrize(("video_start", "reference_start"), [(0, CUT), (CUT, 0), (0, 0), (CUT, CUT)])
def test_lengths_decide_what_is_repeated_when_the_input_video_is_static(video_start, reference_start, tmp_path):
    frames = ball([(60, 30)] * 12 + [(60, 30 + 2 * step**2) for step in range(8)])
    case = {
        "input_video": save(tmp_path / "given.mp4", frames[:CUT]),
        "reference_video": save(tmp_path / "reference.mp4", frames[reference_start:], quality=12),
    }
    found = score_video(save(tmp_path / "output.mp4", frames[video_start:], quality=12), ["psnr"], **case)
    terms = found.metrics["psnr"].terms
    assert terms["frame"][-1] == 19 - video_start and terms["reference_ends"][-1] == 19 - reference_start
    assert min(terms["psnr"]) > 35


def test_a_missing_input_video_is_the_fault_of_the_case(tmp_path):
    video = open_video(save(tmp_path / "output.mp4", SCENES["pan"]))
    with pytest.raises(VideoError, match=r"absent\.mp4 is missing") as raised:
        without_input_video(video, Case(sample_id="a", input_video="absent.mp4"), tmp_path)
    assert raised.value.reason == "case_file"


def test_a_repeat_that_comes_to_rest_is_not_taken_for_a_slower_one(tmp_path):
    clean = ball((60 + 9 * min(step, 5), 30) for step in range(20))
    frames = np.clip(clean + np.random.default_rng(0).normal(0, 2, clean.shape), 0, 255).astype(np.uint8)
    assert repeated_frames(tmp_path, frames[:CUT], frames[4:]) == CUT - 4


def test_conditioning_frames_do_not_count_when_lengths_are_compared(tmp_path):
    frames = sliding(2, count=4 * CUT)
    given = save(tmp_path / "given.mp4", frames[: 2 * CUT : 2])
    reference = save(tmp_path / "reference.mp4", frames[::2])
    output = save(tmp_path / "output.mp4", frames[2 * CUT :], fps=24)
    terms = score_video(output, ["psnr"], input_video=given, reference_video=reference).metrics["psnr"].terms
    assert terms["frame"] == list(range(0, 2 * CUT, 2)) and terms["reference_ends"] == [CUT, 2 * CUT - 1]

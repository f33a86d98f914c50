"""Frames saved with NumPy."""

import pickle
import zipfile

import numpy as np
import pytest

from tests import clips
from tests.clips import decode
from tests.folders import BRIGHTNESS
from worldatlas import score_video
from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.media.video import open_video

FRAMES = clips.pan(count=5)[:, :24, :32]
GREY = FRAMES[..., 1]
CHANNELS_FIRST = FRAMES.transpose(0, 3, 1, 2)
SAVERS = {
    "a.npy": np.save,
    "a.npz": np.savez,
    "compressed.npz": lambda path, array: np.savez_compressed(path, video=array),
}


def refusal(path):
    with pytest.raises(VideoError) as caught:
        decode(path)
    return caught.value.detail


@pytest.mark.parametrize("name", SAVERS)
def test_every_layout_and_type_gives_the_same_frames(name, tmp_path):
    colour = [FRAMES, CHANNELS_FIRST, FRAMES[None], CHANNELS_FIRST[None], np.asfortranarray(FRAMES)]
    colour += [(FRAMES / 255).astype(kind) for kind in ("f2", "f4", ">f8")]
    for array in colour:
        SAVERS[name](tmp_path / name, array)
        assert np.array_equal(decode(tmp_path / name), FRAMES), (array.shape, array.dtype)
    for array in (GREY, GREY[..., None], GREY[:, None], GREY[None, :, None]):
        SAVERS[name](tmp_path / name, array)
        assert np.array_equal(decode(tmp_path / name), np.stack([GREY] * 3, axis=3)), array.shape


def test_an_array_scores_as_the_same_frames_in_a_video(tmp_path):
    np.save(tmp_path / "a.npy", FRAMES)
    clips.encode(tmp_path / "a.mkv", FRAMES, "ffv1", "bgr0")
    from_array, from_video = (score_video(tmp_path / name, [BRIGHTNESS]) for name in ("a.npy", "a.mkv"))
    assert from_array.metrics[BRIGHTNESS].score == from_video.metrics[BRIGHTNESS].score is not None


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (FRAMES.astype("f4"), "floats should lie in 0..1"),
        (FRAMES / 127.5 - 1, "floats should lie in 0..1"),
        (np.concatenate([FRAMES / 255, np.full((1, 24, 32, 3), np.nan)]), "frame 5 .* NaN"),
        (FRAMES.astype("i8"), "not int64"),
        (FRAMES[:, :3], "may be HWC or CHW"),
        (FRAMES.transpose(3, 0, 1, 2), "3 channels neither"),
        (FRAMES[0], "one picture or grey frames"),
        (np.stack([FRAMES, FRAMES]), "a batch of 2 videos"),
        (GREY[0], "not that of a video"),
    ],
)
def test_an_ambiguous_array_is_refused_with_its_cause(array, cause, tmp_path):
    np.save(tmp_path / "a.npy", array)
    with pytest.raises(VideoError, match=cause):
        decode(tmp_path / "a.npy")
    assert "layout=" not in refusal(tmp_path / "a.npy")


def test_an_npz_may_hold_a_rate_and_other_entries(tmp_path):
    path = tmp_path / "a.npz"
    np.savez(path, frames=FRAMES, fps=np.float32(29.97), poses=np.zeros((5, 4, 4)), prompt="a cat", config={"seed": 1})
    assert open_video(path, fps=8).fps == 29.97 and np.array_equal(decode(path), FRAMES)
    np.savez(path, frames=FRAMES)
    assert (open_video(path).fps, open_video(path, fps=8).fps) == (None, 8)
    for fps in (0, np.nan, "fast", [24, 25]):
        np.savez(path, frames=FRAMES, fps=fps)
        assert "one positive number" in refusal(path)
    np.savez(path, truth=FRAMES, prediction=FRAMES)
    assert "'truth', 'prediction'" in refusal(path)
    np.savez(path, scores=np.zeros(5))
    assert "no array" in refusal(path)


class Toucher:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_nothing_is_unpickled(tmp_path):
    objects = np.full((2, 8, 8), Toucher(tmp_path / "unpickled"))
    np.save(tmp_path / "a.npy", objects)
    np.savez(tmp_path / "a.npz", objects)
    (tmp_path / "plain.npy").write_bytes(pickle.dumps(objects))
    assert all("never loaded" in refusal(tmp_path / name) for name in ("a.npy", "a.npz", "plain.npy"))
    assert not (tmp_path / "unpickled").exists()


@pytest.mark.parametrize("name", SAVERS)
def test_a_cut_or_damaged_file_is_refused(name, tmp_path):
    SAVERS[name](path := tmp_path / name, FRAMES)
    whole = path.read_bytes()
    for length in (8, 40, len(whole) // 2, len(whole) - 1):
        path.write_bytes(whole[:length])
        assert "cut off" in refusal(path) or "ends before" in refusal(path)
    if path.suffix == ".npz":
        path.write_bytes(whole[:500] + bytes(16) + whole[516:])
        assert "damaged" in refusal(path)


def test_an_archive_whose_index_points_before_its_start_is_damaged(tmp_path):
    np.savez(path := tmp_path / "a.npz", FRAMES)
    whole = path.read_bytes()
    path.write_bytes(whole[:-3] + b"\x7f" + whole[-2:])  # the top byte of the index's offset
    assert "damaged" in refusal(path)


def test_a_header_cannot_ask_for_any_amount_of_memory(tmp_path):
    header = {"descr": "|u1", "fortran_order": False, "shape": (90_000, 4000, 4000, 3)}
    with zipfile.ZipFile(tmp_path / "a.npz", "w") as archive, archive.open("frames.npy", "w") as entry:
        np.lib.format.write_array_header_1_0(entry, header)
    assert "over 4 GiB" in refusal(tmp_path / "a.npz")

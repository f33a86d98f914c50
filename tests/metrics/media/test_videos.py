"""Videos and images as users save them."""

import re
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from PIL import Image

from tests import clips
from tests.clips import decode, encode, mean_error
from tests.folders import BRIGHTNESS
from worldatlas import score_video
from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.media.images import read_image
from worldatlas.metrics.media.video import ArrayVideo, is_video_file, open_video

FRAMES = clips.pan(count=11)
SAVERS = {
    "clip.mp4": lambda path: encode(path, FRAMES, "libx264"),
    "faststart.mp4": lambda path: clips.save(path, FRAMES, 5),
    "fragmented.mp4": lambda path: encode(path, FRAMES, "libx264", flags={"movflags": "frag_every_frame+empty_moov"}),
    "prores.mov": lambda path: encode(path, FRAMES, "prores_ks", "yuv422p10le"),
    "ten_bit.mkv": lambda path: encode(path, FRAMES, "libx264", "yuv420p10le"),
    "clip.webm": lambda path: encode(path, FRAMES, "libvpx-vp9"),
    "live.webm": lambda path: encode(path, FRAMES, "libvpx-vp9", flags={"live": "1"}),
    "clip.avi": lambda path: encode(path, FRAMES, "mpeg4"),
    "clip.ts": lambda path: encode(path, FRAMES, "libx264"),
    "CLIP.MP4": lambda path: encode(path, FRAMES, "libx264", muxer="mp4"),
    "really_matroska.mp4": lambda path: encode(path, FRAMES, "ffv1", "bgr0", muxer="matroska"),
    "clip.gif": lambda path: animate(path, "GIF"),
    "clip.apng": lambda path: animate(path, "PNG"),
    "clip.webp": lambda path: animate(path, "WEBP", lossless=True),
    "really_webp.mp4": lambda path: animate(path, "WEBP", lossless=True),
}


def animate(path, kind, **options):
    first, *later = map(Image.fromarray, FRAMES)
    first.save(path, kind, save_all=True, append_images=later, duration=80, **options)


def failure(path):
    found = score_video(path, [BRIGHTNESS])
    assert (found.metrics[BRIGHTNESS].status, found.metrics[BRIGHTNESS].score) == ("failed", None)
    return found.error


def test_public_test_assets_give_their_true_count_and_size(shared):
    rows = [line.split("|") for line in (shared("formats") / "SOURCE.md").read_text(encoding="utf-8").splitlines()]
    truth = {row[1].strip(): (int(row[6]), row[11].strip()) for row in rows if len(row) > 11 and "." in row[1]}
    assert len(truth) == 14
    results = {name: score_video(shared("formats") / name, [BRIGHTNESS]) for name in truth}
    assert {name: (found.frames, f"{found.width}x{found.height}") for name, found in results.items()} == truth


def test_hdr_looks_like_its_sdr_original(shared):
    hdr, sdr = (decode(shared("formats") / name)[150] for name in ("nasa_13013_hdr.mp4", "nasa_13013.mp4"))
    assert np.corrcoef(hdr.ravel(), sdr.ravel())[0, 1] > 0.9


@pytest.mark.parametrize(("transfer", "signal"), [(16, 0.58), (18, 0.75)], ids=["PQ", "HLG"])
def test_hdr_reference_white_is_tone_mapped(transfer, signal, tmp_path):
    def tag(stream):
        stream.codec_context.color_trc, stream.codec_context.color_primaries = transfer, 9

    white = np.full((2, 32, 32, 3), round(255 * signal), np.uint8)
    expected = 255 * ((1 + (203 / 1000) ** 2) / 2) ** (1 / 2.4)
    assert mean_error(decode(encode(tmp_path / "hdr.mkv", white, "libx264", "yuv420p10le", edit=tag)), expected) < 2


@pytest.mark.parametrize("name", SAVERS)
def test_every_container_gives_the_same_frames(name, tmp_path):
    SAVERS[name](tmp_path / name)
    decoded = decode(tmp_path / name)
    assert decoded.shape == FRAMES.shape and open_video(tmp_path / name).count == len(FRAMES)
    assert mean_error(decoded, FRAMES) < 4


@pytest.mark.parametrize("name", SAVERS)
def test_a_file_cut_off_is_a_failure_and_never_a_shorter_video(name, tmp_path):
    SAVERS[name](path := tmp_path / name)
    whole = path.read_bytes()
    for share in (0.02, 0.31, 0.53, 0.77, 0.93):
        path.write_bytes(whole[: int(share * len(whole)) | 1])
        assert failure(path), share


def test_boxes_of_an_editors_own_hide_no_cut_and_trailing_bytes_are_none(tmp_path):
    whole = clips.save(path := tmp_path / "a.mp4", FRAMES).read_bytes().replace(b"free", b"XMP_", 1)
    with av.open(str(path)) as container:
        between_frames = [packet.pos for packet in container.demux()][6]
    path.write_bytes(whole + b"signed by some phone")
    assert len(decode(path)) == len(FRAMES)
    path.write_bytes(whole[:between_frames])
    assert "ends before its container" in failure(path)


def test_a_format_that_would_hide_a_cut_is_not_read(tmp_path):
    assert "not a readable video in MP4" in failure(encode(tmp_path / "a.y4m", FRAMES, "rawvideo"))


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv444p10le"])
@pytest.mark.parametrize(("matrix", "full_range"), [(601, True), (709, False), (709, True)])
def test_range_and_matrix_tags_do_not_change_the_picture(matrix, full_range, pixels, tmp_path):
    untagged = decode(encode(tmp_path / "untagged.mp4", FRAMES[:2], "libx264", pixels))
    tagged = decode(encode(tmp_path / "tagged.mp4", FRAMES[:2], "libx264", pixels, matrix, full_range))
    assert mean_error(tagged, untagged) < 2


def test_grey_and_alpha(tmp_path):
    grey = np.repeat(FRAMES[..., 1:2], 3, axis=3)
    assert mean_error(decode(encode(tmp_path / "grey.mkv", grey, "ffv1", "gray")), grey) < 1
    half_clear = np.concatenate([FRAMES, np.full_like(FRAMES[..., :1], 128)], axis=3)
    assert mean_error(decode(encode(tmp_path / "alpha.mov", half_clear, "png", "rgba")), FRAMES * (128 / 255)) < 1


@pytest.mark.parametrize("quarter_turns", [1, 2, 3])
def test_rotation_is_applied(quarter_turns, tmp_path):
    path = encode(tmp_path / "a.mp4", FRAMES, "libx264", edit=lambda s: s.set_display_rotation(90 * quarter_turns))
    assert mean_error(decode(path), np.rot90(FRAMES, quarter_turns, axes=(1, 2))) < 3


def test_pixel_aspect_is_applied(tmp_path):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(2)

    assert decode(encode(tmp_path / "a.mp4", FRAMES, "libx264", edit=widen)).shape[1:3] == (128, 384)


@pytest.mark.parametrize("pattern", ["{}.png", "frame_{}.PNG", "{:04}.bmp"])
def test_a_folder_of_frames_is_read_in_numeric_order(pattern, tmp_path):
    for number, frame in enumerate(FRAMES):
        Image.fromarray(frame).save(tmp_path / pattern.format(number))
    for clutter in (".DS_Store", "._0.png", "log.txt", "preview.png"):
        (tmp_path / clutter).write_text("not a frame")
    assert (decode(tmp_path) == FRAMES).all()


def test_a_given_rate_is_for_frames_that_have_none(tmp_path):
    for number in range(2):
        Image.fromarray(FRAMES[number]).save(tmp_path / f"{number}.png")
    assert (open_video(tmp_path).fps, open_video(tmp_path, 16).fps, ArrayVideo(FRAMES, 16).fps) == (None, 16, 16)
    assert open_video(clips.save(tmp_path / "a.mp4", FRAMES), 16).fps == 12


def test_a_png_is_a_video_only_if_it_is_animated(tmp_path):
    animate(tmp_path / "moving.PNG", "PNG")
    Image.fromarray(FRAMES[0]).save(tmp_path / "still.png")
    (tmp_path / "text.png").write_text("not a picture")
    names = ["moving.PNG", "still.png", "text.png", "absent.png", "a.MP4", "a.npy", "a.npz", "a.json"]
    assert [name for name in names if is_video_file(tmp_path / name)] == ["moving.PNG", "a.MP4", "a.npy", "a.npz"]
    assert (decode(tmp_path / "moving.PNG") == FRAMES).all()


def test_a_folder_with_two_series_is_refused(tmp_path):
    for name in ("rgb_0", "rgb_1", "depth_0", "depth_1"):
        Image.fromarray(FRAMES[0]).save(tmp_path / f"{name}.png")
    assert "depth_#.png and rgb_#.png" in failure(tmp_path)


def test_what_is_no_video_fails_with_its_reason(tmp_path):
    path = tmp_path / "a.mp4"
    assert "scoring needs 2" in failure(clips.save(path, FRAMES[:1]))
    path.write_bytes(b"")
    assert "empty" in failure(path)
    path.write_text("<html>404 Not Found</html>")
    assert "not a readable video" in failure(path)
    with av.open(str(path), "w") as container:
        stream = container.add_stream("aac", rate=8000)
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 1024), "f"), "fltp", "mono")
        silence.sample_rate = 8000
        container.mux(stream.encode(silence) + stream.encode())
    assert "no video stream" in failure(path)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
def test_a_title_that_is_not_utf8_does_not_matter(tmp_path, suffix):
    def entitle(stream):
        stream.container.metadata["title"] = "cafe-title"

    path = encode(tmp_path / f"a{suffix}", FRAMES, "libx264", edit=entitle)
    clean, content = decode(path), path.read_bytes()
    assert b"cafe-title" in content
    path.write_bytes(content.replace(b"cafe-title", "café-title".encode("latin-1")))
    assert np.array_equal(decode(path), clean)


def test_a_playlist_named_like_a_video_opens_no_other_file(tmp_path):
    clips.save(tmp_path / "private.mp4", FRAMES)
    (tmp_path / "a.mp4").write_text("ffconcat version 1.0\nfile private.mp4\n")
    assert "not a readable video" in failure(tmp_path / "a.mp4")


def test_input_images_in_every_mode(tmp_path):
    picture = FRAMES[0]
    image, grey = Image.fromarray(picture), cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    turned = Image.Exif()
    turned[0x0112] = 6
    image.rotate(90, expand=True).save(tmp_path / "turned.jpg", exif=turned, quality=98)
    image.convert("CMYK").save(tmp_path / "cmyk.jpg", quality=98)
    image.convert("RGBA").save(tmp_path / "alpha.png")
    image.save(tmp_path / "really_webp.png", "WEBP", lossless=True)
    cv2.imwrite(str(tmp_path / "deep.png"), picture[..., ::-1].astype(np.uint16) * 257)
    cv2.imwrite(str(tmp_path / "grey.png"), grey)
    cv2.imwrite(str(tmp_path / "grey_deep.png"), grey.astype(np.uint16) * 257)
    cv2.imwrite(str(tmp_path / "grey_deep.tiff"), grey.astype(np.uint16) * 257)
    Image.fromarray(np.float32(grey / 255)).save(tmp_path / "grey_float.tiff")
    for path in tmp_path.iterdir():
        expected = np.dstack([grey] * 3) if re.match("grey", path.name) else picture
        assert mean_error(read_image(path), expected) < 3, path.name


def test_a_cut_off_image_is_refused(tmp_path):
    Image.fromarray(FRAMES[0]).save(path := tmp_path / "input.jpg")
    path.write_bytes(path.read_bytes()[:2000])
    with pytest.raises(VideoError, match="cut off"):
        read_image(path)

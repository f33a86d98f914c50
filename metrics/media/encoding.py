"""Writing pictures and videos: H.264 for browsers, and exact copies that hold none of the metadata of their source."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import av
import numpy as np
from av.bitstream import BitStreamFilterContext
from av.video.reformatter import ColorRange, Colorspace, Interpolation
from PIL import ExifTags, Image

from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.media.container import ContainerVideo
from worldatlas.metrics.media.frame_folder import frame_files
from worldatlas.metrics.media.images import open_image, to_rgb
from worldatlas.metrics.media.video import Video, open_video

_BT601 = 6  # AVCOL_SPC_SMPTE170M, which PyAV does not name
_LOSSLESS_FORMATS = {".webp": "WEBP", ".bmp": "BMP", ".tif": "TIFF", ".tiff": "TIFF"}
_JPEG_SUFFIXES = (".jpg", ".jpeg")
_JFIF, _EXIF, _ADOBE, _COMMENT, _SCAN, _END = 0xE0, 0xE1, 0xEE, 0xFE, 0xDA, 0xD9
_NEXT_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")  # the others occur inside a scan, or are padding

_REMUXED_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm")
_NO_TAGS = {"fflags": "+bitexact"}
# For each codec whose packets may be kept: the filter that passes only slices and parameter sets.
_PICTURE_UNITS = {
    "h264": "filter_units=pass_types=1-5|7|8|10|11",
    "hevc": "filter_units=pass_types=0-21|32-34|36|37",
    "av1": "filter_units=pass_types=1-4|6|7",
    "vp8": "null",
    "vp9": "null",
}
_START_CODE = b"\0\0\1"
_HEVC_PARAMETER_SETS = (32, 33, 34)


def encode_h264(pictures: Iterable[np.ndarray], fps: float, quality: int) -> bytes:
    """An MP4 of RGB pictures at the given CRF. An odd last row or column is cut, as 4:2:0 cannot hold it."""
    # Without the last option, x264 now and then gives other bytes for the same frames on AVX-512 processors.
    options = {"crf": str(quality), "preset": "veryfast", "x264-params": "cpu-independent=1"}
    with TemporaryDirectory() as folder:  # moving the index to the front needs a real file
        path = Path(folder, "video.mp4")
        with av.open(str(path), "w", container_options=_NO_TAGS | {"movflags": "+faststart"}) as output:
            stream = output.add_stream("libx264", Fraction(fps).limit_denominator(1001), options=options)
            stream.codec_context.colorspace, stream.codec_context.color_range = _BT601, ColorRange.MPEG
            _encode(_as_yuv420(pictures), stream)
        return path.read_bytes()


def _as_yuv420(pictures: Iterable[np.ndarray]) -> Iterator[av.VideoFrame]:
    for index, picture in enumerate(pictures):
        if index == 0:
            height, width = (max(2, side - side % 2) for side in picture.shape[:2])
        yield av.VideoFrame.from_ndarray(np.ascontiguousarray(picture[:height, :width]), format="rgb24").reformat(
            width,
            height,
            "yuv420p",
            dst_colorspace=Colorspace.ITU601,
            dst_color_range=ColorRange.MPEG,
            interpolation=Interpolation.BILINEAR | Interpolation.ACCURATE_RND | Interpolation.BITEXACT,
            threads=1,
        )


def _encode(frames: Iterable[av.VideoFrame], stream: Any) -> None:
    """The stream takes the first frame's size and pixel format."""
    stream.thread_count = 1  # the bytes depend on it
    for index, frame in enumerate(frames):
        if index == 0:
            stream.width, stream.height, stream.pix_fmt = frame.width, frame.height, frame.format.name
        stream.container.mux(stream.encode(frame))
    stream.container.mux(stream.encode())


def rewrite_image(source: Path, target: Path) -> Path:
    """Gives the file written: `target`, with .png added where its format cannot hold the pixels exactly."""
    suffix = target.suffix.lower()
    if suffix not in (".png", *_JPEG_SUFFIXES, *_LOSSLESS_FORMATS):
        target = target.with_name(f"{target.name}.png")
    with open_image(source) as image:
        pixels = to_rgb(image)
        if image.format in ("JPEG", "MPO"):
            orientation = image.getexif().get(ExifTags.Base.Orientation)
            target.write_bytes(_jpeg_without_metadata(source.read_bytes(), orientation))
        else:
            Image.fromarray(pixels).save(target, _LOSSLESS_FORMATS.get(suffix, "PNG"), lossless=True)
    return target


def _jpeg_without_metadata(jpeg: bytes, orientation: object) -> bytes:
    """Keeps only the first picture's tables and scans. Encoding its pixels again would change them."""
    parts, position = [jpeg[:2]], 2
    while (found := _NEXT_MARKER.search(jpeg, position)) and (marker := found[0][1]) != _END:
        start = found.end() + 2
        position = found.end() + int.from_bytes(jpeg[found.end() : start])
        content = jpeg[start:position]
        if marker == _JFIF and content.startswith(b"JFIF"):  # this and Adobe's tell how colours are coded
            parts.append(_segment(marker, content[:12] + b"\0\0"))  # without its thumbnail
        elif marker == _ADOBE and content.startswith(b"Adobe"):
            parts.append(_segment(marker, content[:12]))
        elif marker == _SCAN:
            following = _NEXT_MARKER.search(jpeg, position)
            position = following.start() if following else len(jpeg)
            parts.append(jpeg[found.start() : position])
        elif not _JFIF <= marker <= _COMMENT:
            parts.append(_segment(marker, content))
    if orientation in range(2, 9):
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = orientation
        parts.insert(1, _segment(_EXIF, exif.tobytes()))
    return b"".join([*parts, bytes([0xFF, _END])])


def _segment(marker: int, content: bytes) -> bytes:
    return bytes([0xFF, marker]) + (len(content) + 2).to_bytes(2) + content


def rewrite_video(source: Path, target: Path) -> Path:
    """Gives the file or folder written: `target`, with a suffix added where its format cannot hold the frames."""
    video = open_video(source)
    if source.is_dir():
        target.mkdir()
        for frame in frame_files(source):
            rewrite_image(frame, target / frame.name)
        return target
    suffix = target.suffix.lower()
    if isinstance(video, ContainerVideo) and video.codec in _PICTURE_UNITS and suffix in _REMUXED_SUFFIXES:
        # Keeping the packets keeps the file small. What a new container cannot express shows in the comparison.
        with suppress(av.FFmpegError, ValueError, VideoError):
            _remux(video, target)
            if _have_same_frames(video, open_video(target)):
                return target
        target.unlink(missing_ok=True)
    if suffix in (".npy", ".npz") or not video.fps:
        written = _save_arrays(video, target)
    else:
        written = _encode_losslessly(video, target)
    if not _have_same_frames(video, open_video(written)):
        raise VideoError("undecodable", "its frames cannot be written again exactly")
    return written


def _remux(video: ContainerVideo, target: Path) -> None:
    with video.open() as (container, stream), av.open(str(target), "w", container_options=_NO_TAGS) as output:
        copy = output.add_stream_from_template(stream, opaque=True)
        units = BitStreamFilterContext(_PICTURE_UNITS[video.codec], stream, copy)
        copy.time_base = stream.time_base
        if video.codec == "hevc":
            # Its header may hold the encoder's notes too. After the filter, start codes separate the header's units.
            header = (copy.codec_context.extradata or b"").split(_START_CODE)[1:]
            parameter_sets = [unit for unit in header if unit and unit[0] >> 1 in _HEVC_PARAMETER_SETS]
            copy.codec_context.extradata = b"".join(_START_CODE + unit for unit in parameter_sets)
        for packet in container.demux(stream):
            if packet.is_discard:
                raise ValueError("an edit list hides frames, which the packets would give away")
            for filtered in units.filter(packet if packet.size else None):
                filtered.stream = copy
                output.mux(filtered)


def _save_arrays(video: Video, target: Path) -> Path:
    frames = np.stack(list(_pictures(video)))
    if target.suffix.lower() not in (".npy", ".npz"):
        target = target.with_name(f"{target.name}.npz")
    with target.open("wb") as file:
        if video.fps:
            np.savez_compressed(file, frames=frames, fps=video.fps)
        elif target.suffix.lower() == ".npz":
            np.savez_compressed(file, frames=frames)
        else:
            np.save(file, frames)
    return target


def _encode_losslessly(video: Video, target: Path) -> Path:
    if target.suffix.lower() not in (".mp4", ".mov"):
        target = target.with_name(f"{target.name}.mp4")
    with av.open(str(target), "w", container_options=_NO_TAGS) as output:
        stream = output.add_stream("libx264rgb", Fraction(str(video.fps)), options={"qp": "0", "preset": "veryfast"})
        _encode((av.VideoFrame.from_ndarray(picture, format="rgb24") for picture in _pictures(video)), stream)
    return target


def _pictures(video: Video) -> Iterator[np.ndarray]:
    return (pixels() for pixels in video.decode())


def _have_same_frames(one: Video, other: Video) -> bool:
    pairs = zip_longest(_pictures(one), _pictures(other), fillvalue=np.empty(0))
    return one.fps == other.fps and all(np.array_equal(*pair) for pair in pairs)

"""Video files, through FFmpeg."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import ColorPrimaries, ColorTrc, Interpolation, VideoReformatter

from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.limits import MAX_FRAMES, MAX_PIXELS
from worldatlas.metrics.media.hdr import tone_map
from worldatlas.metrics.media.images import check_size, over_black
from worldatlas.metrics.media.truncation import is_cut_off

# swscale's default conversion gives other pixels on other processors.
_BITEXACT = Interpolation.BILINEAR | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT | Interpolation.BITEXACT
# Playlists are left out: one named like a video would make FFmpeg open other files and addresses.
# So are FLV, Ogg and the like, in which we could not tell a cut-off file from a shorter one.
_OPTIONS = {
    "format_whitelist": "mov,matroska,avi,gif,apng,mpegts",
    "protocol_whitelist": "file",
    "max_pixels": str(2 * MAX_PIXELS),
}
_HDR = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)


class ContainerVideo:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        with self._open() as (container, stream):
            if is_cut_off(self.path, container.format.name):
                raise VideoError("truncated", "the file ends before its container does")
            check_size(stream.width, stream.height)
            rate = stream.average_rate or stream.guessed_rate
            self.fps = round(float(rate), 3) if rate else None
            self.count = _count_packets(container, stream)

    def decode(self) -> Iterator[Callable[[], np.ndarray]]:
        with self._open() as (container, stream):
            stream.codec_context.thread_count = 1  # workers supply the parallelism
            stream.codec_context.options = {"max_pixels": _OPTIONS["max_pixels"]}
            convert = None
            for frame in container.decode(stream):
                if frame.is_corrupt:
                    raise VideoError("undecodable", "a frame is damaged or incomplete")
                convert = convert or _Converter(stream, frame)
                yield partial(convert, frame)

    @contextmanager
    def _open(self) -> Iterator[tuple[InputContainer, av.VideoStream]]:
        self.path.open("rb").close()  # a missing or forbidden file is an OSError, not a bad video
        try:
            with av.open(str(self.path), options=_OPTIONS, metadata_errors="ignore") as container:
                cover_art = av.stream.Disposition.attached_pic
                streams = [stream for stream in container.streams.video if not stream.disposition & cover_art]
                if not streams or streams[0].codec_context is None:
                    raise VideoError("undecodable", "the file has no video stream that FFmpeg can decode")
                yield container, streams[0]
        except av.FFmpegError as error:
            if isinstance(error, MemoryError):
                raise
            if is_cut_off(self.path):
                raise VideoError("truncated", "the file ends before its container does") from None
            formats = "MP4, MOV, MKV, WebM, AVI, MPEG-TS, GIF, WebP or PNG"
            raise VideoError("undecodable", f"not a readable video in {formats}: {error.strerror}") from None


def _count_packets(container: InputContainer, stream: av.VideoStream) -> int:
    count = 0
    for packet in container.demux(stream):
        if packet.is_corrupt:
            raise VideoError("truncated", f"the stream breaks off after {count} frames")
        count += bool(packet.size and not packet.is_discard)
        if count > MAX_FRAMES:
            break
    return count


class _Converter:
    """Turns a stream's frames into what a player shows, all at the size of the first."""

    def __init__(self, stream: av.VideoStream, first: av.VideoFrame) -> None:
        self.width = max(1, round(first.width * (stream.sample_aspect_ratio or 1)))
        self.height = first.height
        check_size(self.width, self.height)
        self.reformatter = VideoReformatter()
        matrix = first.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist() if matrix else (1, 0, 0, 0, 1)
        self.transposed = abs(b) > abs(a)
        across, down = (c, b) if self.transposed else (a, d)
        self.steps = (-1 if down < 0 else 1, -1 if across < 0 else 1)

    def __call__(self, frame: av.VideoFrame) -> np.ndarray:
        alpha = frame.format.has_palette or any(component.is_alpha for component in frame.format.components)
        hdr = frame.color_trc in _HDR
        # Planar, as swscale garbles packed 16-bit RGB under these flags.
        layout = "gbrp16le" if hdr else "rgba" if alpha else "rgb24"
        size = self.width, self.height
        pixels = self.reformatter.reformat(frame, *size, layout, interpolation=_BITEXACT, threads=1).to_ndarray()
        if hdr:
            pixels = tone_map(
                pixels, frame.color_trc == ColorTrc.ARIB_STD_B67, frame.color_primaries != ColorPrimaries.BT709
            )
        elif alpha:
            pixels = over_black(pixels)
        pixels = pixels.swapaxes(0, 1) if self.transposed else pixels
        return np.ascontiguousarray(pixels[:: self.steps[0], :: self.steps[1]])

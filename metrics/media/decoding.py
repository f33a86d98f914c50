"""Decoding that refuses damage. Left alone, most decoders paint over it, and each shows it in its own way."""

from collections.abc import Iterator
from functools import partial

import av
import numpy as np
from av.container import InputContainer
from av.video.codeccontext import VideoCodecContext

from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.limits import MAX_PIXELS
from worldatlas.metrics.media.conversion import Converter, has_alpha
from worldatlas.metrics.media.ffmpeg_log import refusing_logged_errors
from worldatlas.metrics.media.timing import Pixels

# These raise, or mark the frame that they have patched. Stricter settings would refuse sound files.
CODECS_THAT_REPORT_DAMAGE = frozenset({"h264", "av1", "mpeg4", "mpeg2video"})
# These log errors for sound files too, such as for a camera's own metadata.
_CODECS_WITH_NOISY_LOGS = CODECS_THAT_REPORT_DAMAGE | {"hevc", "mjpeg"}
# A second decoder for the same packets. libvpx sees damage and alpha, which FFmpeg's own VP8 and VP9 pass over.
# With two threads, HEVC finds each row of blocks from an index, and with one by reading on. Damage makes them differ.
_SECOND_DECODERS = {"vp8": ("libvpx", 1), "vp9": ("libvpx-vp9", 1), "hevc": ("hevc", 2)}
_SIZE_LIMIT = {"max_pixels": str(2 * MAX_PIXELS)}
_DAMAGED = "a frame is damaged or incomplete"


def decode_stream(container: InputContainer, stream: av.VideoStream) -> Iterator[tuple[int | None, Pixels]]:
    """Each frame's presentation time and pixels."""
    decoder = _Decoder(stream.codec_context)
    convert = None
    for packet in container.demux(stream):
        for frame, twin in decoder.decode(packet):
            convert = convert or Converter(stream, frame)
            only_twin_has_alpha = has_alpha(twin) and not has_alpha(frame)
            yield frame.pts, partial(convert, twin if only_twin_has_alpha else frame)


class _Decoder:
    def __init__(self, context: VideoCodecContext) -> None:
        self.codec = context.codec.canonical_name
        self.main = context
        context.thread_count = 1  # workers supply the parallelism
        strict = {} if self.codec in CODECS_THAT_REPORT_DAMAGE else {"err_detect": "crccheck+explode"}
        context.options = _SIZE_LIMIT | strict
        self.second = _second_decoder(context)

    def decode(self, packet: av.Packet) -> list[tuple[av.VideoFrame, av.VideoFrame]]:
        """Each frame and its twin from the second decoder, or itself where there is none."""
        try:
            frames = self._decode_main(packet)
            twins = self.second.decode(packet) if self.second else frames
        except av.InvalidDataError:
            raise VideoError("undecodable", _DAMAGED) from None
        if any(frame.is_corrupt for frame in frames):
            raise VideoError("undecodable", _DAMAGED)
        if len(twins) != len(frames):  # libvpx gives only the top layer of a layered stream
            twins = frames
        if self.codec == "hevc" and not all(map(_same_brightness, frames, twins)):
            raise VideoError("undecodable", _DAMAGED)
        return list(zip(frames, twins, strict=True))

    def _decode_main(self, packet: av.Packet) -> list[av.VideoFrame]:
        if self.codec in _CODECS_WITH_NOISY_LOGS:
            return self.main.decode(packet)
        with refusing_logged_errors(self.main.name, _DAMAGED):
            return self.main.decode(packet)


def _second_decoder(main: VideoCodecContext) -> VideoCodecContext | None:
    codec = main.codec.canonical_name
    if codec not in _SECOND_DECODERS:
        return None
    if codec == "vp9" and (not main.format or _is_deep(main.format)):
        return None  # PyAV's libvpx is built for 8 bits only
    name, threads = _SECOND_DECODERS[codec]
    second = av.CodecContext.create(name, "r")
    assert isinstance(second, VideoCodecContext)
    second.extradata = main.extradata
    second.thread_type, second.thread_count = "SLICE", threads
    second.options = dict(_SIZE_LIMIT)
    return second


def _is_deep(pixel_format: av.VideoFormat) -> bool:
    return pixel_format.components[0].bits > 8


def _same_brightness(one: av.VideoFrame, other: av.VideoFrame) -> bool:
    return np.array_equal(_luma_bytes(one), _luma_bytes(other))


def _luma_bytes(frame: av.VideoFrame) -> np.ndarray:
    """Without the padding after each row, which holds anything."""
    plane = frame.planes[0]
    bytes_per_sample = 2 if _is_deep(frame.format) else 1
    rows = np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, plane.line_size)
    return rows[:, : plane.width * bytes_per_sample]

"""Video files, through FFmpeg. Damage is refused: left alone, most decoders paint over it, each in its own way."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.video.codeccontext import VideoCodecContext

from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.limits import MAX_PIXELS
from worldatlas.metrics.media.conversion import Converter, has_alpha, plane_rows
from worldatlas.metrics.media.damage import check_container, check_disk, refusing_logged_errors, refusing_lost_clusters
from worldatlas.metrics.media.images import check_size
from worldatlas.metrics.media.packets import Packets
from worldatlas.metrics.media.timing import Holds, LazyFrame, repeated

_SIZE_LIMIT = {"max_pixels": str(2 * MAX_PIXELS)}
# Playlists are left out: one named like a video would make FFmpeg open other files and addresses.
# So are FLV, Ogg and the like, in which we could not tell a cut-off file from a shorter one.
_OPTIONS = {"format_whitelist": "mov,matroska,avi,gif,apng,mpegts", "protocol_whitelist": "file"} | _SIZE_LIMIT
# PyAV 18 refuses a file whose title is not UTF-8 unless told not to. PyAV 19 reads it, and has no such option.
_ANY_METADATA: dict[str, Any] = {"metadata_errors": "ignore"} if av.__version__.startswith("18.") else {}
# These raise, or mark the frame that they have patched. Stricter settings would refuse sound files.
CODECS_THAT_REPORT_DAMAGE = frozenset({"h264", "av1", "mpeg4", "mpeg2video"})
# These log errors for sound files too, such as for a camera's own metadata.
_CODECS_WITH_NOISY_LOGS = CODECS_THAT_REPORT_DAMAGE | {"hevc", "mjpeg"}
# A second decoder for the same packets. libvpx sees damage and alpha, which FFmpeg's own VP8 and VP9 pass over.
# With two threads, HEVC finds each row of blocks from an index, and with one by reading on. Damage makes them differ.
_SECOND_DECODERS = {"vp8": ("libvpx", 1), "vp9": ("libvpx-vp9", 1), "hevc": ("hevc", 2)}
_DAMAGED = "a frame is damaged or incomplete"


class ContainerVideo:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        with self.open() as (container, stream):
            check_container(self.path, container.format.name)
            check_size(stream.codec_context.width, stream.codec_context.height)
            self.codec = stream.codec_context.codec.canonical_name
            self._packets = Packets(container, stream)
            rate = stream.average_rate or stream.guessed_rate
        self.fps = round(float(rate), 3) if rate else None
        self.count = self._packets.count
        self.holds = self._packets.holds
        if self.holds:
            self.count, self.fps = sum(self.holds.repeats), self.holds.fps

    def decode(self) -> Iterator[LazyFrame]:
        with self.open() as (container, stream):
            frames = _decode_stream(container, stream)
            if self.holds:
                yield from self._evenly_spaced(frames, self.holds)
            else:
                yield from (pixels for _, pixels in frames)

    def _evenly_spaced(self, frames: Iterator[tuple[int | None, LazyFrame]], holds: Holds) -> Iterator[LazyFrame]:
        """Each frame stays until the next is due. Going by time is safe where a packet gives no frame."""
        due = [0, *accumulate(holds.repeats)]
        shown, on_screen = 0, None
        for order, (time, pixels) in enumerate(frames):
            if time is not None and self._packets.has_presentation_times:
                index = bisect_left(self._packets.times, time)
            else:
                index = min(order, len(holds.repeats))
            if on_screen is None:  # a stream may begin with frames that need an earlier one
                shown = due[index]
            elif due[index] > shown:
                yield from repeated(on_screen, due[index] - shown)
                shown = due[index]
            on_screen = pixels
        if on_screen:
            yield from repeated(on_screen, self.count - shown)

    @contextmanager
    def open(self) -> Iterator[tuple[InputContainer, av.VideoStream]]:
        self.path.open("rb").close()  # a missing or forbidden file is an OSError, not a bad video
        try:
            with ExitStack() as stack:
                with refusing_lost_clusters():  # opening reads the first frames
                    container = stack.enter_context(av.open(str(self.path), options=_OPTIONS, **_ANY_METADATA))
                cover_art = av.stream.Disposition.attached_pic
                streams = [stream for stream in container.streams.video if not stream.disposition & cover_art]
                if not streams or streams[0].codec_context is None:
                    raise VideoError("undecodable", "the file has no video stream that FFmpeg can decode")
                yield container, streams[0]
        except (VideoError, av.FFmpegError) as error:
            check_disk(self.path)
            check_container(self.path)  # a cut is the better explanation
            if isinstance(error, VideoError | MemoryError):
                raise
            formats = "MP4, MOV, MKV, WebM, AVI, MPEG-TS, GIF, WebP or PNG"
            raise VideoError("undecodable", f"not a readable video in {formats}: {error.strerror}") from None


def _decode_stream(container: InputContainer, stream: av.VideoStream) -> Iterator[tuple[int | None, LazyFrame]]:
    """Each frame's presentation time and pixels."""
    main, codec = stream.codec_context, stream.codec_context.codec.canonical_name
    main.thread_count = 1  # workers supply the parallelism
    strict = {} if codec in CODECS_THAT_REPORT_DAMAGE else {"err_detect": "crccheck+explode"}
    main.options = _SIZE_LIMIT | strict
    second, convert = _second_decoder(main), None
    for packet in container.demux(stream):
        try:
            with nullcontext() if codec in _CODECS_WITH_NOISY_LOGS else refusing_logged_errors(main.name, _DAMAGED):
                frames = main.decode(packet)
            # A frame's twin is the same frame from the second decoder or, without one, itself again.
            twins = second.decode(packet) if second else frames
        except av.InvalidDataError:
            raise VideoError("undecodable", _DAMAGED) from None
        if len(twins) != len(frames):  # libvpx gives only the top layer of a layered stream
            twins = frames
        for frame, twin in zip(frames, twins, strict=True):
            if frame.is_corrupt or (codec == "hevc" and not np.array_equal(_luma_bytes(frame), _luma_bytes(twin))):
                raise VideoError("undecodable", _DAMAGED)
            convert = convert or Converter(stream, frame)
            only_twin_has_alpha = has_alpha(twin) and not has_alpha(frame)
            yield frame.pts, partial(convert, twin if only_twin_has_alpha else frame)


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


def _luma_bytes(frame: av.VideoFrame) -> np.ndarray:
    """The luma plane, without the padding after each row, whose bytes are arbitrary."""
    bytes_per_sample = 2 if _is_deep(frame.format) else 1
    return plane_rows(frame.planes[0])[:, : frame.width * bytes_per_sample]

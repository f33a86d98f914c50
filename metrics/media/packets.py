"""What a stream's packets show without decoding: how many frames there are, when each is shown, and some damage."""

from collections.abc import Iterator
from contextlib import nullcontext
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

import av
from av.container import InputContainer

from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.limits import MAX_FRAMES
from worldatlas.metrics.media.damage import has_blanked_slice, refusing_lost_clusters
from worldatlas.metrics.media.timing import Holds, find_holds, is_held

_VP8_SHOW_FRAME = 0x10
# Players take a longer jump in a transport stream for a new clock, and play straight on.
_CLOCK_JUMP_SECONDS = 10
_PIPED_AVI_LENGTH = 1 << 30
_USUAL_B_FRAMES = 3


class _Timestamps(NamedTuple):
    pts: int | None
    dts: int | None
    duration: int


class Packets:
    def __init__(self, container: InputContainer, stream: av.VideoStream) -> None:
        self._format = container.format.name.split(",")[0]
        self._tick = float(stream.time_base or 0)
        with refusing_lost_clusters() if self._format == "matroska" else nullcontext():
            self._stamps = list(_read_stamps(container, stream))
        self.count = len(self._stamps)
        self.has_presentation_times = self._format != "avi"
        self._stored_times = self._times_as_stored()
        self.times = sorted(set(self._stored_times))
        """When each frame is shown, in ticks. Empty where the file does not say."""
        self.holds = self._find_holds(stream) if len(self.times) > 1 else None

    def _times_as_stored(self) -> list[int]:
        stated = [stamp.pts if self.has_presentation_times else stamp.dts for stamp in self._stamps]
        times = [time for time in stated if time is not None]
        if len(times) < len(stated) or not self._tick or self.count > MAX_FRAMES or self._clock_jumps():
            return []
        return times

    def _clock_jumps(self) -> bool:
        if self._format != "mpegts":
            return False
        seconds = [stamp.dts * self._tick for stamp in self._stamps if stamp.dts is not None]
        return not all(0 <= later - earlier <= _CLOCK_JUMP_SECONDS for earlier, later in pairwise(seconds))

    def _find_holds(self, stream: av.VideoStream) -> Holds | None:
        steps = [later - earlier for earlier, later in pairwise(self.times)]
        last = self._last_duration(stream, steps)
        if not is_held(last, median_low(steps)) and self._is_even_but_for_cut_b_frames(steps):
            return None
        return find_holds([*steps, last], self._tick)

    def _last_duration(self, stream: av.VideoStream, steps: list[int]) -> int:
        """How long the last frame lasts. No later frame shows that, and each container records it differently."""
        stated = self._stamps[self._stored_times.index(self.times[-1])].duration
        if self._format in ("gif", "apng"):
            return stated or min(steps)
        if self._format == "avi":  # empty frames hold the last picture
            stated = stream.frames - self.times[-1] if stream.frames < _PIPED_AVI_LENGTH else 0
        elif len({stamp.duration for stamp in self._stamps}) == 1:  # only the stream's nominal rate
            stated = min(stated, median_low(steps))
        elif self._format == "mov" and stream.duration:  # its durations are in decoding order
            until_the_end = (stream.start_time or 0) + stream.duration - self.times[-1]
            stated = min(max(stated, self._stamps[-1].duration), until_the_end)
        return max(stated, min(steps))  # a cut may leave the last frame only a sliver

    def _is_even_but_for_cut_b_frames(self, steps: list[int]) -> bool:
        """A video cut without re-encoding lacks the B-frames stored after the cut, which leaves gaps at its end."""
        rank = {time: index for index, time in enumerate(self.times)}
        leads = [rank[time] - position for position, time in enumerate(self._stored_times)]
        if max(leads) <= 0:
            return False
        tail = 1 - min(leads)  # the frames that can wait in the decoder, and one more
        step = median_low(steps)
        widest_gap = (1 + max(*leads, _USUAL_B_FRAMES)) * step
        stated_as_held = any(is_held(stamp.duration, step) for stamp in self._stamps)
        gaps_fit = max(steps[-tail:]) < widest_gap + step / 2
        return gaps_fit and not stated_as_held and find_holds(steps[:-tail], self._tick) is None


def _read_stamps(container: InputContainer, stream: av.VideoStream) -> Iterator[_Timestamps]:
    codec, extradata = stream.codec_context.codec.canonical_name, stream.codec_context.extradata
    # Taken first, as reading adds to the index.
    indexed = sum(entry.size > 0 for entry in stream.index_entries) if container.format.name == "avi" else 0
    count = 0
    for packet in container.demux(stream):
        if packet.is_corrupt:
            raise VideoError("truncated", f"the stream breaks off after {count} frames")
        if not packet.size or packet.is_discard:
            continue
        if codec in ("h264", "hevc") and has_blanked_slice(bytes(packet), codec, extradata):
            raise VideoError("undecodable", "a frame is damaged: part of it is overwritten with zeros")
        count += 1
        only_a_reference = codec == "vp8" and not bytes(packet)[0] & _VP8_SHOW_FRAME
        if not only_a_reference:
            yield _Timestamps(packet.pts, packet.dts, packet.duration or 0)
        if count > MAX_FRAMES:
            return
    if count < indexed:
        raise VideoError("undecodable", f"the file is damaged: only {count} of its {indexed} frames can be found")

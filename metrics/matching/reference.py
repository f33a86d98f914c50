"""A case's reference video, and which of its frames and pixels a model's video is compared with."""

import math
from collections.abc import Iterator, Set
from functools import cached_property
from itertools import islice, product
from pathlib import Path
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np

from worldatlas.metrics.errors import VideoError, case_file
from worldatlas.metrics.matching.conditioning import ConditioningFrames
from worldatlas.metrics.matching.framing import Framing, GreyThumbnail, fingerprints, usual_framings, view_error
from worldatlas.metrics.matching.repeats import OPENING_FRAMES, copy_tolerance, has_motion, opens_with
from worldatlas.metrics.matching.shared_view import SharedView, find_framing, refined_view
from worldatlas.metrics.media.case_cache import cached_case_file
from worldatlas.metrics.media.images import resize
from worldatlas.metrics.media.video import check_count, open_video
from worldatlas.metrics.sampling import Timeline, frame_indices

Pairing = Literal["auto", "index", "time", "stretch"]
RepeatCounts = tuple[int, ...]
"""How many of a video's first frames may be conditioning frames, the likeliest count first."""
_RATE_CHECK_FRAMES = 16  # by then, rates a sixth apart have drifted by over two frames
_CLEARLY_BETTER = 4  # times smaller an error


class PairedVideo(NamedTuple):
    """What pairing needs to know of the video, or of its reference."""

    timeline: Timeline
    repeat_counts: RepeatCounts = (0,)


def pair_frames(
    video: PairedVideo, reference: PairedVideo, pairing: Pairing, from_an_image: bool
) -> list[tuple[int, int]]:
    """Pairs of a frame and a reference frame: one for each frame at the lower rate, for as long as both last."""
    skipped, reference_skipped = _repeated_counts(video, reference)
    count = video.timeline.frame_count - skipped
    reference_count = reference.timeline.frame_count - reference_skipped
    # Time is counted from the input image, which lies one frame before the first new one.
    lead = int(from_an_image and skipped + reference_skipped > 0)
    equal_with_the_image = from_an_image and video.timeline.frame_count == reference.timeline.frame_count
    equally_long = count == reference_count or equal_with_the_image
    if pairing == "index" or (pairing == "auto" and equally_long):
        speed = 1.0
    elif pairing == "stretch":
        speed = max(reference_count - 1 + lead, 1) / max(count - 1 + lead, 1)
    elif video.timeline.fps and reference.timeline.fps:
        speed = reference.timeline.fps / video.timeline.fps
    else:
        raise _unpaired(video, reference, "pairing by time needs both rates")
    if speed >= 1:
        pairs = _nearest_in_time(count, reference_count, speed, lead)
    else:
        pairs = [(index, other) for other, index in _nearest_in_time(reference_count, count, 1 / speed, lead)]
    if len(pairs) < min(2, count, reference_count):
        raise _unpaired(video, reference, "at these rates they have too little time in common")
    return [(skipped + index, reference_skipped + other) for index, other in pairs]


def rates_are_in_doubt(video: Timeline, reference: Timeline) -> bool:
    """Whether the video may have been saved at another rate than it was made for, as writers have default rates."""
    if not (video.fps and reference.fps) or video.frame_count == reference.frame_count:
        return False
    return not math.isclose(video.fps, reference.fps, rel_tol=0.01)


def _repeated_counts(video: PairedVideo, reference: PairedVideo) -> tuple[int, int]:
    """The two counts of conditioning frames that leave both equally long, or else the likeliest."""
    surplus = video.timeline.frame_count - reference.timeline.frame_count
    for skipped, reference_skipped in product(video.repeat_counts, reference.repeat_counts):
        if skipped - reference_skipped == surplus:
            return skipped, reference_skipped
    return video.repeat_counts[0], reference.repeat_counts[0]


def _nearest_in_time(slow_count: int, fast_count: int, speed: float, lead: int) -> list[tuple[int, int]]:
    nearest = (math.floor((index + lead) * speed + 0.5) - lead for index in range(slow_count))
    return [(index, other) for index, other in enumerate(nearest) if other < fast_count]


def _unpaired(video: PairedVideo, reference: PairedVideo, cause: str) -> VideoError:
    lengths = f"the video has {_length(video.timeline)} and its reference {_length(reference.timeline)}"
    advice = "Set this metric's `pairing` to `index` if both run at one rate, or `stretch` if both span the same time"
    return VideoError("unpaired", f"{lengths}: {cause}. {advice}")


def _length(timeline: Timeline) -> str:
    rate = f"at {timeline.fps:g} fps" if timeline.fps else "without a rate"
    return f"{timeline.frame_count} frames {rate}"


class ReferenceVideo:
    """Its frame count comes from the file's packets, which can be wrong. `verified` checks it by decoding."""

    def __init__(self, path: Path, conditioning: ConditioningFrames | None, frame_count: int | None = None) -> None:
        self._path, self._decoded_count = path, frame_count
        self.video, self.conditioning = open_video(path), conditioning
        self.timeline = Timeline(self.video.count if frame_count is None else frame_count, self.video.fps)
        check_count(self.timeline.frame_count)
        choices = conditioning.possible_repeats(self.video) if conditioning else [0]
        self.repeats = tuple(count for count in choices if count < self.timeline.frame_count) or (0,)
        # Start at the last conditioning frame, if any: a video may open with that or with the first new frame.
        start = max(self.repeats[0] - 1, 0)
        self._opening = [pixels() for pixels in islice(self.video.decode(), start, start + OPENING_FRAMES)]
        check_count(start + len(self._opening))
        self._thumbnails = [GreyThumbnail(frame) for frame in self._opening]
        height, width = self._opening[0].shape[:2]
        self.size = width, height

    def frames(self, wanted: Set[int]) -> Iterator[np.ndarray]:
        """The wanted frames. The first call decodes on to the end and counts, which saves `verified` a decode."""
        end = None if self._decoded_count is None else max(wanted) + 1
        count = 0
        with case_file(self._path.parent, self._path.name):
            for pixels in islice(self.video.decode(), end):
                if count in wanted:
                    yield resize(pixels(), *self.size)
                count += 1
            if end is None:
                self._decoded_count = count
            elif count < end:
                raise VideoError("changed", "two decodes gave different numbers of frames")

    def verified(self) -> "ReferenceVideo":
        """This reference if its frame count is right, and else one opened again with the right count."""
        if self._decoded_count is None:
            list(self.frames(frozenset()))
        if self._decoded_count == self.timeline.frame_count:
            return self
        return read_reference(self._path.parent, self._path.name, self.conditioning, self._decoded_count)

    def frames_to_align(self, timeline: Timeline, pairing: Pairing) -> int:
        """How many of a video's first frames `align` needs."""
        checks_rate = pairing == "auto" and rates_are_in_doubt(timeline, self.timeline)
        return min(_RATE_CHECK_FRAMES if checks_rate else OPENING_FRAMES, timeline.frame_count)

    def align(
        self, opening: list[np.ndarray], timeline: Timeline, pairing: Pairing
    ) -> tuple[list[tuple[int, int]], SharedView]:
        """Which frames are compared, and which of their pixels, for a video that opens with these frames."""
        thumbnails = [GreyThumbnail(frame) for frame in opening]
        candidates = self._candidate_pairs(timeline.frame_count)
        input_error = self._input_error(thumbnails[0])
        match = find_framing(self._thumbnails, thumbnails, candidates, input_error, lambda: self._temporal_deviation)
        view = refined_view(match.framing, self._opening[match.reference], opening[match.frame])
        repeats, own_repeats = self._repeat_counts(thumbnails[:OPENING_FRAMES], match.framing)
        from_an_image = bool(self.conditioning and not self.conditioning.is_clip)
        sides = PairedVideo(timeline, repeats), PairedVideo(self.timeline, own_repeats)
        if pairing == "auto" and rates_are_in_doubt(timeline, self.timeline):
            return self._by_index_or_time(thumbnails, match.framing, sides, from_an_image), view
        return pair_frames(*sides, pairing, from_an_image), view

    def _by_index_or_time(
        self,
        opening: list[GreyThumbnail],
        framing: Framing,
        sides: tuple[PairedVideo, PairedVideo],
        from_an_image: bool,
    ) -> list[tuple[int, int]]:
        """The lengths say which pairing is likelier. The other is taken only if it fits the frames far better."""
        video, reference = sides[0].timeline, self.timeline
        assert video.duration and reference.duration
        frames_apart = abs(video.frame_count - reference.frame_count)
        same_length = frames_apart <= 1 and not math.isclose(video.duration, reference.duration, rel_tol=0.05)
        by_index, by_time = (pair_frames(*sides, pairing, from_an_image) for pairing in ("index", "auto"))
        likelier, other = (by_index, by_time) if same_length else (by_time, by_index)
        trials = [[pair for pair in pairs if pair[0] < len(opening)] for pairs in (likelier, other)]
        if likelier == other or not all(trials):
            return likelier
        wanted = {index for pairs in trials for _, index in pairs}
        decoded = enumerate(islice(self.video.decode(), max(wanted) + 1))
        truths = {index: GreyThumbnail(pixels()) for index, pixels in decoded if index in wanted}

        def mean_error(pairs: list[tuple[int, int]]) -> float:
            return fmean(view_error(truths[index], opening[frame], framing) for frame, index in pairs)

        # A frozen or sluggish video is nearer to whichever pairing is slower, so it must also beat standing still.
        first_truth = trials[1][0][1]
        standing_still = [(frame, first_truth) for frame, _ in trials[1]]
        rival_error = min(mean_error(trials[0]), mean_error(standing_still))
        return other if _CLEARLY_BETTER * mean_error(trials[1]) < rival_error else likelier

    def _candidate_pairs(self, frame_count: int) -> list[tuple[int, int]]:
        """Pairs of a reference frame and a video frame that may show the same moment, the likeliest first."""
        together, reference_earlier, video_earlier = (0, 0), (1, 0), (0, 1)
        if not self.conditioning:
            return [together]
        surplus = frame_count - self.timeline.frame_count
        if not self.repeats[0]:
            return [video_earlier, together] if surplus == 1 else [together, video_earlier]
        if self.conditioning.is_clip or surplus == -1:
            return [reference_earlier, together]
        return [together, reference_earlier]

    def _input_error(self, frame: GreyThumbnail) -> float:
        """The distance to the nearest conditioning frame. Infinite if those have another shape than the reference."""
        if not self.conditioning:
            return math.inf
        framings = usual_framings(self._thumbnails[0], self.conditioning.thumbnails[0])
        return min(self.conditioning.usual_errors(frame).values()) if framings == [Framing()] else math.inf

    def _repeat_counts(self, opening: list[GreyThumbnail], framing: Framing) -> tuple[RepeatCounts, RepeatCounts]:
        """How many conditioning frames the video may open with, and how many the reference may."""
        if not self.conditioning:
            return (0,), (0,)
        if self.repeats[0]:
            last_input, first_new = self._thumbnails[:2]
            input_framing = framing
        else:
            last_input, first_new = self.conditioning.thumbnails[-1], self._thumbnails[0]
            framings = [framing, *usual_framings(last_input, opening[0])]
            input_framing = min(framings, key=lambda framing: view_error(last_input, opening[0], framing))
        input_fingerprint = last_input.fingerprint(input_framing.original)
        new_fingerprint = first_new.fingerprint(framing.original)
        error_to_input = view_error(last_input, opening[0], input_framing)
        error_to_new = view_error(first_new, opening[0], framing)
        matches_input = error_to_input <= copy_tolerance(input_fingerprint)
        reference_moves = has_motion(np.stack([input_fingerprint, new_fingerprint]))

        if self.conditioning.is_clip:
            # Repeats that can be recognised without the reference were trimmed before scoring.
            one_frame = [1] if matches_input and reference_moves and error_to_input < error_to_new else []
            whole_clip = [len(self.conditioning.thumbnails)] if matches_input and self.conditioning.is_static else []
            return (0, *one_frame, *whole_clip), self.repeats

        if opens_with(fingerprints(opening, input_framing.copy), input_fingerprint):
            # An image that is an unusual crop of the reference is found there only through the video's copy.
            own_opening = fingerprints(self._thumbnails, framing.original)
            in_both = not self.repeats[0] and opens_with(own_opening, opening[0].fingerprint(framing.copy))
            return ((1,), (1,)) if in_both else ((1,), self.repeats)
        if reference_moves and error_to_new < min(error_to_input, copy_tolerance(new_fingerprint)):
            return (0,), self.repeats
        # A first frame that is redrawn or ruined still stands for the image, where the reference begins with that.
        may_be_the_image = matches_input or self.repeats[0] > 0
        return ((1, 0) if may_be_the_image else (0,)), self.repeats

    @cached_property
    def _temporal_deviation(self) -> np.ndarray:
        """The standard deviation of each pixel of a thumbnail, over the video."""
        height, width = self._thumbnails[0].grey.shape
        sampled = set(frame_indices(self.timeline.frame_count, 12))
        frames = (pixels() for index, pixels in enumerate(self.video.decode()) if index in sampled)
        return np.std([resize(GreyThumbnail(frame).grey, width, height) for frame in frames], axis=0)


read_reference = cached_case_file(ReferenceVideo)

"""A case's conditioning frames, which are not scored where a video repeats them."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice, takewhile
from pathlib import Path

import numpy as np

from worldatlas.metrics.case import Case
from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.matching.framing import (
    Box,
    Framing,
    GreyThumbnail,
    distances,
    fingerprints,
    fitted_framing,
    usual_framings,
    view_error,
)
from worldatlas.metrics.matching.repeats import OPENING_FRAMES, copy_tolerance, has_motion, opens_with, repeated_run
from worldatlas.metrics.media.case_cache import cached, cached_case_file
from worldatlas.metrics.media.images import read_image
from worldatlas.metrics.media.timing import LazyFrame
from worldatlas.metrics.media.video import Video, open_video

_MOST_KEPT_FRAMES = 1200  # of a clip's last frames
_MOST_FITTED_FRAMES = 16
_REPLAY_FRAMES = 4
_NEGLIGIBLE_ERROR = 2
# Frames often come without a rate, or with a writer's default one.
_USUAL_SPEEDS = (1, 2, 3, 1 / 2, 1 / 3, 3 / 2, 2 / 3)


class ConditioningFrames:
    """A case's input video, or its input image as a clip of one frame."""

    def __init__(self, frames: Iterable[np.ndarray], fps: float | None = None) -> None:
        self.thumbnails: deque[GreyThumbnail] = deque(maxlen=_MOST_KEPT_FRAMES)
        self.last_frames: deque[np.ndarray] = deque(maxlen=3)
        for frame in frames:
            self.thumbnails.append(GreyThumbnail(frame))
            self.last_frames.append(frame)
        if not self.thumbnails:
            raise VideoError("too_short", "no frame decodes")
        self.fps, self.is_clip = fps, len(self.thumbnails) > 1

    @cached_property
    def is_static(self) -> bool:
        return not has_motion(self._fingerprints(Box()))

    def possible_repeats(self, video: Video) -> list[int]:
        """How many of the video's first frames repeat these: the likeliest count, and any other that may be."""
        thumbnails = (GreyThumbnail(pixels()) for pixels in video.decode())
        opening = list(islice(thumbnails, OPENING_FRAMES))
        if len(opening) < 2:
            return [0]
        usual, best = self._framings(opening[0])
        last = self.thumbnails[-1].fingerprint(usual.original)
        if self.is_clip and self.is_static:
            as_long = islice(chain(opening, thumbnails), len(self.thumbnails))
            stays_still = not any(has_motion(np.stack([frame.fingerprint(usual.copy), last])) for frame in as_long)
            if stays_still:
                return [0, len(self.thumbnails)]
        elif self.is_clip and (run := self._run_length(chain(opening, thumbnails), best, video.fps)):
            return [run]
        repeated = opens_with(fingerprints(opening, usual.copy), last)
        if repeated is None:
            # By custom a video opens with its input image, and a continuation with a new frame.
            return [0] if self.is_clip else [1, 0]
        return [int(repeated)]

    def replayed_by(self, opening: list[GreyThumbnail], fps: float | None) -> bool:
        """Whether a video that opens with these frames plays the clip again."""
        if not self.is_clip:
            return False
        _, best = self._framings(opening[0])
        enough = min(_REPLAY_FRAMES, len(opening), len(self.thumbnails))
        return self._run_length(opening, best, fps) >= enough

    def usual_errors(self, frame: GreyThumbnail) -> dict[Framing, float]:
        """Under each usual framing, the distance from this frame to the nearest conditioning frame."""
        errors = {}
        for framing in usual_framings(self.thumbnails[0], frame):
            to_each = distances(frame.fingerprint(framing.copy)[None], self._fingerprints(framing.original))
            errors[framing] = float(to_each.min())
        return errors

    def _framings(self, frame: GreyThumbnail) -> tuple[Framing, Framing]:
        """The usual framing that suits this frame best; and a fitted crop if that is far better, or else the same."""
        errors = self.usual_errors(frame)
        usual = min(errors, key=errors.__getitem__)
        if errors[usual] < _NEGLIGIBLE_ERROR or not self.is_clip:
            return usual, usual
        starts = [self.thumbnails[0], *list(self.thumbnails)[1:][-_MOST_FITTED_FRAMES:]]
        fits = {start: fit for start in starts if (fit := fitted_framing(start, frame))}
        if not fits:
            return usual, usual
        fit_errors = {start: view_error(start, frame, fit) for start, fit in fits.items()}
        best = min(fit_errors, key=fit_errors.__getitem__)
        # A free fit takes the camera's motion for a crop, so it counts only if the clip's end fits far worse.
        error_at_the_end = fit_errors.get(self.thumbnails[-1], math.inf)
        convincing = fit_errors[best] < errors[usual] / 4 and fit_errors[best] < error_at_the_end / 2
        return usual, fits[best] if convincing else usual

    def _fingerprints(self, box: Box) -> np.ndarray:
        return cached((self, box), lambda: fingerprints(self.thumbnails, box))

    def _run_length(self, thumbnails: Iterable[GreyThumbnail], framing: Framing, fps: float | None) -> int:
        """How many of these frames, from the first on, play a part of the clip."""
        stated = [self.fps / fps] if self.fps and fps else []
        speeds = list(dict.fromkeys([*stated, *_USUAL_SPEEDS]))
        clip = self._fingerprints(framing.original)
        tolerances = np.array([copy_tolerance(original) for original in clip])

        def is_copy(frame: np.ndarray) -> bool:
            return bool((np.square(clip - frame).mean(axis=1) <= tolerances).any())

        longest = math.ceil(len(clip) / min(speeds))
        frames = (frame.fingerprint(framing.copy) for frame in islice(thumbnails, longest))
        copies = list(takewhile(is_copy, frames))
        return len(repeated_run(np.stack(copies), clip, speeds)) if len(copies) > 1 else 0


class TrimmedVideo:
    """A video without its repeat of the conditioning frames. A mere replay stays whole, so that the guard fails it."""

    def __init__(self, whole: Video, conditioning: ConditioningFrames | None) -> None:
        repeated = conditioning.possible_repeats(whole)[0] if conditioning else 0
        self.whole, self.fps = whole, whole.fps
        self.skipped = repeated if whole.count - repeated >= 2 else 0
        self.count = whole.count - self.skipped

    def decode(self) -> Iterator[LazyFrame]:
        return islice(self.whole.decode(), self.skipped, None)


def without_input_video(video: Video, case: Case, root: Path) -> TrimmedVideo:
    """The video as it is scored."""
    return TrimmedVideo(video, read_conditioning(root, case.input_video))


def read_conditioning(root: Path, input_video: str, input_image: str = "") -> ConditioningFrames | None:
    if input_video:
        return read_clip(root, input_video)
    return _read_picture(root, input_image) if input_image else None


@cached_case_file
def _read_picture(path: Path) -> ConditioningFrames:
    return ConditioningFrames([read_image(path)])


@cached_case_file
def read_clip(path: Path) -> ConditioningFrames:
    video = open_video(path)
    return ConditioningFrames((pixels() for pixels in video.decode()), video.fps)

"""A case's conditioning frames, which are not scored where a video repeats them."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

import numpy as np

from worldatlas.metrics.case import Case
from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.matching.framing import (
    Box,
    Framing,
    distances,
    fingerprint,
    fitted_framing,
    relative_keypoints,
    thumbnail,
    usual_framings,
    view_error,
)
from worldatlas.metrics.matching.keypoints import Keypoints
from worldatlas.metrics.matching.repeats import OPENING_FRAMES, copy_tolerance, has_motion, opens_with, repeated_run
from worldatlas.metrics.media.case_cache import cached_case_file, once
from worldatlas.metrics.media.images import read_image
from worldatlas.metrics.media.timing import Pixels
from worldatlas.metrics.media.video import Video, open_video

_MOST_KEPT_FRAMES = 1200  # of a clip's last frames
_MOST_FITTED_FRAMES = 16
_REPLAY_FRAMES = 4
_NEGLIGIBLE_ERROR = 2
# Frames often come without a rate, or with a writer's default one.
_USUAL_SPEEDS = (1, 2, 3, 1 / 2, 1 / 3, 3 / 2, 2 / 3)


@dataclass(frozen=True, eq=False)
class ConditioningFrames:
    """A case's input video, or its input image as a clip of one frame."""

    thumbnails: list[np.ndarray]
    last_frames: list[np.ndarray]
    """The last three frames, in full."""
    fps: float | None = None

    @property
    def is_clip(self) -> bool:
        return len(self.thumbnails) > 1

    @cached_property
    def is_static(self) -> bool:
        return not has_motion(self._fingerprints(Box()))

    def possible_repeats(self, video: Video) -> list[int]:
        """How many of the video's first frames repeat these: the likeliest count, and any other that may be."""
        thumbnails = (thumbnail(pixels()) for pixels in video.decode())
        opening = list(islice(thumbnails, OPENING_FRAMES))
        if len(opening) < 2:
            return [0]
        usual, fitted = self._framings(opening[0])
        last = fingerprint(self.thumbnails[-1], usual.original)
        if self.is_clip and self.is_static:
            as_long = islice(chain(opening, thumbnails), len(self.thumbnails))
            stays_still = not any(has_motion(np.stack([fingerprint(frame, usual.copy), last])) for frame in as_long)
            if stays_still:
                return [0, len(self.thumbnails)]
        elif self.is_clip and (run := self._run_length(chain(opening, thumbnails), fitted or usual, video.fps)):
            return [run]
        repeated = opens_with(np.stack([fingerprint(frame, usual.copy) for frame in opening]), last)
        if repeated is None:
            # By custom a video opens with its input image, and a continuation with a new frame.
            return [0] if self.is_clip else [1, 0]
        return [int(repeated)]

    def least_error(self, frame: np.ndarray) -> float:
        """The error between this thumbnail and the nearest conditioning frame."""
        return min(self._usual_errors(frame).values())

    def replayed_by(self, opening: list[np.ndarray], fps: float | None) -> bool:
        """Whether a video that opens with these thumbnails plays the clip again."""
        if not self.is_clip:
            return False
        usual, fitted = self._framings(opening[0])
        enough = min(_REPLAY_FRAMES, len(opening), len(self.thumbnails))
        return self._run_length(opening, fitted or usual, fps) >= enough

    def _framings(self, frame: np.ndarray) -> tuple[Framing, Framing | None]:
        """The squeeze, centre crop or letterbox that suits this thumbnail best, and a fitted crop if far better."""
        errors = self._usual_errors(frame)
        usual = min(errors, key=errors.__getitem__)
        if errors[usual] < _NEGLIGIBLE_ERROR or not self.is_clip:
            return usual, None
        in_frame = relative_keypoints(frame)
        fits = {index: fitted_framing(in_clip, in_frame) for index, in_clip in self._keypoints.items()}
        fit_errors = {index: view_error(self.thumbnails[index], frame, fit) for index, fit in fits.items() if fit}
        if not fit_errors:
            return usual, None
        best = min(fit_errors, key=fit_errors.__getitem__)
        # A free fit takes the camera's motion for a crop, so it counts only if the clip's end fits far worse.
        error_at_the_end = fit_errors.get(len(self.thumbnails) - 1, math.inf)
        convincing = fit_errors[best] < errors[usual] / 4 and fit_errors[best] < error_at_the_end / 2
        return usual, fits[best] if convincing else None

    def _usual_errors(self, frame: np.ndarray) -> dict[Framing, float]:
        errors = {}
        for framing in usual_framings(self.thumbnails[0].shape, frame.shape):
            to_each = distances(fingerprint(frame, framing.copy)[None], self._fingerprints(framing.original))
            errors[framing] = float(to_each.min())
        return errors

    def _fingerprints(self, box: Box) -> np.ndarray:
        return once((self, box), lambda: np.stack([fingerprint(frame, box) for frame in self.thumbnails]))

    @cached_property
    def _keypoints(self) -> dict[int, Keypoints]:
        count = len(self.thumbnails)
        starts = sorted({0, *range(max(0, count - _MOST_FITTED_FRAMES), count)})
        return {index: relative_keypoints(self.thumbnails[index]) for index in starts}

    def _run_length(self, thumbnails: Iterable[np.ndarray], framing: Framing, fps: float | None) -> int:
        """How many of these thumbnails, from the first on, play a part of the clip."""
        stated = [self.fps / fps] if self.fps and fps else []
        speeds = list(dict.fromkeys([*stated, *_USUAL_SPEEDS]))
        conditioning = self._fingerprints(framing.original)
        longest = math.ceil(len(conditioning) / min(speeds))
        frames = (fingerprint(frame, framing.copy) for frame in islice(thumbnails, longest))
        copies = _leading_copies(frames, conditioning)
        return len(repeated_run(np.stack(copies), conditioning, speeds)) if len(copies) > 1 else 0


def _leading_copies(frames: Iterable[np.ndarray], conditioning: np.ndarray) -> list[np.ndarray]:
    tolerances = np.array([copy_tolerance(original) for original in conditioning])
    copies = []
    for frame in frames:
        if (np.square(conditioning - frame).mean(axis=1) > tolerances).all():
            break
        copies.append(frame)
    return copies


class TrimmedVideo:
    """A video without its repeat of the conditioning frames. A mere replay stays whole, so that the guard fails it."""

    def __init__(self, whole: Video, conditioning: ConditioningFrames | None) -> None:
        repeated = conditioning.possible_repeats(whole)[0] if conditioning else 0
        self.whole, self.fps = whole, whole.fps
        self.skipped = repeated if whole.count - repeated >= 2 else 0
        self.count = whole.count - self.skipped

    def decode(self) -> Iterator[Pixels]:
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
    picture = read_image(path)
    return ConditioningFrames([thumbnail(picture)], [picture])


@cached_case_file
def read_clip(path: Path) -> ConditioningFrames:
    video = open_video(path)
    thumbnails: deque[np.ndarray] = deque(maxlen=_MOST_KEPT_FRAMES)
    last_frames: deque[np.ndarray] = deque(maxlen=3)
    for pixels in video.decode():
        last_frames.append(pixels())
        thumbnails.append(thumbnail(last_frames[-1]))
    if not thumbnails:
        raise VideoError("too_short", "no frame decodes")
    return ConditioningFrames(list(thumbnails), list(last_frames), video.fps)

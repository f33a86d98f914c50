"""A video's first frames against the case's input, and the faults of saving that leave that input recognisable."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple, get_args

import cv2
import numpy as np

from worldatlas.metrics.features.alignment import Aligner, Alignment, View, best_resemblance
from worldatlas.metrics.features.base import Context, Feature, Watching, measure_each
from worldatlas.metrics.matching.conditioning import read_clip, read_conditioning
from worldatlas.metrics.matching.framing import GreyThumbnail
from worldatlas.metrics.matching.keypoints import match
from worldatlas.metrics.media.case_cache import cached
from worldatlas.metrics.media.images import with_long_side

InputFault = Literal["swapped_channels", "greyscale", "negative", "side_by_side"]
"""Ways of saving a video that leave its input recognisable, though the video does not start from it."""
INPUT_FAULTS: tuple[InputFault, ...] = get_args(InputFault)

_OPENING_FRAMES = 8  # a replay of the input video shows only in how the first few frames move
_THUMBNAIL_SIDE = 48
_VISIBLE_CHROMA = 3  # levels of Cb and Cr; an encoder's own error stays near 1
_CLEARLY_NEARER = 2.5  # times nearer to the faulty picture than to the input
_SAME_SHAPES = 0.8  # the correlation of two thumbnails
_LARGEST_PANEL = 0.75  # of the picture: what the input covers, had the panel not cropped it
_LEAST_MATCHES = 10
_MOST_MISMATCH = 16  # grey levels, for a pixel to count as the input's
_FLAT = 3  # grey levels: the deviation along a plain bar
_SEAM = 2  # times the picture's usual step from one column to the next
_SHOWS_INPUT = 0.8  # of a column's or a panel's pixels
_LEAST_OF_INPUT = 0.53  # of its width, that a panel shows: a square crop of 16:9 keeps 0.56
_MOST_PANELS = 6  # along a side
_PADDING = 0.04  # of a panel


class InputMatch(NamedTuple):
    alignment: Alignment
    fault: InputFault | None


def match_input(aligner: Aligner, original: View, picture: View) -> InputMatch:
    alignment, overlap = aligner.align_with_overlap(original, picture)
    same_shapes = alignment.resemblance >= _SAME_SHAPES
    fills_the_frame = same_shapes and alignment.overlap > _LARGEST_PANEL
    if not fills_the_frame and _is_one_panel(aligner, original, picture):
        return InputMatch(alignment, "side_by_side")
    if not same_shapes and best_resemblance(original.rgb, 255 - picture.rgb) >= _SAME_SHAPES:
        return InputMatch(alignment, "negative")
    return InputMatch(alignment, _colour_fault(*overlap))


def _colour_fault(expected: np.ndarray, shown: np.ndarray) -> InputFault | None:
    """Compares what is shown with the input, with its red and blue swapped, and with grey."""
    expected, shown = (with_long_side(rgb, _THUMBNAIL_SIDE) for rgb in (expected, shown))
    greys = (cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY) for rgb in (expected, shown))
    if cv2.matchTemplate(*greys, cv2.TM_CCOEFF_NORMED)[0, 0] < _SAME_SHAPES:
        return None
    chroma = _chroma(shown)
    from_input = _rms(chroma - _chroma(expected))
    if from_input < _VISIBLE_CHROMA:
        return None
    # A dimmed picture has less chroma too, so the input's is dimmed alike.
    exposure = min(float(shown.mean()) / max(float(expected.mean()), 1), 1)
    if _rms(chroma) < 1.5 and _rms(chroma) * _CLEARLY_NEARER < exposure * _rms(_chroma(expected)) - 1:
        return "greyscale"
    if _rms(chroma - _chroma(expected[..., ::-1])) * _CLEARLY_NEARER < from_input:
        return "swapped_channels"
    return None


def _chroma(rgb: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(np.ascontiguousarray(rgb), cv2.COLOR_RGB2YCrCb)[..., 1:] - 128.0


def _rms(values: np.ndarray) -> float:
    return float(np.sqrt(np.square(values).mean()))


def _is_one_panel(aligner: Aligner, original: View, picture: View) -> bool:
    """Whether the input fills only one cell of a grid, with a seam between it and something that is no plain bar."""
    # From the picture to the input: several panels may show it, which the other way would fail the ratio test.
    in_picture, in_original = match(picture.fine, original.fine, aligner.ratio)
    if len(in_picture) < _LEAST_MATCHES:
        return False
    affine, inlying = cv2.estimateAffine2D(in_original, in_picture, ransacReprojThreshold=2)
    if affine is None or inlying.sum() < _LEAST_MATCHES:
        return False
    size = picture.grey.shape[::-1]
    warped = cv2.warpAffine(original.grey, affine, size, borderMode=cv2.BORDER_REPLICATE)
    covered = cv2.warpAffine(np.ones_like(original.grey), affine, size) > 0
    width, height = affine.diagonal() * original.grey.shape[::-1]
    beside = _is_one_column(picture.grey, warped, covered, width)
    return beside or _is_one_column(picture.grey.T, warped.T, covered.T, height)


def _is_one_column(grey: np.ndarray, warped: np.ndarray, covered: np.ndarray, input_width: float) -> bool:
    """Whether the input is one of several equal columns. `warped` is the input, laid where it was found."""
    rows = covered.any(axis=1)
    if not rows.any():
        return False
    grey = grey[rows].astype(np.float32)
    residual = grey - warped[rows]
    shows_input = covered[rows] & (np.abs(cv2.blur(residual, (5, 5))) < _MOST_MISMATCH)
    share_of_input = shows_input.mean(axis=0)
    is_other_content = (share_of_input < _SHOWS_INPUT) & (grey.std(axis=0) > _FLAT)
    # A seam is an edge that the input lacks.
    steps = _column_steps(grey)
    seams = 1 + np.flatnonzero(np.minimum(steps, _column_steps(residual)) > _SEAM * (np.median(steps) + 1))
    for count in range(2, _MOST_PANELS + 1):
        if grey.shape[1] / count < _LEAST_OF_INPUT * input_width:
            break
        borders = np.linspace(0, grey.shape[1], count + 1).round().astype(int).tolist()
        for left, right in pairwise(borders):
            slack = round(_PADDING * (right - left))
            is_input = share_of_input[left + slack : right - slack].mean() > _SHOWS_INPUT
            has_neighbour = is_other_content[:left].sum() + is_other_content[right:].sum() > (right - left) / 2
            inner_borders = {left, right} - {0, grey.shape[1]}
            if is_input and has_neighbour and all((np.abs(seams - x) <= slack).any() for x in inner_borders):
                return True
    return False


def _column_steps(grey: np.ndarray) -> np.ndarray:
    """The median step across each inner column. An edge in the scene rarely runs far enough down to move that."""
    return np.median(np.abs(grey[:, 2:] - grey[:, :-2]), axis=0)


@dataclass(frozen=True)
class InputAlignment(Feature):
    """The video's first frame, against the end of the case's input video, or else its input image."""

    aligner: Aligner
    input_image: str
    input_video: str

    def watch_frames(self, context: Context) -> Watching:
        frame = yield 0
        conditioning = read_conditioning(context.root, self.input_video, self.input_image)
        assert conditioning
        original = cached((self, conditioning), lambda: self.aligner.view(conditioning.last_frames[-1]))
        return match_input(self.aligner, original, self.aligner.view(frame.rgb))


class Continuation(NamedTuple):
    replay: int
    """1 if the video plays the clip again."""
    clip_distinct: int
    """Distinct matches between the clip's last frame and its frame two earlier."""
    clip_resemblance: float
    """The resemblance of those two frames."""


@dataclass(frozen=True)
class ContinuationCheck(Feature):
    """Whether a continuation replays the input video, and how fast that video moves as it ends."""

    aligner: Aligner
    input_video: str

    def watch_frames(self, context: Context) -> Watching:
        opening = range(min(_OPENING_FRAMES, context.timeline.frame_count))
        thumbnails = yield from measure_each(opening, lambda frame: GreyThumbnail(frame.rgb))
        clip = read_clip(context.root, self.input_video)
        ends = clip.last_frames[0], clip.last_frames[-1]
        last_step = cached((self, clip), lambda: self.aligner.align(*map(self.aligner.view, ends)))
        replay = clip.replayed_by(thumbnails, context.timeline.fps)
        return Continuation(int(replay), last_step.distinct, last_step.resemblance)

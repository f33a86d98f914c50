"""The motion model as a feature: every motion metric asks for the same one, so it is computed once."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from worldatlas.metrics.features.base import Context, Feature, Watching
from worldatlas.metrics.features.extraction import Extraction, RunningFeature
from worldatlas.metrics.features.pixels import Thumbnail
from worldatlas.metrics.media.images import with_long_side
from worldatlas.metrics.media.video import Video, check_count
from worldatlas.metrics.motion.model import Motion
from worldatlas.metrics.motion.tracking import Tracker
from worldatlas.metrics.motion.tracks import Tracks
from worldatlas.metrics.sampling import Timeline, frame_indices, spread

LEAST_KEYFRAMES = 23
"""With a multiple of 22 steps the usual 12 frames are keyframes too, and are converted only once."""
THUMBNAIL_SIDE, _PREVIEW_SIDE = 320, 64
_LEAST_STRETCHES, _MOST_STRETCHES = 11, 88
_FULL_RATE_SECONDS = 44  # of a longer video, half as many keyframes a second will do
_FASTEST_RATE = 30  # frames a second
_UNSTATED_RATE = 24
_EASY, _HARD = 0.6, 0.35
"""Shares of the corners that last through a step."""


@dataclass(frozen=True)
class MotionModel(Feature):
    """It takes the keyframes, and frames between them where corners are hard to follow."""

    long_side: int = 512
    per_second: float = 4
    least_keyframes: int | Literal["all"] = LEAST_KEYFRAMES
    has_actions: bool = False
    """Then every frame is a keyframe, up to 30 a second."""

    def keyframes(self, timeline: Timeline) -> list[int]:
        count = timeline.frame_count
        if self.least_keyframes == "all":
            return list(range(count))
        if self.has_actions:
            return sorted({*range(0, count, _shortest_gap(timeline)), count - 1})
        seconds = _seconds(timeline)
        wanted = self.per_second * max(min(seconds, _FULL_RATE_SECONDS), seconds / 2)
        steps = (LEAST_KEYFRAMES - 1) * math.ceil(wanted / (LEAST_KEYFRAMES - 1))
        return frame_indices(count, max(steps + 1, self.least_keyframes))

    def watch_frames(self, context: Context) -> Watching:
        keyframes = self.keyframes(context.timeline)
        # Over half a second or so, slow motion stands clear of the noise.
        stretches = min(
            _LEAST_STRETCHES * math.ceil(2 * _seconds(context.timeline) / _LEAST_STRETCHES), _MOST_STRETCHES
        )
        stretch_ends = set(spread(len(keyframes), min(len(keyframes), stretches + 1)))
        tracker, thumbnails, previews = Tracker(), {}, []
        for number, keyframe in enumerate(keyframes):
            tracked = (
                _step_frames(keyframes[number - 1], keyframe, tracker.survival, context.timeline) if number else [0]
            )
            for index in tracked:
                frame = yield index
                # A small video enlarged much further leaves the tracker's window too little to hold on to.
                long_side = min(self.long_side, max(*frame.grey.shape, THUMBNAIL_SIDE))
                grey = with_long_side(frame.grey, long_side)
                tracker.show(grey, index == keyframe)
            previews.append(with_long_side(grey, _PREVIEW_SIDE))
            if number in stretch_ends:
                thumbnails[number] = frame.measured(Thumbnail(THUMBNAIL_SIDE))
        tracks = Tracks(tracker.keyframes, tracker.size)
        return Motion(context.timeline, np.array(keyframes), tracks, thumbnails, previews, self.has_actions)


def _step_frames(start: int, end: int, survival: float, timeline: Timeline) -> list[int]:
    """The frames to track after one keyframe, up to the next. The fewer corners survive, the more frames it takes."""
    parts = max(1, (end - start) // _shortest_gap(timeline))
    if survival > _HARD:
        parts = 1 if survival > _EASY else min(2, parts)
    return [start + (end - start) * part // parts for part in range(1, parts + 1)]


def _seconds(timeline: Timeline) -> float:
    return timeline.frame_count / (timeline.fps or _UNSTATED_RATE)


def _shortest_gap(timeline: Timeline) -> int:
    return max(1, round((timeline.fps or _UNSTATED_RATE) / _FASTEST_RATE))


def motion_of(video: Video, model: MotionModel) -> Motion:
    """Of a video that is not being scored, such as a reference."""

    def measure(timeline: Timeline) -> tuple[int, RunningFeature]:
        check_count(timeline.frame_count)
        extraction = Extraction(timeline, Path(), _no_network)
        running = extraction.request(model, tuple(range(timeline.frame_count)))
        return extraction.run(video).frame_count, running

    decoded, running = measure(Timeline(video.count, video.fps))
    if decoded != video.count:  # the packets misled us
        _, running = measure(Timeline(decoded, video.fps))
    return running.result()


def _no_network(*_: Any) -> np.ndarray:
    raise NotImplementedError("tracking needs no network")

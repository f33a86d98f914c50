"""All that is known of a video's motion. Each part is worked out when it is first asked for."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from worldatlas.metrics.motion.activity import Activity, activity
from worldatlas.metrics.motion.camera import Camera, SceneFlow
from worldatlas.metrics.motion.overlay import overlay_ids
from worldatlas.metrics.motion.patches import carried_share
from worldatlas.metrics.motion.tracking import strength
from worldatlas.metrics.motion.tracks import Tracks
from worldatlas.metrics.sampling import Timeline

_STRONG = 0.1  # of the strongest corner
_LEAST_SUBJECT_STRENGTH = 10  # fog has no such corner
_FEW_TRACKS = 30


@dataclass(frozen=True, eq=False)
class Motion:
    timeline: Timeline
    frames: np.ndarray
    """The keyframes' places in the video. A step leads from one keyframe to the next."""
    all_tracks: Tracks
    thumbnails: Mapping[int, np.ndarray]
    """Small RGB pictures of some keyframes, by their number. A stretch leads from one of these to the next."""
    previews: list[np.ndarray]
    """Tiny grey pictures of all keyframes."""
    has_actions: bool = False

    @cached_property
    def tracks(self) -> Tracks:
        """Without what is fixed to the screen."""
        return self.all_tracks.without(overlay_ids(self.all_tracks))

    @cached_property
    def camera(self) -> Camera:
        """With the lens as measured."""
        from worldatlas.metrics.motion.odometry import solve_camera  # numba and SciPy are slow to import

        return solve_camera(self.tracks, expects_travel=self.has_actions)

    @cached_property
    def subject_only(self) -> np.ndarray:
        """For each step, whether it shows only subjects on a plain background, which say nothing of the camera."""

        def is_alone(step: int) -> bool:
            corners, (lasting, _) = self.tracks.keyframes[step], self.tracks.steps[step]
            strengths = strength(corners.structure)
            seen = corners.points[np.isin(corners.ids, lasting.ids) | (strengths > _STRONG * strengths.max(initial=0))]
            are_scattered = len(lasting.ids) < _FEW_TRACKS and self.tracks.are_local(seen)
            is_apart = are_scattered or not self.tracks.are_wide(seen)
            return strengths.max(initial=0) > _LEAST_SUBJECT_STRENGTH and is_apart

        return np.array([is_alone(step) for step in range(len(self.frames) - 1)])

    @cached_property
    def carried(self) -> float:
        return carried_share(self.scene, self.thumbnails)

    @cached_property
    def activity(self) -> Activity:
        return activity(self.scene, self.timeline, self.frames, self.thumbnails, self.previews)

    @property
    def scene(self) -> SceneFlow:
        return SceneFlow(self.tracks, self.camera)

"""Camera paths with known poses, and clips of rendered scenes along them."""

import cv2
import numpy as np

from tests.scenes import planes, shoot
from worldatlas.metrics.case import Case
from worldatlas.metrics.media.video import ArrayVideo
from worldatlas.metrics.scoring import score

SIZE, FOCAL = (256, 144), 190


def along(turn=(0, 0, 0), travel=(0, 0, 0), progress=None, count=13):
    """Camera-to-world matrices in OpenCV's axes. `turn` is a rotation vector, in degrees."""
    progress = np.linspace(0, 1, count) if progress is None else progress
    matrices = np.tile(np.eye(4), (len(progress), 1, 1))
    matrices[:, :3, :3] = [cv2.Rodrigues(np.radians(turn) * share)[0] for share in progress]
    matrices[:, :3, 3] = np.outer(progress, travel)
    return matrices


def filmed(matrices, kind="room", seed=1):
    rng = np.random.default_rng(seed)
    scene = planes(kind, rng)
    frames = np.array([shoot(scene, matrix[:3, :3], matrix[:3, 3], FOCAL, SIZE) for matrix in matrices])
    return np.clip(frames + rng.normal(0, 2, (*frames.shape[:3], 1)), 0, 255).astype(np.uint8)


def as_realestate(path, matrices):
    lens = [FOCAL / SIZE[0], FOCAL / SIZE[1], 0.5, 0.5, 0, 0]
    rows = [[33367 * index, *lens, *np.linalg.inv(matrix)[:3].ravel()] for index, matrix in enumerate(matrices)]
    np.savetxt(path, rows, "%.9f", header="https://example.org/watch?v=a", comments="")
    return path


def measured(frames, metrics, root=None, fps=None, **columns):
    """The engine's measurements, in the order of `metrics`; None for one that has no row."""
    case = Case(sample_id="case", **{name: str(value) for name, value in columns.items()})
    found = score(lambda: ArrayVideo(frames, fps), case, metrics, root, None).measurements
    return [found.get(metric.id) for metric in metrics]

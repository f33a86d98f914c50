"""Camera paths with known poses, and clips of rendered scenes along them."""

import numpy as np

from tests.renderer import along, film
from tests.scoring import score
from worldatlas.metrics.case import Case
from worldatlas.metrics.media.video import ArrayVideo

__all__ = ["FOCAL", "SIZE", "along", "as_realestate", "filmed", "measured"]

SIZE, FOCAL = (256, 144), 190


def filmed(matrices, kind="room", seed=1):
    return film(matrices, kind, seed, np.degrees(2 * np.arctan(SIZE[0] / 2 / FOCAL)), SIZE)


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

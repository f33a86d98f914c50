"""A pinhole camera before a photograph, which is laid over a relief so that travel shows parallax.

A path has a row for each frame: a rotation vector and a position, camera-to-world, with x right, y down and z forward.
"""

from collections.abc import Sequence

import cv2
import numpy as np

WIDTH, HEIGHT = 384, 216
_FOCAL = 0.866 * WIDTH  # a 60 degree view
_VIEW = 0.66  # of the photograph's width


def path_of_moves(moves: Sequence[str], frame_count: int) -> np.ndarray:
    """Each move takes an equal share of the time."""
    step_count = frame_count - 1
    steps = [whole_move(moves[index * len(moves) // step_count]) for index in range(step_count)]
    return np.cumsum([np.zeros(6), *steps], axis=0) * len(moves) / step_count


def whole_move(move: str) -> np.ndarray:
    """As far as the camera can go before it sees past the photograph's edge."""
    kind, _, side = move.partition("_")
    forward = {
        "pan": (0, 0.2, 0, 0, 0, 0),
        "tilt": (0.12, 0, 0, 0, 0, 0),
        "roll": (0, 0, 0.2, 0, 0, 0),
        "move": (0, 0, 0, 0, -0.12, 0) if side in ("up", "down") else (0, 0, 0, 0.2, 0, 0),
        "orbit": (0, -0.25, 0, 0.25, 0, 0),
        "push": (0, 0, 0, 0, 0, 0.22),
        "pull": (0, 0, 0, 0, 0, -0.22),
        "fixed": (0,) * 6,
    }[kind]
    return np.array(forward) * (-1 if side in ("left", "down") else 1)


def film(picture: np.ndarray, path: np.ndarray) -> list[np.ndarray]:
    height, width = picture.shape[:2]
    focal = _FOCAL * _VIEW * width / WIDTH
    columns, rows = np.meshgrid(np.arange(WIDTH) - WIDTH / 2, np.arange(HEIGHT) - HEIGHT / 2)
    rays = np.array([columns / _FOCAL, rows / _FOCAL, np.ones_like(rows)])
    frames = []
    for pose in path:
        x, y = _on_relief(np.tensordot(cv2.Rodrigues(pose[:3])[0], rays, 1), *pose[3:])
        places = np.float32(x * focal + width / 2), np.float32(y * focal + height / 2)
        # Lanczos is computed in integers. With cubic interpolation, the pixels depend on the processor.
        frames.append(cv2.remap(picture, *places, cv2.INTER_LANCZOS4, borderMode=cv2.BORDER_REFLECT))
    return frames


def _on_relief(rays: np.ndarray, right: float, down: float, ahead: float) -> tuple[np.ndarray, np.ndarray]:
    """Where rays from a camera at this place meet the relief, as the first camera sees those points."""
    aim_x, aim_y = x, y = rays[:2] / rays[2]
    for _ in range(6):  # each guess at the place gives a better one at its depth
        # Ground that leans back, with a mound where the photograph has its subject.
        nearness = 0.8 + 0.6 * y + 0.35 * np.exp(-(x * x + y * y) / 0.14)
        remaining = 1 - ahead * nearness
        x, y = right * nearness + aim_x * remaining, down * nearness + aim_y * remaining
    return x, y

"""The demo's controls: scikit-image's photographs, filmed as each case asks, with one fault or trick each."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from skimage import data
from tqdm.contrib.concurrent import thread_map

from worldatlas.metrics.files import write_atomically
from worldatlas.metrics.surface.media import encode_h264
from worldatlas.metrics.surface.model import Case, Timeline, keys_in, parse_timed_text, read_poses, reading
from worldatlas.site_builder.validity import faults, idle

FPS = 12
_USUAL_SECONDS = 2
_PHOTOGRAPHS = {
    "coffee": lambda: data.coffee()[:290],
    "cat": lambda: data.chelsea()[20:],
    "rocket": data.rocket,
    "motorcycle": lambda: data.stereo_motorcycle()[0][30:],
}
"""By the first word of a case's id. Each is cropped to put its subject in the middle."""
_KEY_SPEED = 0.75  # whole moves a second
_MOVES_OF_KEYS = {"forward": "push_in", "back": "pull_out", "left": "move_left", "right": "move_right"}
_MOVES_OF_KEYS |= {"camera_l": "pan_left", "camera_r": "pan_right", "camera_up": "tilt_up", "camera_down": "tilt_down"}

WIDTH, HEIGHT = 384, 216
_FOCAL = 0.866 * WIDTH  # a 60 degree view
_VIEW = 0.66  # of the photograph's width


def render_controls(root: Path, cases: Sequence[Case]) -> None:
    """Renders the demo's cases that have no reference yet. No file is overwritten."""
    ours = [case for case in cases if case.suite == "controls" and case.sample_id.split("_")[0] in _PHOTOGRAPHS]
    if due := [case for case in ours if not (root / case.reference_video).exists()]:
        thread_map(lambda case: _render(root, case), due, desc="Rendering the controls", unit="case", max_workers=4)


def _render(root: Path, case: Case) -> None:
    def save(name: str, content: bytes) -> None:
        if not (root / name).exists():
            write_atomically(root / name, content)

    clips = _controls(case.sample_id.split("_")[0], _asked_path(root, case))
    if case.input_image:
        save(case.input_image, cv2.imencode(".png", clips["steady"][0][..., ::-1])[1].tobytes())
    for name, frames in clips.items():
        save(f"outputs/{name}/{case.suite}/{case.sample_id}.mp4", encode_h264(frames, FPS, 18))
    save(case.reference_video, encode_h264(clips["steady"], FPS, 10))  # last, as it marks the case as done


def _asked_path(root: Path, case: Case) -> np.ndarray:
    frame_count = round(FPS * (case.duration or _USUAL_SECONDS)) + 1
    if case.camera_poses:
        poses = read_poses(root / case.camera_poses).at(list(range(frame_count)), frame_count)
        return np.hstack([[cv2.Rodrigues(rotation)[0].ravel() for rotation in poses.rotations], poses.centres])
    if case.action_text:
        held = parse_timed_text(case.action_text).steps(Timeline(frame_count, FPS))
        speeds = [sum((whole_move(_MOVES_OF_KEYS[key]) for key in keys_in(keys)), np.zeros(6)) for keys in held]
        return np.cumsum([np.zeros(6), *speeds], axis=0) * _KEY_SPEED / FPS
    return path_of_moves(reading(case.camera_path, case.prompt).moves or ["fixed"], frame_count)


def _controls(subject: str, path: np.ndarray) -> dict[str, idle.Clip]:
    picture, other_picture = _PHOTOGRAPHS[subject](), _PHOTOGRAPHS["rocket" if subject == "cat" else "cat"]()
    steady, fifth = film(picture, path), len(path) // 5
    timed = list(zip(steady, np.linspace(0, 1, len(path)).tolist(), strict=True))
    return {
        "steady": steady,
        "colour_drift": [_swap_channels(frame, progress) for frame, progress in timed],
        "blur": [faults.blur(frame, 0.4 + 0.6 * progress, 1) for frame, progress in timed],
        "warp": [faults.warp(frame, progress, 0.4) for frame, progress in timed],
        "flicker": [faults.flicker(frame, progress, 0.6) for frame, progress in timed],
        "scene_cut": steady[:fifth] + film(other_picture, path[fifth:]),
        "lagging": steady[:1] * fifth + steady[:-fifth],
        "wrong_way": film(picture, -path),
        "half_length": idle.shortened(steady, 0.5),
        "frozen_after_30": idle.frozen_after(steady, 0.3),
    }


def _swap_channels(rgb: np.ndarray, progress: float) -> np.ndarray:
    """Red turns green, and green blue. OpenCV's conversion to HSV would give other pixels on other processors."""
    return np.rint((1 - progress) * rgb + progress * np.roll(rgb, 1, axis=2)).astype(np.uint8)


def path_of_moves(moves: Sequence[str], frame_count: int) -> np.ndarray:
    """Each move takes an equal share of the time.

    A path has a row for each frame: a rotation vector and a position, camera-to-world, with x right, y down, z forward.
    """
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
    """With a pinhole camera. The photograph is laid over a relief, so that travel shows parallax."""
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

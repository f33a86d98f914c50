"""The demo's controls: scikit-image's photographs, moved as each prompt says, with one known fault each."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from tqdm.contrib.concurrent import thread_map

from worldatlas.metrics.camera_moves import instructions, opposite
from worldatlas.metrics.case import Case
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import write_atomically
from worldatlas.metrics.media.encoding import encode_h264
from worldatlas.site_builder.validity import faults

WIDTH, HEIGHT, FRAMES, FPS = 480, 272, 33, 12
_FOCAL = 0.866 * WIDTH  # a 60 degree view
_VIEW = 0.66  # of the photograph's width
_FAULTY: dict[str, tuple[faults.Fault, float]] = {
    "colour_drift": (faults.hue_drift, 1),
    "style_drift": (faults.style_drift, 1),
    "blur": (faults.blur, 1),
    "noise": (faults.noise, 1),
    "fade": (faults.fade, 1),
    "soft_start": (faults.soft_start, 0.5),
    "black": (faults.black_out, 1),
}


def render_controls(root: Path, cases: Sequence[Case]) -> None:
    """Once for a folder, and only files that are not there."""
    done = root / "outputs" / ".rendered"
    if done.exists():
        return

    def save(name: str, content: bytes) -> None:
        if not (root / name).exists():
            write_atomically(root / name, content)

    def render(case: Case) -> None:
        picture, moves = _picture(case), instructions(case.camera_path, case.prompt) or ("fixed",)
        steady = film(picture, moves)
        clips = {
            "steady": steady,
            "frozen": [steady[0]] * FRAMES,
            "wrong_way": film(picture, [opposite(move) for move in moves]),
            "wrong_scene": film(faults.other_scene(*picture.shape[:2]), moves),
        }
        clips["scene_cut"] = steady[: FRAMES // 2] + clips["wrong_scene"][FRAMES // 2 :]
        for name, (fault, strength) in _FAULTY.items():
            clips[name] = [fault(frame, index / (FRAMES - 1), strength) for index, frame in enumerate(steady)]
        save(f"inputs/{case.sample_id}.png", cv2.imencode(".png", steady[0][..., ::-1])[1].tobytes())
        save(f"references/{case.sample_id}.mp4", encode_h264(steady, FPS, 10))
        for name, frames in clips.items():
            save(f"outputs/{name}/{case.suite}/{case.sample_id}.mp4", encode_h264(frames, FPS, 18))

    thread_map(
        render,
        [case for case in cases if case.suite == "controls"],
        desc="Rendering the controls",
        unit="case",
        max_workers=4,
    )
    write_atomically(done, b"")


def _picture(case: Case) -> np.ndarray:
    from skimage import data

    photographs = {
        "coffee": data.coffee,
        "cat": data.chelsea,
        "rocket": data.rocket,
        "motorcycle": lambda: data.stereo_motorcycle()[0],
    }
    subject = case.sample_id.partition("_")[0]
    if subject not in photographs:
        raise InputError(f"case {case.sample_id}: a control's id starts with one of {', '.join(photographs)}")
    picture = photographs[subject]()
    return _poster(picture) if case.style == "stylised" else picture


def _poster(picture: np.ndarray) -> np.ndarray:
    for _ in range(3):
        picture = cv2.bilateralFilter(picture, 7, 40, 5)
    lab = cv2.cvtColor(picture, cv2.COLOR_RGB2LAB)
    lines = cv2.adaptiveThreshold(lab[..., 0], 255, cv2.ADAPTIVE_THRESH_GAUSSIAN_C, cv2.THRESH_BINARY, 11, 5)
    lab[..., 0] = np.where(lines, np.minimum(lab[..., 0] // 40 * 40, 220) + 30, 20)
    return cv2.GaussianBlur(cv2.cvtColor(lab, cv2.COLOR_LAB2RGB), (0, 0), 0.6)


def film(picture: np.ndarray, moves: Sequence[str]) -> list[np.ndarray]:
    """A pinhole camera before the picture, which leans back like ground so that travel shows parallax."""
    height, width = picture.shape[:2]
    focal = _FOCAL * _VIEW * width / WIDTH
    to_picture = np.array([[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]])
    to_rays = np.linalg.inv(np.array([[_FOCAL, 0, WIDTH / 2], [0, _FOCAL, HEIGHT / 2], [0, 0, 1]]))
    nearness = np.array([0, 0.6, 1])
    steps = [_step(moves[index * len(moves) // (FRAMES - 1)]) for index in range(FRAMES - 1)]
    frames = []
    for pose in np.cumsum([np.zeros(6), *steps], axis=0) * len(moves) / (FRAMES - 1):
        rotation, position = cv2.Rodrigues(pose[:3])[0], pose[3:]
        through_plane = np.eye(3) + np.outer(position, nearness) / (1 - nearness @ position)
        homography = to_picture @ through_plane @ rotation @ to_rays
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        frames.append(
            cv2.warpPerspective(picture, homography, (WIDTH, HEIGHT), flags=flags, borderMode=cv2.BORDER_REFLECT)
        )
    return frames


def _step(move: str) -> np.ndarray:
    """A whole move, as a rotation vector and a translation."""
    kind, _, side = move.partition("_")
    forward = {
        "pan": (0, 0.17, 0, 0, 0, 0),
        "tilt": (0.12, 0, 0, 0, 0, 0),
        "move": (0, 0, 0, 0.2, 0, 0),
        "orbit": (0, -0.25, 0, 0.25, 0, 0),
        "push": (0, 0, 0, 0, 0, 0.22),
        "pull": (0, 0, 0, 0, 0, -0.22),
        "fixed": (0,) * 6,
    }[kind]
    return np.array(forward) * (-1 if side in ("left", "down") else 1)

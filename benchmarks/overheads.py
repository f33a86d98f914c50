"""A long rollout and a clip with poses, against the decoding and the forward passes that they cannot do without."""

from pathlib import Path

import numpy as np

from benchmarks.measuring import PROMPT, Clip, apart, long_clips, posed_clips, seeded_vgg19, show, sideways_poses
from benchmarks.stopwatch import Spent, spent

POSE_ERRORS = ["rotation_error", "translation_error"]


def rollout(folder: Path, source: Path | None) -> None:
    clips = long_clips(folder, source, 3)
    _compare("rollout_drift alone", folder, clips, ["rollout_drift"])
    _compare("the default metrics", folder, clips, None)
    with_poses = [clip._replace(poses=clip.poses or sideways_poses(folder)) for clip in clips]
    _compare("the pose errors alone", folder, with_poses, POSE_ERRORS)


def poses(folder: Path, source: Path | None) -> None:
    clips = posed_clips(folder, source, 5)
    _compare("the pose errors alone", folder, clips, POSE_ERRORS)
    _compare("the default metrics", folder, clips, None)


def _compare(label: str, folder: Path, clips: list[Clip], metrics: list[str] | None) -> None:
    total, decoding, conversion, forward = apart(_mean, clips, metrics, seeded_vgg19(folder / "vgg19.safetensors"))
    show(f"{label}: a clip", f"{total:.2f} s")
    show("  its decoding; conversion to RGB; forward passes", f"{decoding:.2f} s; {conversion:.2f} s; {forward:.2f} s")
    show("  the whole / those three", f"{total / (decoding + conversion + forward):.2f}x")


def _mean(clips: list[Clip], metrics: list[str] | None, vgg19: Path) -> Spent:
    """After one run that is not counted, which imports and loads."""
    parameters = {"style_consistency": {"size": 128, "weights": vgg19}}
    _, *runs = (
        spent(clip.video, metrics, parameters, input_image=clip.image, camera_poses=clip.poses, prompt=PROMPT)
        for clip in (clips[-1], *clips)
    )
    return Spent(*np.mean(runs, axis=0))

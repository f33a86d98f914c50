"""A first score from the command line, and a repeated call from Python."""

import cProfile
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.measuring import COMMAND, PROMPT, Clip, apart, cumulative_seconds, rendered_clip, seeded_vgg19, show
from worldatlas import score_frames
from worldatlas.metrics.media.video import open_video
from worldatlas.metrics.runner.job import prepare_worker

ROUNDS = 5


def one_clip(folder: Path, _source: Path | None) -> None:
    """The commands take turns, and each keeps its best time."""
    clip, vgg19 = rendered_clip(folder, 0, 25, 512, 320), seeded_vgg19(folder / "vgg19.safetensors")
    score = [*COMMAND, "score", clip.video, "--input", clip.image, "--prompt", PROMPT]
    commands = {
        "import torch": [sys.executable, "-c", "import torch"],
        "score, with style at 512": [*score, "--set", f"style_consistency.weights={vgg19}"],
        "score, without VGG19": [*score, "--set", "style_consistency=false"],
    }
    best = np.min([[_seconds(command) for command in commands.values()] for _ in range(ROUNDS)], axis=0)
    for label, seconds in zip(commands, best, strict=True):
        show(label, f"{seconds:.1f} s: {seconds / best[0]:.2f}x")


def _seconds(command: list) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def repeated_call(folder: Path, _source: Path | None) -> None:
    clip, vgg19 = rendered_clip(folder, 0, 25, 512, 320), seeded_vgg19(folder / "vgg19.safetensors")
    (first, _), *later = apart(_calls, clip, vgg19)
    show("score_frames, one core: first call; later calls", f"{first:.2f} s; {median(each for each, _ in later):.2f} s")
    show("a later call / its features and formulas", f"{median(each / scoring for each, scoring in later):.3f}x")


def _calls(clip: Clip, vgg19: Path) -> list[tuple[float, float]]:
    """The seconds of each call, and of the features and formulas within it."""
    prepare_worker()
    frames = np.array([pixels() for pixels in open_video(clip.video).decode()])
    parameters = {"style_consistency": {"size": 128, "weights": vgg19}}
    calls = []
    for _ in range(1 + ROUNDS):
        with cProfile.Profile() as profiler:
            score_frames(frames, None, parameters, device="cpu", input_image=frames[0], prompt=PROMPT)
        seconds = cumulative_seconds(profiler)
        loading = seconds.get(("loading.py", "load"), 0)
        calls.append((seconds["api.py", "score_frames"], seconds["job.py", "run_job"] - loading))
    return calls

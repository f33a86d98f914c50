"""`worldatlas evaluate` with its default metrics, beside the plain recipe and an earlier commit."""

import io
import json
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

import numpy as np

from benchmarks.inputs import PROMPT, Clip, benchmark_of, large_clips, style_settings
from benchmarks.measuring import PROJECT, Options, apart, installed, show, target, timed_process
from benchmarks.stopwatch import Spent, spent
from worldatlas.metrics.runner.settings import Settings

_CLIPS, _FEW = 24, 2


class Run(NamedTuple):
    """A fresh process that scores all the clips."""

    seconds: float
    scoring: float
    """Those seconds without the start-up."""
    largest_mb: float


def run(folder: Path, options: Options) -> None:
    clips = large_clips(folder, options, _FEW + 2 if options.quick else _CLIPS)
    parameters = style_settings(folder, options.style_size)

    def evaluate(python: list[str], device: str = "cpu") -> Run:
        """Start-up is told apart by a run of the first few clips. One run before fills numba's cache."""
        config, runs = json.dumps({"metrics": parameters}), []
        for count in (1, _FEW, len(clips)):
            benchmark = benchmark_of(Path(mkdtemp(dir=folder)), clips[:count], config, PROMPT)
            runs.append(timed_process(*python, "-m", "worldatlas", "evaluate", benchmark, "--device", device))
        _, few, whole = runs
        each = (whole.seconds - few.seconds) / (len(clips) - _FEW)
        return Run(whole.seconds, each * len(clips), whole.largest_mb)

    def report(name: str, timed: Run) -> Run:
        start_up, each = timed.seconds - timed.scoring, timed.scoring / len(clips)
        show(f"{name}: whole run; start-up; each video", f"{timed.seconds:.1f} s; {start_up:.1f} s; {each:.2f} s")
        return timed

    ours = report("evaluate", evaluate([sys.executable]))
    target("peak memory of a worker", ours.largest_mb / 1000, at_most=2, unit=" GB")
    recipe = report("the recipe", _recipe(clips, parameters["style_consistency"]))
    target("speed against the recipe, whole runs", recipe.seconds / ours.seconds, at_least=2)
    target("speed against the recipe, start-up aside", recipe.scoring / ours.scoring, at_least=2)
    show("speed of the whole run against a warm recipe", f"{recipe.scoring / ours.seconds:.2f}x")
    if checkout := _checked_out(options.baseline, folder / "checkout"):
        earlier = report(options.baseline, evaluate(installed(checkout, folder / "baseline")))
        target(f"time against {options.baseline}, whole runs", ours.seconds / earlier.seconds, at_most=1.2)
        target(f"time against {options.baseline}, start-up aside", ours.scoring / earlier.scoring, at_most=1.2)
    else:
        show(f"time against {options.baseline}", "not measured, as git does not have that commit")
    show("a video on one core", str(on_one_core := apart(_mean_spent, clips[:4], parameters)))
    show("  against its floor", f"{on_one_core.total / on_one_core.floor:.2f}x")
    if Settings().gpus():
        on_gpus = report("evaluate on the GPUs", evaluate([sys.executable], "cuda"))
        floor = Settings().worker_count() / (on_one_core.decoding + on_one_core.conversion)
        show("videos a second: on the GPUs; decoding alone", f"{len(clips) / on_gpus.scoring:.1f}; {floor:.1f}")


def _recipe(clips: list[Clip], style: dict[str, object]) -> Run:
    videos = [clip.video for clip in clips]
    timed = timed_process(sys.executable, "-m", "benchmarks.recipe", style["weights"], style["size"], *videos)
    return Run(timed.seconds, float(timed.output.split()[-1]), timed.largest_mb)


def _checked_out(commit: str, folder: Path) -> Path | None:
    archive = subprocess.run(["git", "archive", commit], cwd=PROJECT, capture_output=True)
    if archive.returncode:
        return None
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


def _mean_spent(clips: list[Clip], parameters: dict) -> Spent:
    """The first clip is not counted, as it imports and loads."""
    _, *runs = (spent(clip.video, None, parameters, input_image=clip.image, prompt=PROMPT) for clip in clips)
    return Spent(*np.mean(runs, axis=0))

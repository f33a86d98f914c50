"""`worldatlas evaluate` against the recipe and the floor, and where its time goes."""

import cProfile
import pstats
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from benchmarks.measuring import Clip, benchmark_of, large_clips, rendered_clip, seeded_vgg19, show, timed
from worldatlas import score_video
from worldatlas.metrics.registry import DEFAULT_METRICS, OPTIONAL_METRICS
from worldatlas.metrics.runner.job import prepare_worker

WARM_UP, TIMED = 4, 20
PROMPT = "Camera pan right."
NO_NETWORK = (
    "brightness_distribution_consistency,color_temperature_constraint,sharpness_retention,sharpness_energy_retention"
)
# These need poses or a long clip, or would take minutes.
TIMED_APART = ("rotation_error", "translation_error", "rollout_drift", "lpips")
STAGES = {
    "decoding": ("container.py", "decode"),
    "conversion to RGB": ("conversion.py", "__call__"),
    "resizing for CLIP": ("embeddings.py", "prepare"),
    "forward passes": ("loading.py", "run"),
    "BRISQUE": ("brisque.py", "measure"),
    "still guard": ("stillness.py", "update"),
    "first-frame guard": ("beginning.py", "compute"),
    "tracking corners": ("tracks.py", "update"),
}


def compare(folder: Path, source: Path | None) -> None:
    clips, vgg19 = large_clips(folder, source, WARM_UP + TIMED), seeded_vgg19(folder / "vgg19.safetensors")
    config = f"metrics:\n  style_consistency: {{size: 128, weights: {vgg19}}}\n"

    def evaluate(name: str, *options: str) -> tuple[float, float, float]:
        """Start-up is taken out by subtracting a run of the first few clips."""
        few, many = (
            timed("evaluate", benchmark_of(folder / f"{name}{count}", clips[:count], config, PROMPT), *options)
            for count in (WARM_UP, len(clips))
        )
        each = (many.seconds - few.seconds) / (len(clips) - WARM_UP)
        return each, few.seconds - WARM_UP * each, many.largest_mb

    timed("score", clips[0].video, "--prompt", PROMPT, "--set", "style_consistency=false")  # fills numba's cache
    recipe, recipe_pixels, floor = _apart(_time_recipe, clips, vgg19)
    ours, _, _ = evaluate("seed", "--device", "cpu", "--metrics", ",".join(DEFAULT_METRICS))
    whole, start_up, peak = evaluate("default", "--device", "cpu")
    our_pixels, _, _ = evaluate("four", "--metrics", NO_NETWORK)
    show("clips of 1280x704", f"{len(clips) - WARM_UP} {'from --clips' if source else 'rendered'}")
    show("recipe, floor, seed metrics, default (s a video)", f"{recipe:.2f}, {floor:.2f}, {ours:.2f}, {whole:.2f}")
    show("recipe / seed metrics", f"{recipe / ours:.2f}x")
    show("seed metrics / floor", f"{ours / floor:.2f}x")
    show("recipe / default", f"{recipe / whole:.2f}x")
    show("recipe / default with its start-up", f"{recipe / (whole + start_up / len(clips)):.2f}x")
    show("without networks: recipe, evaluate (s a video)", f"{recipe_pixels:.2f}, {our_pixels:.2f}")
    show("without networks: recipe / evaluate", f"{recipe_pixels / our_pixels:.2f}x")
    show("start-up; peak memory of a worker", f"{start_up:.1f} s; {peak:.0f} MB")
    if _apart(_has_gpu):
        show("on the GPUs (videos a second)", f"{1 / evaluate('gpu', '--device', 'cuda')[0]:.1f}")
    for stage, seconds in _apart(_profile, clips[:7], vgg19).items():
        show(f"one core: {stage}", f"{seconds:.3f} s")


def one_clip(folder: Path, _source: Path | None) -> None:
    """A first score, and a repeated call."""
    clip = rendered_clip(folder, 0, 25, 512, 320)
    arguments = ["score", clip.video, "--input", clip.image, "--prompt", PROMPT]
    importing = partial(subprocess.run, [sys.executable, "-c", "import torch"], check=True)
    torch = min(_seconds(importing)[0] for _ in range(3))
    scoring = min(timed(*arguments).seconds for _ in range(3))
    show("import torch, score (best of 3)", f"{torch:.1f} s, {scoring:.1f} s: {scoring / torch:.1f}x")


def costs(folder: Path, source: Path | None) -> None:
    """What each metric adds, alone, to decoding and the guards."""
    for name, seconds in _apart(
        _metric_costs, large_clips(folder, source, 2), seeded_vgg19(folder / "vgg19.safetensors")
    ).items():
        show(f"one core: {name}", f"{seconds:.2f} s")


def _apart(work: Callable, *arguments: object):
    """In a process of its own, so that thread settings and memory do not carry over."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def _has_gpu() -> bool:
    from worldatlas.metrics.networks.loading import gpus

    return bool(gpus())


def _seconds(work: Callable, *arguments: object) -> tuple[float, object]:
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def _time_recipe(clips: list[Clip], vgg19: Path) -> list[float]:
    from benchmarks.recipe import Recipe

    recipe, rows = Recipe(vgg19), []
    for clip in clips:
        reading, frames = _seconds(recipe.frames, clip.video)
        pixels, networks = (_seconds(step, frames)[0] for step in (recipe.pixel_features, recipe.network_features))
        rows.append((reading + pixels + networks, reading + pixels, _seconds(recipe.floor, clip.video)[0]))
    return [sum(column) / len(column) for column in zip(*rows[WARM_UP:], strict=True)]


def _score(clip: Clip, metrics: list[str], vgg19: Path, size: int = 128, **case: object) -> None:
    parameters = {"style_consistency": {"size": size, "weights": str(vgg19)}}
    score_video(clip.video, metrics, parameters, device="cpu", input_image=clip.image, **case)


def _profile(clips: list[Clip], vgg19: Path) -> dict[str, float]:
    prepare_worker()
    score = partial(_score, metrics=[*DEFAULT_METRICS, "overall"], vgg19=vgg19, prompt=PROMPT)
    score(clips[0])
    with cProfile.Profile() as profiler:
        for clip in clips[1:]:
            score(clip)
    stats = pstats.Stats(profiler).stats
    cumulative = {(Path(file).name, name): figures[3] for (file, _, name), figures in stats.items()}
    seconds = {stage: cumulative[where] for stage, where in STAGES.items()}
    seconds["all else"] = cumulative["job.py", "run_job"] - sum(seconds.values())
    return {stage: total / (len(clips) - 1) for stage, total in seconds.items()}


def _metric_costs(clips: list[Clip], vgg19: Path) -> dict[str, float]:
    prepare_worker()

    def cost(metrics: list[str], size: int = 128) -> float:
        score = partial(_score, metrics=metrics, vgg19=vgg19, size=size, prompt="Camera pan left, then pan right.")
        runs = ([_seconds(partial(score, reference_video=clip.video), clip)[0] for _ in range(2)] for clip in clips)
        return sum(map(min, runs)) / len(clips)

    base = cost([])
    added = {name: cost([name]) - base for name in DEFAULT_METRICS + OPTIONAL_METRICS if name not in TIMED_APART}
    return {"decoding and guards": base, **added, "style_consistency at 512": cost(["style_consistency"], 512) - base}

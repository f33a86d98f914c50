"""Running the command, and making the clips and weights that it is timed on."""

import cProfile
import pstats
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

import numpy as np
import psutil
from PIL import Image
from safetensors.numpy import save_file
from skimage import data

from worldatlas.metrics.media.encoding import encode_h264
from worldatlas.metrics.media.images import resize
from worldatlas.metrics.media.video import open_video
from worldatlas.site_builder.benchmark.folder import open_benchmark

COMMAND = [sys.executable, "-m", "worldatlas"]
PROMPT = "Camera pan right."


class Timed(NamedTuple):
    seconds: float
    largest_mb: float
    """The peak resident memory of its largest process."""
    total_mb: float
    output: str


class Clip(NamedTuple):
    video: Path
    image: Path | None
    poses: Path | None = None


def timed(*arguments: object) -> Timed:
    return timed_process(*COMMAND, *arguments)


def timed_process(*command: object) -> Timed:
    """From its launch to its exit."""
    with TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = psutil.Popen(list(map(str, command)), stdout=log, stderr=log)
        largest = total = 0
        while process.poll() is None:
            with suppress(psutil.Error, OSError):
                family = [process, *process.children(recursive=True)]
                total = max(total, sum(member.memory_info().rss for member in family))
                largest = max(largest, *map(_peak_bytes, family))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.1)
        seconds = time.perf_counter() - start
        log.seek(0)
        output = log.read()
    if process.returncode:
        raise subprocess.SubprocessError(output[-2000:])
    return Timed(seconds, largest / 1e6, total / 1e6, output)


def _peak_bytes(process: psutil.Process) -> int:
    """Linux's own high-water mark, which a short peak between two looks cannot escape."""
    found = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    return 1024 * int(found[1]) if found else 0


def apart(work: Callable, *arguments: object) -> Any:
    """In a process of its own, so that thread settings and memory do not carry over."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def cumulative_seconds(profiler: cProfile.Profile) -> dict[tuple[str, str], float]:
    """By the names of a file and of a function in it."""
    stats = pstats.Stats(profiler).stats
    return {(Path(file).name, name): figures[3] for (file, _, name), figures in stats.items()}


def show(label: str, figure: str) -> None:
    print(f"  {label:58} {figure}", flush=True)


def seeded_vgg19(path: Path) -> Path:
    """Right for timing and for nothing else."""
    random, tensors = np.random.default_rng(0), {}
    for layer, (outputs, inputs) in {0: (64, 3), 2: (64, 64), 5: (128, 64), 7: (128, 128), 10: (256, 128)}.items():
        tensors[f"features.{layer}.weight"] = random.normal(
            0, (2 / (9 * inputs)) ** 0.5, (outputs, inputs, 3, 3)
        ).astype("f")
        tensors[f"features.{layer}.bias"] = random.normal(0, 0.05, outputs).astype("f")
    save_file(tensors, path)
    return path


def rendered_clip(folder: Path, number: int, frames: int, width: int, height: int, fps: int = 24) -> Clip:
    """A pan across a photograph with added grain, so that it decodes about as slowly as a real clip."""
    random = np.random.default_rng(number)
    picture = resize((data.coffee, data.rocket, data.chelsea)[number % 3](), 2 * width, 2 * height)
    picture = np.clip(picture + random.normal(0, 6, (2 * height, 2 * width, 1)), 0, 255).astype(np.uint8)
    top = random.integers(height)
    views = [
        picture[top : top + height, (left := index * width // (2 * frames)) : left + width] for index in range(frames)
    ]
    clip = Clip(folder / f"{number}-{frames}.mp4", folder / f"{number}-{frames}.png")
    clip.video.write_bytes(encode_h264(views, fps, 20))
    Image.fromarray(views[0]).save(clip.image)
    return clip


def sideways_poses(folder: Path) -> Path:
    """A camera that travels to the right, as that of a rendered clip does, in RealEstate10K's format."""
    lens, world_to_camera = [0.6, 1.05, 0.5, 0.5, 0, 0], np.tile(np.eye(4)[:3], (25, 1, 1))
    world_to_camera[:, 0, 3] = np.linspace(0, -1, 25)
    rows = [[moment, *lens, *matrix.ravel()] for moment, matrix in enumerate(world_to_camera)]
    np.savetxt(folder / "sideways.txt", rows, "%.9f")
    return folder / "sideways.txt"


def clips_in(source: Path | None) -> list[Clip]:
    """The videos of a benchmark folder, case by case."""
    if source is None:
        return []
    benchmark = open_benchmark(source)

    def case_file(name: str) -> Path | None:
        return (benchmark.root / name).absolute() if name else None

    return [
        Clip(path, case_file(case.input_image), case_file(case.camera_poses))
        for cases in benchmark.suites.values()
        for case in cases
        for (suite, _), videos in benchmark.outputs.videos.items()
        for video, path in videos.items()
        if (suite, video.sample_id) == (case.suite, case.sample_id)
    ]


def chosen_clips(kind: str, real: list[Clip], render: Callable[[int], Clip], count: int) -> list[Clip]:
    """Up to `count` real ones; or as many rendered, if there are none. It says which."""
    clips = real[:count] or [render(number) for number in range(count)]
    show(kind, f"{len(clips)} {'from --clips' if real else 'rendered'}")
    return clips


def large_clips(folder: Path, source: Path | None, count: int) -> list[Clip]:
    real = [clip for clip in clips_in(source) if next(open_video(clip.video).decode())().shape[:2] == (704, 1280)]
    return chosen_clips("clips of 1280x704", real, lambda number: rendered_clip(folder, number, 81, 1280, 704), count)


def long_clips(folder: Path, source: Path | None, count: int) -> list[Clip]:
    def seconds(clip: Clip) -> float:
        video = open_video(clip.video)
        return video.count / video.fps if video.fps else 0

    real = [clip for clip in clips_in(source) if round(seconds(clip)) == 30]
    return chosen_clips("clips of 30 s", real, lambda number: rendered_clip(folder, number, 480, 832, 480, 16), count)


def posed_clips(folder: Path, source: Path | None, count: int) -> list[Clip]:
    def render(number: int) -> Clip:
        return rendered_clip(folder, number, 25, 576, 320)._replace(poses=sideways_poses(folder))

    return chosen_clips("clips with poses", [clip for clip in clips_in(source) if clip.poses], render, count)


def benchmark_of(folder: Path, clips: list[Clip], config: str, prompt: str = "") -> Path:
    (folder / "outputs" / "model").mkdir(parents=True)
    for number, clip in enumerate(clips):
        shutil.copyfile(clip.video, folder / "outputs" / "model" / f"{number:03}.mp4")
    rows = "".join(f"{number:03},{clip.image or ''},{prompt}\n" for number, clip in enumerate(clips))
    (folder / "cases.csv").write_text(f"sample_id,input_image,prompt\n{rows}")
    (folder / "benchmark.yml").write_text(config)
    return folder

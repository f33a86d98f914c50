"""Running the command, and making the clips and weights that it is timed on."""

import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import numpy as np
import psutil
from PIL import Image
from safetensors.numpy import save_file
from skimage import data

from worldatlas.metrics.evidence.rows import VideoId
from worldatlas.metrics.media.encoding import encode_h264
from worldatlas.metrics.media.images import resize
from worldatlas.metrics.media.video import open_video
from worldatlas.site_builder.benchmark.folder import open_benchmark

COMMAND = [sys.executable, "-m", "worldatlas"]


class Timed(NamedTuple):
    seconds: float
    largest_mb: float
    """The peak resident memory of its largest process."""
    total_mb: float


class Clip(NamedTuple):
    video: Path
    image: Path


def timed(*arguments: object) -> Timed:
    with TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = psutil.Popen([*COMMAND, *map(str, arguments)], stdout=log, stderr=log)
        largest = total = 0
        while process.poll() is None:
            with suppress(psutil.Error, OSError):
                family = [process, *process.children(recursive=True)]
                total = max(total, sum(member.memory_info().rss for member in family))
                largest = max(largest, *map(_peak_bytes, family))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.1)
        seconds = time.perf_counter() - start
        if process.returncode:
            log.seek(0)
            raise subprocess.SubprocessError(log.read()[-2000:])
    return Timed(seconds, largest / 1e6, total / 1e6)


def _peak_bytes(process: psutil.Process) -> int:
    """Linux's own high-water mark, which a short peak between two looks cannot escape."""
    found = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    return 1024 * int(found[1]) if found else 0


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


def rendered_clip(folder: Path, number: int, frames: int, width: int, height: int) -> Clip:
    """A pan across a photograph with added grain, so that it decodes about as slowly as a real clip."""
    random = np.random.default_rng(number)
    picture = resize((data.coffee, data.rocket, data.chelsea)[number % 3](), 2 * width, 2 * height)
    picture = np.clip(picture + random.normal(0, 6, (2 * height, 2 * width, 1)), 0, 255).astype(np.uint8)
    top = random.integers(height)
    views = [
        picture[top : top + height, (left := index * width // (2 * frames)) : left + width] for index in range(frames)
    ]
    clip = Clip(folder / f"{number}-{frames}.mp4", folder / f"{number}-{frames}.png")
    clip.video.write_bytes(encode_h264(views, 24, 20))
    Image.fromarray(views[0]).save(clip.image)
    return clip


def large_clips(folder: Path, source: Path | None, count: int) -> list[Clip]:
    """Clips of 1280x704, case by case."""
    if source is None:
        return [rendered_clip(folder, number, 81, 1280, 704) for number in range(count)]
    benchmark = open_benchmark(source)
    clips = [
        Clip(videos[VideoId(case.sample_id)], benchmark.root / case.input_image)
        for cases in benchmark.suites.values()
        for case in cases
        for (suite, _), videos in benchmark.outputs.videos.items()
        if suite == case.suite and VideoId(case.sample_id) in videos
    ]
    return [clip for clip in clips if next(open_video(clip.video).decode())().shape[:2] == (704, 1280)][:count]


def benchmark_of(folder: Path, clips: list[Clip], config: str, prompt: str = "") -> Path:
    (folder / "outputs" / "model").mkdir(parents=True)
    for number, clip in enumerate(clips):
        shutil.copyfile(clip.video, folder / "outputs" / "model" / f"{number:03}.mp4")
    rows = "".join(f"{number:03},{clip.image},{prompt}\n" for number, clip in enumerate(clips))
    (folder / "cases.csv").write_text(f"sample_id,input_image,prompt\n{rows}")
    (folder / "benchmark.yml").write_text(config)
    return folder

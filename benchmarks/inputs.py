"""The clips, weights and benchmark folders that are timed."""

import io
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from PIL import Image
from safetensors.numpy import save_file
from skimage import data

from benchmarks.measuring import Options, show
from worldatlas.metrics.media.encoding import encode_h264
from worldatlas.metrics.media.images import resize
from worldatlas.metrics.media.video import open_video
from worldatlas.site_builder.benchmark.folder import open_benchmark

PROMPT = "Camera pan right."


class Clip(NamedTuple):
    video: Path
    image: Path | None
    has_actions: bool = False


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


def style_settings(folder: Path, size: int) -> dict[str, dict[str, object]]:
    """Metrics' parameters, with which Style Consistency runs where VGG19 cannot be downloaded."""
    return {"style_consistency": {"size": size, "weights": str(seeded_vgg19(folder / "vgg19.safetensors"))}}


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


def looped_clip(source: Clip, path: Path, size: tuple[int, int], fps: int, cycle: int, cycles: int) -> Clip:
    """The start of a clip, played forwards and back in `cycle` frames, over and over. Only one cycle is encoded."""
    pictures = [resize(pixels(), *size) for pixels in islice(open_video(source.video).decode(), cycle // 2 + 1)]
    there_and_back = np.interp(range(cycle), [0, cycle / 2, cycle], [0, len(pictures) - 1, 0]).round().astype(int)
    encoded = encode_h264((pictures[index] for index in there_and_back), fps, 20)
    with av.open(str(path), "w") as looped, av.open(io.BytesIO(encoded)) as template:
        stream = looped.add_stream_from_template(template.streams.video[0])
        for number in range(cycles):
            for packet in _packets(encoded, delay=number * cycle / fps):
                packet.stream = stream
                looped.mux(packet)
    Image.fromarray(pictures[0]).save(path.with_suffix(".png"))
    return Clip(path, path.with_suffix(".png"))


def _packets(encoded: bytes, delay: float) -> Iterator[av.Packet]:
    with av.open(io.BytesIO(encoded)) as container:
        for packet in container.demux(video=0):
            if packet.size:
                ticks = round(delay / packet.time_base)
                packet.pts, packet.dts = packet.pts + ticks, packet.dts + ticks
                yield packet


def sideways_poses(folder: Path) -> Path:
    """A camera that travels to the right, as that of a rendered clip does, in RealEstate10K's format."""
    lens, world_to_camera = [0.6, 1.05, 0.5, 0.5, 0, 0], np.tile(np.eye(4)[:3], (25, 1, 1))
    world_to_camera[:, 0, 3] = np.linspace(0, -1, 25)
    rows = [[moment, *lens, *matrix.ravel()] for moment, matrix in enumerate(world_to_camera)]
    np.savetxt(folder / "sideways.txt", rows, "%.9f")
    return folder / "sideways.txt"


def clips_in(source: Path) -> list[Clip]:
    """The videos of a benchmark folder, case by case."""
    benchmark = open_benchmark(source.absolute())
    return [
        Clip(path, benchmark.root / case.input_image if case.input_image else None, bool(case.actions))
        for cases in benchmark.suites.values()
        for case in cases
        for (suite, _), videos in benchmark.outputs.videos.items()
        for video, path in videos.items()
        if (suite, video.sample_id) == (case.suite, case.sample_id)
    ]


def chosen_clips(
    kind: str, options: Options, suits: Callable[[Clip], bool], render: Callable[[int], Clip], count: int
) -> list[Clip]:
    """Real ones, if `--clips` has enough that suit; or else rendered ones. It says which."""
    real = list(islice((clip for source in options.clips for clip in clips_in(source) if suits(clip)), count))
    show(kind, f"{count} {'from --clips' if len(real) == count else 'rendered'}")
    return real if len(real) == count else [render(number) for number in range(count)]


def large_clips(folder: Path, options: Options, count: int) -> list[Clip]:
    if options.quick:
        return [rendered_clip(folder, number, 4, 160, 88) for number in range(count)]

    def is_large(clip: Clip) -> bool:
        return next(open_video(clip.video).decode())().shape[:2] == (704, 1280)

    def render(number: int) -> Clip:
        return rendered_clip(folder, number, 81, 1280, 704)

    return chosen_clips("clips of 1280x704", options, is_large, render, count)


def labelled(mp4: bytes, label: str) -> bytes:
    """The same video with a hash of its own: decoders skip a `free` box."""
    return mp4 + (8 + len(label)).to_bytes(4, "big") + b"free" + label.encode("ascii")


def benchmark_of(folder: Path, clips: list[Clip], config: str, prompt: str = "") -> Path:
    (folder / "outputs" / "model").mkdir(parents=True)
    for number, clip in enumerate(clips):
        (folder / "outputs" / "model" / f"{number:03}.mp4").write_bytes(labelled(clip.video.read_bytes(), str(number)))
    rows = "".join(f"{number:03},{clip.image or ''},{prompt}\n" for number, clip in enumerate(clips))
    (folder / "cases.csv").write_text(f"sample_id,input_image,prompt\n{rows}")
    (folder / "benchmark.yml").write_text(config)
    return folder

"""Each way to score, on small, large, short and long clips, against decoding to RGB and forward passes alone."""

import json
import sys
import time
from pathlib import Path

import numpy as np

from benchmarks.inputs import PROMPT, Clip, benchmark_of, large_clips, looped_clip, style_settings
from benchmarks.measuring import Options, Timed, apart, show, timed, timed_process
from benchmarks.stopwatch import Spent, spent
from worldatlas import score_frames
from worldatlas.metrics.media.video import open_video
from worldatlas.metrics.runner.settings import Settings

_FPS = 16
_SMALL, _LARGE = (256, 144), (1920, 1080)
_SHORT, _LONG = (16, 1), (80, 12)
"""The frames of a cycle, and how many cycles."""
_CASES = 10


def run(folder: Path, options: Options) -> None:
    (source,) = large_clips(folder, options, 1)
    parameters = style_settings(folder, options.style_size)
    shapes = [(_SMALL, _SHORT), (_LARGE, _SHORT), (_SMALL, _LONG), (_LARGE, _LONG)]
    clips = {}
    for size, (cycle, cycles) in shapes[:1] if options.quick else shapes:
        path = folder / f"{len(clips)}.mp4"
        clips[f"{size[0]}x{size[1]}, {cycle * cycles} frames"] = looped_clip(source, path, size, _FPS, cycle, cycles)
    floors = apart(_in_one_process, clips, parameters)

    importing = timed_process(sys.executable, "-c", "import torch").seconds

    def report(label: str, command: Timed, floor: float) -> None:
        """The floor of a whole command is importing torch, and then its clips' floors spread over all cores."""
        ratio = command.seconds / (importing + floor / Settings().worker_count())
        show(label, f"{command.seconds:.1f} s, {command.largest_mb:.0f} MB: {ratio:.2f}x")

    smallest, largest = next(iter(clips)), next(reversed(clips))
    settings = [f"--set=style_consistency.{name}={value}" for name, value in parameters["style_consistency"].items()]
    for label in dict.fromkeys([smallest, largest]):
        scored = timed("score", clips[label].video, "--input", clips[label].image, "--prompt", PROMPT, *settings)
        report(f"{label}: score", scored, floors[label])
    cases = 2 if options.quick else _CASES
    benchmark = benchmark_of(folder / "cases", [clips[smallest]] * cases, json.dumps({"metrics": parameters}), PROMPT)
    report(f"{smallest}: evaluate, {cases} cases", timed("evaluate", benchmark), cases * floors[smallest])


def _in_one_process(clips: dict[str, Clip], parameters: dict) -> dict[str, float]:
    """Calls from Python on one core, once the networks are loaded. Gives each clip's floor."""

    def from_file(clip: Clip) -> Spent:
        return spent(clip.video, None, parameters, input_image=clip.image, prompt=PROMPT)

    floors = {}
    from_file(next(iter(clips.values())))
    for label, clip in clips.items():
        seconds = from_file(clip)
        floors[label] = seconds.floor
        show(f"{label}: score_video", f"{seconds}: {seconds.total / seconds.floor:.2f}x")
        video = open_video(clip.video)
        if video.count == _SHORT[0]:  # a minute of 1080p would be an array of 6 GB
            frames, start = np.array([pixels() for pixels in video.decode()]), time.process_time()
            score_frames(frames, None, parameters, fps=_FPS, device="cpu", input_image=frames[0], prompt=PROMPT)
            called = time.process_time() - start
            show(f"{label}: score_frames", f"{called:.2f} s: {called / seconds.forward:.2f}x")
    return floors

"""A rollout of 60 s with actions, against the decoding and the forward passes that it cannot do without."""

from pathlib import Path

import psutil

from benchmarks.inputs import Clip, chosen_clips, looped_clip, rendered_clip, style_settings
from benchmarks.measuring import Options, apart, peak_bytes, show, target
from benchmarks.stopwatch import Spent, spent

_SIZE, _FPS = (640, 352), 20
_CYCLE_SECONDS, _CYCLES = 20, 3
_ACTIONS = ["forward 6s", "camera_l 4s", "camera_r 4s", "back 6s"]


def run(folder: Path, options: Options) -> None:
    size, cycle = ((160, 88), _FPS // 2) if options.quick else (_SIZE, _CYCLE_SECONDS * _FPS)

    def render(number: int) -> Clip:
        return rendered_clip(folder, number, cycle // 2 + 1, *size)

    (source,) = chosen_clips("clips with actions", options, lambda clip: clip.has_actions, render, 1)
    clips = {count: looped_clip(source, folder / f"{count}.mp4", size, _FPS, cycle, count) for count in (1, _CYCLES)}
    (_, short_mb), (long, long_mb) = apart(_in_turn, clips, style_settings(folder, options.style_size))
    show(f"{_CYCLES * cycle / _FPS:g} s at {size[0]}x{size[1]}, on one core", str(long))
    target("time against decoding to RGB and forward passes", long.total / long.floor, at_most=2)
    show("peak memory: a third of the length; all of it", f"{short_mb:.0f} MB; {long_mb:.0f} MB")
    target("memory at three times the length", long_mb / short_mb, at_most=1.05)


def _in_turn(clips: dict[int, Clip], parameters: dict) -> list[tuple[Spent, float]]:
    """Each clip's time, and the process's peak memory after it. The first also imports and loads."""
    runs = []
    for cycles, clip in clips.items():
        seconds = spent(clip.video, None, parameters, input_image=clip.image, actions=", ".join(_ACTIONS * cycles))
        runs.append((seconds, peak_bytes(psutil.Process()) / 1e6))
    return runs

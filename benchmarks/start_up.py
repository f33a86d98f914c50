"""The commands that should answer at once, against importing torch."""

import json
import sys
from pathlib import Path

import numpy as np

from benchmarks.inputs import PROMPT, benchmark_of, rendered_clip, seeded_vgg19
from benchmarks.measuring import COMMAND, Options, show, target, timed_process

_ROUNDS = 3
_CASES = 10
_WITH_SUBJECT = f"A cup of coffee on a table. {PROMPT}"
_SCORE, _INSTANT = 2.5, 0.5
"""The targets, as multiples of the import."""


def run(folder: Path, options: Options) -> None:
    """The commands take turns, and each keeps its best time."""
    clip, vgg19 = rendered_clip(folder, 0, 25, 512, 320), seeded_vgg19(folder / "vgg19.safetensors")
    config = json.dumps({"metrics": {"style_consistency": {"weights": str(vgg19)}}})
    from_images = benchmark_of(folder / "images", [clip] * _CASES, config, PROMPT)
    from_text = benchmark_of(folder / "text", [clip._replace(image=None)] * _CASES, config, _WITH_SUBJECT)
    from_image = ["score", clip.video, "--input", clip.image, "--prompt", PROMPT]
    without_vgg19, with_vgg19 = ["--set", "style_consistency=false"], ["--set", f"style_consistency.weights={vgg19}"]
    commands = {
        "--help": (["--help"], _INSTANT),
        "--version": (["--version"], _INSTANT),
        "check, image to video": (["check", from_images], _INSTANT),
        "check, text to video": (["check", from_text], _INSTANT),
        "score, image to video": ([*from_image, *without_vgg19], _SCORE),
        "score, text to video": (["score", clip.video, "--prompt", _WITH_SUBJECT, *without_vgg19], _SCORE),
        "score, image to video, with VGG19 at 512 pixels": ([*from_image, *with_vgg19], _SCORE),
    }
    lines = [[sys.executable, "-c", "import torch"], *([*COMMAND, *arguments] for arguments, _ in commands.values())]
    rounds = [[timed_process(*line).seconds for line in lines] for _ in range(1 if options.quick else _ROUNDS)]
    importing, *best = np.min(rounds, axis=0)
    show("import torch", f"{importing:.2f} s")
    for (label, (_, bound)), seconds in zip(commands.items(), best, strict=True):
        target(f"{label}: {seconds:.2f} s", seconds / importing, at_most=bound)

"""Each command on a small and on a full-size benchmark, against a plain script that only reads what it must."""

import json
import sys
import time
from functools import cache
from pathlib import Path

from benchmarks.inputs import rendered_clip
from benchmarks.measuring import Options, show, timed, timed_process
from benchmarks.synthetic import CASES, MODELS, write_benchmark
from worldatlas.metrics.registry import DEFAULT_METRICS

# `pack` scores every video. With one cheap metric and no input images, its time is that of handling them.
_CHEAP_METRIC = "color_temperature_constraint"


def run(folder: Path, options: Options) -> None:
    _time_commands(folder / "small", models=3, cases=10, video_size=(256, 144))
    if not options.quick:
        _time_commands(folder / "large", MODELS, CASES, video_size=(32, 18))  # 77,556 files must fit on the disk


def _time_commands(folder: Path, models: int, cases: int, video_size: tuple[int, int]) -> None:
    folder.mkdir()
    clip = rendered_clip(folder, 0, 16, *video_size)
    root = write_benchmark(folder / "benchmark", models, with_videos=True, case_count=cases, clip=clip)
    outputs = root / "outputs"
    time.sleep(2)  # hashes of files written just now are not remembered

    @cache
    def floor(*steps: str) -> float:
        return timed_process(sys.executable, "-m", "benchmarks.floors", root, *steps).seconds

    def report(label: str, arguments: list[object], *steps: str) -> None:
        command, least = timed(*arguments), floor(*steps)
        figures = f"{command.seconds:.1f} s, {command.total_mb:.0f} MB; floor {least:.1f} s"
        show(f"{models} x {cases:,}: {label}", f"{figures}: {command.seconds / least:.1f}x")

    read_all = "list_files", "parse_evidence"
    report("init", ["init", folder / "drafted", "--outputs", outputs, "--suffix", "case"], "list_files")
    report("check", ["check", root], "list_files")
    report("build", ["build", root], *read_all)
    report("audit", ["audit", root / "site"], *read_all)
    report("evaluate, with nothing to do", ["evaluate", root], *read_all)
    report("figure", ["figure", root, "--out", folder / "figure.pdf"], f"decode:{models}")
    pairs = min(cases, 40)
    report("study", ["study", root, "--out", folder / "study", "--pairs", pairs], f"transcode:{2 * pairs}")
    videos = min(outputs.iterdir())
    packing = ["pack", _cheap_kit(folder / "kit", videos), videos, "--model", "new", "--out", folder / "new.bundle"]
    report("pack", packing, f"decode:{cases}")


def _cheap_kit(folder: Path, videos: Path) -> Path:
    others = {name: False for name in DEFAULT_METRICS if name != _CHEAP_METRIC}
    folder.mkdir()
    (folder / "benchmark.yml").write_text(json.dumps({"overall": [_CHEAP_METRIC], "metrics": others}))
    (folder / "cases.csv").write_text("\n".join(["sample_id", *(video.stem for video in videos.iterdir())]))
    return folder

"""Spending the media budget: first on the example pairs, then on whole cases, hardest first."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from worldatlas.metrics.runner.pool import in_processes
from worldatlas.metrics.runner.settings import Settings
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.examples.pairs import Pair
from worldatlas.site_builder.publish.previews import Preview, make_preview, preview_name
from worldatlas.site_builder.results.board import Board

MEDIA_FOLDER = "assets/media"


def publish_media(
    benchmark: Benchmark, boards: Mapping[str, Board], pairs: Sequence[Pair], site: Path, settings: Settings
) -> list[str]:
    """Gives the names of the files published. They are kept in previews/, so a build far from the videos has them."""
    folder, budget = benchmark.root / "previews", benchmark.config.media.budget_mb * 10**6
    sizes = {path.name: path.stat().st_size for path in folder.glob("[!.]*")}
    spent = 0

    def size(preview: Preview) -> int | None:
        return sum(sizes[name] for name in preview.files) if all(name in sizes for name in preview.files) else None

    def unmade() -> Iterator[Preview]:
        nonlocal spent
        for preview in _wanted(benchmark, boards, pairs):
            if spent >= budget:
                return
            if (known := size(preview)) is not None:
                spent += known
            elif preview.source:
                yield preview

    made = in_processes(make_preview, unmade(), settings.worker_count(), settings.timeout)
    for preview, error in tqdm(made, "Making previews", unit="file", delay=2, disable=None):
        if isinstance(error, OSError):
            raise error
        if error is None:
            sizes |= {name: (folder / name).stat().st_size for name in preview.files}
            spent += size(preview) or 0

    published: list[str] = []
    (site / MEDIA_FOLDER).mkdir(parents=True)
    for preview in _wanted(benchmark, boards, pairs) if sizes else ():
        if (known := size(preview)) is not None:
            if (budget := budget - known) < 0:
                break
            published += preview.files
    for name in published:
        shutil.copyfile(folder / name, site / MEDIA_FOLDER / name)
    return published


def _wanted(benchmark: Benchmark, boards: Mapping[str, Board], pairs: Sequence[Pair]) -> Iterator[Preview]:
    groups = [
        (pair.suite, boards[pair.suite].scores.positions[pair.sample_id], [pair.high, pair.low]) for pair in pairs
    ]
    by_difficulty = []
    for suite, board in boards.items():
        if board.video_overall:
            totals = np.nan_to_num([values for values, _ in board.video_overall.values()]).sum(axis=0)
            hardest = np.argsort(totals, kind="stable").tolist()
            by_difficulty += [(turn, suite, position) for turn, position in enumerate(hardest)]
    groups += [(suite, position, boards[suite].scores.suite.models) for _, suite, position in sorted(by_difficulty)]
    seen: set[tuple[str, bool]] = set()
    for suite, position, models in groups:
        scores, case = boards[suite].scores, benchmark.suites[suite][position]
        image = benchmark.root / case.input_image
        sources = [(scores.input_digests[position], False, image if image.is_file() else None)]
        for model in () if benchmark.config.media.withhold_videos else models:
            run = scores.runs[model]
            if run.files[position]:  # it decodes
                sources.append(
                    (run.hashes[position], True, benchmark.outputs.videos.get((suite, model), {}).get(case.sample_id))
                )
        for digest, is_video, source in sources:
            if digest and (digest, is_video) not in seen:
                seen.add((digest, is_video))
                yield Preview(preview_name(digest), is_video, source, benchmark.root / "previews")

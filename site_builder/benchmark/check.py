"""What is probably wrong with a benchmark, found without loading any model."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path

from worldatlas.metrics.case import FILE_FIELDS, Case
from worldatlas.metrics.errors import VideoError, nearest
from worldatlas.metrics.evidence.current import UNREADABLE
from worldatlas.metrics.media.images import open_image
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.benchmark.outputs import Outputs
from worldatlas.site_builder.results.slices import FIELDS


def some(names: Sequence[object], shown: int = 5) -> str:
    more = f" and {len(names) - shown} more" if len(names) > shown else ""
    return ", ".join(map(str, names[:shown])) + more


def findings(benchmark: Benchmark) -> list[str]:
    """Everything, for `check`."""
    return [
        *benchmark.problems,
        *cautions(benchmark),
        *missing_videos(benchmark.outputs, benchmark.suites),
        *_case_files(benchmark),
    ]


def cautions(benchmark: Benchmark) -> list[str]:
    """What every scoring run says too, as it would otherwise pass unnoticed."""
    return [
        *stray_videos(benchmark.outputs, benchmark.suites),
        *_lookalike_ids(benchmark),
        *_unknown_names(benchmark),
        *_copies(benchmark),
    ]


def stray_videos(outputs: Outputs, suites: Mapping[str, Sequence[Case]]) -> Iterator[str]:
    matched = {model for _, model in outputs.videos}
    stems = [case.stem for cases in suites.values() for case in cases]
    for model, strays in outputs.strays.items():
        if model not in matched and stems:
            example = (get_close_matches(strays[0].stem, stems[:5000], n=1, cutoff=0) if strays else stems)[0]
            found = f"{strays[0].parent.name}/{strays[0].name}" if strays else "no video"
            yield f"{model}: no file matches any case; expected a name like {example}.mp4, found {found}"
        elif strays:
            yield f"{model}: {len(strays)} stray video(s) match no case: {some([path.name for path in strays])}"


def missing_videos(outputs: Outputs, suites: Mapping[str, Sequence[Case]]) -> Iterator[str]:
    if suites and not outputs.strays:
        yield "outputs: no model's folder; put videos at outputs/<model>/<sample_id>.mp4"
    for (suite, model), videos in outputs.videos.items():
        if missing := [case.stem for case in suites[suite] if case.sample_id not in videos]:
            yield f"{model}: {len(missing)} of {len(suites[suite])} videos missing in suite {suite}: {some(missing)}"


def _lookalike_ids(benchmark: Benchmark) -> Iterator[str]:
    groups = {f"suite {suite}: ids": [case.stem for case in cases] for suite, cases in benchmark.suites.items()}
    groups["suites"] = sorted({*benchmark.suites, *(summary.suite for summary in benchmark.summaries)})
    groups["models"] = sorted({*benchmark.outputs.strays, *(summary.model for summary in benchmark.summaries)})
    for field in FIELDS:  # each spelling would be a slice of its own
        groups[f"{field}s"] = sorted({getattr(case, field) for cases in benchmark.suites.values() for case in cases})
    for what, names in groups.items():
        folded = defaultdict(list)
        for name in names:
            folded[name.casefold()].append(name)
        yield from (f"{what} differ only by case: {some(alike)}" for alike in folded.values() if len(alike) > 1)


def _unknown_names(benchmark: Benchmark) -> Iterator[str]:
    summaries, known = benchmark.summaries, benchmark.registry.classes
    for metric in sorted({summary.metric for summary in summaries} - known.keys()):
        if close := get_close_matches(metric, known, n=1, cutoff=0.88):
            yield f"historical: {metric!r} gets a column of its own; did you mean {close[0]!r}?"
    suites = {*benchmark.suites, *(summary.suite for summary in summaries)}
    models = {
        *benchmark.outputs.strays,
        *(model for _, model in benchmark.evidence.runs()),
        *(row.model for row in summaries),
    }
    for what, named, present in (
        ("suite", benchmark.config.suites, suites),
        ("model", benchmark.config.models, models),
    ):
        for name in sorted(named.keys() - present):
            yield f"benchmark.yml: there is no {what} {name!r}; {nearest(name, present)}"


def _copies(benchmark: Benchmark) -> Iterator[str]:
    by_hash: dict[str, list[Path]] = defaultdict(list)
    for (suite, model), videos in benchmark.evidence.videos.items():
        for sample_id, digest in benchmark.evidence.video_hashes(suite, model).items():
            by_hash[digest].append(videos[sample_id])
    benchmark.evidence.hashes.save()
    yield from (f"{path}: cannot be read" for path in by_hash.pop(UNREADABLE, []))
    for paths in by_hash.values():
        if len(paths) > 1:
            yield f"the same video is copied to {some([path.relative_to(benchmark.root) for path in paths])}"


def _case_files(benchmark: Benchmark) -> Iterator[str]:
    for case in (case for cases in benchmark.suites.values() for case in cases):
        for field in FILE_FIELDS:
            path = benchmark.root / getattr(case, field)
            if not getattr(case, field):
                continue
            try:
                if not path.exists():
                    yield f"{path}: the {field} of case {case.sample_id} is missing"
                elif field == "input_image":
                    with open_image(path) as image:
                        image.draft("RGB", (64, 64))  # a JPEG then decodes at an eighth of its size
                        image.load()
            except (VideoError, OSError) as error:
                yield f"{path}: {error}"

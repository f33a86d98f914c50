"""What `init` understood, in a few lines that a user can check against their files."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from worldatlas.metrics.surface.model import FILE_FIELDS, Case
from worldatlas.site_builder.benchmark.drafting.draft import Draft
from worldatlas.site_builder.benchmark.wording import shortened, some


def summary(draft: Draft, root: Path) -> Iterator[str]:
    columns = ("prompt", *FILE_FIELDS)
    counts = {column: sum(bool(case.column(column)) for case in draft.cases) for column in columns}
    having = ", ".join(f"{count} with {column}" for column, count in counts.items() if count)
    yield f"{len(draft.cases)} case(s){': ' if having else ''}{having}"
    yield f"  for example {_described(draft.cases[0], columns)}"
    yield f"{len(draft.outputs.strays)} model(s)"
    for model in sorted(draft.outputs.strays):
        yield from _of_model(model, draft, root.resolve())
    if draft.outputs.by_position:
        yield "{index} is a case's place in its table. Before you sort it, number its rows in a column named index."
    if draft.left_out:
        yield f"Left out {len(draft.left_out)} file(s): {some(draft.left_out, 3)}"


def _described(case: Case, columns: Sequence[str]) -> str:
    filled = filter(case.column, columns)
    values = [shortened(case.prompt) if column == "prompt" else case.column(column) for column in filled]
    return f"{case.sample_id} ({', '.join(values)})" if values else case.sample_id


def _of_model(model: str, draft: Draft, root: Path) -> Iterator[str]:
    of_suites = {suite: videos for (suite, name), videos in draft.outputs.videos.items() if name == model}
    paths = {(suite, video): path for suite, videos in of_suites.items() for video, path in videos.items()}
    per_case = Counter((suite, video.sample_id) for suite, video in paths)
    seeds = sorted({video.seed for _, video in paths if video.seed is not None})
    line = f"  {model}: {len(paths)} video(s) for {len(per_case)} of {len(draft.cases)} case(s)"
    yield f"{line}, with seed(s) {some(seeds)}" if seeds else line
    yield from (f"    at {pattern}" for pattern in draft.patterns.get(model, ()))
    if paths:
        (suite, video), path = next(iter(paths.items()))
        case = next(case for case in draft.cases if (case.suite, case.sample_id) == (suite, video.sample_id))
        shown = path.relative_to(root) if path.is_relative_to(root) else path
        seed = "" if video.seed is None else f", seed {video.seed}"
        yield f"    for example {shown} is {_described(case, ['prompt'])}{seed}"
    if missing := [case.sample_id for case in draft.cases if not per_case[case.suite, case.sample_id]]:
        yield f"    no video for {some(missing, 3)}"

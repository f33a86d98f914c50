"""From a user's folders to cases and patterns that a build accepts. Nothing is written here."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.surface.model import FILE_FIELDS, Case, check_name
from worldatlas.site_builder.benchmark.cases import case_file, collect, read_cases
from worldatlas.site_builder.benchmark.config import Config, read_config
from worldatlas.site_builder.benchmark.drafting.bare_names import rows_from_names
from worldatlas.site_builder.benchmark.drafting.case_rows import as_csv, draft_rows, finished, read_back
from worldatlas.site_builder.benchmark.drafting.choosing import patterns_for
from worldatlas.site_builder.benchmark.drafting.models import Model, models_in
from worldatlas.site_builder.benchmark.drafting.prompt_files import Cells
from worldatlas.site_builder.benchmark.drafting.request import Request
from worldatlas.site_builder.benchmark.listing import FRAMES, Listed, list_videos
from worldatlas.site_builder.benchmark.locating import locate_videos
from worldatlas.site_builder.benchmark.lookup import Lookup
from worldatlas.site_builder.benchmark.manifest import read_manifest
from worldatlas.site_builder.benchmark.outputs import Outputs
from worldatlas.site_builder.benchmark.patterns import Pattern, escaped, parse_pattern
from worldatlas.site_builder.benchmark.wording import some
from worldatlas.site_builder.resources import MANIFEST

_PROMPT_FILES = ("prompts.txt", "prompts.json", "prompts.jsonl", "prompts.csv", "prompts.tsv", "prompts.xlsx")
_WRITTEN_BY_US = ("site", "previews", "evidence")


@dataclass
class Draft:
    cases: Sequence[Case] = ()
    table: str = ""
    """A new cases.csv. Blank where the cases are listed already."""
    patterns: dict[str, list[str]] = field(default_factory=dict)
    """By model, for those that need any and have none yet."""
    outputs: Outputs = field(default_factory=Outputs)
    """What a build will find."""
    left_out: list[Path] = field(default_factory=list)


def draft(request: Request) -> Draft:
    root = request.root.resolve()
    config = read_config(root)[0] if root.is_dir() else Config()
    cases, table = _listed_cases(request, config), ""
    if cases is None:
        request = _with_usual_places(request)
        table, cases = _drafted_cases(draft_rows(request))
    patterns, models = _named_models(request)
    folders = _folders(request, cases)
    if not cases:
        listings = [model.videos for model in (*models, *_models_of(folders, None, request))]
        table, cases = _drafted_cases(finished(rows_from_names(listings, request), request))
    if not cases and patterns:
        raise InputError("--videos: a pattern needs cases to match; give --prompts or --inputs too")
    if not cases:
        return Draft()

    # A folder that a pattern or --videos has a claim on is not read a second time.
    lookup, known = Lookup(cases), config.video_patterns | patterns
    claimed = _files(locate_videos(root, known, cases), known) | {_place(video.path) for video in _videos(models)}
    for model in _models_of(folders, lookup, request):
        if model.name not in known and not any(_place(video.path) in claimed for video in model.videos):
            models.append(model)
    patterns |= _drafted_patterns(_with_distinct_names(models), lookup, request)

    outputs = locate_videos(root, config.video_patterns | patterns, cases)
    if outputs.problems or (models and not outputs.videos):
        raise InputError(*(outputs.problems or ["no video fits any case"]))
    used = _files(outputs, outputs.strays)
    listed = [*_videos(models), *(video for videos in folders.values() for video in videos)]
    left_out = dict.fromkeys(video.path for video in listed if _place(video.path) not in used)
    return Draft(cases, table, patterns, outputs, list(left_out))


def _drafted_cases(rows: list[Cells]) -> tuple[str, list[Case]]:
    table = as_csv(rows) if rows else ""
    return table, read_back(table) if table else []


def _listed_cases(request: Request, config: Config) -> list[Case] | None:
    """None where the folder has no list of cases."""
    root, problems = request.root, list[str]()
    if root.is_dir() and (listed := case_file(root)):
        cases = read_cases(listed, problems)
    elif (listed := root / config.docs / MANIFEST).exists():
        cases = collect(read_manifest(listed, root, root / config.docs).case_records, problems, repeats=True)
    else:
        return None
    if problems:
        raise InputError(*problems)
    sources = list(filter(None, (request.prompts, request.inputs, request.references, request.poses)))
    advice = "it is never overwritten, so move it away to have the cases drafted anew"
    if not cases and (sources or request.outputs or request.videos or _has_files_to_draft(request)):
        raise InputError(f"{listed}: lists no cases; {advice}")
    if sources:
        request.notes.append(f"Did not read {some(sources)}, as {listed} lists the cases; {advice}.")
    return cases


def _has_files_to_draft(request: Request) -> bool:
    usual = _with_usual_places(request)
    return bool(usual.prompts or any(request.root.glob("outputs/[!.]*")) or any(request.root.glob("inputs/[!.]*")))


def _with_usual_places(request: Request) -> Request:
    def usual(name: str) -> Path | None:
        return request.root / name if (request.root / name).exists() else None

    lists = [] if request.prompts else list(filter(None, map(usual, _PROMPT_FILES)))
    if len(lists) > 1:
        raise InputError(f"{lists[0]} and {lists[1]}: say which lists the prompts, with --prompts")
    return replace(
        request,
        prompts=request.prompts or next(iter(lists), None),
        inputs=request.inputs or usual("inputs"),
        references=request.references or usual("references"),
        poses=request.poses or usual("poses"),
    )


def _named_models(request: Request) -> tuple[dict[str, list[str]], list[Model]]:
    """Those of --videos: with their patterns, or with a folder whose pattern is yet to be found."""
    patterns: dict[str, list[str]] = {}
    models = []
    for text in request.videos:
        name, _, place = text.partition("=")
        try:
            if not place:
                raise ValueError("should read MODEL=PATTERN or MODEL=FOLDER")
            name = check_name(name)
            pattern = Pattern(place, Path(place)) if Path(place).is_dir() else parse_pattern(place, Path())
        except ValueError as error:
            raise InputError(f"--videos {text}: {error}") from None
        if not pattern.folder.is_dir():
            raise InputError(f"--videos {text}: there is no folder {pattern.folder}")
        if pattern.parts:
            patterns.setdefault(name, []).append(_from_root(pattern.folder, pattern.text_below_folder, request))
        else:
            models.append(Model(name, pattern.folder, _videos_under(pattern.folder, request, required=True)))
    return patterns, models


def _folders(request: Request, cases: Sequence[Case]) -> dict[Path, list[Listed]]:
    """The videos in each folder of outputs, less those that the cases name as their own files."""
    ours = request.root / "outputs"
    given = [folder for folder in request.outputs if folder.resolve() != ours.resolve()]
    folders = {ours: _videos_under(ours, request)} if ours.is_dir() else {}
    folders |= {folder: _videos_under(folder, request, required=True) for folder in given}
    named = {case.column(column) for case in cases for column in FILE_FIELDS} - {""}
    of_cases = {_place(request.root / name) for name in named}
    for folder, videos in folders.items():
        # A folder with nothing else was named on purpose: the true videos are to be ranked too.
        folders[folder] = [video for video in videos if _place(video.path) not in of_cases] or videos
    return folders


def _videos_under(folder: Path, request: Request, required: bool = False) -> list[Listed]:
    skipped = {path.resolve() for path in (request.inputs, request.references, request.poses) if path}
    skipped |= {(request.root / name).resolve() for name in _WRITTEN_BY_US}
    unreadable: list[str] = []
    videos = list(list_videos(folder, unreadable, lambda names: folder.joinpath(*names).resolve() not in skipped))
    # Numbered images among several videos are their thumbnails.
    videos_in = Counter(video.path.parent for video in videos if video.suffix != FRAMES)
    videos = [video for video in videos if videos_in[video.path] < 2]
    if required and not videos:
        raise InputError(*(unreadable or [f"{folder}: holds no videos"]))
    request.notes += [f"Left out {cause}" for cause in unreadable]
    return videos


def _models_of(folders: dict[Path, list[Listed]], lookup: Lookup | None, request: Request) -> Iterator[Model]:
    for folder, videos in folders.items():
        yield from models_in(folder, videos, lookup, is_ours=folder == request.root / "outputs")


def _with_distinct_names(models: list[Model]) -> list[Model]:
    """a/final and b/final become a_final and b_final."""
    models = list({model.folder.resolve(): model for model in models}.values())
    uses = Counter(model.name for model in models)
    for name in (name for name, count in uses.items() if count > 1):
        namesakes = [model for model in models if model.name == name]
        shared = os.path.commonpath([model.folder.resolve() for model in namesakes])
        paths = [model.folder.resolve().relative_to(shared).parts for model in namesakes]
        in_all = set.intersection(*map(set, paths))
        for model, parts in zip(namesakes, paths, strict=True):
            model.name = "_".join([*(part for part in parts if part not in (*in_all, name)), name])
    return models


def _drafted_patterns(models: Sequence[Model], lookup: Lookup, request: Request) -> dict[str, list[str]]:
    """Every model's question is put, so that one more run can answer them all."""
    patterns: dict[str, list[str]] = {}
    problems = []
    for model in models:
        try:
            found = patterns_for(model, lookup, request)
        except InputError as error:
            problems += error.problems
            continue
        for name, below in found:
            if (pattern := _from_root(model.folder, below, request)) != escaped(f"outputs/{name}"):
                patterns.setdefault(name, []).append(pattern)
    if problems:
        raise InputError(*problems)
    return patterns


def _from_root(folder: Path, rest: str, request: Request) -> str:
    start = escaped(request.path_from_root(folder))
    start = f"./{start}" if start.startswith("~") else start
    return f"{start}/{rest}" if rest else start


def _videos(models: Sequence[Model]) -> list[Listed]:
    return [video for model in models for video in model.videos]


def _place(path: Path) -> Path:
    """However it was reached. Two links to one file stay two."""
    return path.parent.resolve() / path.name


def _files(outputs: Outputs, models: Collection[str]) -> set[Path]:
    of_models = (videos for (_, model), videos in outputs.videos.items() if model in models)
    return {_place(path) for videos in of_models for path in videos.values()}

"""From a user's folders to cases and patterns that a build accepts. Nothing is written here."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from worldatlas.metrics.errors import InputError, collecting, raising_together, some
from worldatlas.metrics.surface.model import FILE_FIELDS, Case, check_name
from worldatlas.site_builder.benchmark.cases import case_table, manifest_cases, read_cases
from worldatlas.site_builder.benchmark.config import Config, config_file, read_config
from worldatlas.site_builder.benchmark.drafting.case_files import CASE_FOLDERS
from worldatlas.site_builder.benchmark.drafting.case_rows import as_table, rows_from_names, rows_from_sources
from worldatlas.site_builder.benchmark.drafting.models import Model, models_in, patterns_for
from worldatlas.site_builder.benchmark.drafting.pairing import describe
from worldatlas.site_builder.benchmark.drafting.request import Request
from worldatlas.site_builder.benchmark.folder import REMOVED_FILE, removed_models
from worldatlas.site_builder.benchmark.listing import FRAMES, ListedFile, composed, list_videos
from worldatlas.site_builder.benchmark.manifest import Manifest
from worldatlas.site_builder.benchmark.matching import Matcher
from worldatlas.site_builder.benchmark.outputs import Outputs, locate_videos
from worldatlas.site_builder.benchmark.patterns import escaped, parse_place
from worldatlas.site_builder.resources import MANIFEST

_PROMPT_FILES = ("prompts.txt", "prompts.json", "prompts.jsonl", "prompts.csv", "prompts.tsv", "prompts.xlsx")
_WRITTEN_BY_US = ("site", "previews", "evidence")
_real_path = lru_cache(os.path.realpath)


@dataclass
class Draft:
    cases: Sequence[Case] = ()
    table: str = "sample_id,input_image,prompt\n"
    """A new cases.csv. Blank where the cases are listed already."""
    patterns: dict[str, list[str]] = field(default_factory=dict)
    """By model, for those that need any and have none yet."""
    outputs: Outputs = field(default_factory=Outputs)
    """What a build will find."""


def draft(request: Request) -> Draft:
    root, home = request.root.resolve(), request.root / "outputs"
    config = read_config(config_file(root))
    table, cases = "", _listed_cases(request, config)
    if cases is None:
        request.sources = _usual_sources(request) | request.sources
        table, cases = as_table(rows_from_sources(request), request)
    elif not cases:  # the list is there, and has yet to be filled in
        return Draft(table="")
    patterns, models = _named_models(request)
    folders = {home: _videos_under(home, cases, request, required=False)} if home.is_dir() else {}
    others = [folder for folder in request.outputs if folder.resolve() != home.resolve()]
    folders |= {folder: _videos_under(folder, cases, request) for folder in others}

    def models_in_folders(matcher: Matcher) -> list[Model]:
        return [model for folder in folders for model in models_in(folder, folders[folder], matcher, folder == home)]

    if not cases:
        rows = rows_from_names([model.videos for model in (*models, *models_in_folders(Matcher(())))], request)
        table, cases = as_table(rows, request)
    if not cases and patterns:
        raise InputError("--videos: a pattern needs cases to match; give --prompts or --inputs too")
    if not cases:
        return Draft()

    # A folder that a pattern or --videos has a claim on is not read a second time.
    matcher, known = Matcher(cases), config.video_patterns | patterns
    claimed = _matched_files(locate_videos(root, known, cases), known) if known else set()
    claimed |= {_file_key(video.path) for model in models for video in model.videos}
    for model in models_in_folders(matcher):
        is_claimed = claimed and any(_file_key(video.path) in claimed for video in model.videos)
        if not (model.name in known or is_claimed):
            models.append(model)
    models, removed = _with_distinct_names(models), removed_models(root)
    if hidden := sorted(removed & {*known, *(model.name for model in models)}):
        request.notes.append(f"{REMOVED_FILE} lists {some(hidden)}; delete a model's line to bring it back.")
    models = [model for model in models if model.name not in removed]
    patterns |= _drafted_patterns(models, matcher, request)

    outputs = locate_videos(root, config.video_patterns | patterns, cases, removed)
    if outputs.problems or (models and not outputs.videos):
        raise InputError(*(outputs.problems or ["no video fits any case"]))
    used, listings = _matched_files(outputs, outputs.strays), [*folders.values(), *(model.videos for model in models)]
    if left_out := sorted({video.path for videos in listings for video in videos if _file_key(video.path) not in used}):
        request.notes.append(f"Left out {len(left_out)} file(s): {some(left_out, 3)}")
    return Draft(cases, table, patterns, outputs)


def _listed_cases(request: Request, config: Config) -> list[Case] | None:
    """None where the folder has no list of cases."""
    root, docs = request.root, request.root / config.docs
    with raising_together() as problems:
        if root.is_dir() and (listed := case_table(root)):
            cases = read_cases(listed, problems)
        elif (listed := docs / MANIFEST).exists():
            cases = manifest_cases(Manifest(listed, root, docs).case_records, problems)
        else:
            return None
    advice = "it is never overwritten, so move it away to have the cases drafted anew"
    has_files = any(any(root.glob(files)) for files in ("prompts.*", "outputs/[!.]*", "inputs/[!.]*"))
    if not cases and (request.sources or request.outputs or request.videos or has_files):
        raise InputError(f"{listed}: lists no cases; {advice}")
    if request.sources:
        unread = some(list(request.sources.values()))
        request.notes.append(f"Did not read {unread}, as {listed} lists the cases; {advice}.")
    return cases


def _usual_sources(request: Request) -> dict[str, Path]:
    lists = [path for name in _PROMPT_FILES if (path := request.root / name).exists()]
    if len(lists) > 1 and "prompts" not in request.sources:
        raise InputError(f"{lists[0]} and {lists[1]}: say which lists the prompts, with --prompts")
    folders = {name: path for name in CASE_FOLDERS if (path := request.root / name).exists()}
    return folders | {"prompts": lists[0]} if lists else folders


def _named_models(request: Request) -> tuple[dict[str, list[str]], list[Model]]:
    """What --videos gives: patterns by model, and the models with a folder whose pattern is yet to be found."""
    patterns, models = defaultdict(list), []
    for text in request.videos:
        name, _, place = text.partition("=")
        try:
            if not place:
                raise ValueError("should read MODEL=PATTERN or MODEL=FOLDER")
            name, pattern = check_name(name), parse_place(place)
        except (ValueError, InputError) as error:
            raise InputError(f"--videos {text}: {error}") from None
        if pattern.parts:
            patterns[name].append(_from_root(pattern.folder, pattern.rest, request))
        else:
            models.append(Model(name, pattern.folder, _videos_under(pattern.folder, (), request)))
    return dict(patterns), models


def _videos_under(folder: Path, cases: Sequence[Case], request: Request, required: bool = True) -> list[ListedFile]:
    """The cases' own files are left out, unless they are all that it holds: then the references are to be ranked."""
    skipped = {path.resolve() for path in (*request.sources.values(), *map(request.root.joinpath, _WRITTEN_BY_US))}
    unreadable: list[str] = []
    videos = list(list_videos(folder, unreadable, lambda names: folder.joinpath(*names).resolve() not in skipped))
    # Numbered images among several videos are their thumbnails.
    videos_in = Counter(video.name.rpartition("/")[0] for video in videos if video.suffix != FRAMES)
    videos = [video for video in videos if video.suffix != FRAMES or videos_in[video.name] < 2]
    if required and not videos:
        raise InputError(*(unreadable or [f"{folder}: holds no videos"]))
    request.notes += [f"Left out {cause}" for cause in unreadable]
    of_cases = {_file_key(request.root / name) for case in cases for name in case.file_names}
    return [video for video in videos if _file_key(video.path) not in of_cases] or videos


def _with_distinct_names(models: list[Model]) -> list[Model]:
    """a/final and b/final become a_final and b_final. Accents are spelt as in ratings and removed.txt."""
    by_folder, renamed = {model.folder.resolve(): model for model in models}, []
    for folder, model in by_folder.items():
        namesakes = [other for other in by_folder if by_folder[other].name == model.name]
        own = [part for part in folder.parts if not all(part in other.parts for other in namesakes)]
        name = "_".join([*(part for part in own if part != model.name), model.name])
        renamed.append(model._replace(name=composed(name)))
    return renamed


def _drafted_patterns(models: Sequence[Model], matcher: Matcher, request: Request) -> dict[str, list[str]]:
    """Every model's question is put, so that one more run can answer them all."""
    patterns = defaultdict(list)
    with raising_together() as problems:
        for model in models:
            with collecting(problems):
                for name, below in patterns_for(model, matcher, request).items():
                    if composed(pattern := _from_root(model.folder, below, request)) != escaped(f"outputs/{name}"):
                        patterns[name].append(pattern)
    return dict(patterns)


def _from_root(folder: Path, rest: str, request: Request) -> str:
    start = escaped(request.path_from_root(folder))
    start = f"./{start}" if start.startswith("~") else start
    return f"{start}/{rest}" if rest else start


def _file_key(path: Path) -> str:
    """A key that is the same by whichever path the file's folder was reached. Two links to one file stay two."""
    folder, name = os.path.split(os.path.join(os.getcwd(), path))  # noqa: PTH109, PTH118 (pathlib is ten times slower)
    return f"{_real_path(folder)}/{name}"


def _matched_files(outputs: Outputs, models: Collection[str]) -> set[str]:
    return {_file_key(path) for model in models for path in outputs.paths(model)}


def summary(draft: Draft, root: Path) -> Iterator[str]:
    counts = {column: sum(bool(case.column(column)) for case in draft.cases) for column in ("prompt", *FILE_FIELDS)}
    having = ", ".join(f"{count} with {column}" for column, count in counts.items() if count)
    yield f"{len(draft.cases)} case(s){': ' if having else ''}{having}"
    yield f"  for example {', '.join([describe(draft.cases[0]), *draft.cases[0].file_names])}"
    yield f"{len(draft.outputs.strays)} model(s)"
    for model in sorted(draft.outputs.strays):
        yield from _of_model(model, draft, root.resolve())
    if draft.outputs.by_position:
        yield "{index} is a case's place in its table. Before you sort it, number its rows in a column named index."


def _of_model(model: str, draft: Draft, root: Path) -> Iterator[str]:
    cases = {(case.suite, case.sample_id): case for case in draft.cases}
    suites = {suite: videos for (suite, name), videos in draft.outputs.videos.items() if name == model}
    videos = [(path, (suite, video.sample_id), video.seed) for suite in suites for video, path in suites[suite].items()]
    answered, seeds = {key for _, key, _ in videos}, sorted({seed for _, _, seed in videos if seed is not None})
    line = f"  {model}: {len(videos)} video(s) for {len(answered)} of {len(cases)} case(s)"
    yield f"{line}, with seed(s) {some(seeds)}" if seeds else line
    yield from (f"    at {pattern}" for pattern in draft.patterns.get(model, ()))
    first_and_last = [videos[0], videos[-1]] if len(videos) > 1 else videos
    for path, key, seed in first_and_last:
        shown = path.relative_to(root) if path.is_relative_to(root) else path
        yield f"    {shown} is {describe(cases[key], seed)}"
    if missing := [case.sample_id for key, case in cases.items() if key not in answered]:
        yield f"    no video for {some(missing, 3)}"

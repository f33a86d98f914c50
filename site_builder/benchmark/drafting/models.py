"""Which folders hold which model's videos, and the pattern of each."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.surface.media import ARRAY_SUFFIXES, VIDEO_SUFFIXES
from worldatlas.site_builder.benchmark.drafting.pairing import Pairing, find_pairings, is_dimension
from worldatlas.site_builder.benchmark.drafting.request import Request
from worldatlas.site_builder.benchmark.listing import FRAMES, ListedFile
from worldatlas.site_builder.benchmark.matching import INDEX, CaseLookup, Matcher
from worldatlas.site_builder.benchmark.outputs import Outputs
from worldatlas.site_builder.benchmark.patterns import Pattern, escaped

_GENERIC_NAME = re.compile(r"(sample|video|output|result|generation|prediction|pred|frame|clip)s?|generated|out|eval")
_PART_OF_A_RUN = re.compile(r"(seed|rank|gpu|shard|batch|sample|prompt|case|scene|video|clip)?[-_= ]?\d[-_\d]*")
# What is scored where a model has several kinds of file: videos, then animations, frames and arrays.
_KIND_RANKS = {".gif": 1, ".webp": 1, ".png": 1, FRAMES: 2} | dict.fromkeys(ARRAY_SUFFIXES, 3)


class Model(NamedTuple):
    name: str
    folder: Path
    videos: Sequence[ListedFile]
    is_guessed: bool = False
    """Nobody named its folder: it lies in a folder of models, and may hold something else."""


def models_in(folder: Path, videos: Sequence[ListedFile], matcher: Matcher, is_outputs: bool) -> list[Model]:
    """One model, or one for each subfolder. The subfolders of outputs/ are models by convention."""
    within: dict[str, list[ListedFile]] = defaultdict(list)
    for video in (video for video in videos if "/" in video.name):
        subfolder, rest = video.path.parts[len(folder.parts)], video.name.partition("/")[2]
        within[subfolder].append(ListedFile(rest, video.suffix, video.path))
    # runs/ckpt_50k/samples is ckpt_50k's.
    above = reversed((folder.resolve() if ".." in folder.parts else folder.absolute()).parts[1:])
    name = next((name.lstrip(".") for name in above if not _GENERIC_NAME.fullmatch(name.lower())), "model")
    whole = [Model(name, folder, videos)] if videos else []
    models = [Model(subfolder, folder / subfolder, inside, len(within) > 1) for subfolder, inside in within.items()]
    of_cases = [model for model in models if _names_cases(model.name, matcher.lookup)]
    if sum(map(len, within.values())) * 2 <= len(videos) or len(of_cases) * 2 > len(models):
        return whole
    if is_outputs:
        return models
    if any(_GENERIC_NAME.fullmatch(model.name.lower()) for model in models):
        return models_in(models[0].folder, models[0].videos, matcher, is_outputs) if len(models) == 1 else whole
    are_parts = all(_PART_OF_A_RUN.fullmatch(model.name.lower()) for model in models)
    return whole if are_parts or (len(models) > 1 and _are_categories(models, matcher)) else models


def _names_cases(name: str, lookup: CaseLookup) -> bool:
    return is_dimension(name, lookup) or any(lookup.named(column, name) for column in ("sample_id", "prompt", "suite"))


def _are_categories(subfolders: Sequence[Model], matcher: Matcher) -> bool:
    """Whether the subfolders divide the cases among them. Models would answer the same cases."""
    if not matcher.lookup.cases:
        return all(len(subfolder.videos) == 1 for subfolder in subfolders)
    answered: list[set[int]] = []
    for subfolder in subfolders:
        for pairing in find_pairings(subfolder.videos, matcher, False)[:1]:
            if any(pairing.rows & rows for rows in answered):
                return False
            answered.append(pairing.rows)
    return len(answered) != 1


def patterns_for(model: Model, matcher: Matcher, request: Request) -> dict[str, str]:
    """Patterns by model, as a folder may hold several. They start from the folder; blank is the default layout."""
    if _has_default_layout(model, matcher):
        return {model.name: ""}
    videos, suffix = _main_kind(model.videos)
    found = find_pairings(videos, matcher, request.lines_are_ids)
    if found and found[0].is_certain:
        return {model.name: found[0].pattern + suffix}

    def option(patterns: dict[str, str]) -> str:
        folder = escaped(model.folder.as_posix())
        return " ".join(f"--videos {shlex.quote(f'{name}={folder}/{pattern}')}" for name, pattern in patterns.items())

    advice = f"rename the files after their cases, or give a pattern with {option({model.name: 'PATTERN'})}"
    if not found:
        message = f"{model.name}: cannot tell which case a file such as {videos[0].path} is for; {advice}"
        if not model.is_guessed or len(videos) * 2 > len(matcher.lookup.cases):
            raise InputError(message)
        request.notes.append(f"Left out {message}")
        return {}
    choices, answers = {}, {}
    for pairing in found:
        patterns = {model.name: pairing.pattern + suffix}
        answer = _count_from_option(pairing, found, request) or option(patterns)
        files = f"{len(pairing.slots)} of {len(videos)} files"
        counts = f"{files}, {len(pairing.rows)} of {len(matcher.lookup.cases)} cases"
        choices[answer] = f"{patterns[model.name]}: {pairing.first_and_last(matcher.lookup)} ({counts})"
        answers[answer] = patterns
    if patterns := {name: pairing.pattern + suffix for name, pairing in _as_models(found).items()}:
        choices[option(patterns)] = f"each kind of file is a model of its own: {', '.join(patterns)}"
        answers[option(patterns)] = patterns
    text = f"{model.name}: the names leave open which case each video is for. Which is right?"
    return answers[request.ask(text, choices, f"If none is, {advice}")]


def _has_default_layout(model: Model, matcher: Matcher) -> bool:
    outputs = Outputs()
    outputs.add_pattern(model.name, Pattern("", model.folder), matcher)
    # Videos that lie deeper than the default layout looks are no strays to it.
    unread = {video.path for video in model.videos if video.suffix in VIDEO_SUFFIXES} - set(outputs.paths(model.name))
    return bool(outputs.videos) and not (unread or outputs.problems or outputs.strays[model.name])


def _main_kind(files: Sequence[ListedFile]) -> tuple[list[ListedFile], str]:
    """The videos without their previews, frames and latents, and the suffix for their pattern."""
    counts = Counter(_KIND_RANKS.get(file.suffix, 0) for file in files)
    kind = min(kind for kind, count in counts.items() if count * 2 >= max(counts.values()))
    videos = [file for file in files if _KIND_RANKS.get(file.suffix, 0) == kind]
    suffixes = Counter(video.suffix for video in videos)
    if len(suffixes) > 1 and len({video.name for video in videos}) == len(videos):
        return videos, ".*"
    suffix = max(suffixes, key=lambda suffix: (suffixes[suffix], suffix == ".mp4"))
    return [video for video in videos if video.suffix == suffix], suffix


def _count_from_option(pairing: Pairing, found: Sequence[Pairing], request: Request) -> str | None:
    """--count-from answers for every model at once, so it is offered only where the count is all that is open."""
    option = f"--count-from {int(pairing.field != INDEX)}"
    fitting = [other for other in found if not other.has_leftovers]
    is_only_doubt = all(other.by_position and other.template == pairing.template for other in fitting)
    is_contradicted = any(answer.startswith("--count-from") and answer != option for answer in request.answers)
    is_offered = is_only_doubt and not (pairing.has_leftovers or pairing.has_doubtful_seed or is_contradicted)
    return option if is_offered else None


def _as_models(found: Sequence[Pairing]) -> dict[str, Pairing]:
    """Pairings that share no file may each be a model, named by the words that only its pattern has."""
    fitting = [pairing for pairing in found if not pairing.has_leftovers]
    words = [re.findall(r"[^\W_]+", pairing.template) for pairing in fitting]
    names = ["_".join(word for word in own if not all(word in other for other in words)) for own in words]
    files = [file for pairing in fitting for file in pairing.slots]
    are_apart = len(set(files)) == len(files) and len(set(names) - {""}) == len(names) > 1
    return dict(zip(names, fitting, strict=True)) if are_apart else {}

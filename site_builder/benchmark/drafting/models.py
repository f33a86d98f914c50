"""Which folders hold which model's videos, and the pattern for each."""

import re
import shlex
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from worldatlas.metrics.errors import InputError
from worldatlas.site_builder.benchmark.drafting.readings import Reading, Readings, read_names
from worldatlas.site_builder.benchmark.drafting.request import Choice, Question, Request
from worldatlas.site_builder.benchmark.listing import Listed
from worldatlas.site_builder.benchmark.lookup import Lookup
from worldatlas.site_builder.benchmark.outputs import Outputs, add_folder
from worldatlas.site_builder.benchmark.patterns import escaped
from worldatlas.site_builder.benchmark.wording import shortened

_NO_MODELS_NAME = re.compile(r"(sample|video|output|result|generation|prediction|pred|frame|clip)s?|generated|out|eval")
_PART_OF_A_RUN = re.compile(r"(seed|rank|gpu|shard|sample|batch)?[-_= ]?\d[-_\d]*")


@dataclass
class Model:
    name: str
    folder: Path
    videos: Sequence[Listed]
    is_a_guess: bool = False
    """Nobody named its folder: it lies in a folder of models, and may hold something else."""
    _readings: Readings | None = field(default=None, init=False)

    def readings(self, lookup: Lookup) -> Readings:
        self._readings = self._readings or read_names(self.videos, lookup)
        return self._readings


def models_in(folder: Path, videos: Sequence[Listed], lookup: Lookup | None, is_ours: bool = False) -> list[Model]:
    """One model, or one for each subfolder. `is_ours` is for outputs/, whose subfolders are models by convention."""
    within: dict[Path, list[Listed]] = defaultdict(list)
    for video in videos:
        _, slash, rest = video.name.partition("/")
        if slash:
            within[folder / video.path.parts[len(folder.parts)]].append(video._replace(name=rest))
    whole = [Model(_name_for(folder), folder, videos)] if videos else []
    names = [subfolder.name for subfolder in within]
    if sum(map(len, within.values())) * 2 <= len(videos) or (lookup and _name_cases(names, lookup)):
        return whole
    models = [
        Model(subfolder.name, subfolder, inside, is_a_guess=len(within) > 1) for subfolder, inside in within.items()
    ]
    if is_ours:
        return models
    if any(_NO_MODELS_NAME.fullmatch(name.lower()) for name in names):
        return models_in(models[0].folder, models[0].videos, lookup) if len(models) == 1 else whole
    are_parts = all(_PART_OF_A_RUN.fullmatch(name.lower()) for name in names)
    return whole if are_parts or (len(models) > 1 and _share_the_cases_out(models, lookup)) else models


def _name_for(folder: Path) -> str:
    """runs/ckpt_50k/samples is ckpt_50k's."""
    names = reversed((folder.resolve() if ".." in folder.parts else folder.absolute()).parts[1:])
    return next((name.lstrip(".") for name in names if not _NO_MODELS_NAME.fullmatch(name.lower())), "model")


def _name_cases(names: Sequence[str], lookup: Lookup) -> bool:
    naming = [name for name in names if any(lookup.named(column, name) for column in ("sample_id", "prompt", "suite"))]
    return len(naming) * 2 > len(names)


def _share_the_cases_out(subfolders: Sequence[Model], lookup: Lookup | None) -> bool:
    """Models answer the same cases. Categories, such as VBench's dimensions, each hold their own."""
    if lookup is None:
        return all(len(subfolder.videos) == 1 for subfolder in subfolders)
    answered = [likely[0].rows for subfolder in subfolders if (likely := subfolder.readings(lookup).likely)]
    if len(answered) < 2:
        return not answered
    return sum(map(len, answered)) < 1.25 * len(set().union(*answered))


def pattern_for(model: Model, lookup: Lookup, request: Request) -> str | None:
    """From the model's folder. Blank where its files are named as we would name them, and None if it is no model."""
    plain = Outputs()
    add_folder(plain, model.name, model.folder, lookup.cases)
    if not plain.problems and not plain.strays[model.name] and _found_most(plain, model):
        return ""
    readings = model.readings(lookup)
    likely = _counted_from(request.count_from, readings.likely)
    own_pattern = f"--videos {shlex.quote(f'{model.name}={escaped(model.folder.as_posix())}/PATTERN')}"
    if not likely:
        cause = readings.clash or f"cannot tell which case a file such as {model.videos[0].path} is for"
        message = f"{model.name}: {cause}. Say how its files are named, with {own_pattern}"
        if readings.clash or not model.is_a_guess:
            raise InputError(message)
        request.notes.append(f"Left out {message}")
        return None
    doubt = readings.clash or _doubt(likely, request)
    if not doubt:
        return likely[0].pattern
    only_count_differs = len(likely) == 2 and len({reading.pattern.replace("+1}", "}") for reading in likely}) == 1
    choices = [
        Choice(_meaning(reading, model, lookup), _option(reading, model, only_count_differs)) for reading in likely
    ]
    otherwise = f"For another reading, or for each of several models in this folder, give {own_pattern}"
    return likely[request.ask(Question(f"{model.name}: {doubt}. Which is right?", choices, otherwise))].pattern


def _found_most(outputs: Outputs, model: Model) -> bool:
    """Videos that lie deeper than it looks are no strays to the plain reading."""
    return sum(map(len, outputs.videos.values())) * 2 >= len(model.videos)


def _counted_from(first: int | None, readings: list[Reading]) -> list[Reading]:
    if first is None:
        return readings
    return [found for found in readings if not found.by_position or _first_number(found) == first] or readings


def _first_number(reading: Reading) -> int:
    return int("{index+1}" in reading.pattern)


def _doubt(likely: Sequence[Reading], request: Request) -> str:
    reading = likely[0]
    if len(likely) > 1:
        return "its files can be read in several ways"
    if reading.template.odd_seed:
        return "several files are for one case, and the number that tells them apart may not be a seed"
    if reading.by_position and request.count_from is None and reading.strays:
        return "its files are numbered beyond the last case"
    if reading.by_position and request.count_from is None and not request.prompts and request.inputs:
        return "its files are numbered, and nothing says in which order the inputs were taken"
    return ""


def _meaning(reading: Reading, model: Model, lookup: Lookup) -> str:
    video, slot = next(iter(reading.slots.items()))
    case = lookup.cases[slot.row]
    seed = "" if slot.seed is None else f", seed {slot.seed}"
    example = f"{video.path.relative_to(model.folder)} is {shortened(case.prompt or case.sample_id)}{seed}"
    counts = f"{len(reading.slots)} of {len(model.videos)} files, for {len(reading.rows)} of {len(lookup.cases)} cases"
    return f"{reading.pattern}: {example} ({counts})"


def _option(reading: Reading, model: Model, only_count_differs: bool) -> str:
    if only_count_differs and not reading.template.odd_seed:
        return f"--count-from {_first_number(reading)}"
    return f"--videos {shlex.quote(f'{model.name}={escaped(model.folder.as_posix())}/{reading.pattern}')}"

"""Which folders hold which model's videos."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from worldatlas.site_builder.benchmark.drafting.readings import Readings, read_names
from worldatlas.site_builder.benchmark.listing import Listed
from worldatlas.site_builder.benchmark.lookup import Lookup, is_number

_NO_MODELS_NAME = re.compile(r"(sample|video|output|result|generation|prediction|pred|frame|clip)s?|generated|out|eval")
_PART_OF_A_RUN = re.compile(r"(seed|rank|gpu|shard|batch|sample|prompt|case|scene|video|clip)?[-_= ]?\d[-_\d]*")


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
        are_cases = lookup and all(map(is_number, names)) and not any(model.readings(lookup).likely for model in models)
        return whole if are_cases else models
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

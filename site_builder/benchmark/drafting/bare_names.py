"""Cases from the outputs' names alone, where there are no prompts and no inputs."""

import re
from collections.abc import Sequence
from statistics import mean

from worldatlas.site_builder.benchmark.drafting.prompt_files import Cells
from worldatlas.site_builder.benchmark.drafting.request import Choice, Question, Request
from worldatlas.site_builder.benchmark.listing import Listed, natural_order

_NO_PART_OF_A_NAME = re.compile(r"[-_ ]?seed[-_= ]?\d+|[-_ ]?(?<!\d)20\d{6}[-_T]?\d{6}(?!\d)", re.IGNORECASE)
_COUNTER = re.compile(r"_\d{5}_$")  # ComfyUI's
_NUMBERED = re.compile(r"(?P<stem>.+)(?P<mark>[-_])\d+")


def rows_from_names(models: Sequence[Sequence[Listed]], request: Request) -> list[Cells]:
    """The plainest naming gives the cases. A model that shares it adds those that only it has."""
    namings = sorted(filter(None, (_names(videos, request) for videos in models)), key=_mean_length)
    names = {name for naming in namings if naming & namings[0] for name in naming}
    ordered = sorted(names, key=natural_order)
    if _are_prompts(ordered):
        request.notes.append("The prompts were taken from the files' names; give --prompts if they differ.")
        return [{"prompt": name} for name in ordered]
    return [{"sample_id": name} for name in ordered]


def _mean_length(names: set[str]) -> float:
    return mean(map(len, names))


def _are_prompts(names: Sequence[str]) -> bool:
    return sum(name.count(" ") >= 2 for name in names) * 2 > len(names)


def _names(videos: Sequence[Listed], request: Request) -> set[str]:
    paths = [_NO_PART_OF_A_NAME.sub("", video.name).split("/")[::-1] for video in videos]
    levels = [sorted(set(level) - {""}) for level in zip(*paths, strict=False)]
    names = max(levels, key=len, default=[])
    uncounted = sorted({_COUNTER.sub("", name) for name in names})
    if len(uncounted) > 1:
        names = uncounted
    numbered = [found for name in names if (found := _NUMBERED.fullmatch(name))]
    stems = sorted({found["stem"] for found in numbered})
    if not names or len(numbered) < len(names):
        return set(names)
    if request.suffix is None:
        is_vbench = _are_prompts(stems) and all(found["mark"] == "-" for found in numbered)
        if is_vbench or len(stems) in (1, len(names)):
            return set(stems if is_vbench else names)
        choices = [
            Choice(f"a seed: {len(stems)} cases, such as {stems[0]}, with several videos each", "--suffix seed"),
            Choice(f"part of the case's name: {len(names)} cases, such as {names[0]}", "--suffix case"),
        ]
        question = Question(f"What is the last number in {names[0]} and {names[1]}?", choices)
        request.suffix = ("seed", "case")[request.ask(question)]
    return set(stems if request.suffix == "seed" else names)

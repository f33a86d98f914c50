"""Settling on a model's pattern, with a question where its files leave a doubt."""

import re
import shlex
from collections.abc import Sequence

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.surface.media import VIDEO_SUFFIXES
from worldatlas.site_builder.benchmark.drafting.models import Model
from worldatlas.site_builder.benchmark.drafting.readings import Reading
from worldatlas.site_builder.benchmark.drafting.request import Choice, Question, Request
from worldatlas.site_builder.benchmark.drafting.templates import SeedFit
from worldatlas.site_builder.benchmark.lookup import Lookup
from worldatlas.site_builder.benchmark.outputs import Outputs, add_folder
from worldatlas.site_builder.benchmark.patterns import escaped
from worldatlas.site_builder.benchmark.wording import shortened

Patterns = list[tuple[str, str]]
"""Each with its model's name. They start from the model's folder; a blank one is the folder, read like ours."""


def patterns_for(model: Model, lookup: Lookup, request: Request) -> Patterns:
    if _is_named_our_way(model, lookup):
        return [(model.name, "")]
    readings = model.readings(lookup)
    likely = _counted_from(request.count_from, readings.likely)
    own_pattern = _videos_options([(model.name, "PATTERN")], model)
    if not likely:
        cause = readings.clash or f"cannot tell which case a file such as {model.videos[0].path} is for"
        message = f"{model.name}: {cause}. Say how its files are named, with {own_pattern}"
        if readings.clash or not model.is_a_guess:
            raise InputError(message)
        request.notes.append(f"Left out {message}")
        return []
    answers = {_meaning(reading, model, lookup): [(model.name, reading.pattern)] for reading in likely}
    doubt = readings.clash or _doubt(likely, request)
    if not doubt:
        return next(iter(answers.values()))
    answers |= _all_together(likely, model)
    options = [_videos_options(patterns, model) for patterns in answers.values()]
    if _only_the_count_differs(likely):
        options[:2] = [f"--count-from {_first_number(reading)}" for reading in likely]
    choices = list(map(Choice, answers, options))
    otherwise = f"For another reading, or for each of several models in this folder, give {own_pattern}"
    return list(answers.values())[request.ask(Question(f"{model.name}: {doubt}. Which is right?", choices, otherwise))]


def _is_named_our_way(model: Model, lookup: Lookup) -> bool:
    plain = Outputs()
    add_folder(plain, model.name, model.folder, lookup.cases)
    # Videos that lie deeper than the plain reading looks are no strays to it.
    found_all = {path for videos in plain.videos.values() for path in videos.values()}.issuperset(
        video.path for video in model.videos if video.suffix in VIDEO_SUFFIXES
    )
    return bool(plain.videos) and found_all and not (plain.problems or plain.strays[model.name])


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
    if reading.template.seed_fit is SeedFit.ODD:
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


def _all_together(readings: Sequence[Reading], model: Model) -> dict[str, Patterns]:
    """Readings that share no file may all be right: for one model, or each for its own."""
    videos = [video for reading in readings for video in reading.slots]
    slots = [slot for reading in readings for slot in reading.slots.values()]
    if len(readings) < 2 or len(set(videos)) < len(videos):
        return {}
    if len(set(slots)) == len(slots):
        return {"all of these, as one model's videos": [(model.name, reading.pattern) for reading in readings]}
    words = [re.findall(r"\{.*?\}|[^\W_]+", reading.template.text) for reading in readings]
    shared = set(words[0]).intersection(*words)
    names = ["_".join(word for word in own if word not in shared and word.isalnum()) for own in words]
    if len(set(names) - {""}) < len(names):
        return {}
    patterns = [(name, reading.pattern) for name, reading in zip(names, readings, strict=True)]
    return {f"each is a model of its own: {', '.join(names)}": patterns}


def _only_the_count_differs(readings: Sequence[Reading]) -> bool:
    patterns = {reading.pattern.replace("{index+1}", "{index}") for reading in readings}
    return len(readings) == 2 and len(patterns) == 1 and readings[0].template.seed_fit is not SeedFit.ODD


def _videos_options(patterns: Patterns, model: Model) -> str:
    folder = escaped(model.folder.as_posix())
    return " ".join(f"--videos {shlex.quote(f'{name}={folder}/{pattern}')}" for name, pattern in patterns)

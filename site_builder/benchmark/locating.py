"""Every model's videos: in outputs/<model>/, or wherever its patterns say."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from worldatlas.metrics.errors import InputError, nearest
from worldatlas.metrics.surface.evidence import VideoId
from worldatlas.metrics.surface.media import ARRAY_SUFFIXES
from worldatlas.metrics.surface.model import Case
from worldatlas.site_builder.benchmark.listing import Listed, entries
from worldatlas.site_builder.benchmark.lookup import INDEX, Lookup
from worldatlas.site_builder.benchmark.matching import Matches, Slot, match
from worldatlas.site_builder.benchmark.outputs import Outputs, add_folder, model_folders
from worldatlas.site_builder.benchmark.patterns import Field, Pattern, parse_pattern


def locate_videos(
    root: Path, patterns: Mapping[str, Sequence[str]], cases: Sequence[Case], removed: Collection[str] = ()
) -> Outputs:
    """`patterns` is by model, and the cases are in their table's order."""
    outputs, lookup = Outputs(), Lookup(cases)
    parsed = {model: [parse_pattern(text, root) for text in texts] for model, texts in patterns.items()}
    for model, of_model in parsed.items():
        for pattern in of_model if model not in removed else ():
            _add_pattern(outputs, model, pattern, lookup)
    # What a pattern reaches within outputs/ is no model of its own.
    reached = [pattern.folder for of_model in parsed.values() for pattern in of_model]
    reached += [path for videos in outputs.videos.values() for path in videos.values()]
    reached += [path for strays in outputs.strays.values() for path in strays]
    home = root / "outputs"
    inside = f"{home.as_posix()}/"
    places = (path.as_posix() for path in reached)
    taken = {place.removeprefix(inside).partition("/")[0] for place in places if place.startswith(inside)}
    free = [Path(entry) for entry in entries(home) if entry.name not in taken] if home.is_dir() else []
    for model, folder in model_folders(free, outputs).items():
        if model in removed:
            continue
        if model not in parsed:
            _add_pattern(outputs, model, Pattern("", folder), lookup)
        elif any(folder.iterdir()):
            outputs.warnings.append(f"{folder}: not read, as benchmark.yml gives {model} other `videos`; list it there")
    return outputs


def videos_at(place: str, model: str, cases: Sequence[Case]) -> Outputs:
    """One model's, from a folder or a pattern on the command line. The cases are in their table's order."""
    try:
        pattern = Pattern(place, Path(place)) if Path(place).is_dir() else parse_pattern(place, Path.cwd())
    except ValueError as error:
        raise InputError(str(error)) from None
    if not pattern.folder.is_dir():
        raise InputError(f"{pattern.folder}: no such folder")
    outputs = Outputs()
    _add_pattern(outputs, model, pattern, Lookup(cases))
    outputs.problems += outputs.warnings  # a bundle would lack what cannot be listed
    return outputs


def _add_pattern(outputs: Outputs, model: str, pattern: Pattern, lookup: Lookup) -> None:
    if unknown := [column for column in pattern.columns if column not in lookup.columns]:
        hint = nearest(unknown[0], {*lookup.columns, "seed"})
        outputs.problems.append(f"{model}: {pattern.text}: the cases have no column {unknown[0]!r}; {hint}")
        return
    try:
        entries(pattern.folder)
    except OSError as error:
        outputs.away(model, f"{pattern.folder}: {error.strerror}")
        return
    if not pattern.parts:
        add_folder(outputs, model, pattern.folder, lookup.cases)
        return
    unreadable: list[str] = []
    matches = match(pattern, pattern.list_videos(unreadable, lookup.prompts_hold_slashes), lookup)
    for cause in unreadable:
        outputs.away(model, cause)
    _record(outputs, model, pattern, matches, lookup)


def _record(outputs: Outputs, model: str, pattern: Pattern, matches: Matches, lookup: Lookup) -> None:
    for video, slot in matches.slots.items():
        case = lookup.cases[slot.row]
        outputs.add(case.suite, model, VideoId(case.sample_id, slot.seed), video.path)
    for video, slots in matches.ambiguous.items():
        outputs.problems.append(f"{video.path}: {pattern.text} fits it to {_either(slots, lookup)}")
    unmatched = matches.strays if matches.slots else [*matches.strays, *matches.others]
    outputs.strays.setdefault(model, []).extend(video.path for video in unmatched if not _is_aside(video, pattern))
    outputs.patterns.setdefault(model, []).append(pattern.text)
    if pattern.columns == [INDEX]:
        outputs.problems += _miscounted(model, pattern, matches, lookup)
    if INDEX in pattern.columns and lookup.index_is_position:
        outputs.by_position.add(model)


def _is_aside(video: Listed, pattern: Pattern) -> bool:
    """An array holds latents or depth, unless the pattern asks for arrays."""
    return video.suffix in ARRAY_SUFFIXES and not pattern.suffix


def _either(slots: set[Slot], lookup: Lookup) -> str:
    several_suites = len({lookup.cases[slot.row].suite for slot in slots}) > 1
    names = []
    for slot in sorted(slots, key=lambda slot: (slot.row, slot.seed or 0)):
        case = lookup.cases[slot.row]
        names.append(f"{case.suite + '/' if several_suites else ''}{VideoId(case.sample_id, slot.seed)}")
    advice = "add {suite} to the pattern" if several_suites else "make the pattern or the name more exact"
    return f"{len(names)} videos, such as {names[0]} and {names[1]}; {advice}"


def _miscounted(model: str, pattern: Pattern, matches: Matches, lookup: Lookup) -> list[str]:
    """Counting from the wrong number would give each video to its neighbour's case."""
    if not matches.strays:
        return []
    offset = next(part.offset for part in pattern.parts if isinstance(part, Field) and part.column == INDEX)
    other = Field(INDEX, 0 if offset else 1)
    shifted = replace(pattern, parts=tuple(other if part == Field(INDEX, offset) else part for part in pattern.parts))
    if len(match(shifted, [*matches.slots, *matches.strays], lookup).slots) <= len(matches.slots):
        return []
    field = "{index+1}" if other.offset else "{index}"
    return [f"{model}: {matches.strays[0].path} fits no case, as the numbers are off by one; use {field} in `videos`"]

"""Every model's videos: in outputs/<model>/, or wherever its patterns say."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from worldatlas.metrics.errors import nearest
from worldatlas.metrics.surface.evidence import VideoId, collector_paused
from worldatlas.metrics.surface.media import ARRAY_SUFFIXES, VIDEO_SUFFIXES, frame_files, is_video_file
from worldatlas.metrics.surface.model import Case, check_name
from worldatlas.site_builder.benchmark.listing import FRAMES, SUFFIXES, ListedFile, composed, entries, suffix_of
from worldatlas.site_builder.benchmark.matching import DIMENSION, ID_NUMBER, INDEX, Matcher, Matches, Slot
from worldatlas.site_builder.benchmark.patterns import SEED, Field, Pattern, parse_pattern, parse_place


@dataclass
class Outputs:
    videos: dict[tuple[str, str], dict[VideoId, Path]] = field(default_factory=dict)
    """By suite and model."""
    strays: dict[str, list[Path]] = field(default_factory=dict)
    """For every model's folder, the videos that match no case."""
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    patterns: dict[str, list[str]] = field(default_factory=dict)
    """By model. They are private: for messages only."""
    by_position: set[str] = field(default_factory=set)
    """The models whose videos are matched by the order of the table's rows."""
    pattern_folders: dict[str, set[str]] = field(default_factory=dict)
    """The folders of outputs/ that patterns point into, and whose patterns they are. Such a folder is no model."""

    def add_pattern(self, model: str, pattern: Pattern, matcher: Matcher) -> None:
        lookup, unreadable = matcher.lookup, list[str]()
        known = {*lookup.columns, INDEX, ID_NUMBER, DIMENSION, SEED}
        if unknown := [column for column in pattern.columns if column not in known]:
            hint = nearest(unknown[0], known)
            self.problems.append(f"{model}: {pattern.text}: the cases have no column {unknown[0]!r}; {hint}")
            return
        if pattern.parts:
            files = list(pattern.list_videos(unreadable, lookup.prompts_hold_slashes))
        else:
            files = list(_default_layout(pattern.folder, matcher, unreadable))
        if files or not unreadable:
            self._add_matches(model, pattern, matcher.match(pattern.parts, files), matcher)
        for cause in unreadable:
            self.warnings.append(f"{model}: cannot list {cause}; any evidence for the videos there stands")

    def _add_matches(self, model: str, pattern: Pattern, matches: Matches, matcher: Matcher) -> None:
        cases = matcher.lookup.cases
        # An array beside a video of the same name holds its depth or its latents. Arrays come last, and give way.
        for file, slot in sorted(matches.slots.items(), key=lambda match: match[0].suffix in ARRAY_SUFFIXES):
            case = cases[slot.row]
            videos, video = self.videos.setdefault((case.suite, model), {}), VideoId(case.sample_id, slot.seed)
            first = videos.setdefault(video, file.path)
            if first is file.path or first == file.path:
                continue
            if (suffix_of(first.name) in ARRAY_SUFFIXES) == (file.suffix in ARRAY_SUFFIXES):
                advice = "keep one, or tell them apart by seed"
                self.problems.append(f"{first} and {file.path}: two files for one case; {advice}")
            elif file.suffix not in ARRAY_SUFFIXES:
                videos[video] = file.path
        for file, slots in matches.ambiguous.items():
            self.problems.append(f"{file.path}: {_ambiguity(pattern, slots, cases)}")
        strays = matches.unmatched
        if pattern.parts:
            self.patterns.setdefault(model, []).append(pattern.text)
            strays = [file for file in strays if not matches.slots or pattern.has_shape(file.name)]
        # An array is no stray video, unless the pattern asks for arrays.
        strays = [file for file in strays if pattern.suffix or file.suffix not in ARRAY_SUFFIXES]
        self.strays.setdefault(model, []).extend(file.path for file in strays)
        if pattern.columns == [INDEX] and strays and (better := _better_index_field(pattern, matches, matcher)):
            advice = f"use {better} in `videos`"
            self.problems.append(f"{model}: {strays[0].path} fits no case, as the numbers are off by one; {advice}")
        if INDEX in pattern.columns and matcher.lookup.index_is_position:
            self.by_position.add(model)

    def paths(self, model: str) -> list[Path]:
        return [path for (_, name), videos in self.videos.items() if name == model for path in videos.values()]


@collector_paused()
def locate_videos(
    root: Path, patterns: Mapping[str, Sequence[str]], cases: Sequence[Case], removed: Collection[str] = ()
) -> Outputs:
    """`patterns` is by model, and the cases are in their table's order."""
    outputs, matcher, home = Outputs(), Matcher(cases), root / "outputs"
    inside_home = f"{home.as_posix()}/"
    for model, texts in patterns.items():
        parsed = [parse_pattern(text, root) for text in texts]
        for pattern in parsed if model not in removed else ():
            outputs.add_pattern(model, pattern, matcher)
        reached = [*(pattern.folder for pattern in parsed), *outputs.paths(model), *outputs.strays.get(model, ())]
        for path in map(Path.as_posix, reached):
            if path.startswith(inside_home):
                outputs.pattern_folders.setdefault(path.removeprefix(inside_home).partition("/")[0], set()).add(model)
    listed = entries(home, outputs.problems) if home.is_dir() else []
    for folder in (home / name for name, _ in listed if name not in outputs.pattern_folders):
        model = _model_name(folder, outputs)
        if not model or model in removed:
            continue
        if model not in patterns:
            outputs.add_pattern(model, Pattern("", folder), matcher)
        elif entries(folder, []):
            outputs.warnings.append(f"{folder}: not read, as benchmark.yml gives {model} other `videos`; list it there")
    return outputs


def videos_at(place: str, model: str, cases: Sequence[Case]) -> Outputs:
    """One model's videos, by a folder or a pattern on the command line. The cases are in their table's order."""
    outputs = Outputs()
    outputs.add_pattern(model, parse_place(place), Matcher(cases))
    outputs.problems += outputs.warnings  # a bundle would lack what cannot be listed
    return outputs


def _model_name(path: Path, outputs: Outputs) -> str:
    """Blank for anything in outputs/ that is no model's folder."""
    try:
        if path.is_dir():
            return check_name(path.name)
    except ValueError as error:
        outputs.problems.append(f"{path.parent}: {error}")
    if path.suffix.lower() in VIDEO_SUFFIXES:
        outputs.problems.append(f"{path}: a video belongs in its model's folder, outputs/<model>/")
    elif not path.exists():
        outputs.warnings.append(f"{path}: the link leads nowhere; any evidence for the videos there stands")
    return ""


def _default_layout(folder: Path, matcher: Matcher, unreadable: list[str], prefix: str = "") -> Iterator[ListedFile]:
    """The videos in a model's folder and its subfolders. Folders of frames are sought only where a case's can lie."""
    suites = matcher.lookup.suites
    for entry, is_folder in entries(folder, unreadable):
        path, name, suffix = folder / entry, prefix + composed(entry), suffix_of(entry)
        if not is_folder:
            if suffix in SUFFIXES or is_video_file(path):
                yield ListedFile(name[: -len(suffix)], suffix, path)
        elif not prefix or prefix[:-1] in suites:
            names_a_case, frames = matcher.parses((), name), []
            with suppress(OSError):  # listing it for videos then reports the cause
                frames = frame_files(path)
            # One picture is a video that is too short only where a case expects it.
            if (names_a_case or name not in suites) and len(frames) >= (1 if names_a_case else 2):
                yield ListedFile(name, FRAMES, path)
            else:
                yield from _default_layout(path, matcher, unreadable, f"{name}/")


def _ambiguity(pattern: Pattern, slots: list[Slot], cases: Sequence[Case]) -> str:
    if not pattern.parts:
        return "several suites have this case; put it in its suite's folder"
    several_suites = len({cases[slot.row].suite for slot in slots}) > 1
    names = []
    for slot in slots:
        case = cases[slot.row]
        names.append(f"{case.suite + '/' if several_suites else ''}{VideoId(case.sample_id, slot.seed)}")
    advice = "add {suite} to the pattern" if several_suites else "make the pattern or the name more exact"
    return f"{pattern.text} fits it to {len(names)} videos, such as {names[0]} and {names[1]}; {advice}"


def _better_index_field(pattern: Pattern, matches: Matches, matcher: Matcher) -> str | None:
    """{index} for {index+1} or the reverse, if it fits more files. The wrong one gives each its neighbour's case."""
    offset = next(part.offset for part in pattern.parts if isinstance(part, Field) and part.column == INDEX)
    other = Field(INDEX, 0 if offset else 1)
    shifted = tuple(other if part == Field(INDEX, offset) else part for part in pattern.parts)
    if len(matcher.match(shifted, [*matches.slots, *matches.unmatched]).slots) > len(matches.slots):
        return "{index+1}" if other.offset else "{index}"
    return None

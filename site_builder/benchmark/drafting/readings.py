"""Which of the patterns that could describe a model's files are worth believing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import ge
from pathlib import Path

from worldatlas.metrics.surface.media import ARRAY_SUFFIXES
from worldatlas.site_builder.benchmark.drafting.templates import Template, templates
from worldatlas.site_builder.benchmark.listing import FRAMES, Listed
from worldatlas.site_builder.benchmark.lookup import INDEX, Lookup
from worldatlas.site_builder.benchmark.matching import Matches, Slot, match
from worldatlas.site_builder.benchmark.patterns import parse_pattern


@dataclass(eq=False)
class Reading:
    template: Template
    suffix: str
    slots: dict[Listed, Slot]
    strays: list[Listed]

    @property
    def pattern(self) -> str:
        return self.template.text + self.suffix

    @property
    def by_position(self) -> bool:
        return self.template.column == INDEX

    @cached_property
    def pairs(self) -> set[tuple[Listed, int]]:
        """Each file with its case."""
        return {(video, slot.row) for video, slot in self.slots.items()}

    @cached_property
    def rows(self) -> set[int]:
        return {slot.row for slot in self.slots.values()}

    def contradicts(self, other: "Reading") -> bool:
        return any(video in other.slots and other.slots[video].row != row for video, row in self.pairs)


@dataclass
class Readings:
    likely: list[Reading] = field(default_factory=list)
    clash: str = ""
    """Why a pattern that would take in more files cannot be used."""


def read_names(videos: Sequence[Listed], lookup: Lookup) -> Readings:
    suffix = _suffix(videos)
    videos = _one_of_each_name([video for video in videos if suffix in (".*", video.suffix)])
    found: list[Reading] = []
    clashes: dict[int, str] = {}
    for alternatives in templates([video.name for video in videos], lookup):
        for template in alternatives:
            # The leading dot keeps a name that starts with ~ from being read as a home folder.
            pattern = parse_pattern(f"./{template.text}{suffix}", Path())
            matches = match(pattern, _from_folder(pattern.folder, videos), lookup)
            if not (clash := _clash(matches, lookup)):
                found.append(_reading(template, suffix, matches, videos))
                break
        else:  # numbers clash under most wrong readings, which says little once a right one is known
            if template.column != INDEX or not found:
                clashes.setdefault(len(matches.slots) + len(matches.ambiguous), clash)
        if found and not found[-1].template.by_number and len(found[-1].slots) == len(videos):
            return Readings(found[-1:])
    most = max((len(reading.slots) for reading in found), default=0)
    fullest_clash = max(clashes, default=0)
    return Readings(_likely(found, len(lookup.cases)), clashes[fullest_clash] if fullest_clash > most else "")


def _from_folder(folder: Path, videos: Sequence[Listed]) -> list[Listed]:
    start = "".join(f"{part}/" for part in folder.parts)
    return [video._replace(name=video.name[len(start) :]) for video in videos if video.name.startswith(start)]


def _reading(template: Template, suffix: str, matches: Matches, videos: Sequence[Listed]) -> Reading:
    by_path = {video.path: video for video in videos}
    slots = {by_path[video.path]: slot for video, slot in matches.slots.items()}
    return Reading(template, suffix, slots, matches.strays)


def _suffix(videos: Sequence[Listed]) -> str:
    """One kind of file, where the rest are its previews, frames or latents. Otherwise any."""
    counts = Counter(video.suffix for video in videos)
    lesser = (*ARRAY_SUFFIXES, FRAMES, ".gif", ".webp")
    enough = [suffix for suffix, count in counts.items() if count * 2 >= max(counts.values())]
    best = min(
        enough, key=lambda suffix: (suffix in lesser, suffix in ARRAY_SUFFIXES, -counts[suffix], suffix != ".mp4")
    )
    names = {video.name for video in videos if video.suffix == best}
    others = {video.name for video in videos if video.suffix != best and video.suffix not in (*ARRAY_SUFFIXES, FRAMES)}
    return ".*" if others and not others & names else best


def _one_of_each_name(videos: list[Listed]) -> list[Listed]:
    """An array beside a video of its name is passed over, as it is in a build."""
    names = {video.name for video in videos if video.suffix not in ARRAY_SUFFIXES}
    return [video for video in videos if video.suffix not in ARRAY_SUFFIXES or video.name not in names]


def _clash(matches: Matches, lookup: Lookup) -> str:
    for video, slots in matches.ambiguous.items():
        first, second, *_ = (lookup.cases[slot.row].sample_id for slot in sorted(slots, key=lambda slot: slot.row))
        return f"{video.path} could be for {first} or for {second}"
    taken: dict[Slot, Listed] = {}
    for video, slot in matches.slots.items():
        if (earlier := taken.setdefault(slot, video)) is not video:
            return f"{earlier.path} and {video.path} would both be the video for {lookup.cases[slot.row].sample_id}"
    return ""


def _likely(found: list[Reading], case_count: int) -> list[Reading]:
    found = sorted(found, key=lambda reading: -len(reading.slots))
    likely: list[Reading] = []
    for reading in found:
        says_something_new = not any(reading.pairs <= other.pairs for other in likely)
        if reading.slots and len(reading.slots) * 2 >= len(found[0].slots) and says_something_new:
            likely.append(reading)
    # A name is better evidence than a number, even where only some of the files can be read by it.
    named = [reading for reading in found if not reading.template.by_number]
    if named and len(named[0].slots) * 2 >= len(found[0].slots):
        likely = [reading for reading in likely if not (reading.template.by_number and reading.contradicts(named[0]))]
    return [reading for reading in likely if not any(_beats(other, reading, case_count) for other in likely)]


def _beats(one: Reading, other: Reading, case_count: int) -> bool:
    """Only a reading that takes in all of the other's files can rule it out."""
    if not one.slots.keys() >= other.slots.keys():
        return False
    explains_more = len(one.slots) > len(other.slots)
    if not one.by_position and other.by_position:
        return explains_more or len(one.rows) >= len(other.rows)
    if one.by_position and not other.by_position:
        return False
    if explains_more and not one.strays:
        return True
    # One that answers every case and one whose seeds look more like seeds are both worth a question.
    merits = (len(one.rows) == case_count, one.template.seed_fit)
    other_merits = (len(other.rows) == case_count, other.template.seed_fit)
    return merits != other_merits and all(map(ge, merits, other_merits))

"""Which case and seed a file is for, by its pattern."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from worldatlas.site_builder.benchmark.listing import Listed
from worldatlas.site_builder.benchmark.lookup import Lookup, Rows, is_number
from worldatlas.site_builder.benchmark.patterns import SEED, Field, Part, Pattern, Wildcard

# A generator cuts all long prompts at one length. Marks that it drops afterwards make some names a little shorter.
_CUT_SHARE = 0.8
_PROMPT = Field("prompt")


class Slot(NamedTuple):
    row: int
    """The case's position in `Lookup.cases`."""
    seed: int | None


@dataclass
class Matches:
    slots: dict[Listed, Slot] = field(default_factory=dict)
    ambiguous: dict[Listed, set[Slot]] = field(default_factory=dict)
    strays: list[Listed] = field(default_factory=list)
    """They have the pattern's shape, and name no case."""
    others: list[Listed] = field(default_factory=list)


class _Way(NamedTuple):
    """One way to read a name, as far as it has been read."""

    rows: Rows | None = None
    seed: int | None = None
    start: int = 0
    end: int = 0
    """The stretch of the name that says which case it is."""
    prompt_length: int = 0
    is_cut: bool = False

    def lies_within(self, other: "_Way") -> bool:
        is_shorter = self.end - self.start < other.end - other.start
        return is_shorter and other.start <= self.start and self.end <= other.end


def match(pattern: Pattern, videos: Iterable[Listed], lookup: Lookup) -> Matches:
    ways = {video: _fullest(list(_ways(pattern.parts, video.name, 0, _Way(), lookup))) for video in videos}
    if "prompt" in pattern.columns:
        ways = _without_false_cuts(ways)
    matches = Matches()
    for video, of_video in ways.items():
        slots = {Slot(row, way.seed) for way in of_video for row in way.rows or ()}
        if len(slots) == 1:
            matches.slots[video] = slots.pop()
        elif slots:
            matches.ambiguous[video] = slots
        else:
            (matches.strays if pattern.has_shape(video.name) else matches.others).append(video)
    return matches


def splits_a_word(name: str, position: int) -> bool:
    pair = name[position - 1 : position + 1] if position else ""
    return len(pair) == 2 and pair.isascii() and (pair.isdigit() or pair.isalpha())


def _fullest(ways: list[_Way]) -> list[_Way]:
    """In cat_2_final, the case cat_2 wins over the case cat."""
    return ways if len(ways) < 2 else [way for way in ways if not any(map(way.lies_within, ways))]


def _without_false_cuts(ways: dict[Listed, list[_Way]]) -> dict[Listed, list[_Way]]:
    """A video of "a cat", which is no case, must not pass for one of "a cat in the snow"."""
    every = [way for of_video in ways.values() for way in of_video]
    least_cut = _CUT_SHARE * max((way.prompt_length for way in every), default=0)
    named_in_full = {row for way in every if not way.is_cut for row in way.rows or ()}

    def is_true(way: _Way) -> bool:
        return not way.is_cut or (way.prompt_length >= least_cut and not named_in_full.issuperset(way.rows or ()))

    return {video: list(filter(is_true, of_video)) for video, of_video in ways.items()}


def _ways(parts: tuple[Part, ...], name: str, start: int, way: _Way, lookup: Lookup) -> Iterator[_Way]:
    if not parts:
        if start == len(name):
            yield way
        return
    part, rest = parts[0], parts[1:]
    if isinstance(part, str):
        if name.startswith(part, start):
            yield from _ways(rest, name, start + len(part), way, lookup)
        return
    ends = _ends(part, rest, name, start)
    if part == _PROMPT and len(ends) > 1:
        ends = list(takewhile(lambda end: lookup.could_begin_a_prompt(name[start:end]), ends))
    for end in reversed(ends):
        further = _read(part, name, start, end, way, lookup) if isinstance(part, Field) else way
        if further is not None and (found := list(_ways(rest, name, end, further, lookup))):
            yield from found
            if part == _PROMPT:  # any shorter stretch would lose to this one
                return


def _ends(part: Part, rest: tuple[Part, ...], name: str, start: int) -> list[int]:
    """Where a field or a wildcard could end."""
    if part is Wildcard.FOLDERS:
        return [start, *(end + 1 for end in _occurrences("/", name, start))]
    slash = name.find("/", start)
    limit = len(name) if slash < 0 or part == _PROMPT else slash
    if not rest:
        return [limit]
    if isinstance(rest[0], str):
        return [end for end in _occurrences(rest[0], name, start) if end <= limit]
    # Nothing marks the border, so *{index} must not read 12 as 2.
    return [end for end in range(start, limit + 1) if end == start or not splits_a_word(name, end)]


def _occurrences(text: str, name: str, start: int) -> Iterator[int]:
    while (found := name.find(text, start)) >= 0:
        yield found
        start = found + 1


def _read(field: Field, name: str, start: int, end: int, way: _Way, lookup: Lookup) -> _Way | None:
    """None if the text fits no case, or contradicts what came before."""
    text = name[start:end]
    if field.column == SEED:
        return way._replace(seed=int(text)) if is_number(text) and way.seed in (None, int(text)) else None
    rows = lookup.named(field.column, text, field.offset)
    if field.column == "prompt":
        way = way._replace(prompt_length=len(text), is_cut=not rows)
        rows = rows or lookup.begun(text)
    if way.rows is not None:
        rows, start = rows & way.rows, way.start
    return way._replace(rows=rows, start=start, end=end) if rows else None

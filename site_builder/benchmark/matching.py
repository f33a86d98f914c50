"""Which case and seed a file is for, by its pattern. Builds, `pack` and `init` all match names here."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from worldatlas.metrics.surface.model import FILE_FIELDS, Case
from worldatlas.site_builder.benchmark.listing import SUFFIXES, ListedFile, composed
from worldatlas.site_builder.benchmark.patterns import SEED, Field, Part, Parts, Wildcard

INDEX, ID_NUMBER, DIMENSION = "index", "id_number", "dimension"
FILE_STEM = "file stem"
"""A case's name in outputs/<model>/, to the letter. No pattern can name it, as no column holds a space."""
Rows = frozenset[int]
"""Positions in `CaseLookup.cases`."""

_NONE: Rows = frozenset()
_LEAST_CUT_BYTES = 8  # less of a prompt than this may well be another prompt
_PADDING = re.compile(r"(?<![0-9])0+(?=[0-9])")
# A generator cuts all long prompts at one length. Marks that it drops afterwards make some names a little shorter.
_CUT_SHARE = 0.8
_PROMPT = Field("prompt")
# The names in outputs/<model>/. The first that fits is taken, so a case named cat-1 wins over seed 1 of cat.
_DEFAULT_LAYOUTS: list[Parts] = [
    (*folder, Field(FILE_STEM), *seed)
    for folder in ((), (Field("suite"), "/"))
    for seed in ((), ("_seed", Field(SEED)), ("-", Field(SEED)))
]


def is_number(text: str) -> bool:
    return text.isascii() and text.isdecimal() and len(text) <= 19


@lru_cache(maxsize=1024)
def _letters(text: str) -> str:
    """What survives of a prompt in a file's name, whatever a generator does to spaces, marks and capitals."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", text).casefold())


def _unpadded(text: str) -> str:
    return _PADDING.sub("", text)


class CaseLookup:
    def __init__(self, cases: Sequence[Case]) -> None:
        """The cases are in their table's order."""
        self.cases = cases
        self.suites = {case.suite for case in cases}
        self.columns = {*Case.model_fields, *(name for case in cases for name in case.tags)}
        self.index_is_position = not any(case.column(INDEX) for case in cases)
        """With no column of that name, a case's index is its place in the table, from 0."""
        self.prompts_hold_slashes = any("/" in case.prompt for case in cases)
        self._index = cache(self._rows_by_value)

    @cached_property
    def unique_columns(self) -> dict[str, list[str]]:
        """The columns in which every case of a suite has a value of its own, with the values."""
        tags = sorted(filter(str.isidentifier, self.cases[0].tags.keys() - {INDEX, "seed"}))
        unique = {}
        for column in ("sample_id", ID_NUMBER, *FILE_FIELDS, *tags):
            values = [self._spellings(row, column)[0] for row in range(len(self.cases))]
            if all(values) and len(set(zip(values, (case.suite for case in self.cases), strict=True))) == len(values):
                unique[column] = values
        return unique

    def named(self, column: str, text: str, offset: int = 0) -> Rows:
        """An exact match wins. Failing that, numbers may be padded otherwise, and a prompt spelt otherwise."""
        if offset:
            return self._index(column, _unpadded).get(str(int(text) - offset), _NONE) if is_number(text) else _NONE
        if (rows := self._index(column, str).get(text, _NONE)) or column == FILE_STEM or "/" in text:
            return rows
        normalise = _letters if column == "prompt" else _unpadded
        return self._index(column, normalise).get(normalise(text), _NONE)

    def with_prompt_prefix(self, text: str) -> Rows:
        """The cases whose prompt this could be, cut short."""
        start, prompts = _letters(text), self._sorted_prompts
        if "/" in text or not start or len(text.encode(errors="replace")) < _LEAST_CUT_BYTES:
            return _NONE
        first, last = bisect_left(prompts, start), bisect_left(prompts, f"{start}\U0010ffff")
        return _NONE.union(*map(self._index("prompt", _letters).__getitem__, prompts[first:last]))

    def could_begin_a_prompt(self, text: str) -> bool:
        start, prompts = _letters(text), self._sorted_prompts
        first = bisect_left(prompts, start)
        return not start or (first < len(prompts) and prompts[first].startswith(start))

    def _spellings(self, row: int, column: str) -> list[str]:
        """The ways in which a file's name may give this case's value."""
        case = self.cases[row]
        if column == INDEX and self.index_is_position:
            return [str(row)]
        if column == ID_NUMBER and column not in self.columns:
            numbers = re.findall("[0-9]+", case.sample_id)
            return [max(reversed(numbers), key=len, default="")]  # the longest, and of two as long the later
        if column in ("sample_id", FILE_STEM):
            return [case.stem] if column == FILE_STEM else [case.sample_id, case.stem]
        value = composed(str(case.column(column) or ""))
        if column == DIMENSION:  # VBench lists several for one prompt
            return [value, *value.split(", ")]
        path = PurePosixPath(value)
        return [path.stem, path.name] if column in FILE_FIELDS or path.suffix.lower() in SUFFIXES else [value]

    @cached_property
    def _sorted_prompts(self) -> list[str]:
        return sorted(self._index("prompt", _letters))

    def _rows_by_value(self, column: str, normalise: Callable[[str], str]) -> dict[str, Rows]:
        groups = defaultdict(set)
        for row, case in enumerate(self.cases):
            texts = [case.prompt] if normalise is _letters else self._spellings(row, column)
            for key in filter(None, map(normalise, texts)):
                groups[key].add(row)
        return {key: frozenset(rows) for key, rows in groups.items()}


class Slot(NamedTuple):
    """The place of one video in a model's results."""

    row: int
    """The case's position in `CaseLookup.cases`."""
    seed: int | None


@dataclass
class Matches:
    slots: dict[ListedFile, Slot] = field(default_factory=dict)
    ambiguous: dict[ListedFile, list[Slot]] = field(default_factory=dict)
    unmatched: list[ListedFile] = field(default_factory=list)


class _Parse(NamedTuple):
    """One way to read a name, as far as it has been read."""

    rows: Rows | None = None
    seed: int | None = None
    start: int = 0
    end: int = 0
    """The span of the name that says which case it is."""
    prompt_length: int = 0
    is_cut: bool = False

    def lies_within(self, other: "_Parse") -> bool:
        is_shorter = self.end - self.start < other.end - other.start
        return is_shorter and other.start <= self.start and self.end <= other.end


_Parses = tuple[_Parse, ...]


class Matcher:
    def __init__(self, cases: Sequence[Case]) -> None:
        self.lookup = CaseLookup(cases)
        self.parses = cache(self._longest_parses)  # models mostly share their files' names
        self._slots = cache(_slots_of)

    def match(self, parts: Parts, files: Iterable[ListedFile]) -> Matches:
        """With no parts, the files are named as in outputs/<model>/."""
        parses = {file: self.parses(parts, file.name) for file in files}
        if _PROMPT in parts:
            parses = _without_false_cuts(parses)
        matches, by_dimension, folder_of = Matches(), Field(DIMENSION) in parts, dict[Slot, Path]()
        for file, of_file in parses.items():
            slots = self._slots(of_file)
            if not slots:
                matches.unmatched.append(file)
            elif len(slots) > 1:
                matches.ambiguous[file] = slots
            # VBench repeats a prompt in the folder of each dimension that uses it. The first folder is read.
            elif not by_dimension or folder_of.setdefault(slots[0], file.path.parent) == file.path.parent:
                matches.slots[file] = slots[0]
        return matches

    def _longest_parses(self, parts: Parts, name: str) -> _Parses:
        """In cat_2_final, the case cat_2 wins over the case cat."""
        for layout in [parts] if parts else _DEFAULT_LAYOUTS:
            if parses := list(self._parse(layout, name, 0, _Parse())):
                return tuple(parse for parse in parses if not any(map(parse.lies_within, parses)))
        return ()

    def _parse(self, parts: Parts, name: str, start: int, parse: _Parse) -> Iterator[_Parse]:
        """Every way in which the name from `start` on fits the parts. `parse` is what came before."""
        if not parts:
            if start == len(name):
                yield parse
            return
        part, rest = parts[0], parts[1:]
        if isinstance(part, str):
            if name.startswith(part, start):
                yield from self._parse(rest, name, start + len(part), parse)
            return
        ends = _possible_ends(part, rest, name, start)
        if part == _PROMPT and len(ends) > 1:
            ends = list(takewhile(lambda end: self.lookup.could_begin_a_prompt(name[start:end]), ends))
        for end in reversed(ends):
            further = self._read_field(part, name, start, end, parse) if isinstance(part, Field) else parse
            if further is not None and (found := list(self._parse(rest, name, end, further))):
                yield from found
                if part == _PROMPT:  # any shorter span would lose to this one
                    return

    def _read_field(self, field: Field, name: str, start: int, end: int, parse: _Parse) -> _Parse | None:
        """None if the text fits no case, or contradicts what came before."""
        text = name[start:end]
        if field.column == SEED:
            return parse._replace(seed=int(text)) if is_number(text) and parse.seed in (None, int(text)) else None
        if field.column == DIMENSION and DIMENSION not in self.lookup.columns:
            return parse
        rows = self.lookup.named(field.column, text, field.offset)
        if field.column == "prompt":
            parse = parse._replace(prompt_length=len(text), is_cut=not rows)
            rows = rows or self.lookup.with_prompt_prefix(text)
        if parse.rows is not None:
            rows, start = rows & parse.rows, parse.start
        return parse._replace(rows=rows, start=start, end=end) if rows else None


def _slots_of(parses: _Parses) -> list[Slot]:
    slots = {Slot(row, parse.seed) for parse in parses for row in parse.rows or ()}
    return sorted(slots, key=lambda slot: (slot.row, slot.seed or 0))


def _without_false_cuts(parses: dict[ListedFile, _Parses]) -> dict[ListedFile, _Parses]:
    """A video of "a cat", which is no case, must not pass for one of "a cat in the snow"."""
    every = [parse for of_file in parses.values() for parse in of_file]
    least_cut = _CUT_SHARE * max((parse.prompt_length for parse in every), default=0)
    named_in_full = {row for parse in every if not parse.is_cut for row in parse.rows or ()}

    def is_plausible(parse: _Parse) -> bool:
        could_be_cut = parse.prompt_length >= least_cut and not named_in_full.issuperset(parse.rows or ())
        return could_be_cut or not parse.is_cut

    return {file: tuple(filter(is_plausible, of_file)) for file, of_file in parses.items()}


def _possible_ends(part: Part, rest: Parts, name: str, start: int) -> list[int]:
    if part is Wildcard.FOLDERS:
        return [start, *(slash + 1 for slash in range(start, len(name)) if name[slash] == "/")]
    slash = name.find("/", start)
    limit = len(name) if slash < 0 or part == _PROMPT else slash
    if not rest:
        return [limit]
    if isinstance(rest[0], str):
        return [end for end in range(start, limit + 1) if name.startswith(rest[0], end)]
    # Nothing marks the border, so *{index} must not read 12 as 2.
    return [end for end in range(start, limit + 1) if end == start or not _splits_a_word(name, end)]


def _splits_a_word(name: str, position: int) -> bool:
    pair = name[position - 1 : position + 1] if position else ""
    return len(pair) == 2 and pair.isascii() and (pair.isdigit() or pair.isalpha())

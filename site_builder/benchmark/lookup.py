"""Which cases a piece of a file's name stands for."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import PurePosixPath

from worldatlas.metrics.surface.model import FILE_FIELDS, Case
from worldatlas.site_builder.benchmark.listing import SUFFIXES, composed

INDEX = "index"
Rows = frozenset[int]
"""Positions in `Lookup.cases`."""

_NONE: Rows = frozenset()
_LEAST_CUT_BYTES = 8  # less of a prompt than this may well be another prompt


def is_number(text: str) -> bool:
    return text.isascii() and text.isdecimal() and len(text) <= 19


@lru_cache(maxsize=1024)
def letters(text: str) -> str:
    """What survives of a prompt in a file's name, whatever a generator does to spaces, marks and capitals."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", text).casefold())


class Lookup:
    def __init__(self, cases: Sequence[Case]) -> None:
        """The cases are in their table's order."""
        self.cases = cases
        self._by_text: dict[str, dict[str, Rows]] = {}
        self._by_number: dict[str, dict[int, Rows]] = {}

    @cached_property
    def columns(self) -> set[str]:
        return {*Case.model_fields, INDEX, *(name for case in self.cases for name in case.tags)}

    @cached_property
    def index_is_position(self) -> bool:
        """With no column of that name, a case's index is its place in the table, from 0."""
        return not any(case.column(INDEX) for case in self.cases)

    @cached_property
    def prompts_hold_slashes(self) -> bool:
        return any("/" in case.prompt for case in self.cases)

    def named(self, column: str, text: str, offset: int = 0) -> Rows:
        """The very text wins. Failing that, a number may be padded otherwise, and a prompt spelt otherwise."""
        if not offset and (rows := self._texts(column).get(text)):
            return rows
        if column == "prompt":
            return _NONE if "/" in text else self._by_letters.get(letters(text), _NONE)
        return self._numbers(column).get(int(text) - offset, _NONE) if is_number(text) else _NONE

    def holds_numbers(self, column: str) -> bool:
        return all(any(map(is_number, self._spellings(row, column))) for row in range(len(self.cases)))

    def begun(self, text: str) -> Rows:
        """The cases whose prompt this could be, cut short."""
        start = letters(text)
        if "/" in text or not start or len(text.encode(errors="replace")) < _LEAST_CUT_BYTES:
            return _NONE
        prompts = self._sorted_letters
        first, last = bisect_left(prompts, start), bisect_left(prompts, f"{start}\U0010ffff")
        return _NONE.union(*(self._by_letters[prompt] for prompt in prompts[first:last]))

    def could_begin_a_prompt(self, text: str) -> bool:
        start, prompts = letters(text), self._sorted_letters
        first = bisect_left(prompts, start)
        return not start or (first < len(prompts) and prompts[first].startswith(start))

    def _texts(self, column: str) -> dict[str, Rows]:
        if column not in self._by_text:
            self._by_text[column] = self._grouped(lambda row: self._spellings(row, column))
        return self._by_text[column]

    def _numbers(self, column: str) -> dict[int, Rows]:
        if column not in self._by_number:
            numbers = self._by_number[column] = {}
            for text, rows in self._texts(column).items():
                if is_number(text):
                    numbers[int(text)] = numbers.get(int(text), _NONE) | rows
        return self._by_number[column]

    def _spellings(self, row: int, column: str) -> list[str]:
        case = self.cases[row]
        if column == INDEX and self.index_is_position:
            return [str(row)]
        if column == "sample_id":
            return [case.sample_id, case.stem]
        value = composed(str(case.column(column) or ""))
        path = PurePosixPath(value)
        return [path.stem, path.name] if column in FILE_FIELDS or path.suffix.lower() in SUFFIXES else [value]

    @cached_property
    def _by_letters(self) -> dict[str, Rows]:
        return self._grouped(lambda row: [letters(self.cases[row].prompt)])

    @cached_property
    def _sorted_letters(self) -> list[str]:
        return sorted(self._by_letters)

    def _grouped(self, keys_of: Callable[[int], Iterable[str]]) -> dict[str, Rows]:
        groups = defaultdict(set)
        for row in range(len(self.cases)):
            for key in filter(None, keys_of(row)):
                groups[key].add(row)
        return {key: frozenset(rows) for key, rows in groups.items()}

"""What a table's columns are called, and what its cells hold, whatever its format."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches
from typing import NamedTuple

from worldatlas.metrics.errors import InputError

_NUMBER = re.compile(r"[-+]?(\d{1,99}(\.\d*)?|\.\d+)(e[-+]?0?\d{1,2})?", re.IGNORECASE)
_NO_VALUE = ("", "-", "–", "—", "n/a", "na")


class Unreadable(NamedTuple):
    """A cell with no usable value. That is a problem only in a column that is needed."""

    text: str
    reason: str


Cell = str | Unreadable
Row = tuple[str, dict[str, str]]
"""A row's place, for messages, and its cells by column."""


@dataclass(frozen=True)
class Columns:
    """The columns that a kind of table gives a meaning to. Any other is the user's own."""

    required: Sequence[str]
    optional: Sequence[str] = ()
    exact: Sequence[str] = ()
    """Optional too, but a similar name is taken for a column of the user's own, and not for a typing error."""

    @property
    def known(self) -> list[str]:
        return [*self.required, *self.optional, *self.exact]

    def lacking(self, header: Collection[str]) -> list[str]:
        return [name for name in self.required if name not in header]

    def likeness(self, header: Collection[str]) -> tuple[int, int]:
        """Larger for the row that is more likely to be the header. All rows that lack nothing are equally likely."""
        lacking = self.lacking(header)
        return (-len(lacking), len(set(header) & set(self.known))) if lacking else (0, 0)

    def check(self, header: Sequence[str], place: str, lacks: str = "the header lacks") -> None:
        own = [name for name in header if name not in self.exact]
        mistakes = misspelt(own, [*self.required, *self.optional])
        if lacking := self.lacking(header):
            raise InputError("; ".join([f"{place}: {lacks} {', '.join(lacking)}", *mistakes]))
        mistakes += [f"two columns are named {name!r}" for name in self.known if header.count(name) > 1]
        if mistakes:
            raise InputError(*(f"{place}: {mistake}" for mistake in mistakes))


def column_name(header: str) -> str:
    # A byte-order mark is left inside a file that was joined from several.
    return re.sub(r"[\s_-]+", "_", header.lstrip("\ufeff").strip().lower())


def column_names(cells: Iterable[Cell]) -> list[str]:
    return [column_name(cell) if isinstance(cell, str) else "" for cell in cells]


def misspelt(names: Collection[str], known: Collection[str]) -> list[str]:
    """Other columns are the user's own, but one that nearly matches an absent column of ours is a mistake."""
    absent = [name for name in known if name not in names]
    return [
        f"unknown column {name!r}; did you mean {close[0]!r}?"
        for name in names
        if name not in known and (close := get_close_matches(name, absent, n=1, cutoff=0.85))
    ]


def is_blank(text: str) -> bool:
    """Whether a cell says that it has no number, as people do or as pandas does."""
    return text.strip().lower() in (*_NO_VALUE, "nan")


def require_cells(cells: dict[str, str], names: Sequence[str], place: str) -> None:
    if blank := [name for name in names if not cells.get(name)]:
        raise InputError(f"{place}: no {' or '.join(blank)}")


def parse_number(text: str) -> Decimal | None:
    """A comma is a decimal mark: scores, ratings and durations stay below a thousand."""
    plain = unicodedata.normalize("NFKC", text).strip().replace(",", ".")  # Chinese keyboards type full-width digits
    return Decimal(plain) if _NUMBER.fullmatch(plain) else None


def number_in(text: str, place: str, column: str) -> Decimal | None:
    """None where the cell says that there is none."""
    if text.strip().lower() in _NO_VALUE:
        return None
    number = parse_number(text)
    if number is None:
        raise InputError(f"{place}: {column}: {text[:40]!r} is not a number; leave the cell blank if there is none")
    return number


def cells_by_column(header: Sequence[str], cells: Sequence[Cell], columns: Columns, place: str) -> dict[str, str]:
    named: dict[str, str] = {}
    for name, cell in zip(header, cells, strict=True):
        if isinstance(cell, Unreadable) and name in columns.known:
            raise InputError(f"{place}: {name}: {cell.reason}")
        unused_name, number = name, 1
        while unused_name in named:  # a second `notes` is kept as `notes_2`
            number += 1
            unused_name = f"{name}_{number}"
        if name:
            named[unused_name] = cell if isinstance(cell, str) else cell.text
    return named

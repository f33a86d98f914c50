"""Patterns that could describe a model's files: what their names share, and what varies."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import accumulate, groupby
from typing import NamedTuple

from worldatlas.metrics.surface.model import FILE_FIELDS
from worldatlas.site_builder.benchmark.lookup import INDEX, Lookup, is_number
from worldatlas.site_builder.benchmark.patterns import escaped

_TOKEN = re.compile(r"[0-9]+|[^\W0-9_]+|.", re.DOTALL)
_CASE = "\0"  # stands for the stretch of a name that says which case it is
_SUITE = "\1"
_MOST_SHAPES = 4
_TRIED_FIRST = 20
_WORDS_FOR_A_REPEAT = ("", "seed", "s", "sd", "sample", "samples", "take", "try", "rep", "repeat", "n", "idx", "video")
_LEAST_ODD_SEED = 1000  # with no word before it, such a number is as likely a training step or a time

Tokens = list[str]


class SeedFit(IntEnum):
    """How much the number that is taken for the seed looks like one."""

    ODD = 0
    PLAIN = 1
    CUSTOMARY = 2


class Template(NamedTuple):
    text: str
    """A pattern, without its folder and its suffix."""
    column: str
    """The one that tells the case."""
    by_number: bool
    seed_fit: SeedFit


class _Number(NamedTuple):
    values: frozenset[str]
    label: str
    """The word before it."""


_Piece = str | _Number


def templates(names: Sequence[str], lookup: Lookup) -> Iterator[list[Template]]:
    """Each list reads the cases in one way, and offers its readings of the seeds, likeliest first."""
    numeric, textual = _keys(lookup)
    for column in textual:
        spread = names[:: max(len(names) // _TRIED_FIRST, 1)]
        if any(_marked(name, column, lookup) for name in spread):
            for pieces in _layouts([marked for name in names if (marked := _marked(name, column, lookup))], lookup):
                yield _with_seeds(pieces, pieces.index(_CASE), column, f"{{{column}}}")
    for pieces in _layouts(names, lookup):
        for position, piece in enumerate(pieces):
            if not isinstance(piece, _Number) or piece.label == "seed":
                continue
            if len(piece.values) == 1 and min(len(names), len(lookup.cases)) > 1:
                continue
            for column, offset in [*((column, 0) for column in numeric), (INDEX, 0), (INDEX, 1)]:
                if any(lookup.named(column, value, offset) for value in piece.values):
                    yield _with_seeds(pieces, position, column, f"{{{column}{'+1' * offset}}}")


def _keys(lookup: Lookup) -> tuple[list[str], list[str]]:
    """The columns that a file could be named after: those that hold numbers, and the others."""
    numeric: list[str] = []
    textual: list[str] = []
    for column in dict.fromkeys(["prompt", "sample_id", *FILE_FIELDS, *lookup.cases[0].tags]):
        values = [case.column(column) for case in lookup.cases]
        tells_cases_apart = column in ("prompt", "sample_id") or (all(values) and len(set(values)) == len(values))
        if column not in (INDEX, "seed") and re.fullmatch(r"\w+", column) and any(values) and tells_cases_apart:
            (numeric if lookup.holds_numbers(column) else textual).append(column)
    # Where ids are the prompts themselves, either would do.
    return numeric, sorted(textual, key=lambda column: column != "sample_id")


def _marked(name: str, column: str, lookup: Lookup) -> str | None:
    """With a mark in place of the longest stretch that names a case."""
    tokens = _TOKEN.findall(name)
    spans = zip(accumulate(map(len, tokens)), tokens, strict=True)
    words = [(end - len(token), end) for end, token in spans if column != "prompt" or token.isalnum()]
    best = 0, 0
    for start, _ in words:
        for _, end in reversed(words):
            if end - start <= best[1] - best[0]:
                break
            text = name[start:end]
            if lookup.named(column, text) or (column == "prompt" and lookup.begun(text)):
                best = start, end
    before, after = name[: best[0]], name[best[1] :]
    if best == (0, 0) or re.match(r"[,.;:]? [^\W\d]", after) or re.search(r"[^\W\d] $", before):
        return None  # "a cat" within "a cat in the snow" is another prompt
    if column == "prompt":  # its own quotes and full stop go with it
        before = re.sub(r"(?<=[^\W_][\W_])[^\w/]+$|^[^\w/]+$", "", before)
        after = re.sub(r"^(?:[^\w/]|_)+(?=[\W_][^\W_]|/|$)", "", after)
    return f"{before}{_CASE}{after}"


def _layouts(names: Sequence[str], lookup: Lookup) -> Iterator[list[_Piece]]:
    """That of each common shape of name, and then one loose enough for all."""
    suites = {case.suite for case in lookup.cases}
    shapes = defaultdict(list)
    for name in names:
        path = [_SUITE if len(suites) > 1 and part in suites else part for part in name.split("/")]
        shapes[re.sub(r"[0-9]+", "0", "/".join(path))].append(path)
    groups = sorted(shapes.values(), key=len, reverse=True)
    yield from (_shared_layout(group) for group in groups[:_MOST_SHAPES] if len(group) > 1 or len(groups) == 1)
    if len(groups) > 1:
        paths = [path for group in groups for path in group]
        usual_depth = Counter(map(_depth_below_case, paths)).most_common(1)[0][0]
        yield _shared_layout([path for path in paths if _depth_below_case(path) == usual_depth])


def _depth_below_case(path: list[str]) -> int:
    return next((depth for depth, part in enumerate(reversed(path)) if _CASE in part), 0)


def _shared_layout(paths: Sequence[list[str]]) -> list[_Piece]:
    depth = min(map(len, paths))
    pieces: list[_Piece] = ["**/"] if any(len(path) > depth for path in paths) else []
    for level in range(-depth, 0):
        parts = [path[level].partition(_CASE) for path in paths]
        pieces += _aligned([_TOKEN.findall(before) for before, _, _ in parts])
        if parts[0][1]:
            pieces += [_CASE, *_aligned([_TOKEN.findall(after) for _, _, after in parts])]
        pieces.append("/")
    return pieces[:-1]


def _aligned(names: Sequence[Tokens]) -> list[_Piece]:
    """What all begin with, a wildcard for where they part, and what all end with."""
    start = _shared_start(names)
    rests = [name[len(start) :][::-1] for name in names]
    end = _shared_start(rests)
    middle = [frozenset[str]()] if any(len(rest) > len(end) for rest in rests) else []
    pieces: list[_Piece] = []
    label = ""
    for values in [*start, *middle, *reversed(end)]:
        token = min(values, default="")
        pieces.append(_Number(values, label) if is_number(token) else escaped(token) or "*")
        if token.isalpha():
            label = token.lower()
        elif is_number(token) or not token:
            label = ""
    return pieces


def _shared_start(names: Sequence[Tokens]) -> list[frozenset[str]]:
    """The values at each position, for as long as they are all one word, or all numbers."""
    shared = []
    for values in map(frozenset, zip(*names, strict=False)):
        if len(values) > 1 and not all(map(is_number, values)):
            break
        shared.append(values)
    return shared


def _with_seeds(pieces: list[_Piece], case_at: int, column: str, field: str) -> list[Template]:
    numbers = {at: piece for at, piece in enumerate(pieces) if isinstance(piece, _Number) and at != case_at}
    varying = sorted((at for at in numbers if len(numbers[at].values) > 1), key=lambda at: len(numbers[at].values))
    fits = {at: _seed_fit(pieces, at, case_at) for at in numbers}
    customary = [at for at in numbers if fits[at] is SeedFit.CUSTOMARY]
    customary.sort(key=lambda at: numbers[at].label != "seed")
    by_number = pieces[case_at] != _CASE
    found = []
    for seed_at in dict.fromkeys([*customary, None, *varying]):
        fields = {case_at: field, seed_at: "{seed}"}
        texts = [fields.get(at) or _text(piece) for at, piece in enumerate(pieces)]
        text = "".join("*" if text == "*" else "".join(run) for text, run in groupby(texts))
        found.append(Template(text, column, by_number, SeedFit.PLAIN if seed_at is None else fits[seed_at]))
    return found


def _seed_fit(pieces: list[_Piece], at: int, case_at: int) -> SeedFit:
    number, case = pieces[at], pieces[case_at]
    assert isinstance(number, _Number)
    if number.label == "seed":
        return SeedFit.CUSTOMARY
    follows_case, ending = at == case_at + 2, [pieces[at - 1], *pieces[at + 1 :]]
    if ending == ["_", "_"] and {len(value) for value in number.values} == {5} and at > case_at:  # ComfyUI's counter
        return SeedFit.CUSTOMARY
    if number.label not in _WORDS_FOR_A_REPEAT or max(map(int, number.values)) >= _LEAST_ODD_SEED:
        return SeedFit.ODD
    is_shorter_than_case = isinstance(case, _Number) and max(map(len, number.values)) < min(map(len, case.values))
    if (follows_case and ending == ["-"]) or (at > case_at and is_shorter_than_case and len(number.values) > 1):
        return SeedFit.CUSTOMARY
    return SeedFit.PLAIN


def _text(piece: _Piece) -> str:
    if isinstance(piece, str):
        return "{suite}" if piece == _SUITE else piece
    # A long number is a date or a counter, which the next video will not share.
    is_fixed = len(piece.values) == 1 and len(min(piece.values)) < 5
    return min(piece.values) if is_fixed else "*"

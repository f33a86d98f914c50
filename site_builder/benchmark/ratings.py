"""What human raters said: ratings.csv, with their ratings of videos, and votes.csv, with their choices between two."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import ConfigDict, Field

from worldatlas.metrics.errors import InputError, collecting, some
from worldatlas.metrics.files import Record, validate
from worldatlas.metrics.surface.model import Case, Name
from worldatlas.site_builder.benchmark.columns import Columns, Row, is_blank, number_in, parse_number, require_cells
from worldatlas.site_builder.benchmark.tables import find_table, read_table

# `speed` is a likely question, so it may not be taken for a misspelt `seed`.
RATING_COLUMNS = Columns(required=("sample_id", "model", "rater"), optional=("suite",), exact=("seed",))
# What forms and pandas add beside the answers. These can hold numbers, and are never ratings.
_BOOKKEEPING = re.compile(r"id|index|unnamed:.*|timestamp|date|comments?|notes?")
TIE = "tie"
DEFAULT_QUESTION = "preference"
VOTE_COLUMNS = Columns(("sample_id", "model_a", "model_b", "winner", "rater"), ("suite", "question"), ("seed",))
Winner = Literal["a", "b", "tie"]


class Rating(Record):
    """One rater's ratings of one video."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    suite: Name | None = None
    """None where the table has no such column."""
    sample_id: Name
    model: Name
    rater: str = Field(min_length=1)
    seed: int | None = Field(None, ge=0)
    answers: dict[str, float] = Field(alias="marks")
    """By question. The alias is their key in a site's data."""


def read_ratings(root: Path, problems: list[str]) -> list[Rating]:
    """Empty where the benchmark has no ratings. A rater's rows for one video are joined."""
    path, rows = _read_rows(root, "ratings", RATING_COLUMNS, problems)
    questions = _questions(rows, path, problems)
    joined: dict[tuple[object, ...], tuple[str, Rating]] = {}
    for place, cells in rows:
        with collecting(problems):
            rating = _rating(cells, questions, place)
            if not rating.answers:
                continue
            key = (rating.suite, rating.sample_id, rating.model, rating.seed, rating.rater)
            first_place, first = joined.setdefault(key, (place, rating))
            for question, value in rating.answers.items():
                if first.answers.setdefault(question, value) != value:
                    rater = f"{place}: rater {rating.rater!r}"
                    raise InputError(f"{rater} gave this video another rating for {question} at {first_place}")
    return [rating for _, rating in joined.values()]


def _read_rows(root: Path, stem: str, columns: Columns, problems: list[str]) -> tuple[Path | None, list[Row]]:
    """No rows where there is no such table, or it cannot be read."""
    with collecting(problems):
        if path := find_table(root, stem):
            return path, list(read_table(path, columns, problems))
    return None, []


def _questions(rows: list[Row], path: Path | None, problems: list[str]) -> list[str]:
    """The columns of ratings. A remark may be a bare number, and a rating may be mistyped, so the majority decides."""
    known, are_numbers = RATING_COLUMNS.known, defaultdict(list)
    for _, cells in rows:
        for name, text in cells.items():
            if name not in known and not _BOOKKEEPING.fullmatch(name) and not is_blank(text):
                are_numbers[name].append(parse_number(text.removesuffix("%")) is not None)
    questions = [name for name, of_column in are_numbers.items() if 2 * sum(of_column) >= len(of_column)]
    if are_numbers and not questions:
        problems.append(f"{path}: no column holds ratings; give each question a column of numbers")
    return questions


def _rating(cells: dict[str, str], questions: list[str], place: str) -> Rating:
    fields = _common_fields(cells, RATING_COLUMNS, place)
    answers = {question: cells.get(question, "").removesuffix("%") for question in questions}
    fields["answers"] = {name: number_in(text, place, name) for name, text in answers.items() if not is_blank(text)}
    fields["suite"] = (cells["suite"] or "default") if "suite" in cells else None
    return validate(Rating, fields, place)


def _common_fields(cells: dict[str, str], columns: Columns, place: str) -> dict[str, object]:
    """The required cells of a rating or a vote, and its seed."""
    require_cells(cells, columns.required, place)
    seed = cells.get("seed", "")
    return {**{name: cells[name] for name in columns.required}, "seed": None if is_blank(seed) else seed}


class Vote(Record):
    suite: Name
    sample_id: Name
    model_a: Name
    model_b: Name
    winner: Winner
    rater: str
    question: str = Field(max_length=200)
    seed: int | None = Field(None, ge=0)
    videos: tuple[str, str] | None = None
    """The SHA-256 of each video that the rater saw. Only a study's key knows them."""

    @property
    def models(self) -> tuple[str, str]:
        return self.model_a, self.model_b


def read_votes(root: Path, cases: Iterable[Case], problems: list[str]) -> list[Vote]:
    _, rows = _read_rows(root, "votes", VOTE_COLUMNS, problems)
    suites_of = defaultdict(list)
    for case in cases:
        suites_of[case.sample_id].append(case.suite)
    votes = []
    for place, cells in rows:
        cells = {name: unicodedata.normalize("NFC", text) for name, text in cells.items()}
        with collecting(problems):
            votes.append(_vote(cells, suites_of[cells["sample_id"]], place))
    return votes


def _vote(cells: dict[str, str], suites: list[str], place: str) -> Vote:
    """`suites` are those that have a case of this id."""
    fields = _common_fields(cells, VOTE_COLUMNS, place)
    model_a, model_b, winner = cells["model_a"], cells["model_b"], cells["winner"]
    if model_a == model_b:
        raise InputError(f"{place}: model_a and model_b are both {model_a!r}")
    meanings = {"a": winner == model_a, "b": winner == model_b, TIE: winner.lower() == TIE}
    meant = [meaning for meaning, fits in meanings.items() if fits]
    if not meant:
        raise InputError(f"{place}: winner: {winner[:40]!r} should be {model_a!r}, {model_b!r} or {TIE!r}")
    if len(meant) > 1:
        raise InputError(f"{place}: winner: {winner!r} could be the model or a tie; give the model another name")
    if len(suites) > 1 and not cells.get("suite"):
        raise InputError(f"{place}: {some(suites)} each have this case; say which in a column named suite")
    fields["winner"] = meant[0]
    fields["suite"] = cells.get("suite") or next(iter(suites), "default")
    fields["question"] = cells.get("question") or DEFAULT_QUESTION
    return validate(Vote, fields, place)

"""Published summaries: the tables in historical/."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path, PureWindowsPath

from pydantic import Field

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import Record, validate
from worldatlas.metrics.surface.model import GUARDS, Name, canonical
from worldatlas.site_builder.benchmark.columns import Columns, column_name, parse_number, says_no_value
from worldatlas.site_builder.benchmark.tables import TABLE_SUFFIXES, is_other_table, read_table

REQUIRED = ("suite", "model", "metric", "score")
OPTIONAL = ("error_ref", "samples", "date", "source", "signature")
_COLUMNS = Columns(REQUIRED, OPTIONAL)
_METRIC = r"^[\w.+]{1,100}$"
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})日?(?:[ T].*)?")
_YEAR_LAST = re.compile(r"(\d{1,2})([-/.])(\d{1,2})\2(\d{4})")
_WITH_MONTH_NAME = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_GROUPED_DIGITS = re.compile(r"\d{1,3}([,.'’\s]\d{3})+")
_MAX_DECIMALS = 20


class Summary(Record):
    suite: Name
    model: str = Field(min_length=1, max_length=200)
    metric: str = Field(pattern=_METRIC)
    score: float | None = Field(None, ge=0, le=100)
    decimals: int = Field(2, ge=0, le=_MAX_DECIMALS)
    """How finely the score was given, which says how much of a difference is rounding."""
    error_ref: float | None = None
    samples: int | None = Field(None, ge=0)
    date: str = ""
    source: str = ""
    signature: str = ""


def public_path(text: str) -> str:
    """A path outside the benchmark shrinks to its last part: the rest would show someone's machine."""
    outside = re.match(r"[/\\~]|[A-Za-z]:[/\\]|\.\.[/\\]|file:", text) or "/../" in text
    return PureWindowsPath(text).name if outside else text


def summary_files(folder: Path) -> list[Path]:
    """A workbook or a results file of another kind is often kept here, beside the table that was made from it."""
    visible = [path for path in sorted(folder.glob("*")) if not path.name.startswith((".", "~"))]
    tables = [path for path in visible if path.suffix.lower() in TABLE_SUFFIXES]
    return [path for path in tables if path.suffix.lower() == ".csv" or not is_other_table(path, _COLUMNS)]


def read_summaries(folder: Path, problems: list[str]) -> list[Summary]:
    return read_summary_files(summary_files(folder), problems)


def read_summary_files(files: Iterable[Path], problems: list[str]) -> list[Summary]:
    summaries: dict[tuple[str, ...], Summary] = {}
    places: dict[tuple[str, ...], str] = {}
    for path in files:
        try:
            rows = _read_file(path, problems)
        except InputError as error:
            problems += error.problems
            continue
        for place, summary in rows:
            cell = (summary.suite, summary.model, summary.metric, summary.date, summary.signature)
            if cell not in summaries:
                summaries[cell], places[cell] = summary, place
            elif summaries[cell].score != summary.score:
                problems.append(f"{place}: another score for the same cell and date stands at {places[cell]}")
    return [summaries[cell] for cell in sorted(summaries)]


def _read_file(path: Path, problems: list[str]) -> list[tuple[str, Summary]]:
    rows = []
    in_percent = False
    for place, cells in read_table(path, _COLUMNS, problems):
        in_percent = in_percent or cells["score"].endswith("%")
        try:
            rows.append((place, _summary(cells, place)))
        except InputError as error:
            problems += error.problems
    above_zero = [(place, summary.score) for place, summary in rows if summary.score]
    if above_zero and all(score <= 1 for _, score in above_zero) and not in_percent:
        place, score = above_zero[0]
        raise InputError(
            f"{place}: no score in this file is above 1, so it looks like the 0-1 scale; multiply by 100, "
            f"or write {score}% if that is what is meant"
        )
    return _without_aliases(rows)


def _without_aliases(rows: list[tuple[str, Summary]]) -> list[tuple[str, Summary]]:
    """Where a model has a score under both a metric's id and its alias, the id wins."""
    given = {(summary.suite, summary.model, summary.metric) for _, summary in rows}
    renamed = []
    for place, summary in rows:
        metric_id = canonical(summary.metric)
        is_alias = metric_id != summary.metric
        if not (is_alias and (summary.suite, summary.model, metric_id) in given):
            renamed.append((place, summary.model_copy(update={"metric": metric_id})))
    return renamed


def _summary(cells: dict[str, str], place: str) -> Summary:
    if blank := [name for name in ("suite", "model", "metric") if not cells[name]]:
        raise InputError(f"{place}: no {' or '.join(blank)}")
    fields: dict[str, object] = {
        "suite": cells["suite"],
        "model": unicodedata.normalize("NFC", cells["model"]),  # as the names of folders are
        "metric": _metric_id(cells["metric"], place),
        "samples": _count(cells.get("samples", ""), place),
        "date": _iso_date(cells.get("date", ""), place),
        "source": public_path(cells.get("source", "")),
        "signature": cells.get("signature", ""),
    }
    score = _number(cells["score"].removesuffix("%"), place, "score")
    if score is not None:
        decimal_places = -int(score.as_tuple().exponent)
        fields |= {"score": float(score), "decimals": min(max(0, decimal_places), _MAX_DECIMALS)}
    error_ref = _number(cells.get("error_ref", ""), place, "error_ref")
    if error_ref is not None:
        fields["error_ref"] = float(error_ref)
    return validate(Summary, fields, place)


def _metric_id(text: str, place: str) -> str:
    metric_id = column_name(unicodedata.normalize("NFKC", text))
    if not re.fullmatch(_METRIC, metric_id):
        raise InputError(f"{place}: metric: {text[:60]!r} should be a name of letters and digits")
    if metric_id in ("overall", *GUARDS):
        raise InputError(f"{place}: {text!r} is computed here; call that column published_{metric_id}")
    return metric_id


def _count(text: str, place: str) -> Decimal | None:
    """A count is whole, so the mark in 3,372 or 3.372 can only group digits."""
    digits = re.sub(r"\D", "", text) if _GROUPED_DIGITS.fullmatch(text) else text
    return _number(digits, place, "samples")


def _number(text: str, place: str, column: str) -> Decimal | None:
    if says_no_value(text):
        return None
    number = parse_number(text)
    if number is None:
        raise InputError(f"{place}: {column}: {text[:40]!r} is not a number; leave the cell blank if there is none")
    return number


def _iso_date(text: str, place: str) -> str:
    """Dates decide which of two summaries is the later, so they must be read rightly or not at all."""
    if not text or re.fullmatch(r"\d{4}(-\d\d)?", text):  # a year or a month will do
        return text
    dates = _possible_dates(text)
    if len(dates) != 1:
        fault = "ambiguous" if dates else "not understood"
        raise InputError(f"{place}: date: {text[:40]!r} is {fault}; write YYYY-MM-DD")
    return dates.pop().isoformat()


def _possible_dates(text: str) -> set[date]:
    readings: list[tuple[str, ...]] = []
    if parts := _YEAR_FIRST.fullmatch(text):
        readings.append(parts.groups())
    elif parts := _YEAR_LAST.fullmatch(text):
        first, mark, second, year = parts.groups()
        readings.append((year, second, first))
        if mark != ".":  # those who write dots put the day first
            readings.append((year, first, second))
    dates = set()
    for year, month, day in readings:
        with suppress(ValueError):
            dates.add(date(int(year), int(month), int(day)))
    for layout in _WITH_MONTH_NAME:
        with suppress(ValueError):
            dates.add(datetime.strptime(re.sub(r"[-,]", " ", text), layout).date())
    return dates

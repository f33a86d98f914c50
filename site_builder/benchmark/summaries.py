"""Published summaries: the tables in historical/."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from pathlib import Path, PureWindowsPath
from typing import Literal

from pydantic import Field

from worldatlas.metrics.errors import InputError, collecting
from worldatlas.metrics.files import Record, validate
from worldatlas.metrics.surface.model import GUARDS, Metric, Name, builtin, canonical
from worldatlas.site_builder.benchmark.columns import Columns, column_name, number_in, require_cells
from worldatlas.site_builder.benchmark.tables import TABLE_SUFFIXES, fewest_lacking, read_table, visible_files

REQUIRED = ("suite", "model", "metric", "score")
OPTIONAL = ("error_ref", "samples", "date", "source", "signature")
_COLUMNS = Columns(REQUIRED, OPTIONAL, exact=("unit", "direction"))
_DIRECTIONS = {
    **dict.fromkeys(("higher", "higher is better", "↑", "越高越好"), "higher"),
    **dict.fromkeys(("lower", "lower is better", "↓", "越低越好"), "lower"),
}
# `worldatlas import` gives these prefixes to the scores of other benchmarks, all of which are better higher.
_IMPORTED = ("vbench_", "worldscore_", "worldatlas_")
# A heading as papers print it, such as "PSNR (dB) ↑".
_HEADING = re.compile(r"(?P<name>.*?)\s*(?:\((?P<unit>[^()↑↓]+)\))?\s*(?:\(?(?P<arrow>[↑↓])\)?)?", re.DOTALL)
_COMMA_MAY_GROUP = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_METRIC = r"^[\w.+]{1,100}$"
# With spaces for the separators. Those who write dots put the day first.
_DOTTED_DATES = ("%Y %m %d", "%d %m %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_DATES = (*_DOTTED_DATES, "%m %d %Y")
_GROUPED_DIGITS = re.compile(r"\d{1,3}([,.'’\s]\d{3})+")
_MAX_DECIMALS = 20


class Summary(Record):
    suite: Name
    model: str = Field(min_length=1, max_length=200)
    metric: str = Field(pattern=_METRIC)
    score: float | None = None
    """For one of our metrics, from 0 to 100 unless it has a `unit`. For any other, the figure as published."""
    decimals: int = Field(2, ge=0, le=_MAX_DECIMALS)
    """How finely the score was given, which says how much of a difference is rounding."""
    error_ref: float | None = None
    samples: int | None = Field(None, ge=0)
    date: str = ""
    source: str = ""
    signature: str = ""
    label: str = ""
    """The metric's name as it was typed."""
    unit: str = Field("", max_length=40)
    direction: Literal["higher", "lower", "unknown"] = "unknown"


Metrics = Mapping[str, type[Metric]]


def public_path(text: str) -> str:
    """A path outside the benchmark shrinks to its last part: the rest would show someone's machine."""
    outside = re.match(r"[/\\~]|[A-Za-z]:[/\\]|\.\.[/\\]|file:", text) or "/../" in text
    return PureWindowsPath(text).name if outside else text


def summary_files(folder: Path) -> list[Path]:
    tables = [path for path in visible_files(folder) if path.suffix.lower() in TABLE_SUFFIXES]
    return [path for path in tables if not _is_other_table(path)]


def _is_other_table(path: Path) -> bool:
    """A workbook or a results file of another kind is often kept here, beside the CSV that was made from it."""
    try:
        return path.suffix.lower() != ".csv" and fewest_lacking(path, _COLUMNS) > 1
    except InputError:  # reading it reports the cause
        return False


def read_summaries(
    folder: Path, problems: list[str], metrics: Metrics | None = None, drafts: Mapping[Path, str] | None = None
) -> list[Summary]:
    """`metrics` are those that the benchmark can compute. `drafts` are the texts of files yet to be written."""
    metrics = metrics or builtin()
    by_cell: dict[tuple[str, ...], tuple[str, Summary]] = {}
    for path, text in {**dict.fromkeys(summary_files(folder)), **(drafts or {})}.items():
        with collecting(problems):
            table = dict(read_table(path, _COLUMNS, problems, text))
            for place, summary in _without_aliases(_summaries(table, problems, metrics)):
                cell = (summary.suite, summary.model, summary.metric, summary.date, summary.signature)
                first_place, first = by_cell.setdefault(cell, (place, summary))
                if first.score != summary.score:
                    problems.append(f"{place}: another score for the same cell and date stands at {first_place}")
    rows = [by_cell[cell] for cell in sorted(by_cell)]
    shared = _column_settings([row for row in rows if row[1].metric not in metrics], problems)
    return [summary.model_copy(update=shared.get(summary.metric)) for _, summary in rows]


def _column_settings(rows: list[tuple[str, Summary]], problems: list[str]) -> dict[str, dict[str, str]]:
    """By metric, its unit and direction. One row may give them for the whole column, and rows may not disagree."""
    settings: dict[str, dict[str, str]] = {}
    for place, summary in rows:
        for field, stated in summary.model_dump(include={"unit", "direction"}, exclude_defaults=True).items():
            first = settings.setdefault(summary.metric, {}).setdefault(field, stated)
            if first != stated:
                problems.append(f"{place}: {field}: {stated!r}, but another row of {summary.metric} has {first!r}")
    return settings


def _summaries(table: dict[str, dict[str, str]], problems: list[str], metrics: Metrics) -> dict[str, Summary]:
    """Those of one file, by place. The file's other rows show what a comma or a small number means."""
    typed_scores = [cells["score"] for cells in table.values()]
    in_percent = any(score.endswith("%") for score in typed_scores)
    has_decimal_comma = any("," in score and not _COMMA_MAY_GROUP.fullmatch(score) for score in typed_scores)
    summaries, out_of_100 = {}, {}
    for place, cells in table.items():
        with collecting(problems):
            summary = _summary(cells, place)
            if metric := metrics.get(canonical(summary.metric)):
                _check_scale(summary, metric, place)
                if summary.score and not summary.unit:
                    out_of_100[place] = summary.score
            elif _COMMA_MAY_GROUP.fullmatch(cells["score"]) and not has_decimal_comma:
                plain, decimal = (cells["score"].replace(",", mark) for mark in ("", "."))
                raise InputError(f"{place}: score: {cells['score']!r} is ambiguous; write {plain} or {decimal}")
            summaries[place] = summary
    if out_of_100 and max(out_of_100.values()) <= 1 and not in_percent:
        place, score = next(iter(out_of_100.items()))
        raise InputError(
            f"{place}: no score in this file is above 1, so it looks like the 0-1 scale; multiply by 100, "
            f"or write {score}% if that is what is meant"
        )
    return summaries


def _check_scale(summary: Summary, metric: type[Metric], place: str) -> None:
    """A figure for one of our metrics is a score from 0 to 100, or in that metric's own unit."""
    otherwise = f"if it is another measure, call it published_{metric.id}"
    if summary.unit and summary.unit != metric.unit:
        choices = f"blank for a score from 0 to 100, or {metric.unit!r}" if metric.unit else "blank"
        raise InputError(f"{place}: unit: for {metric.id} it should be {choices}; {otherwise}")
    if not summary.unit and not 0 <= (summary.score or 0) <= 100:
        raise InputError(f"{place}: score: for {metric.id} it should be from 0 to 100; {otherwise}")
    if summary.direction not in ("unknown", better := metric.direction if summary.unit else "higher"):
        what = f"in {summary.unit}" if summary.unit else "as a score from 0 to 100"
        remedy = f"give the unit {metric.unit!r}, or " if metric.unit and not summary.unit else ""
        raise InputError(f"{place}: direction: {metric.id} {what} is better {better}; {remedy}{otherwise}")


def _without_aliases(summaries: dict[str, Summary]) -> Iterator[tuple[str, Summary]]:
    """Where a model has a score under both a metric's id and its alias, the id wins."""
    cells = {(summary.suite, summary.model, summary.metric) for summary in summaries.values()}
    for place, summary in summaries.items():
        metric_id = canonical(summary.metric)
        if metric_id == summary.metric or (summary.suite, summary.model, metric_id) not in cells:
            yield place, summary.model_copy(update={"metric": metric_id})


def _summary(cells: dict[str, str], place: str) -> Summary:
    require_cells(cells, ("suite", "model", "metric"), place)
    heading = _HEADING.fullmatch(unicodedata.normalize("NFKC", cells["metric"]))
    assert heading
    label, unit, arrow = heading.groups("")
    metric_id, score = _metric_id(label, place), number_in(cells["score"].removesuffix("%"), place, "score")
    direction = _direction([cells.get("direction", ""), arrow], place)
    fields: dict[str, object] = {
        "suite": cells["suite"],
        "model": unicodedata.normalize("NFC", cells["model"]),  # as the names of folders are
        "metric": metric_id,
        "score": score,
        "error_ref": number_in(cells.get("error_ref", ""), place, "error_ref"),
        "label": label,
        "unit": cells.get("unit") or unit,
        "direction": direction or ("higher" if metric_id.startswith(_IMPORTED) else "unknown"),
        "samples": _count(cells.get("samples", ""), place),
        "date": _iso_date(cells.get("date", ""), place),
        "source": public_path(cells.get("source", "")),
        "signature": cells.get("signature", ""),
    }
    if score is not None:
        decimal_places = -int(score.as_tuple().exponent)
        fields["decimals"] = min(max(0, decimal_places), _MAX_DECIMALS)
    return validate(Summary, fields, place)


def _metric_id(text: str, place: str) -> str:
    metric_id = column_name(text)
    if not re.fullmatch(_METRIC, metric_id):
        raise InputError(f"{place}: metric: {text[:60]!r} should be a name of letters and digits")
    if metric_id in ("overall", *GUARDS):
        raise InputError(f"{place}: {text!r} is computed here; call that column published_{metric_id}")
    return metric_id


def _direction(stated: list[str], place: str) -> str | None:
    directions = {_DIRECTIONS.get(text.lower(), text) for text in stated if text}
    if len(directions) > 1 or not directions <= {"higher", "lower"}:
        raise InputError(f"{place}: direction: {' and '.join(sorted(directions))[:40]!r} should be higher or lower")
    return min(directions, default=None)


def _count(text: str, place: str) -> Decimal | None:
    """A count is whole, so the mark in 3,372 or 3.372 can only group digits."""
    digits = re.sub(r"\D", "", text) if _GROUPED_DIGITS.fullmatch(text) else text
    return number_in(digits, place, "samples")


def _iso_date(text: str, place: str) -> str:
    """Dates decide which of two summaries is the later, so they must be read rightly or not at all."""
    if not text or re.fullmatch(r"\d{4}(-\d\d)?", text):  # a year or a month will do
        return text
    without_time = re.sub(r"^(\d{4}\S+?)[ T].*", r"\1", unicodedata.normalize("NFKC", text))
    spaced, dates = re.sub("[-/.,年月日]", " ", without_time).strip(), set()
    for layout in _DOTTED_DATES if text.count(".") == 2 else _DATES:
        with suppress(ValueError):
            dates.add(datetime.strptime(spaced, layout).date())
    if len(dates) != 1:
        fault = "ambiguous" if dates else "not understood"
        raise InputError(f"{place}: date: {text[:40]!r} is {fault}; write YYYY-MM-DD")
    return dates.pop().isoformat()

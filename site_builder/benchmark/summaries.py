"""Published summaries: historical/*.csv."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal, InvalidOperation
from pathlib import Path, PureWindowsPath

from pydantic import Field

from worldatlas.metrics.case import Name
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import Record, validate
from worldatlas.metrics.registry import ALIASES, GUARDS, canonical
from worldatlas.site_builder.benchmark.tables import Columns, column_name, read_table, says_no_value

REQUIRED = ("suite", "model", "metric", "score")
OPTIONAL = ("error_ref", "samples", "date", "source", "signature")
_COLUMNS = Columns(REQUIRED, OPTIONAL)
_METRIC = r"^[\w.+]{1,100}$"
_DATE = re.compile(r"(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})日?(?:[ T].*)?")


class Summary(Record):
    suite: Name
    model: str = Field(min_length=1, max_length=200)
    metric: str = Field(pattern=_METRIC)
    score: float | None = Field(None, ge=0, le=100)
    decimals: int = Field(2, ge=0, le=20)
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


def read_summaries(folder: Path, problems: list[str]) -> list[Summary]:
    files = sorted(path for path in folder.glob("*") if path.suffix.lower() == ".csv" and path.name[0] not in ".~")
    seen: dict[tuple[str, ...], tuple[Summary, str]] = {}
    for path in files:
        try:
            for place, summary in _read_file(path, problems):
                key = (summary.suite, summary.model, summary.metric, summary.date, summary.signature)
                first, first_place = seen.setdefault(key, (summary, place))
                if first.score != summary.score:
                    problems.append(f"{place}: another score for the same cell and date stands at {first_place}")
        except InputError as error:
            problems += error.problems
    return [summary for _, (summary, _) in sorted(seen.items())]


def _read_file(path: Path, problems: list[str]) -> Iterable[tuple[str, Summary]]:
    rows, in_percent = [], False
    for place, all_cells in read_table(path, _COLUMNS, problems):
        cells = {name: text for name, text in all_cells.items() if text and name in _COLUMNS.known}
        in_percent = in_percent or cells.get("score", "").endswith("%")
        try:
            rows.append((place, _summary(cells, place)))
        except InputError as error:
            problems += error.problems
    scored = [(place, summary.score) for place, summary in rows if summary.score]
    if scored and all(score <= 1 for _, score in scored) and not in_percent:
        place, score = scored[0]
        raise InputError(
            f"{place}: no score in this file is above 1, so it looks like the 0-1 scale; multiply by 100, "
            f"or write {score}% if that is what is meant"
        )
    named = {(summary.suite, summary.model, summary.metric) for _, summary in rows}
    return [
        (place, summary.model_copy(update={"metric": canonical(summary.metric)}))
        for place, summary in rows
        if (summary.suite, summary.model, ALIASES.get(summary.metric)) not in named
    ]


def _summary(cells: dict[str, str], place: str) -> Summary:
    fields: dict[str, object] = {**cells, "source": public_path(cells.get("source", ""))}
    if "metric" in cells:
        fields["metric"] = column_name(cells["metric"])
        if not re.fullmatch(_METRIC, str(fields["metric"])):
            raise InputError(f"{place}: metric: {cells['metric'][:60]!r} should be a name of letters and digits")
        if fields["metric"] in ("overall", *GUARDS):
            raise InputError(
                f"{place}: {cells['metric']!r} is computed here; call that column published_{fields['metric']}"
            )
    score = _number(cells.get("score", "").removesuffix("%"), place, "score")
    fields["score"] = score and float(score)
    if score is not None:
        fields["decimals"] = min(max(0, -int(score.as_tuple().exponent)), 20)
    error_ref = _number(cells.get("error_ref", ""), place, "error_ref")
    fields["error_ref"] = error_ref and float(error_ref)
    samples = cells.get("samples", "")
    grouped = re.fullmatch(r"\d{1,3}([,.'’\s]\d{3})+", samples)
    fields["samples"] = re.sub(r"\D", "", samples) if grouped else _number(samples, place, "samples")
    fields["date"] = _iso_date(cells.get("date", ""), place)
    return validate(Summary, fields, place)


def _number(text: str, place: str, column: str) -> Decimal | None:
    """A comma can only be a decimal mark: nothing read here reaches a thousand."""
    if says_no_value(text):
        return None
    try:
        number = Decimal(text.strip().replace(",", "."))
    except InvalidOperation:
        number = Decimal("NaN")
    if not number.is_finite() or "_" in text or abs(number.adjusted()) > 99:
        raise InputError(f"{place}: {column}: {text[:40]!r} is not a number; leave the cell blank if there is none")
    return number


def _iso_date(text: str, place: str) -> str:
    """Dates decide which of two summaries is the later, so they must be read rightly or not at all."""
    if re.fullmatch(r"(\d{4}(-\d\d)?)?", text):
        return text
    readings: list[tuple[str, ...]] = []
    if parts := _DATE.fullmatch(text):
        readings = [parts.groups()]
    elif parts := re.fullmatch(r"(\d{1,2})([-/.])(\d{1,2})\2(\d{4})", text):
        first, mark, second, year = parts.groups()
        readings = [(year, second, first)] if mark == "." else [(year, second, first), (year, first, second)]
    dates = set()
    for layout in ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"):
        with suppress(ValueError):
            dates.add(datetime.strptime(re.sub(r"[-,]", " ", text), layout).date().isoformat())
    for reading in readings:
        with suppress(ValueError):
            dates.add(date(*map(int, reading)).isoformat())
    if len(dates) != 1:
        raise InputError(
            f"{place}: date: {text[:40]!r} is {'ambiguous' if dates else 'not understood'}; write YYYY-MM-DD"
        )
    return dates.pop()

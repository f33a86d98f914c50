"""Other benchmarks' result files, as historical summaries. None has video hashes, so none can be verified."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import read_json, read_json_lines, write_atomically
from worldatlas.site_builder.benchmark.summaries import OPTIONAL, REQUIRED, public_path, read_summaries
from worldatlas.site_builder.benchmark.tables import csv_text
from worldatlas.site_builder.exchange.importers import vbench, worldatlas_results, worldscore
from worldatlas.site_builder.exchange.importers.scores import ImportedScore

_MAX_NAME_LENGTH = 80


def import_file(root: Path, path: Path, options: dict[str, str]) -> tuple[Path, int, list[str]]:
    """Gives the table that it wrote, its number of rows, and notes for the user.

    `options` holds the user's model, suite, source and date. Each that is not blank overrides the file's.
    """
    if not root.is_dir():
        raise InputError(f"{root}: no such folder")
    notes: list[str] = []
    kind, reader = _recognise(path, notes)
    try:
        scores = list(reader)
    except (TypeError, LookupError, AttributeError, ValueError, ArithmeticError) as error:
        raise InputError(f"{path}: not laid out as {kind} results are ({error!r})") from None
    if not scores:
        raise InputError("; ".join([f"{path}: holds no scores", *notes]))
    if options["model"] and len({score.model for score in scores}) > 1:
        raise InputError(f"{path}: holds several models, so --model does not apply")
    overrides = {name: value for name, value in options.items() if value}
    overrides["source"] = public_path(options["source"] or path.name)
    rows = [score._asdict() | overrides for score in scores]
    if not all(row["model"] for row in rows):
        raise InputError(f"{path}: does not name its model; give --model")
    table = _as_csv(rows)
    target = _target(root / "historical", [kind, options["suite"], options["model"], rows[0]["date"]], table)
    problems: list[str] = []
    read_summaries(target.parent, problems, drafts={target: table})  # an import must leave the benchmark readable
    if caused := [problem for problem in problems if str(target) in problem]:
        raise InputError(*(f"{path} was not imported; it would give {problem}" for problem in caused))
    write_atomically(target, table.encode())
    return target, len(rows), notes


def _recognise(path: Path, notes: list[str]) -> tuple[str, Iterator[ImportedScore]]:
    """The kind of file, and a generator of its scores, which raises only once it is read."""
    if path.suffix.lower() == ".jsonl":
        records = (record for _, record in read_json_lines(path))
        return "worldatlas_samples", worldatlas_results.read_samples(records, notes)
    # WorldAtlas's leaderboard.csv is refused with the rest: it holds means on a scale that cannot be converted.
    content = None if path.suffix.lower() == ".csv" else read_json(path)
    if isinstance(content, dict):
        if "suites" in content:
            return "worldatlas", worldatlas_results.read_board(content, notes)
        if vbench.recognises(content):
            return "vbench", vbench.read(content, notes)
        if worldscore.STATIC in content:  # worldscore_raw.json lacks it, and is on no common scale
            return "worldscore", worldscore.read(content, notes)
    raise InputError(
        f"{path}: not WorldAtlas's leaderboard-results.json or per_sample_scores.jsonl, "
        "VBench's *_eval_results.json, or WorldScore's worldscore.json"
    )


def _target(folder: Path, words: list[str], table: str) -> Path:
    """The same table gets the same name again. A different one is numbered, as VBench writes a file for each run."""
    name = re.sub(r"[^\w.]+", "-", " ".join(words)).strip("-")[:_MAX_NAME_LENGTH]
    paths = (folder / (f"{name}-{number}.csv" if number > 1 else f"{name}.csv") for number in count(1))
    return next(path for path in paths if not path.exists() or path.read_bytes() == table.encode())


def _as_csv(rows: list[dict[str, Any]]) -> str:
    # Without the sign, a table with no score above 1 is refused as being on the 0-1 scale.
    unit = "%" if all(row["score"] <= 1 for row in rows) else ""
    lines = [header := [*REQUIRED, *OPTIONAL]]
    for row in rows:
        cells = {name: " ".join(str(value).split()) for name, value in row.items() if value is not None}
        cells["score"] = f"{row['score']:.4f}".removesuffix("00") + unit  # a score given to two places keeps two
        lines.append([cells.get(name, "") for name in header])
    return csv_text(lines)

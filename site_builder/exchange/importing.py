"""Other benchmarks' result files, as historical summaries. None has video hashes, so none can be verified."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import read_json, read_json_lines, write_atomically
from worldatlas.metrics.formulas.style_consistency import StyleConsistency
from worldatlas.metrics.maths import mean
from worldatlas.metrics.registry import without_aliases
from worldatlas.site_builder.benchmark.summaries import OPTIONAL, REQUIRED, public_path, read_summaries
from worldatlas.site_builder.benchmark.tables import spreadsheet_text

Figure = dict[str, Any]
# WorldAtlas's code computes our sharpness_energy_retention under this name.
_WORLDATLAS_NAMES = {"sharpness_retention": "sharpness_energy_retention", "overall": "worldatlas_overall"}
_WORLDSCORE_DYNAMIC = {"motion_accuracy", "motion_magnitude", "motion_smoothness"}


class Imported(NamedTuple):
    path: Path
    rows: int
    notes: list[str]


def import_file(root: Path, path: Path, given: dict[str, str]) -> Imported:
    if not root.is_dir():
        raise InputError(f"{root}: no such folder")
    notes: list[str] = []
    reader, content = _recognise(path)
    try:
        figures = list(reader(content, notes))
    except (TypeError, LookupError, AttributeError, ValueError, ArithmeticError) as error:
        raise InputError(f"{path}: not laid out as {reader.__name__.strip('_')} results are ({error!r})") from None
    if given["model"] and len({figure["model"] for figure in figures if "model" in figure}) > 1:
        raise InputError(f"{path}: holds several models, so --model does not apply")
    figures = [
        {"source": path.name, **figure, **{name: value for name, value in given.items() if value}} for figure in figures
    ]
    if not figures or not all(figure.get("model") for figure in figures):
        raise InputError(f"{path}: {'does not name its model; give --model' if figures else 'holds no scores'}")
    content = _as_csv(figures)
    name = re.sub(
        r"[^\w.]+",
        "-",
        " ".join(
            [reader.__name__.strip("_"), given["suite"], given["model"], given["date"] or figures[0].get("date", "")]
        ),
    ).strip("-")
    target = root / "historical" / f"{name[:80]}.csv"
    number = 1
    while target.exists() and target.read_bytes() != content:  # VBench writes a file for each run of dimensions
        number += 1
        target = target.with_name(f"{name[:80]}-{number}.csv")
    _check_beside_the_others(target, content, path)
    write_atomically(target, content)
    return Imported(target, len(figures), notes)


def _check_beside_the_others(target: Path, content: bytes, source: Path) -> None:
    """An import must not leave the benchmark unreadable."""
    problems: list[str] = []
    with TemporaryDirectory() as folder:
        for other in target.parent.glob("*.csv"):
            Path(folder, other.name).write_bytes(other.read_bytes())
        Path(folder, target.name).write_bytes(content)
        read_summaries(Path(folder), problems)
    if ours := [problem.replace(folder, "historical") for problem in problems if target.name in problem]:
        raise InputError(*(f"{source} was not imported; it would give {problem}" for problem in ours))


def _as_csv(figures: list[Figure]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, [*REQUIRED, *OPTIONAL], lineterminator="\n")
    writer.writeheader()
    unit = "%" if all(figure["score"] <= 1 for figure in figures) else ""
    for figure in figures:
        words = {name: spreadsheet_text(" ".join(str(value).split())) for name, value in figure.items()}
        score = f"{figure['score']:.4f}".removesuffix("00") + unit
        writer.writerow({**words, "score": score, "source": spreadsheet_text(public_path(figure["source"]))})
    return text.getvalue().encode()


def _recognise(path: Path) -> tuple[Callable[[Any, list[str]], Iterator[Figure]], Any]:
    if path.suffix.lower() == ".jsonl":
        return _worldatlas_samples, (record for _, record in read_json_lines(path))
    content = read_json(path)
    if isinstance(content, dict) and content:
        if "suites" in content:
            return _worldatlas, content
        if all(isinstance(value, list) for value in content.values()):
            return _vbench, content
        if "WorldScore-Static" in content:  # worldscore_raw.json lacks it, and is on no common scale
            return _worldscore, content
    raise InputError(
        f"{path}: not WorldAtlas's leaderboard-results.json or per_sample_scores.jsonl, "
        "VBench's *_eval_results.json, or WorldScore's worldscore.json"
    )


def _percent(share: Any) -> float:
    return 100 * float(share)


def _worldatlas(content: Any, notes: list[str]) -> Iterator[Figure]:
    day = str(content.get("source_generated_at") or "")[:10]
    for suite, table in content["suites"].items():
        labels = {
            run: re.sub(r"\s*·\s*", "-", entry.get("label") or run).lower() for run, entry in table["models"].items()
        }
        uses = Counter(labels.values())
        for run, entry in table["models"].items():
            # Where two runs share a label, what follows the suite in the run's name tells them apart.
            tail = run.replace("_", "-").rpartition(suite.replace("_", "-"))[2].strip("-")
            model = f"{labels[run]}-{tail}" if uses[labels[run]] > 1 and tail else labels[run]
            for metric, score in without_aliases({**entry["scores"], "overall": entry.get("overall")}).items():
                if score is not None:
                    figure = {"metric": _WORLDATLAS_NAMES.get(metric, metric), "score": _percent(score), "date": day}
                    yield {"suite": suite, "model": model, "samples": entry.get("sample_count") or "", **figure}


def _worldatlas_samples(records: Any, notes: list[str]) -> Iterator[Figure]:
    scores: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    cases, folders = set(), set()
    for record in records:
        suite = record["suite"]
        cases.add((suite, record["sample_id"]))
        parts = PurePosixPath(record.get("prediction_path") or "").parts
        if "predictions" in parts[:-2]:
            folders.add(parts[parts.index("predictions") + 1])
        for metric, output in without_aliases(record["metrics"] or {}).items():
            score = output.get("normalized")
            if (
                metric == StyleConsistency.id and output.get("raw") is not None
            ):  # each raw is converted before averaging
                score = StyleConsistency().reduce({"distance": [output["raw"]]}).score
            if score is not None and not output.get("error"):
                scores[suite, _WORLDATLAS_NAMES.get(metric, metric)][record["sample_id"]] = _percent(score)
    sizes = Counter(suite for suite, _ in cases)
    model = {"model": folders.pop()} if len(folders) == 1 else {}
    for (suite, metric), values in scores.items():
        if len(values) < sizes[suite]:
            notes.append(f"{suite} / {metric}: the mean of the {len(values)} of {sizes[suite]} cases that have a score")
        yield {"suite": suite, "metric": metric, "score": mean(list(values.values())), "samples": len(values), **model}


def _vbench(content: Any, notes: list[str]) -> Iterator[Figure]:
    """Every dimension gets a column of its own: where VBench uses one of our names, it means another formula."""
    for dimension, (score, videos, *_) in content.items():
        # Early releases left imaging quality on MUSIQ's scale of 0 to 100.
        percent = float(score) if dimension == "imaging_quality" and score > 1 else _percent(score)
        yield {"suite": "vbench", "metric": f"vbench_{dimension}", "score": percent, "samples": len(videos) or ""}


def _worldscore(content: Any, notes: list[str]) -> Iterator[Figure]:
    unrun = {aspect for aspect, score in content.items() if not score and not aspect.startswith("WorldScore")}
    left_out = unrun | {"WorldScore-Dynamic"} if unrun else set()
    if unrun - _WORLDSCORE_DYNAMIC:
        left_out.add("WorldScore-Static")
    if left_out:
        notes.append(f"left out {', '.join(sorted(left_out))}: WorldScore counts an aspect that never ran as 0")
    for aspect, score in content.items():
        if aspect not in left_out:
            yield {
                "suite": "worldscore",
                "metric": f"worldscore_{aspect.removeprefix('WorldScore-').lower()}",
                "score": float(score),
            }

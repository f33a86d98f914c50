"""Printing, and the steps before and after scoring that several commands share."""

import re
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from worldatlas.metrics.errors import InputError, some
from worldatlas.site_builder.cli.options import names

if TYPE_CHECKING:
    from worldatlas.metrics.surface.scoring import Report
    from worldatlas.site_builder.benchmark.folder import Benchmark

_MOST_LISTED = 50


def say(*lines: str) -> None:
    """Names and reasons come from other people's files, and must not steer the terminal."""
    for line in lines:
        typer.echo(_plain(line))


def list_on_stderr(kind: str, messages: Sequence[str]) -> None:
    for message in messages[:_MOST_LISTED]:
        print(f"{kind}: {_plain(message)}", file=sys.stderr)
    if len(messages) > _MOST_LISTED:
        print(f"{kind}: and {len(messages) - _MOST_LISTED} more", file=sys.stderr)


def _plain(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "?", text)


def open_folder(folder: Path) -> "Benchmark":
    from worldatlas.site_builder.benchmark.folder import open_benchmark

    return open_benchmark(folder)


def chosen_metrics(benchmark: "Benchmark", text: str | None) -> list[str] | None:
    if text is None:
        return None
    ids = benchmark.registry.resolve(names(text), "--metrics")
    if off := sorted(set(ids) - {metric.id for metric in benchmark.metrics}):
        raise InputError(f"--metrics: {some(off)} would reach no column; name it under `metrics:` in benchmark.yml")
    return ids


def open_for_scoring(folder: Path) -> "Benchmark":
    """The demo's videos are rendered when they are first needed."""
    benchmark = open_folder(folder)
    if benchmark.config.demo:
        from worldatlas.site_builder.validity.controls import render_controls

        render_controls(benchmark.root, benchmark.cases)
        benchmark = open_folder(folder)
    if benchmark.workspace != benchmark.root:
        list_on_stderr("note", [f"{benchmark.root} is read-only, so new evidence goes to {benchmark.workspace}"])
    return benchmark


def warn_about(benchmark: "Benchmark") -> None:
    from worldatlas.site_builder.benchmark.check import missing_videos, scoring_warnings

    found = scoring_warnings(benchmark)
    if not any(benchmark.evidence.suites_and_models()) and not benchmark.summaries:
        if benchmark.outputs.strays:
            raise InputError(*found)
        found += missing_videos(benchmark.outputs, benchmark.suites, benchmark.config)
    list_on_stderr("warning", found)


def summarise(report: "Report") -> None:
    if report.faults:
        cause = Counter(report.faults.values()).most_common(1)[0][0]
        say(f"FAILED: {len(report.faults)} video(s) could not be scored, through no fault of theirs: {cause}")
        say("The fault lies in worldatlas, a plugin, a library or this machine. Nothing was stored against them.")
    elif report.all_failed:
        say(f"FAILED: every video failed: {Counter(report.failures.values()).most_common(1)[0][0]}")
    say(f"Scored {report.scored} video(s); {report.up_to_date} up to date; {len(report.failures)} with failures.")
    list_on_stderr("failed", [f"{path}: {detail}" for path, detail in sorted(report.failures.items())])
    for metric_id, problem in report.unavailable.items():
        say(f"{metric_id} was not measured: {problem}. {weights_advice(metric_id)}")
    for metric_id, problem in report.without_real_set.items():
        say(f"{metric_id} lacks its real videos: {problem}.")


def weights_advice(metric_id: str) -> str:
    source = "a model's name or folder" if metric_id == "vqa_score" else "a .safetensors or .pth file"
    return f"To fix it, set metrics.{metric_id}.weights in benchmark.yml to {source}."

"""The `worldatlas score` command that recomputes a number, in pieces that are quoted for the shell.

A command is its video's piece, then a piece for each column of the case that counts, then its metric's piece.
"""

import shlex
from typing import Any

from worldatlas.metrics.surface.media import VIDEO_SUFFIXES
from worldatlas.metrics.surface.model import DEFAULT_OVERALL, Case, builtin, parameter_text
from worldatlas.site_builder.results.scores import OVERALL, SuiteScores, VideoInfo
from worldatlas.site_builder.results.spec import BenchmarkSpec, Column

_OWN_OPTIONS = {
    "input_image": "--input",
    "input_video": "--input-video",
    "reference_video": "--reference",
    "prompt": "--prompt",
    "camera_path": "--camera-path",
    "camera_poses": "--camera-poses",
    "actions": "--actions",
    "action_text": "--actions",
    "duration": "--duration",
    "sample_id": "--sample-id",
}


def video_piece(model: str, video: VideoInfo) -> str | None:
    if video.file is None:
        return None
    path = f"./{video.file}" if video.elsewhere else f"outputs/{model}/{video.file}"
    has_own_rate = video.file.lower().endswith(tuple(VIDEO_SUFFIXES))
    rate = video.facts.fps if video.facts and not has_own_rate else None
    return f"worldatlas score {shlex.quote(path)}" + (f" --fps {parameter_text(rate)}" if rate else "")


def case_pieces(case: Case, columns: list[str]) -> dict[str, str]:
    """An option is joined to its value, which may start with a hyphen."""
    pieces = {}
    for name in filter(case.column, columns):
        value = parameter_text(case.column(name))
        option, argument = (_OWN_OPTIONS[name], value) if name in _OWN_OPTIONS else ("--column", f"{name}={value}")
        pieces[name] = f"{option}={shlex.quote(argument)}"
    return pieces


def metric_pieces(spec: BenchmarkSpec, scores: SuiteScores) -> dict[str, dict[str, Any]]:
    """For each metric and Overall: the case's columns that count, and the rest of the command."""

    def piece(choice: list[str], names: list[str]) -> dict[str, Any]:
        columns = [spec.column(name) for name in names]
        # Frames that repeat the input video are never scored, so that column always counts.
        reads = ["input_video", *(name for column in columns for name in column.reads)]
        # A user's metric may choose its cases by their tags.
        tags = scores.suite.filters if set(names) - builtin().keys() else []
        plugins = dict.fromkeys(column.plugin for column in columns if column.plugin)
        options = [*choice, *(f"--plugin={plugin}" for plugin in plugins)]
        options += [word for column in columns for setting in _settings(column) for word in ("--set", setting)]
        return {"columns": list(dict.fromkeys([*reads, *tags])), "options": shlex.join(options)}

    pieces = {column.id: piece(["--metrics", column.id], [column.id]) for column in spec.per_video_columns}
    return pieces | {OVERALL: piece(_overall_choice(scores), scores.rule.metrics)}


def _overall_choice(scores: SuiteScores) -> list[str]:
    # Metrics that apply to no video here would not apply there either, so they can stay in.
    rule, choice = scores.suite.overall.without([*scores.left_out, *scores.guards]), ["--metrics", OVERALL]
    if rule.is_default:
        turned_off = [name for name in DEFAULT_OVERALL.metrics if name not in rule.metrics]
        choice += [word for name in turned_off for word in ("--set", f"{name}=false")]
    elif rule.is_plain_mean:
        choice += ["--overall", ",".join(scores.rule.without(scores.guards).metrics)]
    else:
        choice += ["--overall", rule.model_dump_json(exclude_defaults=True)]
    return [*choice, "--allow-stills"] if scores.suite.settings.allow_stills else choice


def _settings(column: Column) -> list[str]:
    """Where the benchmark departs from a metric's defaults. A site does not hold those of a user's metric."""
    defaults = builtin()[column.id]().model_dump(mode="json") if column.id in builtin() else {}
    changed = {name: value for name, value in column.parameters.items() if (name, value) not in defaults.items()}
    if not column.default_weights:
        changed["weights"] = column.weights_file or column.weights
    return [f"{column.id}.{name}={parameter_text(value)}" for name, value in changed.items()]

"""The maintainer's side: taking in a bundle, trusting nothing in it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.evidence.current import Evidence
from worldatlas.metrics.evidence.rows import Row
from worldatlas.metrics.evidence.soundness import row_fault
from worldatlas.metrics.evidence.store import Key
from worldatlas.metrics.files import write_atomically
from worldatlas.metrics.registry import STILL
from worldatlas.site_builder.benchmark.check import some
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.exchange.bundle import Header, Line, case_prints, read_bundle


class Added(NamedTuple):
    model: str
    videos: int
    notes: list[str]


def add_bundle(benchmark: Benchmark, path: Path, replace: bool) -> Added:
    evidence = benchmark.evidence
    header, lines = read_bundle(path)
    for metric in evidence.metrics:
        if not evidence.weight_files.signature(metric):
            evidence.weight_files.fetch(metric)
    signatures = {
        metric.id: signature for metric in evidence.metrics if (signature := evidence.weight_files.signature(metric))
    }
    if problems := [*_case_differences(header, evidence), *_signature_differences(header, signatures)]:
        raise InputError(*(f"{path}: {problem}" for problem in problems))
    runs = _checked_rows(evidence, header, signatures, lines)
    if not runs:
        raise InputError(f"{path}: holds no evidence")

    evidence.store.recover()
    with evidence.store.locked():
        earlier = _claim_name(benchmark, header.model, replace, path)
        write_atomically(
            benchmark.root / "models" / f"{header.model}.json", header.card.model_dump_json(indent=2).encode() + b"\n"
        )
        fresh = {Key(suite, signatures[metric_id], header.model): rows for (suite, metric_id), rows in runs.items()}
        for key, rows in fresh.items():
            evidence.store.write(key, rows.values())
        for key in earlier:
            if key not in fresh and key.suite in header.cases:
                (evidence.store.root / key.path).unlink()
    evidence.store.remember_weights(evidence.weight_files.digests)
    unused = sorted(header.signatures.keys() - signatures.keys())
    notes = [f"left out {some(unused)}: this benchmark does not measure it, or lacks its weights"] if unused else []
    return Added(header.model, sum(len(rows) for (_, metric_id), rows in runs.items() if metric_id == STILL), notes)


def _case_differences(header: Header, evidence: Evidence) -> Iterator[str]:
    for suite, theirs in header.cases.items():
        if suite not in evidence.suites:
            yield f"another case set: this benchmark has no suite {suite[:60]!r}"
            continue
        ours = case_prints(evidence, suite)
        shared = sorted(ours.keys() & theirs.keys())
        kinds = {
            "the bundle lacks": sorted(ours.keys() - theirs.keys()),
            "only the bundle has": sorted(name[:60] for name in theirs.keys() - ours.keys()),
            "the prompt or camera path differs for": [name for name in shared if ours[name][0] != theirs[name][0]],
            "the input image differs for": [name for name in shared if ours[name][1] not in (None, theirs[name][1])],
        }
        yield from (
            f"another case set: in suite {suite}, {kind} {some(names)}" for kind, names in kinds.items() if names
        )


def _signature_differences(header: Header, signatures: dict[str, str]) -> Iterator[str]:
    for metric_id, ours in signatures.items():
        theirs = header.signatures.get(metric_id)
        if theirs is None:
            yield f"another signature: the bundle was scored without {metric_id}"
        elif theirs != ours:
            parts = set(theirs[:2000].split("|")), set(ours.split("|"))
            bundle, here = (some(sorted(one - other)) or "less" for one, other in (parts, parts[::-1]))
            yield f"another signature for {metric_id}: the bundle has {bundle}, this benchmark {here}"


def _checked_rows(
    evidence: Evidence, header: Header, signatures: dict[str, str], lines: Iterable[tuple[str, Line]]
) -> dict[tuple[str, str], dict[str, Row]]:
    metrics = {metric.id: metric for metric in evidence.metrics if metric.id in signatures}
    cases = {(suite, case.sample_id): case for suite in header.cases for case in evidence.suites[suite]}
    runs: dict[tuple[str, str], dict[str, Row]] = defaultdict(dict)
    for place, line in lines:
        if line.metric not in metrics:
            continue
        metric, row, name = metrics[line.metric], line.row, line.row.sample_id
        guard = row if metric.id == STILL else runs.get((line.suite, STILL), {}).get(name)
        case = cases.get((line.suite, name))
        fault: str | None
        if guard is None or (row.status == "ok" and guard.video is None):
            fault = "the still guard's row for this video is missing or incomplete"
        elif name in runs.get((line.suite, metric.id), {}):
            fault = "it is given twice"
        else:
            fault = row_fault(metric, row, case, guard)
        if not fault and evidence.demands(line.suite, metric)[name][1] not in (None, row.files_digest):
            fault = "it was scored against another input image or reference"
        if fault or case is None:
            raise InputError(f"{place}: {metric.id}, case {name[:60]}: {fault}")
        # The file's name reaches a command that readers copy, so only its extension is taken on trust.
        suffix = PurePosixPath(row.video.file or "").suffix if row.video else ""
        file = f"{case.suite}/{case.stem}{suffix if suffix[1:].isalnum() else ''}"
        video = row.video.model_copy(update={"file": file}) if row.video and metric.id == STILL else None
        runs[line.suite, metric.id][name] = row.model_copy(update={"self_reported": True, "video": video})
    return runs


def _claim_name(benchmark: Benchmark, model: str, replace: bool, path: Path) -> list[Key]:
    """Gives the model's earlier evidence, which may only be self-reported."""
    store = benchmark.evidence.store
    keys = [key for key in store.keys() if key.model.casefold() == model.casefold()]  # noqa: SIM118
    on_disk = any(name.casefold() == model.casefold() for _, name in benchmark.outputs.videos if name != model)
    if on_disk or any(key.model != model or not row.self_reported for key in keys for row in store.rows(key)):
        raise InputError(f"{path}: {model!r} is the name of a model scored here, and a bundle cannot replace that")
    if keys and not replace:
        raise InputError(f"{path}: {model!r} was added before; pass --replace to replace its rows")
    return keys

"""The maintainer's side: taking in a bundle, trusting nothing in it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.evidence.current import Evidence, mark_copy
from worldatlas.metrics.evidence.hashes import sha256
from worldatlas.metrics.evidence.journal import Change, is_unfinished, recover, write_journal
from worldatlas.metrics.evidence.revisions import is_earlier
from worldatlas.metrics.evidence.rows import Row, VideoId, VideoRecord
from worldatlas.metrics.evidence.soundness import row_fault
from worldatlas.metrics.files import read_json, validate, write_atomically
from worldatlas.site_builder.benchmark.check import some
from worldatlas.site_builder.benchmark.config import Card
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.benchmark.versions import joined_with
from worldatlas.site_builder.exchange.bundle import BundledRow, Header, case_digests, read_bundle


class Added(NamedTuple):
    model: str
    videos: int
    notes: list[str]


def add_bundle(benchmark: Benchmark, path: Path, replace: bool) -> Added:
    benchmark.require_writable()
    evidence, store = benchmark.evidence, benchmark.evidence.store
    header, rows = read_bundle(path)
    journal = f"add-{sha256(path)[:16]}"
    resuming = is_unfinished(store, journal)
    recover(store)
    signatures = _Signatures(header, evidence)
    if problems := [*_case_differences(header, benchmark), *signatures.problems]:
        raise InputError(*(f"{path}: {problem}" for problem in problems))
    _learn_absent_files(header, evidence)
    changes = _checked(evidence, header, signatures, rows, path)
    if not any(change.rows for change in changes):
        raise InputError(f"{path}: holds no evidence")
    _claim_name(benchmark, header, replace or resuming, path)

    evidence.save_records()
    store.remember_weights(evidence.weight_files.digests)
    with store.locked():
        replaced = _claim_name(benchmark, header, replace or resuming, path)  # again, now that nobody else can write
        _write_card(benchmark, header)
        write_journal(store, journal, [*replaced, *changes])
    recover(store)
    return Added(header.model, len(changes), signatures.notes)


def _case_differences(header: Header, benchmark: Benchmark) -> Iterator[str]:
    for suite, theirs in header.cases.items():
        if suite not in benchmark.suites:
            yield f"another case set: this benchmark has no suite {suite[:60]!r}"
            continue
        ours = case_digests(benchmark.evidence, suite)
        due = {case.sample_id for case in joined_with(theirs, benchmark.suites[suite], benchmark.config.suite(suite))}
        kinds: dict[str, list[str]] = defaultdict(list)
        kinds["the bundle lacks"] = sorted(due - theirs.keys())
        kinds["only the bundle has"] = sorted(name[:60] for name in theirs.keys() - ours.keys())
        for name in sorted(ours.keys() & theirs.keys()):
            if ours[name].prompt != theirs[name].prompt:
                kinds["the prompt or camera path differs for"].append(name)
            for column, digest in ours[name].files.items():
                if theirs[name].files.get(column, digest) != digest:
                    kinds[f"the {column.replace('_', ' ')} differs for"].append(name)
        for kind, names in kinds.items():
            if names:
                yield f"another case set: in suite {suite}, {kind} {some(names)}"


class _Signatures:
    """A bundle's signatures against the benchmark's. One from an earlier release may lack what that release did."""

    def __init__(self, header: Header, evidence: Evidence) -> None:
        self.taken: dict[str, str] = {}
        self.earlier: set[str] = set()
        self.problems: list[str] = []
        self.notes: list[str] = []
        from_another_release, lacking = header.release != version("worldatlas"), []
        cases = [case for suite in header.cases for case in evidence.suites.get(suite, ())]
        for metric in evidence.metrics:
            if not any(metric.applies(case) for case in cases if case.sample_id in header.cases[case.suite]):
                continue
            if not evidence.weight_files.signature(metric):
                evidence.weight_files.fetch(metric)
            ours, theirs = evidence.weight_files.signature(metric), header.signatures.get(metric.id)
            if ours is None:
                self.notes += [f"left out {metric.id}: this benchmark lacks its weights"] if theirs else []
            elif theirs is None:
                lacking.append(metric.id)
            elif theirs == ours:
                self.taken[metric.id] = theirs
            elif from_another_release and is_earlier(theirs, ours) and theirs.isprintable():
                self.taken[metric.id] = theirs
                self.earlier.add(metric.id)
            else:
                self.problems.append(_difference(metric.id, theirs, ours))
        if not from_another_release:
            self.problems += [f"another signature: the bundle was scored without {name}" for name in lacking]
        elif outdated := [*lacking, *sorted(self.earlier)]:
            self.notes.append(f"it is from another release, and has no current scores for {some(outdated, 20)}")
        if unused := sorted(header.signatures.keys() - {metric.id for metric in evidence.metrics}):
            self.notes.append(f"left out {some(unused)}: this benchmark does not measure it")


def _difference(metric_id: str, theirs: str, ours: str) -> str:
    their_parts, our_parts = set(theirs.split("|")), set(ours.split("|"))
    bundle, here = some(sorted(their_parts - our_parts)) or "less", some(sorted(our_parts - their_parts)) or "less"
    return f"another signature for {metric_id}: the bundle has {bundle}, this benchmark {here}"


def _learn_absent_files(header: Header, evidence: Evidence) -> None:
    """Of a file that the maintainer has never had at hand, the bundle's digest is all that is known."""
    for suite, cases in header.cases.items():
        files = evidence.case_files[suite]
        names = {
            evidence.cases[suite][sample_id].column(column): digest
            for sample_id, digests in cases.items()
            for column, digest in digests.files.items()
            if column in files.columns
        }
        files.learn({name: digest for name, digest in names.items() if name})


def _checked(
    evidence: Evidence, header: Header, signatures: _Signatures, rows: Iterable[tuple[str, BundledRow]], path: Path
) -> list[Change]:
    """One change for each video."""
    changes: dict[tuple[str, VideoId], Change] = {}
    for suite, records in header.videos.items():
        held = evidence.hashes_on_record(suite) if suite in header.cases else {}
        for record in records:
            if record.sample_id not in header.cases.get(suite, ()) or (suite, record.video_id) in changes:
                raise InputError(f"{path}: the video of {record.sample_id[:60]} is for no case, or is given twice")
            video = mark_copy(_trusted(record, evidence, suite), header.model, held)
            changes[suite, record.video_id] = Change(suite=suite, model=header.model, video=video, rows={})
    metrics = {metric.id: metric for metric in evidence.metrics}
    for place, bundled in rows:
        if bundled.metric not in signatures.taken:
            continue
        row, signature = bundled.row, signatures.taken[bundled.metric]
        metric = None if bundled.metric in signatures.earlier else metrics[bundled.metric]
        change = changes.get((bundled.suite, row.video_id))
        case = evidence.cases.get(bundled.suite, {}).get(row.sample_id)
        fault = row_fault(metric, row, case, change.video if change else None)
        if (
            not fault
            and metric
            and evidence.demands(bundled.suite, metric)[row.sample_id].files_digest != row.files_digest
        ):
            fault = "it was scored against another input or reference"
        if not fault and change and signature in change.rows:
            fault = "it is given twice"
        if fault or not change:
            raise InputError(f"{place}: {bundled.metric}, case {row.sample_id[:60]}: {fault}")
        change.rows[signature] = _reported(row)
    return list(changes.values())


def _trusted(record: VideoRecord, evidence: Evidence, suite: str) -> VideoRecord:
    """The file's name reaches a command that readers copy, so only its extension is taken on trust."""
    case, suffix = evidence.cases[suite][record.sample_id], PurePosixPath(record.file or "").suffix
    folder = f"{suite}/" if len(evidence.suites) > 1 else ""
    seed = "" if record.seed is None else f"_seed{record.seed}"
    file = f"{folder}{case.stem}{seed}{suffix if suffix[1:].isalnum() else ''}"
    return record.model_copy(
        update={"file": file, "elsewhere": None, "copied": None, "prompt_digest": case.prompt_digest}
    )


def _reported(row: Row) -> Row:
    return row.model_copy(update={"self_reported": True, "video": None})


def _claim_name(benchmark: Benchmark, header: Header, replace: bool, path: Path) -> list[Change]:
    """Gives the changes that clear the model's earlier answers to the bundle's cases, which must be self-reported."""
    store, model = benchmark.evidence.store, header.model
    scored_here = InputError(f"{path}: {model!r} is the name of a model scored here, and a bundle cannot replace that")
    names = {name for _, name in benchmark.outputs.videos} | {key.model for key in store.keys()}  # noqa: SIM118
    if any(name != model and name.casefold() == model.casefold() for name in names):
        raise scored_here
    held = {suite: list(store.videos(suite, model)) for suite in header.cases}
    answered = {suite: [video for video in held[suite] if video.sample_id in header.cases[suite]] for suite in held}
    overlaps = any(answered.values())
    if all(held.values()) and not overlaps:
        return []  # it answers only cases that joined since
    keys = [key for key in store.keys() if key.model == model]  # noqa: SIM118
    for key in keys:
        ours = {video for video, row in store.rows(key).items() if not row.self_reported}
        # A model scored here gets no rows on a new suite either.
        contested = ours.intersection(answered.get(key.suite, ())) if overlaps else ours
        if contested:
            raise scored_here
    if keys and not replace:
        raise InputError(f"{path}: {model!r} was added before; pass --replace to replace its rows")
    return [Change(suite=suite, model=model, forget=videos) for suite, videos in answered.items() if videos]


def _write_card(benchmark: Benchmark, header: Header) -> None:
    path = benchmark.card_file(header.model)
    earlier = validate(Card, read_json(path), str(path)) if path.exists() else Card()
    write_atomically(path, earlier.updated(header.card).model_dump_json(indent=2).encode() + b"\n")

"""The maintainer's side: taking in a bundle, trusting nothing in it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path, PurePosixPath

from worldatlas.metrics.errors import InputError, some
from worldatlas.metrics.files import read_validated, write_atomically
from worldatlas.metrics.surface.evidence import (
    Evidence,
    EvidenceChange,
    Row,
    RowChecker,
    Store,
    VideoId,
    VideoRecord,
    is_earlier,
    is_unfinished,
    recover,
    save_records,
    sha256,
    write_journal,
)
from worldatlas.metrics.surface.model import Metric
from worldatlas.site_builder.benchmark.config import Card
from worldatlas.site_builder.benchmark.folder import REMOVED_FILE, Benchmark, removed_models, write_removed
from worldatlas.site_builder.benchmark.versions import how_to_start_versions, joined_with
from worldatlas.site_builder.exchange.bundle import BundledRow, Header, case_digests, read_bundle

_Videos = dict[tuple[str, VideoId], tuple[VideoRecord, dict[str, Row]]]
"""By suite and video: its record, and its rows by signature."""
_Metrics = dict[str, tuple[str, Metric | None]]
"""By id, the bundle's signature and our metric. None for an earlier revision, whose rows we keep but cannot check."""


def add_bundle(benchmark: Benchmark, path: Path, replace: bool) -> tuple[str, int, list[str]]:
    """Gives the bundle's model, its number of videos, and notes for the maintainer."""
    benchmark.require_writable()
    evidence, store = benchmark.evidence, benchmark.evidence.store
    header, rows = read_bundle(path)
    journal, notes = f"add-{sha256(path)[:16]}", list[str]()
    replace = replace or is_unfinished(store, journal)  # a killed run of this very command
    recover(store)
    problems = list(_case_differences(header, benchmark))
    metrics = _accepted_metrics(header, benchmark, problems, notes)
    if problems:
        raise InputError(*(f"{path}: {problem}" for problem in problems))
    _adopt_missing_digests(header, evidence)
    videos = _videos(header, evidence, path)
    _add_rows(videos, rows, metrics, evidence)
    if not any(of_video for _, of_video in videos.values()):
        raise InputError(f"{path}: holds no evidence")
    _deletions(benchmark, header, replace, path, [])  # so that a refusal comes before anything is written

    save_records(evidence)
    store.remember_weights(evidence.weight_files.digests)
    with store.locked():
        changes = _deletions(benchmark, header, replace, path, notes)  # again, now that no other run can write
        changes += _new_videos(header, videos, store, notes)
        is_new = not any(store.files_of(suite, header.model) for suite in store.suites())
        _write_card(benchmark, header, overrule=replace or is_new)
        if header.model in (removed := removed_models(benchmark.root)):
            write_removed(benchmark.root, removed - {header.model})
        write_journal(store, journal, changes)
    recover(store)
    return header.model, len(videos), notes


def _case_differences(header: Header, benchmark: Benchmark) -> Iterator[str]:
    for suite, theirs in header.cases.items():
        if suite not in benchmark.suites:
            yield f"another case set: this benchmark has no suite {suite[:60]!r}"
            continue
        ours, settings = case_digests(benchmark.evidence, suite), benchmark.config.suite(suite)
        due = {case.sample_id for case in joined_with(theirs, benchmark.suites[suite], settings)}
        kinds: dict[str, list[str]] = defaultdict(list)
        kinds["the bundle lacks"] = sorted(due - theirs.keys())
        kinds["only the bundle has"] = sorted(name[:60] for name in theirs.keys() - ours.keys())
        for name in sorted(ours.keys() & theirs.keys()):
            if ours[name].prompt != theirs[name].prompt:
                kinds["the prompt or camera path differs for"].append(name)
            for column, digest in ours[name].files.items():
                if theirs[name].files.get(column, digest) != digest:
                    kinds[f"the {column.replace('_', ' ')} differs for"].append(name)
        yield from (f"another case set: in suite {suite}, {kind} {some(ids)}" for kind, ids in kinds.items() if ids)
        if theirs.keys() < due and not settings.versions:
            yield f"if it was made before those cases were added, {how_to_start_versions(suite)}"


def _accepted_metrics(header: Header, benchmark: Benchmark, problems: list[str], notes: list[str]) -> _Metrics:
    """Compares the signatures. A bundle from another release may lack what this release measures."""
    weight_files, from_another_release = benchmark.evidence.weight_files, header.release != version("worldatlas")
    answered = [case for case in benchmark.cases if case.sample_id in header.cases.get(case.suite, ())]
    accepted: _Metrics = {}
    outdated = []
    for metric in (metric for metric in benchmark.metrics if any(map(metric.applies, answered))):
        if not weight_files.signature(metric):
            weight_files.fetch(metric)
        ours, theirs = weight_files.signature(metric), header.signatures.get(metric.id)
        if ours is None:
            if theirs:
                notes.append(f"left out {metric.id}: this benchmark lacks its weights")
        elif theirs == ours:
            accepted[metric.id] = ours, metric
        elif theirs is None and from_another_release:
            outdated.append(metric.id)
        elif theirs is None:
            problems.append(f"another signature: the bundle was scored without {metric.id}")
        elif from_another_release and theirs.isprintable() and is_earlier(theirs, ours):
            outdated.append(metric.id)
            accepted[metric.id] = theirs, None
        else:
            their_parts, our_parts = set(theirs.split("|")), set(ours.split("|"))
            bundle = some(sorted(their_parts - our_parts)) or "less"
            here = some(sorted(our_parts - their_parts)) or "less"
            problems.append(f"another signature for {metric.id}: the bundle has {bundle}, this benchmark {here}")
    if outdated:
        notes.append(f"it is from another release, and has no current scores for {some(outdated, 20)}")
    if unused := sorted(header.signatures.keys() - {metric.id for metric in benchmark.metrics}):
        notes.append(f"left out {some(unused)}: this benchmark does not measure it")
    return accepted


def _adopt_missing_digests(header: Header, evidence: Evidence) -> None:
    """Where the maintainer has never had a case's file, the bundle's digest of it is recorded."""
    for suite, cases in header.cases.items():
        files = evidence.case_files[suite]
        names = {
            evidence.cases[suite][sample_id].column(column): digest
            for sample_id, digests in cases.items()
            for column, digest in digests.files.items()
            if column in files.columns
        }
        files.learn({name: digest for name, digest in names.items() if name})


def _videos(header: Header, evidence: Evidence, path: Path) -> _Videos:
    """The bundle's records. A file's name reaches a command that readers copy, so only its extension is kept."""
    videos: _Videos = {}
    for suite, records in header.videos.items():
        for record in records:
            if record.sample_id not in header.cases.get(suite, ()) or (suite, record.video_id) in videos:
                raise InputError(f"{path}: the video of {record.sample_id[:60]} is for no case, or is given twice")
            case, suffix = evidence.cases[suite][record.sample_id], PurePosixPath(record.file or "").suffix
            folder = f"{suite}/" if len(evidence.suites) > 1 else ""
            seed = "" if record.seed is None else f"_seed{record.seed}"
            file = f"{folder}{case.stem}{seed}{suffix if suffix[1:].isalnum() else ''}"
            trusted = {"file": file, "elsewhere": None, "prompt_digest": case.prompt_digest}
            videos[suite, record.video_id] = record.replace(**trusted), {}
    return videos


def _add_rows(videos: _Videos, rows: Iterable[tuple[str, BundledRow]], metrics: _Metrics, evidence: Evidence) -> None:
    """Files each row under its video, once it is checked against the video's record, the case and its own terms."""
    for place, bundled in rows:
        if bundled.metric not in metrics:
            continue
        row, (signature, metric) = bundled.row, metrics[bundled.metric]
        about = f"{place}: {bundled.metric}, case {row.sample_id[:60]}"
        if (bundled.suite, row.video_id) not in videos:
            raise InputError(f"{about}: the bundle lists no such video")
        record, of_video = videos[bundled.suite, row.video_id]
        if signature in of_video:
            raise InputError(f"{about}: it is given twice")
        required = evidence.requirements(bundled.suite, metric) if metric else None
        if fault := RowChecker(evidence.cases[bundled.suite], metric, required).fault(row, record):
            raise InputError(f"{about}: {fault}")
        of_video[signature] = row.replace(self_reported=True, video=None)


def _deletions(
    benchmark: Benchmark, header: Header, replace: bool, path: Path, notes: list[str]
) -> list[EvidenceChange]:
    """Changes that delete the model's earlier videos for the bundle's cases. Raises if it may not replace them."""
    model, root, store = header.model, benchmark.root, benchmark.evidence.store
    if model in removed_models(root) and (root / "outputs" / model).exists():
        raise InputError(
            f"{path}: {model!r} is in {REMOVED_FILE}, and the videos in outputs/{model} would come back with it; "
            "move those away, or delete its line"
        )
    others = {name for _, name in benchmark.evidence.suites_and_models()} - {model}
    if alike := sorted(name for name in others if name.casefold() == model.casefold()):
        raise InputError(f"{path}: {model!r} differs only by case from {alike[0]!r}, a model scored here or added")
    stored = [(suite, video) for suite in benchmark.suites for video in store.videos(suite, model)]
    resent = {(suite, video) for suite, video in stored if video.sample_id in header.cases.get(suite, ())}
    if not resent and header.cases.keys() <= {suite for suite, _ in stored}:
        return []  # it holds only cases that joined the model's suites after its first submission
    keys = [key for key in store.keys() if key.model == model]  # noqa: SIM118
    verified = {(key.suite, video) for key in keys for video, row in store.rows(key).items() if not row.self_reported}
    if (verified & resent) if resent else verified:
        raise InputError(
            f"{path}: {model!r} is the name of a model scored here, and a bundle cannot replace that. For a "
            "version's new cases, the author packs with --since; for a new run, remove the model first"
        )
    if keys and not replace:
        raise InputError(f"{path}: {model!r} was added before; pass --replace to replace its rows")
    if kept := len(stored) - len(resent):
        notes.append(f"{kept} of its earlier video(s) stay, as the bundle does not answer their cases")
    return [EvidenceChange(suite=suite, model=model, forget=[video]) for suite, video in resent]


def _new_videos(header: Header, videos: _Videos, store: Store, notes: list[str]) -> list[EvidenceChange]:
    """Changes that store each video with its rows. One that another model already has is marked as a copy."""
    others = {suite: _hashes_of_other_models(header.model, suite, store) for suite in header.cases}
    changes = []
    for (suite, _), (record, rows) in videos.items():
        marked = record.replace(copied=record.video_sha256 in others[suite] or None)
        changes.append(EvidenceChange(suite=suite, model=header.model, video=marked, rows=rows))
    if copies := sum(record.video_sha256 in others[suite] for (suite, _), (record, _) in videos.items()):
        notes.append(f"{copies} of its videos are another model's, byte for byte; the site will say so")
    return changes


def _hashes_of_other_models(model: str, suite: str, store: Store) -> set[str]:
    """It leaves out the videos that this model had first, so that an original that is sent again is not a copy."""
    own = {record.video_sha256 for record in store.videos(suite, model).values() if not record.copied}
    return {video for video, holders in store.hashes_on_record(suite).items() if holders - {model}} - own


def _write_card(benchmark: Benchmark, header: Header, overrule: bool) -> None:
    """Without `overrule`, the bundle only fills what the card leaves blank."""
    path = benchmark.card_file(header.model)
    earlier = read_validated(Card, path) if path.exists() else Card()
    card = earlier.updated(header.card) if overrule else header.card.updated(earlier)
    write_atomically(path, card.model_dump_json(indent=2).encode() + b"\n")

"""Renaming a model, with nothing rescored, or taking it off the leaderboard, with its videos untouched."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from worldatlas.metrics.errors import InputError, require_known
from worldatlas.metrics.files import validate
from worldatlas.metrics.surface.evidence import Key, Store, short_digest, videos_path
from worldatlas.metrics.surface.model import Name
from worldatlas.site_builder.benchmark.folder import REMOVED_FILE, Benchmark, write_removed
from worldatlas.site_builder.benchmark.listing import composed
from worldatlas.site_builder.benchmark.ratings import TIE
from worldatlas.site_builder.publish.previews import VIDEO_FILES, preview_name
from worldatlas.site_builder.upkeep.mentions import change_mentions, known_models
from worldatlas.site_builder.upkeep.plan import Plan, evidence_files


def plan_renaming(benchmark: Benchmark, old: str, new: str) -> Plan:
    plan, old = Plan(benchmark), _as_configured(benchmark, old)
    new = validate(Name, new, "the new name")
    # After an interrupted rename both names have evidence. This file lets the second run skip the checks.
    begun = plan.store.work / f"rename-{short_digest(f'{old}/{new}')}.begun"
    ended = begun.with_suffix(".ended")
    if ended.exists() and known_models(benchmark) & {old, new} == {new}:
        return plan
    if not begun.exists():
        _check_names(benchmark, old, new)
        _check_one_model(benchmark, old, new)
    plan.then(begun.touch)
    _move_videos(plan, benchmark, old, new)
    _move_evidence(plan, old, new)
    change_mentions(plan, benchmark, old, new)
    plan.then(begun.replace, ended)
    return plan


def _as_configured(benchmark: Benchmark, name: str) -> str:
    """A model with a pattern is stored as benchmark.yml spells its accents, which need not be as they are typed."""
    spellings = {composed(model): model for model in benchmark.config.video_patterns}
    return spellings.get(composed(name), composed(name))


def _check_names(benchmark: Benchmark, old: str, new: str) -> None:
    root, manifest, known = benchmark.root, benchmark.manifest, known_models(benchmark)
    mentioned = {veto.model for veto in manifest.vetoes if veto.model} | {rating.model for rating in benchmark.ratings}
    mentioned |= {side for pick in manifest.picks for side in (pick.high, pick.low) if side}
    mentioned |= {model for vote in benchmark.votes for model in vote.models}
    if benchmark.votes and new.lower() == TIE:
        raise InputError(f"{root}: in votes, {new!r} means that neither model won; choose another name")
    if any({old, new} == set(vote.models) for vote in benchmark.votes):
        raise InputError(f"{root}: votes set {old!r} against {new!r}, so they are two models")
    rated = {(rating.model, rating.suite, rating.sample_id, rating.rater) for rating in benchmark.ratings}
    if old != new and any(model == old and (new, *rest) in rated for model, *rest in rated):
        raise InputError(f"{root}: a rater rated both {old!r} and {new!r} on one case, so they are two models")
    if listed := sorted({old, new} & benchmark.removed):
        raise InputError(f"{root / REMOVED_FILE}: {listed[0]!r} was removed; delete its line there first")
    require_known([old], known | mentioned, f"{root}: there is no model")
    if old == new:
        raise InputError(f"{root}: {old!r} has that name already")
    if alike := sorted(name for name in known - {old, new} if name.casefold() == new.casefold()):
        raise InputError(f"{root}: {new!r} differs only by case from the model {alike[0]!r}")


def _check_one_model(benchmark: Benchmark, old: str, new: str) -> None:
    """The new name may be in use only if the user has moved the old one's videos there."""
    evidence, root = benchmark.evidence, benchmark.root
    with_videos = {model for _, model in evidence.videos}
    with_figures = {summary.model for summary in benchmark.summaries}
    old_hashes, new_hashes = _video_hashes(benchmark, old), _video_hashes(benchmark, new)
    common = old_hashes.keys() & new_hashes.keys()
    same_videos = 2 * sum(old_hashes[video] == new_hashes[video] for video in common) > len(common)
    is_taken = bool(new_hashes) or new in with_figures
    has_results = bool(old_hashes) or old in with_figures
    if is_taken and has_results and not same_videos:
        raise InputError(f"{root}: {new!r} is another model, and two are never merged; rename or remove it first")
    if {old, new} <= with_videos:
        raise InputError(f"{root}: both {old!r} and {new!r} have videos here; keep one set, and rename again")
    if {old, new} <= with_figures:
        raise InputError(f"{root / 'historical'}: both {old!r} and {new!r} have rows; give them one name first")
    if {old, new} <= benchmark.config.models.keys():
        raise InputError(f"{benchmark.config_file}: both {old!r} and {new!r} are under `models`; keep one entry")


def _video_hashes(benchmark: Benchmark, model: str) -> dict[tuple[str, object], str]:
    evidence, store = benchmark.evidence, benchmark.evidence.store
    hashes: dict[tuple[str, object], str] = {}
    for suite in {*store.suites(), *evidence.suites}:
        hashes |= {(suite, video): record.video_sha256 for video, record in store.videos(suite, model).items()}
        hashes |= {(suite, video): sha256 for video, sha256 in evidence.video_hashes(suite, model).items()}
    return hashes


def _move_videos(plan: Plan, benchmark: Benchmark, old: str, new: str) -> None:
    outputs = benchmark.root / "outputs"
    folders = {composed(path.name): path for path in outputs.glob("*") if path.is_dir()}
    if old in benchmark.outputs.pattern_folders:
        plan.notes.append(f"The folder outputs/{old} is not moved, as a `videos` pattern points into it.")
        return
    if old not in folders:
        return
    if new not in folders or not any(folders[new].iterdir()):
        plan.changes.append(f"move outputs/{old} to outputs/{new}")
        plan.then(folders[old].rename, outputs / new)
    elif not any(folders[old].iterdir()):
        plan.then(folders[old].rmdir)
    elif any(model == old for _, model in benchmark.outputs.videos):
        raise InputError(f"{outputs / new}: is in the way; move it elsewhere first")
    else:
        plan.notes.append(f"outputs/{old} holds none of its videos, and was left where it is.")


def _move_evidence(plan: Plan, old: str, new: str) -> None:
    store = plan.store
    if files := evidence_files(store, old):
        plan.changes.append(f"move its evidence: {len(files)} file(s)")
    # Records first: those of format 1 are read from the rows.
    for suite in (suite for suite in store.suites() if old in store.models(suite)):
        source, target = store.root / videos_path(suite, old), store.root / videos_path(suite, new)
        plan.then(_move, source, target, partial(_join_records, store, suite, old, new))
    for key in (key for key in store.keys() if key.model == old):  # noqa: SIM118
        renamed = key._replace(model=new)
        plan.then(_move, store.root / key.path, store.root / renamed.path, partial(_join_rows, store, key, renamed))


def _move(source: Path, target: Path, join: Callable[[], None]) -> None:
    """`join` writes both files' content to a target that exists already."""
    # Where the file system ignores case, a name that differs only by case finds the source itself.
    if target.exists() and not (source.exists() and source.samefile(target)):
        join()
        source.unlink(missing_ok=True)
    elif source.exists():
        source.rename(target)


def _join_records(store: Store, suite: str, old: str, new: str) -> None:
    """Keeps the old name's history: a build under the new one marked its videos as copies, with today's prompts."""
    records = store.videos(suite, old)
    for video, later in store.videos(suite, new).items():
        earlier = records.get(video)
        records[video] = later
        if earlier and earlier.video_sha256 == later.video_sha256:
            history = {"copied": earlier.copied, "prompt_digest": earlier.prompt_digest or later.prompt_digest}
            records[video] = (later if later.facts else earlier).replace(**history)
    store.write_videos(suite, new, records.values())


def _join_rows(store: Store, old: Key, new: Key) -> None:
    """The new name's row wins, unless it is a passing failure or an author's report on a video that we scored."""
    rows = store.rows(old)
    for video, row in store.rows(new).items():
        earlier = rows.get(video)
        is_settled = earlier and earlier.video_sha256 == row.video_sha256 and not earlier.self_reported
        if not (is_settled and (row.will_retry or row.self_reported)):
            rows[video] = row
    store.write_rows(new, rows.values())


def plan_removal(benchmark: Benchmark, model: str) -> Plan:
    plan, model = Plan(benchmark), _as_configured(benchmark, model)
    root, store = benchmark.root, plan.store
    known, removed = known_models(benchmark), benchmark.removed
    require_known([model], known | removed, f"{root}: there is no model")
    # Once its pattern is gone, a folder that the pattern pointed into would be taken for a model.
    its_folders = {name for name, models in benchmark.outputs.pattern_folders.items() if models == {model}}
    if names := sorted({model, *its_folders - known} - removed):
        plan.changes.append(f"list {' and '.join(names)} in {REMOVED_FILE}, to stay off the site")
        plan.then(write_removed, root, {*removed, *names})
    # Only the evidence says whose a preview is, so the previews go before it.
    previews = [f"previews/{name}{end}" for name in _own_previews(store, model) for end in VIDEO_FILES]
    plan.delete([root / name for name in previews if (root / name).exists()], "its previews")
    plan.delete(evidence_files(store, model), "its evidence")
    change_mentions(plan, benchmark, model, None)
    plan.notes.append(
        "Its videos, ratings, votes and rows in historical/ stay where they are, unpublished. "
        f"To bring it back, delete its line in {REMOVED_FILE}, restore any entry that it had under `models`, and "
        "build; or add its bundle again."
    )
    return plan


def _own_previews(store: Store, model: str) -> list[str]:
    """The previews of its videos, past and present, except those that another model shares."""
    keys = [key for key in store.keys() if key.model == model]  # noqa: SIM118
    own = {row.video_sha256 for key in keys for row in store.rows(key).values()}
    shared = set()
    for suite in store.suites():
        for sha256, holders in store.hashes_on_record(suite).items():
            if holders == {model}:
                own.add(sha256)
            else:
                shared.add(sha256)
    return sorted(map(preview_name, own - shared))

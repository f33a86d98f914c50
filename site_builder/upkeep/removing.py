"""Taking a model off the leaderboard. Its videos are never touched."""

from worldatlas.metrics.errors import require_known
from worldatlas.metrics.surface.evidence import Store
from worldatlas.site_builder.benchmark.folder import REMOVED_FILE, Benchmark, write_removed
from worldatlas.site_builder.benchmark.listing import composed
from worldatlas.site_builder.benchmark.outputs import folders_under_patterns
from worldatlas.site_builder.publish.previews import VIDEO_FILES, preview_name
from worldatlas.site_builder.upkeep.mentions import change_mentions, known_models
from worldatlas.site_builder.upkeep.plan import Plan, evidence_files


def plan_removal(benchmark: Benchmark, model: str) -> Plan:
    plan, model = Plan(benchmark), composed(model)
    root, store = benchmark.root, plan.store
    known, removed = known_models(benchmark), benchmark.removed
    require_known([model], known | removed, f"{root}: there is no model")
    # Once its pattern is gone, a folder that the pattern pointed into would be taken for a model.
    folders = folders_under_patterns(root, benchmark.config.video_patterns, benchmark.outputs)
    its_folders = {name for name, models in folders.items() if models == {model}}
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

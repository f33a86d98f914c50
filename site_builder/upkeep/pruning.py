"""Deleting evidence and previews that nothing on the site rests on."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any

from worldatlas.metrics.errors import some
from worldatlas.metrics.surface.evidence import Key, ModelEvidence, Store, VideoId, case_files_path, real_set_path
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.publish.media import PreviewCatalogue
from worldatlas.site_builder.results.loading import folder_results
from worldatlas.site_builder.upkeep.plan import Plan


class Pruning(Plan):
    def __init__(self, benchmark: Benchmark, forget_seeds: bool) -> None:
        super().__init__(benchmark)
        self._evidence, self._forget_seeds = benchmark.evidence, forget_seeds
        self._metrics = {metric.id: metric for metric in benchmark.metrics}
        self._deleted: dict[str, Counter[str]] = defaultdict(Counter)
        """How many rows or records, by what they are and whose."""
        self._with_older_scores: set[str] = set()
        keys = list(self.store.keys())
        for suite in self.store.suites():
            for model in sorted(self.store.models(suite)):
                self._prune_model(suite, model, [key for key in keys if (key.suite, key.model) == (suite, model)])
            if suite not in benchmark.suites:
                self.then((self.store.root / case_files_path(suite)).unlink, missing_ok=True)
        for what, counts in self._deleted.items():
            self.changes.append(f"delete {counts.total()} {what}: {some(sorted(counts), 30)}")
        if models := sorted(self._with_older_scores):
            self.notes.append(f"Older scores of {some(models, 30)} stay, as no newer ones have replaced them.")
        _, suites = folder_results(benchmark)
        self.delete(PreviewCatalogue(benchmark, suites).unused_files(), "unused previews")

    def _prune_model(self, suite: str, model: str, keys: list[Key]) -> None:
        evidence, store = self._evidence, self.store
        stored = evidence.of_model(suite, model) if suite in evidence.suites else None
        records = stored.records if stored else {}
        self._forget_or_name_lost_seeds(suite, model, records)
        # Records go first: a row without one is ignored, but a record without its rows would unrank the model.
        if unwanted := store.videos(suite, model).keys() - records.keys():
            self._deleted["record(s) of videos that no longer count"][model] += len(unwanted)
            self.then(_drop_records, store, suite, model, unwanted)
        counting = {(video, record.video_sha256) for video, record in records.items()}
        for key in keys:
            scored = {(video, row.video_sha256) for video, row in store.rows(key).items()}
            if stored and records and (why := self._why_superseded(key, stored)):
                self._deleted[why][key.metric] += len(scored)
                self.then(store.write_rows, key, [])
                self.then(_drop_unused_real_set, store, key)
            elif outdated := scored - counting:
                self._deleted["row(s) about replaced videos or deleted cases"][model] += len(outdated)
                self.then(_drop_rows, store, key, outdated)

    def _forget_or_name_lost_seeds(self, suite: str, model: str, records: dict[VideoId, Any]) -> None:
        """Only in cases that still have another video: a case with none may be on a disk that is not mounted."""
        listed = self._evidence.videos.get((suite, model), {})
        cases_here = {video.sample_id for video in listed}
        seeds = [video for video in records if video.sample_id in cases_here and video not in listed]
        seeds.sort(key=lambda video: video.order)
        if seeds and self._forget_seeds:
            self.changes.append(f"forget {len(seeds)} seed(s) of {model}, which moves its numbers: {some(seeds)}")
            for video in seeds:
                del records[video]
        elif seeds:
            self.notes.append(
                f"{model}: {len(seeds)} seed(s) still count, though their files are gone: {some(seeds)}. "
                "If you deleted them on purpose, pass --forget-seeds."
            )

    def _why_superseded(self, key: Key, stored: ModelEvidence) -> str | None:
        """None for rows to keep. Those of an older signature stay until the current one covers every video."""
        evidence, metric = self._evidence, self._metrics.get(key.metric)
        if metric is None:
            return "row(s) of metrics that are turned off"
        if key.signature == evidence.weight_files.signature(metric):
            return None
        required = evidence.requirements(key.suite, metric)
        if stored.is_complete(required, stored.current(required)):
            return "row(s) under other parameters, weights or revisions"
        self._with_older_scores.add(key.model)
        return None


def _drop_records(store: Store, suite: str, model: str, videos: Collection[VideoId]) -> None:
    kept = [record for video, record in store.videos(suite, model).items() if video not in videos]
    store.write_videos(suite, model, kept)


def _drop_unused_real_set(store: Store, key: Key) -> None:
    if not any((store.root / key.path).parent.glob("*.jsonl")):
        (store.root / real_set_path(key.suite, key.signature)).unlink(missing_ok=True)


def _drop_rows(store: Store, key: Key, outdated: Collection[tuple[VideoId, str]]) -> None:
    store.write_rows(key, [row for video, row in store.rows(key).items() if (video, row.video_sha256) not in outdated])

"""Which stored rows are current, given the cases, the metrics and the videos on disk."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from tqdm import tqdm

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Metric
from worldatlas.metrics.evidence.hashes import Hashes
from worldatlas.metrics.evidence.rows import Row
from worldatlas.metrics.evidence.store import Key, Store
from worldatlas.metrics.evidence.weight_files import WeightFiles
from worldatlas.metrics.registry import STILL

UNREADABLE = "0" * 64

Videos = Mapping[tuple[str, str], Mapping[str, Path]]
"""By suite and model, then by sample id."""


@dataclass
class Evidence:
    root: Path
    suites: Mapping[str, Sequence[Case]]
    metrics: Sequence[Metric]
    videos: Videos
    store: Store
    hashes: Hashes
    plugins: tuple[Path, ...] = ()
    _demands: dict[tuple[str, str], dict[str, tuple[str | None, str | None]]] = field(default_factory=dict)
    _video_hashes: dict[tuple[str, str], dict[str, str]] = field(default_factory=dict)

    @cached_property
    def weight_files(self) -> WeightFiles:
        return WeightFiles(self.metrics, self.root, self.hashes, self.store.weight_digests())

    def keep_shard(self, number: int, shards: int) -> None:
        """Forget the other shards' videos. Cases are dealt in turn, so a shard is the same on every machine."""
        cases = sorted((suite, case.sample_id) for suite in self.suites for case in self.suites[suite])
        ours = set(cases[number - 1 :: shards])
        self.videos = {
            (suite, model): {name: path for name, path in videos.items() if (suite, name) in ours}
            for (suite, model), videos in self.videos.items()
        }

    def models(self, suite: str) -> list[str]:
        return sorted({model for within, model in self.videos if within == suite} | self.store.models(suite))

    def runs(self) -> Iterator[tuple[str, str]]:
        return ((suite, model) for suite in self.suites for model in self.models(suite))

    def video_hashes(self, suite: str, model: str) -> dict[str, str]:
        """Of the videos on disk. One that cannot be read gets a hash that no scored row has."""
        if (suite, model) not in self._video_hashes:
            videos = self.videos.get((suite, model), {}).items()
            progress = tqdm(videos, f"Hashing {model}", unit="video", delay=2, leave=False, disable=None)
            self._video_hashes[suite, model] = {sample_id: self._hash(path) for sample_id, path in progress}
        return self._video_hashes[suite, model]

    def demands(self, suite: str, metric: Metric) -> dict[str, tuple[str | None, str | None]]:
        """For each case that the metric applies to, the digests of the fields and files that it reads."""
        if (suite, metric.id) not in self._demands:
            self._demands[suite, metric.id] = {
                case.sample_id: (metric.case_digest(case), self._files_digest(metric.case_files(case)))
                for case in self.suites[suite]
                if metric.applies(case)
            }
        return self._demands[suite, metric.id]

    def current(self, suite: str, model: str) -> Iterator[tuple[Metric, dict[str, Row]]]:
        """Each metric's current rows, the still guard's first."""
        hashes = dict(self.video_hashes(suite, model))
        for metric in sorted(self.metrics, key=lambda metric: metric.id != STILL):
            signature = self.weight_files.signature(metric)
            rows = self.store.read(Key(suite, signature, model)) if signature else {}
            demands = self.demands(suite, metric)
            # Where the video is absent, the first row seen says which video the others must be about.
            yield (
                metric,
                {
                    sample_id: row
                    for sample_id, row in rows.items()
                    if sample_id in demands
                    and row.case_digest == demands[sample_id][0]
                    and demands[sample_id][1] in (None, row.files_digest)
                    and row.video_sha256 == hashes.setdefault(sample_id, row.video_sha256)
                },
            )

    def _files_digest(self, names: list[str]) -> str | None:
        """None where a file is absent: its evidence stands."""
        paths = [self.root / name for name in names if name]
        if not paths or not all(path.exists() for path in paths):
            return None
        return hashlib.sha256("".join(map(self._hash, paths)).encode()).hexdigest()[:16]

    def _hash(self, path: Path) -> str:
        try:
            return self.hashes.of(path)
        except OSError:
            return UNREADABLE

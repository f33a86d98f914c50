"""Spending the media budget: on the example pairs, then on each model's worst videos, then on whole cases."""

import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path

import numpy as np
from pydantic_core import to_json
from tqdm import tqdm

from worldatlas.metrics.surface.scoring import Settings, in_processes
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.benchmark.manifest import Vetoes
from worldatlas.site_builder.examples import Pair
from worldatlas.site_builder.publish.previews import (
    IMAGE_FILES,
    SHOWN_CASE_FILES,
    WORST_VIDEOS,
    Preview,
    make_preview,
    preview_name,
)
from worldatlas.site_builder.publish.views import pack_view
from worldatlas.site_builder.results.scores import OVERALL, SuiteScores

MEDIA_FOLDER = "assets/media"
_PREVIEW_FILE = re.compile(r"[0-9a-f]{16}(\.mp4|\.jpg|\.strip\.jpg|\.input\.jpg)")


def publish_media(
    benchmark: Benchmark, suites: Mapping[str, SuiteScores], pairs: Sequence[Pair], site: Path, settings: Settings
) -> list[str]:
    """Gives the names of the files published. They are kept in previews/, so a build far from the videos has them."""
    catalogue = PreviewCatalogue(benchmark, suites)
    catalogue.delete_hidden()
    folder, budget = catalogue.folder, benchmark.config.media.budget_mb * 10**6
    sizes = {path.name: path.stat().st_size for path in folder.glob("[!.]*")}
    spent = 0

    def size(preview: Preview) -> int | None:
        return sum(sizes[name] for name in preview.files) if all(name in sizes for name in preview.files) else None

    def unmade() -> Iterator[Preview]:
        nonlocal spent
        for preview in catalogue.wanted(pairs):
            if spent >= budget:
                return
            if (known := size(preview)) is not None:
                spent += known
            elif preview.source:
                yield preview

    with closing(in_processes(make_preview, unmade(), settings.worker_count(), settings.timeout)) as made:
        for preview, error in tqdm(made, "Making previews", unit="file", delay=2, disable=None):
            if isinstance(error, OSError):
                raise error
            if error is None:
                sizes |= {name: (folder / name).stat().st_size for name in preview.files}
                spent += size(preview) or 0

    published: list[str] = []
    away: list[str] = []
    absent: dict[str, object] = {"away": [], "rest": "away"}  # why each preview that the site lacks is not there
    for preview in catalogue.wanted(pairs):
        known = size(preview)
        budget -= known or 0
        if budget < 0 or (known is None and budget == 0):
            absent = {"away": away, "rest": "budget"}
            break
        if known is None:
            away.append(preview.name)
        else:
            published += preview.files
    (site / MEDIA_FOLDER).mkdir(parents=True)
    index = {"files": sorted(published), "vetoed": sorted(catalogue.vetoed), **absent}
    (site / MEDIA_FOLDER / "index.js").write_bytes(pack_view("media", to_json(index)))
    for name in published:
        shutil.copyfile(folder / name, site / MEDIA_FOLDER / name)
    return published


class PreviewCatalogue:
    """Which previews a benchmark may have, and in what order they matter."""

    def __init__(self, benchmark: Benchmark, suites: Mapping[str, SuiteScores]) -> None:
        self.folder = benchmark.workspace / "previews"
        self._benchmark = benchmark
        self._suites = {name: scores for name, scores in suites.items() if scores.models}
        self._videos_withheld = bool(benchmark.config.media.withhold_videos)
        vetoes = Vetoes(benchmark.manifest, benchmark.evidence, of_cases_only=True)
        self.vetoed = {preview_name(digest) for digest in (*vetoes.case_files, *vetoes.videos)}

    def wanted(self, pairs: Sequence[Pair]) -> Iterator[Preview]:
        seen = set(self.vetoed)
        for preview in chain(self._of_pairs(pairs), self._of_worst_videos(), self._of_whole_cases()):
            if preview.name not in seen and not (preview.is_video and self._videos_withheld):
                seen.add(preview.name)
                yield preview

    def stored_files(self) -> list[Path]:
        """Any other file in the folder is the user's."""
        return [path for path in sorted(self.folder.glob("*")) if _PREVIEW_FILE.fullmatch(path.name)]

    def unused_files(self) -> list[Path]:
        used = {name for preview in self.wanted([]) for name in preview.files}
        return [path for path in self.stored_files() if path.name not in used]

    def delete_hidden(self) -> None:
        """previews/ is committed, so what may not be shown may not stay there either.

        Under a veto, that includes previews of files that have since been replaced, which nothing ties to a case.
        """
        hidden = self.unused_files() if self.vetoed else []
        if self._videos_withheld:
            hidden += [path for path in self.stored_files() if not path.name.endswith(IMAGE_FILES)]
        for path in hidden:
            path.unlink(missing_ok=True)

    def _of_pairs(self, pairs: Sequence[Pair]) -> Iterator[Preview]:
        for pair in pairs:
            scores = self._suites[pair.suite]
            position = scores.positions[pair.sample_id]
            videos = [(model, scores.models[model].first_slots[position]) for model in (pair.high, pair.low)]
            yield from self._of_case(pair.suite, position, videos)

    def _of_worst_videos(self) -> Iterator[Preview]:
        """Every model's worst, then every model's second worst, and so on."""
        turns = []
        for suite, scores in self._suites.items():
            for name, model in scores.models.items():
                worst = np.argsort(model.scores[OVERALL], kind="stable")[:WORST_VIDEOS].tolist()
                turns += [(turn, suite, model.case_of[slot], (name, slot)) for turn, slot in enumerate(worst)]
        for _, suite, position, video in sorted(turns):
            yield from self._of_case(suite, position, [video])

    def _of_whole_cases(self) -> Iterator[Preview]:
        """Hardest first, taking the suites in turn."""
        turns = []
        for suite, scores in self._suites.items():
            totals = np.nan_to_num([model.case_scores(OVERALL)[0] for model in scores.models.values()]).sum(axis=0)
            turns += [(turn, suite, position) for turn, position in enumerate(np.argsort(totals, kind="stable"))]
        for _, suite, position in sorted(turns):
            models = self._suites[suite].models
            videos = [(name, slot) for name, model in models.items() for slot in model.slots_of(position)]
            yield from self._of_case(suite, position, videos)

    def _of_case(self, suite: str, position: int, videos: list[tuple[str, int]]) -> Iterator[Preview]:
        """The case's own files, and then these videos, each given by its model and slot."""
        scores, evidence, case = self._suites[suite], self._benchmark.evidence, self._benchmark.suites[suite][position]
        for column, is_video in SHOWN_CASE_FILES.items():
            if digest := scores.file_digest(position, column):
                at_hand = case.column(column) in evidence.case_files[suite].on_disk
                source = self._benchmark.root / case.column(column) if at_hand else None
                yield Preview(preview_name(digest), is_video, source, self.folder)
        for model, slot in videos:
            if (video := scores.models[model].videos[slot]) and video.facts:
                at_hand = video.id in evidence.video_hashes(suite, model)
                source = evidence.videos[suite, model][video.id] if at_hand else None
                yield Preview(preview_name(video.sha256), True, source, self.folder)

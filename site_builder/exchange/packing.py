"""An author's side: from a folder of videos to a bundle."""

from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from worldatlas.metrics.case import check_name
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.evidence.store import Store
from worldatlas.metrics.files import untracked_folder, validate
from worldatlas.metrics.runner.evaluate import Report, evaluate
from worldatlas.metrics.runner.settings import Settings
from worldatlas.site_builder.benchmark.check import missing_videos, stray_videos
from worldatlas.site_builder.benchmark.config import Card
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.benchmark.outputs import find_videos
from worldatlas.site_builder.benchmark.versions import joined_with
from worldatlas.site_builder.exchange.bundle import BundledRow, Header, case_digests, read_bundle, write_bundle


class Submission:
    def __init__(self, benchmark: Benchmark, videos: Path, model: str, card: dict[str, str], out: Path) -> None:
        try:
            self.model = check_name(model)
        except ValueError as error:
            raise InputError(f"--model: {error}") from None
        if not videos.is_dir():
            raise InputError(f"{videos}: no such folder")
        if out.exists():
            read_bundle(out)  # only an earlier bundle may be overwritten
        self.card, self.out = validate(Card, card, "model card"), out
        outputs = find_videos({self.model: videos}, benchmark.suites)
        self.strays = list(stray_videos(outputs, benchmark.suites))
        if outputs.problems or not outputs.videos:
            raise InputError(*(outputs.problems or self.strays or [f"{benchmark.root}: has no cases"]))
        # An author answers the cases of each version that they have any video for.
        suites = {}
        for (suite, _), found in outputs.videos.items():
            answered = {video.sample_id for video in found}
            suites[suite] = joined_with(answered, benchmark.suites[suite], benchmark.config.suite(suite))
        self.missing = list(missing_videos(outputs, suites, benchmark.config))
        # Apart from the benchmark's evidence, and kept, so that an interrupted run goes on where it stopped.
        store = Store(untracked_folder(benchmark.workspace / ".cache") / "packing")
        self.evidence = replace(benchmark.evidence, suites=suites, videos=outputs.videos, store=store)

    def score(self, settings: Settings) -> Report:
        report = evaluate(self.evidence, settings, accept_edits=True)
        report.failures |= {path: f"it cannot be read: {why}" for path, why in self.evidence.unreadable.items()}
        return report

    def write(self) -> Path:
        evidence, videos, rows = self.evidence, {}, []
        for suite in evidence.suites:
            at_hand = evidence.video_hashes(suite, self.model)
            records = {
                video: record for video, record in evidence.records(suite, self.model).items() if video in at_hand
            }
            videos[suite] = [record.model_copy(update={"copied": None}) for record in records.values()]
            for metric in evidence.metrics:
                current = evidence.current(suite, self.model, metric, records).values()
                rows += [BundledRow(suite=suite, metric=metric.id, row=row) for row in current]
        signatures = {metric.id: evidence.weight_files.signature(metric) for metric in evidence.metrics}
        header = Header(
            release=version("worldatlas"),
            model=self.model,
            card=self.card,
            signatures={name: signature for name, signature in signatures.items() if signature},
            cases={suite: case_digests(evidence, suite) for suite in evidence.suites},
            videos=videos,
        )
        write_bundle(self.out, header, rows)
        return self.out

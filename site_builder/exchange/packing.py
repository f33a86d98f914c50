"""An author's side: from a folder of videos to a bundle."""

from dataclasses import replace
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
from worldatlas.site_builder.exchange.bundle import Header, Line, case_prints, read_bundle, write_bundle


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
        self.missing = list(missing_videos(outputs, benchmark.suites))
        # Apart from the benchmark's evidence, and kept, so that an interrupted run goes on where it stopped.
        store = Store(untracked_folder(benchmark.root / ".cache") / "packing")
        self.evidence = replace(benchmark.evidence, videos=outputs.videos, store=store)

    def score(self, settings: Settings) -> Report:
        return evaluate(self.evidence, settings)

    def write(self) -> Path:
        evidence, suites = self.evidence, [suite for suite, _ in self.evidence.videos]
        lines = [
            Line(suite=suite, metric=metric.id, row=row)
            for suite in suites
            for metric, rows in evidence.current(suite, self.model)
            for name, row in rows.items()
            if name in evidence.videos[suite, self.model]
        ]
        signatures = {
            metric.id: signature
            for metric in evidence.metrics
            if (signature := evidence.weight_files.signature(metric))
        }
        cases = {suite: case_prints(evidence, suite) for suite in suites}
        write_bundle(
            self.out, Header(format=1, model=self.model, card=self.card, signatures=signatures, cases=cases), lines
        )
        return self.out

"""An author's side: from a kit, zipped or not, and a folder of videos to a bundle."""

import shutil
import zipfile
import zlib
from dataclasses import replace
from importlib.metadata import version
from itertools import product
from pathlib import Path

from worldatlas.metrics.errors import InputError, raising_together, require_known
from worldatlas.metrics.files import drafting, read_json, untracked_folder, validate
from worldatlas.metrics.surface.evidence import Evidence, Store, VideoId, sha256
from worldatlas.metrics.surface.model import Case, Name
from worldatlas.metrics.surface.scoring import Report, Settings, evaluate
from worldatlas.site_builder.benchmark.check import missing_videos, stray_videos
from worldatlas.site_builder.benchmark.config import Card
from worldatlas.site_builder.benchmark.folder import Benchmark, cache_home, open_benchmark
from worldatlas.site_builder.benchmark.outputs import Outputs, videos_at
from worldatlas.site_builder.benchmark.versions import joined_since, joined_with
from worldatlas.site_builder.exchange.bundle import BundledRow, Header, case_digests, read_bundle, write_bundle
from worldatlas.site_builder.exchange.kit import CONTENTS_FILE, Contents, KitFile


class BundlePacker:
    def __init__(self, kit: Path, videos: str, model: str, card: dict[str, str], out: Path, since: str) -> None:
        """All that can be checked without scoring is checked here."""
        benchmark, listed = _open_kit(kit)
        self.model = validate(Name, model, "--model")
        if out.exists():
            read_bundle(out)  # only an earlier bundle may be overwritten
        self.card, self.out = validate(Card, card, "model card"), out
        outputs = videos_at(videos, self.model, benchmark.listed_cases)
        self.warnings = list(stray_videos(outputs, benchmark.suites))
        if outputs.problems or not outputs.videos:
            raise InputError(*(outputs.problems or self.warnings or [f"{benchmark.root}: has no cases"]))
        suites, outputs.videos = _answered(benchmark, outputs, since)
        if not suites:
            raise InputError(f"{videos}: holds no video for a case that joined in {since} or later")
        self.gaps = list(missing_videos(outputs, suites, benchmark.config))
        """Why the row would be unranked. Scoring adds to them."""
        # Apart from the benchmark's evidence, and kept, so that an interrupted run goes on where it stopped.
        store = Store(untracked_folder(benchmark.workspace / ".cache") / "packing")
        store.remember_weights(expected_weights := benchmark.evidence.store.weight_digests())
        self.evidence = replace(benchmark.evidence, suites=suites, videos=outputs.videos, store=store)
        _use_original_digests(self.evidence, listed)
        _require_files(kit, _absent_files(self.evidence))
        for weights, digest in self.evidence.weight_files.digests.items():  # `add` would refuse the bundle
            name, network = weights.public_name, weights.network
            if expected_weights.get(replace(weights, source=name), digest) != digest:
                self.warnings.append(f"{name}: not the {network} weights that the benchmark was last scored with")

    def score(self, settings: Settings) -> Report:
        report = evaluate(self.evidence, settings, accept_edits=True, real_sets=False)
        report.failures |= {path: f"it cannot be read: {why}" for path, why in self.evidence.unreadable.items()}
        self.gaps += [f"{path} failed" for path in report.failures]
        for metric in self.evidence.metrics:
            # Without a signature, the maintainer lacks the weights too.
            if metric.id in report.unavailable and self.evidence.weight_files.signature(metric):
                self.gaps.append(f"{metric.id} is required, and was not measured")
        return report

    def write(self) -> Path:
        evidence, videos, rows = self.evidence, {}, []
        for suite in evidence.suites:
            at_hand = evidence.video_hashes(suite, self.model)
            stored = evidence.of_model(suite, self.model)
            in_order = sorted(at_hand, key=lambda video: video.order)
            videos[suite] = [stored.records[video].replace(copied=None) for video in in_order]
            for metric in evidence.metrics:
                current = stored.current(evidence.requirements(suite, metric))
                kept = [row for video, row in current.items() if video in at_hand]
                rows += [BundledRow(suite=suite, metric=metric.id, row=row) for row in kept]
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


def _answered(
    benchmark: Benchmark, outputs: Outputs, since: str
) -> tuple[dict[str, list[Case]], dict[tuple[str, str], dict[VideoId, Path]]]:
    """The cases that the bundle answers, and their videos. It answers all of a version's new cases, or none."""
    versions = {name for suite in benchmark.suites for name in benchmark.config.suite(suite).versions}
    require_known([since] if since else [], versions, "--since: no suite has a version")
    suites, videos = {}, {}
    for (suite, model), found in outputs.videos.items():
        settings = benchmark.config.suite(suite)
        cases = joined_with({video.sample_id for video in found}, benchmark.suites[suite], settings)
        if wanted := {case.sample_id: case for case in cases if not since or joined_since(case, settings, since)}:
            suites[suite] = list(wanted.values())
            videos[suite, model] = {video: path for video, path in found.items() if video.sample_id in wanted}
    return suites, videos


def _use_original_digests(evidence: Evidence, listed: list[KitFile]) -> None:
    """A kit's files are rewritten copies. The rows must record the originals' digests, or `add` would refuse them."""
    with raising_together() as problems:
        for files, file in product(evidence.case_files.values(), listed):
            if file.digest and file.path in files.on_disk:
                files.digests[file.path] = file.digest
                if files.on_disk[file.path] not in (file.digest, file.rewritten_digest):
                    problems.append(f"{evidence.root / file.path}: is not the benchmark's file, byte for byte")


def _absent_files(evidence: Evidence) -> dict[str, str]:
    """The case files that scoring would read and the kit lacks, with the column that names each."""
    absent = {}
    for (suite, _), videos in evidence.videos.items():
        for case in (evidence.cases[suite][video.sample_id] for video in videos):
            read = {column for metric in evidence.metrics if metric.applies(case) for column in metric.file_columns()}
            for column in sorted(filter(case.column, read)):
                if case.column(column) not in evidence.case_files[suite].on_disk:
                    absent[case.column(column)] = column
    return absent


def _require_files(kit: Path, absent: dict[str, str]) -> None:
    """`absent` gives the kind of each file."""
    where = "unpack the zip, put them in its folder, and pass that folder" if kit.is_file() else "put them there"
    if absent:
        raise InputError(
            f"{kit}: scoring needs {len(absent)} file(s) that it lacks. Get them from the maintainer, and {where}:",
            *(f"{path} ({kind.replace('_', ' ')})" for path, kind in sorted(absent.items())),
        )


def _open_kit(kit: Path) -> tuple[Benchmark, list[KitFile]]:
    """The benchmark, and the files that its kit.json lists. A plain benchmark folder lists none."""
    if not kit.exists():
        raise InputError(f"{kit}: no such kit or folder")
    root = _unpacked(kit) if kit.is_file() else kit
    if not (path := root / CONTENTS_FILE).exists():
        return open_benchmark(root), []
    document = read_json(path)
    if isinstance(document, dict) and document.get("format") not in (1, 2):
        raise InputError(f"{path}: not a kit of format 1 or 2; upgrade worldatlas")
    listed = validate(Contents, document, str(path)).files
    plugins = [file.path for file in listed if file.kind == "plugin"]
    _require_files(kit, {plugin: "plugin" for plugin in plugins if not (root / plugin).exists()})
    return open_benchmark(root), listed


def _unpacked(path: Path) -> Path:
    """Unpacks the kit into the user's cache. It stays there, so that an interrupted `pack` can resume."""
    folder = cache_home() / f"kit-{sha256(path)[:16]}"
    if folder.exists():
        return folder
    try:
        with zipfile.ZipFile(path) as archive, drafting(folder) as draft:
            if CONTENTS_FILE not in archive.namelist():
                raise InputError(f"{path}: not a kit, as it has no {CONTENTS_FILE}; unpack it and pass the folder")
            if sum(member.file_size for member in archive.infolist()) > shutil.disk_usage(folder.parent).free:
                raise InputError(f"{path}: {folder.parent} has no room to unpack it")
            archive.extractall(draft)
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise InputError(f"{path}: not a whole kit: it is cut off, damaged, or some other file") from None
    except RuntimeError:  # what zipfile raises for a password, and for a compression that it lacks
        raise InputError(f"{path}: has a password, or an unusual compression; unpack it and pass the folder") from None
    return folder

"""A benchmark folder, read whole, and where its evidence and caches go. Reading it writes nothing into it."""

import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from worldatlas.metrics.errors import InputError, collecting
from worldatlas.metrics.files import read_text, read_validated, write_atomically
from worldatlas.metrics.surface.evidence import Evidence, Hashes, Store, locked, short_digest
from worldatlas.metrics.surface.model import (
    DEFAULT_METRICS,
    WITH_ACTIONS,
    Case,
    Metric,
    OverallRule,
    Registry,
    chosen_rule,
    overall_rule,
    without_aliases,
)
from worldatlas.site_builder.benchmark.cases import case_table, manifest_cases, read_cases
from worldatlas.site_builder.benchmark.config import Card, Config, config_file, read_config
from worldatlas.site_builder.benchmark.listing import composed
from worldatlas.site_builder.benchmark.manifest import Manifest
from worldatlas.site_builder.benchmark.near_misses import near_misses
from worldatlas.site_builder.benchmark.outputs import locate_videos
from worldatlas.site_builder.benchmark.ratings import Vote, read_ratings, read_votes
from worldatlas.site_builder.benchmark.studies import read_study_votes
from worldatlas.site_builder.benchmark.summaries import read_summaries
from worldatlas.site_builder.benchmark.versions import version_problems
from worldatlas.site_builder.resources import MANIFEST

REMOVED_FILE = "removed.txt"
"""Lists the models that stay off the site, though their videos, ratings, votes or published figures are still here."""
_WRITTEN = ("evidence", "previews")


class Benchmark:
    def __init__(self, root: Path) -> None:
        """Reads on past every problem that it can, so that all are reported at once."""
        if not root.is_dir():
            raise InputError(f"{root}: no such folder")
        root, fatal, problems = root.resolve(), list[str](), list[str]()
        self.root, self.config, self.registry = root, Config(), Registry()
        with collecting(fatal):
            self.config_file = config_file(root)
            self.config = read_config(self.config_file)
            self.registry = Registry(root / name for name in self.config.plugins)
            self._configured_metrics(suites=(), has_actions=False)  # for its problems, whatever the cases have
        self.docs = root / self.config.docs
        summaries = read_summaries(root / "historical", problems, self.registry.classes)
        with collecting(fatal):
            self.manifest = Manifest(self.docs / MANIFEST, root, self.docs)
            listed = case_table(root)
            cases = read_cases(listed, problems) if listed else manifest_cases(self.manifest.case_records, problems)
            if not (cases or summaries or problems):
                advice = "list them in cases.csv, by sample_id"
                raise InputError(f"{listed or root}: no cases; {advice}", *near_misses(root))
            ratings = read_ratings(root, problems)
            votes = [*read_votes(root, cases, problems), *read_study_votes(root, problems)]
        if fatal:
            raise InputError(*fatal, *problems)

        self.removed = removed_models(root)
        self.summaries = [summary for summary in summaries if summary.model not in self.removed]
        self.ratings = [rating for rating in ratings if rating.model not in self.removed]
        self.votes = [vote for vote in votes if self.removed.isdisjoint(vote.models)]
        self.listed_cases = cases
        """The cases in their table's own order, which {index} counts in."""
        self.suites = _by_suite(cases, self.config)
        self.cases = [case for of_suite in self.suites.values() for case in of_suite]
        for suite, of_suite in self.suites.items():
            problems += version_problems(suite, of_suite, self.config.suite(suite))
        self.suite_names = {*self.suites, *(summary.suite for summary in self.summaries)}
        """Also of the suites that have summaries and no cases."""
        self.metrics = self._configured_metrics(self.suite_names, any(case.has_actions for case in cases))
        """Every metric that runs, the guards among them."""
        self.outputs = locate_videos(root, self.config.video_patterns, cases, self.removed)
        self.problems = [*problems, *self.outputs.problems, *_reassigned(self)]
        """Any of these stops every command but `check`."""

    @cached_property
    def workspace(self) -> Path:
        """Holds evidence/, previews/ and .cache/. It is `root` or, if that is read-only, a copy in the user's cache."""
        root = self.root
        if all(is_writable(folder) for folder in (root, *(root / name for name in _WRITTEN)) if folder.exists()):
            return root
        copy = cache_home() / short_digest(str(root))
        found = [root / "probe.json", *(path for name in _WRITTEN for path in sorted((root / name).rglob("*")))]
        files = [path for path in found if path.is_file()]
        stamp = short_digest(repr([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]))
        with locked(copy.with_suffix(".lease")):
            if not (copy / stamp).exists():
                shutil.rmtree(copy, ignore_errors=True)
                copy.mkdir()
                for path in (path for path in files if path.suffix != ".lease"):
                    target = copy / path.relative_to(root)
                    target.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, target)
                (copy / stamp).touch()
        return copy

    @cached_property
    def evidence(self) -> Evidence:
        store, cache, videos = Store(self.workspace / "evidence"), self.workspace / ".cache", self.outputs.videos
        return Evidence(
            self.root, self.suites, self.metrics, videos, store, Hashes(cache), cache, self.registry.plugins
        )

    def overall_rule(self, suite: str) -> OverallRule:
        return overall_rule(self.metrics, self._chosen_rule(suite), self.config.suite(suite).allow_stills)

    def votes_between(self, measured: Iterable[tuple[str, str]]) -> list[Vote]:
        """The votes on our cases whose models both have a row: as one of these suites and models, or by a summary."""
        rows = {*measured, *((summary.suite, summary.model) for summary in self.summaries)}
        on_cases = (vote for vote in self.votes if vote.sample_id in self.evidence.cases.get(vote.suite, {}))
        return [vote for vote in on_cases if all((vote.suite, model) in rows for model in vote.models)]

    def card_file(self, model: str) -> Path:
        return self.root / "models" / f"{model}.json"

    def cards(self) -> dict[str, Card]:
        """The model cards that came in bundles, with what benchmark.yml says laid over them."""
        submitted = sorted((self.root / "models").glob("[!.]*.json"))
        cards = {path.stem: read_validated(Card, path) for path in submitted}
        return cards | {model: cards.get(model, Card()).updated(own) for model, own in self.config.models.items()}

    def require_writable(self) -> None:
        """Stops a command whose result belongs in the benchmark folder, if that is read-only."""
        if self.workspace != self.root:
            raise InputError(f"{self.root}: the folder is read-only")

    def _chosen_rule(self, suite: str) -> OverallRule:
        setting = self.config.suite(suite).overall or self.config.overall
        return chosen_rule(setting, self.registry, f"{self.config_file}: overall")

    def _configured_metrics(self, suites: Iterable[str], has_actions: bool) -> list[Metric]:
        """The default metrics, those that the settings name, and those of each suite's Overall."""
        config, registry, place = self.config, self.registry, str(self.config_file)
        named = without_aliases(config.metrics)
        registry.resolve([*named, *config.examples.min_gap], place)
        off = registry.turned_off(named, place)
        for suite in ("", *config.suites):  # a mistake is reported even in a suite that has no cases yet
            self._chosen_rule(suite)
        in_overall = [name for suite in suites for name in self._chosen_rule(suite).metrics]
        by_default = [*DEFAULT_METRICS, *([WITH_ACTIONS] if has_actions else [])]
        wanted = {*by_default, *registry.from_files, *in_overall, *registry.resolve(named, place)} - off
        parameters: dict[str, dict[str, Any]] = {name: values for name, values in named.items() if values}
        if config.reference_frames:
            for name, metric in registry.classes.items():
                if "reference_video" in metric.reads and not metric.credit:
                    parameters[name] = {"frames": config.reference_frames} | parameters.get(name, {})
        return registry.configure(wanted, parameters, f"{place}: metrics")


def open_benchmark(root: Path) -> Benchmark:
    benchmark = Benchmark(root)
    if benchmark.problems:
        raise InputError(*benchmark.problems)
    return benchmark


def _reassigned(benchmark: Benchmark) -> Iterator[str]:
    """Videos that are matched by position would change cases whenever the table is sorted, or gains or loses a row."""
    for model in sorted(benchmark.outputs.by_position):
        evidence = benchmark.evidence
        scored_as: dict[str, set[str]] = defaultdict(set)
        for suite in benchmark.suites:
            for record in evidence.store.videos(suite, model).values():
                scored_as[record.video_sha256].add(record.sample_id)
        moved = [
            f"{evidence.videos[suite, model][video]} was scored as {min(scored_as[sha256])}, not {video.sample_id}"
            for suite in benchmark.suites
            for video, sha256 in evidence.video_hashes(suite, model).items()
            if sha256 in scored_as and video.sample_id not in scored_as[sha256]
        ]
        if moved:
            yield (
                f"{model}: the order of the cases has changed, and {{index}} would give {len(moved)} video(s) to other "
                f"cases: {moved[0]}. Restore the order, or give each case its number in a column named index"
            )


def _by_suite(cases: Iterable[Case], config: Config) -> dict[str, list[Case]]:
    """Sorted, so that the order of a file's rows cannot move a bootstrap interval."""
    suites: dict[str, list[Case]] = {}
    for case in sorted(cases, key=lambda case: (case.suite, case.sample_id)):
        settings = config.suite(case.suite)
        # A suite can fill these columns for all its cases that leave them blank.
        defaults = {"duration": settings.duration, "pose_convention": settings.pose_convention}
        filled = {name: value for name, value in defaults.items() if value and not case.column(name)}
        suites.setdefault(case.suite, []).append(case.model_copy(update=filled) if filled else case)
    return suites


def removed_models(root: Path) -> set[str]:
    path = root / REMOVED_FILE
    lines = read_text(path).split("\n") if path.exists() else []
    return {composed(line) for line in lines if line.strip()}


def write_removed(root: Path, models: Iterable[str]) -> None:
    if text := "".join(f"{model}\n" for model in sorted(models)):
        write_atomically(root / REMOVED_FILE, text.encode())
    else:
        (root / REMOVED_FILE).unlink(missing_ok=True)


def is_writable(folder: Path) -> bool:
    """The mode is asked too, as root may write where its owner meant nobody to."""
    return os.access(folder, os.W_OK) and bool(folder.stat().st_mode & 0o222)


def cache_home() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "worldatlas" / "benchmarks"
    with suppress(OSError):
        cache.mkdir(parents=True, exist_ok=True)
        if is_writable(cache):
            return cache
    return Path(tempfile.mkdtemp(prefix="worldatlas-"))

"""A benchmark folder, read whole."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Metric
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.evidence.current import Evidence
from worldatlas.metrics.evidence.hashes import Hashes
from worldatlas.metrics.evidence.store import Store
from worldatlas.metrics.files import read_json, validate
from worldatlas.metrics.registry import DEFAULT_METRICS, GUARDS, Registry, without_aliases
from worldatlas.site_builder.benchmark.cases import case_file, collect, read_cases
from worldatlas.site_builder.benchmark.config import Card, Config, read_config
from worldatlas.site_builder.benchmark.outputs import Outputs, find_videos, model_folders
from worldatlas.site_builder.benchmark.summaries import Summary, read_summaries
from worldatlas.site_builder.examples.manifest import Manifest, read_manifest
from worldatlas.site_builder.resources import MANIFEST


@dataclass
class Benchmark:
    root: Path
    config: Config
    registry: Registry
    metrics: list[Metric]
    """With the guards."""
    overall: list[str]
    suites: dict[str, list[Case]]
    summaries: list[Summary]
    manifest: Manifest
    outputs: Outputs
    problems: list[str]
    """Any of these stops every command but `check`."""

    @property
    def docs(self) -> Path:
        return self.root / self.config.docs

    @cached_property
    def evidence(self) -> Evidence:
        store, hashes = Store(self.root / "evidence"), Hashes(self.root / ".cache")
        return Evidence(self.root, self.suites, self.metrics, self.outputs.videos, store, hashes, self.registry.plugins)

    def cards(self) -> dict[str, Card]:
        """Those that came in bundles, unless benchmark.yml has its own."""
        submitted = sorted((self.root / "models").glob("[!.]*.json"))
        return {path.stem: validate(Card, read_json(path), str(path)) for path in submitted} | self.config.models


def open_benchmark(root: Path) -> Benchmark:
    benchmark = read_benchmark(root)
    if benchmark.problems:
        raise InputError(*benchmark.problems)
    return benchmark


def read_benchmark(root: Path) -> Benchmark:
    """Reads on past every problem that it can, so that all are reported at once."""
    if not root.is_dir():
        raise InputError(f"{root}: no such folder")
    root = root.resolve()
    fatal: list[str] = []
    problems: list[str] = []
    config = Config()
    try:
        config, config_path = read_config(root)
        registry = Registry(root / name for name in config.plugins)
        metrics, overall = _configure(config, registry, str(config_path))
    except InputError as error:
        fatal += error.problems
    summaries = read_summaries(root / "historical", problems)
    suites: dict[str, list[Case]] = defaultdict(list)
    try:
        manifest = read_manifest(root / config.docs / MANIFEST, root, root / config.docs)
        listed = case_file(root)
        cases = read_cases(listed, problems) if listed else collect(manifest.case_records, problems, repeats=True)
        if not (cases or summaries or problems):
            raise InputError(f"{listed or root}: no cases; list them in cases.csv, with sample_id and input_image")
    except InputError as error:
        fatal += error.problems
    if fatal:
        raise InputError(*fatal, *problems)
    # Sorted, so that the order of a file's rows cannot move a bootstrap interval.
    for case in sorted(cases, key=lambda case: (case.suite, case.sample_id)):
        suites[case.suite].append(case)
    if config.demo:
        from worldatlas.site_builder.validity.controls import render_controls

        render_controls(root, cases)
    outputs = find_videos(model_folders(root / "outputs", problems), suites)
    problems += outputs.problems
    return Benchmark(root, config, registry, metrics, overall, dict(suites), summaries, manifest, outputs, problems)


def _configure(config: Config, registry: Registry, place: str) -> tuple[list[Metric], list[str]]:
    given = without_aliases(config.metrics)
    registry.resolve([*given, *config.overall, *config.examples.min_gap], place)
    off = registry.resolve((name for name, parameters in given.items() if parameters is False), place)
    named = registry.resolve(config.overall, place)
    overall = [metric_id for metric_id in named if metric_id not in off]
    if guards := sorted(set(GUARDS) & {*off, *named}):
        raise InputError(f"{place}: {guards[0]} is a guard: it always runs, and is no part of `overall`")
    wanted = [*DEFAULT_METRICS, *registry.from_files, *overall, *registry.resolve(given, place)]
    parameters = {name: parameters for name, parameters in given.items() if parameters}
    return registry.configure(set(wanted) - set(off), parameters, f"{place}: metrics"), overall

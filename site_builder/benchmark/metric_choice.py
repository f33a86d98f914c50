"""Which metrics benchmark.yml asks for, and with what parameters."""

from collections.abc import Iterable
from typing import Any

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.surface.model import (
    DEFAULT_CREDITS,
    DEFAULT_METRICS,
    DEFAULT_PARTS,
    GUARDS,
    Metric,
    Registry,
    without_aliases,
)
from worldatlas.site_builder.benchmark.config import Config


def listed_overall(config: Config, suite: str, registry: Registry, place: str) -> list[str] | None:
    """None where the suite has the default Overall."""
    names = config.suite(suite).overall or config.overall
    return None if names is None else registry.resolve(names, place)


def configured_metrics(config: Config, suites: Iterable[str], registry: Registry, place: str) -> list[Metric]:
    """The default ones, those named, and those of each suite's Overall."""
    given = without_aliases(config.metrics)
    lists = [config.overall, *(settings.overall for settings in config.suites.values())]
    in_lists = [name for names in lists for name in names or ()]
    registry.resolve([*given, *in_lists, *config.examples.min_gap], place)
    off = registry.resolve((name for name, parameters in given.items() if parameters is False), place)
    by_default = [*(name for names in DEFAULT_PARTS.values() for name in names), *DEFAULT_CREDITS]
    in_overall = []
    for suite in suites:
        listed = listed_overall(config, suite, registry, place)
        in_overall += by_default if listed is None else listed
    if guards := sorted(set(GUARDS) & {*off, *in_overall}):
        raise InputError(f"{place}: {guards[0]} is a guard: it always runs, and is no part of `overall`")
    wanted = {*DEFAULT_METRICS, *registry.from_files, *in_overall, *registry.resolve(given, place)} - set(off)
    parameters: dict[str, dict[str, Any]] = {name: values for name, values in given.items() if values}
    if config.reference_frames:
        for name, metric in registry.classes.items():
            if "reference_video" in metric.reads and not metric.credit:
                parameters[name] = {"frames": config.reference_frames} | parameters.get(name, {})
    return registry.configure(wanted, parameters, f"{place}: metrics")

"""Every metric by id: ours, those of installed packages, and those in users' files."""

import hashlib
import os
import pkgutil
import re
import sys
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from importlib import import_module
from importlib.metadata import EntryPoint, EntryPoints, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any, get_args

from worldatlas.metrics import formulas
from worldatlas.metrics.definition import DIMENSIONS, SHARED_NAMES, Metric
from worldatlas.metrics.errors import InputError, collecting, nearest, raising_together, require_known
from worldatlas.metrics.files import read_text, validate

# Each is the id of a class in metrics.formulas. The order is that of the leaderboard's columns.
DEFAULT_METRICS = (
    "style_consistency",
    "background_consistency",
    "brightness_distribution_consistency",
    "color_temperature_constraint",
    "sharpness_retention",
    "sharpness_energy_retention",
    "style_consistency_resnet18",
)
LARGE_NETWORKS = ("vqa_score", "kernel_distance", "frechet_distance")
"""Each downloads over a gigabyte and wants a GPU, so nothing runs it unless it is named."""
OPTIONAL_METRICS = (
    "subject_consistency",
    "temporal_flickering",
    "segment_continuity",
    "psnr",
    "ssim",
    "lpips",
    "rollout_drift",
    "scene_persistence",
    "length_credit",
    "motion_credit",
    "prompt_credit",
    "camera_following",
    "rotation_error",
    "translation_error",
    "action_accuracy",
    "action_latency",
    "prompt_alignment",
    "input_fidelity",
    "motion_magnitude",
    "scene_rigidity",
    "epipolar_error",
    "epipolar_inlier_rate",
    "feature_match_coverage",
    "photometric_consistency",
    "revisit_consistency",
    "spatial_iou",
    "spatiotemporal_iou",
    "weighted_spatial_iou",
    *LARGE_NETWORKS,
)
WITH_ACTIONS = "action_latency"
"""It runs unasked for cases with actions, though it is no part of Overall."""
# The name of a dimension does not bring these: they are slow, for fixed cameras only, or made for the default Overall.
_ONLY_BY_NAME = {*LARGE_NETWORKS, "lpips", "spatial_iou", "spatiotemporal_iou", "weighted_spatial_iou"}
_ONLY_BY_NAME |= {"length_credit", "motion_credit", "prompt_credit", "scene_persistence", "scene_rigidity"}
GUARDS = STILL, FIRST_FRAME = ("still", "first_frame")
ALIASES = {"color_temperature_consistency": "color_temperature_constraint"}
ENTRY_POINTS = "worldatlas.metrics"
_PLUGIN_PREFIX = "worldatlas_plugin_"


def canonical(metric_id: str) -> str:
    return ALIASES.get(metric_id, metric_id)


def without_aliases(by_id: Mapping[str, Any]) -> dict[str, Any]:
    """Where both an id and its alias are given, the id wins."""
    return {canonical(key): value for key, value in by_id.items() if key not in ALIASES or ALIASES[key] not in by_id}


def _defined_in(module: ModuleType) -> list[type[Metric]]:
    classes = (value for value in vars(module).values() if isinstance(value, type) and issubclass(value, Metric))
    return [found for found in classes if found.__module__ == module.__name__ and "id" in vars(found)]


@cache
def builtin() -> dict[str, type[Metric]]:
    modules = [f"formulas.{module.name}" for module in pkgutil.iter_modules(formulas.__path__)]
    modules += [f"guards.{name}" for name in GUARDS]
    by_id = {found.id: found for name in modules for found in _defined_in(import_module(f"worldatlas.metrics.{name}"))}
    return {metric_id: by_id[metric_id] for metric_id in DEFAULT_METRICS + OPTIONAL_METRICS + GUARDS}


def load_plugin(path: Path) -> list[type[Metric]]:
    """Run a user's file. The module is named after its text, so that workers can unpickle its metrics."""
    source = read_text(path)
    name = _PLUGIN_PREFIX + hashlib.sha256(source.encode()).hexdigest()[:16]
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        vars(module).update(__file__=str(path), __source__=source)
        try:
            exec(compile(source, str(path), "exec"), vars(module))
        except Exception as error:
            del sys.modules[name]
            raise InputError(f"{path}: {type(error).__name__}: {error}") from None
    if not (found := _defined_in(sys.modules[name])):
        raise InputError(f"{path}: defines no subclass of worldatlas.Metric with an id")
    return found


def _installed_metric(entry: EntryPoint) -> type[Metric]:
    place = f"entry point {entry.name} ({entry.value})"
    try:
        found = entry.load()
    except Exception as error:
        raise InputError(f"{place}: {type(error).__name__}: {error}") from None
    if not (isinstance(found, type) and issubclass(found, Metric) and hasattr(found, "id")):
        raise InputError(f"{place}: is no subclass of worldatlas.Metric with an id")
    return found


def _check_settings(metric: type[Metric], place: str) -> None:
    """A parameter that is named like a setting stands in for it, which only its type can show to be meant."""
    for name in sorted(Metric.__class_vars__ - {"id", *SHARED_NAMES}):
        parameter = metric.model_fields.get(name)
        value = parameter.get_default(call_default_factory=True) if parameter else getattr(metric, name)
        (setting_type,) = get_args(Metric.__annotations__[name])
        advice = " is a setting of every metric, so rename this parameter" if parameter else ""
        if parameter and setting_type is bool:  # any flag would fit
            raise InputError(f"{place}: {metric.id}.{name}{advice}; or, if you mean the setting, remove its type")
        validate(setting_type, value, f"{place}: {metric.id}.{name}{advice}")


def _entry_points() -> EntryPoints:
    """Finding them reads a file of every package, so it is repeated only when a folder of packages has changed."""
    folders = [Path(name).absolute() for name in sys.path if os.access(name or ".", os.R_OK)]
    return _entry_points_while(tuple((folder, folder.stat().st_mtime_ns) for folder in folders))


@lru_cache(maxsize=1)
def _entry_points_while(_unchanged_folders: tuple[tuple[Path, int], ...]) -> EntryPoints:
    return entry_points(group=ENTRY_POINTS)


class Registry:
    def __init__(self, plugins: Iterable[Path] = ()) -> None:
        self.plugins = tuple(path.absolute() for path in plugins)
        self.classes = dict(builtin())
        for entry in _entry_points():
            self._add(_installed_metric(entry), f"entry point {entry.name}")
        self.from_files = {self._add(found, str(path)): path for path in self.plugins for found in load_plugin(path)}

    def _add(self, found: type[Metric], place: str) -> str:
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,63}", found.id):
            raise InputError(f"{place}: the id {found.id!r} should be lower-case letters, digits and underscores")
        if found.id in (*self.classes, *ALIASES, *DIMENSIONS, "overall", "index", "validity", "videos"):
            raise InputError(f"{place}: the id {found.id!r} is taken")
        require_known([found.dimension], DIMENSIONS, f"{place}: unknown dimension")
        _check_settings(found, place)
        self.classes[found.id] = found
        return found.id

    def resolve(self, names: Iterable[str], place: str) -> list[str]:
        """Canonical ids, each once. A dimension's name stands for its built-in metrics, diagnostics aside."""
        ids = []
        with raising_together() as problems:
            for name in names:
                if name in DIMENSIONS:
                    members = [found for found in builtin().values() if found.dimension == name]
                    ids += [found.id for found in members if not found.diagnostic and found.id not in _ONLY_BY_NAME]
                elif canonical(name) in self.classes:
                    ids.append(canonical(name))
                else:
                    problems.append(f"{place}: unknown metric {name!r}; {nearest(name, self.classes)}")
        return list(dict.fromkeys(ids))

    def turned_off(self, settings: Mapping[str, Any], place: str) -> set[str]:
        """The metrics whose setting is False."""
        off = self.resolve((name for name, setting in settings.items() if setting is False), place)
        if guards := [name for name in GUARDS if name in off]:
            raise InputError(f"{place}: {guards[0]} is a guard: it always runs, and is no part of `overall`")
        return set(off)

    def configure(self, ids: Iterable[str], parameters: Mapping[str, Mapping[str, Any]], place: str) -> list[Metric]:
        """These metrics and the guards, in column order."""
        wanted, named, configured = {*ids, *GUARDS}, without_aliases(parameters), []
        with raising_together() as problems:
            unknown = [name for name in named if name not in self.classes]
            problems += [f"{place}: unknown metric {name!r}; {nearest(str(name), self.classes)}" for name in unknown]
            for metric_id, found in self.classes.items():
                if metric_id in wanted or metric_id in named:
                    with collecting(problems):
                        configured.append(validate(found, dict(named.get(metric_id, {})), f"{place}: {metric_id}"))
        return [metric for metric in configured if metric.id in wanted]

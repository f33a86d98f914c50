"""A digest of the code behind a user's metric, so that editing it outdates its scores."""

import hashlib
import sys
from functools import cache
from pathlib import Path
from types import ModuleType

from worldatlas.metrics.files import read_text

_INSTALLED = {"site-packages", "dist-packages"}


@cache
def code_digest(metric: type) -> str | None:
    """Of the metric's module, and of the author's other modules that it uses. None for our own metrics."""
    if _package(metric.__module__) == "worldatlas":
        return None
    sources: dict[str, str] = {}
    waiting = [sys.modules[metric.__module__]]
    while waiting:
        module = waiting.pop()
        if module.__name__ not in sources:
            sources[module.__name__] = vars(module).get("__source__") or read_text(Path(str(module.__file__)))
            waiting += [used for used in _used_by(module) if _is_authors(used, _package(metric.__module__))]
    return hashlib.sha256("\0".join(sorted(sources.values())).encode()).hexdigest()[:16]


def _package(module_name: str) -> str:
    return module_name.partition(".")[0]


def _used_by(module: ModuleType) -> list[ModuleType]:
    values = vars(module).values()
    homes = [sys.modules.get(str(getattr(value, "__module__", ""))) for value in values if callable(value)]
    return [found for found in (*values, *homes) if isinstance(found, ModuleType)]


def _is_authors(module: ModuleType, own_package: str) -> bool:
    package, file = _package(module.__name__), Path(vars(module).get("__file__") or "")
    if file.suffix != ".py" or package == "worldatlas" or package in sys.stdlib_module_names:
        return False
    return package == own_package or not _INSTALLED.intersection(file.parts)

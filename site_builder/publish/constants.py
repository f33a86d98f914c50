"""The source files and numeric constants behind a metric, read from its code, so that its page cannot go stale.

The code is parsed and not imported, as some of it takes seconds to load.
"""

import ast
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from worldatlas.metrics.files import read_text
from worldatlas.metrics.surface.model import Metric, author_sources, builtin
from worldatlas.site_builder.resources import PACKAGE

_ENGINE = "worldatlas.metrics."
# The rest of the engine decodes videos, reads files, or is a published network.
_PACKAGES = ("formulas", "guards", "features", "motion", "matching", "prompts")
_MEASURING = re.compile(rf"{_ENGINE}({'|'.join(_PACKAGES)}|sampling|maths)\b(?!\.(base|extraction|resampling)$)")
_QUOTE = re.compile(r"\{\{ (?P<name>[\w.]+)(?:\[(?P<key>\w+)\])?(?P<percent>:%)? \}\}")
Address = tuple[str, str]
"""A module, and a name in it."""


class Constant(NamedTuple):
    module: str
    name: str
    expression: str

    @property
    def value(self) -> Any:
        if self.module not in sys.modules:
            with suppress(ValueError):
                return ast.literal_eval(self.expression)
        return getattr(import_module(self.module), self.name)


@cache
def _parse(source: str) -> dict[str, ast.AST | Address]:
    """For each name in a module, the code that defines it or the address that it is imported from."""
    tree, names = ast.parse(source), dict[str, ast.AST | Address]()
    for node in ast.walk(tree):  # slow modules are imported inside functions
        if isinstance(node, ast.ImportFrom) and node.module:
            names |= {alias.asname or alias.name: (node.module, alias.name) for alias in node.names}
    for statement in tree.body:
        match statement:
            case ast.FunctionDef(name=name):
                names[name] = statement
            case ast.ClassDef():
                names |= _class_parts(statement)
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), value=ast.expr() as value):
                names[name] = value
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                names.update(zip(map(ast.unparse, targets), values, strict=False))
    return names


def _class_parts(whole: ast.ClassDef) -> dict[str, ast.AST]:
    """The class, and under `Class.method` each method that counts only if some code that is reached names it.

    The engine calls a metric's or a feature's methods, so those always count, except `explain`, which moves no score.
    """
    has_hooks = any(ast.unparse(base) != "NamedTuple" for base in whole.bases)
    methods = [part for part in whole.body if isinstance(part, ast.FunctionDef) and not part.name.startswith("__")]
    apart = [method for method in methods if method.name == "explain" or not has_hooks]
    rest = ast.Module([part for part in whole.body if part not in apart], type_ignores=[])
    return {whole.name: rest} | {f"{whole.name}.{method.name}": method for method in apart if method.name != "explain"}


@cache
def _source(module: str) -> str:
    return read_text(PACKAGE.parent / source_path(module))


def source_path(module: str) -> str:
    return module.removeprefix("worldatlas.").replace(".", "/") + ".py"


@cache
def _mentions(definition: ast.AST) -> tuple[list[str], set[str]]:
    """The names and the attributes in it."""
    nodes = list(ast.walk(definition))
    names = sorted({node.id for node in nodes if isinstance(node, ast.Name)})
    return names, {node.attr for node in nodes if isinstance(node, ast.Attribute)}


@cache
def reached(metric: type[Metric]) -> dict[Address, ast.AST]:
    """The metric's class and all that it refers to, however indirectly. A plugin's files count whole."""
    plugins = author_sources(metric)
    waiting = [(base.__module__, base.__name__) for base in metric.__mro__]
    waiting += [(module, name) for module, source in plugins.items() for name in _defined(source)]
    found: dict[Address, ast.AST] = {}
    methods: list[Address] = []
    attributes: set[str] = set()
    while waiting:
        module, name = waiting.pop(0)
        if module.removeprefix(_ENGINE) in _PACKAGES:  # the name is a module's
            waiting += [(f"{module}.{name}", other) for other in _defined(_source(f"{module}.{name}"))]
        elif (module, name) not in found and (module in plugins or _MEASURING.match(module)):
            in_module = _parse(plugins[module] if module in plugins else _source(module))
            if isinstance(meaning := in_module.get(name), ast.AST):
                found[module, name] = meaning
                names, named_attributes = _mentions(meaning)
                attributes |= named_attributes
                waiting += [(module, other) for other in names if other in in_module]
                methods += [(module, other) for other in in_module if other.startswith(f"{name}.")]
            elif meaning:
                waiting.append(meaning)
        if not waiting:
            waiting = [method for method in methods if method not in found and method[1].split(".")[1] in attributes]
    return found


def _defined(source: str) -> list[str]:
    return [name for name, meaning in _parse(source).items() if isinstance(meaning, ast.AST)]


@cache
def constants(metric: type[Metric]) -> dict[str, list[Constant]]:
    """By module, the metric's own first. A module may have none."""
    found = reached(metric)
    by_module: dict[str, list[Constant]] = {module: [] for module, _ in found}
    for (module, name), node in sorted(found.items(), key=lambda item: getattr(item[1], "lineno", 0)):
        if name.isupper() and _is_numeric(node):
            by_module[module].append(Constant(module, name, ast.unparse(node)))
    return by_module


def published_constants(metric: type[Metric]) -> dict[str, list[Constant]]:
    """By file. A plugin's code is private, so of its own constants a site shows only those that its prose quotes."""
    return {source_path(module): listed for module, listed in constants(metric).items() if module.startswith(_ENGINE)}


def _is_numeric(definition: ast.AST) -> bool:
    """Whether it is written with numbers and no text, a table's keys aside."""
    nodes = list(ast.walk(definition))
    keys = {key for node in nodes if isinstance(node, ast.Dict) for key in node.keys}
    kinds = {type(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in keys}
    return isinstance(definition, ast.expr) and bool(kinds) and kinds <= {int, float}


@cache
def _quotable(metric: type[Metric]) -> dict[str, Constant]:
    """By `file.NAME`, and those of the metric's own files by `NAME` too. Leading underscores are left out."""
    own_files = {base.__module__ for base in metric.__mro__}
    by_name: dict[str, Constant] = {}
    for module, listed in constants(metric).items():
        file = module.rpartition(".")[2].lstrip("_")
        for prefix in (f"{file}.", "") if module in own_files else (f"{file}.",):
            by_name |= {prefix + constant.name.lstrip("_"): constant for constant in listed}
    return by_name


@cache
def _of_the_engine() -> dict[str, Constant]:
    return {name: found for metric in builtin().values() for name, found in _quotable(metric).items() if "." in name}


def with_values(text: str, metric: Metric | None = None) -> str:
    """Fills `{{ name }}`, `{{ name[0] }}` and `{{ name:% }}` from the constants and the metric's parameters.

    One that names no number or single word stays as it is written.
    """
    values: dict[str, Any] = _of_the_engine() | (_quotable(type(metric)) | metric.parameters() if metric else {})

    def filled(quote: re.Match[str]) -> str:
        try:
            value = values[quote["name"]]
            value = value.value if isinstance(value, Constant) else value
            if key := quote["key"]:
                value = value[int(key) if key.isdecimal() else key]
            if isinstance(value, str) and value.isalnum():  # a parameter such as `frames: all`
                return value
            numbers = value if isinstance(value, Iterable) else [value]
            return ", ".join(f"{100 * number:g}%" if quote["percent"] else f"{number:g}" for number in numbers)
        except (LookupError, TypeError, ValueError):
            return quote[0]

    return _QUOTE.sub(filled, text)

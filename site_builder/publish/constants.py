"""The source files and numeric constants behind a metric, read from its code, so that its page cannot go stale.

The code is parsed and not imported, as some of it takes seconds to load.
"""

import ast
import re
import sys
from collections.abc import Iterable, Iterator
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


class _Module(NamedTuple):
    definitions: dict[str, ast.AST]
    imports: dict[str, tuple[str, str]]
    """The module that each imported name comes from, and its name there."""


@cache
def _parse(source: str) -> _Module:
    tree, module = ast.parse(source), _Module({}, {})
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef):
            module.definitions[statement.name] = statement
        elif isinstance(statement, ast.ClassDef):
            module.definitions.update(_class_parts(statement))
        elif isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
            target = statement.target if isinstance(statement, ast.AnnAssign) else statement.targets[0]
            module.definitions.update(_assignments(target, statement.value))
    for node in ast.walk(tree):  # slow modules are imported inside functions
        if isinstance(node, ast.ImportFrom) and node.module:
            module.imports.update({name.asname or name.name: (node.module, name.name) for name in node.names})
    return module


def _class_parts(whole: ast.ClassDef) -> dict[str, ast.AST]:
    """The class, and as `Class.method` the methods that run only where code names them. `explain` is left out."""
    has_hooks = any(ast.unparse(base) != "NamedTuple" for base in whole.bases)  # as a metric or a feature has
    methods = [part for part in whole.body if isinstance(part, ast.FunctionDef) and not part.name.startswith("__")]
    apart = [method for method in methods if method.name == "explain" or not has_hooks]
    rest = ast.Module([part for part in whole.body if part not in apart], type_ignores=[])
    return {whole.name: rest} | {f"{whole.name}.{method.name}": method for method in apart if method.name != "explain"}


def _assignments(target: ast.expr, value: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(target, ast.Name):
        yield target.id, value
    elif isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        for pair in zip(target.elts, value.elts, strict=False):
            yield from _assignments(*pair)


@cache
def _ours(module: str) -> _Module:
    return _parse(read_text(PACKAGE.parent / source_path(module)))


def source_path(module: str) -> str:
    return module.removeprefix("worldatlas.").replace(".", "/") + ".py"


@cache
def _mentions(definition: ast.AST) -> tuple[list[str], set[str]]:
    """The names and the attributes in it."""
    nodes = list(ast.walk(definition))
    names = sorted({node.id for node in nodes if isinstance(node, ast.Name)})
    return names, {node.attr for node in nodes if isinstance(node, ast.Attribute)}


@cache
def reached(metric: type[Metric]) -> dict[tuple[str, str], ast.AST]:
    """By module and name: the metric's class and all that it refers to, however indirectly. A plugin's files whole."""
    authors = {name: _parse(source) for name, source in author_sources(metric).items()}
    waiting = [(base.__module__, base.__name__) for base in metric.__mro__]
    waiting += [(module, name) for module, parsed in authors.items() for name in parsed.definitions]
    found: dict[tuple[str, str], ast.AST] = {}
    methods: list[tuple[str, str]] = []
    attributes: set[str] = set()
    while waiting:
        module, name = waiting.pop(0)
        if module.removeprefix(_ENGINE) in _PACKAGES:  # the name is a module's
            waiting += [(f"{module}.{name}", other) for other in _ours(f"{module}.{name}").definitions]
        elif (module, name) not in found and (module in authors or _MEASURING.match(module)):
            definitions, imports = authors.get(module) or _ours(module)
            if name in definitions:
                found[module, name] = definitions[name]
                names, named_attributes = _mentions(definitions[name])
                attributes |= named_attributes
                waiting += [(module, other) for other in names if other in definitions or other in imports]
                methods += [(module, other) for other in definitions if other.startswith(f"{name}.")]
            elif name in imports:
                waiting.append(imports[name])
        if not waiting:
            waiting = [method for method in methods if method not in found and method[1].split(".")[1] in attributes]
    return found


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


def _by_name(listed: Iterable[Constant], qualified: bool) -> dict[str, Constant]:
    """As prose quotes them: `tracking.MOST_CORNERS` or `MOST_CORNERS`, without leading underscores."""

    def name(constant: Constant) -> str:
        file = constant.module.rpartition(".")[2].lstrip("_")
        return f"{file}.{constant.name.lstrip('_')}" if qualified else constant.name.lstrip("_")

    return {name(constant): constant for constant in listed}


def _listed(metric: type[Metric]) -> list[Constant]:
    return [constant for of_module in constants(metric).values() for constant in of_module]


@cache
def _of_the_engine() -> dict[str, Constant]:
    return _by_name((constant for metric in builtin().values() for constant in _listed(metric)), qualified=True)


@cache
def _quotable(metric: type[Metric]) -> dict[str, Constant]:
    """Any constant by file and name, and those of the metric's own files by name alone."""
    listed, own_files = _listed(metric), {base.__module__ for base in metric.__mro__}
    own = _by_name((constant for constant in listed if constant.module in own_files), qualified=False)
    return _of_the_engine() | _by_name(listed, qualified=True) | own


def with_values(text: str, metric: Metric | None = None) -> str:
    """Fills `{{ name }}`, `{{ name[0] }}` and `{{ name:% }}` from the constants and the metric's parameters.

    One that names no number stays as it is written.
    """
    values: dict[str, Any] = _quotable(type(metric)) | metric.parameters() if metric else _of_the_engine()

    def filled(quote: re.Match[str]) -> str:
        try:
            value = values[quote["name"]]
            value = value.value if isinstance(value, Constant) else value
            if key := quote["key"]:
                value = value[int(key) if key.isdecimal() else key]
            numbers = value if isinstance(value, Iterable) else [value]
            return ", ".join(f"{100 * number:g}%" if quote["percent"] else f"{number:g}" for number in numbers)
        except (LookupError, TypeError, ValueError):
            return quote[0]

    return _QUOTE.sub(filled, text)

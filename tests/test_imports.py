"""Imports run one way, and a class name finds one class."""

import ast
from collections import Counter

import pytest

from tests.folders import PROJECT

# Each part may import only those before it.
ENGINE = "errors limits compiling collector files maths sampling media prompts actions case measurement networks"
ENGINE += " matching poses motion features explanation definition formulas guards registry overall scoring evidence"
ENGINE += " runner standalone surface"
BUILDER = "resources benchmark results examples validity exchange publish study audit upkeep api cli"
SHARED_PLUMBING = ("errors", "files", "limits")


def imports(folder):
    """Each import of one of our modules, wherever it stands: the importer's part, and the module's path."""
    for path in (PROJECT / folder).rglob("*.py"):
        part = path.relative_to(PROJECT / folder).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{path} has a relative import"
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                names = ((prefix + alias.name).split(".") for alias in node.names)
                yield from ((part, name[1:]) for name in names if name[0] == "worldatlas")


@pytest.mark.parametrize(("folder", "order"), [("metrics", ENGINE.split()), ("site_builder", BUILDER.split())])
def test_each_part_imports_only_those_before_it(folder, order):
    edges = {(part, module[1]) for part, module in imports(folder) if module[0] == folder}
    assert len(edges) > len(order)
    assert {(part, used) for part, used in edges if order.index(used) > order.index(part)} == set()


def test_the_engine_never_imports_the_builder():
    assert {module[0] for _, module in imports("metrics")} == {"metrics"}


def test_the_builder_reaches_the_engine_through_its_surface():
    used = {module[1] for _, module in imports("site_builder") if module[0] == "metrics"}
    assert used == {"surface", *SHARED_PLUMBING}


def test_no_class_name_is_used_twice():
    paths = [path for folder in ("metrics", "site_builder") for path in (PROJECT / folder).rglob("*.py")]
    nodes = (node for path in paths for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    uses = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert len(uses) > 100
    assert [name for name, count in uses.items() if count > 1] == []

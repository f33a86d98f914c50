"""An installed copy, outside the checkout, builds the whole site."""

import ast
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.command import spawn
from tests.folders import PROJECT, contents


def call(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def repository(folder):
    """The working tree as a fresh clone would have it."""
    if not (PROJECT / ".git").exists():
        pytest.skip("this is not a git checkout")
    for name in call("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=PROJECT).splitlines():
        if (PROJECT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PROJECT / name, folder / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "--all"], [*identity, "commit", "--message", "All"]):
        call("git", *step, cwd=folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_builds_the_complete_demo(source, demo, tmp_path):
    pip, offline = [sys.executable, "-m", "pip"], ["--no-deps", "--no-build-isolation", "--no-index"]
    package = f"git+{repository(tmp_path / 'repository').as_uri()}"
    if source == "wheel":
        call(*pip, "wheel", *offline, "--wheel-dir", tmp_path, tmp_path / "repository")
        (package,) = tmp_path.glob("*.whl")
    venv.create(environment := tmp_path / "environment")
    # Borrowing the libraries saves gigabytes. A path file does not bring the checkout's editable install with it.
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    call(environment / "bin/python", "-m", "pip", "install", *offline, "--ignore-installed", package)
    shutil.rmtree(tmp_path / "repository")
    where = call(environment / "bin/python", "-c", "import worldatlas; print(worldatlas.__file__)", cwd=tmp_path)
    assert where.startswith(str(environment))

    installed = {"command": [environment / "bin/worldatlas"], "cwd": tmp_path}
    spawn("init", "demo", "--demo", **installed)
    # The controls are rendered anew. If their bytes are the same, this evidence is current, and saves minutes.
    for name in ("evidence", "previews"):
        shutil.copytree(demo / name, tmp_path / "demo" / name)
    (tmp_path / "demo/outputs/blur/controls").mkdir(parents=True)
    next((tmp_path / "demo").glob("evidence/controls/background_consistency/*/blur.jsonl")).unlink()
    assert "Scored 6 video(s)" in spawn("build", "demo", **installed).out
    ours, theirs = contents(demo / "site"), contents(tmp_path / "demo/site")
    assert theirs.keys() == ours.keys() and [name for name in ours if ours[name] != theirs[name]] == []


def test_every_import_is_a_declared_dependency():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    declared = {canonicalize_name(Requirement(line).name) for line in project["dependencies"]} | {"distributed"}
    imported = set()
    for path in (*PROJECT.glob("metrics/**/*.py"), *PROJECT.glob("site_builder/**/*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            imported |= {name.split(".")[0] for name in ([node.module] if isinstance(node, ast.ImportFrom) else names)}
            assert not (path.is_relative_to(PROJECT / "metrics") and "site_builder" in str(getattr(node, "module", "")))
    owners = packages_distributions()
    others = imported - sys.stdlib_module_names - {"worldatlas", "pydantic_core", "markupsafe"}
    assert [name for name in others if not declared & set(map(canonicalize_name, owners[name]))] == []

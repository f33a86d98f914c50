"""An installed copy works outside the checkout, beside a user's own metrics.py."""

import ast
import shutil
import subprocess
import sys
import tomllib
import venv
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import worldatlas
from tests.command import spawn
from tests.folders import MODELS, PROJECT, configure, contents, rows_of, with_videos
from tests.site_builder.test_manual import blocks, page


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


def installed(source, folder):
    """Makes a new environment in the folder."""
    pip, offline = [sys.executable, "-m", "pip"], ["--no-deps", "--no-build-isolation", "--no-index"]
    package = f"git+{repository(folder / 'repository').as_uri()}"
    if source == "wheel":
        call(*pip, "wheel", *offline, "--wheel-dir", folder, folder / "repository")
        (package,) = folder.glob("*.whl")
    venv.create(environment := folder / "environment")
    # Borrowing the libraries saves gigabytes. A path file does not bring the checkout's editable install with it.
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(str(Path(pytest.__file__).parents[1]))
    call(environment / "bin/python", "-m", "pip", "install", *offline, "--ignore-installed", package)
    shutil.rmtree(folder / "repository")
    assert {path.name.split("-")[0] for path in packages.iterdir()} == {"libraries.pth", "worldatlas"}
    # Compiling the kernels again takes five seconds. numba uses these only for a source file of the same content.
    for kernel in PROJECT.glob("metrics/**/__pycache__/*.nb[ci]"):
        shutil.copy(kernel, packages / "worldatlas" / kernel.relative_to(PROJECT))


@pytest.fixture
def environment(once):
    return lambda source: once(f"installed-{source}", lambda folder: installed(source, folder)) / "environment/bin"


@pytest.fixture
def work(tmp_path):
    (tmp_path / "metrics.py").write_text("OWNER = 'the user'")
    return tmp_path


ON_DASK = """
import subprocess, sys
from distributed import LocalCluster
import metrics, worldatlas

if __name__ == "__main__":
    assert metrics.OWNER == "the user" and worldatlas.__file__.startswith(sys.prefix)
    with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        command = ["-m", "worldatlas", "evaluate", "my-benchmark", "--scheduler", cluster.scheduler_address]
        subprocess.run([sys.executable, *command], check=True)
"""


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_manuals_examples_run_beside_a_users_metrics_py(source, environment, work, weights_of):
    weights_of("clip_image")
    python, examples = environment(source) / "python", blocks(page("extend"), "python")
    root = with_videos(work / "my-benchmark", models={"a": MODELS["steady"], "b": MODELS["fading"]})
    (root / "contrast.py").write_text(examples[0], encoding="utf-8")
    configure(root, plugins=["contrast.py"])
    (work / "on_dask.py").write_text(ON_DASK)
    assert "Scored 6 video(s); 0 up to date; 0 with failures" in call(python, "on_dask.py", cwd=work)
    assert rows_of(root)["b"].cells["contrast_retention"].status == "verified"

    shutil.copyfile(root / "outputs/a/001.mp4", work / "clip.mp4")
    shutil.copyfile(root / "inputs/0.png", work / "input.png")
    (work / "examples.py").write_text("\n".join(examples), encoding="utf-8")
    printed = call(python, "examples.py", cwd=work)
    assert printed.startswith("13 False True\n0.9") and "Comparison(" in printed and printed.endswith(" 3\n")


def test_an_installed_copy_builds_the_complete_demo(demo, environment, work):
    command = {"command": [environment("wheel") / "worldatlas"], "cwd": work}
    spawn("init", "demo", "--demo", **command)
    # The controls are rendered anew. If their bytes are the same, this evidence is current, and saves minutes.
    for name in ("evidence", "previews"):
        shutil.copytree(demo / name, work / "demo" / name)
    next((work / "demo").glob("evidence/controls/background_consistency/*/blur.jsonl")).unlink()
    assert "Scored 10 video(s)" in spawn("build", "demo", **command).out
    ours, theirs = contents(demo / "site"), contents(work / "demo/site")
    assert theirs.keys() == ours.keys() and [name for name in ours if ours[name] != theirs[name]] == []


def test_a_wheel_and_a_git_url_install_the_same_files(environment):
    wheel, git = (
        next(environment(source).parent.glob("lib/*/site-packages/worldatlas")) for source in ("wheel", "git")
    )
    ours, theirs = (
        {name: data for name, data in contents(folder).items() if "__pycache__" not in name} for folder in (wheel, git)
    )
    assert ours == theirs and "bundled/mkdocs.yml" in ours


def test_every_public_name_loads_and_is_offered_for_completion():
    assert {"Metric", "compare", "score_video"} <= set(worldatlas.__all__) <= set(dir(worldatlas))
    assert [getattr(worldatlas, name).__name__ for name in worldatlas.__all__] == worldatlas.__all__


def test_every_import_is_a_declared_dependency():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    declared = {canonicalize_name(Requirement(line).name) for line in project["dependencies"]}
    declared |= {"distributed", "piq", "transformers"}  # of the extras
    imported = set()
    for path in (
        path for part in ("metrics", "site_builder", "worldatlas") for path in PROJECT.glob(f"{part}/**/*.py")
    ):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            imported |= {name.split(".")[0] for name in ([node.module] if isinstance(node, ast.ImportFrom) else names)}
    owners = packages_distributions()
    others = imported - sys.stdlib_module_names - {"worldatlas", "pydantic_core", "markupsafe"}
    assert [name for name in others if not declared & set(map(canonicalize_name, owners[name]))] == []

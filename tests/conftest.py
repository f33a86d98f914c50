import gc
import os
import shutil

import pytest
from filelock import FileLock
from hypothesis import settings

from benchmarks.inputs import seeded_vgg19
from tests import folders
from tests.command import run, spawn
from worldatlas.metrics.errors import WeightsError
from worldatlas.metrics.networks.catalogue import NETWORKS, Weights
from worldatlas.metrics.networks.weights import fetch, find
from worldatlas.metrics.runner.processes import prepare_worker

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")
prepare_worker()  # one thread, so that scores computed in a test equal a worker's to the last digit
os.fsync = lambda descriptor: None  # it guards against a power cut, which no test can stage, and waits for the disk


@pytest.hookimpl(tryfirst=True)  # before -m looks at the marks
def pytest_collection_modifyitems(items):
    for item in items:
        if {"demo", "shared"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    gc.freeze()  # or each full collection would go through all that the tests have imported


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """Gives a function that makes a named folder once for all of pytest's processes. Tests only read these."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def folder(name, make):
        with FileLock(base / f"{name}.lock"):
            if not (base / f"{name}.made").exists():
                make(base / name)
                (base / f"{name}.made").touch()
        return base / name

    return folder


@pytest.fixture(scope="session")
def weights_of():
    def path(network):
        weights = Weights(network, NETWORKS[network].repository)
        try:
            return find(weights, folders.PROJECT) or fetch(weights)
        except WeightsError as error:
            pytest.skip(str(error))

    return path


@pytest.fixture(scope="session")
def vgg19(tmp_path_factory):
    return seeded_vgg19(tmp_path_factory.mktemp("weights") / "vgg19.safetensors")


@pytest.fixture(scope="session")
def shared():
    def folder(name):
        if not (folders.SHARED / name).is_dir():
            pytest.skip(f"../shared/{name} is absent: it holds other people's files, which are not in the repository")
        return folders.SHARED / name

    return folder


@pytest.fixture
def unscored(once, tmp_path):
    """Three models on three cases."""
    return shutil.copytree(once("unscored", folders.with_videos), tmp_path / "benchmark")


@pytest.fixture(scope="session")
def small(once):
    """The same, scored and built."""
    return once("small", lambda root: run("build", folders.with_videos(root)))


@pytest.fixture
def scored(small, tmp_path):
    return shutil.copytree(small, tmp_path / "scored", ignore=shutil.ignore_patterns("site"))


@pytest.fixture(scope="session")
def demo(once, weights_of):
    for network in ("clip_image", "resnet18", "dinov2"):
        weights_of(network)
    return once("demo", lambda root: (run("init", root, "--demo"), spawn("build", root)))


@pytest.fixture(scope="session")
def real(once, shared, weights_of):
    weights_of("clip_image")

    def build(root):
        shutil.copytree(shared("real"), root, copy_function=shutil.copyfile)
        for folder in (root, *filter(os.path.isdir, root.rglob("*"))):
            folder.chmod(0o755)
        folders.configure(root, metrics={folders.STYLE: {"size": 128}}, media={"budget_mb": 3})
        spawn("build", root)

    return once("real", build)

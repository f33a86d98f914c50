"""What makes a command slow to start is what it imports, and in which process."""

import os
import sys
from collections import Counter
from functools import partial
from multiprocessing import active_children

import pytest

from tests import clips
from tests.command import spawn
from tests.folders import STYLE
from tests.metrics.runner.test_faults import wait_for
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.runner.processes import early_worker, running_workers
from worldatlas.metrics.runner.settings import Settings

NEVER_NEEDED = {"timm", "open_clip", "transformers", "torchvision", "pandas", "skimage", "mkdocs", "plotly"}
TWO_CORES = Settings(workers=2, device="cpu")


def imports_of(*arguments, **options):
    """The command's output, and how many of its processes imported each module."""
    ran = spawn(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}, **options)
    return ran.out, Counter(line.split()[-1] for line in ran.err.splitlines() if line.startswith("import time:"))


def test_the_version_needs_no_library():
    assert imports_of("--version")[1].keys().isdisjoint({"numpy", "pydantic", "cv2", "av"})


def test_check_imports_nothing_that_scores(unscored):
    assert imports_of("check", unscored)[1].keys().isdisjoint({*NEVER_NEEDED, "torch", "numba", "scipy"})


def test_one_clip_imports_torch_once_and_no_library_of_models(tmp_path, weights_of):
    for network in ("clip_image", "dinov2", "resnet18"):
        weights_of(network)
    video = clips.save(tmp_path / "clip.mp4", clips.pan(count=3))
    options = "--set", f"{STYLE}=false", "--workers", 2, "--device", "cpu"
    said, imported = imports_of("score", video, "--prompt", "A cup of coffee.", *options)
    assert "raw" in next(line for line in said.splitlines() if "prompt_credit" in line)
    assert imported["torch._C"] == 1 and imported.keys().isdisjoint({*NEVER_NEEDED, "polars"})


def test_a_worker_can_start_before_any_library_is_imported():
    _, imported = imports_of("import worldatlas.metrics.surface.workers", command=[sys.executable, "-c"])
    assert "multiprocessing" in imported and imported.keys().isdisjoint({"numpy", "pydantic", "cv2", "av"})


def test_the_first_task_goes_to_the_worker_that_started_early():
    state = "'torch' in __import__('sys').modules, __import__('os').environ['OMP_NUM_THREADS']"
    with early_worker(TWO_CORES), running_workers(1, torch_threads=2) as (worker,):
        assert worker.submit(partial(eval, state), 300).result() == (True, "2")


def test_a_worker_that_started_early_ends_when_the_input_is_refused():
    before = set(active_children())
    with pytest.raises(InputError), early_worker(TWO_CORES):
        wait_for(lambda: set(active_children()) - before)
        (worker,) = set(active_children()) - before
        raise InputError("no such metric")
    assert not worker.is_alive()

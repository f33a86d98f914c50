"""Containers, odd installs, workers that die and Ctrl-C."""

import json
import os
import signal
import subprocess
import sys
from importlib import metadata
from types import SimpleNamespace

import cv2
import pytest
from PIL import Image

from tests import clips
from tests.folders import COLOUR, COMMAND
from tests.paths import along, as_realestate
from worldatlas.metrics.registry import builtin
from worldatlas.metrics.runner import execute, settings
from worldatlas.metrics.runner.settings import Settings

GB = 1 << 30


@pytest.mark.parametrize(
    ("membership", "files", "workers"),
    [
        ("0::/", {"cpu.max": "max 100000", "memory.max": "max"}, 64),
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/job/step", {"job/memory.max": 9 * GB, "job/step/memory.max": "max"}, 4),
        ("3:cpu,cpuacct:/docker/id", {"cpu/cpu.cfs_quota_us": 200000, "cpu/cpu.cfs_period_us": 100000}, 2),
        ("3:cpu:/\n4:memory:/job", {"cpu/cpu.cfs_quota_us": -1, "memory/job/memory.limit_in_bytes": GB}, 1),
    ],
)
def test_the_worker_count_keeps_to_a_cgroups_limits(tmp_path, monkeypatch, membership, files, workers):
    for name, text in {"membership": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(settings, "_CGROUP_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(settings, "_CGROUP_MOUNT", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=512 * GB))
    assert Settings().worker_count() == workers


def test_a_run_is_recorded_whichever_package_brought_opencv(monkeypatch):
    monkeypatch.setattr(execute, "version", lambda name: metadata.version(name.replace("pillow", "absent")))
    versions = execute.environment([], Settings(device="cpu"))["versions"]
    assert versions["opencv"] == cv2.__version__ and "pillow" not in versions


def test_a_kernel_runs_where_numba_can_write_no_cache(monkeypatch):
    from worldatlas.metrics.compiling import compiled

    monkeypatch.setattr("numba.core.caching._CacheLocator.ensure_cache_path", lambda _: os.mkdir(""))  # noqa: PTH102
    assert compiled()(lambda number: number + 1)(1) == 2


def with_startup_code(tmp_path, code):
    """An environment in which each Python process first runs this."""
    (tmp_path / "sitecustomize.py").write_text(
        f"import os, signal, sys\nworker = '--multiprocessing-fork' in sys.argv\n{code}\n"
    )
    return os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}


def score(tmp_path, code, *options):
    video = clips.save(tmp_path / "clip.mp4", clips.pan(count=3))
    return subprocess.run(
        [*COMMAND, "score", video, *(options or ["--metrics", COLOUR])],
        env=with_startup_code(tmp_path, code),
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # CI may run with it ignored
        capture_output=True,
        text=True,
        timeout=300,
    )


def test_no_process_imports_torch_for_metrics_without_a_network(tmp_path):
    names = [name for name, metric in builtin().items() if not metric().networks()]
    Image.fromarray(clips.pan()[0]).save(tmp_path / "input.png")
    case = ["--input", tmp_path / "input.png", "--reference", tmp_path / "clip.mp4"]
    case += ["--camera-path", "pan_right, pan_left", "--camera-poses", as_realestate(tmp_path / "poses.txt", along())]
    (tmp_path / "keys.txt").write_text("camera_r 1s")
    case += ["--actions", tmp_path / "keys.txt"]
    hook = "sys.addaudithook(lambda event, arguments: event == 'import' and arguments[0] == 'torch' and os._exit(9))"
    ran = score(tmp_path, hook, "--metrics", ",".join(names), "--json", *case)
    assert (ran.returncode, ran.stderr) == (0, "")
    unscored = {name for name, found in json.loads(ran.stdout)["metrics"].items() if found["status"] != "ok"}
    assert unscored <= {"rollout_drift", "revisit_consistency"}  # these need a long clip, and a path that returns


def test_workers_that_die_as_they_start_give_one_plain_error(tmp_path):
    ran = score(tmp_path, "if worker: os._exit(9)")
    assert ran.returncode == 2 and ran.stderr.startswith("error: the worker processes die as they start")


def test_one_such_death_costs_nothing(tmp_path):
    died = str(tmp_path / "died")
    ran = score(tmp_path, f"if worker and not os.path.exists({died!r}): os.mkdir({died!r}); os._exit(9)")
    assert (ran.returncode, ran.stderr) == (0, "") and "3 frames" in ran.stdout


def test_the_limit_on_open_files_is_raised_for_the_workers(tmp_path):
    ceiling = "resource.getrlimit(resource.RLIMIT_NOFILE)[1]"
    ran = score(tmp_path, f"import resource; worker or resource.setrlimit(resource.RLIMIT_NOFILE, (10, {ceiling}))")
    assert (ran.returncode, ran.stderr) == (0, "")


@pytest.mark.parametrize(
    "moment",
    [
        "not worker and name == 'typer'",
        "not worker and name == 'numpy.linalg'",
        "worker and name == 'multiprocessing'",
        "worker and name == 'cv2'",
    ],
)
def test_ctrl_c_gives_no_traceback(tmp_path, moment):
    """The command leads a process group of its own, to which the signal goes as it would from a terminal."""
    ran = score(
        tmp_path,
        "def hook(event, arguments):\n"
        "    name = arguments[0] if event == 'import' else None\n"
        f"    if {moment}: os.killpg(0, signal.SIGINT)\n"
        "sys.addaudithook(hook)",
    )
    assert (ran.returncode, ran.stderr.strip()) == (130, "")

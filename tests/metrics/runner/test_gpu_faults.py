"""Mock GPUs that run out of memory, break, or are too new for torch."""

import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import numpy as np
import pytest
import torch

from worldatlas import InputError
from worldatlas.metrics.runner import gpu, job, settings
from worldatlas.metrics.runner.processes import ask_parent, running_workers
from worldatlas.metrics.runner.settings import Settings

OUT_OF_MEMORY = torch.OutOfMemoryError("CUDA out of memory.")


@pytest.fixture(autouse=True)
def _unheard_warnings():
    settings.warn_once.cache_clear()


def doubled_on(devices, monkeypatch, fault, videos=96):
    """Runs a request for each video. Gives the passes that were tried, and the videos that failed."""
    passes = []

    def double(network, batch, device):
        passes.append((device, len(batch)))
        if error := fault(device, batch):
            raise error
        return 2 * batch

    monkeypatch.setattr(gpu, "run_locally", double)
    batches = [np.arange(12) + 100 * video for video in range(videos)]
    with closing(gpu.Batcher(devices)) as batcher, ThreadPoolExecutor(8) as threads:
        answers = [threads.submit(batcher, "network", batch) for batch in batches]
        failed = [video for video, answer in enumerate(answers) if answer.exception(timeout=60)]
    for video in set(range(videos)) - set(failed):
        assert np.array_equal(answers[video].result(), 2 * batches[video])
    return passes, failed


@pytest.mark.parametrize("error", [OUT_OF_MEMORY, RuntimeError("CUDA error: no kernel image is available")])
def test_one_bad_gpu_of_four_costs_no_video(monkeypatch, error):
    tried = threading.Event()

    def fault(device, batch):
        if device == "cuda:2":
            tried.set()
            return error
        assert tried.wait(60)

    passes, failed = doubled_on([f"cuda:{index}" for index in range(4)], monkeypatch, fault)
    devices = [device for device, _ in passes]
    assert not failed and "cpu" not in devices and 0 < devices.count("cuda:2") <= 3 + 7  # three faults, seven halvings


def test_a_batch_is_halved_until_it_fits(monkeypatch, caplog):
    passes, failed = doubled_on(["cuda:0"], monkeypatch, lambda device, batch: len(batch) > 5 and OUT_OF_MEMORY)
    assert not failed and {device for device, _ in passes} == {"cuda:0"} and not caplog.text
    assert sum(size > 5 for _, size in passes) <= 5


def test_the_last_gpu_is_retired_by_name_and_the_cpu_takes_over(monkeypatch, caplog):
    passes, failed = doubled_on(["cuda:0"], monkeypatch, lambda device, batch: device != "cpu" and OUT_OF_MEMORY)
    assert not failed and passes.count(("cpu", 12)) == 96
    assert "cuda:0 keeps failing, so the CPU takes over: CUDA out of memory" in caplog.text


def test_one_videos_bad_input_fails_only_that_video(monkeypatch, caplog):
    _, failed = doubled_on(["cuda:0"], monkeypatch, lambda device, batch: 500 in batch and RuntimeError("too small"))
    assert failed == [5] and not caplog.text


def test_a_gpu_without_kernels_is_named(monkeypatch, caplog):
    capabilities = {"cuda:0": (6, 1), "cuda:1": (8, 9), "cuda:2": (12, 0)}
    built_for = ["sm_75", "sm_86", "sm_90a"]
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 3)
    monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: built_for)
    monkeypatch.setattr(torch.cuda, "get_device_capability", capabilities.get)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda device: "Mock GPU")
    assert Settings().gpus() == ["cuda:1"] and "no kernels for cuda:2 (Mock GPU, sm_120)" in caplog.text
    built_for.append("compute_90")
    assert Settings(device="cuda").gpus() == ["cuda:1", "cuda:2"]
    with pytest.raises(InputError, match="no kernels for cuda:0"):
        Settings(device="cuda:0,cuda:1").gpus()


def test_networks_are_loaded_by_one_thread_at_a_time(monkeypatch):
    both_loading = threading.Barrier(2)

    def load(*_):
        with pytest.raises(threading.BrokenBarrierError):
            both_loading.wait(0.2)
        return np.negative

    monkeypatch.setattr("worldatlas.metrics.networks.loading.load", load)
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(job.run_locally, [(), ()], [1, 2], ["cuda:0", "cuda:1"])) == [-1, -2]


def test_a_long_tmpdir_does_not_cut_a_worker_off_from_the_gpus(tmp_path, monkeypatch):
    (long := tmp_path / ("x" * 150)).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(long))
    monkeypatch.setattr("multiprocessing.util.get_temp_dir", lambda: str(long))
    monkeypatch.setattr(gpu, "run_locally", lambda network, batch, device: 2 * batch)
    with closing(gpu.Batcher(["cuda:0"])) as batcher, running_workers(1) as (worker,):
        assert worker.submit(partial(ask_parent, "network", np.ones(2)), answer=batcher).result().tolist() == [2, 2]

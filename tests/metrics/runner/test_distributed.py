"""However the work is spread, the evidence is the same."""

import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import permutations
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from benchmarks.distributed import evaluate_losing_a_worker, local_cluster
from tests import clips
from tests.command import run, spawn
from tests.folders import BACKGROUND, COLOUR, RESNET, STYLE, configure, evidence, evidence_files
from tests.metrics.runner.test_faults import FAULTY_DECODER
from worldatlas import score_frames
from worldatlas.metrics.runner import gpu
from worldatlas.metrics.runner.execute import score_jobs
from worldatlas.metrics.runner.job import run_job
from worldatlas.metrics.standalone.scorer import Scorer


def test_shards_merge_in_any_order_into_the_evidence_of_one_run(unscored, small, tmp_path):
    shards = [shutil.copytree(unscored, tmp_path / f"shard{number}") for number in (1, 2, 3)]
    for number, shard in enumerate(shards, 1):
        run("evaluate", shard, "--shard", f"{number}/3")
    sizes = [len(evidence(shard)) for shard in shards]
    assert sum(sizes) == len(evidence(small)) > max(sizes)
    shutil.rmtree(unscored / "outputs")
    for order in permutations(shards):
        shutil.rmtree(unscored / "evidence", ignore_errors=True)
        for shard in order:
            run("merge", unscored, shard)
        assert evidence_files(unscored) == evidence_files(small)


@pytest.mark.parametrize("shard", ["0/3", "4/3", "2", "a/b"])
def test_a_shard_outside_its_range_is_refused(unscored, shard):
    assert "I from 1 to N" in run("evaluate", unscored, "--shard", shard, code=2).err


def test_the_video_on_disk_decides_a_conflict_and_without_it_the_merge_is_refused(scored, tmp_path):
    other, before = shutil.copytree(scored, tmp_path / "other"), evidence_files(scored)
    video = clips.save(other / "outputs/steady/001.mp4", clips.pan(count=20))
    run("evaluate", other)
    run("merge", scored, other)
    assert evidence_files(scored) == before
    (scored / "outputs/steady/001.mp4").unlink()
    said = run("merge", scored, other, code=2).err
    assert str(scored / "evidence") in said and str(other / "evidence") in said
    assert evidence_files(scored) == before
    shutil.copy(video, scored / "outputs/steady")
    run("merge", scored, other / "evidence")
    assert evidence_files(scored) == evidence_files(other)


def test_merge_settles_rows_that_git_joined(scored):
    before = evidence_files(scored)
    (path,) = scored.glob(f"evidence/*/{COLOUR}/*/steady.jsonl")
    path.write_text(path.read_text() + path.with_name("fading.jsonl").read_text())
    assert "`worldatlas merge` settles that" in run("evaluate", scored, code=2).err
    run("merge", scored)
    assert evidence_files(scored) == before


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_evidence(unscored, small):
    with local_cluster() as client:
        evaluate_losing_a_worker(unscored, client)
    assert evidence_files(unscored) == evidence_files(small)


@pytest.mark.slow
def test_on_dask_a_hang_or_a_crash_costs_one_video_and_no_worker(unscored):
    """The hang holds the interpreter's lock, so no thread of its process could end it."""
    (unscored / "decoder.py").write_text(FAULTY_DECODER)
    configure(unscored, plugins=["decoder.py"], metrics={"unused": False})
    for trap in ("steady/001.crash", "steady/003.hang"):
        (unscored / "outputs" / trap).touch()
    with local_cluster() as client:
        workers = client.run(os.getpid)
        spawn("evaluate", unscored, "--scheduler", client.scheduler.address, "--timeout", 10)
        assert client.run(os.getpid) == workers
    reasons = {key[1:]: row.get("reason") for key, row in evidence(unscored).items() if key[0] == COLOUR}
    assert (reasons.pop(("steady", "001")), reasons.pop(("steady", "003"))) == ("crash", "timeout")
    assert list(reasons.values()) == [None] * 7


def test_requests_from_many_videos_share_a_batch_and_get_their_own_answers(monkeypatch):
    batches, all_waiting = [], threading.Event()

    def double(network, batch, device):
        all_waiting.wait()
        batches.append(len(batch))
        if network == "broken":
            raise MemoryError
        return 2 * batch

    monkeypatch.setattr(gpu, "run_locally", double)
    batcher = gpu.Batcher(["first", "second"])
    with ThreadPoolExecutor(9) as threads:
        answers = [threads.submit(batcher, "network", np.full((number, 4), number)) for number in range(1, 9)]
        broken = threads.submit(batcher, "broken", np.ones((1, 4)))
        threading.Timer(0.5, all_waiting.set).start()
    batcher.close()
    assert [answer.result().tolist() for answer in answers] == [[[2 * number] * 4] * number for number in range(1, 9)]
    assert isinstance(broken.exception(), MemoryError)
    assert len(batches) <= 4


def test_workers_that_feed_a_device_server_get_the_scores_of_one_process(vgg19, unscored):
    scorer = Scorer([STYLE], {STYLE: {"weights": str(vgg19), "size": 64}})
    jobs = [scorer.job(path) for path in sorted(unscored.glob("outputs/*/*.mp4"))]
    served = list(score_jobs(jobs, 2, 120, gpus=["cpu", "cpu"]))
    assert len(served) == 9
    for job, outcome in served:
        assert outcome.measurements[STYLE].raw == pytest.approx(run_job(job).measurements[STYLE].raw, rel=1e-4)


@pytest.mark.parametrize(("videos", "threads"), [(1, 6), (2, 3), (9, 1)])
def test_score_lends_idle_cores_to_torch_and_evaluate_does_not(unscored, monkeypatch, videos, threads):
    @contextmanager
    def in_this_process(count, torch_threads):
        lent.append(torch_threads)
        with ThreadPoolExecutor(1) as thread:
            yield [SimpleNamespace(submit=lambda work, *_, **__: thread.submit(work))] * count

    lent, paths = [], sorted(unscored.glob("outputs/*/*.mp4"))
    for path in paths[videos:]:
        path.unlink()
    monkeypatch.setattr("tests.command.score_here", score_jobs)
    monkeypatch.setattr("worldatlas.metrics.runner.execute.running_workers", in_this_process)
    monkeypatch.setattr("worldatlas.metrics.runner.execute.report_progress", lambda: None)
    run("score", *paths[:videos], "--metrics", COLOUR, "--workers", 6)
    run("evaluate", unscored, "--workers", 6)
    assert lent == [threads, 1]


def test_lent_cores_move_no_score(vgg19, tmp_path):
    job = Scorer([STYLE], {STYLE: {"weights": vgg19, "size": 64}}).job(clips.save(tmp_path / "clip.mp4", clips.pan()))
    [(_, outcome)] = score_jobs([job], 2, 120, gpus=[], use_idle_cores=True)
    assert outcome.measurements[STYLE].score == pytest.approx(run_job(job).measurements[STYLE].score, abs=1e-6)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
def test_cuda_agrees_with_the_cpu(vgg19):
    metrics = [STYLE, RESNET, BACKGROUND, "subject_consistency", "prompt_alignment"]
    cpu, cuda = (
        score_frames(clips.pan(), metrics, {STYLE: {"weights": str(vgg19)}}, device=device, prompt="A cup.").metrics
        for device in ("cpu", "cuda")
    )
    assert [cuda[name].score for name in metrics] == pytest.approx([cpu[name].score for name in metrics], abs=1e-4)

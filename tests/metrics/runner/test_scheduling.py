"""Workers stay on a case, none idles while work is left, and a batch that dies costs only the video that killed it."""

from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import clips
from tests.folders import STYLE
from worldatlas.metrics.case import Case
from worldatlas.metrics.runner.execute import score_jobs
from worldatlas.metrics.runner.job import run_batch, run_job, run_locally
from worldatlas.metrics.runner.scheduling import batches_by_case, worker_queues
from worldatlas.metrics.standalone.scorer import Scorer

FATAL_METRIC = """
import os
from worldatlas import FrameFeature, Metric, Score

class Brightness(FrameFeature):
    def measure(self, frame):
        return float(frame.grey.mean()) if frame.grey.max() > 9 else os._exit(3)

class DiesInTheDark(Metric):
    id = "dies_in_the_dark"
    shares_passes = True

    def features(self, case):
        return {"grey": Brightness()}

    def reduce(self, terms):
        return Score(terms["grey"][0], 1)
"""


def jobs_of(cases, models, shares_passes=True):
    return [
        SimpleNamespace(case=Case(sample_id=model, reference_video=case), shares_passes=shares_passes)
        for model in range(models)
        for case in range(cases)
    ]


@pytest.mark.parametrize(
    ("cases", "models", "workers", "sizes"),
    [
        (2, 8, 2, [[8], [8]]),
        (1, 8, 2, [[4, 4]]),
        (3, 8, 2, [[8], [8], [4, 4]]),
        (1, 23, 1, [[8, 8, 7]]),
        (2, 3, 16, [[1, 1, 1], [1, 1, 1]]),
    ],
)
def test_batches_are_as_large_as_keeps_every_worker_busy(cases, models, workers, sizes):
    assert [list(map(len, case)) for case in batches_by_case(jobs_of(cases, models), workers)] == sizes


@given(st.integers(1, 6), st.integers(1, 20), st.integers(1, 9), st.booleans())
def test_every_video_is_drawn_once_and_no_worker_stops_early(cases, models, workers, shares_passes):
    jobs = jobs_of(cases, models, shares_passes)
    queues, drawn = worker_queues(batches_by_case(jobs, workers), workers), []
    first_round = [next(queue) for queue in queues[: len(jobs)]]
    for batch in [*first_round, *queues[0]]:  # the other workers never finish their first task
        assert len({job.case.reference_video for job in batch}) == 1 and (shares_passes or len(batch) == 1)
        drawn += batch
    assert sorted(map(id, drawn)) == sorted(map(id, jobs))


def test_a_worker_stays_on_its_case_until_only_helping_is_left():
    first, second = worker_queues(["abcd", "ABCD", "wxyz"], 2)
    assert ["".join(pair) for pair in zip(first, second, strict=True)] == ["aA", "bB", "cC", "dD", "wy", "xz"]


def test_a_crash_in_a_batch_costs_only_its_own_video(tmp_path):
    (tmp_path / "fatal.py").write_text(FATAL_METRIC)
    scorer, frames = Scorer(["dies_in_the_dark"], plugins=[tmp_path / "fatal.py"]), clips.pan(count=3)
    jobs = [scorer.job(clips.save(tmp_path / f"{name}.mp4", frames // name)) for name in (1, 2, 255)]
    found = {job.video.stem: outcome for job, outcome in score_jobs(jobs, 1, 120, gpus=[])}
    assert [found["1"], found["2"]] == [run_job(job) for job in jobs[:2]]
    assert found["255"].measurements["dies_in_the_dark"].reason == "crash"


@pytest.mark.slow
def test_a_hang_cannot_use_up_the_time_of_its_batchs_other_videos(tmp_path):
    """Its two frames take 10 s of the batch's 20. It holds the interpreter's lock, as a stuck decoder would."""
    (tmp_path / "stuck.py").write_text(FATAL_METRIC.replace("os._exit(3)", "__import__('ctypes').PyDLL(None).sleep(5)"))
    scorer, frames = Scorer(["dies_in_the_dark"], plugins=[tmp_path / "stuck.py"]), clips.pan(count=2)
    jobs = [scorer.job(clips.save(tmp_path / f"{name}.mp4", frames // name)) for name in (1, 255, 2, 3)]
    found = {job.video.stem: outcome for job, outcome in score_jobs(jobs, 1, 5, gpus=[])}
    reasons = {name: outcome.measurements["dies_in_the_dark"].reason for name, outcome in found.items()}
    assert reasons == {"1": None, "255": "timeout", "2": None, "3": None}


def test_each_video_and_each_forward_pass_counts_as_progress(vgg19, tmp_path):
    def run_network(network, batch):
        events.append("pass")
        return run_locally(network, batch)

    scorer, events = Scorer([STYLE], {STYLE: {"weights": vgg19, "size": 64}}), []
    job = scorer.job(clips.save(tmp_path / "clip.mp4", clips.pan(count=2)))
    run_batch([job, job], run_network, lambda: events.append("progress"))
    assert events == ["progress", "pass", "progress", "pass", "progress"] * 2

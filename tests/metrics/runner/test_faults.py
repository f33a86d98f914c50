"""Kills, interrupts, full disks, rival runs and dying decoders lose no finished work."""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from multiprocessing import get_context

import psutil
import pytest

from tests import command
from tests.command import run, spawn
from tests.folders import COLOUR, COMMAND, configure, evidence, evidence_files
from worldatlas.metrics.evidence.journal import EvidenceChange, journal
from worldatlas.metrics.evidence.store import Store

FAULTY_DECODER = """
import ctypes, time
from worldatlas.metrics.formulas.frame_difference import TemporalFlickering
from worldatlas.metrics.media.container import ContainerVideo

class Unused(TemporalFlickering):
    id = "unused"

def frames(video, decode=ContainerVideo.decode):
    if video.path.with_suffix(".crash").exists():
        ctypes.string_at(0)
    if video.path.with_suffix(".hang").exists():
        ctypes.PyDLL(None).sleep(600)  # holds the interpreter's lock, as a stuck decoder would
    if video.path.with_suffix(".error").exists():
        raise OSError(5, "Input/output error", str(video.path))
    return decode(video)

ContainerVideo.decode = frames
"""


def finished(root):
    """The videos whose rows are on disk, in a journal or in their files."""
    lines = [line for path in root.glob("evidence/.work/*.journal") for line in path.read_bytes().splitlines(True)]
    journalled = [json.loads(line) for line in lines if line.endswith(b"\n")]
    return {(change["model"], change["video"]["sample_id"]) for change in journalled} | {
        key[1:] for key in evidence(root)
    }


def start(root, *options):
    return subprocess.Popen(
        [*COMMAND, "evaluate", str(root), *options],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job has it ignored
    )


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture
def faulty(unscored):
    (unscored / "decoder.py").write_text(FAULTY_DECODER)
    configure(unscored, plugins=["decoder.py"], metrics={"unused": False})
    return unscored


def evaluate_until_killed(root, outcomes, fatal_call, calls):
    """Replays known outcomes, and takes SIGKILL just before the given one of its calls that change the disk."""

    def counted(call):
        def counting(*arguments, **options):
            calls.value += 1
            if calls.value == fatal_call:
                os.kill(os.getpid(), signal.SIGKILL)
            return call(*arguments, **options)

        return counting

    for name in ("fsync", "replace", "unlink", "mkdir"):
        setattr(os, name, counted(getattr(os, name)))
    command.run_job = lambda job: outcomes[job.label[0], job.case.sample_id]
    run("evaluate", root)


def test_fifty_kills_lose_no_finished_row(unscored, tmp_path, monkeypatch):
    outcomes, jobs, run_job = {}, [], command.run_job

    def remembered(job):
        jobs.append(video := (job.label[0], job.case.sample_id))
        return outcomes.get(video) or outcomes.setdefault(video, run_job(job))

    def killed_at(call):
        shutil.rmtree(unscored / "evidence")
        process = context.Process(target=evaluate_until_killed, args=(unscored, outcomes, call, calls))
        calls.value = 0
        process.start()
        process.join()
        return process.exitcode == -signal.SIGKILL

    monkeypatch.setattr(command, "run_job", remembered)
    run("evaluate", unscored)
    expected, context = evidence_files(unscored), get_context("forkserver")
    # Each of the fifty would spend most of its time importing these.
    packages = "worldatlas.site_builder.cli", "worldatlas.site_builder.benchmark", "worldatlas.metrics.formulas"
    modules = [name for name in sys.modules if name.startswith(packages)]
    context.set_forkserver_preload([__name__, *modules, "worldatlas.metrics.runner.evaluate"])
    calls, progress = context.RawValue("i"), set()
    assert not killed_at(0)
    for call in random.Random(17).sample(range(1, calls.value - 10), 50):
        assert killed_at(call)
        done = finished(unscored)
        progress.add(len(done))
        jobs.clear()
        run("evaluate", unscored)
        assert sorted(jobs) == sorted(outcomes.keys() - done)
        assert evidence_files(unscored) == expected
    assert len(progress) > 3


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill -9"])
def test_a_stopped_run_keeps_its_work_and_leaves_no_worker(faulty, small, stop):
    (trap := faulty / "outputs/steady/002.hang").touch()
    process = start(faulty, "--workers", "1")
    wait_for(lambda: len(finished(faulty)) == 5)
    time.sleep(0.3)  # for the worker to reach the trap
    children = psutil.Process(process.pid).children()
    os.killpg(process.pid, stop) if stop == signal.SIGINT else process.kill()
    assert b"Traceback" not in process.communicate(timeout=60)[1] and process.returncode
    wait_for(lambda: not any(child.is_running() and child.status() != "zombie" for child in children))
    trap.unlink()
    assert "Scored 4 video(s)" in spawn("evaluate", faulty, "--workers", 1).out
    assert evidence_files(faulty) == evidence_files(small)


def test_a_full_disk_is_a_clear_error_and_loses_nothing(unscored, small):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))

    said = spawn("evaluate", unscored, "--workers", 1, code=2, preexec_fn=limit).err
    assert "File too large" in said and "evidence" in said
    done = len(finished(unscored))
    assert 0 < done < 9
    assert f"Scored {9 - done} video(s)" in run("evaluate", unscored).out
    assert evidence_files(unscored) == evidence_files(small)


def test_a_torn_journal_line_costs_only_its_video(scored, tmp_path):
    store = Store(scored / "evidence")
    key = next(store.keys())
    first, second, _ = store.rows(key).values()
    with journal(other := Store(tmp_path / "other")) as append:
        for row in (first, second):
            append(EvidenceChange(suite=key.suite, model=key.model, rows={key.signature: row}))
        (path,) = other.root.glob(".work/*.journal")
        os.truncate(path, path.stat().st_size - 20)
    assert list(other.rows(key).values()) == [first]


def test_two_runs_at_once_corrupt_nothing(unscored, small):
    processes = [start(unscored, "--workers", "1") for _ in range(2)]
    assert [process.communicate(timeout=120) and process.returncode for process in processes] == [0, 0]
    assert evidence_files(unscored) == evidence_files(small)


def test_a_crash_a_hang_or_a_passing_error_costs_one_video_until_the_next_run(faulty, small):
    traps = [faulty / "outputs" / name for name in ("steady/001.crash", "fading/003.error", "steady/003.hang")]
    for trap in traps:
        trap.touch()
    spawn("evaluate", faulty, "--timeout", 5, "--workers", 1, code=1)
    reasons = {key[1:]: row["reason"] for key, row in evidence(faulty).items() if key[0] == COLOUR and "reason" in row}
    assert reasons == {("steady", "001"): "crash", ("steady", "003"): "timeout"}
    assert (COLOUR, "fading", "003") not in evidence(faulty)
    assert str(faulty) not in json.dumps(list(evidence(faulty).values()))
    for trap in traps:
        trap.unlink()
    assert "Scored 3 video(s)" in spawn("evaluate", faulty, "--workers", 1).out
    assert evidence_files(faulty) == evidence_files(small)


def test_a_video_that_changes_while_it_is_scored_gets_no_score(unscored, monkeypatch):
    def swapping(job, run_job=command.run_job):
        shutil.copyfile(unscored / "outputs/fading/002.mp4", unscored / "outputs/steady/001.mp4")
        return run_job(job)

    monkeypatch.setattr(command, "run_job", swapping)
    run("evaluate", unscored)
    assert evidence(unscored)[COLOUR, "steady", "001"]["reason"] == "changed"

"""A worker's timeouts, its errors, and its calls to its parent."""

import os
import sys
import threading
from functools import partial
from unittest.mock import Mock

import psutil
import pytest

from tests.metrics.runner.test_faults import wait_for
from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.runner.processes import ask_parent, running_workers

KEEPS_REPORTING = """
import time
from worldatlas.metrics.runner.processes import report_progress
for _ in range({}):
    time.sleep(0.1)
    report_progress()
"""


@pytest.fixture(scope="module")
def worker():
    with running_workers(1) as (one,):
        yield one


def test_an_error_comes_back_with_its_traceback_and_keeps_the_process(worker):
    pid = worker.submit(os.getpid).result()
    for work, kind in ((partial(os.stat, ""), FileNotFoundError), (threading.Lock, TypeError)):  # no lock is pickled
        error = worker.submit(work).exception()
        assert isinstance(error, kind) and "Traceback" in error.__notes__[0]
    with pytest.raises(ValueError, match="invalid literal"):
        worker.submit(partial(ask_parent, "one"), answer=int).result()
    assert worker.submit(os.getpid).result() == pid


def test_work_may_start_processes_of_its_own(worker):
    code = (
        "(child := __import__('multiprocessing').get_context('spawn').Process()).start(), child.join(), child.exitcode"
    )
    assert worker.submit(partial(eval, code, {})).result()[-1] == 0


def test_progress_puts_off_the_stall_timeout_but_not_the_timeout(worker):
    assert worker.submit(partial(exec, KEEPS_REPORTING.format(15)), stall_timeout=1).exception() is None
    assert worker.submit(partial(exec, KEEPS_REPORTING.format(600)), timeout=0.3).exception().reason == "timeout"


def test_work_that_makes_no_progress_is_stopped_even_while_it_waits_for_its_parent(worker):
    pid, released = worker.submit(os.getpid).result(), threading.Event()
    error = worker.submit(partial(ask_parent, 60), timeout=1000, stall_timeout=0.1, answer=released.wait).exception()
    released.set()
    assert isinstance(error, VideoError) and error.reason == "timeout"
    assert worker.submit(os.getpid).result() != pid and not psutil.pid_exists(pid)


def test_a_process_that_dies_while_idle_costs_no_task_and_one_that_exits_costs_its_own(worker):
    process = psutil.Process(worker.submit(os.getpid).result())
    process.kill()
    wait_for(lambda: process.status() == "zombie")
    assert worker.submit(partial(sys.exit, 3)).exception().detail == "the worker died with exit code 3"


@pytest.mark.parametrize("start_child", ["os.fork() or time.sleep(5) or os._exit(0)", "os.system('sleep 5 &')"])
def test_a_crash_is_noticed_while_a_child_of_the_work_lives_on(worker, start_child):
    code = f"import os, time\n{start_child}\nos._exit(3)"
    assert worker.submit(partial(exec, code, {}), timeout=4).exception().reason == "crash"


class TwoPartError(Exception):
    """It is pickled with one argument, and so cannot be made again."""

    def __init__(self, what, why):
        super().__init__(f"{what}: {why}")


@pytest.mark.parametrize("error", [TwoPartError("input", "no good"), ValueError("no good", threading.Lock())])
def test_an_error_that_cannot_be_pickled_still_says_its_cause(worker, error):
    with pytest.raises(RuntimeError, match=f"^{type(error).__name__}: .*no good"):
        worker.submit(ask_parent, timeout=5, answer=Mock(side_effect=error)).result()


def test_a_task_that_the_parent_gives_up_never_answers_for_the_next(worker, monkeypatch):
    worker.submit(os.getpid).result()
    with monkeypatch.context() as short_of_memory:
        short_of_memory.setattr("threading.Thread", Mock(side_effect=MemoryError))
        code = (
            "from worldatlas.metrics.runner.processes import *\ntry: ask_parent()\nexcept Exception: report_progress()"
        )
        assert isinstance(worker.submit(partial(exec, code, {}), answer=int).exception(), MemoryError)
    assert worker.submit(partial(abs, -2), timeout=5).result() == 2


def test_work_that_closes_its_pipe_and_hangs_is_stopped(worker):
    code = "import os, time\nos.closerange(3, 1000)\ntime.sleep(30)"
    assert worker.submit(partial(exec, code, {}), timeout=1).exception(20).reason == "crash"

import os
import time
from multiprocessing import active_children

import pytest

from tests.metrics.runner.test_machines import with_startup_code
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.runner.readers import reader_pool
from worldatlas.metrics.runner.settings import Settings

PID = "__import__('os').getpid()"


@pytest.mark.parametrize(("workers", "cases_by_model"), [(2, [100, 100]), (2, [50_000]), (1, [50_000, 50_000])])
def test_little_evidence_one_model_or_one_worker_needs_no_process(workers, cases_by_model):
    with reader_pool(Settings(workers), (), cases_by_model) as mapper:
        assert list(mapper(eval, [PID])) == [os.getpid()]


def test_results_come_in_order_and_a_worker_that_dies_is_a_clear_error():
    found = []
    with pytest.raises(InputError, match="try --workers 1"), reader_pool(Settings(2), (), [50_000] * 2) as mapper:
        found += mapper(eval, [PID, "__import__('time').sleep(0.2)", "1"])
        list(mapper(os._exit, [1]))
    assert found[0] != os.getpid() and found[1:] == [None, 1]


def test_ctrl_c_ends_the_workers_without_waiting_for_their_tasks():
    others = set(active_children())
    with pytest.raises(KeyboardInterrupt), reader_pool(Settings(2), (), [50_000] * 2) as mapper:
        next(mapper(time.sleep, [0, 20, 20, 20]))
        raise KeyboardInterrupt
    assert set(active_children()) <= others


def test_workers_that_die_before_they_have_a_task_are_a_clear_error(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", with_startup_code(tmp_path, "if worker: os._exit(9)")["PYTHONPATH"])
    with pytest.raises(InputError, match="fewer with --workers"), reader_pool(Settings(2), (), [50_000] * 2) as mapper:
        list(mapper(len, [bytes(1 << 20)] * 3))  # too large to wait in the pipe

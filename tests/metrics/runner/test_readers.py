import os

import pytest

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

import os

import psutil
import pytest

from core.analysis.workers import WorkerError, Workers


def test_a_hang_or_crash_costs_one_job_only():
    with Workers(1) as workers:
        first = workers.submit(os.getpid).result()
        assert workers.submit(os.getpid).result() == first != os.getpid()
        with pytest.raises(WorkerError, match="stopped after 1 s"):
            workers.submit(pow, 10, 10**10, limit_s=1).result()
        with pytest.raises(WorkerError, match="crashed"):
            workers.submit(os._exit, 9).result()
        with pytest.raises(ZeroDivisionError):
            workers.submit(divmod, 1, 0).result()
        assert workers.submit(divmod, 7, 2).result() == (3, 1)


def test_a_worker_killed_while_idle_is_replaced():
    with Workers(1) as workers:
        idle = psutil.Process(workers.submit(os.getpid).result())
        idle.kill()
        workers.submit(int).exception()  # This one may still meet the dying process.
        assert workers.submit(os.getpid).result() != idle.pid

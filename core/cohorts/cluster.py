"""Measures recordings on a Dask cluster whose workers see the cohort's files at the same paths.

Only paths and measures cross the network, never audio or words.
"""

import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError
from dataclasses import replace
from typing import Any

from core.cohorts.cache import Cache
from core.cohorts.job import Arrivals, Job, Outcome, measuring, run, use_threads
from core.errors import CogvoxError, InputError
from core.extras import require_extra
from core.learning.methods import Progress

_CONNECT_S = 10
_RESUME = "What was measured is kept, so run the command again to resume."
_CRASHED = "The analysis crashed. Try it again."

# Praat and the recogniser are one to a process, so a worker's threads go to the recogniser.
_one_at_a_time = threading.Lock()


def require_cluster() -> None:
    require_extra("cluster", "distributed", "--scheduler")


def measure_on_cluster(jobs: Mapping[str, Job], scheduler: str, progress: Progress) -> Arrivals:
    """`jobs` are by cache key. Dask gives those of a lost worker to the others."""
    from distributed import KilledWorker

    with _connect(scheduler) as client:
        try:
            progress(0, "Waiting for a worker")
            _require_cogvox(client)
            progress(0, measuring(jobs))
            suspects = []
            for key, outcome in _gather(client, jobs):
                if isinstance(outcome, KilledWorker):
                    suspects.append(key)
                else:
                    yield key, outcome
            # Dask blames every job that a dying worker held. Alone, only the guilty one fails.
            for suspect in suspects:
                [(key, outcome)] = _gather(client, {suspect: jobs[suspect]})
                yield key, InputError(_CRASHED) if isinstance(outcome, KilledWorker) else outcome
        except CancelledError, ConnectionError:
            raise CogvoxError(f"The Dask scheduler at {scheduler} has gone. {_RESUME}") from None


def _connect(scheduler: str) -> Any:
    from distributed import Client
    from distributed.comm.addressing import get_address_host_port

    try:
        # The client hangs on an address that it can't parse.
        get_address_host_port(scheduler)
        return Client(scheduler, timeout=_CONNECT_S, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(
            f"No Dask scheduler answers at {scheduler} ({error}). Give the address that "
            "`dask scheduler` prints, such as tcp://127.0.0.1:8786."
        ) from None


def _require_cogvox(client: Any) -> None:
    try:
        client.submit(require_cluster, pure=False).result()
    except ImportError, RuntimeError:
        raise CogvoxError(
            "The cluster can't import Cogvox. Start the scheduler and every worker from an "
            "environment that has this version of Cogvox with its cluster extra."
        ) from None


def _gather(client: Any, jobs: Mapping[str, Job]) -> Iterator[tuple[str, Any]]:
    from distributed import KilledWorker, as_completed

    placed = [replace(job, sources=job.sources.absolute()) for job in jobs.values()]
    keys = dict(zip(client.map(_measure, jobs, placed, pure=False), jobs, strict=True))
    for future in as_completed(keys, loop=client.loop):  # type: ignore[no-untyped-call]
        try:
            outcome = future.result()
        except (InputError, KilledWorker) as error:
            outcome = error
        yield keys.pop(future), outcome


def _measure(key: str, job: Job) -> Outcome:
    """On a worker. A difference from the client stops the run: it would touch every recording."""
    from distributed import get_worker

    worker = get_worker()
    try:
        is_alike = Cache().key(job) == key
    except InputError as error:
        raise CogvoxError(
            f"The worker at {worker.address} can't read the cohort. {error} Every worker needs it "
            f"at the same path as this computer. {_RESUME}"
        ) from None
    if not is_alike:
        raise CogvoxError(
            f"The worker at {worker.address} has other files, another version of Cogvox or another "
            f"COGVOX_WHISPER than this computer, so its measures would differ. {_RESUME}"
        )
    with _one_at_a_time:
        use_threads(worker.state.nthreads)
        return run(job)

"""Warm worker processes. Praat holds the GIL and can hang, so it never runs in the server."""

import os
import signal
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, InvalidStateError
from contextlib import suppress
from typing import Any, Self, TypeVar

from joblib.externals.loky.backend import get_context
from pebble import ProcessExpired, ProcessPool

from core.errors import CogvoxError

T = TypeVar("T")

DEFAULT_LIMIT_S = 3600.0


class WorkerError(CogvoxError):
    """The work hung or its process died. The input is untouched."""


class Workers:
    def __init__(self, count: int, warm_up: Callable[[], object] | None = None) -> None:
        # Unlike "spawn", loky doesn't run the caller's script again in each worker.
        self._pool = ProcessPool(
            count, initializer=_start, initargs=[warm_up], context=get_context("loky")
        )

    def submit(
        self, function: Callable[..., T], *args: Any, limit_s: float = DEFAULT_LIMIT_S
    ) -> Future[T]:
        outcome: Future[T] = Future()

        def relay(work: Future[T]) -> None:
            with suppress(InvalidStateError):
                try:
                    outcome.set_result(work.result())
                except TimeoutError:
                    message = f"The analysis was stopped after {limit_s:.0f} s. Try it again."
                    outcome.set_exception(WorkerError(message))
                except ProcessExpired:
                    outcome.set_exception(WorkerError("The analysis crashed. Try it again."))
                except CancelledError:
                    outcome.cancel()
                except Exception as error:
                    outcome.set_exception(error)

        self._pool.schedule(function, args=list(args), timeout=limit_s).add_done_callback(relay)
        return outcome

    def close(self) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _start(warm_up: Callable[[], object] | None) -> None:
    # Pebble's own handler is Python code, which never runs while Praat holds the GIL.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if hasattr(os, "nice"):
        os.nice(5)  # Pages, and a browser that is recording, come first.
    if warm_up:
        warm_up()

"""Warm worker processes. Praat holds the GIL and can hang, so it never runs in the server.

Each worker has a pipe of its own. A pool that shares one is broken for good by a worker that is
killed at the wrong moment.
"""

import faulthandler
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from queue import SimpleQueue
from typing import Any, Self

from joblib.externals.loky.backend import get_context

from core.errors import CogvoxError

WarmUp = Callable[[], object] | None

DEFAULT_LIMIT_S = 3600.0
_WARM_UP_LIMIT_S = 600.0


class WorkerError(CogvoxError):
    """The work hung or its process died. The input is untouched."""


class Workers:
    """A process starts with its first job, and again whenever it has died."""

    def __init__(self, count: int, warm_up: WarmUp = None) -> None:
        self._threads = ThreadPoolExecutor(count)
        self._all = [_Worker(warm_up) for _ in range(count)]
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        for worker in self._all:
            self._idle.put(worker)

    def submit[T](
        self, function: Callable[..., T], *args: Any, limit_s: float = DEFAULT_LIMIT_S
    ) -> Future[T]:
        def run() -> T:
            worker = self._idle.get()
            try:
                return worker.run(function, args, limit_s)
            finally:
                self._idle.put(worker)

        return self._threads.submit(run)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._all:
            worker.close()
        self._threads.shutdown()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class _Worker:
    def __init__(self, warm_up: WarmUp) -> None:
        self._warm_up, self._closed = warm_up, False
        self._process: Any = None
        self._changing = threading.Lock()

    def run[T](self, function: Callable[..., T], args: tuple[Any, ...], limit_s: float) -> T:
        try:
            if self._start_if_dead():
                self._answer(_WARM_UP_LIMIT_S)
            self._pipe.send((function, args, limit_s))
            result: T
            result, error = self._answer(limit_s)
        except EOFError, OSError:
            self._stop()
            raise WorkerError("The analysis crashed. Try it again.") from None
        if error:
            raise error
        return result

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _start_if_dead(self) -> bool:
        with self._changing:
            if self._closed:
                raise EOFError
            if self._process and self._process.is_alive():
                return False
            # Unlike "spawn", loky doesn't run the caller's script again in each worker.
            context = get_context("loky")
            (self._pipe, pipe), (self._lifeline, lifeline) = context.Pipe(), context.Pipe()
            process = context.Process(target=_work, args=[pipe, lifeline, self._warm_up])
            with pipe, lifeline:
                process.start()
            self._process = process
            return True

    def _answer(self, limit_s: float) -> Any:
        if not self._pipe.poll(limit_s):
            self._stop()
            raise WorkerError(f"The analysis was stopped after {limit_s:.0f} s. Try it again.")
        return self._pipe.recv()

    def _stop(self) -> None:
        with self._changing:
            if self._process:
                self._process.terminate()
                self._process.join()


def _work(pipe: Connection, lifeline: Connection, warm_up: WarmUp) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(12)  # Pages, and a browser that is recording, come first.
    threading.Thread(target=_end_with, args=[lifeline], daemon=True).start()
    if warm_up:
        with suppress(Exception):  # The first job meets the same fault, and reports it.
            warm_up()
    with suppress(EOFError, ConnectionError), open(os.devnull, "w") as nowhere:  # noqa: PTH123
        pipe.send(None)
        while True:
            function, args, limit_s = pipe.recv()
            # This needs no GIL, so it also ends a hang whose server has been killed.
            faulthandler.dump_traceback_later(limit_s + 5, exit=True, file=nowhere)
            try:
                pipe.send((function(*args), None))
            except Exception as error:
                pipe.send((None, error))
            faulthandler.cancel_dump_traceback_later()


def _end_with(lifeline: Connection) -> None:
    """Nothing is ever sent here: it closes when the server ends, however that happens."""
    wait([lifeline])
    os._exit(0)

"""The background work of a running clinic."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Self

from core.analysis import steps
from core.analysis.result import VoiceResult
from core.analysis.workers import WorkerError, Workers
from core.audio.decode import probe
from core.clinic.clinic import Clinic
from core.clinic.listening_ahead import ListeningAhead
from core.clinic.models import deactivate_if_refused
from core.clinic.queue import Job, hand_in, next_job, queue_outdated
from core.clinic.scores import rescore_some
from core.clinic.takes import close_abandoned
from core.clinic.training_runner import Trainer
from core.clinic.vocabulary import Stage
from core.errors import CogvoxError, ModelUnavailableError, StorageError
from core.faults import log_fault
from core.speech.hearing import Hearing
from core.speech.models import models_ready

_IDLE_S = 2.0
_DOWNLOAD_AGAIN_S = 60.0
_ATTEMPTS = 3
_FAULT = "The analysis failed because of a fault in Cogvox. Try it again."


@dataclass(frozen=True)
class Notice:
    """Why recordings are waiting for a speech model."""

    text: str
    done: float | None = None


class Jobs:
    """The voice has a worker of its own, so that it never waits behind recognition."""

    def __init__(self, clinic: Clinic) -> None:
        self.notice: Notice | None = None
        self._clinic = clinic
        self._stopping = threading.Event()
        self._next_download_at = 0.0
        self._ahead = ListeningAhead(clinic)
        self._crashes: Counter[str] = Counter()
        self._workers = {
            Stage.VOICE: Workers(1, steps.warm_voice),
            Stage.WORDS: Workers(1, steps.warm_words),
        }
        self._without_model: dict[Stage, set[str]] = {stage: set() for stage in self._workers}
        chores = [*(partial(self._analyse_next, stage) for stage in self._workers), self._tidy]
        chores.append(Trainer(clinic, self._stopping).train_next)
        self._threads = [
            threading.Thread(target=self._repeat, args=[chore], daemon=True) for chore in chores
        ]

    def __enter__(self) -> Self:
        deactivate_if_refused(self._clinic)
        queue_outdated(self._clinic)
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        with self._clinic.changed:
            self._clinic.changed.notify_all()
        for workers in self._workers.values():
            workers.close()
        for thread in self._threads:
            thread.join(timeout=2)

    def warm_up(self) -> None:
        """Start the workers now, as a recording is about to be made."""
        for workers in self._workers.values():
            workers.submit(int)

    def _repeat(self, chore: Callable[[], bool]) -> None:
        while not self._stopping.is_set():
            try:
                if chore():
                    continue
            except StorageError as error:
                logging.getLogger("cogvox").error("%s", error)
            except Exception as error:  # A fault in one job must not end all later ones.
                log_fault(error)
            with self._clinic.changed:
                self._clinic.changed.wait(_IDLE_S)

    def _tidy(self) -> bool:
        close_abandoned(self._clinic)
        return rescore_some(self._clinic)

    def _analyse_next(self, stage: Stage) -> bool:
        waiting = self._without_model[stage]
        if waiting and (time.monotonic() > self._next_download_at or models_ready()):
            waiting.clear()
        job = next_job(self._clinic, stage, waiting)
        if stage is Stage.WORDS and (job is None or job.in_backlog) and self._listen_ahead():
            return True
        if job is None:
            return False
        try:
            self._fetch_models(job)
            hand_in(self._clinic, job, self._analyse(job))
        except ModelUnavailableError as error:
            self.notice = Notice(str(error))
            self._next_download_at = time.monotonic() + _DOWNLOAD_AGAIN_S
            waiting.add(job.recording_id)
            return not self._stopping.wait(0.1)
        except WorkerError as error:
            self._crashes[job.recording_id] += 1
            if self._crashes[job.recording_id] % _ATTEMPTS == 0 and not self._stopping.is_set():
                hand_in(self._clinic, job, error)
        except StorageError:
            raise
        except CogvoxError as error:
            hand_in(self._clinic, job, error)
        except Exception as error:  # A fault must not leave this job blocking the queue.
            if not self._stopping.is_set():
                log_fault(error)
                hand_in(self._clinic, job, CogvoxError(_FAULT))
        return True

    def _listen_ahead(self) -> bool:
        job = self._ahead.next_job() if models_ready() else None
        if job:
            # Whatever is wrong with the audio is reported when its turn comes.
            with suppress(CogvoxError):
                length_s = probe(job.path).length_s
                if length_s <= steps.SIDE_BY_SIDE_S:
                    arguments = (job.path, job.setup, job.stage is Stage.RECEIVING)
                    workers, limit_s = self._workers[Stage.WORDS], steps.words_limit_s(length_s)
                    workers.submit(steps.ahead_step, *arguments, limit_s=limit_s).result()
        return job is not None

    def _fetch_models(self, job: Job) -> None:
        def report(text: str, done: float) -> None:
            self.notice = Notice(text, done)

        if job.stage is Stage.WORDS:
            steps.fetch_models(job.setup, report)
            self.notice = None

    def _analyse(self, job: Job) -> VoiceResult | Hearing:
        workers, length_s = self._workers[job.stage], probe(job.path).length_s
        if job.stage is Stage.VOICE:
            limit_s = steps.voice_limit_s(length_s)
            return workers.submit(steps.voice_step, job.path, job.setup, limit_s=limit_s).result()
        limit_s = steps.words_limit_s(length_s)
        return workers.submit(steps.words_step, job.path, job.setup, limit_s=limit_s).result()

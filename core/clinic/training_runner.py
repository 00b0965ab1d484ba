"""Carrying out the stored training request, in a process that the server only listens to."""

import shutil
import threading
import time
from collections import Counter
from multiprocessing.connection import Connection
from pathlib import Path

from joblib.externals.loky.backend import get_context
from sqlalchemy import select, update

from core.clinic.clinic import Clinic
from core.clinic.database import storage_errors
from core.clinic.models import store_model
from core.clinic.schema import Training
from core.clinic.training_request import Source
from core.clinic.training_set import TrainingSet, as_cohort, read_training_set
from core.clinic.training_worker import FAULT, Failed, Order, Step, Trained, work
from core.errors import InputError, StorageError
from core.faults import log_fault
from core.learning.bundle import load_bundle
from core.tables.write import write_private

SCRATCH_FOLDER = ".cogvox-training"
"""Deleted at each start, so its name must be one that nobody would give a folder of theirs."""

_LOOK_EVERY_S = 0.5
_ATTEMPTS = 3
_CRASHED = (
    f"Training stopped unexpectedly {_ATTEMPTS} times, perhaps for lack of memory. "
    "Close other programs, or choose a lighter method, and train again."
)


class Trainer:
    def __init__(self, clinic: Clinic, stopping: threading.Event) -> None:
        self._clinic, self._stopping = clinic, stopping
        self._scratch = clinic.folder / SCRATCH_FOLDER
        self._crashes: Counter[str] = Counter()
        self._clear_scratch()

    def train_next(self) -> bool:
        """False if nothing is to be trained. A request that is cut short stays for a later try."""
        with self._clinic.reading() as session:
            training_id = session.scalar(select(Training.id).where(Training.is_pending))
        if training_id is None:
            return False
        try:
            self._train(training_id)
        except InputError as error:
            self._finish(training_id, Failed(str(error)))
        except EOFError, ConnectionError:
            self._crashes[training_id] += 1
            if self._crashes[training_id] >= _ATTEMPTS and not self._stopping.is_set():
                self._finish(training_id, Failed(_CRASHED))
        except StorageError:
            raise
        except Exception as error:  # A fault must not be met again and again.
            log_fault(error)
            self._finish(training_id, Failed(FAULT))
        finally:
            self._clear_scratch()
        return True

    def _train(self, training_id: str) -> None:
        if prepared := self._prepare(training_id):
            order, patients = prepared
            if outcome := self._run(training_id, order):
                self._finish(training_id, outcome, patients)

    def _prepare(self, training_id: str) -> tuple[Order, TrainingSet | None] | None:
        with self._clinic.reading() as session:
            training = session.get(Training, training_id)
            if training is None:
                return None
            request = training.request
            if request.source is Source.PATIENTS:
                patients = read_training_set(session, request)
                if patients.shortfall:
                    raise InputError(patients.shortfall)
                return Order(request, as_cohort(session, patients), self._clinic.is_demo), patients
            upload = training.upload
        if upload is None:
            return Order(request, Path(request.location)), None
        with storage_errors():
            self._scratch.mkdir(mode=0o700, exist_ok=True)
        write_private(self._scratch / request.location, upload)
        return Order(request, self._scratch / request.location), None

    def _run(self, training_id: str, order: Order) -> Trained | Failed | None:
        """None if it was cancelled, or the server is stopping."""
        # Not one of the pooled workers: those may not start the processes that measure a corpus.
        context = get_context("loky")
        worker, server = context.Pipe()
        process = context.Process(target=work, args=[server])
        with server:
            process.start()
        try:
            with worker:
                worker.send(order)
                return self._listen(training_id, worker)
        finally:
            process.join(timeout=1)
            process.terminate()
            process.join()

    def _listen(self, training_id: str, worker: Connection) -> Trained | Failed | None:
        step = Step(0, "Reading the cohort")
        while not self._stopping.is_set() and self._report(training_id, step):
            look_at = time.monotonic() + _LOOK_EVERY_S
            while (left_s := look_at - time.monotonic()) > 0 and worker.poll(left_s):
                message: Step | Trained | Failed = worker.recv()
                if not isinstance(message, Step):
                    return message
                step = message
        return None

    def _report(self, training_id: str, step: Step) -> bool:
        """Store the progress. False once the request has been cancelled."""
        progress = {"done": round(step.done, 2), "step": step.text}
        with self._clinic.reading() as session:
            stored = select(Training.done, Training.step).filter_by(id=training_id)
            shown = session.execute(stored).mappings().first()
        if shown is not None and shown != progress:
            with self._clinic.writing() as session:
                session.execute(update(Training).filter_by(id=training_id).values(progress))
        return shown is not None

    def _finish(
        self, training_id: str, outcome: Trained | Failed, patients: TrainingSet | None = None
    ) -> None:
        """One transaction, so that a crash neither loses the model nor trains it twice."""
        with self._clinic.writing() as session:
            training = session.get(Training, training_id, with_for_update=True)
            if training is None:
                return
            if isinstance(outcome, Failed):
                training.failure = outcome.reason
            elif patients and not patients.is_within(read_training_set(session, training.request)):
                # A consent was withdrawn, or a diagnosis changed, meanwhile: it starts again.
                return
            else:
                trainees = {entry.participant for entry in patients.entries} if patients else ()
                model = load_bundle(outcome.bundle)
                training.model_id = store_model(self._clinic, session, model, trainees)
                training.notes = outcome.notes
            training.is_pending, training.upload = False, None

    def _clear_scratch(self) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)

"""Training, as its own process runs it. It never touches the clinic's database."""

import multiprocessing
import os
import re
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection, wait
from pathlib import Path

import psutil

from core.clinic.training_request import Source, TrainingRequest
from core.cohorts.cohort import Cohort
from core.errors import CogvoxError, InputError
from core.faults import log_fault

FAULT = "Training failed because of a fault in Cogvox. Nothing was changed."

_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)
_LISTED_PLACES = 5
_PAGE_NAMES = {"--positive": "\u201cCondition labels\u201d", "--task": "\u201cTask\u201d"}


@dataclass(frozen=True)
class Order:
    request: TrainingRequest
    cohort: Cohort | Path
    synthetic: bool = False


@dataclass(frozen=True)
class Step:
    done: float
    text: str


@dataclass(frozen=True)
class Trained:
    bundle: bytes
    notes: tuple[str, ...]
    """How the cohort was read, and what was left out of it."""


@dataclass(frozen=True)
class Failed:
    reason: str


def work(server: Connection) -> None:
    """Receive an `Order`; send `Step`s, and at last `Trained` or `Failed`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError):
        order = server.recv()
        threading.Thread(target=_end_with, args=[server], daemon=True).start()
        try:
            server.send(_train(order, server.send))
        except CogvoxError as error:
            server.send(Failed(_in_the_pages_words(str(error))))
        except ConnectionError:
            raise
        except Exception as error:  # A traceback's message might quote a patient.
            log_fault(error)
            server.send(Failed(FAULT))


def _end_with(server: Connection) -> None:
    """The server hangs up to cancel, and a killed server hangs up too."""
    wait([server])
    for child in multiprocessing.active_children():
        child.terminate()
    os._exit(0)


def _train(order: Order, tell: Callable[[Step], object]) -> Trained:
    from core.cohorts.extraction import Extraction
    from core.cohorts.prepare import load_dataset, to_dataset
    from core.learning.bundle import zip_bundle
    from core.learning.train import train

    # A patient's analysis goes first. The workers that measure a corpus inherit this.
    with suppress(psutil.AccessDenied):
        psutil.Process().nice(_LOW_PRIORITY)

    def progress(done: float, text: str) -> None:
        tell(Step(done, text))

    request = order.request
    if isinstance(order.cohort, Cohort):
        cohort, dataset = order.cohort, to_dataset(order.cohort)
    else:
        if request.source is Source.UPLOAD:
            _require_measures(order.cohort)
        how = Extraction(voice_only=request.voice_only, examiner=request.examiner)
        cohort, dataset = load_dataset(order.cohort, how, request.positive, request.task, progress)
    dataset = replace(
        dataset, name=request.name or dataset.name, synthetic=order.synthetic or dataset.synthetic
    )
    model = train(dataset, request.method, progress=progress, without_sound=request.without_sound)
    return Trained(zip_bundle(model), _notes(cohort))


def _require_measures(table: Path) -> None:
    from core.cohorts.read import read_cohort

    if not any(entry.measurement for entry in read_cohort(table).entries):
        raise InputError(
            "This table lists recordings and has no measures, and the recordings are not uploaded "
            "with it. Give its path on this computer, or upload what `cogvox extract` makes of it."
        )


def _notes(cohort: Cohort) -> tuple[str, ...]:
    notes = list(cohort.notes)
    for reason, items in cohort.left_out_by_reason().items():
        places = "; ".join(item.place for item in items[:_LISTED_PLACES])
        more = f" and {len(items) - _LISTED_PLACES:,} more" * (len(items) > _LISTED_PLACES)
        notes.append(f"Left out: {places}{more}. {_in_the_pages_words(reason)}")
    return tuple(notes)


def _in_the_pages_words(message: str) -> str:
    """A cohort's messages name the command's options."""
    return re.sub("|".join(_PAGE_NAMES), lambda option: _PAGE_NAMES[option[0]], message)

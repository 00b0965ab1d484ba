"""Asking for a model to be trained, and seeing how far it has come."""

import re
from dataclasses import replace
from pathlib import Path

from sqlalchemy import delete, select

from core.clinic.clinic import Clinic
from core.clinic.schema import Training
from core.clinic.text import one_line, paragraphs
from core.clinic.training_request import Source, TrainingRequest
from core.clinic.training_set import get_training_set
from core.clinic.vocabulary import Action
from core.errors import InputError
from core.learning.methods import ENSEMBLES, Method

_LONGEST_FILE_NAME = 60


def request_training(clinic: Clinic, request: TrainingRequest, table: bytes | None = None) -> str:
    """Store the request, which the background work then takes up. `table` is the upload."""
    clinic.require_administrator()
    if clinic.is_demo and request.source is Source.PATH:
        # Anybody on this computer can open the demo, and would be reading its owner's files.
        raise InputError(
            "The demo clinic reads no files of this computer. Upload a table, or train in a real "
            "clinic (cogvox serve)."
        )
    request = _checked(request, table)
    if request.source is Source.PATIENTS and (
        shortfall := get_training_set(clinic, request).shortfall
    ):
        raise InputError(shortfall)
    with clinic.writing() as session:
        if session.scalar(select(Training.id).where(Training.is_pending)):
            raise InputError("A model is already being trained. Wait for it, or cancel it.")
        session.execute(delete(Training).where(~Training.is_pending))
        training = Training(request=request, upload=table)
        session.add(training)
        clinic.audit(session, Action.CREATED, "training", None)
    return training.id


def get_training(clinic: Clinic) -> Training | None:
    """The one under way or else, until it is dismissed, the one that ended last."""
    with clinic.reading() as session:
        return session.scalar(select(Training).order_by(Training.created_at).limit(1))


def discard_training(clinic: Clinic, training_id: str) -> None:
    """Cancel it, or dismiss its outcome. A model that it has made stays."""
    clinic.require_administrator()
    with clinic.writing() as session:
        if training := session.get(Training, training_id, with_for_update=True):
            if training.is_pending:
                clinic.audit(session, Action.ERASED, "training", None)
            session.delete(training)


def _checked(request: TrainingRequest, table: bytes | None) -> TrainingRequest:
    if request.without_sound and (
        request.voice_only or request.method not in (Method.COMBINED, *ENSEMBLES)
    ):
        raise InputError(
            "Without the members that listen to sound, this would have nothing to learn from. "
            "Keep them, or choose a method that also reads words."
        )
    request = replace(request, name=one_line(request.name, "name", required=False))
    if request.source is Source.PATH:
        return replace(request, location=str(_existing(request.location)))
    if request.source is Source.UPLOAD:
        if table is None:
            raise InputError("Choose the table to train on.")
        name = re.sub(r"[^\w .-]", "_", request.location)[-_LONGEST_FILE_NAME:].strip(" .")
        return replace(request, location=name or "table")
    return request


def _existing(typed: str) -> Path:
    # "Copy as path" adds quotes.
    text = paragraphs(typed, "path").strip("\"'")
    if not text:
        raise InputError("The cohort's path is missing. Fill it in.")
    try:
        return Path(text).expanduser().resolve(strict=True)
    except OSError, RuntimeError:
        raise InputError(
            f"Nothing can be read at {text} on the computer that runs Cogvox. Give the whole path."
        ) from None

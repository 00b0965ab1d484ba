"""Deleting visits, audio and whole patients."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta

from filelock import Timeout
from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session

from core.clinic.clinic import Clinic, find_to_change
from core.clinic.columns import new_id, now
from core.clinic.database import rewrite_files
from core.clinic.folder import UPGRADE_COPIES, backup_lock
from core.clinic.schema import AuditEntry, Base, DoomedFile, Patient, Preference, Recording, Visit
from core.clinic.standing import refresh_standing
from core.clinic.vocabulary import Action, Stage
from core.errors import StorageError

_VISIT_OVER_AFTER = timedelta(days=1)
RETRY_DAYS = 7
"""How long audio that could not be analysed waits for another try, without consent to keep it."""
_TRACES_REMAIN = "traces_remain"
"""A preference that is stored with an erasure and removed last, so that a crash can't leave any."""


def erase_patient(clinic: Clinic, patient_id: str) -> bool:
    """False if traces remain for now, as during a backup; `finish_erasure` then removes them."""
    clinic.require_administrator()
    with clinic.writing() as session:
        find_to_change(session, Patient, patient_id)
        theirs = select(Recording).join(Visit).where(Visit.patient_id == patient_id)
        doom_audio(session, session.scalars(theirs).all())
        session.execute(delete(Patient).filter_by(id=patient_id))
        session.merge(Preference(key=_TRACES_REMAIN, value=new_id()))
        clinic.audit(session, Action.ERASED, "patient", patient_id)
    with suppress(StorageError):
        return finish_erasure(clinic)
    return False


def finish_erasure(clinic: Clinic) -> bool:
    """Remove what erasures have left on disk. False if it must be tried again later."""
    clinic.delete_doomed_files()
    with clinic.reading() as session:
        mark = session.scalar(select(Preference.value).filter_by(key=_TRACES_REMAIN))
        files_remain = session.scalar(select(DoomedFile.name).limit(1)) is not None
    if mark is None:
        return not files_remain
    with clinic.writing():  # Writers take turns, so only a backup can be holding this lock.
        try:
            with backup_lock(clinic.folder).acquire(timeout=0), suppress(FileNotFoundError):
                shutil.rmtree(clinic.folder / UPGRADE_COPIES)
        except Timeout:
            return False
    tables = [name for name in Base.metadata.tables if name != AuditEntry.__tablename__]
    if not rewrite_files(clinic.engine, tables):
        return False
    with clinic.writing() as session:
        session.execute(delete(Preference).filter_by(key=_TRACES_REMAIN, value=mark))
    return not files_remain


def delete_visit(clinic: Clinic, visit_id: str) -> None:
    with clinic.writing() as session:
        visit = find_to_change(session, Visit, visit_id)
        patient_id = visit.patient_id
        doom_audio(session, visit.recordings)
        session.execute(delete(Visit).filter_by(id=visit_id))
        session.expunge_all()
        refresh_standing(session, patient_id)
        clinic.audit(session, Action.ERASED, "visit", patient_id)
    clinic.delete_doomed_files()


def doom_audio(session: Session, recordings: Iterable[Recording]) -> None:
    """Have the files deleted once the transaction has committed."""
    for recording in recordings:
        if recording.audio_name:
            # A crash while a take was being repacked leaves its FLAC beside the pieces.
            for name in {recording.audio_name, f"{recording.id}.flac"}:
                session.merge(DoomedFile(name=name))
            recording.audio_name = None
    session.flush()


def doom_unconsented_audio(session: Session, patient: Patient) -> None:
    """Without consent to keep it, audio lasts until it is analysed and its visit is over."""
    if patient.consent_to_keep_audio:
        return
    if spent := session.scalars(_spent_audio().where(Visit.patient_id == patient.id)).all():
        doom_audio(session, spent)
        subject = "audio, for want of consent"
        session.add(
            AuditEntry(actor="Cogvox", action=Action.ERASED, subject=subject, patient_id=patient.id)
        )


def erase_unconsented_audio(clinic: Clinic) -> None:
    """Reach the visits that nobody finished, and the failures that nobody tried again."""
    left = Visit.in_progress | (Recording.stage == Stage.FAILED)
    forgotten = _spent_audio().join(Patient).where(left, ~Patient.consent_to_keep_audio)
    with clinic.writing() as session:
        for patient in {take.visit.patient for take in session.scalars(forgotten).all()}:
            doom_unconsented_audio(session, patient)
    clinic.delete_doomed_files()


def _spent_audio() -> Select[Recording]:
    given_up = Recording.created_at < now() - timedelta(days=RETRY_DAYS)
    return (
        select(Recording)
        .join(Visit)
        .where(
            ~Visit.in_progress | (Visit.created_at < now() - _VISIT_OVER_AFTER),
            Recording.audio_name.is_not(None),
            (Recording.stage == Stage.DONE) | ((Recording.stage == Stage.FAILED) & given_up),
        )
    )

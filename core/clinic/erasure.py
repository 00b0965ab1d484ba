"""Deleting visits, audio and whole patients."""

from collections.abc import Iterable

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from core.clinic.clinic import Clinic, find_to_change
from core.clinic.schema import DoomedFile, Patient, Recording, Visit
from core.clinic.standing import refresh_standing
from core.clinic.vocabulary import Action, Stage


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
    if not patient.consent_to_keep_audio:
        finished = select(Recording).join(Visit)
        finished = finished.where(
            Visit.patient_id == patient.id,
            ~Visit.in_progress,
            Recording.audio_name.is_not(None),
            Recording.stage.in_([Stage.DONE, Stage.FAILED]),
        )
        doom_audio(session, session.scalars(finished).all())

"""Erasing audio alone. Measures, transcripts and reports stay."""

from sqlalchemy import Select, delete, func, select
from sqlalchemy.orm import Session

from core.clinic.clinic import Clinic, find_to_change
from core.clinic.erasure import doom_audio
from core.clinic.results import fail, remeasure
from core.clinic.schema import Patient, Recording, Visit
from core.clinic.standing import refresh_standing
from core.clinic.vocabulary import Action, Stage


def count_audio(clinic: Clinic, patient_id: str, visit_id: str | None = None) -> int:
    """How many recordings `erase_audio` would reach."""
    with clinic.reading() as session:
        kept = _with_audio(patient_id, visit_id).subquery()
        return session.scalar(select(func.count()).select_from(kept)) or 0


def erase_audio(clinic: Clinic, patient_id: str, visit_id: str | None = None) -> None:
    """Of all the patient's visits, or of one."""
    with clinic.writing() as session:
        find_to_change(session, Patient, patient_id)
        takes = session.scalars(_with_audio(patient_id, visit_id)).all()
        doom_audio(session, takes)
        for take in takes:
            _stop_work(session, take)
        refresh_standing(session, patient_id)
        subject = "audio of a visit" if visit_id else "audio of every visit"
        clinic.audit(session, Action.ERASED, subject, patient_id)
    clinic.delete_doomed_files()


def _with_audio(patient_id: str, visit_id: str | None) -> Select[Recording]:
    theirs = select(Recording).join(Visit).where(Visit.patient_id == patient_id)
    theirs = theirs.where(Recording.audio_name.is_not(None))
    return theirs.where(Visit.id == visit_id) if visit_id else theirs


def _stop_work(session: Session, take: Recording) -> None:
    if take.stage is Stage.RECEIVING:
        session.execute(delete(Recording).filter_by(id=take.id))
    elif take.is_pending and take.result and take.result.is_complete:
        take.stage = Stage.DONE
        remeasure(session, take.result)
    elif take.is_pending:
        fail(session, take, "The audio was erased before its analysis had ended.")

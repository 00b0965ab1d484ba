"""Filing a recording that was made elsewhere."""

import hashlib
from dataclasses import dataclass
from datetime import date

from sqlalchemy import delete, exists, select

from core.audio.decode import probe
from core.clinic.clinic import Clinic, find_to_change
from core.clinic.columns import new_id
from core.clinic.database import storage_errors
from core.clinic.pictures import content_units
from core.clinic.schema import Patient, Recording, Visit
from core.clinic.takes import accept, discard_take, write_durably
from core.clinic.visits import VisitDetails, add_visit, require_consent
from core.clinic.vocabulary import Route, Stage
from core.errors import CogvoxError, InputError
from core.tasks import Task


@dataclass(frozen=True)
class Upload:
    content: bytes
    day: date
    task: Task = Task.PICTURE
    examiner: bool = False
    picture: str | None = None
    clinician: str = ""


def add_upload(
    clinic: Clinic, patient_id: str, upload: Upload, *, in_backlog: bool = False
) -> Recording:
    """Add it to the patient's visit of that day, or to a new one if that has the task already."""
    recording, in_new_visit = _reserve(clinic, patient_id, upload, in_backlog)
    try:
        with storage_errors():
            write_durably(clinic.audio_path(recording.id), upload.content)
        probe(clinic.audio_path(recording.id))
        with clinic.writing() as session:
            accept(clinic, session, find_to_change(session, Recording, recording.id))
    except CogvoxError:
        clinic.audio_path(recording.id).unlink(missing_ok=True)
        discard_take(clinic, recording.id)
        if in_new_visit:
            with clinic.writing() as session:
                in_use = exists().where(Recording.visit_id == Visit.id)
                session.execute(delete(Visit).filter_by(id=recording.visit_id).where(~in_use))
        raise
    return recording


def _reserve(
    clinic: Clinic, patient_id: str, upload: Upload, in_backlog: bool
) -> tuple[Recording, bool]:
    digest, recording_id = hashlib.sha256(upload.content).hexdigest(), new_id()
    with clinic.writing() as session:
        patient = find_to_change(session, Patient, patient_id)
        require_consent(patient)
        content_units(session, upload.picture)
        theirs = select(Visit).filter_by(patient_id=patient_id)
        same = theirs.join(Recording).where(
            Recording.audio_sha256 == digest, Recording.stage != Stage.RECEIVING
        )
        if filed := session.scalar(same):
            raise InputError(
                f"This recording is already in the visit of {filed.day:%d %b %Y}. "
                "To file it differently, change or delete it there."
            )
        that_day = session.scalars(theirs.filter_by(day=upload.day).order_by(Visit.created_at))
        with_room = next((visit for visit in that_day if upload.task not in visit.chosen), None)
        details = VisitDetails(upload.day, upload.clinician)
        visit = with_room or add_visit(clinic, session, patient, details, in_progress=False)
        recording = Recording(
            id=recording_id,
            visit_id=visit.id,
            task=upload.task,
            route=Route.UPLOAD,
            audio_name=recording_id,
            audio_sha256=digest,
            examiner=upload.examiner,
            picture=upload.picture if upload.task is Task.PICTURE else None,
            in_backlog=in_backlog,
        )
        session.add(recording)
    return recording, with_room is None

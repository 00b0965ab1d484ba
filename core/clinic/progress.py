"""A cheap look at how far a patient's analysis has come."""

from collections.abc import Collection

from sqlalchemy import select

from core.clinic.clinic import Clinic
from core.clinic.schema import Patient, Recording
from core.clinic.vocabulary import Stage


def pending_stages(
    clinic: Clinic, patient_id: str, recording_ids: Collection[str]
) -> tuple[dict[str, Stage], bool]:
    """The stage of each recording, and whether the patient waits for a new model's scores."""
    stages = select(Recording.id, Recording.stage).where(Recording.id.in_(recording_ids))
    with clinic.reading() as session:
        rescoring = session.scalar(select(Patient.standing_is_stale).filter_by(id=patient_id))
        return {row.id: row.stage for row in session.execute(stages)}, bool(rescoring)

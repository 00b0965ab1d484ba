"""Who viewed or exported what. Changes are noted inside the transaction that makes them."""

from core.clinic.clinic import Clinic
from core.clinic.vocabulary import Action


def note_view(clinic: Clinic, subject: str, patient_id: str | None) -> None:
    with clinic.writing() as session:
        clinic.audit(session, Action.VIEWED, subject, patient_id)


def note_export(clinic: Clinic, subject: str, patient_id: str | None) -> None:
    with clinic.writing() as session:
        clinic.audit(session, Action.EXPORTED, subject, patient_id)
